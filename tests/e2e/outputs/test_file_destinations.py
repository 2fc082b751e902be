"""Delivering each version as a file."""

import datetime as dt
import io
import json
import signal

import openpyxl
import pytest
import yaml
from local_servers import Sshd
from program import INBOX, read_parquet
from refreshing import with_fault
from relay import Relay
from store_files import SftpFiles, files_in


@pytest.fixture(autouse=True)
def source(sheaf):
    sheaf.write("inbox/a.csv", "n,note\n1,=SUM(A1)\n")


@pytest.fixture(params=["folder", "sftp", "s3"])
def store(request):
    return files_in(request.param, request)


@pytest.fixture(params=["folder", "sftp"])
def disk(request):
    return files_in(request.param, request)


@pytest.fixture
def folder(request):
    return files_in("folder", request)


def datasource(*destinations, name="t", **settings):
    items = [{"connection": "store"} | ({"path": item} if isinstance(item, str) else item) for item in destinations]
    return {
        "name": name,
        "connection": "inbox",
        "path": "*.csv",
        "destinations": items,
    } | settings


def declare(sheaf, store, *destinations, status=0, **settings):
    connections = [INBOX, store.connection | {"allow_write": True}]
    return sheaf.apply(connections, [datasource(*destinations, **settings)], status=status)


def lines(content):
    """Of a CSV file, without the two origin columns."""
    return [line.rsplit(",", 2)[0] for line in content.decode().splitlines()]


def statuses(report):
    return [delivery["status"] for delivery in report["deliveries"]]


def test_each_format_arrives_under_an_awkward_name(sheaf, store):
    name = "100% a+b/l'été [x] #1"
    declare(sheaf, store, f"{name}.csv", f"{name}.parquet", f"{name}.XLSX", {"path": "raw.csv", "raw": True})
    report = sheaf.refresh("t")
    assert statuses(report) == ["succeeded"] * 4
    assert store.paths() == [f"{name}.XLSX", f"{name}.csv", f"{name}.parquet", "raw.csv"]
    assert lines(store.get(f"{name}.csv")) == ["n,note", "1,'=SUM(A1)"]
    assert report["deliveries"][0]["findings"][0]["count"] == 1
    assert lines(store.get("raw.csv")) == ["n,note", "1,=SUM(A1)"]
    assert read_parquet(io.BytesIO(store.get(f"{name}.parquet"))) == sheaf.table("t")
    book = openpyxl.load_workbook(io.BytesIO(store.get(f"{name}.XLSX")))
    assert [row[:2] for row in book.active.values] == [("n", "note"), (1, "=SUM(A1)")]


def test_each_new_version_replaces_the_file_and_a_check_does_not(sheaf, store):
    declare(sheaf, store, "out.csv")
    sheaf.run("check", "t")
    assert store.paths() == []
    sheaf.refresh("t")
    large = "n,note\n" + "".join(f"{number},{'x' * 1000}\n" for number in range(3000))
    sheaf.write("inbox/a.csv", large)
    assert "out.csv on store: delivered" in sheaf.run("refresh", "t").out
    assert lines(store.get("out.csv")) == large.splitlines()
    sheaf.run("rollback", "t", "1")
    assert len(store.get("out.csv").splitlines()) == 2
    assert store.paths() == ["out.csv"]


def first_codes(report):
    return [delivery["findings"][0]["code"] for delivery in report["deliveries"]]


def test_a_delivered_file_that_someone_edited_is_kept_and_one_that_was_only_copied_is_not(sheaf, store):
    declare(sheaf, store, "out.csv")
    sheaf.refresh("t")
    delivered = store.get("out.csv")
    store.put("out.csv", delivered + b"2,mine\n")
    assert first_codes(sheaf.refresh("t", status=1)) == ["foreign_file"]
    sheaf.write("inbox/a.csv", "n,note\n3,new\n")
    assert "changed or replaced" in sheaf.run("refresh", "t", "--full", status=1).err
    assert store.get("out.csv") == delivered + b"2,mine\n"
    store.put("out.csv", delivered)
    sheaf.refresh("t")
    assert lines(store.get("out.csv")) == ["n,note", "3,new"]


