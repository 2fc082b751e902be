"""Which rows are data: empty and ragged rows, totals, repeated headers and merged cells."""

from table_cases import book, cases, error, fails, gives, notice, warning
from workbook_writers import ErrorCell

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
    gives("repeated header", "item,qty\nbolt,3\n\ufeffITEM,Qty\nnut,5\n", TABLE, notice("headers_dropped", cell="A3")),
    gives(
        "a repeated header can be kept",
        "item,bin\nbolt,A\nitem,bin\nnut,B\n",
        {"item": ["bolt", "item", "nut"], "bin": ["A", "bin", "B"]},
        accept_findings=["repeated_header"],
    ),
    fails("the only name again", "item\nbolt\nitem\nnut\n", error("repeated_header", cell="A3")),
    gives(
        "pages",
        "Stock list\nitem,qty\nbolt,3\nPage 1 of 2\n\nStock list\nitem,qty\nnut,5\nPage 2 of 2\n",
        TABLE,
        notice("header_found"),
        notice("headers_dropped", count=3),
        notice("notes_dropped"),
    ),
    gives("dashes", "item,qty\n----,---\nbolt,3\nnut,5\n========\n", TABLE, notice("rules_dropped", count=2)),
    gives("empty fields beyond the header", "item,qty\nbolt,3,\nnut,5,,\n", TABLE),
    fails("moved right", "item,qty,note\nbolt,3,\nnut, long,5,\npin,7,\n", error("shifted_row", "line 3")),
    fails("cut off", "item,qty,eur\nbolt,3,1\nnut,5", error("short_row", "cut off")),
    fails("moved left", "item,bin,qty\nbolt,A,3\nnut,5\npin,B,7\n", error("short_row", "line 3")),
    gives(
        "an accepted doubt gives the cells as they stand",
        "item,qty,eur\nbolt,3,1\nnut,5",
        {**TABLE, "eur": [1, None]},
        accept_findings=[{"code": "short_row", "file": "d*.csv"}],
    ),
    fails(
        "but only for the files that are named",
        "item,qty,eur\nbolt,3,1\nnut,5",
        error("short_row"),
        accept_findings=[{"code": "short_row", "file": "other.csv"}],
    ),
    fails("inches", 'item,size,qty\npipe,",3\nrod,2,4\nbar,5",7\n', error("swallowed_lines", "quote", cell="B2")),
    gives("an address", 'to,qty\n"1, High St\nLeeds",3\n', {"to": ["1, High St\nLeeds"], "qty": [3]}),
    gives(
        "nothing within columns",
        "group,item,qty\nParts,,\n,bolt,3\n,nut,5\nTotal Parts,,8\n",
        TABLE,
        notice("columns_left_out"),
        notice("rows_left_out", cell="A2"),
        notice("totals_dropped"),
        columns=["item", "qty"],
    ),
)
def test_rows(sheaf, case):
    case.through_read(sheaf)


STOCK = "item,qty,eur\nbolt,3,0.1\nnut,5,0.2\npin,9,0.4\n"
STOCK_TABLE = {"item": ["bolt", "nut", "pin"], "qty": [3, 5, 9], "eur": [0.1, 0.2, 0.4]}
SUBTOTALS = "item,qty\nbolt,3\nnut,5\nSubtotal,8\npin,9\nrod,2\nSubtotal,11\nGrand total,19\n"


PROFIT = "line,eur\nSales,120\nFees,35\nTotal revenue,155\nGoods,47\nFreight,13\nTotal costs,60\n"
PROFIT_TABLE = {"line": ["Sales", "Fees", "Goods", "Freight"], "eur": [120, 35, 47, 13]}
CASH_FLOW = (
    "line,eur\nReceipts,900\nWages,-420\nTotal operating,480\nMachines,-310\nVan sold,45\nTotal investing,-265\n"
    "Net change in cash,215\n"
)
CASH_FLOW_TABLE = {"line": ["Receipts", "Wages", "Machines", "Van sold"], "eur": [900, -420, -310, 45]}


