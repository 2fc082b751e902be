"""Contracts in runs, between datasources, and through their commands. test_contract_rules.py has each rule."""

import datetime as dt
import json

import pytest
import yaml
from refreshing import codes, finding
from sql_tables import loads_duckdb
from workbooks import xlsx

NOT_NEGATIVE = {"rule": "range", "column": "qty", "min": 0}
IN_PRODUCTS = {"rule": "references", "column": "code", "datasource": "products"}
HEADER = ["codice", "giacenza_kg"]


@pytest.fixture
def products(stock, sheaf):
    """Gives the datasource "products" these codes."""
    stock.set()
    sheaf.run("datasource", "add", "products", "--connection", "inbox", "--path", "lists/products.csv")

    def publish(*values):
        stock.put("lists/products.csv", *values, header="code")
        sheaf.refresh("products")

    return publish


def test_a_refusal_names_each_workbook_sheet_and_cell_also_of_reused_rows(any_stock, sheaf):
    stock = any_stock
    stock.set(path="*.xlsx", sheet="Inventario", header="auto")
    titled = [["Inventario di marzo"], [], [None, *HEADER], [None, "A", 1], [], [None, "B", -5]]
    stock.files.put("modena.xlsx", xlsx({"Note": [["x"]], "Inventario": titled}))
    stock.files.put("napoli.xlsx", xlsx({"Inventario": [HEADER, ["A", 2]]}))
    stock.refresh()

    stock.set(contract=[{"rule": "range", "column": "giacenza_kg", "min": 0}])
    stock.files.move("modena.xlsx", "modena_03.xlsx")
    stock.files.put("bari.xlsx", xlsx({"Inventario": [HEADER[::-1], [3, "A"], [-2.5, "C"]]}))
    report = stock.refresh(status=1)
    assert report["files"]["reused"] >= 1
    assert finding(report, "contract_range") == {
        "severity": "error",
        "code": "contract_range",
        "message": '"giacenza_kg" is negative in 2 rows: -2.5 in bari.xlsx, sheet "Inventario", cell A3; '
        '-5 in modena_03.xlsx, sheet "Inventario", cell C6.',
        "remedy": "Correct these cells, or change the rule in the contract of stock.",
        "file": "bari.xlsx",
        "sheet": "Inventario",
        "cell": "A3",
        "column": "giacenza_kg",
        "count": 2,
    }
    assert stock.rows("giacenza_kg") == [(1,), (-5,), (2,)]
    assert stock.runs()[0]["status"] == "refused"


def test_a_new_contract_is_checked_on_rows_that_are_not_read_again(shared_stock, graph):
    stock = shared_stock
    stock.set(path="*.xlsx")
    stock.files.put("a.xlsx", xlsx([["code", "qty"], *([f"C{n}", -n] for n in range(8))]))
    stock.refresh()
    stock.set(contract=[NOT_NEGATIVE])
    graph.requests.clear()
    found = finding(stock.refresh(status=1), "contract_range")
    assert graph.seen("download") == []
    assert found["message"].endswith('-5 in a.xlsx, sheet "Sheet1", cell B7; and 2 more.')


def test_a_refusal_names_the_cell_of_a_google_tab(sheaf, google):
    tab = google.add_spreadsheet("Targets").add_tab("By agent", [["note"], [], [None, "qty"], [None, 1], [None, 2]])
    source = {"connection": "google", "spreadsheet": tab.url, "range": "B3:B"}
    sheaf.apply([google.connection()], [{"name": "t", **source, "contract": [NOT_NEGATIVE]}])
    sheaf.refresh("t")
    tab.set("B5", -2)
    result = sheaf.run("refresh", "t", status=1)
    assert 'error: Targets, sheet "By agent", cell B5: "qty" is negative in 1 row: -2.' in result.err
    assert "refused; version 1 stays" in result.out


def test_a_kept_row_is_said_to_be_from_an_earlier_reading(stock):
    stock.set(mode="append")
    for row in ("A,-1", "A,1"):
        stock.put("a.csv", row)
        stock.refresh()
    stock.set(contract=[NOT_NEGATIVE])
    message = finding(stock.refresh(status=1), "contract_range")["message"]
    assert message.endswith("-1 in a.csv, cell B2 (as the file was when it was read).")


