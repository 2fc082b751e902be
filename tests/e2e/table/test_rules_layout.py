"""Where the table is in a file: formats, sheets, ranges, CSV dialects and the header."""

import pytest
from table_cases import book, cases, error, fails, gives, notice
from workbooks import xlsx

CSV = "item,qty\nbolt,3\nnut,5\n"
ROWS = [["item", "qty"], ["bolt", 3], ["nut", 5]]
OTHER = [["item", "qty"], ["screw", 9]]
TABLE = {"item": ["bolt", "nut"], "qty": [3, 5]}
OTHER_TABLE = {"item": ["screw"], "qty": [9]}
# The table at B3:C5, with notes above, beside and below it.
FRAMED = [["Stock"], [], [None, "item", "qty", None, "checked"], [None, "bolt", 3], [None, "nut", 5], [], ["End"]]


def hide_first(workbook):
    first, second = workbook.worksheets()[:2]
    second.activate()
    first.hide()


HIDDEN_FIRST = book({"Lookup": OTHER, "Stock": ROWS}, hide_first)


PASSED_OVER = notice("files_passed_over", count=1)


@cases(
    gives("csv", CSV, TABLE),
    gives("xlsx", ROWS, TABLE),
    gives("xlsm", {"data.xlsm": ROWS}, TABLE),
    gives("tsv", {"data.tsv": "item\tqty\nbolt, long\t3\n"}, {"item": ["bolt, long"], "qty": [3]}),
    gives("extension in capitals", {"DATA.CSV": CSV}, TABLE, paths=["*"]),
    gives("xlsx named xls", {"data.xls": ROWS}, TABLE),
    gives("xlsx named csv", {"data.csv": ROWS}, TABLE),
    gives("a glob takes only spreadsheets", {"a.csv": CSV, "notes.pdf": "%PDF-1.4"}, TABLE, PASSED_OVER, paths=["*"]),
    gives("format excel", {"a.xlsx": ROWS, "b.csv": "x\n1\n"}, TABLE, PASSED_OVER, paths=["*"], format="excel"),
    gives("format csv", {"a.xlsx": OTHER, "b.csv": CSV}, TABLE, PASSED_OVER, paths=["*"], format="csv"),
    gives("format csv takes tsv", {"a.tsv": CSV.replace(",", "\t")}, TABLE, paths=["*"], format="csv"),
    gives(
        "format tsv",
        {"a.csv": "x\n1\n", "b.tsv": CSV.replace(",", "\t")},
        TABLE,
        PASSED_OVER,
        paths=["*"],
        format="tsv",
    ),
    fails("web page", {"data.xls": "<html><table><tr><td>1</table></html>"}, error("not_a_workbook", file="data.xls")),
    fails("cut off", {"data.xlsx": lambda: xlsx(ROWS)[:-300]}, error("truncated_file", file="data.xlsx")),
    fails("empty workbook file", {"data.xlsx": b""}, error("empty_file", file="data.xlsx")),
    fails("empty csv file", "", error("empty_file", file="data.csv")),
    gives(
        "formulas give cached values",
        book([["a", "twice"], [2]], lambda b: b.worksheets()[0].write_formula("B2", "=A2*2", None, 4)),
        {"a": [2], "twice": [4]},
    ),
)
def test_formats(sheaf, case):
    case.through_read(sheaf)


@cases(
    fails(
        "a cover",
        book({"Read me": [["Exported from"], ["the ERP"]], "Stock": ROWS}),
        error("cover_sheet", "Stock"),
        notice("other_sheets"),
    ),
    gives("a table of notes", book({"Notes": ROWS, "Old": OTHER}), TABLE, notice("other_sheets")),
    gives("first", book({"Stock": ROWS, "Old": OTHER}), TABLE, notice("other_sheets", "Old")),
    gives("by name in any case", book({"Stock": ROWS, "Città": OTHER}), OTHER_TABLE, sheet="CITTÀ"),
    gives(
        "pattern",
        book({"Q1": ROWS, "Notes": [["x"], [1]], "Q2": OTHER}),
        {"item": ["bolt", "nut", "screw"], "qty": [3, 5, 9], "_sheet": ["Q1", "Q1", "Q2"]},
        sheet="q*",
    ),
    fails("unknown", book({"Stock": ROWS, "Old": OTHER}), error("unknown_sheet", "Stock", "Old"), sheet="Stok"),
    fails("pattern matches none", book({"Stock": ROWS}), error("unknown_sheet", "Stock"), sheet="Q*"),
    gives("first visible", HIDDEN_FIRST, TABLE, notice("other_sheets", "Lookup")),
)
def test_sheet(sheaf, case):
    case.through_read(sheaf)


