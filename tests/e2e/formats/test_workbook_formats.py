"""What holds for xls, xlsb and ods alike."""

import datetime as dt

import pytest
import workbooks
from program import read_parquet
from workbook_cells import cells, list_cells, refusal, save, sheet_list, values
from workbook_writers import ErrorCell, Formatted, Formula, Sheet

every_format = pytest.mark.parametrize("extension", ["xls", "xlsb", "ods"])
binary_formats = pytest.mark.parametrize("extension", ["xls", "xlsb"])

COLUMNS = {
    "id": [1, -2, 600_000, 2**40],
    "code": ["007", "a  b\tc", "città\n東京", "😀"],
    "price": [0.1, None, -1.5e-9, 1 / 3],
    "paid": [True, False, None, True],
    "day": [dt.date(2026, 3, 1), dt.date(1900, 3, 1), None, dt.date(9999, 12, 31)],
    "midnight": [dt.datetime(2026, 3, day) for day in (1, 2, 3, 4)],
    "moment": [dt.datetime(2026, 3, 1, 10, 30, 0, 250_000), None, None, dt.datetime(1969, 12, 31, 23, 59, 59)],
    "opens": [dt.time(0), dt.time(8, 30), dt.time(23, 59, 59), None],
    "took": [dt.timedelta(hours=36), dt.timedelta(hours=6), dt.timedelta(hours=-12), None],
}
ROWS = [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)]


def table_of(sheaf, path, *flags):
    assert "warning" not in sheaf.run("read", path, "-o", "table.parquet", *flags).err
    return read_parquet(sheaf.folder / "table.parquet")


@every_format
def test_the_same_cells_give_the_same_table_as_in_xlsx(sheaf, extension):
    reference, path = sheaf.write("book.xlsx", workbooks.xlsx(ROWS)), save(sheaf, extension, {"Sheet1": ROWS})
    assert list_cells(sheaf, path).out == list_cells(sheaf, reference).out
    table = table_of(sheaf, path)
    assert table.equals(table_of(sheaf, reference))
    assert table.to_pydict() == COLUMNS | {"took": [1.5, 0.25, -0.5, None]}


@every_format
def test_a_sheet_of_many_blocks_comes_whole_and_in_order(sheaf, extension):
    rows = [[number, f"{number:0>500}é" * (number % 3)] + [number / 4] * 8 for number in range(9000)]
    path = save(sheaf, extension, {"Before": [["x"]], "Data": [list("abcdefghij"), *rows], "After": [["y"]]})
    table = table_of(sheaf, path, "--sheet", "Data")
    assert [list(row.values()) for row in table.to_pylist()] == [[row[0], row[1] or None, *row[2:]] for row in rows]


@every_format
def test_the_first_bytes_decide_the_format(sheaf, extension):
    path = save(sheaf, extension, {"Data": [["a", 1]]}).rename(sheaf.folder / "book.xlsx")
    assert cells(sheaf, path) == {"A1": "a", "B1": 1}


@every_format
def test_hidden_sheets_are_listed_and_read(sheaf, extension):
    path = save(sheaf, extension, {"Città": [[1]], "Old": Sheet([[2]], hidden=True), "Empty": []})
    assert sheet_list(sheaf, path) == [("Città", False), ("Old", True), ("Empty", False)]
    assert cells(sheaf, path, "--sheet", "Old") == {"A1": 2}


@binary_formats
def test_a_chart_sheet_shifts_neither_sheets_nor_names(sheaf, extension):
    data = Sheet([["a", "b"], [1, 2]], names={"second": "B1:B2"})
    path = save(sheaf, extension, {"Chart": Sheet([[9]], chart=True), "Data": data, "Last": [[3]]})
    assert sheet_list(sheaf, path) == [("Data", False), ("Last", False)]
    assert table_of(sheaf, path, "--range", "second").to_pydict() == {"b": [2]}


@every_format
def test_named_ranges_and_tables(sheaf, extension):
    rows = [["Stock"], [None, "item", "count"], [None, "nut", 1], [None, "bolt", 2], [None, "Total", 3]]
    sheet = Sheet(rows, names={"items": "B2:B3"}, tables={"Counts": "B2:C5"})
    path = save(sheaf, extension, {"First": [["x"]], "Bob's 1.5": sheet})
    assert table_of(sheaf, path, "--range", "items").to_pydict() == {"item": ["nut"]}
    assert table_of(sheaf, path, "--range", "Counts").to_pydict() == {"item": ["nut", "bolt"], "count": [1, 2]}


