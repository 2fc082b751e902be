"""A refresh reads only what changed, and never mixes two versions of a file."""

import datetime as dt
import os
import resource

import duckdb
import pyarrow as pa
import pytest
from refreshing import NOON, at, codes, finding
from workbooks import xlsx

HOUR = dt.timedelta(hours=1)


def counts(report):
    return {name: count for name, count in report["files"].items() if count}


def downloads(graph):
    subjects = sorted(request.subject for request in graph.seen("download"))
    graph.requests.clear()
    return subjects


@pytest.fixture
def two_files(shared_stock, graph):
    shared_stock.set()
    shared_stock.put("a.csv", "A,1", modified=NOON)
    shared_stock.put("b.csv", "B,2", modified=NOON)
    shared_stock.refresh()
    graph.requests.clear()
    return shared_stock


def test_pyarrow_and_duckdb_read_the_snapshot_with_its_types(sheaf, stock):
    row = ["007", 4, 1.5, 12.34, True, dt.date(2026, 3, 31), dt.datetime(2026, 3, 31, 10, 30), dt.time(10, 30)]
    stock.files.put("a.xlsx", xlsx([["code", "qty", "kg", "eur", "ok", "day", "seen", "at"], row]), NOON)
    stock.set(path="*.xlsx", column_types={"eur": "decimal(12,2)"})
    stock.refresh()
    assert sheaf.table("stock").schema.types == [
        *(pa.string(), pa.int64(), pa.float64(), pa.decimal128(12, 2), pa.bool_(), pa.date32()),
        *(pa.timestamp("us"), pa.time64("us"), pa.string(), pa.timestamp("us", "UTC")),
    ]
    table = duckdb.read_parquet(str(sheaf.write("copy.parquet", sheaf.path("stock").read_bytes())))
    assert [str(kind) for kind in table.types] == [
        *("VARCHAR", "BIGINT", "DOUBLE", "DECIMAL(12,2)", "BOOLEAN", "DATE"),
        *("TIMESTAMP", "TIME", "VARCHAR", "TIMESTAMP WITH TIME ZONE"),
    ]
    assert table.select("code, qty, day, epoch(_file_modified_at)").fetchall() == [("007", 4, row[5], NOON.timestamp())]


GOOD = [["code", "qty"], ["B", 2]]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (xlsx([["Stock count"], [], *GOOD]), "row 3"),
        (xlsx([["code", "Code"], ["B", 2]]), "same name"),
        (xlsx([["code", None, "qty"], ["B", "x", 2]]), "B2"),
        (xlsx([["code", "qty"], ["B", dt.date(2026, 1, 1)]]), "a.xlsx"),
        (xlsx(GOOD)[:2000], "cut"),
    ],
    ids=["title", "repeated name", "missing name", "incompatible types", "cut off"],
)
def test_a_bad_workbook_is_named_and_leaves_the_snapshot(stock, content, words):
    stock.set(path="*.xlsx")
    stock.files.put("a.xlsx", xlsx([["code", "qty"], ["A", 1]]))
    stock.refresh()
    before = (stock.folder / "current.parquet").read_bytes()
    stock.files.put("b.xlsx", content)
    result = stock.sheaf.run("refresh", "stock", status=1)
    assert "b.xlsx" in result.err and words in result.err
    assert result.out == "stock: failed; version 1 stays\n"
    assert (stock.folder / "current.parquet").read_bytes() == before
    assert len(list(stock.folder.iterdir())) == 3


def test_a_run_reports_every_broken_file(stock):
    stock.set()
    for name in "abc":
        stock.put(f"{name}.csv", '"open')
    assert [each["file"] for each in stock.refresh(status=1)["findings"]] == ["a.csv", "b.csv", "c.csv"]


def test_unchanged_files_are_not_downloaded(two_files, graph):
    report = two_files.refresh()
    assert (report["status"], report["version"], downloads(graph)) == ("unchanged", 1, [])
    two_files.put("b.csv", "B,2.5")
    assert counts(two_files.refresh()) == {"matched": 2, "read": 1, "reused": 1}
    assert downloads(graph) == ["b.csv"]
    graph.library.move("a.csv", "c.csv")
    two_files.refresh()
    assert (downloads(graph), two_files.rows()) == ([], [("B", 2.5, "b.csv"), ("A", 1.0, "c.csv")])
    assert two_files.refresh("--full")["status"] == "unchanged"
    assert downloads(graph) == ["b.csv", "c.csv"]


def test_a_moved_tag_costs_one_download_and_no_version(two_files, graph):
    graph.library.touch("a.csv")
    assert [two_files.refresh()["status"] for _ in range(2)] == ["unchanged"] * 2
    assert downloads(graph) == ["a.csv"]


