"""Reporting packs and budgets as datasources: every value leads back to its own cell."""

import datetime as dt

import pytest
from program import rows_of
from reporting_packs import LAYOUT, pack
from table_cases import IN_FOLDER, read
from workbooks import xlsx

COLUMNS = ["_sheet", "section", "Account", "period", "scenario", "amount"]


def test_packs_give_their_amounts_and_no_totals(sheaf):
    packs = {f"{entity}_{months}.xlsx": pack(entity, months) for entity, months in (("DE01", 1), ("UK01", 3))}
    for name, made in packs.items():
        sheaf.write(name, made.content)
    table, findings = read(sheaf, list(packs), **LAYOUT)
    assert table.column_names == ["currency", "section", "Account", "period", "scenario", "amount", "_sheet"]
    assert rows_of(table, *COLUMNS) == [amount for made in packs.values() for amount in made.amounts]
    assert set(table["currency"].to_pylist()) == {"EUR", "GBP"}
    assert {finding["code"] for finding in findings} == {"totals_dropped"}


@pytest.mark.parametrize(
    ("cell", "named"), [("C10", "C10"), ("D15", "D15"), ("B21", "B21"), ("F8", "F8"), ("B8", "B10")]
)
def test_a_falsified_figure_is_refused_by_its_total(sheaf, cell, named):
    sheaf.write("pack.xlsx", pack("DE01", 2, changes={cell: 987654.5}).content)
    table, findings = read(sheaf, ["pack.xlsx"], **LAYOUT)
    assert table is None
    assert ("CC10 Sales", named) in [(finding["sheet"], finding.get("cell")) for finding in findings]


def budget(months, rent=100):
    dates = [dt.date(2026, month, 1) for month in range(1, months + 1)]
    items = [["Power", None, *[7] * (months - 1)], ["Rent", 100, rent, *[100] * (months - 2)]]
    return xlsx([["Budget"], ["item", *dates], ["Office"], *items])


def test_a_budget_gains_a_month_and_its_values_keep_their_cells(sheaf):
    def declare(**more):
        layout = {"header_at": "item", "sections": ["area"], "unpivot": {"keep": ["item"], "names": ["month"]}}
        keys = ["_file", "item", "month"]
        sheaf.apply(
            [IN_FOLDER], [{"name": "budget", "connection": "inbox", "path": "*.xlsx", "keys": keys, **layout, **more}]
        )

    sheaf.write("in/a.xlsx", budget(2))
    sheaf.write("in/b.xlsx", budget(4, rent=-5))
    declare()
    sheaf.refresh("budget")
    schema = sheaf.table("budget").schema

    sheaf.write("in/a.xlsx", budget(3, rent=120))
    report = sheaf.refresh("budget")
    assert [finding for finding in report["findings"] if finding["severity"] != "notice"] == []
    assert (report["files"]["read"], sheaf.table("budget").schema) == (1, schema)
    diff = sheaf.run("diff", "budget", "--json").json
    assert [(cell["file"], cell["cell"], cell["new"]) for cell in diff["cells"]] == [("a.xlsx", "C5", 120)]
    assert [row["row"] for row in diff["added_rows"]] == [4, 5]

    # The rows of b.xlsx have been copied from the first version.
    rules = [
        {"rule": "range", "column": "value", "min": 0},
        {"rule": "accepted_values", "column": "area", "values": ["Shop"]},
        {"rule": "range", "column": "month", "max": "2026-03-31"},
    ]
    declare(contract=rules)
    report = sheaf.refresh("budget", status=1)
    places = [(finding["file"], finding["cell"]) for finding in report["findings"] if finding["severity"] == "error"]
    assert sorted(places) == [("a.xlsx", "A3"), ("b.xlsx", "C5"), ("b.xlsx", "E2")]
