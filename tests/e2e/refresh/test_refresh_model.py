"""Random histories of files and settings. After each step the table is what refresh_model.py predicts.

Many histories go side by side, as datasources of one home folder, so that a step costs a few processes in all.
"""

import datetime as dt
import itertools
import json
import os
import random
from collections import Counter
from dataclasses import replace

import pytest
from program import read_parquet
from refresh_model import Content, File, Model, NotPublished
from refreshing import NOON, at

SEED = os.environ.get("SHEAF_MODEL_SEED", "1")
STEPS = 10
NAMES = [f"{folder}/{name}.csv" for folder in ("in", "in", "in/sub", "archive") for name in "abcd"]
TOGGLES = {
    "on_error": "skip",
    "column_types": {"qty": "text"},
    "rename": {"serial": "batch"},
    "origin_columns": ["_file_name"],
    "exclude": ["sub"],
}


class History:
    def __init__(self, name, mode, stock, has_ids):
        self.name, self.store, self.random = name, stock.files, random.Random(f"{SEED} {mode} {name} {has_ids}")
        self.settings = {"name": name, "connection": stock.connection["name"], "path": f"{name}/in/**/*.csv"}
        self.settings["mode"] = mode
        if mode == "append_by_key":
            self.settings["keys"] = self.random.choice([["_file"], ["code"], ["_file", "code"]])
        if self.random.random() < 0.5:
            self.settings["on_error"] = "skip"
        self.files, self.contents, self.log = {}, [], []
        self.counter = itertools.count(1)
        self.model = Model(has_ids)
        self.is_away = False
        self.deletes_loaded_files = mode != "snapshot" and self.random.random() < 0.25
        self.has_loaded = False
        for path in self.random.sample(sorted(set(NAMES[:12])), 3):
            self.put(path, self.new_content())

    def new_content(self, kinds=("1", "2", "3"), **options):
        count = self.random.randint(1, 3)
        rows = tuple((self.random.choice("ABCDE"), self.random.choice(kinds)) for _ in range(count))
        rows += ((None, kinds[0]),) * (self.random.random() < 0.2)
        self.contents.append(Content(next(self.counter), rows, self.random.random() < 0.2, **options))
        return self.contents[-1]

    def put(self, path, content, keep_time=False):
        old = self.files.get(path)
        modified = old.modified if old and keep_time else NOON + dt.timedelta(hours=self.random.randint(-9000, 0))
        self.files[path] = File(old.id if old else next(self.counter), content, modified)
        self.store.put(f"{self.name}/{path}", content.csv(), modified)
        self.log.append(f"put {path} {content}")

    def delete(self, path):
        del self.files[path]
        self.store.delete(f"{self.name}/{path}")
        self.log.append(f"delete {path}")

    def move(self, path, target):
        if target in self.files:
            self.delete(target)
        self.files[target] = self.files.pop(path)
        self.store.move(f"{self.name}/{path}", f"{self.name}/{target}")
        self.log.append(f"move {path} {target}")

    def grow(self, path):
        content = self.files[path].content
        self.put(path, replace(content, rows=(*content.rows, (self.random.choice("ABCDE"), "7"))))

    def edit_row(self, path):
        rows = list(self.files[path].content.rows or [("A", "1")])
        index = self.random.randrange(len(rows))
        rows[index] = (rows[index][0], str(next(self.counter) + 10))
        self.put(path, replace(self.files[path].content, rows=tuple(rows)))

    def toggle(self, name):
        if self.settings.pop(name, None) is None:
            self.settings[name] = TOGGLES[name]
        self.log.append(f"toggle {name}")

    def change(self):
        choose = self.random.choice
        if not self.files:
            return self.put(choose(NAMES), self.new_content())
        # Files that make runs fail are picked more often, so that histories get over them.
        bad = [path for path, file in self.files.items() if file.content.is_broken or file.content.qty_type == "text"]
        path = choose(sorted(self.files) + bad * 4)
        other = choose([name for name in NAMES if name != path])
        earlier = [content for content in self.contents if all(content != f.content for f in self.files.values())]
        return choose(
            [
                lambda: self.put(other, self.new_content()),
                lambda: self.put(other, self.new_content(("1.5", "2"))),
                lambda: self.put(path, self.new_content()),
                lambda: self.put(path, self.new_content(), keep_time=True),
                lambda: self.put(path, self.new_content(choose([("2.5",), ("tbc", "4")]))),
                lambda: self.put(path, self.new_content(is_broken=True)),
                lambda: self.put(path, choose([Content(0), *earlier])),
                lambda: self.put(path, self.files[path].content),
                lambda: (self.delete(path), self.put(path, self.new_content())),
                lambda: self.put(other, choose([Content(0), *earlier])),
                lambda: self.grow(path),
                lambda: self.grow(path),
                lambda: self.edit_row(path),
                lambda: self.edit_row(path),
                lambda: self.delete(path),
                lambda: self.move(path, other),
                lambda: self.move(path, other),
                lambda: self.toggle(choose(sorted(TOGGLES))),
                lambda: self.toggle(choose(sorted(TOGGLES))),
            ]
        )()

    def step(self):
        """Some changes; and now and then the whole folder is out of reach for one run."""
        if self.is_away:
            self.store.move(f"{self.name}-away", self.name)
        if self.deletes_loaded_files and self.has_loaded:
            for path in sorted(self.files):
                self.delete(path)
            self.put(self.random.choice(NAMES[:8]), self.random.choice([self.new_content(), *self.contents[-3:]]))
        for _ in range(self.random.choice([0, 1, 1, 2, 3])):
            self.change()
        self.is_away = self.random.random() < 0.05
        if self.is_away:
            self.store.move(self.name, f"{self.name}-away")

    def predict(self, accept):
        everywhere = {} if self.is_away else {f"{self.name}/{path}": file for path, file in self.files.items()}
        left_out = "/sub/" if "exclude" in self.settings else "/archive/"
        before, self.has_loaded = self.model, False
        try:
            self.model = before.after_run(
                everywhere, lambda path: "/in/" in path and left_out not in path, self.settings, accept
            )
        except NotPublished:
            return {"failed", "refused"}
        self.has_loaded = True
        return {"unchanged" if exact(before.table) == exact(self.model.table) else "succeeded"}


