"""Histories in which a table could lose rows, or count them twice, without a word."""

import datetime as dt
import os
import time

import pytest
from refreshing import NOON, at, codes, finding
from store_files import SftpFiles
from workbooks import xlsx

DAY = dt.timedelta(days=1)


def load_and_delete(stock, name, *rows):
    stock.put(name, *rows)
    report = stock.refresh()
    stock.files.delete(name)
    return report


def test_old_content_under_a_new_name_is_a_new_file(any_stock):
    any_stock.set(mode="append_by_key", keys=["code"])
    for name, state in [("a.csv", "open"), ("b.csv", "closed"), ("c.csv", "open")]:
        load_and_delete(any_stock, name, f"1,{state}")
    assert any_stock.rows() == [(1, "open", "c.csv")]


def test_two_months_with_equal_rows_are_both_kept(stock):
    stock.set(mode="append")
    stock.put("january.csv", "rent,100", modified=NOON)
    stock.refresh()
    stock.files.delete("january.csv")
    load_and_delete(stock, "february.csv", "rent,100")
    assert stock.rows("_file") == [("january.csv",), ("february.csv",)]


def test_no_rename_is_inferred_across_variables(stock):
    stock.set(mode="append", path="{depot}.csv", variables={"depot": "modena, napoli"})
    stock.put("modena.csv", "A,1")
    stock.refresh()
    stock.files.move("modena.csv", "napoli.csv")
    assert "file_renamed" not in codes(stock.refresh())
    assert stock.rows("_param_depot") == [("modena",), ("napoli",)]


def test_last_months_file_made_into_this_months_leaves_last_months_rows(shared_stock):
    shared_stock.set(mode="append_by_key", keys=["_file"], path="{month}.csv", variables={"month": "03, 04"})
    shared_stock.put("03.csv", "A,1")
    shared_stock.refresh()
    shared_stock.files.move("03.csv", "04.csv")
    shared_stock.put("04.csv", "A,2")
    shared_stock.refresh()
    assert shared_stock.refresh()["status"] == "unchanged"
    assert shared_stock.rows() == [("A", 1, "03.csv"), ("A", 2, "04.csv")]


def test_a_rename_is_reported(any_stock):
    any_stock.set(mode="append")
    any_stock.put("a.csv", "A,1")
    any_stock.refresh()
    any_stock.files.move("a.csv", "b.csv")
    renamed = finding(any_stock.refresh(), "file_renamed")
    assert renamed["file"] == "b.csv" and "a.csv" in renamed["message"]
    assert any_stock.rows() == [("A", 1, "b.csv")]


@pytest.mark.parametrize("settings", [{"mode": "append"}, {"mode": "append_by_key", "keys": ["_file"]}])
def test_a_file_that_is_renamed_and_edited_does_not_count_twice(sheaf, stock, settings):
    stock.set(**settings)
    stock.put("a.csv", "A,1", "B,2", "C,3")
    stock.put("other.csv", "Z,9")
    stock.refresh()
    stock.files.delete("a.csv")
    stock.put("b.csv", "A,1", "B,2", "C,30")
    doubt = finding(stock.refresh(status=1), "possible_rename")
    assert doubt["file"] == "b.csv" and "a.csv" in doubt["message"]
    assert len(stock.rows()) == 4
    sheaf.run("datasource", "forget", "stock", "--file", "a.csv")
    stock.refresh()
    assert stock.rows("qty") == [(9,), (1,), (2,), (30,)]


@pytest.mark.parametrize("how", ["once", "always"])
def test_a_new_file_that_is_much_like_the_last_can_be_accepted(stock, how):
    stock.set(mode="append", accept_findings=["possible_rename"] if how == "always" else None)
    load_and_delete(stock, "a.csv", "A,1", "B,2", "C,3")
    stock.put("b.csv", "A,1", "B,2", "C,30")
    stock.refresh(*["--accept"] * (how == "once"))
    assert len(stock.rows()) == 6


def test_a_file_that_grows_adds_only_the_rest(any_stock):
    any_stock.set(mode="append")
    any_stock.put("b.csv", "Z,9")
    lines = ["A,1", "A,1", "C,3"]
    for added in [[], ["D,4"], ["E,5.5", "A,1"]]:
        lines += added
        any_stock.put("a.csv", *lines)
        any_stock.refresh()
    expected = [("A", 1), ("A", 1), ("C", 3), ("Z", 9), ("D", 4), ("E", 5.5), ("A", 1)]
    assert any_stock.rows("code", "qty") == expected
    any_stock.set(rename={"qty": "kg"})
    any_stock.refresh()
    assert any_stock.rows("code", "kg") == expected


