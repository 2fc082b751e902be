"""A column's type and values: inferred from all its cells, in every spelling, or declared."""

import datetime as dt
import io
from decimal import Decimal

import openpyxl
import pyarrow as pa
from table_cases import book, cases, column_csv, error, fails, gives, notice, warning
from workbook_writers import ErrorCell, Formatted

DAY = dt.date(2026, 3, 31)
MIDNIGHT = dt.datetime(2026, 3, 31)
MOMENT = dt.datetime(2026, 3, 31, 14, 5, 9)
APRIL_3, MARCH_4 = dt.date(2026, 4, 3), dt.date(2026, 3, 4)


def csv(*fields):
    return column_csv("v", fields)


def semicolons(*fields):
    return column_csv("v", fields, ";")


def sheet(*cells):
    return [["k", "v"], *(["x", cell] for cell in cells)]


def column(name, given, values, *findings, **settings):
    return gives(name, given, {"k": ["x"] * len(values), "v": values}, *findings, **settings)


def saved_by_openpyxl(rows, epoch=openpyxl.utils.datetime.WINDOWS_EPOCH):
    """It saves formulas without their values, and can count days from 1904."""
    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    workbook.epoch = epoch
    for row in rows:
        workbook.active.append(row)
    workbook.save(buffer)
    return {"data.xlsx": buffer.getvalue()}


@cases(
    column("whole", csv("1", "-2", "", "0"), [1, -2, None, 0]),
    column("the ends of int64", csv(str(2**63 - 1), str(-(2**63))), [2**63 - 1, -(2**63)]),
    column("decimals", csv("1", "2.5", "0.25"), [1.0, 2.5, 0.25]),
    column("decimals that are zero", csv("10.00", "3.00"), [10.0, 3.0]),
    column("seventeen digits", csv("0.30000000000000004"), [0.30000000000000004]),
    column("booleans", csv("TRUE", "false", "True"), [True, False, True]),
    column("yes and no are text", csv("yes", "no"), ["yes", "no"]),
    column("dates", csv("2026-03-31", ""), [DAY, None]),
    column("some dates have a time", csv("2026-03-31", "2026-03-31 14:05:09"), [MIDNIGHT, MOMENT]),
    column("microseconds", csv("2026-03-31T14:05:09.123456"), [MOMENT.replace(microsecond=123456)]),
    column("times", csv("14:05", "00:00:09"), [dt.time(14, 5), dt.time(0, 0, 9)]),
    column("offsets", csv("2026-03-31T16:05:09+02:00", "2026-03-31T14:05:09Z"), [MOMENT.replace(tzinfo=dt.UTC)] * 2),
    column(
        "only some have an offset",
        csv("2026-03-31T14:05:09Z", "2026-03-31T14:05:09"),
        ["2026-03-31T14:05:09Z", "2026-03-31T14:05:09"],
        warning("mixed_types"),
    ),
    column("durations", csv("12:00", "36:00:00"), [0.5, 1.5]),
    column("negative durations", csv("12:00", "-06:00"), [0.5, -0.25]),
    column("leading zeros", csv("123", "00123", "7"), ["123", "00123", "7"]),
    column("leading plus", csv("39059", "+39059"), ["39059", "+39059"]),
    column("too many digits", csv("1", "12345678901234567890"), ["1", "12345678901234567890"]),
    column(
        "too many digits for a float",
        csv("0.5", "9007199254740993"),
        ["0.5", "9007199254740993"],
        warning("too_many_digits"),
    ),
    column("mostly words", csv("S", "M", "L", "42", "XL"), ["S", "M", "L", "42", "XL"]),
    column(
        "a word among numbers",
        csv("1", "2.50", "tbc"),
        ["1", "2.50", "tbc"],
        warning("mixed_types", "tbc", cell="B4", column="v"),
    ),
    column(
        "a day that never was",
        csv("2026-03-31", "2026-01-31", "2026-02-30"),
        ["2026-03-31", "2026-01-31", "2026-02-30"],
        warning("mixed_types", cell="B4"),
    ),
    column(
        "mostly placeholders",
        csv(*"-----", "1.5"),
        [*"-----", "1.5"],
        warning("mixed_types", "null_values", cell="B2", count=5),
    ),
    column("nothing", csv("", ""), [None, None]),
    column("NA, null and dash are text", csv("NA", "null", "-", "NaN"), ["NA", "null", "-", "NaN"]),
    column(
        "null_values", csv("NA", "-", "3"), [None, None, 3], notice("null_values", count=2), null_values=["NA", "-"]
    ),
    column("a number in null_values", csv("-999", "3"), [None, 3], notice("null_values"), null_values=["-999"]),
    column(
        "exported errors",
        csv("#N/A", "1", "#DIV/0!", "#N/A"),
        [None, 1, None, None],
        notice("error_cells", "#N/A", count=2),
        notice("error_cells", "#DIV/0!", count=1),
    ),
)
def test_csv_types(sheaf, case):
    case.through_read(sheaf)


