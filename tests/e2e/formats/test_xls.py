import struct

import pytest
from workbook_cells import cells, list_cells, refusal, save, sheet_list, values
from workbook_writers import Formatted, Sheet, xls
from workbook_writers.compound import compound_file
from workbook_writers.xls import cell, record, workbook_stream

ROWS = {"Data": [["a", 1]]}
CELLS = {"A1": "a", "B1": 1}


def with_records(sheaf, *records, **options):
    return save(sheaf, "xls", {"Data": Sheet(raw=b"".join(records))}, **options)


def number(row, column, value):
    return cell(xls.NUMBER, row, column, struct.pack("<d", value))


def with_strings(sheaf, used, declared, first, *continued):
    """A workbook whose first row names `used` strings of a table with these record bodies."""
    table = record(xls.SST, struct.pack("<2I", declared, declared) + first)
    table += b"".join(record(xls.CONTINUE, body) for body in continued)
    labels = [cell(xls.LABEL_SST, 0, index, struct.pack("<I", index)) for index in range(used)]
    return with_records(sheaf, *labels, raw=table)


def in_container(sheaf, streams, **options):
    return sheaf.write("book.xls", compound_file(streams, **options))


@pytest.mark.parametrize("name", ["Workbook", "WORKBOOK", "Book", "BOOK"])
def test_the_streams_name_may_be_in_any_case(sheaf, name):
    assert cells(sheaf, in_container(sheaf, {name: workbook_stream(ROWS)})) == CELLS


def test_the_roots_newest_workbook_is_read(sheaf):
    other = workbook_stream({"Other": [[9]]})
    assert cells(sheaf, in_container(sheaf, {"Book": other, "Workbook": workbook_stream(ROWS)})) == CELLS
    assert cells(sheaf, in_container(sheaf, {"MBD01": {"Workbook": other}, "Book": workbook_stream(ROWS)})) == CELLS


@pytest.mark.parametrize(("records", "sector_shift"), [(0, 9), (1, 9), (2000, 9), (1, 12)])
def test_streams_in_small_sectors_large_ones_and_beyond_the_headers_list(sheaf, records, sector_shift):
    stream = workbook_stream(ROWS, raw=record(0x7777, bytes(8000)) * records)
    assert cells(sheaf, in_container(sheaf, {"Workbook": stream}, sector_shift=sector_shift)) == CELLS


def test_sectors_out_of_order(sheaf):
    rows = [[row + 0.5] for row in range(400)]
    data = bytearray(compound_file({"Workbook": workbook_stream({"Data": rows})}))
    table = 512 * (struct.unpack_from("<I", data, 76)[0] + 1)
    data[2048:2560], data[2560:3072] = data[2560:3072], data[2048:2560]  # Sectors 3 and 4.
    struct.pack_into("<3I", data, table + 8, 4, 5, 3)
    assert list(cells(sheaf, sheaf.write("book.xls", data)).values()) == [row[0] for row in rows]


@pytest.mark.parametrize(("following", "problem"), [(0, "circle"), (0x7FFFFFFF, "outside the file")])
def test_a_broken_chain_of_sectors_is_refused(sheaf, following, problem):
    data = bytearray(compound_file({"Workbook": workbook_stream(ROWS, raw=record(0x7777, bytes(8000)))}))
    struct.pack_into("<I", data, 512 * (struct.unpack_from("<I", data, 76)[0] + 1) + 8, following)
    assert problem in refusal(sheaf, sheaf.write("book.xls", data))


def test_false_counts_and_a_circle_in_the_directory_do_no_harm(sheaf):
    data = bytearray(compound_file({"Workbook": workbook_stream(ROWS, raw=record(0x7777, bytes(8000)))}))
    entry = data.index("Workbook".encode("utf-16-le"))
    struct.pack_into("<I", data, 44, 0xFFFFFFFF)  # The number of the table's sectors.
    struct.pack_into("<2I", data, entry + 68, 1, 0)  # Its siblings.
    struct.pack_into("<Q", data, entry + 120, 2**64 - 1)  # Its size.
    assert cells(sheaf, sheaf.write("book.xls", data)) == CELLS


@pytest.mark.parametrize(
    ("streams", "message"),
    [
        ({"EncryptionInfo": b"1", "EncryptedPackage": b"2"}, "encrypted"),
        ({"\tDRMContent": b"1", "Workbook": workbook_stream(ROWS)}, "encrypted"),
        ({"Workbook": workbook_stream(ROWS, raw=record(xls.FILE_PASS, bytes(6)))}, "encrypted"),
        ({"WordDocument": b"1", "ObjectPool": {"Workbook": workbook_stream(ROWS)}}, "a Word document, not a workbook"),
        ({"Contents": b"1"}, "not a workbook"),
        ({"Book": record(0x0409, bytes(6)) + record(xls.EOF)}, "Excel 4 or older"),
        ({"Workbook": workbook_stream(ROWS)[:-4]}, "cut off"),
    ],
    ids=range(7),
)
def test_what_cannot_be_read_is_refused_as_what_it_is(sheaf, streams, message):
    assert message in refusal(sheaf, in_container(sheaf, streams))


