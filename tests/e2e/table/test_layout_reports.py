"""Reports that become tables: transpose, cells, sections, unpivot, total_labels and skip_labels."""

import datetime as dt

import pytest
from table_cases import book, cases, error, fails, gives, notice, read, warning

JAN, FEB = dt.date(2026, 1, 1), dt.date(2026, 2, 1)
BY_MONTH = {"keep": ["item"], "names": ["month"], "value": "qty"}
LONG = {"item": ["bolt", "bolt", "nut", "nut"], "month": ["Jan", "Feb"] * 2, "qty": [31, 47, 53, 12]}
DROPPED = notice("totals_dropped")
LEFT_OUT = notice("left_out_by_layout")


@cases(
    gives("months", "item,Jan,Feb\nbolt,31,47\nnut,53,12\n", LONG, unpivot=BY_MONTH),
    gives(
        "dates stay dates, and empty cells give no row",
        [["item", JAN, FEB], ["bolt", 3, None], ["nut", None, 5]],
        {"item": ["bolt", "nut"], "month": [JAN, FEB], "qty": [3, 5]},
        unpivot=BY_MONTH,
    ),
    gives(
        "marks for no value are empty",
        "item,Jan,Feb\nbolt,..,4\n",
        {"item": ["bolt"], "month": ["Feb"], "qty": [4]},
        unpivot=BY_MONTH,
        null_values=[".."],
    ),
    gives(
        "columns by pattern",
        "item,y2025,y2026,note\nbolt,1,2,new\n",
        {"item": ["bolt"] * 2, "note": ["new"] * 2, "year": [2025, 2026], "value": [1, 2]},
        unpivot={"columns": ["y*"], "split": r"y(\d+)", "names": ["year"]},
    ),
    gives(
        "a level names the value columns",
        "item,qty Jan,price Jan,qty Feb,price Feb\nbolt,3,0.5,,0.75\n",
        {"item": ["bolt"] * 2, "month": ["Jan", "Feb"], "qty": [3, None], "price": [0.5, 0.75]},
        unpivot={"keep": ["item"], "split": "(.+) (.+)", "names": [".value", "month"]},
    ),
    gives(
        "totals add up under negative_marks",
        "item,Jan\nrent,100.50 DR\nsales,350.75 CR\nfees,20.00 DR\nTotal,230.25 CR\n",
        {"item": ["rent", "sales", "fees"], "month": ["Jan"] * 3, "qty": [-100.5, 350.75, -20]},
        DROPPED,
        unpivot=BY_MONTH,
        negative_marks=["DR"],
    ),
    gives(
        "labels without a name",
        ",Jan,Feb\nbolt,31,47\nnut,53,12\n",
        LONG,
        unpivot=BY_MONTH,
        rename={"column_1": "item"},
    ),
    gives(
        "a label is filled from a row without values",
        "shop,item,Jan\nA,bolt,\n,nut,5\n",
        {"shop": ["A"], "item": ["nut"], "name": ["Jan"], "value": [5]},
        LEFT_OUT,
        unpivot={"keep": ["shop", "item"]},
        fill_down=["shop"],
    ),
    gives(
        "a merged label is given to each row",
        book(
            [["shop", "item", "Jan"], ["A", "bolt", 3], [None, "nut", 5]],
            lambda workbook: workbook.worksheets()[0].merge.append([1, 0, 2, 0]),
        ),
        {"shop": ["A", "A"], "item": ["bolt", "nut"], "name": ["Jan", "Jan"], "value": [3, 5]},
        unpivot={"keep": ["shop", "item"]},
    ),
    gives("the header again", "item,Jan,Feb\nbolt,31,47\n\nitem,Jan,Feb\nnut,53,12\n", LONG, unpivot=BY_MONTH),
    gives(
        "the row of each value",
        "item,Jan,Feb\nbolt,31,47\n\nnut,53,12\n",
        {**LONG, "_row": [2, 2, 4, 4]},
        unpivot=BY_MONTH,
        origin_columns=["_row"],
    ),
    fails("a kept column is gone", "code,Jan\nb,1\n", error("unknown_column", '"item"'), unpivot=BY_MONTH),
    fails("a month twice", "item,Jan,Jan\nb,1,2\n", error("repeated_name", cell="C1"), unpivot=BY_MONTH),
    fails("a number with no role", "item,Jan,,Feb\nb,1,7,2\n", error("missing_name", cell="C2"), unpivot=BY_MONTH),
    fails("a name twice", "qty,Jan\nb,1\n", error("repeated_name", '"qty"'), unpivot={"keep": ["qty"], "value": "qty"}),
    fails(
        "a name that split does not match",
        "item,qty Jan,remark\nb,1,x\n",
        error("unknown_column", '"remark"', cell="C1"),
        unpivot={"keep": ["item"], "split": "(.+) (.+)", "names": ["a", "b"]},
    ),
    fails(
        "a second table",
        "item,Jan,Feb\nbolt,31,47\nnut,53,12\n\nstaff,men,women\nsales,4,6\n",
        error("second_table", cell="A5"),
        unpivot=BY_MONTH,
    ),
    fails(
        "figures among the notes",
        "item,Jan,Feb\nbolt,31,47\nNotes,,\nstaff,42,\n",
        error("note_under_table", cell="A3"),
        unpivot=BY_MONTH,
    ),
    fails(
        "a finding names the value's own cell",
        "item,Jan,Feb\nbolt,31,47\nnut,53,tbc\n",
        error("cell_type", cell="C3"),
        unpivot=BY_MONTH,
        column_types={"qty": "int64"},
    ),
)
def test_unpivot(sheaf, case):
    case.through_read(sheaf)


