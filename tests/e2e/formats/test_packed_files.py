"""gzip files, zip archives and standard input, and the files that a wildcard passes over."""

import gzip
import subprocess

from refreshing import codes
from table_cases import cases, error, fails, gives, notice
from workbooks import xlsx, zipped


def gz(text):
    return gzip.compress(text.encode(), mtime=0)


ONE, TWO = "n\n1\n", "n\n2\n"
ORIGIN = {"origin_columns": ["_file"]}
MANY = "n\n" + "".join(f"{n}\n" for n in range(200_000))


@cases(
    gives("gzip", {"a.tsv.gz": gz("n\tm\n1,5\t2\n")}, {"n": [1.5], "m": [2], "_file": ["a.tsv.gz"]}, **ORIGIN),
    gives("gzip in two members", {"a.csv.gz": gz(MANY) + gz("7\n")}, {"n": [*range(200_000), 7]}),
    gives("already unpacked by a browser", {"a.csv.gz": ONE}, {"n": [1]}),
    fails("cut off", {"a.csv.gz": gz(MANY)[:-4]}, error("truncated_file")),
    fails("a wrong checksum", {"a.csv.gz": gz(ONE)[:-8] + bytes(8)}, error("damaged_file")),
    gives(
        "zip",
        {"d.zip": zipped({"in/b.xlsx": xlsx([["n"], [2]]), "città.csv": ONE, "__MACOSX/._a.csv": "x", "in/": ""})},
        {"n": [1, 2], "_file": ["d.zip/città.csv", "d.zip/in/b.xlsx"]},
        **ORIGIN,
    ),
    gives(
        "settings know the files within",
        {"d.zip": zipped({"a.csv": "Title\n" + ONE, "b.csv": TWO, "c.csv": "x", "read me.txt": "x"})},
        {"n": [1, 2]},
        notice("files_passed_over", "read me.txt"),
        exclude=["c.csv"],
        overrides=[{"path": "d.zip/a.csv", "skip_header_lines": 1}],
    ),
    gives("alone", {"d.zip": zipped({"export.txt": ONE})}, {"n": [1]}),
    gives("a copy within", {"d.zip": zipped({"a.csv": ONE, "a (1).csv": ONE})}, {"n": [1]}, notice("copy_left_out")),
    fails("a bad file within", {"d.zip": zipped({"a.csv": 'n\n"1\n'})}, error("unclosed_quote", file="d.zip/a.csv")),
    fails("an archive within", {"d.zip": zipped({"e.zip": zipped({"a.csv": ONE})})}, error("no_files", "e.zip")),
    gives("a wildcard for archives", {"a.zip": zipped({"a.csv": ONE})}, {"n": [1]}, paths=["*.zip"]),
    gives(
        "passed over",
        {"a.csv": ONE, "b.csv.gz": gz(TWO), "c.pdf": "x", "Thumbs.db": "x", "d.txt": "x"},
        {"n": [1]},
        notice("files_passed_over", "b.csv.gz", "unpack", count=2),
        paths=["*"],
        exclude=["d.txt", "out.parquet*"],
    ),
    gives(
        "unpack",
        {"a.csv": gz(ONE), "b.xlsx": [["n"], [2]], "c.zip": zipped({"c.csv": "n\n3\n"})},
        {"n": [1, 2, 3]},
        unpack=True,
    ),
    fails(
        "too large once unpacked",
        {"a.csv.gz": gz("n\n" * 9999), "b.zip": zipped({"b.csv": "n\n" * 9999})},
        error("limit_exceeded", "LIMITS__MAX_FILE_BYTES", file="a.csv.gz"),
        error("limit_exceeded", "LIMITS__MAX_FILE_BYTES", file="b.zip/b.csv"),
        env={"LIMITS__MAX_FILE_BYTES": "5000"},
    ),
    fails("a bomb", {"a.csv.gz": lambda: gzip.compress(bytes(70 << 20))}, error("limit_exceeded", "INFLATION_RATIO")),
)
def test_packed_files(sheaf, case):
    case.through_read(sheaf)


def test_standard_input(sheaf):
    assert sheaf.run("read", "-", "--to", "jsonl", stdin="a;b\n1,5;x\n").lines == [{"a": 1.5, "b": "x"}]
    for content in (xlsx([["n"], [1]]), gz(ONE), zipped({"a.csv": ONE})):
        with sheaf.start("read", "-", "--to", "csv", stdin=subprocess.PIPE) as process:
            assert process.communicate(content)[0].split() == [b"n", b"1"]
    assert "standard input" in sheaf.run("read", "-", status=1).err
    limit = {"LIMITS__MAX_FILE_BYTES": "3"}
    assert "LIMITS__MAX_FILE_BYTES" in sheaf.run("read", "-", stdin=ONE, env=limit, status=1).err


def test_a_datasource_keeps_the_files_of_an_archive_apart(stock):
    stock.set(path="*.zip", mode="append")
    stock.files.put("1.zip", zipped({"a.csv": ONE, "b.csv": TWO}))
    stock.refresh()
    stock.files.put("1.zip", zipped({"a.csv": ONE, "b.csv": TWO + "3\n"}))
    stock.files.put("2.zip", zipped({"a.csv": "n\n4\n"}))
    assert codes(stock.refresh()) == []
    assert stock.rows("n", "_file") == [(1, "1.zip/a.csv"), (2, "1.zip/b.csv"), (3, "1.zip/b.csv"), (4, "2.zip/a.csv")]
    assert stock.refresh()["files"]["read"] == 0


def test_excluding_a_file_within_reads_the_archive_again(stock):
    stock.set(path="d.zip")
    stock.files.put("d.zip", zipped({"a.csv": ONE, "b.csv": TWO}))
    stock.refresh()
    stock.set(exclude=["b.csv"])
    stock.refresh()
    assert stock.rows("n") == [(1,)]