@pytest.mark.parametrize("kind", [0x0009, 0x0209, 0x0409])
def test_biff2_to_biff4_are_refused_by_name(sheaf, kind):
    path = sheaf.write("old.xls", record(kind, struct.pack("<3H", 0, xls.WORKSHEET, 0)) + record(xls.EOF))
    assert "Excel 4 or older" in refusal(sheaf, path)


def test_one_sheets_records_with_no_workbook_around_them(sheaf):
    label = cell(xls.LABEL, 0, 0, b"\x01\x00a")
    path = sheaf.write("export.xls", xls.bof(xls.WORKSHEET, 0) + label + number(0, 1, 1) + record(xls.EOF))
    assert cells(sheaf, path) == CELLS


def test_a_dialog_is_no_worksheet(sheaf):
    stream = workbook_stream({"Dialog": [], **ROWS})
    no_cells = record(xls.DIMENSIONS, bytes(14))
    stream = stream.replace(no_cells, record(xls.SHEET_OPTIONS, b"\x10" + bytes(13)))
    assert sheet_list(sheaf, in_container(sheaf, {"Workbook": stream})) == [("Data", False)]


def test_two_sheets_cannot_share_their_records(sheaf):
    stream = bytearray(workbook_stream({"One": [[1]], "Two": [[2]]}))
    one, two = stream.index(b"One") - 8, stream.index(b"Two") - 8
    stream[two : two + 4] = stream[one : one + 4]
    assert "stored in one place" in refusal(sheaf, in_container(sheaf, {"Workbook": bytes(stream)}))


def test_shared_strings_split_over_records(sheaf):
    emoji = "😀".encode("utf-16-le")
    path = with_strings(
        sheaf,
        4,
        4,
        b"\x05\x00\x00ab",  # Narrow, then wide, then narrow again.
        b"\x01" + "東京".encode("utf-16-le"),
        b"",
        b"\x00\xe9" + struct.pack("<HBHI", 1, 0x0C, 2, 6) + b"r" + bytes(3),  # Split in its runs: no flag follows.
        bytes(5) + b"\x01\x01",
        b"\x01\x01\x01\x01" + b"\x02\x00\x01" + emoji[:2],  # Split within a surrogate pair.
        b"\x01" + emoji[2:] + b"\x01\x00\x00",  # Split before its first character.
        b"\x00z",
    )
    assert cells(sheaf, path) == {"A1": "ab東京é", "B1": "r", "C1": "😀", "D1": "z"}


@pytest.mark.parametrize("declared", [0, 1, 0xFFFFFFFF])
def test_the_strings_that_are_there_count(sheaf, declared):
    strings = b"".join(map(xls.unicode_string, ["a", "", "c"]))
    assert cells(sheaf, with_strings(sheaf, 3, declared, strings)) == {"A1": "a", "C1": "c"}
    assert "cell D1" in refusal(sheaf, with_strings(sheaf, 4, declared, strings))


def test_padding_may_follow_the_last_string_but_not_cut_it(sheaf):
    strings = xls.unicode_string("a") + b"\x09\x00\x00b"
    assert cells(sheaf, with_strings(sheaf, 1, 1, strings)) == {"A1": "a"}
    assert "damaged" in refusal(sheaf, with_strings(sheaf, 1, 2, strings))


def test_biff8_text_is_unicode_whatever_the_code_page(sheaf):
    path = save(sheaf, "xls", {"Data": [["città", "Київ"]]}, raw=record(xls.CODE_PAGE, struct.pack("<H", 1251)))
    assert cells(sheaf, path) == {"A1": "città", "B1": "Київ"}


@pytest.mark.parametrize(
    ("code_page", "text"), [(1252, "città €"), (1251, "Київ"), (10000, "café"), (932, "東京"), (1255, "שלום")]
)
def test_biff5_text_is_in_the_workbooks_code_page(sheaf, code_page, text):
    path = save(sheaf, "xls", {text: [[text, Formatted(46_082, "d/m/yy")]]}, code_page=code_page)
    assert sheet_list(sheaf, path) == [(text, False)]
    assert cells(sheaf, path) == {"A1": text, "B1": ("date", "2026-03-01")}


def test_biff5_names(sheaf):
    sheets = {"First": [[0]], "Data": Sheet([["a", "b"], [1, 2]], names={"second": "B1:B2"})}
    assert sheaf.run("read", save(sheaf, "xls", sheets, code_page=1252), "--range", "second").out == "b\n2\n"