@pytest.mark.parametrize("path", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_file_of_the_first_release_is_told_from_one_that_took_its_place(sheaf, folder, path):
    declare(sheaf, folder, path)
    sheaf.refresh("t")
    sheaf.ask("DELETE FROM delivery_marks")
    delivered = folder.get(path)
    folder.put(path, "by hand")
    sheaf.write("inbox/a.csv", "n,note\n3,new\n")
    assert first_codes(sheaf.refresh("t", status=1)) == ["foreign_file"]
    folder.put(path, delivered)
    assert statuses(sheaf.refresh("t")) == ["succeeded"]


def test_a_file_stays_the_datasources_own_through_edits_but_not_in_another_folder(sheaf, folder):
    for destination in ("a.csv", "b.csv", {"path": "a.csv", "raw": True}):
        declare(sheaf, folder, destination)
        assert statuses(sheaf.refresh("t")) == ["succeeded"]
    theirs = sheaf.write("elsewhere/a.csv", "theirs")
    sheaf.run("connection", "edit", "store", "--root", "elsewhere")
    assert (first_codes(sheaf.refresh("t", status=1)), theirs.read_text()) == (["foreign_file"], "theirs")


@pytest.mark.embedded
def test_a_delivery_that_is_killed_at_any_step_still_knows_its_file(sheaf, folder, shim):
    declare(sheaf, folder, "out.csv")
    sheaf.refresh("t")

    def is_killed(step):
        sheaf.write("inbox/a.csv", f"n,note\n{step},killed\n")
        return sheaf.run("refresh", "t", env=with_fault(shim, "kill", step), status=None).status

    after_the_move = 0
    for step in range(1, 1000, 5):
        if not is_killed(step):
            break
        if b"killed" in folder.get("out.csv"):
            after_the_move += 1
            sheaf.write("inbox/a.csv", f"n,note\n{step},next\n")
            assert statuses(sheaf.refresh("t")) == ["succeeded"]
    assert after_the_move > 1


@pytest.mark.parametrize("has_read", [False, True])
def test_not_even_overwrite_replaces_another_datasources_source(sheaf, store, has_read):
    store.put("lists/prices.csv", "price\n5\n")
    reader = {"name": "prices", "connection": "reader", "path": "Lists/*.csv"}
    sheaf.apply([store.connection | {"name": "reader"}], [reader])
    if has_read:
        sheaf.refresh("prices")
    declare(sheaf, store, {"path": "lists/prices.csv", "overwrite": True})
    assert "a file that prices reads" in sheaf.run("refresh", "t", status=1).err
    assert store.get("lists/prices.csv") == b"price\n5\n"


def test_a_source_is_known_under_another_address(sheaf, folder):
    folder.put("real/prices.csv", "price\n5\n")
    (folder.root / "alias").symlink_to("real")
    declare(sheaf, folder, {"path": "real/prices.csv", "overwrite": True})
    sheaf.apply([], [{"name": "prices", "connection": "store", "path": "alias/*.csv"}])
    sheaf.refresh("prices")
    assert first_codes(sheaf.refresh("t", status=1)) == ["destination_clash"]


def test_another_datasource_may_read_what_this_one_delivers(sheaf, folder):
    declare(sheaf, folder, "out.csv")
    rename = {"_file": "first_file", "_file_modified_at": "first_modified_at"}
    sheaf.apply([], [{"name": "next", "connection": "store", "path": "out.csv", "rename": rename}])
    for number in (1, 2):
        sheaf.write("inbox/a.csv", f"n\n{number}\n")
        sheaf.run("refresh", "t", "next")
        assert sheaf.table("next")["n"].to_pylist() == [number]


def test_an_account_that_may_only_write_goes_on_delivering(sheaf, request, minio):
    store = files_in("s3", request)
    declare(sheaf, store, "out.csv")
    sheaf.refresh("t")
    rule = {"Effect": "Allow", "Principal": "*", "Action": "s3:PutObject", "Resource": f"arn:aws:s3:::{store.bucket}/*"}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [rule]}).encode()
    assert minio.send("PUT", store.bucket, policy, query="policy=")[0] == 204
    del store.connection["access_key_id"], store.connection["secret_access_key"]
    declare(sheaf, store, "out.csv", "new.csv", {"path": "forced.csv", "overwrite": True})
    sheaf.write("inbox/a.csv", "n,note\n3,new\n")
    assert statuses(sheaf.refresh("t", status=1)) == ["succeeded", "failed", "succeeded"]
    assert statuses(sheaf.refresh("t", status=1)) == ["unchanged", "failed", "unchanged"]
    assert lines(store.get("out.csv")) == ["n,note", "3,new"]


