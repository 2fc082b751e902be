"""How `read` writes a table. `export` shares all of it."""

import csv
import datetime as dt
import io
import json
import os
import random
import resource
import stat
from decimal import Decimal

import openpyxl
import pytest
from program import read_parquet
from workbooks import csv_text, xlsx

TYPED = (
    "text,int,float,price,flag,day,moment,instant,clock\n"
    '"a, ""b""\nc",-7,0.30000000000000004,-1234.50,true,'
    "2026-03-01,2026-03-01T10:30:00.250,2026-03-01T08:30:00Z,10:30:00\n"
    "città,,,,,,,,\n"
)
READ_TYPED = ("read", "typed.csv", "--column-types", "price=decimal(12,2)", "--column-types", "float=float64")


def csv_rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def sheet_of(path):
    return openpyxl.load_workbook(path).active


def test_csv_is_the_default_in_a_pipe(sheaf):
    sheaf.write("typed.csv", TYPED)
    result = sheaf.run(*READ_TYPED)
    assert (result.out, result.err) == (TYPED, "")
    assert not sheaf.home.exists()


def test_json_lines(sheaf):
    sheaf.write("typed.csv", TYPED)
    first, second = sheaf.run(*READ_TYPED, "--to", "jsonl").out.splitlines()
    assert json.loads(first, parse_float=Decimal) == {
        "text": 'a, "b"\nc',
        "int": -7,
        "float": Decimal("0.30000000000000004"),
        "price": Decimal("-1234.50"),
        "flag": True,
        "day": "2026-03-01",
        "moment": "2026-03-01T10:30:00.250",
        "instant": "2026-03-01T08:30:00Z",
        "clock": "10:30:00",
    }
    assert list(json.loads(second).values()) == ["città"] + [None] * 8


def test_xlsx_has_typed_cells(sheaf):
    sheaf.write("typed.csv", TYPED)
    assert sheaf.run(*READ_TYPED, "-o", "out.xlsx").err == ""
    header, first, second = sheet_of(sheaf.folder / "out.xlsx").values
    assert ",".join(header) == TYPED.split("\n")[0]
    assert first[:5] == ('a, "b"\nc', -7, 0.30000000000000004, -1234.5, True)
    assert first[5:] == (
        dt.datetime(2026, 3, 1),
        dt.datetime(2026, 3, 1, 10, 30, 0, 250000),
        dt.datetime(2026, 3, 1, 8, 30),
        dt.time(10, 30),
    )
    assert second == ("città",) + (None,) * 8


def test_parquet_in_a_file_or_a_pipe(sheaf):
    sheaf.write("typed.csv", TYPED)
    sheaf.run(*READ_TYPED, "-o", "OUT.PARQUET")
    with (
        open(sheaf.folder / "piped", "wb") as piped,
        sheaf.start(*READ_TYPED, "--to", "parquet", stdout=piped) as process,
    ):
        assert process.wait(60) == 0
    table = read_parquet(sheaf.folder / "OUT.PARQUET")
    assert table["price"].to_pylist() == [Decimal("-1234.50"), None]
    assert read_parquet(sheaf.folder / "piped").equals(table)


def test_an_asked_for_table_has_every_row_and_character(sheaf):
    sheaf.write("a.csv", "n,note\n" + "".join(f"{n},{'x' * 60}\n" for n in range(100)))
    lines = sheaf.run("read", "a.csv", "--to", "table").out.splitlines()
    assert lines[:3] == ["    n  note", "int64  text", "    0  " + "x" * 60]
    assert lines[101:] == ["   99  " + "x" * 60, "", "100 rows, 2 columns."]


def test_many_batches_keep_their_order(sheaf):
    text = "n\n" + "".join(f"{n}\n" for n in range(70_000))
    sheaf.write("a.csv", text)
    assert sheaf.run("read", "a.csv").out == text
    assert [row["n"] for row in sheaf.run("read", "a.csv", "--to", "jsonl").lines] == list(range(70_000))
    sheaf.run("read", "a.csv", "-o", "a.xlsx")
    assert sheaf.run("read", "a.xlsx").out == text


DANGEROUS = ["=1+1", "@SUM(A1)", "+cmd", "-2+3*A1", '=A1&",x"', "\tx", "\rx"]
HARMLESS = ["+39 (059) 123-456", "-1.234,5", "a=b", "-"]


