"""The XML that producers of xlsx write, and what it means."""

import re

import openpyxl
import pytest
import workbooks
from workbook_cells import cells, list_cells, packed, refusal, values
from workbook_writers.raw_xlsx import MAIN, SHEET, workbook, worksheet, xlsx_parts

DAY = ("date", "2026-03-01")


def column(sheaf, contents, **options):
    """The values of cells that are each given as what follows `<c`. Row 1, which expat always gets, is empty."""
    rows = "".join(f"<row><c{content}</c></row>" for content in contents)
    found = cells(sheaf, packed(sheaf, "xlsx", xlsx_parts(f"<row></row>{rows}", **options)))
    return [found.get(f"A{row + 2}") for row in range(len(contents))]


def expect_column(sheaf, cases, **options):
    assert column(sheaf, list(cases), **options) == list(cases.values())


def test_numbers_booleans_and_errors(sheaf):
    cases = {
        "><v>123.0</v>": 123,
        ' t="n" s=""><v>-1.5E-3</v>': -0.0015,
        "><v>0.30000000000000004</v>": 0.1 + 0.2,
        "><v>9007199254740992</v>": 2**53,
        "><v>\n 7 </v>": 7,
        "><v>NaN</v>": "NaN",
        "><v>1,5</v>": "1,5",
        ' t="b"><v>1</v>': True,
        ' t="b"><v>false</v>': False,
        ' t="e"><f>1/0</f><v>#DIV/0!</v>': ("error", "#DIV/0!"),
        ' s="1">': None,
    }
    expect_column(sheaf, cases)


TEXTS = {
    "<t>plain</t>": "plain",
    "<t/>": None,
    "": None,
    "<t> edges </t>": " edges ",
    '<t xml:space="preserve"> </t>': " ",
    "<t>a</t><r><rPr><b/></rPr><t>b</t></r>\n  <r><t>c</t></r>": "abc",
    '<t>東京</t><rPh sb="0" eb="2"><t>トウキョウ</t></rPh><phoneticPr fontId="1"/>': "東京",
    "<t>a_x000D_\r\nb</t>": "a\r\nb",
    "<t>_x005F_x000D_ _x12_ _xD83D_ max_x</t>": "_x000D_ _x12_ _xD83D_ max_x",
    "<t>_xD83D__xDE00_&#x1F600;😀</t>": "😀😀😀",
    "<t>R&amp;D <![CDATA[</t></row>]]></t>": "R&D </t></row>",
    "<t>last</t>": "last",
}


def test_each_shared_string_takes_one_index(sheaf):
    strings = "".join(f"<si>{xml}</si>" if xml else "<si/>" for xml in TEXTS)
    cases = {f' t="s"><v>{index}</v>': text for index, text in enumerate(TEXTS.values())}
    expect_column(sheaf, cases | {' t="s"><v/>': None, ' t="s">': None}, strings=strings)


def test_inline_strings_and_text_results(sheaf):
    cases = {f' t="inlineStr"><is>{xml}</is>': text for xml, text in TEXTS.items()} | {
        ' t="inlineStr"><v>0</v><is><t>spare</t></is>': "spare",
        ' t="inlineStr"><v>no is</v>': "no is",
        ' t="str"><v>007</v>': "007",
        ' t="str" s="1"><f>A1</f><v>46082_x000A_</v>': "46082\n",
        ' t="str"><f>""</f><v></v>': None,
    }
    expect_column(sheaf, cases, formats=[14])


def test_the_format_decides_what_a_number_is(sheaf):
    cases = [
        *[(46082, code, DAY) for code in (14, 27, 31, 58, 71, 81, "d/m/yy", '[$-411]ggge"年"m"月"d"日"')],
        *[(7, code, 7) for code in ('0 "days"', r"0\d", "0_d", "[Red]0", "[$CHF]0", "General", "0.00E+00", "0%")],
        (59, 14, ("date", "1900-02-28")),
        (61, 14, ("date", "1900-03-01")),
        (46082.99999999999, 22, ("datetime", "2026-03-02T00:00:00.000")),
        (0.4375, 20, ("time", "10:30:00.000")),
        (1.5, 46, ("duration", 1.5)),
        (-0.25, "[mm]:ss", ("duration", -0.25)),
    ]
    contents = [f' s="{style}"><f>X</f><v>{case[0]}</v>' for style, case in enumerate(cases, 1)]
    assert column(sheaf, contents, formats=[case[1] for case in cases]) == [case[2] for case in cases]


