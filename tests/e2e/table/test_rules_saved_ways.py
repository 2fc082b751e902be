"""One table, saved in the ways that people save it, gives the same table or a finding that names the cause."""

import csv
import datetime as dt
import io
import itertools
import random

import pytest
from table_cases import book, cases, check, described, error, expected_table, fails, gives, notice, read, warning
from workbook_writers import Formatted

TABLE = {
    "code": ["00123", "04500", "71000"],
    "name": ['Caffè; "scuro"', "Rossi, A|B", "Two\nlines"],
    "day": [dt.date(2026, 3, 31), dt.date(2026, 4, 3), dt.date(2026, 12, 1)],
    "qty": [1200, -7, None],
    "eur": [1234.5, -0.25, 1000000.0],
    "paid": [True, False, True],
}
ROWS = [list(TABLE), *map(list, zip(*TABLE.values(), strict=True))]


def grouped(value, group, point):
    return f"{value:,.2f}".translate({ord(","): group, ord("."): point})


NUMBERS = {
    "plain": str,
    "decimal comma": lambda value: str(value).replace(".", ","),
    "1,234.50": lambda value: grouped(value, ",", "."),
    "1.234,50": lambda value: grouped(value, ".", ","),
    "1 234,50": lambda value: grouped(value, "\u202f", ","),
    "1'234.50": lambda value: grouped(value, "'", "."),
    "euros": lambda value: grouped(value, ".", ",") + " €",
    "accounting": lambda value: f"${value:,.2f}" if value > 0 else f"(${-value:,.2f})",
    "minus last": lambda value: grouped(abs(value), ".", ",") + "-" * (value < 0),
    "true minus": lambda value: str(value).replace("-", "\u2212"),
    "exponent": lambda value: f"{value:.5E}",
}
CHOICES = {
    "delimiter": [",", ";", "\t", "|"],
    "line_end": ["\n", "\r\n", "\r"],
    "quoting": [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
    "numbers": list(NUMBERS),
    "dates": ["%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%-m/%-d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%-d %b %Y"],
    "booleans": [str.upper, str.lower, str.title],
    "mark": ["", "\ufeff"],
    "above": [[], [["Stock count"]], [["Stock count, March"], []], [["Report", "Stock"], ["Depot", "Modena"], []]],
    "between": [[], [[]], [[""] * len(TABLE)]],
    "spare_columns": [0, 2],
    "last_line_end": [True, False],
}
USUAL = {name: values[0] for name, values in CHOICES.items()}


def saved_csv(way):
    def spelt(value):
        if isinstance(value, bool):
            return way["booleans"](str(value))
        if isinstance(value, float):
            return NUMBERS[way["numbers"]](value)
        return value.strftime(way["dates"]) if isinstance(value, dt.date) else value

    text = io.StringIO()
    # With CR LF the writer quotes a field that holds either; the line end wanted is put in afterwards.
    writer = csv.writer(text, delimiter=way["delimiter"], quoting=way["quoting"], lineterminator="\r\n")
    rows = [[*map(spelt, row), *[""] * way["spare_columns"]] for row in ROWS]
    writer.writerows([*way["above"], *rows[:2], *way["between"], *rows[2:], *way["between"]])
    lines = text.getvalue() if way["last_line_end"] else text.getvalue().removesuffix("\r\n")
    return way["mark"] + lines.replace("\r\n", way["line_end"])


def ways():
    """Each choice on its own, then all of them mixed at random."""
    for name, values in CHOICES.items():
        for number, value in enumerate(values[1:], start=1):
            yield pytest.param(USUAL | {name: value}, id=f"{name} {number}")
    for seed in range(30):
        chance = random.Random(seed)
        yield pytest.param({name: chance.choice(values) for name, values in CHOICES.items()}, id=f"mixed {seed}")


@pytest.mark.parametrize("way", [pytest.param(USUAL, id="usual"), *ways()])
def test_a_csv_saved_another_way_gives_the_same_table(sheaf, way):
    sheaf.write("data.csv", saved_csv(way))
    check(read(sheaf, ["data.csv"]), TABLE, *[notice("header_found")] * bool(way["above"]))


@pytest.mark.parametrize("encoding", ["windows-1252", "macintosh", "utf-16", "utf-16be"])
def test_another_encoding_is_named_and_then_read(sheaf, encoding):
    sheaf.write("data.csv", saved_csv(USUAL).encode(encoding))
    check(read(sheaf, ["data.csv"]), None, error("invalid_encoding", "encoding"))
    check(read(sheaf, ["data.csv"], encoding=encoding), TABLE)


def with_column(name, change, rows=slice(1, None)):
    changed = [list(row) for row in ROWS]
    for row in changed[rows]:
        row[ROWS[0].index(name)] = change(row[ROWS[0].index(name)])
    return changed


def style_empty_cells(workbook):
    yellow = workbook.add_format({"bg_color": "yellow"})
    for row, column in itertools.product(range(4, 40), range(10)):
        workbook.worksheets()[0].write_blank(row, column, None, yellow)


SECOND_ROW = slice(2, 3)


@cases(
    gives("usual", ROWS, TABLE),
    gives("title", [["Stock count"], [], *ROWS], TABLE, notice("header_found")),
    gives(
        "title and date", [["Stock count"], ["Printed", dt.date(2026, 4, 1)], [], *ROWS], TABLE, notice("header_found")
    ),
    gives("margins", [[], *([None, *row] for row in ROWS)], TABLE, notice("header_found")),
    gives("empty rows", [ROWS[0], [], ROWS[1], [], [], *ROWS[2:]], TABLE),
    gives("styled empty cells", book(ROWS, style_empty_cells), TABLE),
    gives("spaces around names", [[f" {name} " for name in ROWS[0]], *ROWS[1:]], TABLE),
    *(
        gives(code, with_column("day", lambda day, code=code: Formatted(day, code)), TABLE)
        for code in ("dd/mm/yyyy", "m/d/yy", "d-mmm-yy", "[$-410]dddd d mmmm yyyy", "mmm-yy")
    ),
    *(
        gives(code, with_column("eur", lambda eur, code=code: Formatted(eur, code)), TABLE)
        for code in ("#,##0", '#,##0.00 "EUR";[Red]-#,##0.00', "0.00E+00", '0 "days"')
    ),
    gives("one number typed as text", with_column("eur", NUMBERS["decimal comma"], SECOND_ROW), TABLE),
    gives("one date typed as text", with_column("day", dt.date.isoformat, SECOND_ROW), TABLE),
    gives(
        "one ambiguous date typed as text",
        with_column("day", lambda day: f"{day:%d/%m/%Y}", SECOND_ROW),
        TABLE | {"day": ["2026-03-31", "03/04/2026", "2026-12-01"]},
        warning("ambiguous_date", "date_order", cell="C3"),
    ),
    gives(
        "codes as padded numbers",
        with_column("code", lambda code: Formatted(int(code), "00000")),
        TABLE,
    ),
    fails("a note beside the table", [*ROWS[:3], [*ROWS[3], None, "check"]], error("missing_name", cell="H4")),
)
def test_a_workbook_saved_another_way(sheaf, case):
    case.through_read(sheaf)


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_what_sheaf_writes_reads_back_the_same(sheaf, extension):
    sheaf.write("data.csv", saved_csv(USUAL))
    sheaf.run("read", "data.csv", "-o", f"copy.{extension}")
    table, findings = read(sheaf, [f"copy.{extension}"])
    assert (described(table), findings) == (described(expected_table(TABLE)), [])
