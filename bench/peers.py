"""The same job done with other tools: `python -m bench.peers PEER FILE... -o OUTPUT`.

Each is told what it needs to get the ledger right, and uses every core. Each imports only its own library, since the
whole process is timed.
"""

import os
import sys
from typing import Any

CORES = len(os.sched_getaffinity(0))


def with_polars(output: str, files: list[str]) -> None:
    from concurrent.futures import ThreadPoolExecutor

    import polars as pl

    if files[0].endswith(".csv"):
        rows = pl.scan_csv(files, try_parse_dates=True, schema_overrides={"code": pl.String})
        rows.sink_parquet(output, compression="zstd")
        return
    with ThreadPoolExecutor(CORES) as threads:  # fastexcel lets go of the interpreter while it reads.
        pl.concat(threads.map(pl.read_excel, files)).write_parquet(output, compression="zstd")


def pandas_frame(file: str) -> Any:
    import pandas as pd

    if not file.endswith(".csv"):
        return pd.read_excel(file, engine="calamine", dtype={"code": str})
    import pyarrow as pa
    import pyarrow.csv

    # read_csv(engine="pyarrow") applies dtype only after it has read the codes as numbers, and loses their zeros.
    options = pyarrow.csv.ConvertOptions(column_types={"code": pa.string()}, strings_can_be_null=True)
    return pyarrow.csv.read_csv(file, convert_options=options).to_pandas(types_mapper=pd.ArrowDtype)


def with_pandas(output: str, files: list[str]) -> None:
    from concurrent.futures import ProcessPoolExecutor

    import pandas as pd

    if len(files) == 1:
        frame = pandas_frame(files[0])
    else:
        with ProcessPoolExecutor(CORES) as processes:
            frame = pd.concat(processes.map(pandas_frame, files))
    frame.to_parquet(output, compression="zstd", index=False)


def with_duckdb(output: str, files: list[str]) -> None:
    import duckdb

    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    (file,) = files
    database.read_csv(file, dtype={"code": "VARCHAR"}).write_parquet(output, compression="zstd")


PEERS = {"polars": with_polars, "pandas": with_pandas, "duckdb": with_duckdb}

if __name__ == "__main__":
    peer, *files, _, output = sys.argv[1:]
    PEERS[peer](output, files)
