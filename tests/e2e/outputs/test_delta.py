"""Delta Lake tables, read back by delta-rs. test_destinations.py has what they share with other destinations."""

import contextlib
import datetime as dt
import itertools
import json
import os
import shutil
import signal
import time

import pytest
from delta_tables import PATH, DeltaPlace
from deltalake import CommitProperties, Field, TableFeatures, Transaction
from program import INBOX
from refreshing import at, codes, deliver, with_fault
from relay import Relay
from workbooks import csv_text

DAY = 86_400


@pytest.fixture(params=["folder", "s3"])
def lake(request):
    return DeltaPlace(request.param, request)


@pytest.fixture
def folder(request):
    return DeltaPlace("folder", request)


def declare(sheaf, lake, keys=None, status=0, **settings):
    datasource = {"name": "t", "connection": "inbox", "path": "*.csv", "destinations": [lake.item | (keys or {})]}
    return sheaf.apply([INBOX, lake.connection], [datasource | settings], status=status)


def put(sheaf, **columns):
    sheaf.write("inbox/a.csv", csv_text([columns, *zip(*columns.values(), strict=True)]))


def data_files(lake):
    return [name for name in lake.names() if "/" not in name]


def test_every_type_is_read_back_at_each_version(sheaf, lake):
    columns = {
        "long": [-(2**63) + 1, 7, ""],
        "double": [0.1, "", -1.5e300],
        "small": ["-0.05", "1234567890.12", ""],
        "large": ["9" * 28 + ".0123456789", "", "-1"],
        "boolean": ["true", "", "false"],
        "date": ["1899-12-31", "2026-03-31", ""],
        "timestamp": ["2026-03-31T10:30:00+02:00", "1999-01-01T00:00:00Z", ""],
        "time": ["", "00:00:01", "23:59:59.5"],
        "string": ['tab\t"quote"\nè 🌾', "", "007"],
        "empty": ["", "", ""],
    }
    zoneless = {"timestamp_ntz": ["1969-12-31T23:59:59.000001", "", "2026-03-31T10:30:00"]}
    retyped = {name: values for name, values in columns.items() if name != "date"} | {"long": ["a", "b", ""]}
    declare(sheaf, lake, column_types={"small": "decimal(12,2)", "large": "decimal(38,10)"})
    expected = []
    for version in (columns, columns | zoneless, retyped):
        put(sheaf, **version)
        assert deliver(sheaf, None, "--accept") == ("succeeded",)
        expected.append(sheaf.table("t").to_pylist())
    for version, rows in enumerate(expected):
        read = lake.read(version).to_pylist()
        assert [row | {"time": row["time"] and dt.time.fromisoformat(row["time"])} for row in read] == rows
    types = {field["name"]: field["type"] for field in json.loads(lake.open(1).schema().to_json())["fields"]}
    others = {"small": "decimal(12,2)", "large": "decimal(38,10)", "time": "string", "empty": "string"}
    origin = {"_file": "string", "_file_modified_at": "timestamp"}
    assert types == {name: name for name in columns | zoneless} | others | origin
    assert [lake.open(version).protocol().min_reader_version for version in range(3)] == [1, 3, 3]
    assert [entry["userMetadata"] for entry in lake.open().history()] == [f"t, version {n}" for n in (3, 2, 1)]


def test_a_timezone_turns_timestamps_into_instants_that_any_reader_takes(sheaf, folder):
    declare(sheaf, folder, {"timezone": "europe/rome"})
    put(sheaf, at=["2026-01-15 10:00", "2026-07-15 10:00", "2026-10-25 02:30"])
    deliver(sheaf)
    instants = [f"{moment:%m-%d %H:%M%z}" for moment in folder.read()["at"].to_pylist()]
    assert instants == ["01-15 09:00+0000", "07-15 08:00+0000", "10-25 00:30+0000"]
    assert folder.open().protocol().min_reader_version == 1
    put(sheaf, at=["2026-03-29 02:30"])
    assert (deliver(sheaf, status=1), folder.open().version()) == (("failed", "time_not_in_zone"), 0)


def test_names_that_delta_refuses_are_changed_and_told(sheaf, folder):
    declare(sheaf, folder)
    put(sheaf, **{"Price (EUR)": [1], "price_eur": [2], "a,b=c": [3], "Größe.%": [4], "()": [5]})
    assert deliver(sheaf) == ("succeeded", "delta_names_changed")
    row = folder.read().drop(["_file", "_file_modified_at"]).to_pylist()
    assert row == [{"Price_EUR_2": 1, "price_eur": 2, "a_b_c": 3, "Größe.%": 4, "column": 5}]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"raw": True}, "raw does not apply"),
        ({"timezone": "Rome"}, "IANA"),
        ({"path": "."}, "path"),
        ({"path": "../t"}, "path"),
        ({"path": "_sheaf_staging"}, "outside"),
        ({"format": "file"}, "format: delta"),
        ({"format": "file", "path": "t.csv", "keep_days": 3}, "only to a Delta table"),
    ],
)
def test_a_mistake_is_refused_on_saving(sheaf, folder, keys, words):
    assert words in declare(sheaf, folder, keys, status=2).err