@cases(
    gives(
        "both ways",
        "item,Jan,Feb,Total\nbolt,31,47,78\nnut,53,12,65\nTotal,84,59,143\n",
        LONG,
        DROPPED,
        unpivot=BY_MONTH,
    ),
    gives(
        "listed", "item,H1,Jan,Feb\nbolt,78,31,47\nnut,65,53,12\n", LONG, DROPPED, unpivot=BY_MONTH, total_labels=["h1"]
    ),
    gives(
        "listed, without unpivot",
        "item,Jan,Feb,YTD\nbolt,31,47,78\nnut,53,12,65\nMargin,-22,35,13\n",
        {"item": ["bolt", "nut"], "Jan": [31, 53], "Feb": [47, 12]},
        DROPPED,
        total_labels=["YTD", "Margin"],
    ),
    gives(
        "a month that is still empty",
        "item,Jan,Feb,Mar,Total\nbolt,31,47,,78\nnut,53,12,,65\n",
        LONG,
        DROPPED,
        unpivot=BY_MONTH,
    ),
    gives(
        "kept",
        "item,Jan,Total\nbolt,31,99\n",
        {"item": ["bolt"] * 2, "month": ["Jan", "Total"], "qty": [31, 99]},
        unpivot=BY_MONTH,
        totals_row="keep",
    ),
    gives(
        "warned of",
        "item,Jan,Feb,Total\nbolt,31,47,78\n",
        {"item": ["bolt"] * 3, "month": ["Jan", "Feb", "Total"], "qty": [31, 47, 78]},
        warning("totals_row", "column D"),
        unpivot=BY_MONTH,
        totals_row="warn",
    ),
    gives(
        "skipped",
        "item,Jan,Var %,Feb\nbolt,31,5,47\nMargin %,1,2,3\nnut,53,6,12\n",
        LONG,
        LEFT_OUT,
        unpivot=BY_MONTH,
        skip_labels=["* %"],
    ),
    gives(
        "skipped in a plain table",
        "item,qty,Var %\nbolt,3,5\nMargin %,1,2\nnut,5,6\n",
        {"item": ["bolt", "nut"], "qty": [3, 5]},
        LEFT_OUT,
        skip_labels=["* %"],
    ),
    fails(
        "a wrong column",
        "item,Jan,Feb,Total\nbolt,31,47,78\nnut,53,12,68\n",
        error("totals_disagree", "68", "65", cell="D3"),
        unpivot=BY_MONTH,
    ),
    fails(
        "a wrong column, far down",
        "item,Jan,Feb,Total\n" + "".join(f"n{n},{n},{n * n},{n + n * n + 90 * (n == 400)}\n" for n in range(2, 500)),
        error("totals_disagree", cell="D400"),
        unpivot=BY_MONTH,
    ),
    fails(
        "a listed row that is no sum",
        "item,Jan,Feb\nbolt,31,47\nnut,53,12\nResult,500,900\n",
        error("totals_in_doubt", '"Result"'),
        unpivot=BY_MONTH,
        total_labels=["Result"],
    ),
)
def test_totals(sheaf, case):
    case.through_read(sheaf)


def outlined(workbook):
    for row in (2, 3):
        workbook.worksheets()[0].set_row(row, options={"level": 1})


