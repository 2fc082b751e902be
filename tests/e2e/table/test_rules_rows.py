"""Which rows are data: empty and ragged rows, totals, repeated headers and merged cells."""

from table_cases import book, cases, error, fails, gives, notice, warning
from workbooks import ErrorCell

ROWS = [["item", "qty"], ["bolt", 3], ["nut", 5]]
TABLE = {"item": ["bolt", "nut"], "qty": [3, 5]}


def hide_and_filter(workbook):
    sheet = workbook.worksheets()[0]
    sheet.autofilter("A1:B3")
    sheet.filter_column("A", "x == nut")
    sheet.set_row(1, options={"hidden": True})


@cases(
    gives("order is kept", "n\n3\n1\n2\n", {"n": [3, 1, 2]}),
    gives("empty rows", [ROWS[0], [], ROWS[1], *[[]] * 5000, ROWS[2]], TABLE),
    gives("empty lines", "item,qty\n\nbolt,3\n,\n  \n\nnut,5\n\n\n", TABLE),
    gives("equal rows are kept", "item,qty\nbolt,3\nbolt,3\n", {"item": ["bolt"] * 2, "qty": [3, 3]}),
    gives(
        "rows of errors", [*ROWS, *[[ErrorCell("#N/A"), ErrorCell("#REF!")]] * 2], TABLE, notice("error_rows", count=2)
    ),
    gives("csv rows of errors", "item,qty\nbolt,3\n#N/A,#N/A\nnut,5\n", TABLE, notice("error_rows", count=1)),
    gives("short row", "item,qty\nbolt\nnut,5\n", {**TABLE, "qty": [None, 5]}, warning("short_row", count=1)),
    fails("long row", "item,qty\nbolt,3\nnut,5,7\n", error("long_row", "line 3")),
    fails("long row after a line break", 'item,qty\n"bo\nlt",3\nnut,5,7\n', error("long_row", "line 4")),
    fails("unclosed quote", 'item,qty\nbolt,3\n"nut,5\npin,7\n', error("unclosed_quote", "line 3")),
    gives("CR LF", "item,qty\r\nbolt,3\r\nnut,5\r\n", TABLE),
    gives("CR", "item,qty\rbolt,3\rnut,5\r", TABLE),
    gives("mixed line ends, and none last", "item,qty\r\nbolt,3\rnut,5", TABLE),
    gives("spaces around fields", "item , qty\n bolt ,  3\nnut, 5 \n", TABLE),
    gives("spaces within quotes stay", 'item,qty\n" bolt ",3\n', {"item": [" bolt "], "qty": [3]}),
    gives("hidden and filtered rows", book(ROWS, hide_and_filter), TABLE),
    gives(
        "repeated header",
        "item,bin\nbolt,A\nitem,bin\nnut,B\n",
        {"item": ["bolt", "item", "nut"], "bin": ["A", "bin", "B"]},
        warning("repeated_header", cell="A3"),
    ),
)
def test_rows(sheaf, case):
    case.through_read(sheaf)


STOCK = "item,qty,eur\nbolt,3,0.1\nnut,5,0.2\npin,9,0.4\n"
STOCK_TABLE = {"item": ["bolt", "nut", "pin"], "qty": [3, 5, 9], "eur": [0.1, 0.2, 0.4]}
SUBTOTALS = "item,qty\nbolt,3\nnut,5\nSubtotal,8\npin,9\nrod,2\nSubtotal,11\nGrand total,19\n"


def stock_and(item, qty, eur):
    return {name: [*values, last] for (name, values), last in zip(STOCK_TABLE.items(), (item, qty, eur), strict=True)}


