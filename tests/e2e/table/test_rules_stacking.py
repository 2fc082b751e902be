"""Many files as one table: order, widening, origin columns, the settings that choose among files, and the limits."""

import datetime as dt
import os

import pytest
from table_cases import book, cases, check, error, fails, gives, notice, read, refresh, warning, write_files

DAY = dt.date(2026, 3, 31)
MOMENT = dt.datetime(2026, 3, 31, 14, 5, 9)


def numbered(*names):
    return {name: f"n\n{number}\n" for number, name in enumerate(names, start=1)}


def two(first, second):
    """Files a and b, each with a row whose `v` is the CSV field given, or the one cell of the list given."""
    return dict(
        (f"{name}.csv", f"k,v\n{name},{v}\n") if isinstance(v, str) else (f"{name}.xlsx", [["k", "v"], [name, *v]])
        for name, v in (("a", first), ("b", second))
    )


def joins(name, first, second, values):
    return [
        gives(name, two(first, second), {"k": ["a", "b"], "v": values}),
        gives(f"{name}, reversed", two(second, first), {"k": ["a", "b"], "v": values[::-1]}),
    ]


def clashes(name, first, second, *types):
    return fails(name, two(first, second), error("type_clash", "a.", *types, column="v", cell="B2"))


@cases(
    gives("by path, whatever the case", numbered("c.csv", "B.csv", "a.csv"), {"n": [3, 2, 1]}),
    gives("then by bytes", numbered("a.csv", "A.csv"), {"n": [2, 1]}, paths=["*.csv"]),
    gives("a file named twice is read once", numbered("a.csv"), {"n": [1]}, paths=["a.csv", "*.csv"]),
    gives(
        "by name, not position",
        {"a.csv": "Città,n\nx,1\n", "b.xlsx": [["N", "CITTA\u0300"], [2, "y"]]},
        {"Città": ["x", "y"], "n": [1, 2]},
    ),
    gives(
        "columns that come and go",
        {"a.csv": "n,old\n1,x\n", "b.csv": "n,new\n2,2.5\n"},
        {"n": [1, 2], "old": ["x", None], "new": [None, 2.5]},
        notice("missing_column", "old"),
        notice("missing_column", "new"),
    ),
    *joins("whole and decimal", "1", "2.5", [1.0, 2.5]),
    *joins("date and timestamp", [DAY], [MOMENT], [dt.datetime(2026, 3, 31), MOMENT]),
    *joins("time and duration", "12:00:00", "36:00:00", [0.5, 1.5]),
    *joins("empty and date", "", [DAY], [None, DAY]),
    *joins("digits and codes", "123", "007", ["123", "007"]),
    clashes("number and word", "1", "tbc", "int64", "text"),
    clashes("number and date", [1], [DAY], "int64", "date"),
    clashes("boolean and number", "TRUE", "1", "boolean", "int64"),
    clashes("workbook numbers and codes", [123], ["007"], "int64", "text"),
    clashes("not exact as a float", "9007199254740993", "0.5", "int64", "float64"),
    clashes("with and without a zone", "2026-03-31T14:05:09Z", "2026-03-31T14:05:09", "timestamp"),
    gives(
        "a declared type joins them",
        two([1], ["tbc"]),
        {"k": ["a", "b"], "v": ["1", "tbc"]},
        column_types={"v": "text"},
    ),
    gives(
        "each file proves its own spelling",
        {"a.csv": "k;v\na;1,5\n", "b.csv": "k,v\nb,2.500\n"},
        {"k": ["a", "b"], "v": [1.5, 2.5]},
    ),
    gives("lock files", {"a.csv": "n\n1\n", "~$a.xlsx": "owner"}, {"n": [1]}, paths=["*"]),
    gives("a header alone", {"a.csv": "n\n", "b.csv": "n\n1\n"}, {"n": [1]}),
    fails("no rows at all", {"a.csv": "n\n", "b.xlsx": [["n"]]}, error("no_rows", "allow_empty")),
    gives("allow_empty", "a,b\n", {"a": [], "b": []}, allow_empty=True),
    fails("no match", numbered("a.csv"), error("no_files"), paths=["*.xlsx"]),
    gives(
        "same rows",
        {"a.csv": "n\n1\n2\n", "b.csv": "n\r\n1\r\n2\r\n"},
        {"n": [1, 2, 1, 2]},
        warning("duplicate_rows", "a.csv", file="b.csv"),
    ),
    gives("x (1) without x", numbered("x (1).csv", "x (2).csv"), {"n": [1, 2]}),
)
def test_stacking(sheaf, case):
    case.through_read(sheaf)


