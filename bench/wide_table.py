"""Tables with thousands of columns."""

import json
import random
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import polars as pl
import xlsxwriter

from bench import data
from bench.context import PROGRAM, Context, folder_connection
from bench.measure import Contestant, race, run
from bench.report import Target, print_costs

SPARSE_ROWS, SPARSE_WIDTHS = 20_000, (1_000, 4_000, 8_000)
COLUMNS, FILES, ROWS = 2_000, 10, 2_500


def sparse_workbook(columns: int) -> Path:
    """Each row has its number, and one value somewhere."""

    def make(path: Path) -> None:
        chance = random.Random(columns)
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, [f"c{number}" for number in range(columns)])
            for row in range(1, SPARSE_ROWS + 1):
                sheet.write(row, 0, row)
                sheet.write(row, chance.randrange(1, columns), chance.randrange(1000))

    return data.kept(f"sparse{columns}.xlsx", make)


def seconds_to_stop(contestant: Contestant, after: float) -> float:
    with subprocess.Popen(contestant.command, stderr=subprocess.DEVNULL) as process:
        time.sleep(after)
        start = time.monotonic()
        process.terminate()
    return time.monotonic() - start


def sparse(context: Context) -> list[Target]:
    output = context.scratch / "sparse.parquet"
    readers = [
        Contestant(f"{width:,} columns", [PROGRAM, "read", sparse_workbook(width), "-o", output], lambda: output)
        for width in SPARSE_WIDTHS
    ]
    costs = race(readers, context.runs)
    if pl.read_parquet(output).count().sum_horizontal().item() != 2 * SPARSE_ROWS:
        raise SystemExit("The sparse table does not have its values.")
    print_costs(costs)
    narrow, wide = costs[readers[0].name].wall, costs[readers[-1].name].wall
    stopping = max(seconds_to_stop(readers[-1], wide * share) for share in (0.2, 0.5, 0.8))
    return [
        Target("8 times the columns in at most 8 times the time", f"{wide / narrow:.1f} times", wide <= 8 * narrow),
        Target("SIGTERM stops it within 1 s", f"{stopping:.2f} s", stopping < 1),
    ]


def write_wide(path: Path, seed: int) -> None:
    chance = random.Random(seed)
    with path.open("w") as file:
        print(*(f"c{number}" for number in range(COLUMNS)), sep=",", file=file)
        for row in range(ROWS):
            print(f"{path.stem}-{row}", *chance.choices(range(1000), k=COLUMNS - 1), sep=",", file=file)


def wide(context: Context) -> list[Target]:
    folder = context.scratch / "files"
    folder.mkdir()
    for number in range(FILES):
        write_wide(folder / f"{number}.csv", number)
    connection = folder_connection(folder)
    first = context.first_refresh("first refresh", connection, {"path": "*.csv", "keys": ["c0"]}, {})
    seeds = iter(range(FILES, 1000))
    changed = replace(first, name="one change", before=lambda: write_wide(folder / "4.csv", next(seeds)))
    others = {
        "CSV export": ["export", "ledger", "-o", str(context.scratch / "out.csv")],
        "diff": ["diff", "ledger", "--json"],
    }
    costs = race([first], 1)
    readers = [
        replace(first, name=name, command=[PROGRAM, *words], before=lambda: None) for name, words in others.items()
    ]
    costs |= race([changed, *readers], context.runs)
    if json.loads(run(readers[-1].command, first.env))["rows"] != {"added": 0, "removed": 0, "changed": ROWS}:
        raise SystemExit("The diff does not show the changed file's rows.")
    print_costs(costs)
    peaks = {name: costs[name].mebibytes for name in (changed.name, *others)}
    return [Target(f"{name}: under 300 MiB", f"{peak:.0f} MiB", peak < 300) for name, peak in peaks.items()]
