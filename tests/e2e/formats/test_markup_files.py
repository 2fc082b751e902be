"""What business systems export as .xls: web pages, MHTML and XML Spreadsheet 2003."""

import base64
import datetime as dt
import quopri
import socket

import pytest
from table_cases import cases, error, fails, gives, notice, read

STOCK = {"item": ["bolt", "écrou"], "qty": [4, 12]}
ROWS = "<tr><th>item</th><th>qty</th></tr><tr><td>bolt</td><td>4</td></tr><tr><td>écrou</td><td>12</td></tr>"
TABLE = f"<table>{ROWS}</table>"


def xls(content):
    return {"data.xls": content}


def page(*rows, head=""):
    cells = "".join(f"<tr>{row}</tr>" for row in ("<td>a</td><td>b</td>", *rows))
    return xls(f"<html><head>{head}</head><body><table>{cells}</table></body></html>")


@cases(
    gives("a bare table", xls(TABLE), STOCK),
    gives("end tags left out", xls(TABLE.replace("</td>", "").replace("</tr>", "").replace("table", "TABLE")), STOCK),
    gives("a declared encoding", xls(f'<meta charset="iso-8859-1">{TABLE}'.encode("cp1252")), STOCK),
    gives("UTF-16", xls(f"<html>{TABLE}".encode("utf-16")), STOCK),
    fails("no declared encoding", xls(TABLE.encode("cp1252")), error("invalid_encoding")),
    gives("the setting", xls(TABLE.encode("cp1252")), STOCK, encoding="windows-1252"),
    gives(
        "within a table that arranges the page", xls(f"<h1>Stock</h1><table><tr><td>{TABLE}</td></tr></table>"), STOCK
    ),
    gives(
        "text as a browser shows it",
        page("<td> a &amp;\n <b>b</b><br>c</td><td>&nbsp;</td>", '<td><span style="display: none">1</span>d<td>2'),
        {"a": ["a & b\nc", "d"], "b": [None, 2]},
    ),
    gives("a table in a cell", page("<td>x</td><td><table><tr><td>y<td>z</table></td>"), {"a": ["x"], "b": ["y z"]}),
    gives("a footnote", page("<td>x</td><td>12<sup>1</sup></td>"), {"a": ["x"], "b": ["12^1"]}),
    gives(
        "cells under a span keep their column",
        page("<td rowspan=2>1.5</td><td>x</td>", "<td>y</td>"),
        {"a": [1.5, None], "b": ["x", "y"]},
        accept_findings=["merged_cells"],
    ),
    gives(
        "what Excel writes",
        page(
            '<td class=xl24>12</td><td x:num="1234.567">1,234.57</td>',
            '<td x:str>3</td><td x:num="0.25">25%</td>',
            head=r'<style><!-- .xl24 {mso-number-format:"\@";} --></style>',
        ),
        {"a": ["12", "3"], "b": [1234.567, 0.25]},
    ),
    gives("a stored date", page('<td>x</td><td x:num="46112">31/03/2026'), {"a": ["x"], "b": [dt.date(2026, 3, 31)]}),
    fails("cut off", xls(TABLE[:-30]), error("truncated_file")),
    fails(
        "a sign-in page",
        xls("<html><table><tr><td>User<td>Required<tr><td>Password<td><input type=password>*</table>"),
        error("not_a_workbook", "sign-in"),
    ),
    fails(
        "an error page",
        xls("<html><table><tr><th>Module<td>Core<tr><th>Code<td>404</table>"),
        error("not_a_workbook", "sign-in"),
    ),
    fails("under the name of a CSV file", {"data.csv": TABLE}, error("not_a_workbook", ".xls")),
    fails("deep", xls("<table><tr><td>" * 1000), error("damaged_file", "deep")),
    fails("wide", page("<td colspan=1000>x" * 20), error("limit_exceeded", "LIMITS__MAX_COLUMNS")),
    fails("a long cell", page("<td>" + "x" * 2**21), error("limit_exceeded", "LIMITS__MAX_CELL_BYTES")),
)
def test_web_pages(sheaf, case):
    case.through_read(sheaf)


def mhtml(*parts, end=b"--=_cut--\r\n"):
    head = b'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="=_cut"\r\n\r\nOpen it in Excel.\r\n'
    return xls(head + b"".join(b"--=_cut\r\n" + each for each in parts) + end)


def part(html, transfer="quoted-printable", charset="utf-8"):
    encode = base64.encodebytes if transfer == "base64" else quopri.encodestring
    headers = f"Content-Transfer-Encoding: {transfer}\r\nContent-Type: text/html; charset={charset}\r\n\r\n"
    return headers.encode() + encode(html.encode(charset)) + b"\r\n"


FRAMES = "<html><!--[if gte mso 9]><x:Name>Old</x:Name><x:Name>Now</x:Name></x:ExcelWorksheets><![endif]--></html>"