def test_only_the_styles_of_cells_and_their_own_formats_count(sheaf):
    parts = xlsx_parts("<row>" + "".join(f'<c s="{style}"><v>46082</v></c>' for style in range(4)) + "</row>")
    parts["xl/styles.xml"] = f"""<styleSheet xmlns="{MAIN}" xmlns:mc="mc">
        <numFmts><numFmt numFmtId="14" formatCode="0.0"/><numFmt numFmtId="5" formatCode="yyyy"/>
          <numFmt numFmtId="5" formatCode="yyyy"/></numFmts>
        <cellStyleXfs><xf numFmtId="15"/></cellStyleXfs>
        <cellXfs><xf/><xf numFmtId="14"/>
          <mc:AlternateContent><mc:Choice><xf/></mc:Choice><mc:Fallback><xf/></mc:Fallback></mc:AlternateContent>
          <xf numFmtId="5"/></cellXfs>
        <dxfs><dxf><numFmt numFmtId="5" formatCode="0"/></dxf></dxfs></styleSheet>"""
    assert list(cells(sheaf, packed(sheaf, "xlsx", parts)).values()) == [46082, 46082, 46082, DAY]


@pytest.mark.parametrize(("flag", "day"), [("1", "2030-03-02"), ("true", "2030-03-02"), ("false", "2026-03-01")])
def test_the_1904_system(sheaf, flag, day):
    parts = xlsx_parts('<row><c s="1"><v>46082</v></c><c t="d"><v>2026-03-01</v></c></row>', formats=[14])
    extension = '<extLst><ext><x15:workbookPr xmlns:x15="x15" chartTrackingRefBase="1"/></ext></extLst>'
    parts["xl/workbook.xml"] = workbook(before=f'<workbookPr date1904="{flag}"/>', after=extension)
    assert cells(sheaf, packed(sheaf, "xlsx", parts)) == {"A1": ("date", day), "B1": DAY}


def test_a_number_whose_style_is_missing_is_reported(sheaf):
    result = list_cells(sheaf, packed(sheaf, "xlsx", xlsx_parts('<row><c><v>1</v></c><c s="1"><v>46082</v></c></row>')))
    assert values(result) == {"A1": 1, "B1": 46082}
    assert "cell B1: the workbook lacks the format of 1 number" in result.err
    reading = ["read", packed(sheaf, "xlsx", xlsx_parts('<row><c s="1"><v>46082</v></c></row>')), "--header", "none"]
    assert "lacks the format" in sheaf.run(*reading, status=1).err
    assert sheaf.run(*reading, "--accept-findings", "missing_style").out == "column_1\n46082\n"


def test_iso_dates(sheaf):
    cases = {
        ' t="d"><v>2026-03-01</v>': DAY,
        ' t="d" s="1"><v>2026-03-01T00:00:00.000Z</v>': DAY,
        ' t="d"><v>2026-03-01T10:29:59.9999997</v>': ("datetime", "2026-03-01T10:30:00.000"),
        ' t="d"><v>10:30:00</v>': ("time", "10:30:00.000"),
        ' t="d" s="2"><v>06:00:00</v>': ("duration", 0.25),
        ' t="d"><v>2026-03-01T10:30:00+02:00</v>': "2026-03-01T10:30:00+02:00",
    }
    expect_column(sheaf, cases, formats=[14, 46])


def test_cells_are_placed_by_their_references_or_else_follow_on(sheaf):
    rows = """<row><c><v>1</v></c><c/><c><v>2</v></c></row><row/>
        <row><c r="c3"><v>3</v></c><c><v>4</v></c></row>
        <row r="7"><c r="E7"><v>6</v></c></row><row r="7"><c r="B7"><v>5</v></c></row>
        <row><c xmlns:r="u"><v>7</v></c></row><row r="1048576" s="1"><c r="A1048576" s="1"/></row>"""
    parts = xlsx_parts("") | {SHEET: worksheet(rows, before='<dimension ref="A1"/>')}
    assert cells(sheaf, packed(sheaf, "xlsx", parts)) == {"A1": 1, "C1": 2, "C3": 3, "D3": 4, "B7": 5, "E7": 6, "A8": 7}