@cases(
    gives(
        "file, name, sheet and row",
        {"in/a.xlsx": book({"Stock": [["n"], [], [7], [8]]})},
        {
            "n": [7, 8],
            "_file_name": ["a.xlsx"] * 2,
            "_sheet": ["Stock"] * 2,
            "_row": [3, 4],
            "_file": ["in/a.xlsx"] * 2,
        },
        origin_columns=["_file_name", "_sheet", "_row", "_file"],
    ),
    gives(
        "_row counts what was skipped",
        "Title\nn\n\n7\n",
        {"n": [7], "_row": [4]},
        skip_header_lines=1,
        origin_columns=["_row"],
    ),
    gives(
        "_row within a range",
        [[], [None, "n"], [None, 7]],
        {"n": [7], "_row": [3]},
        range="B2:B",
        origin_columns=["_row"],
    ),
    gives("a file's own column is kept", "n,_row\n7,x\n", {"n": [7], "_row": ["x"]}, origin_columns=["_row"]),
    gives("_file is free unless asked for", "n,_file\n7,x\n", {"n": [7], "_file": ["x"]}),
    fails("_file is refused if asked for", "n,_file\n7,x\n", error("reserved_name"), origin_columns=["_file"]),
)
def test_origin_columns(sheaf, case):
    case.through_read(sheaf)


def test_origin_columns_give_each_files_time_and_identity(sheaf):
    names = write_files(sheaf, numbered("in/a.csv", "in/b.csv"))
    when = MOMENT.replace(tzinfo=dt.UTC)
    for name in names:
        os.utime(sheaf.folder / name, (when.timestamp(), when.timestamp()))
    wanted = ["_file_id", "_file_modified_at"]
    for table, _ in (read(sheaf, names, origin_columns=wanted), refresh(sheaf, "*.csv", origin_columns=wanted)):
        assert table["_file_modified_at"].to_pylist() == [when, when]
        assert len(set(table["_file_id"].to_pylist()) - {None, ""}) == 2


BROKEN = {"a.csv": "n\n1\n", "b.csv": "n,N\n2,2\n", "c.csv": "n\n3\n"}
MIXED = "k,v\nx,1\nx,2\nx,tbc\n"
MIXED_TABLE = {"k": ["x"] * 3, "v": ["1", "2", "tbc"]}


@cases(
    gives(
        "exclude",
        numbered("a.csv", "a_OLD.csv", "x/b.csv"),
        {"n": [1]},
        paths=["**/*.csv"],
        exclude=["*_old.csv", "x/**"],
    ),
    gives(
        "overrides",
        {
            "a.csv": "town\nCantù\n",
            "b.csv": "town\nForlì\n".encode("cp1252"),
            "c.xlsx": book({"X": [["y"]], "T": [["town"], ["Bari"]]}),
        },
        {"town": ["Cantù", "Forlì", "Bari"]},
        overrides=[{"path": "b.*", "encoding": "windows-1252"}, {"path": "*.xlsx", "sheet": "T"}],
    ),
    gives(
        "overrides keep the other settings",
        {"a.csv": "d,n\n03/04/2026,-\n", "b.csv": "d,n\n03/04/2026,-\n04/03/2026,1\n"},
        {"d": [dt.date(2026, 4, 3), dt.date(2026, 3, 4), dt.date(2026, 4, 3)], "n": [None, None, 1]},
        notice("null_values"),
        date_order="dmy",
        null_values=["-"],
        overrides=[{"path": "b.csv", "date_order": "mdy"}],
    ),
    fails("on_error fails by default", BROKEN, error("repeated_name", file="b.csv")),
    gives("on_error skip", BROKEN, {"n": [1, 3]}, warning("file_skipped", file="b.csv"), on_error="skip"),
    gives(
        "a file that breaks late leaves no rows",
        {"a.csv": "n,m\n" + "1.5,2\n" * 200_000 + "1,2,3\n", "b.csv": "n\n3\n"},
        {"n": [3]},
        warning("file_skipped", file="a.csv"),
        on_error="skip",
    ),
    fails("skipping every file", "n,N\n2,2\n", warning("file_skipped"), error("no_rows"), on_error="skip"),
    gives("accept a code", MIXED, MIXED_TABLE, accept_findings=["mixed_types"]),
    gives("accept in a column", MIXED, MIXED_TABLE, accept_findings=[{"code": "mixed_types", "column": "V"}]),
    gives(
        "accept in another column",
        MIXED,
        MIXED_TABLE,
        warning("mixed_types"),
        accept_findings=[{"code": "mixed_types", "column": "k"}],
    ),
    gives("accept in a file", MIXED, MIXED_TABLE, accept_findings=[{"code": "mixed_types", "file": "data.csv"}]),
    gives(
        "accept in another file",
        MIXED,
        MIXED_TABLE,
        warning("mixed_types"),
        accept_findings=[{"code": "mixed_types", "file": "b.csv"}],
    ),
    fails("an error cannot be accepted", BROKEN, error("repeated_name"), accept_findings=["repeated_name"]),
)
def test_settings_over_files(sheaf, case):
    case.through_read(sheaf)


