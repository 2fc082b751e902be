"""Values that can be read in more than one way. Each rule comes with clean columns that it must leave alone."""

import datetime as dt
from decimal import Decimal

import pyarrow as pa
from table_cases import cases, column_csv, error, fails, gives, notice, warning
from workbook_writers import Formatted

CODES = notice("read_as_codes", "float64")
DAY = dt.date(2026, 1, 15)


def reads(name, fields, values, *findings, delimiter=",", **settings):
    columns = {"k": ["x"] * len(fields), name: values}
    return gives(f"{name}: {fields[0]}", column_csv(name, fields, delimiter), columns, *findings, **settings)


def stays(name, fields, *findings, **settings):
    return reads(name, fields, fields, *findings, **settings)


def numbers(name, fields):
    return reads(name, fields, [float(field) for field in fields])


def stored(title, cells, values, *findings, **settings):
    rows = [["k", "v"], *(["x", Formatted(*cell) if isinstance(cell, tuple) else cell] for cell in cells)]
    return gives(title, rows, {"k": ["x"] * len(cells), "v": values}, *findings, **settings)


@cases(
    stays("v", ["31E2", "900", "8e15"], CODES),
    stays("v", ["4471e999", "12345678", "0044e100", "93e41207"]),
    numbers("v", ["1e3", "2.5e3"]),
    numbers("v", ["1e+05", "20"]),
    numbers("v", ["1e3", "-4"]),
    numbers("dose", ["1e3", "5e4"]),
    stays("v", ["2.5", "2.50", "3.1"], CODES),
    stays("v", ["3", "3.8", "3.9", "3.10", "4"], CODES),
    stays("v", ["7", "7.1", "7.10", "7.100"], CODES),
    stays("Section", ["1.10", "1.11"], CODES),
    stays("App version", ["2.1", "2.2"], CODES),
    stays("Kontonummer", ["4000.10", "4000.20"], CODES),
    stays("v", ["09.2025", "10.2025"], CODES),
    stays("v", ["2025.10", "2025.11"], CODES),
    stays("clause", [*["1.5"] * 3000, "1.10"], CODES),
    numbers("Unit price", ["3.9", "3.10", "3.1"]),
    numbers("Rechnungsbetrag", ["2.5", "2.50"]),
    numbers("Q1 2026", ["2.5", "2.50"]),
    numbers("Account balance", ["10.50", "10.5"]),
    numbers("North", ["2.5", "2.50", "12"]),
    numbers("North", ["2.5", "2.50", "-1.2"]),
    numbers("North", ["2.50", "3.10", "4.25"]),
    numbers("customer_id", ["17.0", "18.0"]),
    numbers("EURUSD", ["1.2020", "1.2031", "1.1998"]),
    reads("version", ["1.10", "1.9"], [1.1, 1.9], column_types={"version": "float64"}),
    stored("a typed 1.1 beside the text 1.10", [1.1, "1.10"], ["1.1", "1.10"], CODES),
    reads("v", ['="007"', '="12"', '=""'], ["007", "12", None]),
    reads("v", ['="12"', '="31/03/2026"', '="a"&"b"'], ["12", "31/03/2026", '="a"&"b"']),
    reads("v", ['="12"'], [12], column_types={"v": "int64"}),
    stored("zeros", [(42, "00000"), (90210, "00000")], ["00042", "90210"]),
    stored("zeros and dashes", [(12345678, r"000\-00\-0000")], ["012-34-5678"]),
    stored("no zero is shown", [(12, "00"), (45, "00")], [12, 45]),
    stored("one padded cell", [(7, "00"), 3], [7, 3], notice("padded_number")),
)
def test_codes_that_look_like_numbers(sheaf, case):
    case.through_read(sheaf)


AMBIGUOUS = warning("ambiguous_number", "decimal_separator")


@cases(
    gives("lists", 'a,b\n"2,3",1.5\n4,2.25\n', {"a": ["2,3", "4"], "b": [1.5, 2.25]}, CODES),
    gives("lists between semicolons", "a;score\n2,3;1.5\n", {"a": ["2,3"], "score": [1.5]}, CODES),
    gives("decimal commas beside item numbers", "Pos;v\n1.1;2,5\n", {"Pos": [1.1], "v": [2.5]}),
    gives("amounts beside coordinates", "lat;importo\n45.12;2,5\n", {"lat": [45.12], "importo": [2.5]}),
    gives(
        "a text column proves nothing", 'a,b\n"2,3",1.250\n', {"a": ["2,3"], "b": [1.25]}, column_types={"a": "text"}
    ),
    gives("nor do codes", "version;v\n1.10;2.500\n", {"version": ["1.10"], "v": ["2.500"]}, CODES, AMBIGUOUS),
    gives(
        "amounts with a gap still cast doubt",
        'a,b\n"1,5",2.500\nn/a,3.500\n',
        {"a": ["1,5", "n/a"], "b": ["2.500", "3.500"]},
        warning("mixed_types"),
        AMBIGUOUS,
    ),
    stays("v", ["$12.990", "$850"], AMBIGUOUS),
    stays("v", ["CLP 45.000", "CLP 3.500"], AMBIGUOUS),
    stays("v", ["12.500", "850"], AMBIGUOUS),
    reads("v", ["$12.990", "$850"], [12990, 850], decimal_separator=","),
    reads("v", ["$3.459", "$3.290"], [3.459, 3.29]),
    numbers("v", ["1.125", "3"]),
    numbers("v", ["1.250", "0"]),
    stays("v", ["5%", "5"], warning("mixed_percent")),
    reads("v", ["5%", "0", "0.0"], [0.05, 0.0, 0.0]),
    reads("v", ["5%", "5"], [0.05, 5.0], column_types={"v": "float64"}),
)
def test_separators_and_percent_signs(sheaf, case):
    case.through_read(sheaf)


