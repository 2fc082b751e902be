"""A refresh copies the row groups that have not changed, and its snapshot is one that any reader takes."""

import random

import duckdb
import polars as pl
import pyarrow.parquet as pq
import pytest

pytestmark = pytest.mark.embedded

FILES = 24
# A row group is cut by its decoded size, so a long text that repeats gives many groups at little cost.
PADDING = "x" * 30_000


def put(stock, chance, number):
    rows = [
        f"{number}-{row},{chance.randrange(10**9)},{chance.random()},{PADDING}"
        for row in range(chance.randint(60, 200))
    ]
    stock.put(f"{number:02}.csv", *rows, header="code,qty,share,padding")


def group_bytes(path):
    content, metadata = path.read_bytes(), pq.read_metadata(path)
    chunks = (metadata.row_group(index).column(1) for index in range(metadata.num_row_groups))
    return [content[chunk.data_page_offset :][: chunk.total_compressed_size] for chunk in chunks]


def full_refresh(sheaf, stock):
    sheaf.apply(datasources=[{"name": "whole", "connection": stock.settings["connection"], "path": "*.csv"}])
    sheaf.refresh("whole")
    return sheaf.path("whole")


def test_after_200_changes_the_snapshot_is_that_of_a_full_refresh(sheaf, stock):
    chance = random.Random(1)
    for number in range(FILES):
        put(stock, chance, number)
    stock.set(keep_versions=1)
    stock.refresh()
    before = group_bytes(sheaf.path("stock"))
    for change in range(200):
        put(stock, chance, chance.randrange(FILES))
        stock.refresh()
        if change == 0:
            assert len(set(before) & set(group_bytes(sheaf.path("stock")))) >= len(before) - 3 > 1
    changed, whole = sheaf.path("stock"), full_refresh(sheaf, stock)
    assert pq.read_table(changed, page_checksum_verification=True).equals(pq.read_table(whole))
    assert pl.read_parquet(changed).equals(pl.read_parquet(whole))
    # A filter makes DuckDB rely on each group's statistics.
    query = "select code, qty, share, _file from read_parquet($1) where qty > 5e8 and share < 0.9"
    assert duckdb.execute(query, [str(changed)]).fetchall() == duckdb.execute(query, [str(whole)]).fetchall() != []
    assert changed.stat().st_size <= 1.2 * whole.stat().st_size


@pytest.mark.parametrize("change", ["rename", "delete", "new column", "wider type"])
def test_a_group_is_not_reused_where_its_rows_would_differ(sheaf, stock, change):
    chance = random.Random(2)
    for number in range(FILES):
        put(stock, chance, number)
    stock.set()
    stock.refresh()
    if change == "rename":
        stock.files.move("11.csv", "11b.csv")
    elif change == "delete":
        stock.files.delete("00.csv")
    else:
        stock.put(
            "30.csv",
            "A,1.5" if change == "wider type" else "A,1",
            header="code,qty" if change == "wider type" else "code,new",
        )
    stock.refresh()
    assert sheaf.table("stock").equals(pq.read_table(full_refresh(sheaf, stock)))