def test_old_dates_and_equal_sizes_hide_no_change(two_files, graph):
    two_files.put("c.csv", "C,3", modified=NOON.replace(year=2025))
    graph.library.edit("a.csv", "code,qty\nA,9\n", keep_time=True)
    two_files.refresh()
    assert two_files.rows("code", "qty") == [("A", 9), ("B", 2), ("C", 3)]


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [("1", "1.5"), ("12", "007"), ("2026-03-31", "2026-03-31 10:30"), ("", "true")],
)
def test_a_type_that_widened_narrows_again(sheaf, stock, narrow, wide):
    stock.set(origin_columns=["_row"])
    stock.put("a.csv", f"A,{narrow}", "", "B,")
    stock.refresh()
    first = sheaf.table("stock")
    stock.put("b.csv", f"C,{wide}")
    stock.refresh()
    assert sheaf.table("stock")["qty"].type != first["qty"].type
    stock.files.delete("b.csv")
    assert counts(stock.refresh()) == {"matched": 1, "reused": 1}
    assert sheaf.table("stock") == first


def test_the_sheets_of_a_workbook_are_reused(stock):
    stock.set(path="*.xlsx", sheet="Q*")
    stock.files.put("b.xlsx", xlsx({"Q1": [["code"], ["A"]], "Q2": [["qty", "CODE"], [2, "B"]]}))
    stock.refresh()
    stock.files.put("a.xlsx", xlsx({"Q3": [["Code"], ["C"]]}))
    assert stock.refresh()["files"]["reused"] == 1
    assert stock.rows("Code", "qty", "_sheet") == [("C", None, "Q3"), ("A", None, "Q1"), ("B", 2, "Q2")]


def test_a_name_that_is_not_utf8_is_refused(stock):
    stock.set()
    stock.put(os.fsdecode(b"citt\xe0.csv"), "A,1")
    assert codes(stock.refresh(status=1)) == ["bad_file_name"]


def test_a_column_that_only_reused_files_have_satisfies_its_setting(stock):
    stock.set(column_types={"note": "text"})
    stock.put("a.csv", "A,1,07", header="code,qty,note")
    stock.refresh()
    stock.put("b.csv", "B,2")
    stock.refresh()
    assert stock.rows("code", "note") == [("A", "07"), ("B", None)]
    stock.files.delete("a.csv")
    assert codes(stock.refresh(status=1)) == ["unknown_column", "files_gone"]


@pytest.mark.parametrize("mode", ["snapshot", "append"])
def test_a_listing_that_misses_a_file_deletes_no_rows(two_files, graph, mode):
    two_files.set(mode=mode)
    graph.library["a.csv"].unlisted = True
    report = two_files.refresh()
    assert (report["status"], codes(report), counts(report)) == ("unchanged", [], {"matched": 2, "reused": 2})


def test_a_moved_folder_is_named_in_the_error(shared_stock, graph):
    shared_stock.set(path="2026/*.csv")
    shared_stock.put("2026/a.csv", "A,1")
    shared_stock.refresh()
    graph.library.move("2026", "Archive/2026")
    assert "has moved to Archive/2026/a.csv" in finding(shared_stock.refresh(status=1), "no_files")["message"]


def version_of(qty):
    return "code,qty\n" + f"A,{qty}\n" * 2000


@pytest.mark.parametrize("others", [0, 40], ids=["asked by ID", "listed again"])
def test_a_file_replaced_during_its_download_is_fetched_once_more(shared_stock, graph, others):
    shared_stock.set()
    for number in range(others):
        shared_stock.put(f"other{number}.csv", f"B,{number}")
    graph.library.put("a.csv", version_of(1))
    mixed = graph.fault("download", "a.csv", during=lambda: graph.library.edit("a.csv", version_of(2)), mix=True)
    assert codes(shared_stock.refresh()) == [] and mixed.hits == 1
    assert [qty for code, qty in shared_stock.rows("code", "qty") if code == "A"] == [2] * 2000
    assert len(graph.seen("download", "a.csv")) == 2


def test_a_file_that_keeps_changing_is_deferred(two_files, graph):
    graph.library.put("a.csv", version_of(3))
    graph.library.put("new.csv", version_of(3))
    for name, first in (("a.csv", 4), ("new.csv", 14)):
        edit = lambda name=name, qty=iter(range(first, first + 5)): graph.library.edit(name, version_of(next(qty)))  # noqa: B008, E731
        graph.fault("download", name, times=None, during=edit, mix=True)
    report = two_files.refresh()
    assert counts(report) == {"matched": 3, "reused": 1, "stale": 1, "skipped": 1}
    kept, absent = (each["message"] for each in report["findings"])
    assert "keeps its 1 row from the version of 2026-03-10T12:00:00Z" in kept and "no rows from it yet" in absent
    assert two_files.rows("code", "qty") == [("A", 1), ("B", 2)]
    graph.clear_faults()
    assert counts(two_files.refresh()) == {"matched": 3, "read": 2, "reused": 1}


def test_a_file_deleted_before_its_download_is_left_out(two_files, graph):
    two_files.put("c.csv", "C,3")
    graph.fault("content", "c.csv", before=lambda: graph.library.delete("c.csv"))
    report = two_files.refresh()
    assert (report["status"], codes(report)) == ("unchanged", ["file_removed"])


