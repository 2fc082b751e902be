"""Freeing space on a disk that has none, and what killed processes leave in the temporary folder."""

import pytest
from refreshing import codes
from sql_tables import ENDLESS
from waiting import wait_for


def bytes_in(folder):
    return sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


@pytest.fixture
def full(sheaf, stock, shim):
    """Four versions, on a disk with no room for a fifth. Gives the environment in which that is so."""
    stock.set()
    for version in range(5):
        stock.put("a.csv", *(f"A{number},{number * 7919 % 10007 + version}" for number in range(20_000)))
        if version < 4:
            stock.refresh()
    env = shim | {"SHIM_DISK": str(sheaf.home), "SHIM_ROOM": str(bytes_in(sheaf.home))}
    assert codes(stock.refresh(env=env, status=1)) == ["disk_full"]
    return env


@pytest.mark.embedded
@pytest.mark.parametrize("command", ["edit", "apply"])
def test_lowering_keep_versions_frees_a_full_disk(sheaf, stock, full, command):
    sheaf.env |= full
    if command == "edit":
        sheaf.run("datasource", "edit", "stock", "--keep-versions", 1)
    else:
        stock.set("--dry-run", keep_versions=1)
        assert len(list(stock.folder.glob("run-*.parquet"))) == 4
        stock.set(keep_versions=1)
    assert [path.name for path in stock.folder.glob("run-*.parquet")] == ["run-4.parquet"]
    assert stock.refresh()["version"] == 5


@pytest.mark.embedded
def test_a_datasource_can_be_removed_from_a_full_disk(sheaf, stock, full):
    reserve = (sheaf.home / "reserve").stat().st_size if (sheaf.home / "reserve").exists() else 0
    # As a run leaves its record when the disk fills before it can note its failure.
    sheaf.ask("UPDATE runs SET status = 'running' WHERE number = 4")
    sheaf.run("datasource", "remove", "stock", "--yes", env=full)
    assert list((sheaf.home / "datasources").iterdir()) == []
    assert (sheaf.home / "reserve").stat().st_size == reserve


def test_the_next_command_removes_a_killed_querys_files_and_no_others(sheaf):
    temporary = sheaf.write("tmp/sheaf-backup/mine.txt", "kept").parents[1]
    sheaf.env["TMPDIR"] = str(temporary)
    with sheaf.start("query", ENDLESS) as query:
        try:
            wait_for(lambda: len(list(temporary.iterdir())) > 2)
            in_use = set(temporary.iterdir())
            sheaf.run("query", "SELECT 1")
            assert query.poll() is None and set(temporary.iterdir()) >= in_use
        finally:
            query.kill()
    sheaf.run("datasource", "list")
    assert [path.name for path in temporary.rglob("*")] == ["sheaf-backup", "mine.txt"]