def exact(table):
    """Equal only for the same columns in the same order, with values of the same types."""
    return table and [[(name, type(value), value) for name, value in row.items()] for row in table]


def refresh_all(sheaf, connection, histories, home, flags=(), env=None):
    """By name, each datasource's report and table."""
    document = {"connections": [connection], "datasources": [history.settings for history in histories]}
    sheaf.run("apply", sheaf.write("all.yaml", json.dumps(document)), "--home", home)
    reports = sheaf.run("refresh", "--all", "--json", "--home", home, *flags, status=None, env=env).lines
    ids = dict(sheaf.ask("SELECT name, id FROM datasources", home))
    results = {}
    for report in reports:
        path = sheaf.storage(home) / "datasources" / ids[report["datasource"]] / "current.parquet"
        results[report["datasource"]] = report, read_parquet(path).to_pylist() if path.exists() else None
    return results


@pytest.mark.parametrize("mode", ["snapshot", "append_by_key", "append"])
@pytest.mark.parametrize(("store", "count"), [("stock", 60), ("shared_stock", 20)])
def test_random_histories(request, sheaf, mode, store, count):
    stock = request.getfixturevalue(store)
    histories = [History(f"h{number}", mode, stock, store == "shared_stock") for number in range(count)]
    statuses = Counter()
    for step in range(STEPS):
        flags = {3: ["--accept"], 5: ["--full"], 7: ["--accept"]}.get(step, [])
        results = refresh_all(sheaf, stock.connection, histories, sheaf.home, flags)
        like_new = []
        for history in histories:
            report, table = results[history.name]
            expected = history.predict("--accept" in flags)
            history.log.append(f"refresh {flags}: {report}")
            story = "\n".join([str(history.settings), *history.log])
            assert report["status"] in expected, story
            assert "internal_error" not in str(report), story
            assert exact(table) == exact(history.model.table), story
            statuses[report["status"]] += 1
            if mode == "snapshot" and "failed" not in expected and not history.model.stale:
                like_new.append(history)
        if like_new:
            anew = refresh_all(sheaf, stock.connection, like_new, sheaf.folder / f"home-{step}")
            for history in like_new:
                assert exact(anew[history.name][1]) == exact(results[history.name][1])
        for history in histories:
            history.step()
    # The histories must keep moving, or they would show little.
    assert statuses["succeeded"] > count * STEPS / 3 and statuses["failed"] > 0 and statuses["unchanged"] > 0


class DailyDrops:
    """Files that are named for their day, often hold the same rows, and may grow or be deleted once loaded."""

    def __init__(self, name, stock):
        self.name, self.store, self.random = name, stock.files, random.Random(f"{SEED} {name}")
        window = self.random.choice(["today .. today+1", "today-2 .. today+1"])
        self.settings = {"name": name, "connection": stock.connection["name"], "variables": {"day": window}}
        self.settings |= {"path": f"{name}/{{day:yyyy-MM-dd}}.csv"}
        self.settings |= self.random.choice([{"mode": "append"}, {"mode": "append_by_key", "keys": ["_file"]}])
        self.sent, self.present = {}, set()

    def send(self, day):
        """Starts the day's file, or adds a line to it."""
        self.sent.setdefault(day, []).append(self.random.choice("AB"))
        self.present.add(day)
        self.store.put(f"{self.name}/{day}.csv", "code,qty\n" + "".join(f"{code},1\n" for code in self.sent[day]))

    def delete_loaded(self, today):
        for day in sorted(self.present - {today}):
            if self.random.random() < 0.7:
                self.present.remove(day)
                self.store.delete(f"{self.name}/{day}.csv")


@pytest.mark.parametrize(("store", "count"), [("stock", 12), ("shared_stock", 4)])
def test_every_row_sent_is_loaded_once_however_long_the_runs_pause(request, sheaf, shim, store, count):
    stock = request.getfixturevalue(store)
    histories = [DailyDrops(f"h{number}", stock) for number in range(count)]
    pauses, now = random.Random(SEED), NOON
    for step in range(STEPS):
        pause = pauses.choice([0, 1, 1, 2, 5, 9]) if step > 0 else 0
        days = [(now + dt.timedelta(days=day)).date() for day in range(pause + 1)]
        now += dt.timedelta(days=len(days) - 1, minutes=1)
        for history, day in itertools.product(histories, days):
            if day == now.date() or history.random.random() < 0.6:
                history.send(day)
        results = refresh_all(sheaf, stock.connection, histories, sheaf.home, env=at(shim, now))
        for history in histories:
            report, table = results[history.name]
            sent = Counter((day, code) for day, codes in history.sent.items() for code in codes)
            assert Counter((row["_param_day"], row["code"]) for row in table) == sent, (history.settings, report)
            history.delete_loaded(now.date())