def test_csv_guards_formulas_and_counts_them(sheaf):
    sheaf.write("a.xlsx", xlsx([["=name", "n"]] + [[text, -1] for text in DANGEROUS + HARMLESS]))
    report = sheaf.run("read", "a.xlsx", "--header", "1", "-o", "a.csv", "--json").json
    rows = csv_rows((sheaf.folder / "a.csv").read_bytes().decode())
    assert [row[0] for row in rows] == ["'" + text for text in ["=name", *DANGEROUS]] + HARMLESS
    assert {row[1] for row in rows[1:]} == {"-1"}
    assert [(found["code"], found["count"]) for found in report["findings"]] == [("formula_guard", 8)]

    raw = sheaf.run("read", "a.xlsx", "--header", "1", "--raw")
    assert [row[0] for row in csv_rows(raw.out)] == ["=name", *DANGEROUS, *HARMLESS]
    assert raw.err == ""


def test_text_in_xlsx_is_never_a_formula_or_a_number(sheaf):
    texts = ["=1+1", "00123", "TRUE", "2026-03-01", "<b>&amp;"]
    sheaf.write("a.xlsx", xlsx([["=name"]] + [[text] for text in texts]))
    sheaf.run("read", "a.xlsx", "--header", "1", "-o", "out.xlsx")
    cells = [(cell.value, cell.data_type) for (cell,) in sheet_of(sheaf.folder / "out.xlsx").rows]
    assert cells == [(text, "s") for text in ["=name", *texts]]


def test_any_text_comes_back_from_every_format(sheaf):
    choose = random.Random(1)
    pieces = [*'a ,;"\\\n\r\t<&\x01\x1b\x7fé😀\uffff', "_x0041_", "_x", "]]>"]
    texts = ["".join(choose.choices(pieces, k=choose.randrange(6))) + "z" + choose.choice(pieces) for _ in range(300)]
    sheaf.write("a.csv", csv_text([("n", "text"), *enumerate(texts)], quoting=csv.QUOTE_ALL))
    assert [row[1] for row in csv_rows(sheaf.run("read", "a.csv", "--raw").out)[1:]] == texts
    for name in ("out.csv", "out.xlsx"):
        sheaf.run("read", "a.csv", "--raw", "-o", name)
        assert [row["text"] for row in sheaf.run("read", name, "--to", "jsonl").lines] == texts


def test_a_lone_null_is_still_a_row_in_csv(sheaf):
    sheaf.write("a.csv", "a\n1\nNA\n")
    assert csv_rows(sheaf.run("read", "a.csv", "--null-values", "NA").out) == [["a"], ["1"], [""]]


def test_what_excel_would_change_is_written_as_text_with_a_notice(sheaf):
    rows = ["1234567890123456,1900-02-28,2026-03-01T10:30:00.000001", "123456789012345,1900-03-01,9999-12-31T23:59:59"]
    sheaf.write("a.csv", "\n".join(["id,day,moment", *rows]))
    report = sheaf.run("read", "a.csv", "--column-types", "id=int64", "-o", "out.xlsx", "--json").json
    _, changed, kept = sheet_of(sheaf.folder / "out.xlsx").values
    assert ",".join(changed) == rows[0]
    assert kept == (123456789012345, dt.datetime(1900, 3, 1), dt.datetime(9999, 12, 31, 23, 59, 59))
    notices = [(found["code"], found["column"], found["count"]) for found in report["findings"]]
    assert notices == [("written_as_text", name, 1) for name in ("id", "day", "moment")]


@pytest.mark.parametrize(
    ("content", "said"),
    [("n\n" + "1\n" * 1_048_576, "1,048,575 rows"), ("n,note\n1," + "😀" * 16_384, 'cell B2: a text in column "note"')],
    ids=["rows", "cell"],
)
def test_what_excel_cannot_hold_is_refused_and_the_old_file_stays(sheaf, content, said):
    sheaf.write("a.csv", content)
    old = sheaf.write("out.xlsx", "old")
    assert said in sheaf.run("read", "a.csv", "-o", "out.xlsx", status=1).err
    assert old.read_text() == "old"
    assert sorted(os.listdir(sheaf.folder)) == ["a.csv", "out.xlsx"]


