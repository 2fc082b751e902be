"""Datasources made from SQL, and how they follow their inputs."""

import json

import pytest
import yaml
from program import INBOX, Sheaf
from refreshing import codes, finding
from sql_tables import imported, loads_duckdb, set_up
from waiting import held_request

TOTALS = {"name": "totals", "sql": "select code, sum(qty) as qty from stock group by code order by code"}


def stock_of(sheaf, *rows):
    return imported(sheaf, "stock", "\n".join(["code,qty", *rows]) + "\n")


def outcomes(result):
    return [(line["datasource"], line["status"], line["version"]) for line in result.lines]


def refresh(sheaf, *names, **options):
    return outcomes(sheaf.run("refresh", *names, "--json", **options))


@pytest.fixture
def totals(sheaf):
    set_up(sheaf, stock_of(sheaf, "007,5", "007,6", "012,1"), TOTALS | {"keys": ["code"]})
    return sheaf


def test_a_flow_is_a_datasource_with_versions_and_history(totals):
    assert totals.table("totals").to_pylist() == [{"code": "007", "qty": 11}, {"code": "012", "qty": 1}]
    assert str(totals.table("totals").schema.field("qty").type) == "int64"
    assert refresh(totals, "totals") == [("totals", "unchanged", 1)]
    assert "would change nothing" in totals.run("check", "totals").out

    stock_of(totals, "007,5", "030,2")
    assert refresh(totals, "stock") == [("stock", "succeeded", 2), ("totals", "succeeded", 2)]
    run = totals.run("runs", "totals", "3", "--json").json
    assert run["actor"] == "new input"
    assert [(used["file"], used["tag"]) for used in run["used_files"]] == [("stock", "version 2")]
    diff = totals.run("diff", "totals", "--json").json
    assert (diff["files"], diff["rows"]) == ([], {"added": 1, "removed": 1, "changed": 1})
    assert [(cell["key"], cell["old"], cell["new"]) for cell in diff["cells"]] == [({"code": "007"}, 11, 5)]

    listed = totals.run("datasource", "list", "--json").lines
    assert [line["connection"] for line in listed] == ["inbox", None]
    assert TOTALS["sql"] in totals.run("datasource", "show", "totals").out
    assert "totals" in totals.run("datasource", "list").out
    assert "no rows of its own" in totals.run("datasource", "forget", "totals", "--file", "stock", status=1).err


def test_dependents_are_refreshed_once_each_and_in_order(sheaf):
    # By their names and their places in the file, they come in the wrong order.
    flows = [
        {"name": "a", "sql": "select b.n + c.n + (select count(*) from stock) as n from b, c"},
        {"name": "b", "sql": "select n + (select count(*) from zones) as n from c"},
        {"name": "c", "sql": "select sum(qty) as n from stock"},
    ]
    first = set_up(sheaf, *flows, stock_of(sheaf, "007,5"), imported(sheaf, "zones", "zone\nN\n"))
    assert [line["datasource"] for line in first] == ["stock", "zones", "c", "b", "a"]

    stock_of(sheaf, "007,10")
    assert refresh(sheaf, "stock") == [(name, "succeeded", 2) for name in ("stock", "c", "b", "a")]
    assert sheaf.table("a")["n"].to_pylist() == [22]
    assert refresh(sheaf, "stock") == [("stock", "unchanged", 2)]

    stock_of(sheaf, "007,20")
    imported(sheaf, "zones", "zone\nN\nS\n")
    assert [name for name, *_ in refresh(sheaf, "a", "zones", "stock")] == ["zones", "stock", "c", "b", "a"]
    assert sheaf.table("a")["n"].to_pylist() == [43]

    imported(sheaf, "zones", "zone\nE\nW\n")
    assert refresh(sheaf, "zones") == [("zones", "succeeded", 3), ("b", "unchanged", 3)]