@cases(
    column("whole", sheet(1, -2, None, 3.0), [1, -2, None, 3]),
    column("decimals", sheet(1, 2.5), [1.0, 2.5]),
    column("too large for int64", sheet(1, 1e20), [1.0, 1e20]),
    column("percentage", sheet(Formatted(0.15, "0%")), [0.15]),
    column("a format does not round", sheet(Formatted(2.345, "#,##0.0 €")), [2.345]),
    column("booleans", sheet(True, False), [True, False]),
    column("dates", sheet(DAY), [DAY]),
    column("some dates have a time", sheet(DAY, MOMENT), [MIDNIGHT, MOMENT]),
    column("a time that the format hides", sheet(Formatted(MOMENT, "dd/mm/yyyy")), [MOMENT]),
    column("date-time at midnight", sheet(MIDNIGHT), [MIDNIGHT]),
    column("rounded to the millisecond", sheet(Formatted(46111.999999999, "yyyy-mm-dd hh:mm")), [MIDNIGHT]),
    column("1904", saved_by_openpyxl(sheet(DAY), openpyxl.utils.datetime.MAC_EPOCH), [DAY]),
    column("times", sheet(dt.time(14, 5)), [dt.time(14, 5)]),
    column("durations", sheet(dt.time(12), dt.timedelta(hours=36)), [0.5, 1.5]),
    column("negative durations", sheet(dt.time(12), Formatted(-0.25, "[h]:mm")), [0.5, -0.25]),
    column("text that looks like numbers", sheet("00123", "45"), ["00123", "45"]),
    column("numbers stored as text", sheet("1,5", "45"), ["1,5", "45"], notice("stored_as_text", "float64", count=2)),
    column("dates stored as text", sheet("2026-03-31"), ["2026-03-31"], notice("stored_as_text", "date", cell="B2")),
    column("text keeps its spaces", sheet(" a "), [" a "]),
    column("numbers and their spelling", sheet(1, "2"), [1, 2]),
    column("numbers and a decimal's spelling", sheet(1, "2.5"), [1.0, 2.5]),
    column("dates and their spelling", sheet(DAY, "2026-03-31", "31/03/2026"), [DAY] * 3),
    column("booleans and their spelling", sheet(True, "false"), [True, False]),
    column(
        "a spelling that would lose zeros", sheet(1, 2, "007"), ["1", "2", "007"], warning("mixed_types", cell="B4")
    ),
    column(
        "a mixture is written out",
        sheet(0.1, 12, DAY, MOMENT, "tbc"),
        ["0.1", "12", "2026-03-31", "2026-03-31T14:05:09", "tbc"],
        warning("mixed_types", column="v"),
    ),
    column(
        "a number among dates", sheet(DAY, DAY, 5), ["2026-03-31", "2026-03-31", "5"], warning("mixed_types", cell="B4")
    ),
    column("null_values", sheet("n/a", 3), [None, 3], notice("null_values"), null_values=["n/a"]),
    column(
        "errors",
        sheet(ErrorCell("#N/A"), 1, ErrorCell("#DIV/0!"), ErrorCell("#N/A")),
        [None, 1, None, None],
        notice("error_cells", "#N/A", count=2, cell="B2"),
        notice("error_cells", "#DIV/0!", count=1),
    ),
    fails("uncached formula", saved_by_openpyxl(sheet(1, "=B2*2")), error("uncached_formula", count=1, cell="B3")),
    column("a barcode that Excel cut", csv("8.00123E+12"), ["8.00123E+12"], warning("shortened_number", cell="B2")),
    column("the same with a comma", semicolons("8,00123E+12"), ["8,00123E+12"], warning("shortened_number", cell="B2")),
    fails("the same as a whole number", csv("8.00123E+12"), error("shortened_number"), column_types={"v": "int64"}),
    column("a large number that is meant", csv("8.00123E+12"), [8.00123e12], column_types={"v": "float64"}),
    column("other exponents", csv("8.001234567E+12", "1.5E+3", "2e+20"), [8.001234567e12, 1500.0, 2e20]),
    column("a short year", csv("31/03/26"), ["31/03/26"], warning("two_digit_year", "four digits", cell="B2")),
    column("a short year as a date", csv("31/03/26"), [DAY], column_types={"v": "date"}),
    column(
        "padding zeros declared a number",
        sheet(Formatted(123, "00000")),
        [123],
        notice("padded_number"),
        column_types={"v": "int64"},
    ),
    column("padding zeros declared text", sheet(Formatted(123, "00000")), ["00123"], column_types={"v": "text"}),
)
def test_workbook_types(sheaf, case):
    case.through_read(sheaf)


MANY = 120_000


