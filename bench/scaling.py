"""Whether time and memory keep pace with the rows."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from bench.context import PROGRAM, Context
from bench.measure import Contestant, Cost, race
from bench.report import Target, print_costs

TIMES = 10
# Ten times the CSV file is past the usual limit on one file.
LARGE_FILES = {"LIMITS__MAX_FILE_BYTES": str(4 << 30)}


def repeated_files(files: list[Path], folder: Path) -> list[Path]:
    """Sheaf warns of the copies, and reads each like any other file."""
    copies = {folder / f"{copy}_{file.name}": file for copy in range(TIMES) for file in files}
    for path, file in copies.items():
        path.hardlink_to(file)
    return list(copies)


def repeated_lines(files: list[Path], folder: Path) -> list[Path]:
    header, body = files[0].read_bytes().split(b"\n", 1)
    path = folder / files[0].name
    with path.open("wb") as file:
        file.writelines([header + b"\n", *[body] * TIMES])
    return [path]


def rows_and_quantity(path: Path) -> tuple[int, ...]:
    return tuple(pl.scan_parquet(path).select(pl.len(), pl.col("quantity").sum()).collect().row(0))


def time_target(once: Cost, larger: Cost) -> Target:
    times = larger.wall / once.wall
    return Target("at most 11 times the time", f"{times:.1f} times", times <= 11)


@dataclass
class Scaling:
    files: Callable[[], list[Path]]
    enlarge: Callable[[list[Path], Path], list[Path]]

    def __call__(self, context: Context) -> list[Target]:
        def reading(name: str, files: list[Path]) -> Contestant:
            return context.writing(name, [PROGRAM, "read", *files], LARGE_FILES)

        files = self.files()
        once, larger = reading("once", files), reading(f"{TIMES} times", self.enlarge(files, context.scratch))
        costs = race([once, larger], context.runs)
        if rows_and_quantity(larger.table()) != tuple(TIMES * total for total in rows_and_quantity(once.table())):
            raise SystemExit(f"The larger table is not {TIMES} times the smaller one.")
        print_costs(costs)
        memory = costs[larger.name].mebibytes / costs[once.name].mebibytes
        return [
            time_target(costs[once.name], costs[larger.name]),
            Target("at most 1.5 times the memory", f"{memory:.2f} times", memory <= 1.5),
        ]
