"""No user can keep the server from the others, and SQL ends with whoever asked for it."""

import contextlib
import json
import os
import select
import signal
from pathlib import Path

import pytest
from sql_tables import UNINTERRUPTIBLE, imported, set_up
from waiting import wait_for

pytestmark = pytest.mark.embedded


def parent_of(process):
    """None once the process has ended."""
    with contextlib.suppress(OSError):
        state, parent = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[:2]
        return None if state == "Z" else int(parent)
    return None


def children(parent):
    return [int(one) for one in os.listdir("/proc") if one.isdigit() and parent_of(one) == parent]


def await_sql(parent, count):
    """Gives the processes, once that many have loaded DuckDB."""

    def loaded():
        return [one for one in children(parent) if "libduckdb" in Path(f"/proc/{one}/maps").read_text()]

    wait_for(lambda: len(loaded()) >= count)
    return loaded()


@pytest.fixture
def begin(server):
    """Sends a request, and gives its connection without waiting for the reply."""
    with contextlib.ExitStack() as stack:

        def send(client, path, sql=None):
            connection = stack.enter_context(contextlib.closing(server.connect()))
            body = sql and json.dumps({"sql": sql}).encode()
            connection.request("POST" if sql else "GET", "/api/v1" + path, body, client.headers)
            return connection

        yield send


def answered(connections):
    sockets = select.select([connection.sock for connection in connections], [], [], 0)[0]
    return [connection for connection in connections if connection.sock in sockets]


def test_one_users_queries_leave_room_and_end_when_the_client_goes(server, begin):
    greedy, other = server.user("greta", "VIEW"), server.user("otto", "VIEW")
    # Two run and 64 wait, so one is refused.
    asked = [begin(greedy, "/query", UNINTERRUPTIBLE) for _ in range(67)]
    wait_for(lambda: answered(asked))
    (refused,) = answered(asked)
    assert refused.getresponse().status == 429
    assert len(await_sql(server.process.pid, 2)) == 2
    assert other.post("/query", {"sql": "select 1"})["rows"] == [["1"]]
    for connection in asked:
        connection.close()
    wait_for(lambda: len(children(server.process.pid)) <= 1)  # One idle process is kept.
    assert greedy.post("/query", {"sql": "select 2"})["rows"] == [["2"]]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_sql_ends_with_the_server(server, begin, how):
    begin(server.admin, "/query", UNINTERRUPTIBLE)
    (child,) = await_sql(server.process.pid, 1)
    assert server.stop(how) == (0 if how == signal.SIGTERM else -how)
    wait_for(lambda: parent_of(child) is None)


def test_a_killed_sql_process_fails_only_its_query(server, begin):
    asked = begin(server.admin, "/query", UNINTERRUPTIBLE)
    os.kill(*await_sql(server.process.pid, 1), signal.SIGKILL)
    if not select.select([asked.sock], [], [], 5)[0]:  # It was hit while idle between parsing and running.
        os.kill(*await_sql(server.process.pid, 1), signal.SIGKILL)
    assert json.load(asked.getresponse())["code"] == "sql_failed"
    assert server.admin.post("/query", {"sql": "select 1"})["rows"] == [["1"]]
    (idle,) = children(server.process.pid)
    os.kill(idle, signal.SIGKILL)
    # Its first thread can end before the others, and until they do it still looks alive to the server.
    wait_for(lambda: parent_of(idle) is None and len(list(Path(f"/proc/{idle}/task").glob("*"))) <= 1)
    assert server.admin.post("/query", {"sql": "select 2"})["rows"] == [["2"]]


@pytest.mark.parametrize("query", ["", "?sort=line"])
def test_stalled_downloads_wait_behind_each_other_and_hold_up_nobody_else(sheaf, server, begin, query):
    text = "line\n" + ("x" * 999 + "\n") * 24_000  # More than the sockets hold.
    set_up(sheaf, imported(sheaf, "long", text))
    greedy, other = server.user("greta", "VIEW"), server.user("otto", "VIEW")
    asked = [begin(greedy, "/datasources/long/rows.csv" + query) for _ in range(4)]
    wait_for(lambda: len(answered(asked)) >= 3)
    assert other.request("GET", "/datasources/long/rows.csv").body.count(b"x" * 999) == 24_000
    (waiting,) = set(asked) - set(answered(asked))
    answered(asked)[0].close()
    assert waiting.getresponse().read().count(b"x" * 999) == 24_000
