"""`make bench [ONLY=ledger,csv] [PEERS=polars] [RUNS=3]`"""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterable
from importlib.metadata import version
from pathlib import Path

from bench import data
from bench.context import Context
from bench.contract import contract
from bench.crowd import crowd
from bench.google_tab import google_tab
from bench.incremental import incremental
from bench.large_table import changed_file, changed_keys, references, whole_diff
from bench.layouts import propose, unpivot, unpivot_scaling
from bench.local_files import LocalFiles
from bench.peers import CORES, PEERS
from bench.postgres_load import postgres_load
from bench.report import Target, print_targets
from bench.scaling import Scaling, repeated_files, repeated_lines
from bench.server_load import server_load
from bench.wide_table import sparse, wide

WORKLOADS: dict[str, Callable[[Context], list[Target]]] = {
    "ledger": LocalFiles(lambda: [data.ledger_xlsx()], data.LEDGER_ROWS, times_polars=13, mebibytes=200),
    "monthly": LocalFiles(data.monthly, data.MONTHLY_FILES * data.MONTHLY_ROWS, times_polars=7.5, mebibytes=200),
    "csv": LocalFiles(lambda: [data.ledger_csv()], data.CSV_ROWS, times_polars=2.5, times_fastest=2, mebibytes=200),
    "monthly10": Scaling(data.monthly, repeated_files),
    "csv10": Scaling(lambda: [data.ledger_csv()], repeated_lines),
    "xlsb": LocalFiles(lambda: [data.ledger_xlsb()], data.LEDGER_ROWS, times_polars=1),
    "xls": LocalFiles(data.ledger_xls, data.LEDGER_ROWS, times_polars=1),
    "unpivot": unpivot,
    "unpivot10": unpivot_scaling,
    "propose": propose,
    "google": google_tab,
    "incremental": incremental,
    "changed": changed_file,
    "changed_keys": changed_keys,
    "references": references,
    "diff": whole_diff,
    "sparse": sparse,
    "wide": wide,
    "postgres": postgres_load,
    "contract": contract,
    "server": server_load,
    "crowd": crowd,
}


def some_of(known: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.split(",")
        if unknown := set(names).difference(known):
            raise argparse.ArgumentTypeError(f"no {', '.join(unknown)}; choose among {', '.join(known)}")
        return names

    return parse


def main() -> None:
    parser = argparse.ArgumentParser(prog="make bench", description="Times Sheaf beside its peers.")
    parser.add_argument("--only", type=some_of(WORKLOADS), default=list(WORKLOADS))
    parser.add_argument("--peers", type=some_of(PEERS), default=list(PEERS))
    parser.add_argument("--runs", type=int, choices=range(1, 101), metavar="1..100", default=3)
    options = parser.parse_args()

    versions = ", ".join(f"{name} {version(name)}" for name in ("polars", "fastexcel", "pandas", "duckdb"))
    print(f"{CORES} cores, load {os.getloadavg()[0]:.1f} at the start; median of {options.runs} run(s); {versions}.")
    targets = {}
    data.FOLDER.mkdir(parents=True, exist_ok=True)
    for name in options.only:
        print(f"\n### {name}\n", flush=True)
        # Beside the data, since the usual temporary folder may be in memory, where syncing costs nothing.
        with tempfile.TemporaryDirectory(prefix=".run-", dir=data.FOLDER) as scratch:
            targets[name] = WORKLOADS[name](Context(options.peers, options.runs, Path(scratch)))
    print_targets(targets)


main()
