import pytest
from workbook_cells import cells, packed, refusal, save, sheet_list
from workbook_writers import Sheet
from workbook_writers.ods import ods_parts

ONE = 'office:value-type="float" office:value="1"'


def cell(attributes="", content="", times=1):
    return f'<table:table-cell table:number-columns-repeated="{times}" {attributes}>{content}</table:table-cell>'


def row(*content, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(content)}</table:table-row>'


def text(content, times=1):
    return cell('office:value-type="string"', f"<text:p>{content}</text:p>", times)


def with_xml(sheaf, *xml, **options):
    return save(sheaf, "ods", {"Data": Sheet(raw="".join(xml).encode())}, **options)


def test_values_repeat_and_empty_runs_only_move_on(sheaf):
    values = row(text("a", 2), cell(times=2), cell(ONE), cell(times=16_000), times=2)
    endless = row(cell(times=2**32 - 1), times=2**32 - 1)
    last = row(cell(times=16_383), cell(ONE))
    path = with_xml(sheaf, values, row(cell(times=1024), times=2**20 - 3), last, endless, endless)
    assert cells(sheaf, path) == {"A1": "a", "B1": "a", "E1": 1, "A2": "a", "B2": "a", "E2": 1, "XFD1048576": 1}


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (row(cell(ONE, times=1000), times=10**6), "LIMITS__MAX_REPEATED_BYTES"),
        (row(cell(ONE, times=1000), times=1000) * 1000, "LIMITS__MAX_REPEATED_BYTES"),
        (row(text("x" * 10**5), times=10**5), "LIMITS__MAX_REPEATED_BYTES"),
        (row(text('<text:s text:c="4000000000"/>')), "LIMITS__MAX_REPEATED_BYTES"),
        (row(text('<text:s text:c="2000000"/>')), "LIMITS__MAX_CELL_BYTES"),
        (row(cell(ONE, times=10**9)), "LIMITS__MAX_COLUMNS"),
        (row(cell('table:number-columns-spanned="2"'), times=10**9), "LIMITS__MAX_INDEX_PART_BYTES"),
        (row(times=2**32 - 1) + row(cell(ONE)), "billionth row"),
    ],
    ids=range(8),
)
def test_what_repeats_without_end_is_refused(sheaf, xml, message):
    assert message in refusal(sheaf, with_xml(sheaf, xml))


def test_the_limit_on_repeats_is_a_setting(sheaf):
    path = with_xml(sheaf, row(cell(ONE, times=2), times=2))
    assert len(cells(sheaf, path, env={"LIMITS__MAX_REPEATED_BYTES": "48"})) == 4
    assert 'sheet "Data", cell A1' in refusal(sheaf, path, env={"LIMITS__MAX_REPEATED_BYTES": "47"})


def test_rows_in_groups_are_ordinary_rows(sheaf):
    inner = f"<table:table-row-group>{row(text('c'))}</table:table-row-group>"
    path = with_xml(
        sheaf,
        f"<table:table-header-rows>{row(text('a'))}</table:table-header-rows>",
        f'<table:table-row-group table:display="false">{row(text("b"))}{inner}</table:table-row-group>',
        row(text("d")),
    )
    assert cells(sheaf, path) == {"A1": "a", "A2": "b", "A3": "c", "A4": "d"}


def test_the_typed_attribute_is_the_value(sheaf):
    cases = [
        ("float", 'value="1234.5678"', 1234.5678),
        ("percentage", 'value="0.125"', 0.125),
        ("currency", 'value="-1E3"', -1000),
        ("boolean", 'boolean-value="false"', False),
        ("string", 'string-value="007"', "007"),
        ("date", 'date-value="2026-03-01T00:00:00"', ("date", "2026-03-01")),
        ("date", 'date-value="2026-03-01T10:29:59.999999999+02:00"', ("datetime", "2026-03-01T10:30:00.000")),
        ("date", 'date-value="-0044-03-15"', "-0044-03-15"),
        ("time", 'time-value="PT10H30M00.1234S"', ("time", "10:30:00.123")),
        ("time", 'time-value="PT288H00M00S"', ("duration", 12)),
        ("time", 'time-value="-P0Y0M1DT12H"', ("duration", -1.5)),
    ]
    rows = [row(cell(f'office:value-type="{kind}" office:{value}', "<text:p>1,2</text:p>")) for kind, value, _ in cases]
    assert list(cells(sheaf, with_xml(sheaf, *rows)).values()) == [expected for *_, expected in cases]