@cases(
    gives(
        "labels without values",
        "item,qty\nTools,\nsaw,3\nParts,\nnut,5\n",
        {"group": ["Tools", "Parts"], "item": ["saw", "nut"], "qty": [3, 5]},
        sections=["group"],
    ),
    gives(
        "an item without values is no heading",
        "item,qty\nTools,\n  saw,\n  file,3\n",
        {"group": ["Tools"] * 2, "item": ["saw", "file"], "qty": [None, 3]},
        sections=["group"],
    ),
    gives(
        "a heading whose figures are the total",
        book([["item", "qty"], ["Tools", 84], ["saw", 31], ["file", 53], ["Freight", 9]], outlined),
        {"group": ["Tools", "Tools", None], "item": ["saw", "file", "Freight"], "qty": [31, 53, 9]},
        DROPPED,
        sections=["group"],
    ),
    gives(
        "a heading whose figures are no total stays a row",
        "item,qty\nTools,90\n  of which new,31\nParts,15\nTotal,105\n",
        {"group": [None, "Tools", None], "item": ["Tools", "of which new", "Parts"], "qty": [90, 31, 15]},
        DROPPED,
        sections=["group"],
    ),
    gives(
        "a unit over the values",
        "item,a,b\n,number,\nsaw,3,4\n,percent,\nsaw,43,57\n",
        {"unit": ["number", "percent"], "item": ["saw", "saw"], "a": [3, 43], "b": [4, 57]},
        sections=["unit"],
    ),
    fails(
        "more levels than names",
        "item,qty\nGoods,\n  Tools,\n    saw,3\n",
        error("too_many_levels", '"Goods"', cell="A3"),
        sections=["group"],
    ),
)
def test_sections(sheaf, case):
    case.through_read(sheaf)


TITLES = [["Period: March 2026"], ["Currency:", None, "EUR"], ["Unit"], ["kg"], [], ["item", "qty"], ["bolt", 31]]


@cases(
    gives(
        "title cells",
        [*TITLES, ["nut", 53], ["Total", 84]],
        {"p": ["March 2026"] * 2, "c": ["EUR"] * 2, "u": ["kg"] * 2, "a": ["kg"] * 2}
        | {"item": ["bolt", "nut"], "qty": [31, 53]},
        DROPPED,
        header_at="item",
        cells={"p": {"right_of": "period"}, "c": {"right_of": "Currency:"}, "u": {"below": "Unit"}, "a": "A4"},
    ),
    fails("a label is gone", TITLES, error("label_not_found"), header_at="item", cells={"e": {"right_of": "Entity"}}),
    fails(
        "a title's finding names its cell",
        TITLES,
        error("cell_type", cell="C2"),
        header_at="item",
        cells={"c": {"right_of": "Currency"}},
        column_types={"c": "int64"},
    ),
    gives(
        "transposed",
        "Stock,,\nitem,bolt,nut\nqty,3,5\nnew,true,false\n",
        {"item": ["bolt", "nut"], "qty": [3, 5], "new": [True, False]},
        transpose=True,
        range="A2:C",
    ),
    fails(
        "a transposed finding names its cell",
        "Stock,,\nitem,bolt,nut\nqty,3,tbc\n",
        error("cell_type", cell="C3"),
        transpose=True,
        range="A2:C",
        column_types={"qty": "int64"},
    ),
    gives(
        "in overrides",
        {"a.csv": "item,month,qty\nbolt,Jan,31\nbolt,Feb,47\n", "b.csv": "item,Jan,Feb\nnut,53,12\n"},
        LONG,
        overrides=[{"path": "b.csv", "unpivot": BY_MONTH}],
    ),
)
def test_title_cells_and_transpose(sheaf, case):
    case.through_read(sheaf)


@pytest.mark.parametrize("layout", [{"header_at": "item"}, {"cells": {"title": "B1"}}, {"sections": ["group"]}])
@pytest.mark.parametrize("cells", ["A:C", "B:C"])
def test_a_column_number_counts_within_the_range_under_a_layout(sheaf, layout, cells):
    sheaf.write("data.csv", "code,item,qty\nb,bolt,3\nn,nut,5\n")
    table, _ = read(sheaf, ["data.csv"], range=cells, rename={"column_1": "first"}, **layout)
    assert table["first"].to_pylist() == (["b", "n"] if cells == "A:C" else ["bolt", "nut"])


def test_a_sheet_too_large_to_transpose_is_refused(sheaf):
    sheaf.write("data.csv", "a,b\n" * 100)
    _, (finding,) = read(sheaf, ["data.csv"], env={"LIMITS__MAX_TRANSPOSED_BYTES": "1000"}, transpose=True)
    assert "LIMITS__MAX_TRANSPOSED_BYTES" in finding["message"] + finding["remedy"]


@pytest.mark.embedded
def test_a_report_too_large_to_hold_is_read_in_passes(sheaf):
    lines = ["item,Jan,Feb,Total"]
    for group in range(40):
        lines += [f"G{group}", *(f"  i{n},{n},{'' if n % 3 else 7},{n + (0 if n % 3 else 7)}" for n in range(4000))]
    sheaf.write("data.csv", "\n".join([*lines, "  last,0.5,,0.5\n"]))
    table, _ = read(sheaf, ["data.csv"], unpivot=BY_MONTH, sections=["group"], origin_columns=["_row"])
    assert table.num_rows == 40 * (4000 + 1334) + 1
    assert table.slice(table.num_rows - 2).to_pydict() == {
        **{"group": ["G39"] * 2, "item": ["i3999", "last"], "month": ["Feb", "Jan"]},
        **{"qty": [7, 0.5], "_row": [len(lines), len(lines) + 1]},
    }
