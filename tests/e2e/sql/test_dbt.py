"""`sheaf dbt`: the project's files, and what its SQL gives."""

import re

import duckdb
import pytest
import yaml
from program import INBOX
from refreshing import codes
from sql_tables import imported, query, set_up

STOCK = "code,qty,unit,day\n007,5,kg,2026-01-31\n007,-6,l'etto,2026-02-01\n=12,,kg,2026-01-01\n"
# Each rule, and how many rows its test gives. As warnings, they let the table be published.
RULES = [
    ({"rule": "column", "column": "code", "type": "text"}, 0),
    ({"rule": "unique", "columns": ["CODE", "unit"]}, 0),
    ({"rule": "unique", "columns": ["code", "_file"]}, 1),
    ({"rule": "accepted_values", "column": "unit", "values": ["l'etto"]}, 2),
    ({"rule": "range", "column": "qty", "min": 0, "max": 5.5}, 1),
    ({"rule": "range", "column": "day", "min": "2026-01-02", "max": "2026-01-31"}, 2),
    ({"rule": "pattern", "column": "code", "regex": "[0-9]{2,3}"}, 1),
    ({"rule": "row_count", "min": 3}, 0),
    ({"rule": "row_count", "max": 2}, 1),
    ({"rule": "freshness", "column": "day", "max_age_hours": 1_000_000}, 0),
    ({"rule": "references", "column": "code", "datasource": "products", "target": "id"}, 1),
    ({"rule": "expression", "sql": "qty < (select count(*) from products) -- few"}, 1),
    ({"rule": "expression", "sql": "qty >= avg(qty) over ()"}, 1),
]
OTHER_RULES = [
    {"rule": "not_null", "column": "code"},
    {"rule": "unique", "column": "day", "severity": "warning"},
    {"rule": "freshness", "max_age_hours": 26},
]
FLOW = """select code, name || '{{ x }};' as name
from "Operations/stock" join products on code = id order by qty; -- end"""


@pytest.fixture(scope="module")
def project(module_sheaf):
    sheaf = module_sheaf
    contract = [rule | {"severity": "warning"} for rule, _ in RULES] + OTHER_RULES
    described = {"description": "Counts {{ run }}.", "column_descriptions": {"code": "With its zeros."}}
    set_up(
        sheaf,
        imported(sheaf, "Operations/products", "id,name\n007,Flour\n"),
        imported(sheaf, "Operations/stock", STOCK, contract=contract, **described),
        {"name": "named", "sql": FLOW},
    )
    sheaf.report = sheaf.run("dbt", "out", "--json").json
    return sheaf


def text_of(sheaf, path):
    return (sheaf.folder / "out" / path).read_text()


def rendered(template):
    """As dbt would, with the datasources in place of the seeds."""
    values = {"'{'": "{", "ref('stock')": '"operations/stock"', "ref('products')": '"operations/products"'}
    return re.sub(r"\{\{ (.*?) \}\}", lambda tag: "" if tag[1].startswith("config") else values[tag[1]], template)


def test_each_imported_datasource_is_a_seed_whose_codes_stay_text(project):
    products, stock = yaml.safe_load(text_of(project, "seeds/sheaf/schema.yml"))["seeds"]
    assert (products["name"], stock["name"]) == ("products", "stock")
    assert stock["config"]["column_types"] == {
        "code": "text",
        "qty": "bigint",
        "unit": "text",
        "day": "date",
        "_file": "text",
        "_file_modified_at": "timestamptz",
    }
    assert rendered(stock["description"]) == "Counts {{ run }}."
    assert stock["columns"][0]["description"] == "With its zeros."
    lines = text_of(project, "seeds/sheaf/stock.csv").splitlines()
    assert [line.split(",")[0] for line in lines] == ["code", "007", "007", "=12"]


def test_a_flow_is_a_model_that_gives_the_same_rows(project):
    rows = query(project, rendered(text_of(project, "models/sheaf/named.sql")))
    assert rows == project.table("named").to_pylist() == [{"code": "007", "name": "Flour{{ x }};"}] * 2