def test_a_connection_without_allow_write_never_writes(sheaf, store):
    assert "allow_write" in sheaf.apply([INBOX, store.connection], [datasource("out.csv")], status=1).err
    declare(sheaf, store, "out.csv")
    sheaf.apply([store.connection])
    report = sheaf.refresh("t", status=1)
    assert (report["status"], report["deliveries"][0]["findings"][0]["code"]) == ("succeeded", "not_writable")
    assert store.paths() == []


@pytest.mark.parametrize("kind", ["sftp", "s3"])
def test_an_interrupted_upload_leaves_the_old_file_and_stays_owed(sheaf, request, kind):
    store = files_in(kind, request)
    store.put("out.csv", "old")
    sheaf.write("inbox/a.csv", "n,note\n" + f"1,{'x' * 1000}\n" * 3000)
    with Relay(request.getfixturevalue("sshd" if kind == "sftp" else "minio").port, 1_000_000, stall=True) as relay:
        store.connection |= {"port": relay.port} if kind == "sftp" else {"endpoint": relay.url}
        declare(sheaf, store, {"path": "out.csv", "overwrite": True})
        with sheaf.start("refresh", "t") as process:
            assert relay.reached.wait(60)
            assert store.get("out.csv") == b"old"
            process.send_signal(signal.SIGINT)
            assert process.wait(20) == 130
        assert store.get("out.csv") == b"old"
        report = sheaf.refresh("t")
    assert (report["status"], statuses(report)) == ("unchanged", ["succeeded"])
    assert len(store.get("out.csv").splitlines()) == 3001


def test_an_sftp_server_that_cannot_rename_over_a_file_still_gets_the_new_one(sheaf):
    with Sshd("-P posix-rename,fsync") as sshd:
        store = SftpFiles(sshd)
        store.put("out.csv", "old")
        declare(sheaf, store, {"path": "out.csv", "overwrite": True})
        sheaf.refresh("t")
        assert (store.paths(), store.get("out.csv")[:6]) == (["out.csv"], b"n,note")


def test_a_delivery_follows_no_link_and_replaces_no_folder(sheaf, disk):
    disk.put("../beside/file.csv", "outside")
    disk.put("folder.csv/inner", "kept")
    (disk.root / "door").symlink_to("../beside")
    (disk.root / "link.csv").symlink_to("../beside/file.csv")
    declare(sheaf, disk, "door/file.csv", "folder.csv", {"path": "link.csv", "overwrite": True})
    report = sheaf.refresh("t", status=1)
    assert statuses(report) == ["failed", "failed", "succeeded"]
    assert {delivery["findings"][0]["code"] for delivery in report["deliveries"][:2]} == {"path_blocked"}
    assert disk.get("../beside/file.csv") == b"outside"
    assert disk.paths() == ["folder.csv/inner", "link.csv"]


