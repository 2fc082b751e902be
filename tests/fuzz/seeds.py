"""Small, varied inputs for the fuzzers to start from, made by the project's own writers."""

import base64
import datetime as dt
import gzip
import io
import quopri
import struct
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from workbook_writers import ErrorCell, Formatted, Formula, Sheet, write_ods, write_xls, write_xlsb
from workbook_writers.raw_xlsx import SHEET, related, workbook, worksheet, xlsx_parts
from workbook_writers.values import write_zip

CODES = ["yyyy-mm-dd", "[h]:mm:ss.000", "00000", '0.0 "days";[Red]-0', '[$-411]ggge"年"', r"h\:mm AM/PM", "General"]
VALUES: list[object] = [1, -2.5, "text", "città\n x", True, dt.date(2026, 3, 1), dt.time(8), dt.timedelta(hours=36)]
ROWS: list[list[object]] = [VALUES, [], [Formula(value) for value in [*VALUES, ErrorCell("#N/A")]]]

XLSX_ROWS = """<row r="1" spans="1:3"><c r="A1" t="s"><v>0</v></c><c r="C1" s="1"><v>46082.5</v></c></row>
<row r="2" ht="9"><c r="A2" t="s"><v>2</v></c><c r="B2" t="b"><v>1</v></c><c r="AB2" s="2"><f>A1</f><v>0</v></c></row>
<row><c t="inlineStr"><is><t>é</t></is></c><c t="d"><v>2026-03-01T10:30:00</v></c><c t="e"><v>#N/A</v></c></row>
<row r="9"><c s="3"/><c><f t="shared" si="0"/><v/></c><c t="n" s="1"><v>-1E-3</v></c></row><!-- </row> --><row/>
<row><c t="str"><v>a&amp;_x000D_<![CDATA[b]]></v></c></row>"""
XLSX_STRINGS = """<si><t>a</t></si><si/><si><t xml:space="preserve"> 東京_</t></si>
<si><r><t>_xD83D__xDE00_</t></r><rPh><t>b</t></rPh></si><si><t>c</t></si>"""

HTML = r"""<html><meta charset=utf-8><!--<x:Name>A</x:Name>--><style>.t{mso-number-format:"\@"}</style><table>
<tr><th>a<th colspan=2>b<tr hidden><td rowspan=3 class=t>01<td x:num="1.25">1.3<td>é<br>x<sup>1</sup>
<tr><td><table><tr><td>in</table><td><span style="display:none">k</span>&amp;</table></html>""".encode()
XML2003 = b"""<?xml version="1.0" encoding="windows-1252"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">
<Styles><Style ID="a"><NumberFormat Format="[h]:mm"/><Font Bold="1"/></Style><Style ID="b" Parent="a"/></Styles>
<Names><NamedRange Name="n" RefersTo="='S'!R1C1:R2C2"/></Names><Worksheet Name="S"><Table>
<Column Index="2" Span="1" Hidden="1" StyleID="b"/><Row Index="2" Span="1"><Cell MergeAcross="1" MergeDown="1">
<Data Type="String">\xe9<B>b</B></Data></Cell>
<Cell Index="4" StyleID="a"><Data Type="DateTime">1900-01-01T12:00:00</Data>
</Cell><Cell Formula="=SUM(R[-1]C:R[-1]C)"><Data Type="Number">1</Data></Cell></Row></Table>
<WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>"""


def written(write: Callable[[Path], None]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder, "seed"))
        return Path(folder, "seed").read_bytes()


def unpacked(archive: bytes) -> bytes:
    """In the form that package.cpp takes."""
    with zipfile.ZipFile(io.BytesIO(archive)) as parts:
        return b"".join(f"\n==== {name}\n".encode() + parts.read(name) for name in parts.namelist())


def sheets(*extra: object) -> dict[str, Sheet]:
    data = Sheet([*ROWS, extra], merges=["A2:B2"], names={"items": "A1:B2"}, tables={"Counts": "A1:C3"})
    return {"Data": data, "Old": Sheet([[1]], hidden=True)}


def binary_sheets(*extra: object) -> dict[str, Sheet]:
    return sheets(Formatted(60, 14), Formatted(7, "00000"), *extra) | {"Chart": Sheet([[1]], chart=True)}


def full_xlsx_parts() -> dict[str, str]:
    names = """<definedNames><definedName name="a">'Data'!$A$1:$B$2</definedName></definedNames>"""
    return xlsx_parts("", XLSX_STRINGS, [14, *CODES]) | {
        "xl/workbook.xml": workbook(before='<workbookPr date1904="1"/>', after=names + '<calcPr fullCalcOnLoad="1"/>'),
        SHEET: worksheet(XLSX_ROWS, after='<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'),
        "xl/worksheets/_rels/sheet1.xml.rels": related(("table", "../t%31.xml")),
        "xl/t1.xml": '<table displayName="T" ref="A1:B3" totalsRowCount="1"/>',
    }


def zip_files() -> list[bytes]:
    return [written(partial(write_zip, parts=full_xlsx_parts())), b"<?xml?><html>", b"%PDF-"]


def xlsx() -> list[bytes]:
    return [unpacked(zip_files()[0])]


def xlsx_xml() -> list[bytes]:
    plain = [full_xlsx_parts()[name] for name in (SHEET, "xl/sharedStrings.xml")]
    prefixed = [xml.replace("<", "<x:").replace("<x:/", "</x:").replace("<x:!", "<!") for xml in plain]
    return [xml.encode() for xml in plain + prefixed]


def xlsb() -> list[bytes]:
    return [unpacked(written(partial(write_xlsb, sheets=binary_sheets())))]


def xls() -> list[bytes]:
    old = {"Data": Sheet(ROWS)}
    return [
        written(partial(write_xls, sheets=binary_sheets())),
        written(partial(write_xls, sheets=binary_sheets("x" * 8300 + "東"), date1904=True)),
        written(partial(write_xls, sheets=old, code_page=1252)),
    ]


def ods() -> list[bytes]:
    return [unpacked(written(partial(write_ods, sheets=sheets("a   b\tc", Formula(None)))))]


def gzip_files() -> list[bytes]:
    return [gzip.compress(HTML, mtime=0), gzip.compress(b"a\tb\tc\n", mtime=0) * 2]


def html() -> list[bytes]:
    return [HTML, HTML.decode().encode("utf-16")]


def mhtml() -> list[bytes]:
    bodies = {b"8bit": HTML, b"base64": base64.encodebytes(HTML), b"quoted-printable": quopri.encodestring(HTML)}
    part = b"--B\nContent-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: %b\n\n%b\n"
    head = b'MIME-Version: 1.0\nContent-Type: multipart/related;\n boundary="B"\n\n'
    return [head + part % pair + b"--B--\n" for pair in bodies.items()]


def xml2003() -> list[bytes]:
    return [XML2003]


def csv() -> list[bytes]:
    text = 'Title, March\r\nname;price\n "a;""b""\r\n" ;1,5\r5" disk;é§«x«::"\\"";="01"\n\nend\n' * 2
    encoded = [text.encode(), b"a,b\n\xe0\xc8\n", text.encode("utf-16"), "東,京\n".encode("shift_jis")]
    return [b"\0sep=;\na;b", *(bytes([bits]) + encoded[bits >> 3 & 3] for bits in range(0, 256, 5))]


def number_formats() -> list[bytes]:
    return [struct.pack("<d", number) + code.encode() for code in CODES for number in (0.5, 60, 46082.75, -1)]