def test_each_sheet_of_a_workbook_grows_by_itself(stock):
    stock.set(mode="append", path="*.xlsx", sheet="*")
    north, south = [["code", "qty"], ["A", 1]], [["code", "qty"], ["B", 2]]
    stock.files.put("a.xlsx", xlsx({"North": north, "South": south}))
    stock.refresh()
    stock.files.put("a.xlsx", xlsx({"North": [*north, ["C", 3]], "South": south}))
    stock.refresh()
    assert stock.rows("code", "_sheet") == [("A", "North"), ("B", "South"), ("C", "North")]


@pytest.fixture
def corrected(any_stock):
    """February has corrected January's key 1."""
    any_stock.set(mode="append_by_key", keys=["code"])
    any_stock.put("january.csv", "1,10", "2,20")
    any_stock.refresh()
    any_stock.put("february.csv", "1,11")
    any_stock.refresh()
    return any_stock


def test_an_edit_elsewhere_does_not_undo_a_correction(corrected):
    for qty in (21, 22):
        corrected.put("january.csv", "1,10", f"2,{qty}")
        assert finding(corrected.refresh(), "keys_stay_replaced")["count"] == 1
        assert corrected.rows() == [(1, 11, "february.csv"), (2, qty, "january.csv")]
    corrected.put("january.csv", "1,12", "2,22")
    corrected.refresh()
    assert corrected.rows() == [(1, 12, "january.csv"), (2, 22, "january.csv")]


def test_a_correction_outlasts_a_change_of_settings(corrected):
    corrected.set(column_types={"qty": "decimal(9,2)"})
    corrected.refresh()
    corrected.put("january.csv", "1,10", "2,21")
    corrected.refresh()
    assert corrected.rows("code", "qty") == [(1, 11), (2, 21)]


def test_an_edit_that_cannot_be_told_apart_is_refused(corrected):
    corrected.put("january.csv", "1,10,x", "2,20,y", header="code,qty,note")
    assert finding(corrected.refresh(status=1), "keys_in_doubt")["file"] == "january.csv"
    corrected.refresh("--accept")
    assert corrected.rows("qty") == [(10,), (20,)]


def test_many_corrections_outlast_an_edit_elsewhere(stock):
    stock.set(mode="append_by_key", keys=["code"])
    old = [f"{code},1" for code in range(1500)]
    stock.put("january.csv", *old, "-1,1")
    stock.refresh()
    stock.put("february.csv", *(f"{code},2" for code in range(1500)))
    stock.refresh()
    stock.put("january.csv", *old, "-1,5")
    stock.refresh()
    assert sum(qty for (qty,) in stock.rows("qty")) == 3005
    stock.put("january.csv", *old[1:], "0,7", "-1,5")
    assert codes(stock.refresh(status=1)) == ["keys_in_doubt"]


def test_of_two_new_files_the_one_modified_last_has_the_key(any_stock):
    any_stock.set(mode="append_by_key", keys=["code"])
    any_stock.put("january.csv", "1,10", "2,20", modified=NOON)
    any_stock.put("february.csv", "1,11", modified=NOON + DAY)
    any_stock.put("extra.csv", "2,19", modified=NOON)
    assert finding(any_stock.refresh(), "keys_in_several_files")["count"] == 2
    assert any_stock.rows() == [(1, 11, "february.csv"), (2, 20, "january.csv")]


def big_csv():
    return ("code,qty\n" + "".join(f"K{row},{1_000_000 + row}\n" for row in range(9000))).encode()


@pytest.mark.parametrize(
    ("cut", "stays_open"), [(65536, False), (big_csv().index(b"\n", 60000) + 1, True)], ids=["mid-line", "still open"]
)
def test_a_file_that_is_being_copied_waits(stock, cut, stays_open):
    stock.set()
    stock.put("a.csv", "A,1")
    content = big_csv()
    with open(stock.files.root / "b.csv", "wb", buffering=0) as copy:
        copy.write(content[:cut])
        if not stays_open:
            copy.close()
        os.utime(copy.name, (time.time() - 30,) * 2)
        assert finding(stock.refresh(), "file_deferred")["file"] == "b.csv"
        assert stock.rows("code") == [("A",)]
    stock.files.put("b.csv", content)
    stock.refresh()
    assert len(stock.rows()) == 9001


