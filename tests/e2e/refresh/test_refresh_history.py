"""Versions, runs and differences, and the home folder that holds them."""

import datetime as dt
import io
import itertools
import json

import pyarrow.parquet as pq
import pytest
from cryptography.fernet import Fernet
from program import read_parquet
from refreshing import NOON, at, codes, finding
from workbooks import xlsx


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


@pytest.mark.parametrize("keys", [["code"], ["_file"], ["_file", "code"]])
def test_diff_shows_the_one_corrected_cell(sheaf, shared_stock, keys):
    def book(qty):
        return xlsx({"Inventario": [["code", "qty"], ["A", 1], [], ["B", qty], ["C", 3]]})

    shared_stock.set(path="*.xlsx", mode="append_by_key", keys=keys)
    shared_stock.files.put("modena.xlsx", xlsx([["code", "qty"], ["M", 1]]))
    shared_stock.files.put("napoli.xlsx", book(2), NOON)
    shared_stock.refresh()
    shared_stock.files.put("napoli.xlsx", book(20.5))
    shared_stock.refresh()
    diff = shared_stock.diff()
    key = {name: {"code": "B", "_file": "napoli.xlsx"}[name] for name in keys}
    assert diff["cells"] == [
        {"key": key, "column": "qty", "old": 2, "new": 20.5, "file": "napoli.xlsx", "sheet": "Inventario", "cell": "B4"}
    ]
    assert diff["rows"] == {"added": 0, "removed": 0, "changed": 1}
    assert diff["files"] == [{"change": "changed", "file": "napoli.xlsx"}]
    assert diff["columns"] == [{"change": "retyped", "column": "qty", "old_type": "int64", "new_type": "float64"}]
    assert 'qty     2    20.5  napoli.xlsx, sheet "Inventario", cell B4' in sheaf.run("diff", "stock").out


def test_diff_without_keys_counts_rows_and_follows_renames(any_stock):
    any_stock.set()
    any_stock.put("a.csv", "A,1", "A,1", "B,2")
    any_stock.put("b.csv", "C,3")
    any_stock.put("c.csv", "D,4")
    any_stock.refresh()
    assert "only version 1" in any_stock.sheaf.run("diff", "stock", status=1).err
    any_stock.put("a.csv", "B,2,x", "A,1,", "E,5,", header="code,qty,note")
    any_stock.files.move("b.csv", "renamed.csv")
    any_stock.files.delete("c.csv")
    any_stock.refresh()
    diff = any_stock.diff(1, 2)
    assert diff["files"] == [
        {"change": "changed", "file": "a.csv"},
        {"change": "removed", "file": "c.csv"},
        {"change": "renamed", "file": "renamed.csv", "old_file": "b.csv"},
    ]
    assert diff["columns"] == [{"change": "added", "column": "note", "new_type": "text"}]
    assert [(row["file"], row["row"], row["values"]["code"]) for row in diff["added_rows"]] == [("a.csv", 4, "E")]
    assert [row["values"]["code"] for row in diff["removed_rows"]] == ["A", "D"]
    backwards = any_stock.diff(2, 1, "--limit", 1)
    assert (backwards["rows"], len(backwards["added_rows"])) == ({"added": 2, "removed": 1, "changed": 0}, 1)


def test_diff_takes_any_names_and_types(sheaf, stock):
    sheaf.use_home("o'brien [1]/place=1")
    header = 'place,"a""; --",file_row_number,day'
    stock.set(keys=["PLACE"])
    stock.put("a.csv", "1,x,true,2026-01-01", "2,,false,2026-01-02", header=header)
    stock.refresh()
    stock.put("a.csv", "1,x,true,2026-01-01 00:00:00", "2,y,true,2026-01-02 10:30:00", header=header)
    stock.refresh()
    assert [(cell["column"], cell["old"], cell["new"]) for cell in stock.diff()["cells"]] == [
        ('a"; --', None, "y"),
        ("file_row_number", False, True),
        ("day", "2026-01-02", "2026-01-02T10:30:00"),
    ]
    stock.set(keys=["absent"])
    diff = stock.diff()
    assert (codes(diff), diff["rows"]) == (["missing_key"], {"added": 1, "removed": 1, "changed": 0})


@pytest.mark.both_forms
def test_rollback_publishes_an_old_version_with_its_manifest(sheaf, stock):
    stock.set(mode="append", schedule="0 7 * * *")
    stock.publish(1, 2)
    report = sheaf.run("rollback", "stock", 1, "--json").json
    assert (report["version"], codes(report), stock.rows("qty")) == (3, ["schedule_paused"], [(1,)])
    assert sheaf.ask("SELECT schedule_paused FROM datasources") == [(1,)]
    assert sheaf.run("export", "stock", "--version", 2).out.count("\n") == 3
    assert "versions 1 to 3" in sheaf.run("rollback", "stock", 9, status=1).err
    stock.publish(3)
    assert stock.rows("qty") == [(1,), (3,)]
    assert sheaf.ask("SELECT schedule_paused FROM datasources") == [(0,)]