@pytest.mark.parametrize("name", ["out.parquet", "out.csv", "out.jsonl", "out.xlsx"])
def test_a_write_that_fails_leaves_the_old_file(sheaf, name):
    sheaf.write("a.csv", "n\n" + "".join(f"{n**3 % 100_003}\n" for n in range(20_000)))
    old = sheaf.write(name, "old")
    result = sheaf.run(
        "read",
        "a.csv",
        "-o",
        name,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert "File too large" in result.err
    assert old.read_text() == "old"
    assert sorted(os.listdir(sheaf.folder)) == ["a.csv", name]


@pytest.mark.parametrize("extension", ["csv", "parquet"])
def test_replacing_follows_a_link_and_keeps_the_permissions(sheaf, extension):
    sheaf.write("a.tsv", "a\n1\n")
    private = sheaf.write(f"elsewhere/real.{extension}", "old")
    private.chmod(0o600)
    (sheaf.folder / f"link.{extension}").symlink_to(private)
    sheaf.run("read", "a.tsv", "-o", f"link.{extension}")
    assert private.read_bytes().startswith((b"a\n1\n", b"PAR1"))
    assert stat.S_IMODE(private.stat().st_mode) == 0o600


def test_a_named_pipe_is_written_in_place(sheaf):
    sheaf.write("a.tsv", "a\n1\n")
    os.mkfifo(sheaf.folder / "pipe.csv")
    with sheaf.start("read", "a.tsv", "-o", "pipe.csv") as process:
        assert (sheaf.folder / "pipe.csv").read_text() == "a\n1\n"
        assert process.wait(60) == 0
    assert (sheaf.folder / "pipe.csv").is_fifo()


def test_an_output_that_cannot_work_is_refused_by_its_name(sheaf):
    sheaf.write("a.csv", "a\n1\n")
    assert "could not write nowhere/out.csv" in sheaf.run("read", "a.csv", "-o", "nowhere/out.csv", status=1).err
    assert "it is a folder" in sheaf.run("read", "a.csv", "-o", ".", "--to", "csv", status=1).err


def test_the_output_is_never_read_as_an_input(sheaf):
    sheaf.write("a.csv", "a\n1\n")
    sheaf.run("read", "*.csv", "-o", "all.csv")
    assert "both read and replaced" in sheaf.run("read", "*.csv", "-o", "all.csv", status=2).err
    sheaf.run("read", "*.csv", "-o", "all.csv", "--exclude", "all.csv")
    assert (sheaf.folder / "all.csv").read_text() == "a\n1\n"


def test_the_json_report_keeps_out_of_the_rows(sheaf):
    sheaf.write("a.csv", "a\n1\n")
    sheaf.write("b.xlsx", "")
    result = sheaf.run("read", "*", "--on-error", "skip", "--json")
    assert result.out == "a\n1\n"
    report = json.loads(result.err)
    assert [(found["severity"], found["file"]) for found in report.pop("findings")] == [("warning", "b.xlsx")]
    assert report == {
        "status": "succeeded",
        "files": {"matched": 2, "read": 1, "skipped": 1},
        "rows": 1,
        "columns": [{"name": "a", "type": "int64"}],
    }


def test_csv_takes_a_delimiter_and_a_decimal_comma(sheaf):
    sheaf.write("a.csv", 'name,price,day\n"a;b",1234.5,2026-03-01\nv1.2,-0.25,2026-03-02\n')
    expected = {
        ("--decimal-comma",): 'name;price;day\n"a;b";1234,5;2026-03-01\nv1.2;-0,25;2026-03-02\n',
        ("--csv-delimiter", "tab"): "name\tprice\tday\na;b\t1234.5\t2026-03-01\nv1.2\t-0.25\t2026-03-02\n",
        (
            "--decimal-comma",
            "--csv-delimiter",
            ",",
        ): 'name,price,day\na;b,"1234,5",2026-03-01\nv1.2,"-0,25",2026-03-02\n',
    }
    for flags, text in expected.items():
        assert sheaf.run("read", "a.csv", *flags).out == text
        sheaf.write("back.csv", text)
        assert sheaf.run("read", "back.csv").out == sheaf.run("read", "a.csv").out
    assert "csv_delimiter" in sheaf.run("read", "a.csv", "--csv-delimiter", "x", status=2).err


def test_xlsx_is_an_excel_table_with_fitted_columns(sheaf):
    sheaf.write("a.csv", f'id,"a ""b"" & c"\n1,{"x" * 30}\n2,y\n')
    sheaf.run("read", "a.csv", "-o", "out.xlsx")
    sheet = sheet_of(sheaf.folder / "out.xlsx")
    (table,) = sheet.tables.values()
    assert (table.ref, table.autoFilter.ref, table.column_names) == ("A1:B3", "A1:B3", ["id", 'a "b" & c'])
    assert [sheet.column_dimensions[letter].width for letter in "AB"] == [12, 32]
