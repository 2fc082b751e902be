"""One user tries to take the whole server, and another must not notice."""

import contextlib
import http.client
import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from bench.context import PROGRAM, Context, folder_connection
from bench.measure import run
from bench.report import Target
from bench.server_load import Server, new_user, serving

COLUMNS, ROWS = 2000, 12_000
DOWNLOADS = 12
SECONDS = 30
GREEDY_SQL = [
    "with recursive t(n) as (select 1 union all select n from t) select count(*) from t",
    "select levenshtein(repeat('a', 400000 + range), repeat('b', 400000)) from range(1)",
    "select sum(a.range * b.range % 7) from range(10000000) a, range(10000000) b",
    "select length(lpad('x', 2000000000 + range::int, 'y')) from range(4)",
    "select list(range) from range(10000000000)",
    "select repeat('x', 20000000 + range) from range(1000)",
]


def load_tables(context: Context, env: dict[str, str]) -> None:
    scratch = context.scratch
    (scratch / "files").mkdir()
    chance = random.Random(1)
    with (scratch / "files/wide.csv").open("w") as wide:
        print(*(f"c{number}" for number in range(COLUMNS)), sep=",", file=wide)
        for _ in range(ROWS):
            print(",".join(map(str, chance.choices(range(1000), k=COLUMNS))), file=wide)
    (scratch / "files/narrow.csv").write_text("number\n" + "".join(f"{number}\n" for number in range(100_000)))
    datasources = [{"name": name, "connection": "files", "path": f"{name}.csv"} for name in ("wide", "narrow")]
    context.apply(folder_connection(scratch / "files"), datasources, env)
    run([PROGRAM, "refresh", "--all"], env)


def keep_asking(server: Server, sql: str, done: threading.Event) -> None:
    with contextlib.suppress(OSError, http.client.HTTPException), server.connect() as connection:
        while not done.is_set():
            server.send(connection, "/query", {"sql": sql})
            connection.getresponse().read()


def children_of(process: int) -> list[str]:
    children = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):  # The thread has ended.
            children += listing.read_text().split()
    return children


def slowest_answers(server: Server) -> tuple[float, float]:
    """In seconds, of `select 1` and of a page of rows."""
    queries: list[float] = []
    pages: list[float] = []
    end = time.monotonic() + SECONDS
    with server.connect() as connection:
        while time.monotonic() < end:
            queries.append(server.timed(connection, "/query", {"sql": "select 1"})[0])
            pages.append(server.timed(connection, f"/datasources/narrow/rows?offset={len(pages) * 100}")[0])
            time.sleep(0.25)
    return max(queries) / 1000, max(pages) / 1000


def crowd(context: Context) -> list[Target]:
    # With a short time limit, each of the six queries gets its turn.
    env = {"SHEAF_HOME": str(context.scratch / "home"), "LIMITS__MAX_SQL_SECONDS": "5"}
    env["SERVER__CLIENT_TIMEOUT_SECONDS"] = "600"
    load_tables(context, env)
    token = new_user("other", "VIEW", env)
    done = threading.Event()
    with (
        ThreadPoolExecutor(len(GREEDY_SQL)) as pool,
        serving(env, context.scratch / "server.log") as server,
        contextlib.ExitStack() as stalled,
    ):
        for number in range(DOWNLOADS):
            path = f"/datasources/wide/rows.{('csv', 'xlsx')[number % 2]}"
            server.send(stalled.enter_context(server.connect()), path)
        for sql in GREEDY_SQL:
            pool.submit(keep_asking, server, sql, done)
        query, page = slowest_answers(replace(server, token=token))
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[0]) / 1024
        children = children_of(server.process.pid)
        done.set()
        start = time.monotonic()
        server.process.terminate()
        server.process.wait()
        stopping = time.monotonic() - start
    left = sum(Path(f"/proc/{child}").exists() for child in children)
    return [
        Target("another user's `select 1` within 2 s", f"at most {query:.2f} s", query < 2),
        Target("their page of rows within 2 s", f"at most {page:.2f} s", page < 2),
        Target("the server under 400 MiB", f"at most {peak:.0f} MiB", peak < 400),
        Target("SIGTERM stops it within 5 s", f"{stopping:.2f} s", stopping < 5),
        Target("no child is left", f"{left} of {len(children)}", bool(children) and left == 0),
    ]