@cases(
    column("a word", csv(*["1"] * MANY, "tbc"), ["1"] * MANY + ["tbc"], warning("mixed_types", cell=f"B{MANY + 2}")),
    column("a decimal", csv(*["1"] * MANY, "1.5"), [1.0] * MANY + [1.5]),
    column("a code", csv(*["10"] * MANY, "007"), ["10"] * MANY + ["007"]),
    column("the only value", csv(*[""] * MANY, "2026-03-31"), [None] * MANY + [DAY]),
    column("the day order", csv(*["03/04/2026"] * MANY, "3/31/2026"), [MARCH_4] * MANY + [DAY]),
    column("the separator", semicolons(*["2.500"] * MANY, "1,5"), [2500.0] * MANY + [1.5]),
    column(
        "a workbook's word", book(sheet(*[1.5] * 20_000, "tbc")), ["1.5"] * 20_000 + ["tbc"], warning("mixed_types")
    ),
)
def test_the_last_cell_counts(sheaf, case):
    case.through_read(sheaf)


AMBIGUOUS_NUMBER = warning("ambiguous_number", "decimal_separator", column="v")


@cases(
    column("exponent", csv("1.5e3", "2E-2"), [1500.0, 0.02]),
    *(column(spelling, semicolons(spelling), [1234.5]) for spelling in ("1,234.5", "1.234,5", "1 234,5", "1'234.5")),
    column("no-break spaces", semicolons("1\u00a0234,5", "1\u202f234,5"), [1234.5] * 2),
    column("grouped whole numbers", csv("1,234,567", "1,000"), [1234567, 1000]),
    column("percent", csv("15%", "7.1%", "100 %"), [0.15, 0.071, 1.0]),
    column("currency before", csv("$1,234.50", "-$3.00", "$-2.00"), [1234.5, -3.0, -2.0]),
    column("currency after", semicolons("1.234,50 €", "-3,00 €"), [1234.5, -3.0]),
    column("two currencies", csv("$1.50", "€2.50"), ["$1.50", "€2.50"], warning("mixed_currencies")),
    column("minus signs", csv("\u22121.5", "2.5-", "(3.5)", "(4.5)"), [-1.5, -2.5, -3.5, -4.5]),
    column(
        "wrong grouping", csv("1.5", "2.5", "12,34.5"), ["1.5", "2.5", "12,34.5"], warning("mixed_types", cell="B4")
    ),
    column("versions and addresses", csv("1.2.3", "10.0.0.1"), ["1.2.3", "10.0.0.1"]),
    column("a point between commas", csv("2.500"), [2.5]),
    column("a point between semicolons", semicolons("2.500"), ["2.500"], AMBIGUOUS_NUMBER),
    column("a lone comma", csv("1,234"), ["1,234"], AMBIGUOUS_NUMBER),
    column("proved by the setting: comma", semicolons("2.500"), [2500], decimal_separator=","),
    column("proved by the setting: point", semicolons("2.500"), [2.5], decimal_separator="."),
    column("proved by the column: comma", semicolons("2.500", "1,5"), [2500.0, 1.5]),
    column("proved by the column: point", semicolons("2.500", "1.5"), [2.5, 1.5]),
    column("proved by a leading zero", semicolons("2,500", "0,125"), [2.5, 0.125]),
    column("proved both ways", semicolons("1,5", "2.5"), ["1,5", "2.5"], warning("mixed_separators")),
    gives("proved by another column", "a;v\n1,5;2.500\n", {"a": [1.5], "v": [2500]}),
    gives("decimal commas between commas", 'a,v\n"1,5",2.500\n', {"a": [1.5], "v": [2500]}),
    gives(
        "other columns disagree", "a;b;v\n1,5;1.5;2.500\n", {"a": [1.5], "b": [1.5], "v": ["2.500"]}, AMBIGUOUS_NUMBER
    ),
    column(
        "against the setting",
        semicolons("1,5", "2,5", "3.5"),
        ["1,5", "2,5", "3.5"],
        warning("mixed_types", cell="B4"),
        decimal_separator=",",
    ),
)
def test_number_spellings(sheaf, case):
    case.through_read(sheaf)


SPELLINGS = ("2026/03/31", "31/03/2026", "3/31/2026", "31.03.2026", "31-03-2026", "31 Mar 2026")
AMBIGUOUS_DATE = warning("ambiguous_date", "date_order", column="v")


