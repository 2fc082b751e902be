"""The workloads that turn local files into one Parquet file."""

import struct
import sys
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from isal import isal_zlib

from bench.agreement import require_agreement
from bench.context import PROGRAM, Context, folder_connection
from bench.measure import Contestant, race
from bench.report import Target, memory_target, print_costs, speed_target

COMPRESSED_BLOCK_BYTES = 32 * 1024
LOCAL_HEADER = struct.Struct("<26xHH")  # It ends with the lengths of the name and the extra field that follow it.


def inflate_seconds(path: Path) -> float:
    """What no reader can avoid: inflating every part with ISA-L, block by block, and checking its CRC."""
    content = memoryview(path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
    start = time.thread_time()
    for part in parts:
        first = part.header_offset + LOCAL_HEADER.size + sum(LOCAL_HEADER.unpack_from(content, part.header_offset))
        compressed = content[first : first + part.compress_size]
        stream, crc = isal_zlib.decompressobj(-isal_zlib.MAX_WBITS), 0
        for offset in range(0, len(compressed), COMPRESSED_BLOCK_BYTES):
            crc = isal_zlib.crc32(stream.decompress(compressed[offset : offset + COMPRESSED_BLOCK_BYTES]), crc)
        if crc != part.CRC:
            raise SystemExit(f"{path} is damaged. Delete it, and it will be made again.")
    return time.thread_time() - start


@dataclass
class LocalFiles:
    files: Callable[[], list[Path]]
    rows: int
    times_polars: float
    mebibytes: int | None = None
    times_fastest: float | None = None

    def __call__(self, context: Context) -> list[Target]:
        files = self.files()
        suffix = files[0].suffix
        size = sum(len(file.read_bytes()) for file in files)  # Reading them also puts them in the page cache.
        print(f"{self.rows:,} rows in {len(files)} {suffix} file(s) of {size / 1e6:.0f} MB in all.\n", flush=True)

        def peer(name: str) -> Contestant:
            return context.writing(name, [sys.executable, "-m", "bench.peers", name, *files])

        folder = folder_connection(files[0].parent)
        ours = [
            context.writing("sheaf read", [PROGRAM, "read", *files]),
            context.first_refresh("sheaf refresh", folder, {"path": files[0].name if len(files) == 1 else "*"}, {}),
        ]
        peers = [peer(name) for name in context.peers if name != "duckdb" or suffix == ".csv"]
        costs = race([*ours, *peers], context.runs)
        require_agreement(ours, peers, self.rows)

        print_costs(costs)
        read = costs["sheaf read"]
        if peers:
            print("The tables agree.")
        if suffix in (".xlsx", ".xlsb"):
            floor = sum(map(inflate_seconds, files))
            print(f"Inflate floor: {floor:.2f} s on one thread; `sheaf read` takes {read.wall / floor:.1f} times that.")
        if len(peers) < len(context.peers):
            print("DuckDB is skipped: it reads only xlsx workbooks, with an extension that conda-forge does not have.")

        targets = [speed_target(read, "polars", costs["polars"], self.times_polars)] if "polars" in costs else []
        if peers and self.times_fastest:
            fastest = min((one.name for one in peers), key=lambda name: costs[name].wall)
            targets.append(speed_target(read, f"the fastest peer, {fastest}", costs[fastest], self.times_fastest))
        return [*targets, memory_target(read, self.mebibytes)] if self.mebibytes else targets