def add_sum(result, cells="B2:B3"):
    def edit(workbook):
        ask_for_calculation(workbook)
        workbook.worksheets()[0].write_formula("B4", f"=SUM({cells})", None, result)

    return edit


def ask_for_calculation(workbook):
    workbook.set_calc_mode("auto")
    workbook.calc_on_load = True


def add_table_with_average(workbook):
    columns = [{"header": "item"}, {"header": "qty", "total_function": "average", "total_value": 4}]
    workbook.worksheets()[0].add_table("A1:B4", {"columns": columns, "total_row": True})


def stock_and(item, qty, eur):
    return {name: [*values, last] for (name, values), last in zip(STOCK_TABLE.items(), (item, qty, eur), strict=True)}


@cases(
    *(
        gives(label, f"{STOCK}{label},17,0.7\n", STOCK_TABLE, notice("totals_dropped", cell="A5"))
        for label in ("Total", "TOTAL:", "Grand Total", "Totaux", "Insgesamt", "Ergebnis", "合计", "ИТОГО", "All items")
    ),
    gives("warn", STOCK + "Total,17,0.7\n", stock_and("Total", 17, 0.7), warning("totals_row"), totals_row="warn"),
    fails("labelled and last", STOCK + "Total,99,9.5\n", error("totals_disagree", "99", "17", cell="B5")),
    gives("accepted", STOCK + "Total,99,9.5\n", stock_and("Total", 99, 9.5), accept_findings=["totals_disagree"]),
    gives("workbook", [*ROWS, [], ["Total", 8]], TABLE, notice("totals_dropped")),
    gives("above its rows", "item,qty\nTotal,8\nbolt,3\nnut,5\n", TABLE, notice("totals_dropped", cell="A2")),
    gives(
        "a subtotal, and rows without one",
        "item,qty\nbolt,3\nnut,5\nSubtotal,8\npin,9\n",
        {"item": ["bolt", "nut", "pin"], "qty": [3, 5, 9]},
        notice("totals_dropped", cell="A4"),
    ),
    gives(
        "rounded as shown",
        "item,eur\nbolt,10.33\nnut,20.33\npin,30.33\nTotal,61.00\n",
        {"item": ["bolt", "nut", "pin"], "eur": [10.33, 20.33, 30.33]},
        notice("totals_dropped"),
    ),
    fails("more than rounding", "item,eur\nbolt,10.33\nnut,20.33\nTotal,30.76\n", error("totals_disagree", "30.66")),
    gives("gross profit", PROFIT + "Gross profit,95\n", PROFIT_TABLE, notice("totals_dropped", count=3)),
    fails("a wrong gross profit", PROFIT + "Gross profit,90\n", error("totals_in_doubt", "Gross profit", cell="B8")),
    gives("cash flow", CASH_FLOW, CASH_FLOW_TABLE, notice("totals_dropped", count=3)),
    gives("a formula", book(ROWS, add_sum(8)), TABLE, notice("totals_dropped")),
    gives("a formula without its result", book(ROWS, add_sum(0)), TABLE, notice("totals_dropped")),
    fails("a formula that misses a row", book(ROWS, add_sum(3, "B2:B2")), error("totals_disagree", "8")),
    gives("a table's own totals row", book(ROWS, add_table_with_average), TABLE, notice("totals_dropped")),
    gives(
        "more rows than are held",
        "item,qty\n" + ("bolt,7\n" * 999 + "Subtotal,6993\n") * 5 + "Total,34965\n",
        {"item": ["bolt"] * 4995, "qty": [7] * 4995},
        notice("totals_dropped", count=6),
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


@cases(
    *(
        gives(note, f"item,qty\nbolt,3\nnut,5\n{note}\n", TABLE, notice("notes_dropped", cell="A4"))
        for note in ("Source: ERP,", "*** END OF FILE ***", "(2 rows affected)", "All amounts are in euros.,")
    ),
    gives("after a gap", [*ROWS, [], ["Ask the depot about these"]], TABLE, notice("notes_dropped")),
    gives(
        "merged", book(ROWS, lambda b: b.worksheets()[0].merge_range("A4:B4", "暂定")), TABLE, notice("notes_dropped")
    ),
    fails("or data", [*ROWS, [], ["Draft"]], error("note_under_table", "Draft", cell="A5")),
    *(
        gives(item, [*ROWS, [item]], {"item": ["bolt", "nut", item], "qty": [3, 5, None]})
        for item in ("pin", "Printed mugs", "End of line sale", "Hexagon socket head cap screw M8")
    ),
    fails("a second table", [*ROWS, [], ["depot", "staff", "rent"], ["Bari", 4, 900]], error("second_table", "A1:B3")),
    gives("the first of two", [*ROWS, [], ["depot", "staff"], ["Bari", 4]], TABLE, stop_at_gap=True),
    fails(
        "titled tables of text that share one name",
        "Officer,Met with,Purpose\nAda,Acme,Tender\nBo,Zenith,Audit\nCy,Orion,Visit\n"
        "\nTravel\nOfficer,Went to,Paid by\nAda,Rome,Acme\n"
        "\nGifts\nOfficer,Given by,Kept or not\nBo,Orion,Kept\n",
        error("second_table", "row 7"),
    ),
    fails("the names in another order", "item,qty\nbolt,3\nqty,item\n5,nut\n", error("second_table", "row 3")),
    fails(
        "the same table under another title",
        "North\nitem,qty\nbolt,3\n\nSouth\nitem,qty\nnut,5\n",
        error("second_table", "row 6"),
    ),
    fails("units", "item,qty\n-,kg\nbolt,3\nnut,5\n", error("two_row_header", "header_rows: 2")),
    fails(
        "a wide title over marked amounts",
        "Ledger;March\nitem;amount\nrent;1.200,50 S\nsales;7,00 H\nfees;3,00 S\n",
        error("two_row_header", 'header_at: "item"'),
        negative_marks=["S"],
    ),
)
def test_around_the_rows(sheaf, case):
    case.through_read(sheaf)


def hide_row_and_column(workbook):
    sheet = workbook.worksheets()[0]
    sheet.set_row(2, options={"hidden": True})
    sheet.set_column("C:C", options={"hidden": True})


HIDING = book(
    [["item", "qty", "key"], ["bolt", 3, 1], ["old", 4, 2], ["nut", 5, 3], ["Total", 12]], hide_row_and_column
)
FORMULAS = [["item", "qty", "eur"], ["bolt", 3], ["nut", 5]]


def add_formulas(*results):
    def edit(workbook):
        ask_for_calculation(workbook)
        for row, result in enumerate(results, 2):
            workbook.worksheets()[0].write_formula(f"C{row}", f"=B{row}*2", None, result)

    return edit


@cases(
    gives(
        "read",
        HIDING,
        {"item": ["bolt", "old", "nut"], "qty": [3, 4, 5], "key": [1, 2, 3]},
        notice("hidden_columns", "key"),
        notice("totals_dropped"),
    ),
    gives("skipped", HIDING, TABLE, notice("totals_dropped"), hidden="skip", stop_at_gap=True),
    fails("all saved as 0", book(FORMULAS, add_formulas(0, 0)), error("placeholder_formulas", cell="C2", count=2)),
    gives("some are 0", book(FORMULAS, add_formulas(0, 10)), {**TABLE, "eur": [0, 10]}),
    gives("outside the range", book(FORMULAS, add_formulas(0, 0)), TABLE, range="A:B"),
)
def test_hidden_cells_and_formulas(sheaf, case):
    case.through_read(sheaf)


DEPOTS = [["depot", "qty"], [None, 3], [None, 5], ["Napoli", 9]]
MERGED = book(DEPOTS, lambda b: b.worksheets()[0].merge_range("A2:A3", "Modena"))


@cases(
    gives(
        "text", MERGED, {"depot": ["Modena", "Modena", "Napoli"], "qty": [3, 5, 9]}, notice("merged_cells", cell="A2")
    ),
    gives(
        "a number",
        book(ROWS, lambda b: b.worksheets()[0].merge_range("B2:B3", 8)),
        {**TABLE, "qty": [8, None]},
        notice("merged_cells", "fill_down"),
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