def test_a_column_that_a_file_lacks_is_traced_to_its_row(stock):
    stock.set(contract=[{"rule": "not_null", "column": "qty"}])
    stock.put("a.csv", "A,1")
    stock.put("b.csv", "B", header="code")
    assert finding(stock.refresh(status=1), "contract_not_null")["message"] == '"qty" is empty in 1 row: b.csv, row 2.'


def test_a_flow_has_a_contract_and_no_cells(stock, sheaf):
    stock.set()
    stock.put("a.csv", "A,1")
    stock.refresh()
    rule = "{rule: range, column: qty, min: 0}"
    sheaf.run("datasource", "add", "less", "--sql", "select qty - 5 as qty from stock", "--contract", rule)
    found = finding(sheaf.refresh("less", status=1), "contract_range")
    assert (found["message"], "file" in found) == ('"qty" is negative in 1 row: -4.', False)
    assert found["remedy"].startswith("Correct the flow's inputs or its SQL")


def test_a_refused_upload_names_the_cell_to_correct(sheaf):
    sheaf.run("upload", "budget", sheaf.write("b.csv", "qty\n1\n"), "--contract", json.dumps(NOT_NEGATIVE))
    report = sheaf.run("upload", "budget", sheaf.write("b.csv", "qty\n-1\n"), "--json", status=1).json
    found = finding(report, "contract_range")
    assert (found["file"], found["cell"]) == ("b.csv", "A2")
    assert found["remedy"].startswith("Correct these cells")


def test_a_warning_publishes_stays_known_and_can_be_accepted(stock):
    stock.set(contract=[NOT_NEGATIVE | {"severity": "warning"}])
    stock.put("a.csv", "A,-1")
    first, second = stock.refresh(), stock.refresh()
    assert (first["status"], finding(first, "contract_range")["severity"]) == ("succeeded", "warning")
    assert (second["status"], finding(second, "contract_range")["known"]) == ("unchanged", True)
    stock.set(accept_findings=["contract_range"])
    assert stock.refresh()["findings"] == []
    stock.set(contract=[NOT_NEGATIVE])
    assert codes(stock.refresh(status=1)) == ["contract_range"]


def test_check_foresees_a_refusal_forget_obeys_and_rollback_overrides(stock, sheaf):
    stock.set(mode="append")
    stock.put("a.csv", "A,-1")
    stock.put("b.csv", "B,1")
    stock.refresh()
    stock.set(contract=[NOT_NEGATIVE, {"rule": "row_count", "max_drop_percent": 10}])
    assert "a refresh would be refused" in sheaf.run("check", "stock", status=1).out
    assert "is negative" in sheaf.run("datasource", "forget", "stock", "--file", "b.csv", status=1).err
    sheaf.run("datasource", "forget", "stock", "--file", "a.csv")
    assert stock.rows("qty") == [(1,)]
    sheaf.run("rollback", "stock", 1)
    assert stock.refresh(status=1)["status"] == "refused"


def test_references_follow_the_other_table_through_changes_a_move_and_its_removal(stock, sheaf, products):
    stock.put("a.csv", "A,1", "B,2")
    stock.set(contract=[IN_PRODUCTS])
    assert '"products" has no table yet' in finding(stock.refresh(status=1), "contract_references")["message"]
    products("A", "B")
    assert stock.refresh()["status"] == "succeeded"

    products("A")
    sheaf.run("datasource", "move", "products", "Lists/articles")
    found = finding(stock.refresh(status=1), "contract_references")
    assert (found["cell"], found["message"]) == ("A3", '"code" is not found in "code" of Lists/articles in 1 row: "B".')
    dump = sheaf.run("dump").out
    assert "datasource: Lists/articles" in dump
    assert {change["status"] for change in sheaf.run("apply", "-", "--json", stdin=dump).lines} == {"unchanged"}


@pytest.mark.parametrize("rule", [IN_PRODUCTS, {"rule": "expression", "sql": "code IN (SELECT code FROM products)"}])
def test_a_table_that_a_contract_reads_cannot_be_removed(stock, sheaf, products, rule):
    products("A")
    stock.put("a.csv", "A,1")
    stock.set(contract=[rule])
    assert 'by the contract of "stock"' in sheaf.run("datasource", "remove", "products", "--yes", status=1).err
    stock.refresh()

    # The first release let it go. The datasource can still be saved, and takes a new table of that name.
    sheaf.ask("DELETE FROM datasources WHERE name = 'products'")
    assert "has been removed" in sheaf.run("refresh", "stock", status=1).err
    sheaf.run("datasource", "edit", "stock", "--description", "Counts")
    sheaf.run("datasource", "add", "products", "--connection", "inbox", "--path", "lists/products.csv")
    products("A")
    stock.set()
    stock.refresh()
    sheaf.run("datasource", "remove", "stock", "--yes")
    sheaf.run("datasource", "remove", "products", "--yes")


