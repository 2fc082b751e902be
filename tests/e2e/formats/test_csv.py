"""How delimited text becomes fields."""

import csv
import io

import pytest
from workbook_cells import cap_memory, cells, refusal

TABLE = [{"name": "Zoë", "city": "Forlì"}, {"name": "Al", "city": "Rome"}]
TEXT = "name,city\nZoë,Forlì\nAl,Rome\n"


def read(sheaf, content, *flags, name="a.csv", **options):
    return sheaf.run("read", sheaf.write(name, content), "--to", "jsonl", *flags, preexec_fn=cap_memory, **options)


def grid(sheaf, content, name="a.csv"):
    """The texts of each row that has any."""
    rows = {}
    for cell, text in cells(sheaf, sheaf.write(name, content)).items():
        rows.setdefault(cell[1:], []).append(text)
    return list(rows.values())


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (TEXT.rstrip(), []),
        ("\ufeff" + TEXT.replace("\n", "\r\n") + "\x1a", []),
        ("name,city\rZoë,Forlì\r\n\nAl,Rome\n", []),
        (' name , "city" \n"Zoë",  Forlì\nAl  ,"Rome"', []),
        *[(TEXT.replace(",", delimiter), []) for delimiter in ";\t|"],
        ("\ufeffsep=~\r\n" + TEXT.replace(",", "~"), ["--header", "1"]),
        ('"sep=;"\n' + TEXT.replace(",", ";"), ["--header", "1"]),
        ("sep=;\n" + TEXT, ["--delimiter", ","]),
        (TEXT.replace(",", "¦"), ["--delimiter", "¦"]),
        (TEXT.replace(",", " "), ["--delimiter", " "]),
        *[(TEXT.replace(",", "\t"), ["--delimiter", spelling]) for spelling in ("\t", "\\t", "tab")],
        (TEXT.replace("Rome", "'Rome'"), ["--quote", "'"]),
        *[(TEXT.encode(name), ["--encoding", name]) for name in ("windows-1252", "latin1", "utf-16", "cp850")],
        (("\ufeff" + TEXT).encode("utf-16-le"), ["--encoding", "UTF-16LE"]),
        ("\ufeff" + TEXT, ["--encoding", "windows-1252"]),
        (b'"Export\xff; 1\r\n\n' + TEXT.encode(), ["--skip-header-lines", "2", "--header", "1"]),
        (TEXT.encode() + b'\n"2 rows\xff\n', ["--skip-footer-lines", "2"]),
    ],
)
def test_ways_to_save_the_same_table(sheaf, content, flags):
    result = read(sheaf, content, *flags)
    assert result.lines == TABLE
    assert "warning" not in result.err


def test_quoted_fields_keep_their_bytes(sheaf):
    content = 'a,b\n"x, ""y""","1\r\n2\r3\n"\n" edges ",5" disk\n"",""""\n'
    assert grid(sheaf, content) == [["a", "b"], ['x, "y"', "1\r\n2\r3\n"], [" edges ", '5" disk'], ['"']]


@pytest.mark.parametrize(
    ("content", "last_row"),
    [
        ("item;price\nnut;1,5\nbolt;2,5\n", ["bolt", "2,5"]),
        ("Stock, March\nitem;price\nnut;1,5\nbolt;2,5\n", ["bolt", "2,5"]),
        ("Stock; March\n\nBy: me\nAt: noon\nitem,tags\nnut,a;b\n", ["nut", "a;b"]),
        ("item;size, mm\nnut;1,5\nbolt;2\n", ["bolt", "2"]),
        ('item;"size, mm"\nnut;"1,5"\n', ["nut", "1,5"]),
        ("item\tprice\nnut, small\t1,5\n", ["nut, small", "1,5"]),
        ("note\nplain\nplain\neither|or\n", ["either|or"]),
        ('name\n"Smith, J"\n"Jones, K"\n', ["Jones, K"]),
    ],
)
def test_the_delimiter_is_the_one_that_divides_header_and_rows(sheaf, content, last_row):
    assert grid(sheaf, content)[-1] == last_row


def test_tsv_is_tab_separated_whatever_it_holds(sheaf):
    content = "a,b\tc\nd,e\tf\n"
    assert grid(sheaf, content, "a.tsv") == [["a,b", "c"], ["d,e", "f"]]
    assert read(sheaf, content, "--format", "tsv", name="a.txt").lines == [{"a,b": "d,e", "c": "f"}]