def test_a_style_comes_from_the_cell_its_parent_its_row_or_its_column(sheaf):
    six = 'office:value-type="time" office:time-value="PT06H"'
    xml = (
        '<table:table-column table:number-columns-repeated="2"/>'
        '<table:table-column table:default-cell-style-name="duration"/>'
        + row(cell(f'{six} table:style-name="child"'), cell(f'{six} table:style-name="circle"'), cell(six), cell(six))
        + f'<table:table-row table:default-cell-style-name="duration">{cell(six)}</table:table-row>'
    )
    styles = (
        '<style:style style:name="child" style:family="table-cell" style:parent-style-name="Named"/>'
        '<style:style style:name="circle" style:family="table-cell" style:parent-style-name="circle"/>'
    )
    parts = ods_parts({"Data": Sheet(raw=xml.encode())}, styles=styles)
    parts["styles.xml"] = (
        '<office:styles><number:time-style style:name="N9" number:truncate-on-overflow="false"/>'
        '<style:style style:name="Named" style:family="table-cell" style:data-style-name="N9"/></office:styles>'
    )
    long, clock = ("duration", 0.25), ("time", "06:00:00.000")
    assert cells(sheaf, packed(sheaf, "ods", parts)) == {"A1": long, "B1": clock, "C1": long, "D1": clock, "A2": long}


def test_a_number_padded_with_zeros_keeps_them_as_text(sheaf):
    styles = (
        '<number:number-style style:name="N5"><number:number number:min-integer-digits="5"/></number:number-style>'
        '<style:style style:name="zip" style:family="table-cell" style:data-style-name="N5"/>'
    )
    path = with_xml(sheaf, row(text("zip")), row(cell(f'{ONE} table:style-name="zip"')), styles=styles)
    assert sheaf.run("read", path, "--column-types", "zip=text").out == "zip\n00001\n"


def test_text_is_put_together_without_comments_and_drawings(sheaf):
    comment = "<office:annotation><dc:date>2026-01-01</dc:date><text:p>check</text:p></office:annotation>"
    drawing = f"<draw:frame><table:table>{row(text('inner'))}</table:table></draw:frame>"
    first = 'a<text:s text:c="2"/><text:span>b<text:tab/><text:a>c</text:a></text:span><text:line-break/>d<text:s/>'
    content = f"\n  {comment}<text:p>{first}</text:p>\n  <text:p/><text:p>e{comment}</text:p>{drawing}"
    path = with_xml(sheaf, row(cell('office:value-type="string"', content), cell(content=comment), cell(ONE)))
    assert cells(sheaf, path) == {"A1": "a  b\tc\nd \n\ne", "C1": 1}
    assert sheet_list(sheaf, path) == [("Data", False)]


def test_errors_as_each_producer_marks_them(sheaf):
    zero = 'table:formula="of:=1/0" office:value-type="float" office:value="0"'
    path = with_xml(
        sheaf,
        row(
            cell(f'{zero} calcext:value-type="error"', "<text:p>#DIV/0!</text:p>"),
            cell('office:value-type="error" office:string-value="#N/A"'),
            cell(zero, "<text:p>Err:502</text:p>"),
            cell(zero, "<text:p>#0</text:p>"),
            cell('table:formula="of:=&quot;&quot;"', "<text:p/>"),
        ),
    )
    assert cells(sheaf, path) == {
        "A1": ("error", "#DIV/0!"),
        "B1": ("error", "#N/A"),
        "C1": ("error", "Err:502"),
        "D1": 0,
    }


def test_the_kept_cells_of_a_linked_file_are_no_sheet(sheaf):
    path = save(sheaf, "ods", {"Data": [[1]], "'file:///prices.ods'#Sheet1": Sheet([[2]], hidden=True)})
    assert sheet_list(sheaf, path) == [("Data", False)]


@pytest.mark.parametrize("part", ["content.xml", "encrypted-package"])
def test_an_encrypted_workbook_is_refused(sheaf, part):
    parts = ods_parts({})
    del parts["content.xml"]
    entry = f'<manifest:file-entry manifest:full-path="{part}"><manifest:encryption-data/></manifest:file-entry>'
    parts |= {"META-INF/manifest.xml": f"<manifest:manifest>{entry}</manifest:manifest>", part: bytes(range(256))}
    assert "encrypted" in refusal(sheaf, packed(sheaf, "ods", parts))


def test_a_text_document_is_no_workbook(sheaf):
    parts = ods_parts({"Table1": [[1]]})
    parts["content.xml"] = parts["content.xml"].replace("office:spreadsheet", "office:text")
    assert "not a workbook" in refusal(sheaf, packed(sheaf, "ods", parts))


def test_entities_of_the_files_own_are_refused(sheaf):
    parts = ods_parts({"Data": Sheet(raw=row(text("&b;")).encode())})
    parts["content.xml"] = parts["content.xml"].replace("\n", '<!DOCTYPE a [<!ENTITY a "a"><!ENTITY b "&a;&a;">]>')
    assert "document type" in refusal(sheaf, packed(sheaf, "ods", parts))
