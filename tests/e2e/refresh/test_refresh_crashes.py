"""Whatever stops a refresh, at whichever step, the datasource serves the whole old table or the whole new one."""

import itertools
import shutil
import signal

import pytest
from program import read_parquet, rows_of
from refreshing import codes, with_fault
from workbooks import xlsx

OLD = [("A", 1), ("B", 2), ("C", 3)]
NEW = [("A", 1), ("B", 2), ("C", 30), ("D", 4)]


def rows_in(path):
    return rows_of(read_parquet(path), "code", "qty")


def each_step(stock, shim, fault):
    """Runs the same refresh from the same start, with the fault one step later each time, until it comes too late."""
    sheaf = stock.sheaf
    start = shutil.copytree(sheaf.home, sheaf.folder / "start", symlinks=True)
    for step in itertools.count(1):
        env = with_fault(shim, fault, step)
        result = sheaf.run("refresh", "stock", "--json", env=env, status=None)
        if "shim: hit" not in result.err:
            assert result.status == 0 and step > 20
            return
        yield result
        shutil.rmtree(sheaf.home)
        shutil.copytree(start, sheaf.home, symlinks=True)


@pytest.fixture
def changed(stock):
    """A table whose first rows exist nowhere else, and whose next refresh replaces rows and removes old files."""
    stock.set(mode="append_by_key", keys=["code"], keep_versions=1)
    stock.put("a.csv", "A,1", "B,2")
    stock.refresh()
    stock.put("b.csv", "C,3")
    stock.refresh()
    stock.files.delete("a.csv")
    stock.put("b.csv", "C,30", "D,4")
    return stock


def recover(stock):
    """Whether the troubled run had published, going by the next one, which must leave everything right."""
    report = stock.refresh()
    assert report["version"] == 3 and rows_in(stock.folder / "current.parquet") == NEW
    assert len(list(stock.folder.glob("run-*.parquet"))) == 2  # The kept version, and the one just replaced.
    assert not [path for path in stock.folder.iterdir() if path.suffix not in (".parquet", ".json", "")]
    return report["status"] == "unchanged"


@pytest.mark.embedded
def test_kill_at_every_step(changed, shim):
    published = []
    for result in each_step(changed, shim, "kill"):
        assert result.status == -signal.SIGKILL
        assert rows_in(changed.folder / "current.parquet") in (OLD, NEW)
        served = changed.rows("code", "qty")
        published.append(recover(changed))
        assert served == (NEW if published[-1] else OLD)
    assert published == sorted(published) and set(published) == {False, True}, "one commit point"


def errors_of(result):
    """After the run's report comes another if the catalog cannot even be read, to find the flows that follow."""
    return {each["code"] for line in result.lines for each in line["findings"] if each["severity"] == "error"}


@pytest.mark.parametrize("fault", ["full", "once"])
@pytest.mark.embedded
def test_no_room_at_every_step(changed, shim, fault):
    failures = 0
    for result in each_step(changed, shim, fault):
        served = rows_in(changed.folder / "current.parquet")
        if result.status == 0:
            assert served == NEW or "stable_path_behind" in codes(result.json)
        else:
            failures += 1
            assert (result.status, served) == (1, OLD)
            # With "once" a sync or a removal can fail too, and SQLite does not always keep the reason.
            assert errors_of(result) == {"disk_full"} or (fault, errors_of(result)) == ("once", {"catalog_failed"})
        assert recover(changed) == (result.status == 0)
    assert failures > 20


def test_no_room_at_every_step_of_a_download_that_widens_a_column(sheaf, shared_stock, shim):
    """It has the writes that the one above lacks: a token, spooled downloads, and a last pass that casts."""
    shared_stock.set(path="*.xlsx")
    shared_stock.files.put("a.xlsx", xlsx([["code", "qty"], ["A", 1]]))
    shared_stock.refresh()
    shared_stock.files.put("b.xlsx", xlsx([["code", "qty"], ["B", 2.5]]))
    stable = sheaf.path("stock")
    for step in itertools.count(1):
        # Each time from the same start, as far as the order of the steps goes.
        for table in ("access_tokens", "runs WHERE number > 1"):
            sheaf.ask(f"DELETE FROM {table}")
        result = sheaf.run("refresh", "stock", "--json", env=with_fault(shim, "full", step), status=None)
        if result.status == 0:
            break
        assert (result.status, errors_of(result)) == (1, {"disk_full"}), result.err
        assert "Free some space" in result.err
        assert rows_in(stable) == [("A", 1)]
    assert step > 8 and shared_stock.rows("qty") == [(1,), (2.5,)]


@pytest.mark.embedded
def test_a_full_disk_still_serves_the_table(changed, shim):
    full = with_fault(shim, "full", 1)
    assert codes(changed.refresh(env=full, status=1)) == ["disk_full"]
    assert changed.sheaf.run("export", "stock", env=full).out.count("\n") == 1 + len(OLD)


@pytest.mark.both_forms
def test_a_second_refresh_is_refused_while_one_runs(shared_stock, stalled):
    assert shared_stock.runs()[0]["status"] == "running"
    report = shared_stock.refresh(status=75)
    assert (codes(report), report["retry"], report["version"]) == (["already_running"], True, 1)
    shared_stock.sheaf.run("rollback", "stock", 1, status=75)
    assert shared_stock.rows("qty") == [(1,)]
    stalled.release()
    assert stalled.wait(60) == 0
    assert shared_stock.rows("qty") == [(2,)]


@pytest.mark.both_forms
def test_a_dead_run_is_marked_failed(shared_stock, stalled):
    stalled.kill()
    stalled.wait()
    stalled.release()
    dead = shared_stock.runs()[0]
    assert (dead["status"], codes(dead), dead["finished_at"]) == ("failed", ["run_died"], None)
    assert shared_stock.refresh()["version"] == 2


def test_an_interrupted_run_is_cancelled(shared_stock, stalled):
    stalled.send_signal(signal.SIGINT)
    assert stalled.wait(60) == 130
    assert shared_stock.runs()[0]["status"] == "cancelled"
    assert shared_stock.rows("qty") == [(1,)]


def test_a_run_whose_settings_change_meanwhile_does_not_publish(shared_stock, stalled):
    shared_stock.set(column_types={"qty": "text"})
    stalled.release()
    assert stalled.wait(60) == 75
    assert codes(shared_stock.runs()[0]) == ["settings_changed"]
    shared_stock.refresh()
    assert shared_stock.rows("qty") == [("2",)]
