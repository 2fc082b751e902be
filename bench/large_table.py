"""Ten million rows in 200 files: what one changed file, a contract and a diff cost."""

import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from bench import data
from bench.agreement import load, require_same
from bench.context import PROGRAM, Context, folder_connection
from bench.measure import Command, Contestant, Cost, race, run
from bench.report import Target, memory_target, print_costs

FILES, ROWS = 200, 50_000
FIRST, CHANGED = "first refresh", "one file changed"


def files() -> list[Path]:
    """The CSV ledger five times over, with row numbers that go on."""

    def make(folder: Path) -> None:
        folder.mkdir()
        ledger = pl.read_csv(data.ledger_csv(), infer_schema=False)
        for number in range(FILES):
            part = ledger.slice(number * ROWS % data.CSV_ROWS, ROWS)
            part.with_columns(row=pl.int_range(ROWS) + number * ROWS + 1).write_csv(folder / f"part_{number:03}.csv")

    return sorted(data.kept("large", make).iterdir())


def rewrite(path: Path, change: Callable[[pl.DataFrame], pl.DataFrame]) -> None:
    """As a new file, since the old one is a link to the kept data."""
    table = change(pl.read_csv(path, infer_schema=False))
    path.unlink()
    table.write_csv(path)


def one_more(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col("quantity").cast(pl.Int64) + 1)


def first_refresh(context: Context, settings: Mapping[str, object]) -> tuple[Contestant, list[Path]]:
    folder = context.scratch / "files"
    folder.mkdir()
    for file in files():
        (folder / file.name).hardlink_to(file)
    connection = folder_connection(folder)
    source = {"path": "*.csv", "keep_versions": 2, **settings}
    return context.first_refresh(FIRST, connection, source, {}), sorted(folder.iterdir())


def change_one(context: Context, settings: Mapping[str, object]) -> tuple[Cost, Cost]:
    first, paths = first_refresh(context, settings)
    costs = race([first], context.runs)
    changed = replace(first, name=CHANGED, before=lambda: rewrite(paths[FILES // 2], one_more))
    costs |= race([changed], context.runs)
    kept = Path(shutil.copy(changed.table(), context.scratch / "changed.parquet"))
    race([first], 1)
    require_same(CHANGED, load(kept).sort("row"), load(first.table()).sort("row"))
    print_costs(costs)
    print("The table is that of a first refresh.")
    return costs[FIRST], costs[CHANGED]


def changed_file(context: Context) -> list[Target]:
    first, changed = change_one(context, {})
    share = changed.cpu / first.cpu
    return [Target("at most 15% of a first refresh's CPU time", f"{share:.0%}", share <= 0.15)]


def changed_keys(context: Context) -> list[Target]:
    first, changed = change_one(context, {"mode": "append_by_key", "keys": ["row"]})
    share = changed.cpu / first.cpu
    return [Target("no more CPU time than a first refresh", f"{share:.0%}", share <= 1)]


def references(context: Context) -> list[Target]:
    first, _ = first_refresh(context, {})
    race([first], 1)
    run([PROGRAM, "datasource", "add", "other", "--connection", "files", "--path", "*.csv"], first.env)
    run([PROGRAM, "refresh", "other"], first.env)

    def checking(rule: Mapping[str, str]) -> Contestant:
        declare: Command = [PROGRAM, "datasource", "edit", "ledger", f"--contract={json.dumps(rule)}"]
        command: Command = [PROGRAM, "contract", "check", "ledger"]
        return replace(first, name=rule["rule"], command=command, before=lambda: run(declare, first.env))

    rules = [{"rule": "unique", "column": "row"}, {"rule": "references", "column": "row", "datasource": "other"}]
    costs = race([checking(rule) for rule in rules], context.runs)
    print_costs(costs)
    times = costs["references"].wall / costs["unique"].wall
    return [
        Target("at most 3 times `unique`", f"{times:.1f} times", times <= 3),
        memory_target(costs["references"], 300),
    ]


def whole_diff(context: Context) -> list[Target]:
    first, paths = first_refresh(context, {"keys": ["row"]})
    race([first], 1)
    for path in paths:
        rewrite(path, one_more)
    run(first.command, first.env)
    diff = replace(first, name="sheaf diff", command=[PROGRAM, "diff", "ledger", "--json"], before=lambda: None)
    report = json.loads(run(diff.command, diff.env))
    if report["rows"] != {"added": 0, "removed": 0, "changed": FILES * ROWS}:
        raise SystemExit(f"Each row has changed, but the diff gives {report['rows']}.")
    costs = race([diff], context.runs)
    print_costs(costs)
    return [memory_target(costs[diff.name], 512)]