@cases(
    *(
        gives(label, f"{STOCK}{label},17,0.7\n", stock_and(label, 17, 0.7), warning("totals_row", "totals_row"))
        for label in ("Total", "TOTAL:", "Grand Total", "Totale", "Summe")
    ),
    gives("labelled and last", STOCK + "Total,99,9.5\n", stock_and("Total", 99, 9.5), warning("totals_row", cell="A5")),
    gives("sums and blanks", STOCK + ",17,0.7\n", stock_and(None, 17, 0.7), warning("totals_row")),
    gives(
        "workbook",
        [*ROWS, [], ["Total", 8]],
        {"item": ["bolt", "nut", "Total"], "qty": [3, 5, 8]},
        warning("totals_row"),
    ),
    gives(
        "subtotal that adds up",
        "item,qty\nbolt,3\nnut,5\nSubtotal,8\npin,9\n",
        {"item": ["bolt", "nut", "Subtotal", "pin"], "qty": [3, 5, 8, 9]},
        warning("totals_row", cell="A4"),
    ),
    gives("keep", STOCK + "Total,17,0.7\n", stock_and("Total", 17, 0.7), totals_row="keep"),
    gives("drop", STOCK + "Total,17,0.7\n", STOCK_TABLE, notice("totals_dropped", count=1), totals_row="drop"),
    gives("drop unlabelled", STOCK + ",17,0.7\n", STOCK_TABLE, notice("totals_dropped"), totals_row="drop"),
    gives("drop with one sum", STOCK + "Total,,0.7\n", STOCK_TABLE, notice("totals_dropped"), totals_row="drop"),
    gives("drop when there is none", STOCK, STOCK_TABLE, totals_row="drop"),
    gives(
        "drop subtotals",
        SUBTOTALS,
        {"item": ["bolt", "nut", "pin", "rod"], "qty": [3, 5, 9, 2]},
        notice("totals_dropped", count=3),
        totals_row="drop",
    ),
    gives(
        "a dropped label leaves its column's type alone",
        [["id", "qty"], [101, 3], [102, 5], ["Total", 8]],
        {"id": [101, 102], "qty": [3, 5]},
        notice("totals_dropped"),
        totals_row="drop",
    ),
    gives(
        "drop with decimal commas",
        "item;eur\nbolt;1.000,5\nnut;2,25\nTotale;1.002,75\n",
        {"item": ["bolt", "nut"], "eur": [1000.5, 2.25]},
        notice("totals_dropped"),
        totals_row="drop",
    ),
    fails(
        "drop when the sums differ", STOCK + "Total,18,0.7\n", error("totals_disagree", "18", "17"), totals_row="drop"
    ),
    gives(
        "clean: a firm called Total",
        "firm,qty\nEni,3\nTotal,5\nShell,9\n",
        {"firm": ["Eni", "Total", "Shell"], "qty": [3, 5, 9]},
    ),
    gives("clean: a name that starts alike", STOCK + "Totalizer,4,0.5\n", stock_and("Totalizer", 4, 0.5)),
    gives("clean: a named row that adds up", STOCK + "rod,17,0.7\n", stock_and("rod", 17, 0.7)),
    gives("clean: a last row with blanks", STOCK + ",4,0.5\n", stock_and(None, 4, 0.5)),
    gives("clean: counting", "n\n1\n2\n3\n", {"n": [1, 2, 3]}),
    gives("clean: zeros", "item,qty\na,0\nb,0\nc,0\n,0\n", {"item": ["a", "b", "c", None], "qty": [0] * 4}),
    gives("clean: a column called total", "item,total\nbolt,3\n", {"item": ["bolt"], "total": [3]}),
)
def test_totals(sheaf, case):
    case.through_read(sheaf)


DEPOTS = [["depot", "qty"], [None, 3], [None, 5], ["Napoli", 9]]
MERGED = book(DEPOTS, lambda b: b.worksheets()[0].merge_range("A2:A3", "Modena"))


@cases(
    gives(
        "merged",
        MERGED,
        {"depot": ["Modena", None, "Napoli"], "qty": [3, 5, 9]},
        warning("merged_cells", "fill_down", cell="A2"),
    ),
    gives("filled", MERGED, {"depot": ["Modena", "Modena", "Napoli"], "qty": [3, 5, 9]}, fill_down=["Depot"]),
    gives(
        "a merged title is not among the rows",
        book([[], *ROWS], lambda b: b.worksheets()[0].merge_range("A1:B1", "Stock")),
        TABLE,
        header=2,
    ),
    gives(
        "only the columns named, and no empty row",
        "year,qty,bin\n,1,A\n2026,3,\n,,\n,5,B\n",
        {"year": [None, 2026, 2026], "qty": [1, 3, 5], "bin": ["A", None, "B"]},
        fill_down=["year"],
    ),
    gives(
        "not from one file into the next",
        {"a.csv": "depot,qty\nModena,3\n", "b.csv": "depot,qty\n,5\n"},
        {"depot": ["Modena", None], "qty": [3, 5]},
        fill_down=["depot"],
    ),
    gives(
        "across many rows",
        "depot,qty\nModena,1\n" + ",1\n" * 100_000,
        {"depot": ["Modena"] * 100_001, "qty": [1] * 100_001},
        fill_down=["depot"],
    ),
)
def test_merged_cells_and_fill_down(sheaf, case):
    case.through_read(sheaf)