@cases(
    gives("closed", FRAMED, TABLE, range="B3:C5"),
    gives("open below", FRAMED, TABLE, range="B3:C"),
    gives("in lower case", FRAMED, TABLE, range="b3:c5"),
    gives("columns", [[*row, "aside"] for row in ROWS], TABLE, range="A:B"),
    gives("ends early", ROWS, {"item": ["bolt"], "qty": [3]}, range="A1:B2"),
    gives("of a csv", "x,item,qty\ny,bolt,3\nz,nut,5\nw,cut,7\n", TABLE, range="B1:C3"),
    gives("header counts within it", FRAMED, TABLE, range="B2:C5", header=2),
    gives("named", book({"S": FRAMED}, lambda b: b.define_name("Stock", "=S!$B$3:$C$5")), TABLE, range="Stock"),
    gives(
        "named on another sheet",
        book({"First": OTHER, "S": FRAMED}, lambda b: b.define_name("Stock", "=S!$B$3:$C$5")),
        TABLE,
        range="stock",
    ),
    gives(
        "table",
        book(
            FRAMED,
            lambda b: b.worksheets()[0].add_table(
                "B3:C5", {"name": "Parts", "columns": [{"header": "item"}, {"header": "qty"}]}
            ),
        ),
        TABLE,
        range="Parts",
    ),
    fails("unknown name", ROWS, error("unknown_range", "Parts"), range="Parts"),
    gives("skip csv lines", f'Export "1;2\nof today\n{CSV}2 rows\n', TABLE, skip_header_lines=2, skip_footer_lines=1),
    gives("skip rows", [["Stock"], *ROWS, ["End"]], TABLE, skip_header_lines=1, skip_footer_lines=1),
    gives("skip comes before header", f"a\nb\n{CSV}", TABLE, skip_header_lines=1, header=2),
)
def test_range_and_skipped_lines(sheaf, case):
    case.through_read(sheaf)


@cases(
    *(gives(f"delimiter {mark!r} is found", CSV.replace(",", mark), TABLE) for mark in ";\t|"),
    gives("sep line", "sep=:\n" + CSV.replace(",", ":"), TABLE),
    gives("delimiter", CSV.replace(",", "~"), TABLE, delimiter="~"),
    gives("delimiter beats the guess", "a;b,c\n1;2,x\n", {"a;b": ["1;2"], "c": ["x"]}, delimiter=","),
    gives("commas between semicolons", "name;qty\nRossi, A, B;3\n", {"name": ["Rossi, A, B"], "qty": [3]}),
    gives("one column", "name\nRossi\nBianchi\n", {"name": ["Rossi", "Bianchi"]}),
    gives("quoted", 'a,b\n"x,""y""\r\nz",1\n', {"a": ['x,"y"\r\nz'], "b": [1]}),
    gives("quote", "a,b\n'x,y',\"z\n", {"a": ["x,y"], "b": ['"z']}, quote="'"),
    gives("byte order mark", "\ufeff" + CSV, TABLE),
    gives("encoding", "città\nForlì €\n".encode("cp1252"), {"città": ["Forlì €"]}, encoding="windows-1252"),
    gives("encoding utf-16", CSV.encode("utf-16"), TABLE, encoding="utf-16"),
    fails("invalid bytes", "town\nRoma\nForlì\n".encode("cp1252"), error("invalid_encoding", "line 3", "encoding")),
    fails("utf-16 is not detected", CSV.encode("utf-16"), error("invalid_encoding", "encoding")),
)
def test_csv_dialect(sheaf, case):
    case.through_read(sheaf)


DETAILS = [["Report", "Stock"], ["Printed by", "Depot"], [], ["item", "qty", "bin"], ["bolt", 3, "A"], ["nut", 5, "B"]]