@pytest.mark.parametrize(
    ("limit", "enough", "given"),
    [
        ("FILES", 3, numbered("a.csv", "b.csv", "c.csv")),
        ("FILE_BYTES", 4, "n\n1\n"),
        ("TOTAL_BYTES", 8, numbered("a.csv", "b.csv")),
        ("COLUMNS", 3, "a,b,c\n1,2,3\n"),
        ("COLUMNS", 3, [["a", "b", "c"], [1, 2, 3]]),
        ("COLUMNS", 3, {"a.csv": "a,b\n1,2\n", "b.csv": "a,c\n1,2\n"}),
        ("CELL_BYTES", 500, "n\n" + "x" * 500),
        ("CELL_BYTES", 500, [["n"], ["x" * 500]]),
    ],
    ids=lambda value: type(value).__name__ if not isinstance(value, str) or "\n" in value else value,
)
def test_a_limit_is_exact_and_named(sheaf, limit, enough, given):
    names, variable = write_files(sheaf, given), f"LIMITS__MAX_{limit}"
    assert read(sheaf, names, env={variable: str(enough)})[0] is not None
    table, findings = read(sheaf, names, env={variable: str(enough - 1)})
    assert table is None
    assert any(error("limit_exceeded", variable).matches(finding) for finding in findings)


@pytest.mark.parametrize("limit", ["FOLDERS", "INFLATED_BYTES", "CELLS", "SHARED_STRING_BYTES"])
def test_a_limit_refuses_what_is_far_past_it(sheaf, limit):
    write_files(sheaf, {"in/a/b/c/data.xlsx": [["n", "m"], *([n, f"text {n}"] for n in range(50))]})
    variable = f"LIMITS__MAX_{limit}"
    check(refresh(sheaf, "**/*.xlsx", env={variable: "2"}), None, error("limit_exceeded", variable))


def test_one_run_reports_five_broken_files_and_each_remedy_works(sheaf):
    names = ["item", "qty"]
    files = {
        "in/1_title.xlsx": [["Stock"], [], names, ["bolt", 1]],
        "in/2_repeated.xlsx": [["item", "qty", "Qty"], ["nut", 2, 2]],
        "in/3_stray.xlsx": [names, ["pin", 3], [None, None, None, "check"]],
        "in/4_word.xlsx": [names, ["rod", 4], ["cap", "tbc"]],
        "in/5_comma.csv": "qty,item\n5,washer, flat\n",
    }
    write_files(sheaf, files)
    declared = {"column_types": {"qty": "int64"}}
    check(
        refresh(sheaf, "*", **declared),
        None,
        error("title_above_header", "header_at", file="1_title.xlsx", cell="A1"),
        error("repeated_name", "a name of its own", file="2_repeated.xlsx", cell="C1"),
        error("missing_name", "range", file="3_stray.xlsx", cell="D3"),
        error("cell_type", "null_values", file="4_word.xlsx", cell="B3"),
        error("long_row", "quotes", file="5_comma.csv", cell="C2"),
    )

    write_files(sheaf, {"in/2_repeated.xlsx": [["item", "qty", "boxes"], ["nut", 2, 2]]})
    sheaf.write("in/5_comma.csv", 'qty,item\n5,"washer, flat"\n')
    overrides = [{"path": "1_*", "header": 3}, {"path": "3_*", "range": "A:B"}]
    table, findings = refresh(sheaf, "*", **declared, null_values=["tbc"], overrides=overrides)
    assert [finding for finding in findings if finding["severity"] != "notice"] == []
    assert table.select(names).to_pydict() == {
        "item": ["bolt", "nut", "pin", "rod", "cap", "washer, flat"],
        "qty": [1, 2, 3, 4, None, 5],
    }
