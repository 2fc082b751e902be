"""The workloads of layouts: unpivoting reporting packs, and proposing a layout for a large workbook."""

import json
import sys
from pathlib import Path

import polars as pl
from reporting_packs import LAYOUT, pack

from bench import data
from bench.agreement import require_same
from bench.context import PROGRAM, Context
from bench.measure import Command, Contestant, race, run
from bench.report import Target, memory_target, print_costs, speed_target
from bench.scaling import TIMES, time_target

PACKS = 200
MONTHS = 12
CENTRES = [f"CC{number}0" for number in range(1, 9)]
ACCOUNTS = {
    section: [f"{first + 10 * number} Account {number}" for number in range(count)]
    for section, first, count in (("Revenue", 4000, 8), ("Cost of sales", 5000, 12), ("Overheads", 6000, 20))
}
ROWS_PER_PACK = len(CENTRES) * sum(map(len, ACCOUNTS.values())) * MONTHS * 2


def packs(count: int) -> list[Path]:
    """Each has figures of its own, since Sheaf leaves out a file that is a copy of another."""

    def make(folder: Path) -> None:
        folder.mkdir()
        for number in range(count):
            (folder / f"PL_E{number:04}.xlsx").write_bytes(pack(f"E{number:04}", MONTHS, CENTRES, ACCOUNTS).content)

    return sorted(data.kept(f"packs{count}", make).iterdir())


def reading(context: Context, name: str, files: list[Path]) -> Contestant:
    flags = []
    for setting, value in LAYOUT.items():
        for item in value if isinstance(value, list) else [value]:
            flags.append(f"--{setting.replace('_', '-')}={json.dumps(item) if isinstance(item, dict) else item}")
    return context.writing(name, [PROGRAM, "read", *files, *flags])


def require_rows(contestant: Contestant, count: int) -> None:
    rows = pl.scan_parquet(contestant.table()).select(pl.len()).collect().item()
    if rows != count * ROWS_PER_PACK:
        raise SystemExit(f"{contestant.name} gave {rows:,} rows, and not {count * ROWS_PER_PACK:,}.")


def unpivot(context: Context) -> list[Target]:
    files = packs(PACKS)
    print(f"{PACKS} packs of {len(CENTRES)} sheets, which give {PACKS * ROWS_PER_PACK:,} rows.\n", flush=True)
    ours = reading(context, "sheaf read", files)
    script = context.writing("pandas", [sys.executable, "-m", "bench.unpivot_script", *files])
    costs = race([ours, script] if "pandas" in context.peers else [ours], context.runs)
    require_rows(ours, PACKS)
    print_costs(costs)
    targets = [memory_target(costs[ours.name], 200)]
    if "pandas" in costs:
        reference = pl.read_parquet(ours.table())
        require_same("pandas", pl.read_parquet(script.table()).cast(reference.schema), reference)
        print("The tables agree.")
        targets.insert(0, speed_target(costs[ours.name], "pandas", costs["pandas"], 10))
    return targets


def unpivot_scaling(context: Context) -> list[Target]:
    files = packs(PACKS * TIMES)
    once, larger = reading(context, "once", files[:PACKS]), reading(context, f"{TIMES} times", files)
    costs = race([once, larger], context.runs)
    require_rows(larger, PACKS * TIMES)
    print_costs(costs)
    return [time_target(costs[once.name], costs[larger.name])]


def propose(context: Context) -> list[Target]:
    command: Command = [PROGRAM, "layout", data.ledger_xlsx(), "--json"]
    if not json.loads(run(command, {}).splitlines()[0])["plain"]:
        raise SystemExit("The ledger is a clean table, and the first layout should leave it as it is.")
    costs = race([Contestant("sheaf layout", command, data.ledger_xlsx)], context.runs)
    print_costs(costs)
    wall = costs["sheaf layout"].wall
    return [Target(f"under a second for {data.LEDGER_ROWS:,} rows", f"{wall:.2f} s", wall < 1)]