def test_a_failed_delivery_shows_on_the_run_and_even_a_failed_run_makes_it_good(sheaf, folder):
    folder.put("out", "in the way")
    declare(sheaf, folder, "out/t.csv", "other.csv")
    assert sheaf.refresh("t", status=1)["version"] == 1
    assert "1 destination not delivered" in sheaf.run("runs", "t").out
    assert statuses(sheaf.run("runs", "t", "1", "--json").json) == ["failed", "succeeded"]
    assert "out/t.csv on store: not delivered" in sheaf.run("datasource", "show", "t").out
    assert statuses(sheaf.run("datasource", "show", "t", "--json").json) == ["failed", "succeeded"]
    folder.delete("out")
    (sheaf.folder / "inbox/a.csv").unlink()
    report = sheaf.refresh("t", status=1)
    assert (report["status"], statuses(report)) == ("failed", ["succeeded", "unchanged"])


def test_a_new_destination_and_a_full_refresh_need_no_new_version(sheaf, folder):
    declare(sheaf, folder, "a.csv")
    sheaf.refresh("t")
    declare(sheaf, folder, "a.csv", "b.csv")
    assert statuses(sheaf.refresh("t")) == ["unchanged", "succeeded"]
    (folder.root / "a.csv").chmod(0o640)
    assert statuses(sheaf.refresh("t", "--full")) == ["succeeded", "succeeded"]
    assert (folder.root / "a.csv").stat().st_mode & 0o777 == 0o640


def test_placeholders_are_filled_in_the_datasources_time_zone(sheaf, folder):
    declare(sheaf, folder, "{now:yyyy-MM-dd HH}/t.csv", timezone="Etc/GMT-14")
    target = sheaf.refresh("t")["deliveries"][0]["target"]
    started = dt.datetime.fromisoformat(sheaf.run("runs", "t", "--json").json["started_at"])
    assert folder.paths() == [target] == [f"{started + dt.timedelta(hours=14):%Y-%m-%d %H}/t.csv"]


@pytest.mark.parametrize(
    ("destination", "words"),
    [
        *((path, f'cannot be "{path}"') for path in ("../out.csv", "*.csv", "out.txt", "_sheaf_staging/a.csv")),
        ("{depot}.csv", "unknown placeholder"),
        ({"table": "t"}, "table does not apply"),
        ({}, "has no path"),
        ({"paht": "a.csv"}, 'no setting "paht"'),
    ],
)
def test_a_mistyped_destination_is_refused_on_saving(sheaf, folder, destination, words):
    assert words in declare(sheaf, folder, destination, status=2).err


def test_a_file_that_the_datasource_reads_is_refused_through_any_connection(sheaf, folder):
    folder.connection["root"] = "."
    assert "reads" in declare(sheaf, folder, "Inbox/all.csv", status=1).err
    assert "reads" in declare(sheaf, folder, "inbox/{today}.csv", path="{yesterday}.csv", status=1).err
    declare(sheaf, folder, "inbox/all.csv", exclude="all.csv")
    folder.connection["root"] = "root"
    declare(sheaf, folder, "all.csv")
    sheaf.run("connection", "edit", "store", "--root", "inbox")
    assert sheaf.refresh("t", status=1)["deliveries"][0]["findings"][0]["code"] == "destination_clash"


def test_a_file_has_one_writer(sheaf, folder):
    assert "twice" in declare(sheaf, folder, "out.csv", "./OUT.csv", status=1).err
    declare(sheaf, folder, "out.csv")
    assert "also one of t" in declare(sheaf, folder, "Out.csv", name="other", status=1).err


def test_a_destination_follows_its_connections_new_name_and_keeps_it_from_removal(sheaf, folder):
    declare(sheaf, folder)
    sheaf.run("datasource", "edit", "t", "--destinations", "{connection: store, path: out.csv}")
    sheaf.run("connection", "edit", "store", "--name", "Team/outbox")
    dump = sheaf.run("dump").out
    assert yaml.safe_load(dump)["datasources"][0]["destinations"] == [{"connection": "Team/outbox", "path": "out.csv"}]
    assert "updated" not in sheaf.run("apply", sheaf.write("dump.yaml", dump)).out
    assert "takes deliveries" in sheaf.run("connection", "remove", "outbox", status=1).err
    assert sheaf.refresh("t")["deliveries"][0]["connection"] == "Team/outbox"