def test_a_folder_that_holds_other_files_is_not_made_a_table(sheaf, lake):
    lake.files.put(f"{PATH}/notes.txt", "mine")
    declare(sheaf, lake)
    assert (deliver(sheaf, 1, status=1), lake.names()) == (("failed", "foreign_table"), ["notes.txt"])


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda table: table.alter.add_constraint({"positive": "n > 0"}), "delta_feature"),
        (lambda table: table.alter.set_table_properties({"delta.appendOnly": "true"}), "delta_feature"),
        (lambda table: table.alter.add_feature(TableFeatures.DeletionVectors, True), "delta_feature"),
        (lambda table: table.alter.add_columns(Field("note", "string")), "foreign_column"),
    ],
)
def test_what_others_added_to_the_table_is_never_ignored(sheaf, folder, change, code):
    declare(sheaf, folder, {"overwrite": code == "delta_feature"})
    deliver(sheaf, 1)
    change(folder.open())
    before = folder.names()
    assert (deliver(sheaf, 2, status=1), folder.names()) == (("failed", code), before)


def test_other_programs_may_look_after_the_table(sheaf, lake):
    declare(sheaf, lake)
    deliver(sheaf, 1)
    lake.open().alter.set_table_description("Counts", CommitProperties(app_transactions=[Transaction("job", 5)]))
    lake.open().alter.set_column_metadata("n", {"comment": "A number"})
    lake.open().optimize.z_order(["n"])
    assert (len(data_files(lake)), deliver(sheaf)) == (2, ("unchanged",))
    lake.open().create_checkpoint()
    for version in range(3):
        lake.files.delete(f"{PATH}/_delta_log/{version:020}.json")
    assert deliver(sheaf) == ("unchanged",)
    for number in range(2, 12):
        deliver(sheaf, number)
    # By now delta-rs starts from a checkpoint of Sheaf's.
    assert json.loads(lake.files.get(f"{PATH}/_delta_log/_last_checkpoint"))["version"] == 13
    table = lake.open()
    assert (lake.numbers(), table.metadata().description, table.transaction_version("job")) == ([11], "Counts", 5)
    assert table.schema().fields[0].metadata["comment"] == "A number"
    assert (deliver(sheaf, 12), lake.numbers(), lake.numbers(13)) == (("succeeded",), [12], [11])


def test_a_lost_or_damaged_data_file_is_delivered_again_and_a_damaged_log_is_refused(sheaf, lake):
    declare(sheaf, lake)
    deliver(sheaf, 1)
    assert (deliver(sheaf, None, "--full"), lake.open().version()) == (("succeeded",), 0)
    lake.files.delete(f"{PATH}/{data_files(lake)[0]}")
    assert (deliver(sheaf), lake.numbers()) == (("succeeded", "destination_changed"), [1])
    path = f"{PATH}/{data_files(lake)[0]}"
    lake.files.put(path, lake.files.get(path)[::-1])
    assert (deliver(sheaf, None, "--full"), lake.numbers()) == (("succeeded",), [1])
    lake.files.delete(f"{PATH}/_delta_log/{1:020}.json")
    assert deliver(sheaf, 2, status=1) == ("failed", "delta_log_unreadable")


@pytest.mark.embedded
def test_old_files_and_old_entries_of_the_log_are_removed(sheaf, folder, shim):
    def deliver_after(days, number):
        assert deliver(sheaf, number, env=at(shim, dt.datetime.now(dt.UTC) + dt.timedelta(days))) == ("succeeded",)

    declare(sheaf, folder)
    for number in range(11):
        deliver(sheaf, number)
    folder.files.put(f"{PATH}/sheaf-notes.parquet", "mine")
    deliver_after(6, 11)
    assert folder.numbers(0) == [0]
    deliver_after(8, 12)  # Version 10 is older than a week, but was replaced only two days ago.
    assert (len(data_files(folder)), folder.numbers(10)) == (4, [10])
    declare(sheaf, folder, {"keep_days": 25})
    deliver_after(32, 13)
    assert (len(data_files(folder)), folder.numbers(11), folder.numbers()) == (4, [11], [13])
    assert min(folder.names()) == f"_delta_log/{10:020}.checkpoint.parquet"
    assert (deliver(sheaf), folder.files.get(f"{PATH}/sheaf-notes.parquet")) == (("unchanged",), b"mine")