def cents(*values):
    return pa.array([Decimal(value) for value in values], pa.decimal128(5, 2))


DEBIT, CREDIT = '0.00" Dr"', '0.00" Cr"'


@cases(
    reads("v", ["SEK 1 200,50", "-3,00 SEK", "SEK4,25"], [1200.5, -3.0, 4.25], delimiter=";"),
    reads("v", ["€1.50", "2.50 EUR"], [1.5, 2.5]),
    reads("v", ["12.50 TRY", "3.00 TRY"], [12.5, 3.0]),
    stays("v", ["TOP 10", "TOP 50"], CODES),
    stays("v", ["EUR100", "EUR200"]),
    stays("v", ["5 ABC", "6 ABC"]),
    stored("one currency", [(1.5, "0.00 [$€-407]"), (2, '0.00 "EUR"'), 3], [1.5, 2.0, 3.0]),
    stored("two", [(1.5, "[$$-409]0.00"), (2, '0 "CHF"')], ["$1.50", "2 CHF"], warning("mixed_currencies")),
    stored("Dr and Cr", [(5, DEBIT), (7.5, CREDIT)], ["5.00 Dr", "7.50 Cr"], warning("debit_credit", "negative_marks")),
    stored("Dr is negative", [(5, DEBIT), (7.5, CREDIT)], [-5.0, 7.5], negative_marks=["Dr"]),
    stored("a column of debits", [(5, DEBIT), (7, DEBIT), 0], [5, 7, 0]),
    stored("the sign tells", [(5, f"{DEBIT};{CREDIT}"), (-7, f"{DEBIT};{CREDIT}")], [5, -7]),
    stays("v", ["5.00 DR", "7.00 CR"], warning("debit_credit")),
    reads("v", ["5.00Dr", "CR 7.00", "1"], [5.0, -7.0, 1.0], negative_marks=["CR"]),
    reads("v", ["1.200,50 S", "7,00 H"], [-1200.5, 7.0], delimiter=";", negative_marks=["DR", "S"]),
    stays("size", ["32D", "34C"], negative_marks=["D"]),
    stays("v", ["-5.00 DR"], negative_marks=["DR"]),
    reads("v", ["5.00 DR"], cents("-5.00"), negative_marks=["DR"], column_types={"v": "decimal(5,2)"}),
    fails("marks", column_csv("v", ["5.00 DR"]), error("cell_type", "negative_marks"), column_types={"v": "float64"}),
    reads(
        "v",
        ["1.005", "-2.675", "0.004", "9.999"],
        cents("1.01", "-2.68", "0.00", "10.00"),
        column_types={"v": "decimal(5,2)"},
        round=True,
    ),
    fails(
        "too large", column_csv("v", ["999.9951"]), error("cell_type"), column_types={"v": "decimal(5,2)"}, round=True
    ),
)
def test_amounts(sheaf, case):
    case.through_read(sheaf)


WORDED = [
    "15 janv. 2026",
    "15. Januar 2026",
    "15 de enero de 2026",
    "15 GEN 2026",
    "15 stycznia 2026",
    "15 января 2026 г.",
    "15 OCAK 2026",
    "2026. január 15.",
    "15. tammikuuta 2026",
    "2026年1月15日",
    "2026년 1월 15일",
    "15 tháng 1, 2026",
    "Thursday, January 15th, 2026",
    "jeu. 15 janv. 2026",
    "Thu 15/01/2026",
    "15JAN2026",
    "2026-Jan-15",
    "15. 1. 2026",
    "2026. 01. 15.",
]


def wanted(field, value, kind="date", **settings):
    return reads("v", [field], [value], column_types={"v": kind}, **settings)


def patterned(field, pattern, value):
    return reads("v", [field], [value], date_formats={"v": pattern})