@pytest.mark.parametrize(
    "respell",
    [
        lambda xml: "\ufeff" + re.sub(r"<(/?)(\w)", r"<\1x:\2", xml).replace("xmlns=", "xmlns:x="),
        lambda xml: re.sub(r"<(/?)(\w)", r"<\1ns0:\2", xml).replace("xmlns=", "xmlns:ns0="),
        lambda xml: xml.replace("><", ">\r\n  <").replace('"', "'"),
        lambda xml: xml.replace("r:id", "rel:id").replace("xmlns:r=", "xmlns:rel="),
        lambda xml: xml.encode("utf-16"),
        lambda xml: ('<?xml version="1.0" encoding="ISO-8859-1"?>' + xml).encode("latin-1"),
        lambda xml: xml.replace(
            "schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"
        ).replace("schemas.openxmlformats.org/officeDocument/2006", "purl.oclc.org/ooxml/officeDocument"),
    ],
    ids=["x prefix", "other prefix", "indented", "relationship prefix", "utf-16", "latin-1", "strict"],
)
def test_other_spellings_of_the_same_xml(sheaf, respell):
    rows = "".join(f'<row><c t="s"><v>{row}</v></c><c s="1"><v>46082</v></c></row>' for row in range(2))
    parts = xlsx_parts(rows, "<si><t>é</t></si><si><t>Ã©</t></si>", [14])
    path = packed(sheaf, "xlsx", {name: respell(xml) for name, xml in parts.items()})
    assert cells(sheaf, path) == {"A1": "é", "B1": DAY, "A2": "Ã©", "B2": DAY}


def test_a_formula_without_a_result_is_reported(sheaf):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, "=A2*2"], [2, "=A3*2"]):
        book.active.append(row)
    book.save(sheaf.folder / "book.xlsx")
    result = list_cells(sheaf, "book.xlsx")
    assert values(result) == {"A1": "a", "B1": "b", "A2": 1, "A3": 2}
    assert "[uncached_formula]" in result.err
    assert "cell B2" in result.err


@pytest.mark.parametrize(("last_result", "refused"), [(0, True), (4, False)])
def test_a_column_of_placeholder_zeros_is_reported(sheaf, last_result, refused):
    def add_formulas(book):
        book.set_calc_mode("auto")
        book.calc_on_load = True
        book.worksheets()[0].write_formula("B2", "=A2*2")
        book.worksheets()[0].write_formula("B3", "=A3*2", None, last_result)

    path = sheaf.write("book.xlsx", workbooks.xlsx([["a", "b"], [0], [2]], add_formulas))
    assert ("2 formulas saved with the result 0" in sheaf.run("read", path, status=int(refused)).err) == refused


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('<row r="2"><c t="s"><v>0</v></c></row>', "cell A2: the file is damaged: the cell refers to a text"),
        ('<row><c t="s"><v>-1</v></c></row>', "refers to a text"),
        ('<row><c t="s"><v>x</v></c></row>', "the number of a shared text"),
        ('<row><c t="b"><v>2</v></c></row>', "true or false"),
        ('<row><c t="q"><v>2</v></c></row>', "unknown type"),
        ('<row><c r="A0"><v>2</v></c></row>', "no position"),
        ('<c r="A1"><v>2</v></c>', "outside its rows"),
        ('<row r="2"><c><v>1</v></c></row><row r="1"><c><v>1</v></c></row>', "row 1 is stored after row 2"),
        ("<row></row><row><c><v>1</v></row>", "not valid XML"),
    ],
)
def test_a_sheet_that_makes_no_sense_is_refused(sheaf, rows, cause):
    assert cause in refusal(sheaf, packed(sheaf, "xlsx", xlsx_parts(rows)))
