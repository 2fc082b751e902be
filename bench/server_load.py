"""One server with a large catalog: its latency beside large refreshes, its schedules and its memory."""

import http.client
import itertools
import json
import os
import random
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import data
from bench.context import PROGRAM, Context, folder_connection
from bench.measure import run
from bench.report import Target

DATASOURCES = 1000  # Each is refreshed once, which makes the runs over which memory must be flat.
SCHEDULES = 200
CLIENTS = 50
SECONDS = 20
PARTS = 5  # The large table is one file under this many names.
PAGES = 100
LARGE = ("large_a", "large_b")


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    token: str

    def connect(self) -> closing[http.client.HTTPConnection]:
        return closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=600))

    def send(self, connection: http.client.HTTPConnection, path: str, body: object = None) -> None:
        """With a body, it is a POST."""
        method, text = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        connection.request(method, "/api/v1" + path, text, {"Authorization": f"Bearer {self.token}"})

    def timed(self, connection: http.client.HTTPConnection, path: str, body: object = None) -> tuple[float, bytes]:
        """Milliseconds until the whole reply is there."""
        start = time.perf_counter()
        self.send(connection, path, body)
        response = connection.getresponse()
        reply = response.read()
        if response.status >= 400:
            raise SystemExit(f"{path}: {reply.decode()}")
        return (time.perf_counter() - start) * 1000, reply

    def ask(self, path: str, body: object = None) -> Any:
        with self.connect() as connection:
            return json.loads(self.timed(connection, path, body)[1])

    def refresh(self, name: str) -> None:
        job = self.ask(f"/datasources/{name}/refresh", {"full": True})
        while "report" not in job:
            time.sleep(0.1)
            job = self.ask(f"/jobs/{job['id']}")
        if job["status"] not in ("succeeded", "unchanged"):
            raise SystemExit(f"The refresh of {name} ended as {job['report']}")

    def mebibytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def new_user(name: str, capability: str, env: Mapping[str, str]) -> str:
    """Gives their token."""
    run([PROGRAM, "user", "add", name, "--no-password"], env)
    run([PROGRAM, "grant", "add", capability, "/", "--user", name], env)
    return str(json.loads(run([PROGRAM, "token", "add", "bench", "--user", name, "--json"], env))["token"])


@contextmanager
def serving(env: Mapping[str, str], log: Path) -> Iterator[Server]:
    token = new_user("clerk", "MANAGE", env)
    command = [str(PROGRAM), "serve", "--port", "0", "--json"]
    with (
        log.open("w") as errors,
        subprocess.Popen(command, env={**os.environ, **env}, stdout=subprocess.PIPE, stderr=errors) as process,
    ):
        try:
            assert process.stdout
            yield Server(process, int(json.loads(process.stdout.readline())["address"].rsplit(":")[-1]), token)
        finally:
            process.terminate()


def percentile_99(samples: list[float]) -> float:
    return statistics.quantiles(samples, n=100, method="inclusive")[-1]


def print_latencies(name: str, samples: list[float]) -> None:
    median, slow = statistics.median(samples), percentile_99(samples)
    print(f"| {name} | {len(samples)} | {median:.0f} | {slow:.0f} | {max(samples):.0f} |")


def declare(context: Context, names: list[str], env: Mapping[str, str]) -> None:
    scratch = context.scratch
    (scratch / "files").mkdir()
    (scratch / "files/small.csv").write_text("code,quantity\nA,1\nB,2\n")
    for number in range(PARTS):
        os.link(data.postgres_csv(), scratch / f"files/large_{number}.csv")
    datasources = [{"name": name, "connection": "files", "path": "large_*.csv"} for name in LARGE]
    datasources += [{"name": name, "connection": "files", "path": "small.csv"} for name in names]
    context.apply(folder_connection(scratch / "files"), datasources, env)