def test_a_flow_waits_until_all_its_inputs_have_a_table(sheaf):
    both = {"name": "both", "sql": "select code, zone from stock, zones where qty < 0"}
    sheaf.apply([INBOX], [stock_of(sheaf, "007,5"), imported(sheaf, "zones", "zone\nN\n"), both])
    assert refresh(sheaf, "stock") == [("stock", "succeeded", 1)]
    (fix,) = finding(sheaf.refresh("both", status=1), "no_version")["fixes"]
    assert (fix["action"], fix["settings"]) == ("refresh", {"name": "zones"})
    assert refresh(sheaf, "zones") == [("zones", "succeeded", 1), ("both", "succeeded", 1)]
    assert sheaf.table("both").shape == (0, 2)


def test_a_failed_flow_keeps_its_table_and_is_tried_again(totals):
    imported(totals, "stock", "code,kg\n007,5\n")
    assert refresh(totals, "stock", status=1) == [("stock", "succeeded", 2), ("totals", "failed", 1)]
    assert totals.table("totals").num_rows == 2
    totals.run("datasource", "edit", "totals", "--sql", "select code, kg from stock", "--schema-changes", "fail")
    assert refresh(totals, "stock", status=1) == [("stock", "unchanged", 2), ("totals", "refused", 1)]
    assert refresh(totals, "totals", "--accept") == [("totals", "succeeded", 2)]


def test_a_flow_goes_on_with_the_last_table_of_one_that_failed(totals):
    totals.run("datasource", "add", "both", "--sql", "select count(*) as n from totals, stock")
    imported(totals, "stock", "code,kg\n007,5\n")
    statuses = [(name, status) for name, status, _ in refresh(totals, "stock", status=1)]
    assert statuses == [("stock", "succeeded"), ("totals", "failed"), ("both", "succeeded")]


def test_a_flow_that_missed_a_version_catches_up(totals, graph):
    graph.site.grant(graph.app, "write")
    delivered = TOTALS | {"keys": ["code"], "destinations": [{"connection": "sharepoint", "path": "totals.csv"}]}
    totals.apply([graph.connection(allow_write=True)], [delivered])
    stock_of(totals, "007,1")
    # The flow is still delivering its old table when its input changes, and dies before it can follow.
    with held_request(graph, "upload") as begun, totals.start("refresh", "totals") as busy:
        assert begun.wait(60)
        missed = refresh(totals, "stock")
        busy.kill()
    assert missed == [("stock", "succeeded", 2)]
    assert refresh(totals, "stock") == [("stock", "unchanged", 2), ("totals", "succeeded", 2)]


def test_flows_follow_a_rollback_and_are_held_by_their_own(totals):
    stock_of(totals, "007,1")
    refresh(totals, "stock")
    rolled = totals.run("rollback", "stock", "1", "--json")
    assert outcomes(rolled) == [("stock", "succeeded", 3), ("totals", "succeeded", 3)]
    assert totals.table("totals")["qty"].to_pylist() == [11, 1]

    assert codes(totals.run("rollback", "totals", "2", "--json").json) == ["schedule_paused"]
    stock_of(totals, "007,2")
    assert refresh(totals, "stock") == [("stock", "succeeded", 4)]
    assert refresh(totals, "totals") == [("totals", "succeeded", 5)]


def test_cycles_are_refused(totals):
    totals.run("datasource", "add", "top", "--sql", "from totals limit 1")
    result = totals.run("datasource", "edit", "totals", "--sql", "from top", status=1)
    assert '"totals" would read "top", which reads "totals".' in result.err
    assert '"top" would read "top".' in totals.run("datasource", "edit", "top", "--sql", "from top", status=1).err
    pair = [{"name": "x", "sql": "from y"}, {"name": "y", "sql": "from x"}]
    assert '"x" would read "y", which reads "x".' in totals.apply([], pair, status=1).err
    # Turned around in one file, it is no cycle.
    totals.apply([], [{"name": "totals", "sql": "from top"}, {"name": "top", "sql": "from stock"}])


def test_an_input_cannot_be_removed_while_a_flow_reads_it(totals):
    assert '"stock" is read by "totals".' in totals.run("datasource", "remove", "stock", status=1).err
    totals.run("datasource", "remove", "totals", "--yes")
    totals.run("datasource", "remove", "stock", "--yes")


