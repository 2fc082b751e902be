"""The first bytes decide how a file is read, and what is no table is refused as what it is."""

import gzip

import pytest
from workbook_cells import cells, refusal
from workbook_writers.raw_xlsx import related
from workbooks import xlsx, zipped

WORD = {"_rels/.rels": related(("officeDocument", "word/document.xml")), "word/document.xml": "<document/>"}
FOREIGN = [
    (b"", "is empty"),
    (b"\xef\xbb\xbf\r\n", "is empty"),
    ("\r\n<!DOCTYPE html><title>Sign in</title>", "a web page"),
    ('<TABLE border="1"><tr><td>a</td></tr></TABLE>'.encode("utf-16"), "a web page"),
    ("MIME-Version: 1.0\r\nX-Document-Type: Workbook\r\n", "a web page"),
    ('<?xml version="1.0"?><Error>AccessDenied</Error>', "an XML document"),
    ("%PDF-1.7\n", "a PDF document"),
    (gzip.compress(b"a,b\n", mtime=0), "a gzip archive"),
    (zipped({"stock.csv": "a,b\n"}), "a zip archive"),
    (zipped({}), "a zip archive"),
    (zipped(WORD), "a Word document"),
]


@pytest.mark.parametrize("name", ["stock.xls", "stock.csv"])
@pytest.mark.parametrize(("content", "kind"), FOREIGN, ids=[kind for _, kind in FOREIGN])
def test_what_is_no_table_is_named(sheaf, name, content, kind):
    message = refusal(sheaf, sheaf.write(name, content))
    assert name in message
    assert kind in message


@pytest.mark.parametrize(
    ("content", "kind"),
    [("Access denied, try again\n", 'it starts "Access denied, try again"'), (bytes(5000), "of an unknown kind")],
    ids=["text", "zeros"],
)
def test_only_a_workbook_passes_for_one(sheaf, content, kind):
    assert kind in refusal(sheaf, sheaf.write("stock.xlsx", content))


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", xlsx([["a", "b"], ["c", "d"]])), ("a.xls", "a\tb\r\nc\td\r\n"), ("a.txt", "a,b\nc,d\n")],
    ids=["xlsx named csv", "text named xls", "txt"],
)
def test_a_table_under_another_name_is_read(sheaf, name, content):
    assert cells(sheaf, sheaf.write(name, content)) == {"A1": "a", "B1": "b", "A2": "c", "B2": "d"}


@pytest.mark.parametrize("first", ["<TICKER>", "PK", "PAR1", "ID"])
def test_a_header_that_resembles_a_signature_is_a_header(sheaf, first):
    assert cells(sheaf, sheaf.write("a.csv", f"{first};b\n")) == {"A1": first, "B1": "b"}


@pytest.mark.parametrize(
    ("setting", "taken"),
    [("auto", ["a.XLSX", "b.csv", "c.tsv"]), ("excel", ["a.XLSX"]), ("csv", ["b.csv", "c.tsv"]), ("tsv", ["c.tsv"])],
)
def test_format_decides_which_files_a_wildcard_takes(sheaf, setting, taken):
    sheaf.write("in/a.XLSX", xlsx([["n"], [1]]))
    for number, name in enumerate(["b.csv", "c.tsv", "d.txt", "~$a.xlsx"], 2):
        sheaf.write(f"in/{name}", f"n\n{number}\n")
    rows = sheaf.run("read", "in/*", "--format", setting, "--origin-columns", "_file_name", "--to", "jsonl").lines
    assert [row["_file_name"] for row in rows] == taken
