"""The modes in which a table keeps rows that exist nowhere else, and paths whose dates move."""

import datetime as dt
from decimal import Decimal

import pytest
from refreshing import NOON, at, codes, finding
from workbooks import xlsx

MAY_31 = dt.datetime(2026, 5, 31, 12, tzinfo=dt.UTC)
DAY = dt.timedelta(days=1)


def count_path(depot, month):
    return f"Magazzino/Inventari/2026/inventario_{depot}_2026-{month:02}.xlsx"


def count(*rows):
    return xlsx({"Inventario": [["code", "qty"], *rows]})


@pytest.fixture
def monthly(shared_stock):
    shared_stock.set(
        path="Magazzino/Inventari/{month:yyyy}/inventario_*_{month:yyyy-MM}.xlsx",
        variables={"month": "today-3m .. today step 1m"},
        mode="append_by_key",
        keys=["_file"],
    )
    return shared_stock


def months(stock):
    return [(month.month, code, qty) for month, code, qty in stock.rows("_param_month", "code", "qty")]


@pytest.mark.parametrize("rename_changes_ctag", [False, True])
def test_monthly_counts_by_file(monthly, graph, shim, rename_changes_ctag):
    graph.switches.rename_changes_ctag = rename_changes_ctag
    library, may, june = graph.library, at(shim, MAY_31), at(shim, MAY_31 + DAY)
    library.put(count_path("modena", 1), count(["J", 1]))
    assert codes(monthly.refresh(env=may, status=1)) == ["no_files"]

    library.put(count_path("modena", 2), count(["F", 2]))
    library.put(count_path("modena", 4), count(["A", 4], ["B", 4]))
    library.put(count_path("modena", 5), count(["M", 5]))
    assert "month=2026-03" in finding(monthly.refresh(env=may), "missing_files")["message"]
    assert months(monthly) == [(2, "F", 2), (4, "A", 4), (4, "B", 4)]
    assert monthly.rows("_param_month")[0] == (dt.date(2026, 2, 1),)

    library.put(count_path("modena", 4), count(["A", 40]))
    assert monthly.refresh(env=june)["files"]["retained"] == 1
    assert months(monthly) == [(2, "F", 2), (4, "A", 40), (5, "M", 5)]

    library.move(count_path("modena", 4), count_path("napoli", 4))
    monthly.refresh(env=june)
    assert monthly.rows("_file") == [(count_path(*each),) for each in (("modena", 2), ("napoli", 4), ("modena", 5))]

    library.put(count_path("modena", 5), count())
    monthly.refresh(env=june)
    assert months(monthly) == [(2, "F", 2), (4, "A", 40)]

    monthly.set(missing_files="fail")
    assert finding(monthly.refresh(env=june, status=1), "missing_files")["severity"] == "error"


def test_a_deferred_file_is_taken_after_it_has_left_the_window(monthly, graph, shim):
    monthly.set(settle_seconds=600)
    graph.library.put(count_path("modena", 2), count(["F", 2]), modified=MAY_31)
    graph.library.put(count_path("modena", 3), count(["M", 3]), modified=NOON)
    assert "file_deferred" in codes(monthly.refresh(env=at(shim, MAY_31)))
    monthly.refresh(env=at(shim, MAY_31 + DAY))
    assert months(monthly) == [(3, "M", 3), (2, "F", 2)]


def test_only_a_successful_run_advances_last_refresh(stock, shim):
    stock.set(path="since_{last_refresh:dd}.csv", initial_last_refresh="2026-03-01T00:00:00Z", mode="append")
    stock.put("since_01.csv", "A,1")
    stock.refresh(env=at(shim, NOON))
    stock.refresh(env=at(shim, NOON + DAY), status=1)
    stock.put("since_10.csv", "B,2")
    stock.refresh(env=at(shim, NOON + 2 * DAY))
    assert stock.rows("_file") == [("since_01.csv",), ("since_10.csv",)]
    assert stock.sheaf.run("check", "stock", "--json", status=1).json["expansions"] == ["since_12.csv"]
    stock.sheaf.run("rollback", "stock", 1)
    assert stock.sheaf.run("check", "stock", "--json").json["expansions"] == ["since_10.csv"]