@pytest.mark.parametrize(
    ("content", "cause", "remedy"),
    [
        ("a,b;c\nx,y;z\n", "commas and semicolons each divide the lines", ["--delimiter", ";"]),
        ("Stock, March\nitem;size, mm\nnut;1,5\nbolt;2,5\n", "commas and semicolons", ["--delimiter", ";"]),
        (TEXT.encode("cp1252"), "line 2 holds bytes that are not utf-8", ["--encoding", "windows-1252"]),
        (TEXT.encode("utf-16"), "starts as utf-16 does", ["--encoding", "utf-16"]),
        ("a,b\nx,y\n".encode("utf-16-le"), "starts as utf-16le does", ["--encoding", "utf-16le"]),
        ('a,b\nx,y\nx,"y\nx,z\n', "opens a value on line 3 is not closed", ["--quote", "`"]),
        ('a,b\nx,"y\nx,"z"\n', "opens a value on line 2 is not closed", ["--quote", "`"]),
        ('a,b\n"Best" nut,y\n', "on line 2 goes on after its closing quote", ["--quote", "`"]),
    ],
)
def test_a_refusal_names_its_cause_and_the_setting_that_cures_it(sheaf, content, cause, remedy):
    message = read(sheaf, content, status=1).err
    assert cause in message
    assert remedy[0].removeprefix("--") in message
    assert len(read(sheaf, content, *remedy).lines[0]) == 2


def test_bytes_that_another_encoding_does_not_allow(sheaf):
    message = read(sheaf, b"a\nb\n\x81\n", "--encoding", "windows-1252", status=1).err
    assert "line 3 holds bytes that are not windows-1252" in message


@pytest.mark.parametrize(
    "flags",
    [
        ["--delimiter", ";\n"],
        ["--escape", "ab"],
        ["--negative-marks", "-"],
        ["--date-formats", "a=dd.mm"],
        ["--quote", "\n"],
        ["--delimiter", '"'],
        ["--encoding", "x"],
        ["--encoding", "ascii//IGNORE"],
    ],
)
def test_settings_that_cannot_work_are_usage_errors(sheaf, flags):
    assert flags[0].removeprefix("--").replace("-", "_") in read(sheaf, TEXT, *flags, status=2).err


def test_rows_are_numbered_as_a_spreadsheet_shows_them(sheaf):
    content = 'Export\nname\n"two\nlines"\n\nlast\n'
    rows = read(sheaf, content, "--skip-header-lines", "1", "--origin-columns", "_row").lines
    assert [row["_row"] for row in rows] == [3, 5]


def test_a_large_file_with_line_breaks_in_its_values(sheaf):
    rows = [{"id": row, "note": f'"{row}",\n' * (row % 5) + "end"} for row in range(60_000)]
    text = io.StringIO()
    writer = csv.DictWriter(text, ["id", "note"])
    writer.writeheader()
    writer.writerows(rows)
    assert read(sheaf, text.getvalue() + "footer\n", "--skip-footer-lines", "1").lines == rows


@pytest.mark.parametrize("start", [b"", b"a,b\n1,", b'a,b\n1,"'])
def test_a_line_of_a_gigabyte_is_refused(sheaf, start):
    """All but its start, which is past the limit on a row, is a hole that takes no room on the disk."""
    path = sheaf.write("a.csv", start + b"x" * (80 << 20))
    with path.open("r+b") as file:
        file.truncate(2**30)
    message = refusal(sheaf, path)
    path.unlink()
    assert f"line {2 if start else 1}" in message
    assert ("is not closed" if start.endswith(b'"') else "LIMITS__MAX_") in message


@pytest.mark.parametrize(("limit", "value"), [("COLUMNS", "2"), ("CELL_BYTES", "4"), ("ROW_BYTES", "9")])
def test_a_limit_is_named_with_its_line(sheaf, limit, value):
    message = refusal(sheaf, sheaf.write("a.csv", "a,b\n1,2,three,4\n"), env={f"LIMITS__MAX_{limit}": value})
    assert f"LIMITS__MAX_{limit}" in message
    assert "line 2" in message