def many_runs(server: Server, names: list[str]) -> Target:
    sizes = []
    with ThreadPoolExecutor(4) as pool:
        for some in (names[: len(names) // 10], names[len(names) // 10 :]):
            list(pool.map(server.refresh, some))
            sizes.append(server.mebibytes())
    wanted = f"over {len(names):,} runs, memory within 5% of that after the first tenth"
    return Target(wanted, f"{sizes[0]:.1f} MiB, then {sizes[1]:.1f} MiB", sizes[1] < sizes[0] * 1.05)


def schedules_at_once(server: Server, names: list[str]) -> Target:
    due = (time.time() + 75) // 60 * 60
    cron = time.strftime("%M %H * * *", time.gmtime(due))
    entries = [{"name": name, "connection": "files", "path": "small.csv", "schedule": cron} for name in names]
    server.ask("/declarations", {"text": json.dumps({"datasources": entries})})
    time.sleep(max(0, due + 2 - time.time()))
    while server.ask("/jobs")["total"]:
        time.sleep(0.5)
    took = time.time() - due
    time.sleep(max(0, due + 62 - time.time()))  # A second firing would come within the same minute.
    runs = [[one["status"] for one in server.ask(f"/datasources/{name}/runs")["items"]] for name in names]
    once = runs.count(["unchanged", "succeeded"])
    return Target(
        f"{len(names)} schedules of one minute each run once", f"{once} did, in {took:.0f} s", once == len(names)
    )


def calls_beside_refreshes(server: Server, names: list[str]) -> Target:
    done = threading.Event()

    def keep_refreshing(name: str) -> None:
        while not done.is_set():
            server.refresh(name)

    def client(seed: int, pause: float) -> list[float]:
        chance, samples, end = random.Random(seed), list[float](), time.monotonic() + SECONDS
        with server.connect() as connection:
            for kind in itertools.count(seed):
                time.sleep(chance.uniform(0, 2 * pause))
                if time.monotonic() > end:
                    break
                page = f"/datasources?offset={chance.randrange(0, len(names), 100)}"
                paths = [page, f"/datasources/{chance.choice(names)}", "/jobs"]
                samples.append(server.timed(connection, paths[kind % 3])[0])
        return samples

    with ThreadPoolExecutor(len(LARGE) + CLIENTS) as pool:
        refreshes = [pool.submit(keep_refreshing, name) for name in LARGE]
        try:
            paced, unpaced = (
                [*itertools.chain(*pool.map(client, range(CLIENTS), [pause] * CLIENTS))] for pause in (1, 0)
            )
        finally:
            done.set()
        for refresh in refreshes:
            refresh.result()
    print_latencies(f"{CLIENTS} clients, each once a second", paced)
    print_latencies(f"{CLIENTS} clients with no pause", unpaced)
    slowest = percentile_99(paced)
    return Target("list and status calls under 100 ms at the 99th percentile", f"{slowest:.0f} ms", slowest < 100)


def pages(server: Server) -> Target:
    rows = server.ask(f"/datasources/{LARGE[0]}")["rows"]
    samples = []
    with server.connect() as connection:
        for offset in random.Random(1).sample(range(rows - 100), PAGES):
            took, reply = server.timed(connection, f"/datasources/{LARGE[0]}/rows?offset={offset}&limit=100")
            page = json.loads(reply)["rows"]
            if len(page) != 100 or int(page[0][0]) != offset % (rows // PARTS) + 1:
                raise SystemExit(f"The page at {offset} is wrong: it starts with {page[0]}.")
            samples.append(took)
    print_latencies("A page of 100 rows", samples)
    return Target(f"any page of {rows:,} rows under 200 ms", f"at most {max(samples):.0f} ms", max(samples) < 200)


def server_load(context: Context) -> list[Target]:
    env = {"SHEAF_HOME": str(context.scratch / "home"), "APP__TIMEZONE": "UTC"}
    names = [f"table_{number:04}" for number in range(DATASOURCES)]
    declare(context, names, env)
    with serving(env, context.scratch / "server.log") as server:
        server.ask("/datasources")
        idle = server.mebibytes()
        targets = [Target("idle under 100 MiB", f"{idle:.0f} MiB", idle < 100), many_runs(server, names)]
        targets.append(schedules_at_once(server, names[:SCHEDULES]))
        print("| Calls | Count | Median, ms | 99th percentile, ms | Most, ms |\n|---|--:|--:|--:|--:|")
        targets += [calls_beside_refreshes(server, names), pages(server)]
        print(f"\nAfter all of this the server holds {server.mebibytes():.0f} MiB.")
    return targets