def test_an_equal_file_of_the_next_month_is_no_rename(stock, shim):
    stock.set(path="{today:MM}.csv", mode="append_by_key", keys=["_file"])
    for month in (3, 4):
        stock.put(f"{month:02}.csv", "A,1")
        stock.refresh(env=at(shim, NOON.replace(month=month)))
    assert stock.rows("_file") == [("03.csv",), ("04.csv",)]


def test_keys_are_groups_and_a_blank_key_is_its_own_files(stock):
    stock.set(mode="append_by_key", keys=["size"])
    stock.put("a.csv", "1,1", "1,2", ",3", "2,4", header="size,qty")
    repeated = finding(stock.refresh(), "repeated_keys")
    assert (repeated["count"], repeated["file"]) == (1, "a.csv") and "row 2" in repeated["message"]
    stock.put("b.csv", "1.0,10", ",30", "2.5,50", header="size,qty")
    assert codes(stock.refresh()) == ["blank_keys", "column_retyped", "blank_keys"]
    assert stock.rows("size", "qty", "_file") == [
        (None, 3, "a.csv"),
        (2, 4, "a.csv"),
        (1, 10, "b.csv"),
        (None, 30, "b.csv"),
        (2.5, 50, "b.csv"),
    ]
    assert stock.refresh("--full")["status"] == "unchanged"


def test_replaced_rows_stay_gone_and_a_copy_of_their_file_is_new(any_stock):
    any_stock.set(mode="append_by_key", keys=["code"])
    any_stock.put("a.csv", "A,tbc")
    any_stock.refresh()
    any_stock.put("b.csv", "A,1")
    any_stock.refresh()
    any_stock.files.move("a.csv", "c.csv")
    assert any_stock.refresh("--full")["status"] == "unchanged"
    any_stock.put("d.csv", "A,tbc")
    any_stock.refresh()
    assert any_stock.rows() == [("A", "tbc", "d.csv")]


def test_a_key_that_several_files_share_is_warned_of(stock):
    stock.set(path="{depot}_*.csv", variables={"depot": "modena"}, mode="append_by_key", keys=["_param_depot"])
    stock.put("modena_1.csv", "A,1")
    stock.refresh()
    stock.put("modena_2.csv", "B,2")
    assert finding(stock.refresh(), "file_replaced")["file"] == "modena_1.csv"
    assert stock.rows("code") == [("B",)]


def test_a_file_without_its_key_column_is_an_error(stock):
    stock.set(mode="append_by_key", keys=["code"])
    stock.put("a.csv", "A,1", header="codes,qty")
    assert 'Did you mean "codes"' in finding(stock.refresh(status=1), "missing_key")["remedy"]


@pytest.mark.parametrize(
    "settings",
    [{"mode": "append_by_key"}, {"keys": ["_param_month"]}, {"keys": ["_row"]}, {"tab": "x"}, {"keep_versions": 0}],
)
def test_settings_that_cannot_work_are_refused_on_saving(stock, settings):
    result = stock.set(status=2, **settings)
    assert ("keys" if "mode" in settings else next(iter(settings))) in result.err


def test_append_logs_each_change_once(any_stock):
    any_stock.set(mode="append")
    for qty in (1, 1, 2, 1):
        any_stock.put("a.csv", f"A,{qty}")
        any_stock.refresh()
    any_stock.files.move("a.csv", "b.csv")
    any_stock.refresh("--full")
    assert any_stock.rows("qty", "_file") == [(1, "b.csv"), (2, "b.csv"), (1, "b.csv")]


@pytest.fixture
def retained(any_stock):
    """old/a.csv is gone, and its row is kept."""
    any_stock.set(path="**/*.csv", mode="append_by_key", keys=["_file"])
    any_stock.put("old/a.csv", "A,1.25")
    any_stock.put("b.csv", "B,2.5")
    any_stock.refresh()
    any_stock.files.delete("old/a.csv")
    return any_stock


def test_a_vanished_file_keeps_its_rows_until_it_is_forgotten(sheaf, retained):
    report = retained.refresh()
    assert report["status"] == "unchanged"
    (fix,) = finding(report, "file_vanished")["fixes"]
    assert (fix["action"], fix["settings"]) == ("datasource forget", {"name": "stock", "file": "old/a.csv"})
    assert codes(sheaf.run("datasource", "forget", "stock", "--file", "x.csv", "--json", status=1).json) == [
        "unknown_file"
    ]
    assert sheaf.run("datasource", "forget", "stock", "--file", "A.csv").out == "stock: version 2, 1 row\n"
    report = retained.refresh()
    assert (report["status"], codes(report), retained.rows("code")) == ("unchanged", [], [("B",)])


