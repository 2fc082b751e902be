import struct

import pytest
from workbook_cells import cells, packed, refusal, save
from workbook_writers import Formatted, Sheet, xlsb
from workbook_writers.xlsb import cell, record, row_start, wide, xlsb_parts

SHEET_PART, STRINGS_PART = "xl/worksheets/sheet1.bin", "xl/sharedStrings.bin"


def with_records(sheaf, *records):
    return save(sheaf, "xlsb", {"Data": Sheet(raw=b"".join(records))})


def real(column, value):
    return cell(xlsb.REAL, column, struct.pack("<d", value))


def test_unknown_records_are_skipped_whatever_they_hold(sheaf):
    parts = xlsb_parts({"Data": Sheet([[1]], raw=record(5000, real(1, 9) * 20_000) + real(2, 3))})
    parts["xl/workbook.bin"] = record(3000, record(xlsb.SHEET_ENTRY, bytes(3))) + parts["xl/workbook.bin"]
    assert cells(sheaf, packed(sheaf, "xlsb", parts)) == {"A1": 1, "C1": 3}


def test_short_cells_follow_the_cell_before(sheaf):
    def short(kind, body=b""):
        return record(kind + xlsb.SHORT, bytes(4) + body)

    records = [
        cell(xlsb.BLANK, 1, b""),
        short(xlsb.RK, struct.pack("<i", -1234 << 2 | 3)),
        short(xlsb.BLANK),
        short(xlsb.ERROR, b"\x2a"),
        short(xlsb.BOOL, b"\x01"),
        short(xlsb.REAL, struct.pack("<d", 0.1)),
        short(xlsb.TEXT, wide("own")),
        row_start(1),
        short(xlsb.SHARED_TEXT, bytes(4)),
    ]
    assert cells(sheaf, save(sheaf, "xlsb", {"Data": Sheet([["shared"]], raw=b"".join(records))})) == {
        "A1": "shared",
        "C1": -12.34,
        "E1": ("error", "#N/A"),
        "F1": True,
        "G1": 0.1,
        "H1": "own",
        "A2": "shared",
    }


def test_the_flags_above_a_cells_style_are_no_part_of_it(sheaf):
    phonetic_date = cell(xlsb.RK, 1, struct.pack("<i", 46_082 << 2 | 2), style=1 << 24 | 1)
    path = save(sheaf, "xlsb", {"Data": Sheet([[Formatted(46_083, 14)]], raw=phonetic_date)})
    assert cells(sheaf, path) == {"A1": ("date", "2026-03-02"), "B1": ("date", "2026-03-01")}


def test_rich_text_and_half_a_character(sheaf):
    rich = cell(xlsb.RICH_TEXT, 0, b"\x01" + wide("bold") + struct.pack("<I2H", 1, 0, 1))
    path = with_records(sheaf, row_start(0), rich, cell(xlsb.TEXT, 1, wide("a\ud83d")))
    assert cells(sheaf, path) == {"A1": "bold", "B1": "a\ufffd"}


def test_a_value_in_the_last_cell(sheaf):
    path = with_records(sheaf, row_start(0), real(0, 1), row_start(2**20 - 1), real(2**14 - 1, 2))
    assert cells(sheaf, path) == {"A1": 1, "XFD1048576": 2}


def test_parts_are_found_through_their_relationships(sheaf):
    parts = xlsb_parts({"First": [["a"]], "Second": [["b"]]})
    parts["Data/one.bin"] = parts.pop(SHEET_PART)
    parts[SHEET_PART] = parts.pop("xl/worksheets/sheet2.bin")
    parts["xl\\SharedStrings.bin"] = parts.pop(STRINGS_PART)
    listed = parts["xl/_rels/workbook.bin.rels"].replace("worksheets/sheet1.bin", "/data/one.bin")
    parts["xl/_rels/workbook.bin.rels"] = listed.replace("sheet2.bin", "sheet1.bin")
    del parts["xl/styles.bin"]
    assert cells(sheaf, packed(sheaf, "xlsb", parts), "--sheet", "First") == {"A1": "a"}
    assert cells(sheaf, packed(sheaf, "xlsb", parts), "--sheet", "Second") == {"A1": "b"}


def test_two_sheets_cannot_share_a_part(sheaf):
    parts = xlsb_parts({"First": [[1]], "Second": [[2]]})
    parts["xl/_rels/workbook.bin.rels"] = parts["xl/_rels/workbook.bin.rels"].replace("sheet2", "sheet1")
    assert "stored in one place" in refusal(sheaf, packed(sheaf, "xlsb", parts))


def test_the_strings_that_are_there_count(sheaf):
    parts = xlsb_parts({"Data": [["a"]]})
    parts[STRINGS_PART] = xlsb.group(xlsb.STRINGS, [record(xlsb.STRING_ITEM, b"\0" + wide("a"))], b"\xff" * 8)
    assert cells(sheaf, packed(sheaf, "xlsb", parts)) == {"A1": "a"}
    del parts[STRINGS_PART]
    assert "cell A1" in refusal(sheaf, packed(sheaf, "xlsb", parts))


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (real(0, 1), "in no row"),
        (row_start(2**32 - 1) + real(0, 1), "beyond the last"),
        (row_start(0) + real(2**32 - 1, 1), "LIMITS__MAX_COLUMNS"),
        (row_start(5) + real(0, 1) + row_start(2) + real(0, 1), "row 3 is stored after row 6"),
        (row_start(0) + cell(xlsb.TEXT, 0, b"\xf0\xff\xff\xff"), "shorter than its contents"),
        (xlsb.varint(5000) + xlsb.varint(2**28 - 1) + bytes(2**20), "LIMITS__MAX_ROW_BYTES"),
    ],
    ids=range(6),
)
def test_impossible_records_are_refused(sheaf, records, message):
    assert message in refusal(sheaf, with_records(sheaf, records))


@pytest.mark.parametrize("missing", [6, 7, 10_000])
def test_a_sheet_that_ends_early_never_passes_as_whole(sheaf, missing):
    parts = xlsb_parts({"Data": [[1], [2]]})
    parts[SHEET_PART] = parts[SHEET_PART][:-missing]
    assert "damaged" in refusal(sheaf, packed(sheaf, "xlsb", parts))
