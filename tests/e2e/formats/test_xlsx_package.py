"""How an xlsx file's parts are packed and found, and files that are built to exhaust a reader."""

import io
import itertools
import zipfile

import pytest
import workbooks
from workbook_cells import cap_memory, cells, refusal, sheet_list
from workbook_writers.raw_xlsx import SHEET, related, workbook, worksheet, xlsx_parts

ONE_ROW = '<row><c t="s"><v>0</v></c><c><v>1</v></c></row>'
PARTS = xlsx_parts(ONE_ROW, "<si><t>a</t></si>")
CELLS = {"A1": "a", "B1": 1}
MEGABYTE = 2**20


class Pipe(io.BytesIO):
    """Cannot seek, so that zipfile writes each size after its data."""

    def seek(self, *_):
        raise OSError


def packed(parts, method=zipfile.ZIP_DEFLATED, buffer=None, zip64=False):
    """A part is its text, or the pieces of its text."""
    buffer = buffer or io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in parts.items():
            with archive.open(name, "w", force_zip64=zip64) as part:
                for piece in [content] if isinstance(content, str) else content:
                    part.write(piece.encode())
    return buffer.getvalue()


def save(sheaf, parts, **options):
    return sheaf.write("book.xlsx", packed(parts, **options))


def read_csv(sheaf, path, *flags):
    return sheaf.run("read", path, *flags, preexec_fn=cap_memory).out


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("zip64", [False, True])
def test_data_descriptors_and_zip64(sheaf, monkeypatch, method, zip64):
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    assert cells(sheaf, save(sheaf, PARTS, method=method, buffer=Pipe(), zip64=zip64)) == CELLS


@pytest.mark.parametrize("rename", [str.upper, lambda name: name.replace("/", "\\"), lambda name: f"/{name}"])
def test_other_spellings_of_part_names(sheaf, rename):
    parts = {rename(name): xml for name, xml in PARTS.items()} | {"[trash]/0000.dat": "junk"}
    assert cells(sheaf, save(sheaf, parts)) == CELLS


def test_parts_are_found_by_their_relationships_alone(sheaf):
    sheets = """<sheet name="Chart" sheetId="1" r:id="rId3"/><sheet name="First" sheetId="9" r:id="rId2"/>
        <sheet name="Macros" sheetId="4" r:id=""/>
        <sheet name="A_x0026_B" sheetId="2" state="veryHidden" r:id="rId1"/>"""
    parts = {
        "_rels/.rels": related(("officeDocument", "/book/main.xml")),
        "book/main.xml": workbook(sheets),
        "book/_rels/main.xml.rels": related(
            ("worksheet", "../sheet%201.xml"), ("worksheet", "/book/sheet2.xml"), ("chartsheet", "chart.xml")
        ),
        "sheet 1.xml": worksheet('<row><c s="0"><v>1</v></c></row>'),
        "book/sheet2.xml": worksheet("<row><c><v>2</v></c></row>"),
    }
    path = save(sheaf, parts)
    assert sheet_list(sheaf, path) == [("First", False), ("A&B", True)]
    assert [cells(sheaf, path, "--sheet", name) for name in ("First", "A&B")] == [{"A1": 2}, {"A1": 1}]


def test_named_ranges_and_tables(sheaf):
    def add_ranges(book):
        columns = [{"header": "item", "total_string": "Total"}, {"header": "count"}]
        book.worksheets()[1].add_table("B2:C5", {"name": "Counts", "columns": columns, "total_row": True})
        book.define_name("items", "='Bob''s 1!'!$B$2:$B$3")
        book.define_name("both", "=First!$A$1,First!$A$2")

    rows = [["Stock"], [], [None, "nut", 1], [None, "bolt", 2]]
    path = sheaf.write("book.xlsm", workbooks.xlsx({"First": [["x"], [1]], "Bob's 1!": rows}, add_ranges))
    assert read_csv(sheaf, path, "--range", "items").split() == ["item", "nut"]
    assert read_csv(sheaf, path, "--range", "Counts").split() == ["item,count", "nut,1", "bolt,2"]
    assert "both" in sheaf.run("read", path, "--range", "both", status=1).err


def test_merged_cells_are_reported(sheaf):
    def merge(book):
        book.worksheets()[0].merge_range("A2:A3", "Rome")

    path = sheaf.write("book.xlsx", workbooks.xlsx([["depot", "count"], [None, 1], [None, 2]], merge))
    assert "merged" in sheaf.run("read", path).err


def test_a_large_sheet_comes_whole_and_in_order(sheaf):
    count = 60_000
    texts = [f"text {row}" + "&" * (row % 997 == 0) for row in range(count)]
    strings = "".join(f"<si><t>{text.replace('&', '&amp;')}</t></si>" for text in texts)
    rows = "".join(f'<row><c><v>{row}</v></c><c t="s"><v>{row}</v></c></row>' for row in range(count))
    lines = read_csv(sheaf, save(sheaf, xlsx_parts(rows, strings)), "--header", "none").splitlines()
    assert lines[1:] == [f"{row},{text}" for row, text in enumerate(texts)]