def test_names_are_bound_on_saving(totals, tmp_path):
    totals.run("datasource", "move", "stock", "Old/counts")
    totals.apply([INBOX], [imported(totals, "stock", "code,qty\nother,1\n", file="other.csv")])
    totals.run("datasource", "edit", "totals", "--description", "Kilos by code.")
    assert [status for _, status, _ in refresh(totals, "--all")] == ["unchanged", "succeeded", "unchanged"]

    dump = totals.run("dump").out
    assert yaml.safe_load(dump)["datasources"][-1]["inputs"] == {"stock": "Old/counts"}
    assert {line["status"] for line in totals.run("apply", "-", "--json", stdin=dump).lines} == {"unchanged"}
    (tmp_path / "elsewhere").mkdir()
    elsewhere = Sheaf(tmp_path / "elsewhere")
    elsewhere.run("apply", "-", stdin=dump)
    elsewhere.run("refresh", "--all")
    assert elsewhere.table("totals") == totals.table("totals")


@pytest.mark.parametrize(("ending", "as_block"), [("\n", True), ("", False), ("\n\n", False), ("\r\n", False)])
def test_sql_of_several_lines_is_dumped_as_it_was_written(sheaf, ending, as_block):
    sql = "select 'caffè: # 1' as a,\n\n    2 as b" + ending
    sheaf.apply([], [{"name": "first", "sql": sql, "keys": ["a"]}, {"name": "last", "sql": sql}])
    dump = sheaf.run("dump").out
    assert ("sql: |\n" in dump) == as_block
    assert [entry["sql"] for entry in yaml.safe_load(dump)["datasources"]] == [sql, sql]
    assert {line["status"] for line in sheaf.run("apply", "-", "--json", stdin=dump).lines} == {"unchanged"}


def test_a_flow_may_share_the_last_part_of_its_name_with_its_input(sheaf):
    datasources = [{"name": "stock", "sql": "select qty from stock"}, imported(sheaf, "Raw/stock", "qty\n1\n")]
    set_up(sheaf, *datasources)
    assert "updated" not in sheaf.apply([INBOX], datasources).out
    assert sheaf.table("stock").to_pylist() == [{"qty": 1}]


def test_a_dry_run_shows_the_first_rows_and_saves_nothing(totals):
    sql = "select code, range from stock, range(1000000000000)"
    preview = totals.run("datasource", "add", "new", "--sql", sql, "--dry-run", "--json").json
    assert preview["columns"] == [{"name": "code", "type": "text"}, {"name": "range", "type": "int64"}]
    assert len(preview["first_rows"]) == 10
    assert len(totals.run("datasource", "list", "--json").lines) == 2


@pytest.mark.parametrize(
    ("entry", "code"),
    [
        ({"sql": "from read_csv('inbox/stock.csv')"}, "sql_refused"),
        ({"sql": "from stok"}, "unknown_datasource"),
        ({"sql": ["from stock"]}, "bad_setting"),
        ({"sql": "from stock", "connection": "inbox"}, "bad_setting"),
        ({"sql": "from stock", "header": 2}, "bad_setting"),
        ({"sql": "from stock", "mode": "append"}, "bad_setting"),
        ({"name": "stock", "sql": "select 1"}, "source_changed"),
        ({}, "missing_setting"),
    ],
)
def test_a_flow_is_checked_on_saving(sheaf, entry, code):
    sheaf.apply([INBOX], [stock_of(sheaf, "007,5")])
    document = json.dumps({"datasources": [{"name": "new"} | entry]})
    assert codes(sheaf.run("apply", "-", "--json", stdin=document, status=None).json) == [code]


def test_a_flow_delivers_like_any_datasource(totals):
    (totals.folder / "out").mkdir()
    outbox = {"name": "out", "type": "folder", "root": "out", "allow_write": True}
    totals.apply([outbox], [TOTALS | {"destinations": [{"connection": "out", "path": "totals.csv"}]}])
    stock_of(totals, "007,1")
    refresh(totals, "stock")
    assert (totals.folder / "out/totals.csv").read_text() == "code,qty\n007,1\n"


def test_duckdb_is_loaded_only_when_sql_runs(totals):

    assert not loads_duckdb(totals, "apply", "sheaf.yaml")
    assert not loads_duckdb(totals, "refresh", "stock")
    assert loads_duckdb(totals, "refresh", "totals")