def test_skip_keeps_a_broken_files_last_good_rows(two_files, graph):
    two_files.put("a.csv", '"open')
    two_files.refresh(status=1)
    two_files.set(on_error="skip")
    report = two_files.refresh()
    assert counts(report) == {"matched": 2, "reused": 1, "stale": 1}
    assert "2026-03-10T12:00:00Z" in finding(report, "file_skipped")["message"]
    assert two_files.rows("code") == [("A",), ("B",)]
    downloads(graph)
    assert finding(two_files.refresh(), "file_skipped")["known"] and downloads(graph) == []
    two_files.set(on_error="fail")
    two_files.refresh(status=1)


def test_lookback_rereads_files_whose_tags_lag(shared_stock, graph, shim):
    shared_stock.set(lookback_seconds=600)
    shared_stock.put("old.csv", "A,1", modified=NOON - HOUR)
    shared_stock.put("recent.csv", "B,2", modified=NOON - HOUR / 12)
    shared_stock.refresh(env=at(shim, NOON))
    graph.library["recent.csv"].content = b"code,qty\nB,7\n"
    graph.library["recent.csv"].hash = None
    assert counts(shared_stock.refresh(env=at(shim, NOON + HOUR))) == {"matched": 2, "read": 1, "reused": 1}
    assert shared_stock.rows("qty") == [(1,), (7,)]
    assert counts(shared_stock.refresh(env=at(shim, NOON + 2 * HOUR))) == {"matched": 2, "reused": 2}


def test_settle_defers_recent_files(stock, shim):
    stock.set(settle_seconds=300)
    stock.put("a.csv", "A,1", modified=NOON)
    assert codes(stock.refresh(env=at(shim, NOON), status=75)) == ["no_files_ready", "file_deferred"]
    stock.put("b.csv", "B,2", modified=NOON + HOUR)
    assert codes(stock.refresh(env=at(shim, NOON + HOUR))) == ["file_deferred"]
    assert stock.rows("code") == [("A",)]
    stock.refresh(env=at(shim, NOON + 2 * HOUR))
    assert stock.rows("code") == [("A",), ("B",)]


def test_new_findings_come_first_and_known_ones_are_one_line(sheaf, stock):
    stock.set()
    stock.put("a.csv", "A,1", "code,qty", "B,2")
    (code,) = codes(stock.refresh())
    stock.put("b.csv", "C,1", "code,qty", "D,2")
    result = sheaf.run("refresh", "stock", "--json")
    assert [(each["file"], each.get("known")) for each in result.json["findings"]] == [("b.csv", None), ("a.csv", True)]
    assert "b.csv" in result.err and "a.csv" not in result.err and "1 finding known" in result.err
    assert "a.csv" in sheaf.run("check", "stock").err
    stock.set(accept_findings=[{"code": code, "file": "a.csv"}])
    assert [each["file"] for each in stock.refresh()["findings"]] == ["b.csv"]
    stock.set(accept_findings=None)
    report = stock.refresh()
    assert (len(report["findings"]), report["files"]["read"]) == (2, 0)


def test_check_reads_everything_and_changes_nothing(sheaf, stock):
    stock.set(path="{depot}.csv", variables={"depot": "modena, napoli"})
    stock.put("modena.csv", "A,1")
    report = sheaf.run("check", "stock", "--json").json
    assert (report["status"], report["version"], report["rows"]) == ("succeeded", None, 1)
    assert (report["expansions"], codes(report)) == (["modena.csv", "napoli.csv"], ["missing_files"])
    assert stock.runs() == [] and not (sheaf.home / "datasources").exists()
    stock.refresh()
    assert sheaf.run("check", "stock").out.endswith("would change nothing; 1 row from 1 file (1 read)\n")
    stock.put("napoli.csv", '"open')
    sheaf.run("check", "stock", status=1)
    assert len(stock.runs()) == 1


def test_refresh_all_goes_on_and_a_failure_outranks_try_later(sheaf, stock, graph):
    stock.put("a.csv", "A,1")
    graph.fault("children", status=429, retry_after=9999, times=None)
    sheaf.apply(
        [stock.connection, graph.connection()],
        [
            {"name": "a", "connection": "sharepoint", "path": "*.csv"},
            {"name": "b", "connection": "inbox", "path": "*.xlsx"},
            {"name": "c", "connection": "inbox", "path": "*.csv"},
        ],
    )
    reports = sheaf.run("refresh", "--all", "--json", status=1).lines
    assert [(each["status"], "retry" in each) for each in reports] == [
        *(("failed", True), ("failed", False), ("succeeded", False))
    ]
    sheaf.run("refresh", "a", "c", status=75)
    assert [each["status"] for each in sheaf.run("refresh", "d", "c", "--json", status=1).lines] == [
        *("failed", "unchanged")
    ]
    sheaf.run("refresh", status=2)


def test_many_files_need_few_descriptors(stock):
    stock.set()
    for number in range(300):
        stock.put(f"{number}.csv", f"A,{number}")
    few = (64 + 4 * len(os.sched_getaffinity(0)),) * 2
    assert stock.refresh(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, few))["rows"] == 300
