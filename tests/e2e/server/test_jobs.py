"""The run queue of a real server: progress, cancelling, and every way in which a process can end."""

import contextlib
import os
import signal

from receivers import Webhook
from refreshing import codes
from serving import Server, named
from waiting import held_request, wait_for


@contextlib.contextmanager
def stuck_refresh(server, graph, stock):
    """Version 1 is published, and the refresh that would make version 2 is fetching its file."""
    stock.put("a.csv", "A,1")
    stock.set()
    stock.refresh()
    stock.put("a.csv", "A,2")
    with held_request(graph, "download") as begun:
        job = server.admin.post("/datasources/stock/refresh", {})
        assert begun.wait(60), server.log()
        yield job


def statuses(stock):
    return [run["status"] for run in reversed(stock.runs())]


def test_a_refresh_shows_its_progress_turns_others_away_and_can_be_cancelled(graph, shared_stock, server):
    with stuck_refresh(server, graph, shared_stock) as job:
        path = f"/jobs/{job['id']}"
        wait_for(lambda: server.admin.get(path)["progress"]["label"] == "file 1 of 1")
        assert codes(server.admin.post("/datasources/stock/refresh", {}, status=409)) == ["already_running"]
        assert codes(shared_stock.refresh(status=75)) == ["already_running"]
        server.user("vera", "VIEW").post(f"{path}/cancel", status=403)
        server.user("nino").get(path, status=404)
        assert server.admin.finish(server.admin.post(f"{path}/cancel"))["status"] == "cancelled"
    assert (statuses(shared_stock), shared_stock.rows("qty")) == (["succeeded", "cancelled"], [(1,)])
    # The command line can refresh while the server runs.
    assert shared_stock.refresh()["version"] == 2
    assert server.admin.get("/datasources/stock")["version"] == 2


def test_a_killed_child_fails_its_own_run_and_nothing_else(sheaf, graph, shared_stock, server):
    with Webhook() as hook:
        hook.add(sheaf)
        shared_stock.settings["notify"] = ["chat"]
        with stuck_refresh(server, graph, shared_stock) as job:
            os.kill(server.last_child(), signal.SIGKILL)
            assert codes(server.admin.finish(job)) == ["run_died"]
        assert (statuses(shared_stock), shared_stock.rows("qty")) == (["succeeded", "failed"], [(1,)])
        assert server.admin.finish(server.admin.post("/datasources/stock/refresh", {}))["version"] == 2
        wait_for(lambda: hook.events == ["failing", "well"])


def test_the_next_server_finishes_the_job_of_a_killed_one(graph, shared_stock, server):
    with stuck_refresh(server, graph, shared_stock) as job:
        server.stop(signal.SIGKILL)
        assert shared_stock.rows("qty") == [(1,)]
        assert server.start().admin.finish(job)["version"] == 2
    assert shared_stock.rows("qty") == [(2,)]


def test_a_second_server_takes_over_when_the_first_and_its_child_are_killed(sheaf, graph, shared_stock, server):
    with stuck_refresh(server, graph, shared_stock) as job:
        child = server.last_child()
        with Server(sheaf).start():
            server.process.send_signal(signal.SIGSTOP)
            os.kill(child, signal.SIGKILL)
            server.stop(signal.SIGKILL)
            wait_for(lambda: statuses(shared_stock) == ["succeeded", "failed", "succeeded"])
    assert server.start().admin.finish(job)["version"] == 2


def test_sigterm_stops_the_run_cleanly_and_leaves_the_job_waiting(graph, shared_stock, server):
    with stuck_refresh(server, graph, shared_stock) as job:
        assert server.stop() == 0
        assert statuses(shared_stock) == ["succeeded", "cancelled"]
        assert server.start().admin.finish(job)["version"] == 2


def test_a_job_that_keeps_being_interrupted_is_given_up(graph, shared_stock, server):
    graph.fault(
        "download", before=lambda: os.kill(server.last_child(), signal.SIGTERM), stall=0.1, drop=True, times=None
    )
    shared_stock.put("a.csv", "A,1")
    shared_stock.set()
    assert codes(server.admin.finish(server.admin.post("/datasources/stock/refresh", {}))) == ["run_abandoned"]
    assert statuses(shared_stock) == ["cancelled"] * 3


def test_jobs_wait_for_a_free_place_but_previews_do_not(sheaf, graph, shared_stock, unstarted_server):
    server = unstarted_server.start(env={"SERVER__MAX_RUNS": "1"})
    rita = server.user("rita", "RUN", "CONNECT")
    with stuck_refresh(server, graph, shared_stock):
        checks = [rita.post("/datasources/stock/check", {}) for _ in range(20)]
        assert codes(rita.post("/datasources/stock/check", {}, status=None)) == ["too_many_jobs"]
        settings = {"connection": "sharepoint", "path": "*.csv"}
        preview = server.admin.finish(server.admin.post("/previews", {"name": "new", "settings": settings}))
        assert preview["first_rows"][0]["qty"] == 2
        assert [job["status"] for job in rita.get("/jobs")["items"]] == ["running"] + ["queued"] * 20
        for check in checks[1:]:
            assert rita.post(f"/jobs/{check['id']}/cancel")["status"] == "cancelled"
        # Rights are checked again when a job starts.
        sheaf.run("grant", "remove", "CONNECT", "/", "--user", "rita")
    assert codes(rita.finish(checks[0])) == ["forbidden"]


def test_a_file_sent_to_the_server_takes_edit_and_is_read_by_a_child(sheaf, server):
    sheaf.run("folder", "add", "Finance")
    path = named("datasources", "Finance/budget", "/upload")
    server.user("rita", "RUN").put(path, b"eur\n1\n", file="b.csv", status=403)
    edda = server.user("edda", "EDIT", folder="Finance")
    edda.put(path, b"eur\n1\n", file="b.csv", settings={"connection": "inbox"}, status=400)
    edda.put(path, b"eur\n1\n", file="..", status=400)
    job = edda.put(path, b"eur\n007\n", file="C:\\Users\\edda\\b.csv", settings={"column_types": {"eur": "text"}})
    assert edda.finish(job)["version"] == 1
    assert sheaf.table("budget").select(["eur", "_file"]).to_pylist() == [{"eur": "007", "_file": "b.csv"}]


def test_an_upload_never_replaces_a_file_that_waits_to_be_read(sheaf, graph, shared_stock, unstarted_server):
    server = unstarted_server.start(env={"SERVER__MAX_RUNS": "1"})
    with stuck_refresh(server, graph, shared_stock):
        job = server.admin.put("/datasources/budget/upload", b"eur\n1\n", file="b.csv")
        server.admin.put("/datasources/budget/upload", b"eur\n2\n", file="b.csv", status=409)
    server.admin.finish(job)
    assert sheaf.table("budget")["eur"].to_pylist() == [1]