@cases(
    reads("v", WORDED, [DAY] * len(WORDED)),
    reads("v", ["15 janv. 2026 à 14:05", "Jan 15, 2026 2:05 PM"], [dt.datetime(2026, 1, 15, 14, 5)] * 2),
    stays("v", ["12 Main Street 2026", "2 Pro 1000", "May 2026", "Room 12 2026"]),
    stays("v", ["5 lis 2026"], warning("ambiguous_month", "date_language")),
    reads("v", ["5 lis 2026", "5 paź 2026"], [dt.date(2026, 11, 5), dt.date(2026, 10, 5)]),
    reads("v", ["5 lis 2026", "5 stu 2026"], [dt.date(2026, 10, 5), dt.date(2026, 11, 5)]),
    reads("v", ["5 lis 2026"], [dt.date(2026, 11, 5)], date_language="cs"),
    fails("declared", column_csv("v", ["5 lis 2026"]), error("cell_type", "date_language"), column_types={"v": "date"}),
    stays("v", ["2569-01-15", "2569-02-01"], warning("other_calendar")),
    stays("v", ["1447/07/26"], warning("other_calendar")),
    stored("a stored Thai year", [dt.date(2569, 1, 15)], ["2569-01-15"], warning("other_calendar")),
    reads("v", ["1492-10-12", "9999-12-31"], [dt.date(1492, 10, 12), dt.date(9999, 12, 31)]),
    wanted("15/01/26", DAY),
    wanted("01/02/69", dt.date(1969, 2, 1), date_order="dmy"),
    wanted("15-Jan-68", dt.date(2068, 1, 15)),
    wanted("20260115", DAY),
    wanted("20260115140509", dt.datetime(2026, 1, 15, 14, 5, 9), "timestamp"),
    *(wanted(month, dt.date(2026, 3, 1)) for month in ("Mar-26", "mars 2026", "2026-03", "03/2026")),
    stored("a stored 20260115", [20260115], [DAY], column_types={"v": "date"}),
    *(
        fails(field, column_csv("v", [field]), error("cell_type"), column_types={"v": "date"})
        for field in ("01/02/26", "26-01-15", "26-Mar", "260115", "15012026")
    ),
    patterned("26-01-15", "yy-mm-dd", DAY),
    patterned("15012026", "%d%m%Y", DAY),
    patterned("15-janv.-26 2:05 pm", "dd-mmm-yy h:mm AM/PM", dt.datetime(2026, 1, 15, 14, 5)),
    patterned("75:07", "mm:ss", dt.time(1, 15, 7)),
    fails("a lost zero", column_csv("v", ["1012026"]), error("cell_type", "%d%m%Y"), date_formats={"v": "ddmmyyyy"}),
    stays("v", ["4:10", "52:30"], warning("ambiguous_time", "minutes")),
    stays("Pace", ["4:10"], warning("ambiguous_time")),
    reads("Hours worked", ["36:00"], [1.5]),
    reads("v", ["12:00", "24:00"], [0.5, 1.0]),
)
def test_dates_and_times(sheaf, case):
    case.through_read(sheaf)


@cases(
    gives("all text", "a,b\n1.50,2\n", {"a": ["1.50"], "b": [2]}, types="text", column_types={"b": "int64"}),
    gives(
        "patterns",
        "a_id,b_id,big_id,n\n1,2,3,4\n",
        {"a_id": ["1"], "b_id": [2], "big_id": [3.0], "n": [4]},
        column_types={"*_id": "text", "big*_id": "float64", "b_id": "int64"},
    ),
    gives("a name with a star", "n*,nb\n1,2\n", {"n*": ["1"], "nb": [2]}, column_types={"n*": "text"}),
    fails("a pattern for nothing", "a,b\n1,2\n", error("unknown_column"), column_types={"*_id": "text"}),
    gives("by number", "a,b\n1,2\n", {"a": [1], "b": ["2"]}, column_types={"column_2": "text"}),
    gives("within the range", "x,a,b\n0,1,2\n", {"c": [1], "b": [2]}, range="B:C", rename={"column_1": "c"}),
    gives("a repeated name", "a,b,b\n1,2,3\n", {"a": [1], "b": [2], "c": [3]}, rename={"column_3": "c"}),
    gives("no name", "a,,b\n1,2,3\n", {"a": [1], "c": [2], "b": [3]}, rename={"column_2": "c"}),
    gives("chosen", "a,b,b\n1,2,3\n", {"b": [3], "a": [1]}, notice("columns_left_out"), columns=["column_3", "a"]),
    gives("a real column_2", "column_2,b\n1,2\n", {"c": [1], "b": [2]}, rename={"column_2": "c"}),
    fails("past the end", "a,b\n1,2\n", error("unknown_column"), column_types={"column_9": "text"}),
    gives(
        "escape",
        'a,b\n"say \\"hi\\"",x\\,y\n"\\\\",C:\\temp\n',
        {"a": ['say "hi"', "\\"], "b": ["x,y", "C:\\temp"]},
        escape="\\",
    ),
    fails("no escape", 'a,b\n"say \\"hi\\"",1\n', error("stray_quote", "escape")),
    gives("a long delimiter", 'a||b\nx|y||"1||2"\n||z\n', {"a": ["x|y", None], "b": ["1||2", "z"]}, delimiter="||"),
    gives("no quotes", 'a,b\n"x,y"\n', {"a": ['"x'], "b": ['y"']}, quote="none"),
    fails("NUL", "a,b\nx,y\0\n", error("invalid_encoding", "NUL", "line 2")),
)
def test_settings_for_columns_and_dialects(sheaf, case):
    case.through_read(sheaf)
