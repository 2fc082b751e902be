"""What only other files, or the last version, can show: copies, a sheet that moved, and unproved spellings."""

import datetime as dt

import pytest
from refreshing import codes, finding
from table_cases import cases, error, fails, gives, notice, warning
from workbooks import xlsx

ROWS = "n\n1\n2\n3\n"
OTHER = "n\n1\n2\n4\n"
COPIES = ("x (1)", "Copy of x", "x - Copy (2)", "x_v2", "X final", "x (Al's conflicted copy 2026-01-05)")
APRIL_3 = dt.date(2026, 4, 3)


@cases(
    *(
        gives(name, {"x.csv": ROWS, f"{name}.csv": ROWS + "\n"}, {"n": [1, 2, 3]}, notice("copy_left_out", "x.csv"))
        for name in COPIES
    ),
    *(fails(name, {"x.csv": ROWS, f"{name}.csv": OTHER}, error("copy_name", file=f"{name}.csv")) for name in COPIES),
    fails("two versions", {"x_v1.csv": ROWS, "x_v2.csv": OTHER}, error("copy_name", file="x_v2.csv")),
    gives("accepted", {"x.csv": ROWS, "x_v2.csv": OTHER}, {"n": [1, 2, 3, 1, 2, 4]}, accept_findings=["copy_name"]),
    *(
        gives(second, {first: ROWS, second: OTHER}, {"n": [1, 2, 3, 1, 2, 4]})
        for first, second in [("x.csv", "x_2.csv"), ("x (2025).csv", "x (2026).csv"), ("a/x.csv", "b/x_v2.csv")]
    ),
    fails("sent again", {"march.csv": ROWS, "resent.csv": ROWS}, error("duplicate_rows", "march.csv")),
    gives("two days", {"d01.csv": ROWS, "d02.csv": ROWS}, {"n": [1, 2, 3] * 2}, warning("duplicate_rows")),
)
def test_copies(sheaf, case):
    case.through_read(sheaf)


def test_a_copy_takes_the_place_of_its_original(stock):
    stock.set()
    for name in ("x.csv", "x (1).csv"):
        stock.files.put(name, ROWS)
    assert codes(stock.refresh()) == ["copy_left_out"]
    assert stock.rows("_file") == [("x.csv",)] * 3
    assert stock.refresh()["files"]["read"] == 0
    stock.files.put("x.csv", OTHER)
    assert "copy_name" in codes(stock.refresh(status=1))
    stock.files.delete("x.csv")
    stock.refresh()
    assert stock.rows("n", "_file") == [(n, "x (1).csv") for n in (1, 2, 3)]


@pytest.mark.parametrize("first", ["x.csv", "x (1).csv"])
def test_an_append_mode_takes_the_rows_of_a_copy_once(stock, first):
    stock.set(mode="append")
    for name in (first, *{"x.csv", "x (1).csv"} - {first}):
        stock.files.put(name, ROWS)
        stock.refresh()
    stock.refresh("--full")
    assert stock.rows("_file") == [(first,)] * 3
    stock.files.put("x_v2.csv", OTHER)
    assert "copy_name" in codes(stock.refresh(status=1))


def test_a_new_version_may_replace_rows_by_key(stock):
    stock.set(mode="append_by_key", keys=["code"])
    stock.put("x.csv", "a,1")
    stock.refresh()
    stock.put("x_v2.csv", "a,2")
    stock.refresh()
    assert stock.rows() == [("a", 2, "x_v2.csv")]


def test_the_sheet_that_moved(stock):
    stock.set(path="*.xlsx")
    stock.files.put("a.xlsx", xlsx({"Sheet1": [["n"], [1]]}))
    stock.refresh()
    stock.files.put("a.xlsx", xlsx({"Data": [["n"], [2]], "Notes": [["x"]]}))
    stock.refresh()
    for name in ("b.xlsx", "a.xlsx"):
        stock.files.put(name, xlsx({"Draft": [["n"], [9]], "Data": [["n"], [3]]}))
        doubts = [each for each in stock.refresh(status=1)["findings"] if each["code"] == "sheet_moved"]
        assert doubts[0]["file"] == name and doubts[0]["fixes"][0]["settings"] == {"sheet": "Data"}
    stock.files.delete("b.xlsx")
    stock.set(accept_findings=["sheet_moved"])
    stock.refresh()
    assert stock.rows("n") == [(9,)]


@cases(
    fails(
        "dates", {"a.csv": "d\n31/03/2026\n", "b.csv": "d\n03/04/2026\n"}, error("ambiguous_date", "dmy", file="b.csv")
    ),
    fails(
        "numbers",
        {"a.csv": "k;v\nx;1,5\n", "b.csv": "k;v\nx;2.500\n"},
        error("ambiguous_number", "a.csv", file="b.csv"),
    ),
    fails(
        "between commas",
        {"a.csv": 'k,v\nx,"1,5"\n', "b.csv": "k,v\nx,2.500\n"},
        error("ambiguous_number", file="b.csv"),
    ),
    gives(
        "each its own",
        {"a.csv": "d\n31/03/2026\n", "b.csv": "d\n03/31/2026\n"},
        {"d": [dt.date(2026, 3, 31)] * 2},
        warning("duplicate_rows"),
    ),
)
def test_a_file_that_proves_less_than_the_others(sheaf, case):
    case.through_read(sheaf)


def test_a_file_that_proves_less_than_its_last_version(stock):
    stock.set()
    stock.put("a.csv", "31/03/2026", header="day")
    stock.refresh()
    stock.put("a.csv", "03/04/2026", header="day")
    doubt = finding(stock.refresh(status=1), "ambiguous_date")
    assert "last version" in doubt["message"]
    stock.set(**doubt["fixes"][0]["settings"])
    stock.refresh()
    assert stock.rows("day") == [(APRIL_3,)]


def test_a_first_upload_saves_what_it_proves(sheaf):
    sheaf.run("upload", "sales", sheaf.write("march.csv", "day;eur\n31/03/2026;1,5\n"))
    sheaf.run("upload", "sales", sheaf.write("april.csv", "day;eur\n03/04/2026;2.500\n"))
    assert sheaf.table("sales").select(["day", "eur"]).to_pylist() == [{"day": APRIL_3, "eur": 2500}]
    assert "date_order: dmy" in sheaf.run("datasource", "show", "sales").out


def test_a_preview_and_a_proposal_say_what_the_files_prove(sheaf, stock):
    stock.set(path="other/*.csv")
    for folder in ("other", "sales"):
        stock.put(f"{folder}/a.csv", "31/03/2026", header="day")
    assert sheaf.run(
        "datasource", "add", "new", "--connection=inbox", "--path=other/*.csv", "--dry-run", "--json"
    ).json["proved"] == {"date_order": "dmy"}
    assert "date_order: dmy" in sheaf.run("discover", "inbox", "--format", "csv").out