@pytest.mark.both_forms
def test_keep_versions_and_the_grace_period(sheaf, stock, shim):
    stock.set(keep_versions=2)
    stock.publish(1, 2, 3)
    assert "keep_versions" in sheaf.run("export", "stock", "--version", 1, status=1).err
    sheaf.run("rollback", "stock", 2)
    stock.publish(5)
    assert "A,2," in sheaf.run("export", "stock", "--version", 4).out
    assert len(list(stock.folder.glob("run-*.parquet"))) == 2
    stock.set(keep_versions=1)  # Whoever lowers it wants the room at once.
    assert len(list(stock.folder.glob("run-*.parquet"))) == 1
    stock.publish(6)
    stock.refresh()
    assert len(list(stock.folder.glob("run-*.parquet"))) == 2
    stock.refresh(env=at(shim, dt.datetime.now(dt.UTC) + dt.timedelta(minutes=11)))
    assert len(list(stock.folder.glob("run-*.parquet"))) == 1


@pytest.mark.embedded
def test_a_reader_that_has_begun_can_finish(stock):
    stock.set(keep_versions=1)
    stock.publish(1)
    with open(stock.folder / "current.parquet", "rb") as reader:
        stock.publish(2, 3, 4)
        assert read_parquet(reader)["qty"].to_pylist() == [1]


def test_schema_changes_warn_or_wait_for_accept(stock):
    stock.set()
    stock.publish(1)
    stock.put("a.csv", "x,n", header="qty,note")
    assert codes(stock.refresh()) == ["column_removed", "column_retyped", "column_added"]
    stock.set(schema_changes="fail")
    stock.put("a.csv", "A,1")
    report = stock.refresh(status=1)
    assert (report["status"], report["version"], stock.rows("qty")) == ("refused", 2, [("x",)])
    stock.refresh("--accept")
    stock.put("a.csv", "A,1.5")
    assert finding(stock.refresh(), "column_retyped")["severity"] == "notice"


def test_a_run_records_its_actor_times_counts_and_files(sheaf, shared_stock, graph):
    shared_stock.set()
    shared_stock.put("b.csv", "B,1")
    tags = []
    for qty in (1, 2):
        shared_stock.publish(qty)
        tags.append([(name, graph.library[name].ctag) for name in ("a.csv", "b.csv")])
    shared_stock.put("a.csv", '"open')
    shared_stock.refresh(status=1)
    failed, second, first = shared_stock.runs()
    assert [(run["run"], run["status"]) for run in (failed, second)] == [(3, "failed"), (2, "succeeded")]
    assert (second["actor"], second["files"]["reused"], failed["findings"][0]["file"]) == ("command line", 1, "a.csv")
    assert dt.datetime.fromisoformat(first["started_at"]) < dt.datetime.fromisoformat(first["finished_at"])
    for number, expected in enumerate([*tags, []], 1):
        used = sheaf.run("runs", "stock", number, "--json").json["used_files"]
        assert [(each["file"], each["tag"]) for each in used] == expected
    assert len(sheaf.run("runs", "stock", "--limit", 2).out.splitlines()) == 3


@pytest.mark.embedded
def test_disk_use_is_bounded_over_a_thousand_runs(sheaf, shared_stock, graph):
    shared_stock.set(mode="append_by_key", keys=["_file"])
    qty = itertools.count(1000)
    graph.fault("children", times=None, before=lambda: shared_stock.put("a.csv", f"A,{next(qty)}"))
    sizes = []
    for _ in range(10):
        reports = sheaf.run("refresh", *["stock"] * 100, "--json").lines
        # The audit log alone is meant to grow, by one small entry for each run.
        ((audited,),) = sheaf.ask("SELECT SUM(pgsize) FROM dbstat WHERE name LIKE '%audit%'")
        sizes.append(sum(path.stat().st_size for path in files_in(sheaf.home) if path.name != "reserve") - audited)
    assert reports[-1]["version"] == 1000
    assert sizes[-1] < 1.05 * sizes[2] < 1 << 20
    assert audited < 1000 * 160
    assert len(files_in(shared_stock.folder)) == 2 * 10


@pytest.mark.parametrize("schedule", ["0 7 * * 1-5", "*/15 0,12 1 JAN-mar,dec *", "0 0 29 2 *", "0 0 30 2 fri-sun"])
def test_a_schedule_is_stored_and_says_that_it_needs_a_server(stock, schedule):
    assert "needs a server" in stock.set(schedule=schedule).err
    assert schedule in stock.sheaf.run("dump").out