def test_a_download_cut_short_is_refused(sheaf):
    whole = packed(PARTS)
    for size in (4, len(whole) // 2, len(whole) - 10):
        assert "cut off" in refusal(sheaf, sheaf.write("cut.xlsx", whole[:size]))


def test_a_changed_byte_fails_the_checksum(sheaf):
    changed = packed(PARTS, zipfile.ZIP_STORED).replace(b"<v>1</v>", b"<v>7</v>")
    assert "damaged" in refusal(sheaf, sheaf.write("book.xlsx", changed))


@pytest.mark.parametrize(("offset", "cause"), [(16, "fails its checksum"), (24, "not of the length it states")])
def test_a_part_is_held_to_what_the_directory_states(sheaf, offset, cause):
    data = bytearray(packed(PARTS))
    data[data.rindex(b"PK\1\2") + offset] ^= 1
    assert cause in refusal(sheaf, sheaf.write("book.xlsx", data))


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({name: xml for name, xml in PARTS.items() if name != SHEET}, "is missing"),
        (PARTS | {SHEET.upper(): worksheet("")}, "is there twice"),
        (PARTS | {SHEET: PARTS[SHEET][:-20]}, "not valid XML"),
        (PARTS | {SHEET: "<html/>"}, "should be a worksheet"),
        (PARTS | {"xl/workbook.xml": workbook('<sheet name="A" r:id="rId9"/>')}, "listed but missing"),
        (PARTS | {"xl/workbook.xml": workbook('<sheet name="A" r:id="rId1"/>' * 2)}, "stored in one place"),
    ],
)
def test_a_package_that_makes_no_sense_is_refused(sheaf, parts, cause):
    assert cause in refusal(sheaf, save(sheaf, parts))


def test_a_zip_bomb_is_refused_before_it_is_unpacked(sheaf):
    start, end = worksheet("|").split("|")
    path = save(sheaf, PARTS | {SHEET: [start, *itertools.repeat(" " * MEGABYTE, 65), end]})
    assert "LIMITS__MAX_INFLATION_RATIO" in refusal(sheaf, path)
    assert "LIMITS__MAX_INFLATED_BYTES" in refusal(sheaf, path, env={"LIMITS__MAX_INFLATED_BYTES": "1000000"})
    assert cells(sheaf, path, env={"LIMITS__MAX_INFLATION_RATIO": "2000"}) == {}


def test_a_long_text_that_is_named_endlessly_is_refused(sheaf):
    path = save(sheaf, xlsx_parts(ONE_ROW * 20_000, f"<si><t>{'x' * MEGABYTE}</t></si>"))
    assert "LIMITS__MAX_INFLATED_BYTES" in sheaf.run("read", path, "-o", "out.parquet", status=1).err


def test_a_value_in_the_very_last_cell(sheaf):
    path = save(sheaf, PARTS | {SHEET: worksheet(ONE_ROW + '<row><c r="XFD1048576"><v>2</v></c></row>')})
    assert cells(sheaf, path) == CELLS | {"XFD1048576": 2}
    assert "XFD1048576" in sheaf.run("read", path, "--header", "1", status=1, preexec_fn=cap_memory).err


def test_a_false_string_count_is_ignored(sheaf):
    strings = '<sst count="4000000000" uniqueCount="4000000000"><si><t>a</t></si></sst>'
    assert cells(sheaf, save(sheaf, PARTS | {"xl/sharedStrings.xml": strings})) == CELLS


@pytest.mark.parametrize("part", [SHEET, "xl/sharedStrings.xml", "xl/workbook.xml"])
def test_entities_are_never_expanded(sheaf, part):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    xml = f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]>' + PARTS[part].replace("</", "&e10;</", 1)
    assert "declares a document type" in refusal(sheaf, save(sheaf, PARTS | {part: xml}))


@pytest.mark.parametrize(
    ("start", "piece", "megabytes", "cause"),
    [
        ("", "<a>", 1, "nests elements"),
        ('<row a="', "x", 20, "a tag of many megabytes"),
        ('<row><c t="str"><v>', "x", 20, "LIMITS__MAX_CELL_BYTES"),
        ("<row>", "<c><v>1</v></c>", 1, "LIMITS__MAX_COLUMNS"),
    ],
)
def test_endless_xml_is_refused(sheaf, start, piece, megabytes, cause):
    xml = ["<worksheet><sheetData>", start, *itertools.repeat(piece * (MEGABYTE // len(piece)), megabytes)]
    assert cause in refusal(sheaf, save(sheaf, PARTS | {SHEET: xml}))


@pytest.mark.parametrize("limit", ["SHARED_STRING_BYTES", "INDEX_PART_BYTES", "CELL_BYTES", "COLUMNS"])
def test_a_limit_is_named(sheaf, limit):
    path = save(sheaf, xlsx_parts(ONE_ROW, "<si><t>text</t></si>"))
    assert f"LIMITS__MAX_{limit}" in refusal(sheaf, path, env={f"LIMITS__MAX_{limit}": "1"})