def test_a_copy_that_pauses_is_never_published_cut(sheaf, stock):
    stock.set()
    content = big_csv()
    stock.files.put("a.csv", content[:60001])
    with sheaf.start("refresh", "stock") as refresh:
        time.sleep(1)
        stock.files.put("a.csv", content)
        assert refresh.wait() == 0
    assert len(stock.rows()) == 9000


def test_an_upload_to_sftp_that_stalls_is_deferred(sheaf, sshd):
    files = SftpFiles(sshd)
    files.put("a.csv", b"code,qty\nA,1\n")
    files.put("b.csv", big_csv()[:65536], dt.datetime.now() - dt.timedelta(seconds=30))
    sheaf.apply([files.connection], [{"name": "stock", "connection": files.connection["name"], "path": "*.csv"}])
    report = sheaf.refresh("stock")
    assert (finding(report, "file_deferred")["file"], report["rows"]) == ("b.csv", 1)


@pytest.mark.parametrize(("age", "settings"), [(3600, {}), (0, {"settle_seconds": 0})])
def test_a_file_that_only_looks_unfinished_is_read(stock, age, settings):
    stock.set(**settings)
    stock.files.put("a.csv", b"code,qty\nA," + b"x" * (8192 - 11), dt.datetime.now() - dt.timedelta(seconds=age))
    assert codes(stock.refresh()) == []


@pytest.fixture
def ten_files(any_stock):
    any_stock.set()
    for number in range(10):
        any_stock.put(f"{number}.csv", f"A,{number}")
    any_stock.refresh()
    return any_stock


def test_files_that_go_or_are_emptied_are_reported(ten_files):
    ten_files.files.delete("0.csv")
    ten_files.put("1.csv")
    report = ten_files.refresh()
    assert "0.csv" in finding(report, "files_gone")["message"]
    assert "1.csv" in finding(report, "files_emptied")["message"]
    assert report["rows"] == 8


@pytest.mark.parametrize("how", ["deleted", "emptied"])
def test_losing_most_files_needs_accept(ten_files, how):
    for number in range(9):
        (ten_files.files.delete if how == "deleted" else ten_files.put)(f"{number}.csv")
    report = ten_files.refresh(status=1)
    assert (report["status"], report["rows"], finding(report, "most_files_gone")["count"]) == ("refused", 10, 9)
    assert ten_files.refresh("--accept")["rows"] == 1


def test_one_file_may_replace_many(ten_files):
    for number in range(10):
        ten_files.files.delete(f"{number}.csv")
    ten_files.put("year.csv", *(f"A,{number}" for number in range(10)))
    assert ten_files.refresh()["rows"] == 10


def test_a_window_that_moves_on_needs_no_accept(stock, shim):
    stock.set(path="{day:dd}.csv", variables={"day": "today-3 .. today"})
    for day in (7, 8, 9):
        stock.put(f"{day:02}.csv", f"A,{day}")
    stock.refresh(env=at(shim, NOON))
    assert finding(stock.refresh(env=at(shim, NOON + 2 * DAY)), "files_left_path")["count"] == 2
    assert stock.rows("qty") == [(9,)]


def test_a_folder_link_that_leads_nowhere_needs_accept(stock):
    stock.set(path="*/*.csv")
    for path in ("east/a.csv", "west/a.csv", "mounts/north/a.csv"):
        stock.put(path, f"{path},1")
    (stock.files.root / "north").symlink_to("mounts/north")
    assert stock.refresh()["rows"] == 3
    stock.files.move("mounts/north", "mounts/away")
    assert finding(stock.refresh(status=1), "broken_link")["file"] == "north"
    assert stock.refresh("--accept")["rows"] == 2


@pytest.mark.parametrize(
    "path", [{"path": "{today:dd}.csv"}, {"path": "{day:dd}.csv", "variables": {"day": "today-1 .. today+1"}}]
)
def test_an_append_mode_catches_up_after_an_outage(any_stock, shim, path):
    any_stock.set(mode="append", **path)
    any_stock.put("10.csv", "A,10")
    any_stock.refresh(env=at(shim, NOON))
    for day in (11, 14, 30):
        any_stock.put(f"{day}.csv", f"A,{day}")
    assert finding(any_stock.refresh(env=at(shim, NOON + 9 * DAY)), "caught_up")["count"] == 2
    assert any_stock.rows("qty") == [(10,), (11,), (14,)]