@pytest.mark.parametrize(
    "schedule", ["0 7 * *", "60 * * * *", "*/0 * * * *", "0 0 30 2 *", "0 9-5 * * *", "1,, * * * *"]
)
def test_a_wrong_schedule_is_refused(stock, schedule):
    assert "schedule" in stock.set(schedule=schedule, status=2).err


def test_descriptions_outlive_refreshes_and_cause_no_reading(sheaf, stock):
    stock.set()
    stock.publish(1)
    stock.set(description="Monthly counts", column_descriptions={"qty": "Pieces on the shelf"})
    assert stock.refresh()["files"]["read"] == 0
    shown = sheaf.run("datasource", "show", "stock").out
    assert "Monthly counts" in shown and "Pieces on the shelf" in shown


@pytest.mark.embedded
def test_the_home_folder_is_found_and_private(sheaf):
    for variables, path in [({}, ".local/share/sheaf"), ({"XDG_DATA_HOME": str(sheaf.folder / "data")}, "data/sheaf")]:
        sheaf.run("dump", env={"SHEAF_HOME": ""} | variables)
        home = sheaf.folder / path
        assert [each.stat().st_mode & 0o777 for each in (home, home / "catalog.db")] == [0o700, 0o600]


@pytest.mark.both_forms
def test_processes_can_make_the_same_home_folder_at_once(sheaf):
    processes = [sheaf.start("dump") for _ in range(4)]
    assert [(process.communicate()[1], process.returncode)[1] for process in processes] == [0] * 4


@pytest.mark.parametrize("from_variable", [False, True])
@pytest.mark.embedded
def test_secrets_and_tokens_are_fernet_and_nowhere_in_clear(sheaf, graph, shared_stock, from_variable):
    key_file = sheaf.home / "secret.key"
    if from_variable:
        sheaf.env["SECURITY__FERNET_KEY"] = Fernet.generate_key().decode()
    shared_stock.set()
    shared_stock.publish(1, 2)
    assert len(graph.seen("token")) == 1
    assert not key_file.exists() if from_variable else key_file.stat().st_mode & 0o777 == 0o600
    fernet = Fernet(sheaf.env.get("SECURITY__FERNET_KEY") or key_file.read_text())
    ((secrets,),) = sheaf.ask("SELECT secrets FROM connections")
    assert fernet.decrypt(json.loads(secrets)["client_secret"], ttl=600).decode() == graph.connection()["client_secret"]
    ((token,),) = sheaf.ask("SELECT token FROM access_tokens")
    assert fernet.decrypt(token).decode() in graph.secrets()
    everything = sheaf.stored_bytes()
    assert not [secret for secret in graph.secrets() if secret.encode() in everything]
    other_key = {"SECURITY__FERNET_KEY": Fernet.generate_key().decode()}
    assert codes(shared_stock.refresh(env=other_key, status=1)) == ["wrong_fernet_key"]
    assert codes(shared_stock.refresh(env={"SECURITY__FERNET_KEY": "hunter2"}, status=1)) == ["bad_fernet_key"]


def test_a_newer_manifest_is_refused(stock):
    stock.set()
    stock.publish(1)
    manifest = stock.folder / "run-1.manifest.json"
    manifest.write_text('{"format": 3}')
    assert codes(stock.refresh(status=1)) == ["newer_format"]


@pytest.mark.both_forms
def test_a_newer_catalog_is_refused_and_left_as_it_is(sheaf, stock):
    stock.set()
    stock.publish(1)
    stock.put("a.csv", "A,2")
    sheaf.ask("INSERT INTO migrations SELECT MAX(number) + 1 FROM migrations")
    before = sheaf.catalog_text(), sorted(path.name for path in stock.folder.iterdir())
    assert codes(stock.refresh(status=1)) == ["newer_format"]
    for command in (["dump"], ["export", "stock"], ["backup", "backup"], ["serve", "--port", 0], ["worker"]):
        assert "Upgrade Sheaf" in sheaf.run(*command, status=1).err
    assert (sheaf.catalog_text(), sorted(path.name for path in stock.folder.iterdir())) == before


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    chunk = pq.read_metadata(io.BytesIO(content)).row_group(0).column(1)
    content[(chunk.dictionary_page_offset or chunk.data_page_offset) + chunk.total_compressed_size - 1] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("mode", ["snapshot", "append"])
@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("run-1.parquet", lambda path: path.unlink()),
        ("run-1.parquet", flip_a_byte),
        ("run-1.manifest.json", lambda path: path.write_text("{")),
    ],
)
def test_a_damaged_snapshot_is_rebuilt_only_where_nothing_is_lost(stock, mode, name, damage):
    stock.set(mode=mode)
    stock.publish("needle")
    damage(stock.folder / name)
    assert codes(stock.refresh("--full", status=0 if mode == "snapshot" else 1)) == ["snapshot_damaged"]
    if mode == "snapshot":
        assert stock.rows("qty") == [("needle",)]