@cases(
    gives("spaces are removed", [[" item\u00a0", "qty  "], *ROWS[1:]], TABLE),
    gives("row number", [["Stock"], ["March"], *ROWS], TABLE, header=3),
    gives("none", "bolt,3\nnut,5\n", {"column_1": ["bolt", "nut"], "column_2": [3, 5]}, header="none"),
    gives("numbers as names", [["item", 2025, 2026], ["bolt", 3, 4]], {"item": ["bolt"], "2025": [3], "2026": [4]}),
    gives("all text", "first,last\nAda,Rossi\n", {"first": ["Ada"], "last": ["Rossi"]}),
    gives("no name and no values", [["item", None, "qty"], ["bolt", None, 3], ["nut", None, 5]], TABLE),
    gives("trailing delimiters", "item,qty,,\nbolt,3,,\nnut,5,,\n", TABLE),
    gives("empty first column", [[None, *row] for row in ROWS], TABLE),
    fails("title", [["Stock"], [], *ROWS], error("title_above_header", "row 3", "header", cell="A1"), header=1),
    fails("csv title", f"Stock\n{CSV}", error("title_above_header", "row 2", file="data.csv"), header=1),
    fails("missing name", [["a", None, "c"], [1, None, 3], [4, 5, 6]], error("missing_name", cell="B3"), header=1),
    fails("value right of the names", [*ROWS, ["pin", 1, None, "?"]], error("missing_name", cell="D4")),
    fails("repeated", "qty,item,qty\n1,a,2\n", error("repeated_name", "qty", file="data.csv")),
    fails("repeated in another case", [["Qty", "qty "], [1, 2]], error("repeated_name")),
    fails("repeated after NFC", "citt\u00e0,citta\u0300\n1,2\n", error("repeated_name")),
    fails("row past the end", ROWS, error("empty_sheet", "header"), header=9),
    gives("auto: empty rows", [[], [], *ROWS], TABLE, notice("header_found", "row 3")),
    gives("auto: title", [["Stock, March"], [], *ROWS], TABLE, notice("header_found", "row 3")),
    gives("auto: csv title", f"Stock\n{CSV}", TABLE, notice("header_found", "row 2")),
    gives("auto: padded csv title", f"Stock,\n,\n{CSV}", TABLE, notice("header_found", "row 3")),
    gives("auto: title above semicolons", "Stock, March\n\n" + CSV.replace(",", ";"), TABLE, notice("header_found")),
    gives("auto: export details", DETAILS, {**TABLE, "bin": ["A", "B"]}, notice("header_found", "row 4")),
    fails(
        "auto: a word among numbers after a gap is no header",
        "name,qty\nAda,\nBo,\n\nCy,x\nDi,3\nEd,4\n",
        error("header_in_doubt", "row 1", "row 5"),
    ),
    fails("auto: two tables", f"name,town\nAda,Roma\nBo,Bari\n\n{CSV}", error("header_in_doubt", "row 1", "row 5")),
    fails("auto: two candidates", [["Depot", "Modena"], [], *ROWS], error("header_in_doubt", "1", "3", "header")),
    fails(
        "auto: two rows",
        [["item", "2026", None], [None, "in", "out"], ["bolt", 3, 1], ["nut", 5, 2]],
        error("two_row_header"),
    ),
    fails(
        "auto: two rows, the second full",
        [[None, "Stock", None, "Sales", None], ["item", "kg", "eur", "kg", "eur"], ["bolt", 1, 2, 3, 4]],
        error("two_row_header"),
    ),
    gives(
        "auto: a title as wide as the table",
        "Sales report;Acme Ltd;March 2026\n\nitem;qty;bin\nbolt;3;A\nnut;5;B\n",
        {**TABLE, "bin": ["A", "B"]},
        notice("header_found", "row 3"),
    ),
    fails(
        "auto: a logo above two rows is one finding",
        [["ACME"], ["item", "Q1", None, "Q2"], [None, "in", "out", "in", "out"], ["a", 1, 2, 3, 4], ["b", 5, 6, 7, 8]],
        error("two_row_header", "2 and 3", 'header_at: "item"'),
    ),
    gives("auto: no first name", ",qty\nbolt,3\nnut,5\n", {"column_1": ["bolt", "nut"], "qty": [3, 5]}),
    gives("comments", f"# Made at night, by a job\n# v2\n{CSV}", TABLE, notice("header_found", count=2), header=1),
    gives("a name that starts with #", "#,qty\n1,3\n2,5\n", {"#": [1, 2], "qty": [3, 5]}),
    gives("numbered names", "size,38,40\nshoe,3,5\n", {"size": ["shoe"], "38": [3], "40": [5]}),
    fails("auto: names above units", [["kg", "eur"], ["net", "gross"], [1, 2], [3, 4]], error("two_row_header")),
)
def test_header(sheaf, case):
    case.through_read(sheaf)