@cases(
    *(column(spelling, csv(spelling), [DAY]) for spelling in SPELLINGS),
    *(column(f"{spelling} with a time", csv(f"{spelling} 14:05:09"), [MOMENT]) for spelling in SPELLINGS),
    column("afternoon", csv("3/31/2026 2:05:09 PM", "3/31/2026 12:00 AM"), [MOMENT, MIDNIGHT]),
    column("ambiguous", csv("03/04/2026"), ["03/04/2026"], AMBIGUOUS_DATE),
    column("the same both ways", csv("04/04/2026"), [dt.date(2026, 4, 4)]),
    column("proved by the setting: dmy", csv("03/04/2026"), [APRIL_3], date_order="dmy"),
    column("proved by the setting: mdy", csv("03/04/2026"), [MARCH_4], date_order="mdy"),
    column("the setting leaves ISO alone", csv("2026-03-04"), [MARCH_4], date_order="dmy"),
    column("proved by the column", csv("03/04/2026", "31/03/2026"), [APRIL_3, DAY]),
    column("ISO proves nothing", csv("03/04/2026", "2026-03-31"), ["03/04/2026", "2026-03-31"], AMBIGUOUS_DATE),
    column(
        "proved both ways", csv("31/03/2026", "03/31/2026"), ["31/03/2026", "03/31/2026"], warning("mixed_date_orders")
    ),
    column("in a workbook", sheet(DAY, "03/04/2026"), ["2026-03-31", "03/04/2026"], AMBIGUOUS_DATE),
    gives("proved by another column", "a,v\n3/31/2026,03/04/2026\n", {"a": [DAY], "v": [MARCH_4]}),
    gives(
        "other columns disagree",
        "a,b,v\n3/31/2026,31/3/2026,03/04/2026\n",
        {"a": [DAY], "b": [DAY], "v": ["03/04/2026"]},
        AMBIGUOUS_DATE,
    ),
)
def test_date_spellings(sheaf, case):
    case.through_read(sheaf)


def declared(name, given, kind, values, *findings, **settings):
    return column(f"{kind}: {name}", given, values, *findings, column_types={"V": kind}, **settings)


def misfit(name, given, kind):
    return fails(f"{kind}: {name}", given, error("cell_type", cell="B2", column="v"), column_types={"v": kind})


def money(*values):
    return pa.array([value and Decimal(value) for value in values], pa.decimal128(6, 2))


@cases(
    declared("csv as written", csv("1.50", "03/04/2026", "true"), "text", ["1.50", "03/04/2026", "true"]),
    declared("workbook cells", sheet(12, 0.1, DAY, "x"), "text", ["12", "0.1", "2026-03-31", "x"]),
    declared("codes and round decimals", csv("007", "3.0"), "int64", [7, 3]),
    declared("workbook text", sheet("12", "13"), "int64", [12, 13]),
    declared("an empty column", csv(""), "int64", pa.nulls(1, pa.int64())),
    declared("null_values", csv("tbc", "1"), "int64", [None, 1], notice("null_values"), null_values=["tbc"]),
    declared("whole numbers", csv("1", "2"), "float64", [1.0, 2.0]),
    declared("csv", csv("1234.5", "-0.07", "", "3.100"), "decimal(6,2)", money("1234.50", "-0.07", None, "3.10")),
    declared("decimal commas", semicolons("1.234,50"), "decimal(6,2)", money("1234.50")),
    declared("a double's noise", sheet(0.1 + 0.2, 1.1 * 3), "decimal(6,2)", money("0.30", "3.30")),
    declared(
        "more digits than a double",
        csv("12345678901234567890.12"),
        "decimal(30,2)",
        pa.array([Decimal("12345678901234567890.12")], pa.decimal128(30, 2)),
    ),
    declared("workbook text", sheet("TRUE", "false"), "boolean", [True, False]),
    declared("midnight", sheet(MIDNIGHT, "31/03/2026"), "date", [DAY, DAY]),
    declared("dates", csv("2026-03-31"), "timestamp", [MIDNIGHT]),
    declared("workbook text", sheet("14:05"), "time", [dt.time(14, 5)]),
    misfit("a word", csv("tbc"), "int64"),
    misfit("a fraction", sheet(2.5), "int64"),
    misfit("too large", csv(str(2**63)), "int64"),
    misfit("not exact", csv("9007199254740993"), "float64"),
    misfit("a date", sheet(DAY), "float64"),
    misfit("too many decimals", csv("1.005"), "decimal(6,2)"),
    misfit("a cell's decimals", sheet(1.005), "decimal(6,2)"),
    misfit("too many digits", csv("10000"), "decimal(6,2)"),
    misfit("a number", csv("2"), "boolean"),
    misfit("a time would be lost", sheet(MOMENT), "date"),
    misfit("a time alone", csv("14:05"), "timestamp"),
    misfit("over a day", csv("36:00"), "time"),
    fails("date: still not guessed", csv("03/04/2026"), error("cell_type", "date_order"), column_types={"v": "date"}),
    fails(
        "float64: still not guessed",
        semicolons("2.500"),
        error("cell_type", "decimal_separator"),
        column_types={"v": "float64"},
    ),
)
def test_declared_types(sheaf, case):
    case.through_read(sheaf)