def test_the_file_of_a_delivery_that_never_committed_goes_once_it_is_old(sheaf, lake):
    old, recent = (f"sheaf-{int(time.time()) - days * DAY}-{'a' * 16}.parquet" for days in (8, 6))
    for name in (old, recent):
        lake.files.put(f"{PATH}/{name}", "PAR1")
    declare(sheaf, lake)
    deliver(sheaf, 1)
    assert {old, recent} & set(lake.names()) == {recent}


@pytest.mark.embedded
@pytest.mark.parametrize("commits", [0, 10])
def test_a_delivery_that_is_killed_at_any_step_leaves_a_whole_table_and_commits_once(sheaf, folder, shim, commits):
    """The first delivery makes the table, and the eleventh a checkpoint."""
    declare(sheaf, folder)
    for number in range(commits):
        deliver(sheaf, number)
    put(sheaf, n=[commits])
    saved = {path: shutil.copytree(path, f"{path}.saved", symlinks=True) for path in (sheaf.home, folder.files.root)}
    seen = []
    for step in itertools.count(1):
        for path, copy in saved.items():
            shutil.rmtree(path)
            shutil.copytree(copy, path, symlinks=True)
        fault = with_fault(shim, "kill", step) | {"SHIM_AFTER": "_sheaf_staging"}
        assert sheaf.run("refresh", "t", env=fault, status=None).status == -signal.SIGKILL
        is_table = any(name.endswith(".json") for name in folder.names())
        seen.append(folder.numbers() if is_table else [-1])
        is_last_step = sheaf.ask("SELECT version FROM deliveries") == [(commits + 1,)]
        assert deliver(sheaf) == ("unchanged" if is_last_step else "succeeded",)
        assert (folder.open().version(), folder.numbers()) == (commits, [commits])
        if is_last_step:
            break
    assert [numbers for numbers, _ in itertools.groupby(seen)] == [[commits - 1], [commits]]


@contextlib.contextmanager
def before_commit(sheaf, lake, shim):
    """Gives a refresh that has written its rows, and is held just before its commit until the block ends."""
    if not lake.options:
        declare(sheaf, lake)
        with sheaf.start("refresh", "t", "--json", env=shim | {"SHIM_PAUSE": "1"}) as process:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            try:
                yield process
            finally:
                process.send_signal(signal.SIGCONT)
                process.output = process.communicate()[0]
        return
    with Relay(lake.files.minio.port, b"if-none-match", stall=True) as relay:
        direct = lake.connection
        lake.connection = direct | {"endpoint": relay.url}
        declare(sheaf, lake)
        lake.connection = direct
        with sheaf.start("refresh", "t", "--json") as process:
            assert relay.reached.wait(60)
            try:
                yield process
            finally:
                relay.resume.set()
                process.output = process.communicate()[0]


# The tests' clusters share one database, where the two copies would take turns at one lock and never race.
@pytest.mark.embedded
def test_of_two_racing_installations_each_commits_a_whole_version(sheaf, lake, shim):
    declare(sheaf, lake)
    deliver(sheaf, 1)
    sheaf.run("backup", "backup", "--with-key")
    sheaf.run("restore", "backup", "--home", "copy")
    sheaf.run("resume", "--home", "copy")
    put(sheaf, n=[2])
    with before_commit(sheaf, lake, shim) as slower:
        assert deliver(sheaf, 3, "--home", "copy") == ("succeeded",)
    assert (slower.returncode, [lake.numbers(version) for version in range(3)]) == (0, [[1], [3], [2]])


def test_a_table_that_another_program_makes_first_is_left_alone(sheaf, lake, shim):
    put(sheaf, n=[1])
    with before_commit(sheaf, lake, shim) as slower:
        lake.make_by_hand()
    assert codes(json.loads(slower.output)["deliveries"][0]) == ["foreign_table"]
    assert (lake.open().version(), lake.numbers()) == (0, [99])


def test_a_kill_with_the_commit_on_its_way_is_made_good(sheaf, lake, shim):
    declare(sheaf, lake)
    deliver(sheaf, 1)
    put(sheaf, n=[2])
    with before_commit(sheaf, lake, shim) as process:
        process.kill()
        assert lake.numbers() == [1]
    declare(sheaf, lake)
    assert (deliver(sheaf), lake.numbers()) == (("succeeded",), [2])


def test_a_commit_that_took_effect_unnoticed_is_not_repeated(sheaf, folder, shim):
    put(sheaf, n=[1])
    with before_commit(sheaf, folder, shim) as process:
        (draft,) = (folder.files.root / "_sheaf_staging").iterdir()
        folder.files.put(f"{PATH}/_delta_log/{0:020}.json", draft.read_bytes())
    assert (process.returncode, folder.open().version(), folder.numbers()) == (0, 0, [1])