def with_code_page(sheaf, text, replacement):
    stream = workbook_stream({"Data": [[text]]}, code_page=1252)
    return in_container(sheaf, {"Book": stream.replace(record(xls.CODE_PAGE, struct.pack("<H", 1252)), replacement)})


def test_a_missing_code_page_is_reported_where_it_matters(sheaf):
    assert cells(sheaf, with_code_page(sheaf, "plain", record(0x7777, bytes(2)))) == {"A1": "plain"}
    result = list_cells(sheaf, with_code_page(sheaf, "città", record(0x7777, bytes(2))))
    assert values(result) == {"A1": "città"}
    assert "Windows-1252" in result.err
    reading = ["read", with_code_page(sheaf, "città", record(0x7777, bytes(2))), "--header", "none"]
    assert "Windows-1252" in sheaf.run(*reading, status=1).err
    assert sheaf.run(*reading, "--accept-findings", "assumed_code_page").out == "column_1\ncittà\n"


@pytest.mark.parametrize("code_page", [932, 4242])
def test_text_that_its_code_page_cannot_explain_is_refused(sheaf, code_page):
    path = with_code_page(sheaf, "città", record(xls.CODE_PAGE, struct.pack("<H", code_page)))
    assert f"code page {code_page}" in refusal(sheaf, path)


def test_rk_numbers(sheaf):
    forms = [-7 << 2 | 2, 1234 << 2 | 3, 0x3FF80000, 0x3FF80001]
    run = b"".join(struct.pack("<Hi", xls.STYLE_XFS, rk) for rk in forms)
    path = with_records(sheaf, record(xls.MUL_RK, struct.pack("<HH", 0, 1) + run + struct.pack("<H", 4)))
    assert cells(sheaf, path) == {"B1": -7, "C1": 12.34, "D1": 1.5, "E1": 0.015}


def test_text_outside_the_shared_strings(sheaf):
    rich = cell(xls.RSTRING, 0, 1, xls.unicode_string("東京") + struct.pack("<3H", 1, 0, 1))
    shared = xls.formula(0, 2, xls.special_result(0)) + record(xls.SHARED_FORMULA, bytes(10))
    long_result = xls.continued_strings(xls.STRING, b"", ["é東" * 5000])
    path = with_records(sheaf, cell(xls.LABEL, 0, 0, xls.unicode_string("a")), rich, shared, long_result)
    assert cells(sheaf, path) == {"A1": "a", "B1": "東京", "C1": "é東" * 5000}


def test_a_workbooks_own_format_beats_the_built_in_one(sheaf):
    own = b"".join(record(xls.FORMAT, struct.pack("<H", 14) + xls.unicode_string(code)) for code in ("0", "0.0"))
    assert cells(sheaf, save(sheaf, "xls", {"Data": [[Formatted(7, 14)]]}, raw=own)) == {"A1": 7}


def test_formulas_saved_as_zeros_to_be_calculated_are_reported(sheaf):
    zeros = [xls.formula(row, 1, bytes(8), flags=2) for row in range(3)]
    assert "placeholder_formulas" in list_cells(sheaf, with_records(sheaf, *zeros)).err
    calculated = xls.formula(3, 0, struct.pack("<d", 5), flags=2)
    assert cells(sheaf, with_records(sheaf, *zeros, calculated)) == {"B1": 0, "B2": 0, "B3": 0, "A4": 5}
    assert cells(sheaf, with_records(sheaf, xls.formula(0, 0, bytes(8)))) == {"A1": 0}


def test_only_the_cell_records_count_to_the_last_row(sheaf):
    path = with_records(sheaf, number(0, 0, 1), cell(xls.BLANK, 7, 7, b""), number(65_535, 255, 2))
    assert cells(sheaf, path) == {"A1": 1, "IV65536": 2}


def test_the_values_of_a_chart_within_the_sheet_are_no_cells(sheaf):
    chart = xls.bof(xls.CHART) + number(0, 0, 99) + number(5, 5, 99) + record(xls.EOF)
    assert cells(sheaf, with_records(sheaf, number(0, 0, 1), chart, number(1, 0, 2))) == {"A1": 1, "A2": 2}


def test_cells_stored_column_by_column_come_by_row(sheaf):
    text = xls.formula(0, 1, xls.special_result(0)) + record(xls.STRING, xls.unicode_string("b"))
    path = with_records(sheaf, number(0, 0, 1), number(1, 0, 2), text, number(1, 1, 4), number(0, 0, 5))
    assert list(cells(sheaf, path).items()) == [("A1", 5), ("B1", "b"), ("A2", 2), ("B2", 4)]


def test_a_record_shorter_than_its_value_is_refused(sheaf):
    assert "damaged" in refusal(sheaf, with_records(sheaf, cell(xls.NUMBER, 0, 0, bytes(4))))