@pytest.mark.parametrize("number", range(1, len(RULES) + 1))
def test_a_rule_is_a_test_that_gives_what_breaks_it(project, number):
    rule, rows = RULES[number - 1]
    test = text_of(project, f"tests/sheaf/stock__{number}_{rule['rule']}.sql")
    assert test.startswith("{{ config(severity='warn') }}")
    assert len(query(project, rendered(test))) == rows


def test_other_rules_are_dbts_own_tests_or_are_reported(project):
    columns = yaml.safe_load(text_of(project, "seeds/sheaf/schema.yml"))["seeds"][1]["columns"]
    assert {column["name"]: column["data_tests"] for column in columns if "data_tests" in column} == {
        "code": [{"not_null": {"name": "stock__14_not_null", "config": {"severity": "error"}}}],
        "day": [{"unique": {"name": "stock__15_unique", "config": {"severity": "warn"}}}],
    }
    assert [project.report[key] for key in ("seeds", "models", "tests")] == [2, 1, 15]
    assert codes(project.report) == ["dbt_rule_left_out"]


def test_writing_again_replaces_only_what_sheaf_wrote(sheaf):
    set_up(sheaf, imported(sheaf, "A/2026 list", "a\n1\n"), imported(sheaf, "B/2026 list", "a\n1\n"))
    sheaf.apply([INBOX], [imported(sheaf, "unread", "a\n1\n"), {"name": "after", "sql": "from unread"}])
    seeds = sheaf.folder / "out/seeds/sheaf"
    assert codes(sheaf.run("dbt", "out", "--json").json) == ["dbt_left_out"] * 2
    assert sorted(path.stem for path in seeds.glob("*.csv")) == ["a_2026_list", "b_2026_list"]

    own = [sheaf.write(f"out/{name}", "mine") for name in ("dbt_project.yml", "models/mine.sql")]
    sheaf.run("datasource", "remove", "B/2026 list", "--yes")
    sheaf.run("dbt", "out")
    assert [path.stem for path in seeds.glob("*.csv")] == ["t_2026_list"]

    own.append(sheaf.write("other/seeds/sheaf/mine.csv", "mine"))
    assert codes(sheaf.run("dbt", "other", "--json", status=1).json) == ["dbt_folder_taken"]
    assert [path.read_text() for path in own] == ["mine"] * 3


def test_what_dbt_cannot_carry_is_warned_of(sheaf):
    set_up(sheaf, imported(sheaf, "people", 'surname,"a ""b"""\nNull,1\nNULL,2\nNullo,3\n'))
    findings = sheaf.run("dbt", "out", "--json").json["findings"]
    assert [(one["code"], one["column"]) for one in findings] == [
        ("dbt_column_name", 'a "b"'),
        ("dbt_null_text", "surname"),
    ]
    assert findings[1]["count"] == 2


def test_delivered_tables_are_declared_as_sources(sheaf, postgres):
    lake = {"name": "lake", "type": "folder", "root": "lake", "allow_write": True}
    (sheaf.folder / "lake").mkdir()
    sheaf.apply([lake, postgres.connection("warehouse", postgres.new_database())])
    sent = [{"connection": "lake", "path": "l'an/stock.parquet"}, {"connection": "warehouse", "table": "dbt_stock"}]
    set_up(
        sheaf,
        imported(sheaf, "stock", STOCK, destinations=sent, contract=OTHER_RULES[:1]),
        imported(sheaf, "products", "id\n007\n"),
        {"name": "counted", "sql": "select count(*) as n from stock"},
    )

    def source(connection):
        report = sheaf.run("dbt", "out", "--sources", connection, "--json").json
        assert (report["sources"], report["seeds"], codes(report)) == (1, 1, ["dbt_not_delivered"])
        assert not (sheaf.folder / "out/seeds/sheaf/stock.csv").exists()
        (group,) = yaml.safe_load((sheaf.folder / "out/models/sheaf/sources.yml").read_text())["sources"]
        assert f"source('{group['name']}', 'stock')" in (sheaf.folder / "out/models/sheaf/counted.sql").read_text()
        return group, group["tables"][0]

    group, table = source("warehouse")
    assert (group["schema"], table["identifier"], table["columns"][0]["data_tests"] != []) == (
        "public",
        "dbt_stock",
        True,
    )
    scan = source("lake")[1]["config"]["meta"]["external_location"]
    assert duckdb.sql(f"select count(*) from {scan}").fetchall() == [(3,)]
