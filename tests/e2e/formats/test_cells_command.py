import datetime as dt

from workbook_writers import ErrorCell
from workbooks import xlsx


def write_book(sheaf):
    row = [
        'a "b"\n\\',
        1.5,
        True,
        None,
        dt.date(2026, 3, 1),
        dt.datetime(2026, 3, 1, 10, 30),
        dt.time(10, 30, 0, 250000),
    ]
    sheets = {"Data": [row, [dt.timedelta(hours=30), ErrorCell("#N/A")]], "Notes": [["x"]]}
    sheaf.write("book.xlsx", xlsx(sheets, lambda book: book.get_worksheet_by_name("Notes").hide()))


def test_json_has_every_sheet_and_kind(sheaf):
    write_book(sheaf)
    assert sheaf.run("cells", "book.xlsx", "--json").lines == [
        {"sheet": "Data", "hidden": False},
        {"cell": "A1", "kind": "text", "value": 'a "b"\n\\'},
        {"cell": "B1", "kind": "number", "value": 1.5},
        {"cell": "C1", "kind": "bool", "value": True},
        {"cell": "E1", "kind": "date", "value": "2026-03-01"},
        {"cell": "F1", "kind": "datetime", "value": "2026-03-01T10:30:00.000"},
        {"cell": "G1", "kind": "time", "value": "10:30:00.250"},
        {"cell": "A2", "kind": "duration", "value": 1.25},
        {"cell": "B2", "kind": "error", "value": "#N/A"},
        {"sheet": "Notes", "hidden": True},
        {"cell": "A1", "kind": "text", "value": "x"},
    ]
    assert not sheaf.home.exists()


def test_one_sheet_by_name_in_any_case(sheaf):
    write_book(sheaf)
    assert sheaf.run("cells", "book.xlsx", "--sheet", "notes").out.split() == [
        "Sheet",
        '"Notes"',
        "(hidden)",
        "A1",
        "text",
        "x",
    ]
    said = sheaf.run("cells", "book.xlsx", "--sheet", "Dta", status=1).err
    assert 'book.xlsx: there is no sheet "Dta"' in said
    assert 'Did you mean "Data"?' in said


def test_csv_takes_the_settings_that_split_it(sheaf):
    sheaf.write("a.csv", "città~'a~b'\n".encode("latin-1"))
    result = sheaf.run("cells", "a.csv", "--json", "--encoding", "latin1", "--delimiter", "~", "--quote", "'")
    assert [line["value"] for line in result.lines[1:]] == ["città", "a~b"]


def test_a_broken_file_is_named(sheaf):
    assert "this is a folder" in sheaf.run("cells", ".", status=1).err
    sheaf.write("cut.xlsx", xlsx([["a"], [1]])[:-100])
    assert sheaf.run("cells", "cut.xlsx", status=1).err.startswith("error: cut.xlsx: ")