def test_retained_rows_follow_a_rename_by_themselves(retained):
    retained.set(rename={"qty": "kg"})
    retained.refresh()
    assert retained.rows("kg") == [(2.5,), (1.25,)]


def test_a_change_that_retained_rows_cannot_follow_needs_accept(retained):
    retained.set(column_types={"qty": "decimal(9,1)"})
    report = retained.refresh(status=1)
    assert report["status"] == "refused" and "old/a.csv" in finding(report, "settings_need_accept")["message"]
    assert finding(retained.refresh("--accept", status=1), "kept_rows_do_not_fit")["file"] == "old/a.csv"
    retained.set(column_types={"qty": "decimal(9,2)"}, columns=["qty"])
    retained.refresh("--accept")
    assert retained.rows("qty") == [(Decimal("2.50"),), (Decimal("1.25"),)]
    assert retained.sheaf.table("stock").column_names == ["qty", "_file", "_file_modified_at"]
    assert retained.refresh()["status"] == "unchanged"


def test_a_file_that_comes_back_is_read_by_the_settings_of_the_day(any_stock):
    any_stock.set(mode="append")
    any_stock.put("a.csv", "A,1")
    any_stock.put("b.csv", "B,2")
    any_stock.refresh()
    any_stock.set(exclude=["a.csv"], columns=["code"])
    any_stock.refresh("--accept")
    any_stock.set(exclude=None, columns=None)
    any_stock.refresh()
    assert any_stock.rows("code", "qty") == [("A", 1), ("B", 2)]


def test_a_new_variable_needs_accept_for_retained_rows(retained):
    retained.set("--repoint", path="{depot}.csv", variables={"depot": "b"})
    assert "variables" in finding(retained.refresh(status=1), "settings_need_accept")["message"]
    retained.refresh("--accept")
    assert retained.rows("code", "_param_depot") == [("B", "b"), ("A", None)]
    assert retained.refresh()["status"] == "unchanged"


def test_leaving_an_append_mode_needs_accept(retained):
    retained.set(mode="snapshot")
    assert retained.refresh(status=1)["status"] == "refused"
    retained.refresh("--accept")
    assert retained.rows("code") == [("B",)]


def test_repoint_keeps_the_history_and_reads_everything_again(stock):
    stock.set()
    stock.put("a.csv", "A,1")
    stock.put("b.csv", "B,2")
    stock.refresh()
    assert "--repoint" in stock.set(path="a*.csv", status=1).err
    stock.set("--repoint", path="a*.csv")
    report = stock.refresh()
    assert (report["version"], report["files"]["read"], stock.rows("code")) == (2, 1, [("A",)])
    assert stock.diff()["files"] == [{"change": "removed", "file": "b.csv"}]


def test_files_that_move_to_another_connection_are_not_counted_twice(stock, graph):
    stock.set(mode="append")
    stock.put("a.csv", "A,1")
    stock.refresh()
    graph.library.put("Stock/a.csv", "code,qty\nA,1\n")
    stock.connection = graph.connection()
    stock.set("--repoint", connection="sharepoint", path="Stock/*.csv")
    stock.refresh()
    assert stock.rows() == [("A", 1, "Stock/a.csv")]


def test_a_google_tab_counts_as_one_file(sheaf, google):
    book = google.add_spreadsheet("Targets")
    tab = book.add_tab("By agent", [["code", "qty"], ["A", 1], ["B", 2]])
    declared = {"name": "stock", "connection": google.connection()["name"], "spreadsheet": book.id}
    sheaf.apply([google.connection()], [declared | {"mode": "append_by_key", "keys": ["code"]}])
    assert [sheaf.refresh("stock")["status"] for _ in range(2)] == ["succeeded", "unchanged"]
    tab.delete_rows(2, 2)
    tab.insert_rows(2, [["B", 20]])
    assert sheaf.refresh("stock")["files"]["read"] == 1
    assert sheaf.table("stock").to_pylist() == [{"code": "A", "qty": 1}, {"code": "B", "qty": 20}]
    assert sheaf.run("diff", "stock", "--json").json["cells"][0]["cell"] == "B2"