@cases(
    gives(
        "columns",
        "item,bin,qty\nbolt,A,3\nnut,B,5\n",
        TABLE,
        notice("columns_left_out", "bin"),
        columns=["item", "QTY"],
    ),
    gives(
        "header rules bind only the columns kept",
        [["item", "x", "x", None, "qty"], ["bolt", 1, 2, 3, 3], ["nut", 1, 2, 3, 5]],
        TABLE,
        notice("columns_left_out"),
        columns=["item", "qty"],
        header=1,
    ),
    gives("rename", "item,Menge\nbolt,3\nnut,5\n", TABLE, rename={"menge": "qty"}),
    gives(
        "rename makes one column of two spellings",
        {"a.csv": "item,qty\nbolt,3\n", "b.csv": "item,Menge\nnut,5\n"},
        TABLE,
        rename={"Menge": "qty"},
    ),
    fails("rename onto another column", "qty,Menge\n1,2\n", error("repeated_name", "qty"), rename={"Menge": "qty"}),
    fails(
        "unknown in columns",
        CSV,
        error("unknown_column", "qtty", "columns"),
        columns=["item", "qty", "qtty"],
    ),
    fails(
        "unknown in column_types", CSV, error("unknown_column", "qtty", "column_types"), column_types={"qtty": "text"}
    ),
    fails("unknown in fill_down", CSV, error("unknown_column", "itme", "fill_down"), fill_down=["itme"]),
)
def test_choosing_columns(sheaf, case):
    case.through_read(sheaf)


IN_XLSX = {"_file": ["data.xlsx"] * 2}


@cases(
    gives("ends with the origin", ROWS, TABLE | IN_XLSX),
    fails("header is row 1", [["Stock"], [], *ROWS], error("title_above_header", "header_at", file="data.xlsx")),
    fails("a wide title", f"Stock report,March 2026\n\n{CSV}", error("title_above_header", "row 3")),
    fails("no first name", ",qty\nbolt,3\nnut,5\n", error("missing_name", "header: auto")),
    fails("the title has gone", CSV + "pin,7\nrod,9\n", error("header_like_data", "header: auto"), header=3),
    fails("a header has come", CSV, error("header_in_doubt", "none"), header="none"),
    gives("header auto", [["Stock"], [], *ROWS], TABLE | IN_XLSX, notice("header_found"), header="auto"),
    fails("a hidden first sheet", HIDDEN_FIRST, error("hidden_sheet", sheet="Lookup")),
    fails("a hidden sheet under a pattern", HIDDEN_FIRST, error("hidden_sheet", sheet="Lookup"), sheet="*"),
    gives("a hidden sheet is skipped", HIDDEN_FIRST, TABLE | IN_XLSX, hidden="skip"),
    gives(
        "a hidden sheet is accepted",
        book({"Lookup": ROWS, "Stock": OTHER}, hide_first),
        TABLE | IN_XLSX,
        accept_findings=["hidden_sheet"],
    ),
    fails("_file is reserved", "item,_FILE\nbolt,x\n", error("reserved_name", file="data.csv")),
    fails("_file_modified_at is reserved", "item,_file_modified_at\nbolt,x\n", error("reserved_name")),
    fails(
        "a variable's column is reserved",
        {"a.csv": "item,_param_depot\nbolt,x\n"},
        error("reserved_name", "_param_depot"),
        path="{depot}.csv",
        variables={"depot": "a"},
    ),
    gives("other _param_ names are free", "_param_x\n1\n", {"_param_x": [1], "_file": ["data.csv"]}),
    gives(
        "other origin columns come before _file",
        {"2026/Modena.csv": CSV},
        TABLE | {"_file_name": ["Modena.csv"] * 2, "_row": [2, 3], "_file": ["2026/Modena.csv"] * 2},
        path="2026/modena.csv",
        origin_columns=["_file_name", "_row"],
    ),
    fails("no file matches", CSV, error("no_files"), path="*.xlsx"),
    fails("no file has rows", "item,qty\n", error("no_rows", "allow_empty")),
    gives("allow_empty", "item\n", {"item": [], "_file": []}, allow_empty=True),
)
def test_a_datasource_is_strict(sheaf, case):
    case.through_datasource(sheaf)


@pytest.mark.parametrize(
    "flag",
    [
        "--format=word",
        "--header=0",
        "--header=top",
        "--skip-header-lines=101",
        "--skip-footer-lines=-1",
        "--delimiter=abababababababababab",
        "--quote=ab",
        "--encoding=klingon",
        "--decimal-separator=;",
        "--date-order=ymd",
        "--column-types=qty=money",
        "--column-types=qty=decimal(2,5)",
        "--totals-row=sum",
        "--origin-columns=_line",
        "--on-error=ignore",
        "--overrides={sheet: Old}",
    ],
)
def test_a_bad_setting_is_a_usage_error_that_names_it(sheaf, flag):
    sheaf.write("data.csv", CSV)
    said = sheaf.run("read", "data.csv", flag, status=2).err
    assert flag[2:].split("=")[0] in said.replace("_", "-")