def test_an_expression_reads_other_datasources_and_its_own(stock, products):
    products("A")
    stock.put("a.csv", "A,1", "B,9")
    conditions = ("code IN (SELECT code FROM products) -- listed", "qty <= (SELECT avg(qty) FROM stock)")
    conditions += ("qty * 2 > sum(qty) OVER ()",)
    stock.set(contract=[{"rule": "expression", "sql": sql} for sql in conditions])
    assert [found["cell"] for found in stock.refresh(status=1)["findings"]] == ["A3", "B3", "B2"]


def test_contracts_in_one_file_may_name_each_other(stock, sheaf):
    def entry(name, other):
        return {"name": name, "connection": "inbox", "path": "*", "contract": [IN_PRODUCTS | {"datasource": other}]}

    assert '"c"' in sheaf.apply([stock.connection], [entry("a", "b"), entry("b", "c")], status=1).err
    assert sheaf.run("datasource", "list", "--json").lines == []
    entries = [entry("a", "b"), entry("b", "a")]
    assert sheaf.apply([stock.connection], entries).out.count(": created") == 3
    assert yaml.safe_load(sheaf.run("dump").out)["datasources"] == entries
    assert "a: updated (contract)" in sheaf.apply([], [entry("a", "c"), entry("c", "a")]).out


def test_only_an_expression_loads_duckdb_and_only_when_something_changed(stock, sheaf, products):
    products("A", "B")
    stock.put("a.csv", f"A,1,{dt.date.today()}", header="code,qty,day")
    without_sql = [
        {"rule": "column", "column": "code", "type": "text"},
        {"rule": "not_null", "column": "code"},
        {"rule": "unique", "columns": ["code", "_file"]},
        {"rule": "accepted_values", "column": "code", "values": ["A", "B"]},
        NOT_NEGATIVE,
        {"rule": "pattern", "column": "code", "regex": "[A-Z]"},
        {"rule": "row_count", "min": 1, "max_drop_percent": 30},
        {"rule": "freshness", "column": "day", "max_age_hours": 48},
        IN_PRODUCTS,
    ]
    stock.set(contract=without_sql)
    for command in ("apply sheaf.yaml", "refresh stock", "check stock", "export stock --to csv"):
        assert not loads_duckdb(sheaf, *command.split()), command
    for command in ("check", "propose", "export"):
        assert not loads_duckdb(sheaf, "contract", command, "stock"), command

    stock.set(contract=[*without_sql, {"rule": "expression", "sql": "qty < 5"}])
    assert [loads_duckdb(sheaf, "refresh", "stock") for _ in range(2)] == [True, False]
    stock.put("b.csv", "B,5")
    assert "contract_expression" in codes(stock.refresh(status=1))


def test_a_proposal_holds_what_is_true_of_every_row(stock, sheaf):
    rows = [f"A{n:04},{'kg' if n % 2 else 'no'},{n},{'' if n else 'x'},a" for n in range(2_500)]
    stock.put("a.csv", *rows, "A9999,kg,-1,,late", header="code,unit,qty,${note},kind")
    stock.set()
    assert "has no table yet" in sheaf.run("contract", "propose", "stock", status=1).err
    stock.refresh()
    types = {"code": "text", "unit": "text", "qty": "int64", "${note}": "text", "kind": "text"}
    today = [
        {"rule": "unique", "columns": ["code"]},
        {"rule": "not_null", "column": "code"},
        {"rule": "pattern", "column": "code", "regex": "[A-Z0-9-]{5}"},
        {"rule": "not_null", "column": "unit"},
        {"rule": "accepted_values", "column": "unit", "values": ["kg", "no"]},
        {"rule": "not_null", "column": "qty"},
        {"rule": "not_null", "column": "kind"},
        {"rule": "row_count", "max_drop_percent": 50},
    ]
    proposal = [{"rule": "column", "column": name, "type": type_} for name, type_ in types.items()]
    proposal += [rule | {"severity": "warning"} for rule in today]
    assert sheaf.run("contract", "propose", "stock", "--json").json["contract"] == proposal

    printed = sheaf.run("contract", "propose", "stock").out
    assert "keeps 13 of 13 rules" in sheaf.run("contract", "check", "stock", "--rules", "-", stdin=printed).out
    assert "has no contract" in sheaf.run("contract", "check", "stock").out
    sheaf.run("contract", "propose", "stock", "--apply")
    assert sheaf.run("datasource", "show", "stock", "--json").json["settings"]["contract"] == proposal
    assert "has a contract" in sheaf.run("contract", "propose", "stock", "--apply", status=1).err


