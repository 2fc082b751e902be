"""Two servers and three workers, each on a machine of its own, are killed and paused at random while schedules fire."""

import contextlib
import ctypes
import datetime as dt
import errno
import json
import os
import random
import signal
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest
from program import INBOX, read_parquet

ROLES = [["serve", "--port", 0]] * 2 + [["worker"]] * 3
TABLES = 10
ROWS = 50  # That each minute adds to each table.
LEASE = 3
START = dt.datetime(2030, 1, 1, 0, 0, 10, tzinfo=dt.UTC)


def send(handle, number):
    """By an open /proc/PID, which can never reach another process that has got the same ID. It may have ended."""
    pidfd_send_signal = 424  # On every architecture. conda-forge's Python is built without it.
    if ctypes.CDLL(None, use_errno=True).syscall(pidfd_send_signal, handle, number, None, 0) != 0:
        assert ctypes.get_errno() == errno.ESRCH


class Machines:
    def __init__(self, sheaf, chance):
        self.sheaf, self.chance = sheaf, chance
        self.paused = []  # When to wake each, and its handle.
        self.harm = Counter()
        self.processes = [self.start(number) for number in range(len(ROLES))]

    def start(self, number):
        env = {"SHEAF_HOME": str(self.sheaf.folder / f"machine-{number}"), "SERVER__MAX_RUNS": "1"}
        with (self.sheaf.folder / "machines.log").open("ab") as log:
            return self.sheaf.start(*ROLES[number], env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def runs_of(self, process):
        ids = []
        for path in Path(f"/proc/{process.pid}/task").glob("*/children"):
            with contextlib.suppress(OSError):
                ids += map(int, path.read_text().split())
        return ids

    def strike(self):
        """Kills or pauses one that is at work: its run, itself without its run, or both."""
        busy = [(process, runs) for process in self.processes if (runs := self.runs_of(process))]
        if not busy:
            return False
        process, runs = self.chance.choice(busy)
        how, whom = self.chance.choice(["kill", "pause"]), self.chance.choice(["run", "parent", "machine", "machine"])
        until = time.monotonic() + self.chance.choice([0.3, LEASE + 1, 3 * LEASE])
        for victim in {"run": runs, "parent": [process.pid], "machine": [process.pid, *runs]}[whom]:
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                handle = os.open(f"/proc/{victim}", os.O_DIRECTORY)
                self.paused.append((until, handle))
                send(handle, signal.SIGKILL if how == "kill" else signal.SIGSTOP)
        self.harm[f"{how} {whom}"] += 1
        return True

    def wake(self, now):
        for until, handle in [each for each in self.paused if each[0] <= now]:
            self.paused.remove((until, handle))
            send(handle, signal.SIGCONT)
            os.close(handle)

    def mend(self):
        self.wake(time.monotonic())
        for number, process in enumerate(self.processes):
            if process.poll() is not None:
                assert process.returncode in (-signal.SIGKILL, 75), (self.sheaf.folder / "machines.log").read_text()
                self.processes[number] = self.start(number)

    def close(self):
        self.wake(float("inf"))
        for process in self.processes:
            process.terminate()
        for process in self.processes:
            process.wait(60)


def minute_in(path):
    """The last minute whose file the table holds. It must have each row of each file until then, once."""
    numbers = read_parquet(path)["number"].to_pylist()
    assert numbers == list(range(len(numbers))) and len(numbers) % ROWS == 0
    return len(numbers) // ROWS - 1


@pytest.mark.cluster
def test_each_firing_runs_once_and_every_table_stays_whole(request, sheaf):
    wanted = 500 if request.config.getoption("cluster") else 20
    chance, cluster = random.Random(1), sheaf.cluster()

    def deliver(minute):
        rows = "".join(f"{number},x\n" for number in range(minute * ROWS, (minute + 1) * ROWS))
        sheaf.write("draft", "number,note\n" + rows).rename(sheaf.folder / f"inbox/{minute:04}.csv")
        cluster.stop_clock_at(START + dt.timedelta(minutes=minute))

    (sheaf.folder / "inbox").mkdir()
    deliver(0)
    settings = {"connection": "inbox", "path": "*.csv", "mode": "append", "schedule": "* * * * *", "keep_versions": 2}
    tables = [{"name": f"t{number}", **settings} for number in range(TABLES)]
    sheaf.apply([INBOX], tables)
    sheaf.run("refresh", "--all")
    folders = {id_: cluster.storage / "datasources" / id_ for (id_,) in sheaf.ask("SELECT id FROM datasources")}
    seen = dict.fromkeys(folders, 0)
    sheaf.env["CATALOG__LEASE_SECONDS"] = str(LEASE)
    completed = "SELECT job, id FROM runs WHERE job <> '' AND status IN ('succeeded', 'unchanged')"
    outcomes, minute = Counter(), 0

    with contextlib.closing(Machines(sheaf, chance)) as machines:
        while len(sheaf.ask(completed)) < wanted:
            minute += 1
            assert minute <= 2 * wanted / TABLES, f"too many firings come to nothing: {outcomes}"
            sheaf.ask("DELETE FROM jobs")
            deliver(minute)
            strikes, next_strike, deadline = 3, 0, time.monotonic() + 240
            while len(jobs := sheaf.ask("SELECT id, datasource_id, report FROM jobs")) < TABLES or not all(
                report for _, _, report in jobs
            ):
                assert time.monotonic() < deadline, jobs
                machines.mend()
                if strikes and time.monotonic() > next_strike and chance.random() < 0.3 and machines.strike():
                    strikes, next_strike = strikes - 1, time.monotonic() + chance.random()
                # As Spark would, at any time. A stale worker would take a table back.
                id_ = chance.choice(sorted(folders))
                before, seen[id_] = seen[id_], minute_in(folders[id_] / "current.parquet")
                assert seen[id_] >= before
                time.sleep(0.15)

            assert sorted(id_ for _, id_, _ in jobs) == sorted(folders), "one job for each firing"
            runs_of_job = Counter(job for job, _ in sheaf.ask(completed))
            assert set(runs_of_job.values()) <= {1}, "no firing runs twice"
            for job, id_, text in jobs:
                report = json.loads(text)
                errors = [each["code"] for each in report["findings"] if each["severity"] == "error"]
                outcomes[errors[0] if errors else "completed"] += 1
                if not errors:
                    assert runs_of_job[job] == 1 and report["rows"] == (minute + 1) * ROWS
                    ((snapshot,),) = sheaf.ask(
                        f"SELECT snapshot FROM versions WHERE datasource_id = '{id_}' ORDER BY number DESC LIMIT 1"
                    )
                    assert minute_in(folders[id_] / snapshot) == minute

    print(f"\n{minute * TABLES} firings: {dict(outcomes)}; {dict(machines.harm)}")
    print(dict(sheaf.ask("SELECT status, COUNT(*) FROM runs WHERE job <> '' GROUP BY status")))
    # A run whose own process is killed is not tried again, since its file may be the cause.
    assert set(outcomes) <= {"completed", "run_died", "run_abandoned"}
    assert outcomes["run_died"] <= machines.harm["kill run"] and machines.harm.total() >= minute
    for id_ in folders:
        published = f"datasource_id = '{id_}' AND status = 'succeeded'"
        runs = sheaf.ask(f"SELECT version, row_count FROM runs WHERE {published} ORDER BY number")
        versions, counts = zip(*runs, strict=True)
        assert list(versions) == list(range(1, len(runs) + 1)) and list(counts) == sorted(set(counts)), "in order"
    sheaf.run("doctor", "--deep")