@cases(
    gives("quoted-printable", mhtml(part(TABLE)), STOCK),
    gives("base64", mhtml(part(TABLE + " " * 70_000, "base64", "windows-1252")), STOCK),
    gives("sheets", mhtml(part(FRAMES), part(TABLE.replace("4", "5")), part(TABLE)), STOCK, sheet="Now"),
    fails("cut off", mhtml(part(TABLE), end=b""), error("truncated_file")),
    fails("no table", mhtml(part("<p>Sign in</p>")), error("not_a_workbook")),
)
def test_mhtml(sheaf, case):
    case.through_read(sheaf)


def cell(value, kind="String", attributes=""):
    return f'<Cell {attributes}><Data ss:Type="{kind}">{value}</Data></Cell>'


def spreadsheet(*rows, before="", prolog='<?xml version="1.0"?>'):
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    styles = {"d": "Short Date", "z": "00000", "h": "[h]:mm"}
    listed = "".join(f'<Style ss:ID="{key}"><NumberFormat ss:Format="{code}"/></Style>' for key, code in styles.items())
    table = "".join(f"<Row>{row}</Row>" for row in rows)
    return (
        f'{prolog}<Workbook xmlns="{space}" xmlns:ss="{space}"><Styles>{listed}</Styles>{before}'
        f'<Worksheet ss:Name="Data"><Table>{table}</Table></Worksheet></Workbook>'
    )


AB = cell("a") + cell("b")
HIDDEN = '<Worksheet ss:Name="Old"><WorksheetOptions><Visible>SheetHidden</Visible></WorksheetOptions></Worksheet>'
NAMED = '<Names><NamedRange ss:Name="part" ss:RefersTo="=Data!R1C2:R2C2"/></Names>'
KINDS = {
    "text": (cell("<B>é</B> &amp; b"), "é & b"),
    "number": (cell("1.5", "Number"), 1.5),
    "truth": (cell("1", "Boolean"), True),
    "day": (cell("2026-03-31T00:00:00.000", "DateTime", 'ss:StyleID="d"'), dt.date(2026, 3, 31)),
    "serial": (cell("46112", "Number", 'ss:StyleID="d"'), dt.date(2026, 3, 31)),
    "time": (cell("1899-12-31T14:05:00.000", "DateTime"), dt.time(14, 5)),
    "length": (cell("1900-01-01T12:00:00.000", "DateTime", 'ss:StyleID="h"'), 1.5),
    "code": (cell("42", "Number", 'ss:StyleID="z"'), "00042"),
    "noted": (cell("x").replace("</Cell>", "<Comment><Data>no</Data></Comment></Cell>"), "x"),
}


@cases(
    gives(
        "every kind",
        xls(spreadsheet("".join(map(cell, KINDS)), "".join(xml for xml, _ in KINDS.values()))),
        {name: [value] for name, (_, value) in KINDS.items()},
    ),
    gives("a skipped cell", xls(spreadsheet(AB, cell("1", "Number", 'ss:Index="2"'))), {"a": [None], "b": [1]}),
    gives(
        "a declared encoding",
        xls(spreadsheet(AB, cell("€"), prolog='\n<?xml version="1.0" encoding="windows-1252"?>').encode("cp1252")),
        {"a": ["€"], "b": [None]},
    ),
    gives(
        "a hidden sheet",
        xls(spreadsheet(AB, cell("x") * 2, before=HIDDEN)),
        {"a": ["x"], "b": ["x"]},
        notice("other_sheets"),
    ),
    gives("a named range", xls(spreadsheet(AB, cell("x") + cell("y"), before=NAMED)), {"b": ["y"]}, range="part"),
    fails("out of order", xls(spreadsheet(AB + cell("c", attributes='ss:Index="1"'))), error("damaged_file")),
    fails("far right", xls(spreadsheet(cell("c", attributes='ss:Index="99999"'))), error("limit_exceeded")),
    fails("cut off", xls(spreadsheet(AB, AB)[:-20]), error("damaged_file")),
)
def test_xml_spreadsheets(sheaf, case):
    case.through_read(sheaf)


def test_nothing_that_a_document_points_to_is_fetched(sheaf):
    secret = sheaf.write("secret.txt", "hush")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        doctype = f'<!DOCTYPE html SYSTEM "{url}" [<!ENTITY e SYSTEM "file://{secret}">]>'
        links = f'<link rel=stylesheet href="{url}"><iframe src="{url}"></iframe><img src="{url}">'
        sheaf.write("page.xls", doctype + links + TABLE.replace("bolt", "&e;"))
        sheaf.write("book.xls", spreadsheet(AB, cell("&e;"), prolog=f'<?xml version="1.0"?>{doctype}'))
        assert read(sheaf, ["page.xls"])[0]["item"].to_pylist() == ["&e;", "écrou"]
        assert [finding["code"] for finding in read(sheaf, ["book.xls"])[1]] == ["damaged_file"]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
