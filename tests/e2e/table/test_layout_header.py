"""Where a report's table starts and ends: header_at, header_rows, stop_at and stop_at_gap."""

import pytest
from table_cases import book, cases, error, fails, gives

TABLE = {"item": ["bolt", "nut"], "qty": [3, 5]}
GROUPS = [["item", "Jan", None, "Feb", None], [None, "in", "out", "in", "out"], ["bolt", 1, 2, 30, 40]]
GROUPS_TABLE = {"item": ["bolt"], "Jan in": [1], "Jan out": [2], "Feb in": [30], "Feb out": [40]}


def merged(*areas):
    """Merges each area, and leaves its cells as they are."""
    return lambda workbook: workbook.worksheets()[0].merge.extend(areas)


@cases(
    gives(
        "by its label", "Stock,\nDate:,today\n ITEM ,qty\nbolt,3\n", {"ITEM": ["bolt"], "qty": [3]}, header_at="item"
    ),
    gives("by a pattern", [["Stock"], [], ["item", "qty"], ["bolt", 3], ["nut", 5]], TABLE, header_at="q*"),
    fails("label missing", "item,qty\nbolt,3\n", error("header_not_found", '"Account"'), header_at="Account"),
    gives("blanks take the name to their left", GROUPS, GROUPS_TABLE, header_rows=2),
    gives("the same in csv", "Stock\nitem,Jan,,Feb,\n,in,out,in,out\nbolt,1,2,30,40\n", GROUPS_TABLE, header_rows=2),
    gives("merges", book(GROUPS, merged([0, 0, 1, 0], [0, 1, 0, 2], [0, 3, 0, 4])), GROUPS_TABLE, header_rows=2),
    gives(
        "a column without a name is renamed by its number, in any case",
        "item,Jan,,\n,in,,\nbolt,1,,2\n",
        {"item": ["bolt"], "Jan in": [1], "spare": [2]},
        header=1,
        header_rows=2,
        rename={"COLUMN_4": "spare"},
    ),
    gives("from a row number", [["a", "b"], *GROUPS], GROUPS_TABLE, header=2, header_rows=2),
    gives(
        "a merge says how far its name reaches",
        book([["Jan"], ["in", "out", "note"], [1, 2, "ok"]], merged([0, 0, 0, 1])),
        {"Jan in": [1], "Jan out": [2], "note": ["ok"]},
        header=1,
        header_rows=2,
    ),
    gives(
        "a name with nothing under it heads no group",
        "code,,Jan,\n,name,in,out\nb,bolt,1,2\n",
        {"code": ["b"], "name": ["bolt"], "Jan in": [1], "Jan out": [2]},
        header_rows=2,
    ),
    gives(
        "a group ends with the one above it",
        "2025,,2026\nQ4,,\nin,out,plan\n1,2,7\n",
        {"2025 Q4 in": [1], "2025 Q4 out": [2], "2026 plan": [7]},
        header_rows=3,
    ),
    gives("stop at a label", "item,qty\nbolt,3\nnut,5\nNotes:,\nstaff,42\n", TABLE, stop_at="notes*"),
    gives("a stop label may be missing", "item,qty\nbolt,3\nnut,5\n", TABLE, stop_at="Notes"),
    gives("stop at a gap", "item,qty\n\nbolt,3\nnut,5\n,\nstaff,42\n", TABLE, stop_at_gap=True),
)
def test_header_and_end(sheaf, case):
    case.through_read(sheaf)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--cells", "{currency: 'B3:C4'}"], "which cell"),
        (["--cells", "{currency: {rigth_of: x}}"], '"right_of"'),
        (["--unpivot", "{names: [month]}"], "which columns"),
        (["--unpivot", "{keep: [a], names: [b, c]}"], "2 names for 1 header row"),
        (["--unpivot", "{keep: [a], split: '(x'}"], "no regular expression"),
        (["--unpivot", "{keep: [a], names: [.value], value: v}"], "twice"),
        (["--unpivot", "month"], "not a map"),
        (["--header", "none", "--header-at", "a"], "is none"),
    ],
)
def test_bad_settings_are_refused_before_reading(sheaf, flags, words):
    assert words in sheaf.run("read", "missing.csv", *flags, status=2).err
