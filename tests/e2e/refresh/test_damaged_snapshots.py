"""No reader passes on a stored table in which a bit has flipped."""

import json
import shutil
import subprocess

import pytest
from refreshing import codes
from released_homes import HOMES, copy_home

pytestmark = pytest.mark.embedded


def flip(path, offset):
    content = bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)


def statistics_offset(path):
    """Of the greatest qty in the footer, which no checksum of Parquet's covers."""
    return path.read_bytes().rindex((777).to_bytes(8, "little"))


@pytest.fixture(params=["page", "footer"])
def damaged(request, sheaf, stock):
    stock.set()
    stock.put("a.csv", *(f"K{row},{row}" for row in range(778)))
    stock.refresh()
    sheaf.run("datasource", "add", "total", "--sql", "select sum(qty) as total from stock")
    snapshot = sheaf.path("stock").resolve()
    flip(snapshot, 200 if request.param == "page" else statistics_offset(snapshot))
    return stock


def test_every_reader_refuses(sheaf, damaged):
    for command in [
        ["query", "select sum(qty) from stock"],
        ["refresh", "total"],
        ["export", "stock", "-o", "out.parquet"],
        ["export", "stock", "--to", "csv"],
        ["path", "stock"],
        ["contract", "propose", "stock"],
        ["backup", "copy"],
        ["doctor"],
    ]:
        result = sheaf.run(*command, status=1)
        assert "damaged" in result.printed, command
    assert not (sheaf.folder / "out.parquet").exists()


def test_a_backup_names_a_damaged_file_and_leaves_it_out(sheaf, damaged):
    assert 'run-1.parquet of "stock" is damaged' in sheaf.run("backup", "copy", status=1).err
    assert list((sheaf.folder / "copy").rglob("*.parquet")) == []


@pytest.mark.parametrize("damaged_file", ["run-1.parquet", "run-1.manifest.json"])
def test_a_restore_names_a_file_that_was_backed_up_damaged(sheaf, stock, damaged_file):
    stock.set()
    stock.publish(1, 2)
    sheaf.run("backup", "copy")
    # As 0.1.0 did, the index vouches for the file although it is not the one that was published.
    (path,) = (sheaf.folder / "copy").rglob(damaged_file)
    flip(path, 100)
    index = json.loads((sheaf.folder / "copy/backup.json").read_text())
    (entry,) = (file for file in index["files"] if file["path"].endswith(damaged_file))
    entry["xxh128"] = subprocess.check_output(["xxhsum", "-H128", path], text=True).split()[0]
    sheaf.write("copy/backup.json", json.dumps(index))
    assert f'{damaged_file} of "stock" was damaged' in sheaf.run("restore", "copy", "--home", "new", status=1).err
    assert list((sheaf.folder / "new").rglob(damaged_file)) == []
    assert sheaf.table("stock", "--home", "new")["qty"].to_pylist() == [2]


def test_a_refresh_makes_a_snapshot_anew(sheaf, damaged):
    assert "snapshot_damaged" in codes(damaged.sheaf.run("refresh", "stock", "--json").lines[0])
    assert sheaf.table("total")["total"].to_pylist() == [sum(range(778))]


def test_a_flipped_bit_in_a_manifest_is_noticed(stock):
    stock.set(mode="append")
    stock.put("a.csv", "A,1")
    stock.refresh()
    (manifest,) = stock.folder.glob("*.manifest.json")
    flip(manifest, manifest.read_bytes().index(b'"first_row":0') + 12)
    assert codes(stock.refresh(status=1)) == ["snapshot_damaged"]


def test_a_table_of_the_first_release_is_checked_by_its_pages(sheaf):
    copy_home(HOMES / "0.1.0", sheaf.home)
    snapshot = sheaf.path("prices").resolve()
    whole = shutil.copy(snapshot, sheaf.folder)
    flip(snapshot, snapshot.read_bytes().index(b"\x28\xb5\x2f\xfd") + 12)
    assert "damaged" in sheaf.run("query", "select * from prices", status=1).err
    shutil.copy(whole, snapshot)
    sheaf.run("query", "select * from prices")