def test_contract_check_tries_a_draft_on_the_current_table(stock, sheaf):
    stock.set()
    stock.put("a.csv", "A,1", "B,-1")
    stock.refresh()
    stock.put("a.csv", "A,1")
    draft = [NOT_NEGATIVE, {"rule": "unique", "column": "code"}, {"rule": "not_null", "column": "x"}]
    sheaf.write("draft.yaml", json.dumps(draft))
    report = sheaf.run("contract", "check", "stock", "--rules", "draft.yaml", "--json", status=1).json
    assert [result["status"] for result in report["rules"]] == ["broken", "passed", "unchecked"]
    assert report["rules"][0]["examples"] == [{"value": "-1", "file": "a.csv", "cell": "B3", "row": 3}]
    assert "keeps 1 of 3 rules" in sheaf.run("contract", "check", "stock", "--rules", "draft.yaml", status=1).out
    assert "list of rules" in sheaf.run("contract", "check", "stock", "--rules", "-", stdin="a: b", status=2).err


def test_the_odcs_export_has_every_rule_and_its_queries_count_the_offenders(stock, sheaf, products):
    products("A")
    stock.set(description="Counts", column_descriptions={"qty": "Kilos"})
    stock.put("a.csv", "A,-1", "B,2", "C,9")
    stock.refresh()
    stock.set(
        contract=[
            {"rule": "column", "column": "qty", "type": "float64"},
            {"rule": "not_null", "column": "code"},
            {"rule": "not_null", "column": "qty", "severity": "warning"},
            {"rule": "unique", "columns": ["code", "_file"]},
            {"rule": "accepted_values", "column": "code", "values": ["A", "007"]},
            NOT_NEGATIVE,
            {"rule": "pattern", "column": "code", "regex": "A|B"},
            {"rule": "row_count", "min": 1, "max": 5},
            {"rule": "row_count", "max_drop_percent": 30},
            {"rule": "freshness", "max_age_hours": 26},
            IN_PRODUCTS,
            {"rule": "expression", "sql": "qty > 10"},
        ]
    )
    document = yaml.safe_load(sheaf.run("contract", "export", "stock").out)
    assert document == sheaf.run("contract", "export", "stock", "--json").json
    assert document.items() >= {"apiVersion": "v3.1.0", "kind": "DataContract", "status": "active"}.items()
    assert document["description"] == {"purpose": "Counts"}
    assert document["slaProperties"][0].items() >= {"property": "latency", "value": 26, "unit": "h"}.items()

    (table,) = document["schema"]
    code, qty, *_ = table["properties"]
    unique, rows, drop, expression = table["quality"]
    assert (code["required"], code["logicalTypeOptions"]) == (True, {"pattern": "^(?:A|B)$"})
    assert code["relationships"] == [{"type": "foreignKey", "to": "products.code"}]
    assert code["quality"][1]["arguments"] == {"validValues": ["A", "007"]}
    assert (qty["logicalType"], qty["description"], "required" in qty) == ("number", "Kilos", False)
    assert (qty["logicalTypeOptions"], qty["quality"][0]["severity"]) == ({"minimum": 0}, "warning")
    assert (unique["arguments"], rows["mustBeBetween"]) == ({"properties": ["code", "_file"]}, [1, 5])
    assert drop["implementation"] == {"rule": "row_count", "max_drop_percent": 30}
    for check, offenders in ((qty["quality"][1], 1), (code["quality"][3], 2), (expression, 3)):
        count = sheaf.run("query", check["query"].replace("{object}", "stock"), "--to", "csv").out.split()[-1]
        assert int(count) == offenders