@every_format
def test_merged_cells_keep_their_columns_and_are_reported(sheaf, extension):
    rows = [["depot", "note", "count"], ["Rome", None, 1], [None, None, 2]]
    path = save(sheaf, extension, {"Data": Sheet(rows, merges=["A2:B3"])})
    assert cells(sheaf, path) == {"A1": "depot", "B1": "note", "C1": "count", "A2": "Rome", "C2": 1, "C3": 2}
    err = sheaf.run("read", path).err
    assert "merged" in err
    assert "A2" in err


@every_format
def test_errors_and_the_results_of_formulas(sheaf, extension):
    results = [1.5, "text", True, ErrorCell("#DIV/0!"), "", dt.date(2026, 3, 1)]
    assert cells(sheaf, save(sheaf, extension, {"Data": [[*map(Formula, results), ErrorCell("#N/A")]]})) == {
        "A1": 1.5,
        "B1": "text",
        "C1": True,
        "D1": ("error", "#DIV/0!"),
        "F1": ("date", "2026-03-01"),
        "G1": ("error", "#N/A"),
    }


@pytest.mark.parametrize("extension", ["xls", "ods"])
def test_a_formula_without_a_result_is_reported(sheaf, extension):
    result = list_cells(sheaf, save(sheaf, extension, {"Data": [[1, Formula(None), 3]]}))
    assert values(result) == {"A1": 1, "C1": 3}
    assert "[uncached_formula]" in result.err
    assert "cell B1" in result.err


@binary_formats
def test_the_1904_system(sheaf, extension):
    path = save(sheaf, extension, {"Data": [[Formatted(1, 14), Formatted(44_620, 14)]]}, date1904=True)
    assert cells(sheaf, path) == {"A1": ("date", "1904-01-02"), "B1": ("date", "2026-03-01")}


@binary_formats
def test_the_format_decides_what_a_number_is(sheaf, extension):
    day = ("date", "2026-03-01")
    cases = [
        (46_082, 14, day),
        (46_082, 31, day),
        (46_082, 71, day),
        (46_082, '[$-411]ggge"年"m"月"d"日"', day),
        (59, 14, ("date", "1900-02-28")),
        (46_082.99999999999, 22, ("datetime", "2026-03-02T00:00:00.000")),
        (1.5, 46, ("duration", 1.5)),
        (-0.25, "[mm]:ss", ("duration", -0.25)),
        *[(7, code, 7) for code in ('0 "days"', "[Red]0", "General", "0.00E+00", "0%", '#,##0,"K"')],
        *[(serial, 14, serial) for serial in (60, -1, 1e15)],
    ]
    path = save(sheaf, extension, {"Data": [[Formatted(value, code)] for value, code, _ in cases]})
    assert list(values(list_cells(sheaf, path)).values()) == [expected for *_, expected in cases]


@binary_formats
def test_what_is_not_a_finite_number_is_an_error_cell(sheaf, extension):
    path = save(sheaf, extension, {"Data": [[float("inf"), Formatted(float("nan"), 14)]]})
    assert cells(sheaf, path) == {"A1": ("error", "#NUM!"), "B1": ("error", "#NUM!")}


@every_format
def test_a_download_cut_short_is_refused(sheaf, extension):
    whole = save(sheaf, extension, {"Data": [[number] for number in range(1000)]}).read_bytes()
    for size in (100, len(whole) // 2, len(whole) - 600):
        assert "cut off" in refusal(sheaf, sheaf.write(f"cut.{extension}", whole[:size]))


@every_format
def test_the_limits_on_columns_and_cells_apply(sheaf, extension):
    path = save(sheaf, extension, {"Data": [[1, 2, "three"]]})
    assert "LIMITS__MAX_COLUMNS" in refusal(sheaf, path, env={"LIMITS__MAX_COLUMNS": "2"})
    assert "LIMITS__MAX_CELL_BYTES" in refusal(sheaf, path, env={"LIMITS__MAX_CELL_BYTES": "4"})
