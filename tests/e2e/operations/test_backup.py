"""Backups, restores between the two forms, changes of key, and the doctor."""

import json
import shutil

import pytest
from cryptography.fernet import Fernet
from program import Sheaf
from refreshing import codes, with_fault
from relay import Relay
from waiting import wait_for

LISTINGS = [
    ["dump"],
    ["runs", "Stock/Nord/stock"],
    ["user", "list"],
    ["group", "list"],
    ["grant", "list"],
    ["token", "list"],
]


def elsewhere(sheaf, services=None):
    """A new installation, of the cluster form if `services` are given."""
    other = Sheaf(sheaf.folder, services)
    other.env |= sheaf.env
    other.use_home("restored")
    return other


@pytest.fixture
def small(sheaf, stock):
    stock.set(mode="append")
    stock.publish(1, 2)
    return stock


@pytest.mark.both_forms
def test_a_backup_restores_into_the_other_form(sheaf, shared_stock, form, services):
    # The subfolder is older than the folder that it ends up in.
    shared_stock.set(name="Nord/stock", mode="append")
    sheaf.run("folder", "move", "Nord", "Stock/Nord")
    shared_stock.publish(1, 2)
    sheaf.run("upload", "sent", sheaf.write("sent.csv", "code\nZ\n"))
    sheaf.run("user", "add", "ada", "--no-password")
    sheaf.run("token", "add", "reports", "--user", "ada")
    sheaf.run("grant", "add", "view", "Stock", "--user", "ada")
    before = [sheaf.run(*words, "--json").out for words in LISTINGS]
    audit = sheaf.run("audit", "--json").lines
    report = sheaf.run("backup", "backups/first", "--with-key", "--json").json
    assert (report["datasources"], report["holds_key"]) == (2, form == "embedded")
    assert (sheaf.folder / "backups/first").stat().st_mode & 0o777 == 0o700

    other = elsewhere(sheaf, services if form == "embedded" else None)
    if form == "cluster":
        other.env["SECURITY__FERNET_KEY"] = sheaf.cluster().key
    restored = other.run("restore", "backups/first", "--json").json
    assert (restored | {"findings": []}, codes(restored)) == (report, ["restore_not_resumed"])
    assert [other.run(*words, "--json").out for words in LISTINGS] == before
    newest, *older = other.run("audit", "--json").lines
    assert (newest["action"], older) == ("installation.restore", audit)
    assert other.table("stock").equals(sheaf.table("stock"))
    assert other.run("export", "stock", "--version", 1).out == sheaf.run("export", "stock", "--version", 1).out
    assert other.run("doctor", "--deep", "--json").json["status"] == "succeeded"
    other.refresh("sent", "--full")
    # It goes on where the first left off, with the secret of its connection.
    shared_stock.put("b.csv", "B,3")
    report = other.refresh("stock")
    assert (report["version"], report["files"]["read"]) == (3, 1)
    assert other.table("stock")["qty"].to_pylist() == [1, 2, 3]


def test_nothing_is_replaced(sheaf, small):
    sheaf.run("backup", "backup")
    assert "exists already" in sheaf.run("backup", "backup/", status=2).err
    assert codes(sheaf.run("restore", "backup", "--json", status=1).json) == ["not_empty"]
    sheaf.ask("DELETE FROM datasources")
    sheaf.ask("DELETE FROM connections")
    assert "holds files" in sheaf.run("restore", "backup", status=1).err
    assert "is no backup" in sheaf.run("restore", "inbox", status=1).err


def with_index(change):
    def damage(backup):
        index = json.loads((backup / "backup.json").read_text())
        change(index)
        (backup / "backup.json").write_text(json.dumps(index))

    return damage


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda backup: next(backup.rglob("run-2.parquet")).write_text("PAR1"), "run-2.parquet has changed"),
        (lambda backup: next(backup.rglob("run-2.parquet")).unlink(), "run-2.parquet is missing"),
        (lambda backup: (backup / "catalog.db").write_text(""), "catalog.db has changed"),
        (lambda backup: (backup / "backup.json").write_text("{"), "backup.json cannot be read"),
        (with_index(lambda index: index["files"][1].update(path="datasources/../x")), "it lists"),
        (with_index(lambda index: index.update(format=2)), "newer Sheaf"),
    ],
)
def test_a_damaged_backup_restores_nothing(sheaf, small, damage, words):
    sheaf.run("backup", "good")
    damage(shutil.copytree(sheaf.folder / "good", sheaf.folder / "bad"))
    assert words in sheaf.run("restore", "bad", "--home", "new", status=1).err
    sheaf.run("restore", "good", "--home", "new")
    assert sheaf.table("stock", "--home", "new")["qty"].to_pylist() == [1, 2]


def test_a_lost_file_is_told_and_the_rest_is_backed_up(sheaf, small):
    (small.folder / "run-1.parquet").unlink()
    assert "run-1.parquet" in sheaf.run("backup", "backup", status=1).err
    assert codes(sheaf.run("restore", "backup", "--home", "new", "--json").json)[0] == "snapshot_damaged"
    assert sheaf.table("stock", "--home", "new")["qty"].to_pylist() == [1, 2]


def test_a_backup_to_a_full_disk_leaves_nothing(sheaf, small, shim):
    full = with_fault(shim, "full", 6)
    assert codes(sheaf.run("backup", "out/backup", "--json", env=full, status=1).json) == ["disk_full"]
    assert list((sheaf.folder / "out").iterdir()) == []


@pytest.mark.cluster
def test_a_backup_that_refreshes_overtake_is_still_of_one_moment(sheaf, stock, minio):
    stock.set(keep_versions=1)
    stock.publish(1)
    with (
        Relay(minio.port, after=0, stall=True) as relay,
        sheaf.start("backup", "backup", env={"STORAGE__ENDPOINT": relay.url}) as backup,
    ):
        assert relay.reached.wait(60)
        stock.publish(2, 3)
        relay.resume.set()
        assert backup.wait(60) == 0
    assert sorted(path.name for path in (sheaf.folder / "backup").rglob("run-*")) == [
        "run-3.manifest.json",
        "run-3.parquet",
    ]
    other = elsewhere(sheaf)
    other.run("restore", "backup")
    assert other.table("stock")["qty"].to_pylist() == [3]


def test_without_the_key_tables_are_restored_and_secrets_are_missed(sheaf, shared_stock):
    sheaf.env["SECURITY__FERNET_KEY"] = Fernet.generate_key().decode()
    shared_stock.set()
    shared_stock.publish(1)
    sheaf.run("backup", "backup")
    sheaf.env["SECURITY__FERNET_KEY"] = Fernet.generate_key().decode()
    assert codes(sheaf.run("restore", "backup", "--home", "new", "--json").json)[0] == "wrong_fernet_key"
    assert sheaf.table("stock", "--home", "new").num_rows == 1
    assert codes(sheaf.run("doctor", "--home", "new", "--json", status=1).json)[0] == "wrong_fernet_key"


@pytest.mark.embedded
def test_a_backup_leaves_the_key_out_and_says_so(sheaf, shared_stock):
    shared_stock.set()
    shared_stock.publish(1)
    result = sheaf.run("backup", "backup", "--json")
    assert (result.json["holds_key"], codes(result.json)) == (False, ["key_left_out"])
    assert "secret.key" in result.err
    files = [path.read_bytes() for path in (sheaf.folder / "backup").rglob("*") if path.is_file()]
    assert files and not any(sheaf.key().encode() in content for content in files)
    assert "wrong_fernet_key" in codes(sheaf.run("restore", "backup", "--home", "keyless", "--json").json)
    sheaf.run("restore", "backup", "--home", "new", "--key-file", sheaf.home / "secret.key")
    assert sheaf.refresh("stock", "--home", "new")["status"] == "unchanged"


@pytest.mark.both_forms
def test_schedules_wait_after_a_restore_until_an_administrator_resumes_them(sheaf, small, unstarted_server):
    small.set(schedule="0 7 * * *")
    sheaf.ask("UPDATE schedules SET counted_from = 0")  # A firing is due.
    sheaf.run("backup", "backup")
    sheaf.use_home("copy")
    sheaf.run("restore", "backup")
    server = unstarted_server.start()
    admin = server.admin
    admin.finish(admin.post("/datasources/stock/refresh"))
    assert [run["actor"] for run in small.runs() if "schedule" in run["actor"]] == []
    assert sheaf.ask("SELECT counted_from FROM schedules") == [(0,)]
    assert admin.get("/datasources/stock")["schedule"]["state"] == "waiting"
    assert codes(server.user("bo").get("/restore")) == ["restore_not_resumed"]
    assert "sheaf resume" in sheaf.run("doctor").err
    admin.post("/restore/resume")
    server.stop()
    server.start()  # Or the scheduler would look again only in the next minute.
    wait_for(lambda: "schedule" in small.runs()[0]["actor"])
    assert sheaf.run("resume", "--json").json["status"] == "unchanged"
    assert "installation.resume" in sheaf.run("audit").out


@pytest.fixture
def with_secrets(sheaf, graph, shared_stock):
    """Saves a secret of each kind, with a cached access token, and gives the secrets."""

    def save():
        shared_stock.set()
        shared_stock.publish(1)
        address = "http://127.0.0.1:9/hook"
        sheaf.run("channel", "add", "team", "--type", "webhook", "--url-env", "HOOK", env={"HOOK": address})
        return sorted([graph.connection()["client_secret"], address])

    return save


@pytest.mark.embedded
def test_a_key_file_rotates_and_can_move_to_the_variable(sheaf, shared_stock, with_secrets):
    secrets, key_file = with_secrets(), sheaf.home / "secret.key"
    (first,) = key_file.read_text().split()
    assert sheaf.run("key", "rotate", "--json").json["secrets"] == 2
    second, previous = key_file.read_text().split()
    assert previous == first and sheaf.stored_secrets(second) == secrets
    sheaf.run("key", "rotate")
    assert first not in key_file.read_text() and key_file.stat().st_mode & 0o777 == 0o600
    sheaf.env["SECURITY__FERNET_KEY"] = Fernet.generate_key().decode()
    sheaf.run("key", "rotate")
    key_file.unlink()
    assert sheaf.stored_secrets(sheaf.env["SECURITY__FERNET_KEY"]) == secrets
    shared_stock.publish(2)


@pytest.mark.embedded
def test_a_rotation_that_is_killed_at_any_step_loses_no_secret(sheaf, with_secrets, shim):
    secrets, step = with_secrets(), 1
    while sheaf.run("key", "rotate", env=with_fault(shim, "kill", step), status=None).status:
        step += 1
        assert set(sheaf.stored_secrets(*(sheaf.home / "secret.key").read_text().split())) >= set(secrets)
    assert step > 10 and len((sheaf.home / "secret.key").read_text().split()) == 2


@pytest.mark.both_forms
def test_the_variable_rotates_from_its_second_key_to_its_first(sheaf, shared_stock, with_secrets):
    old, new, unrelated = (Fernet.generate_key().decode() for _ in range(3))
    sheaf.env["SECURITY__FERNET_KEY"] = old
    secrets = with_secrets()
    assert "NEW,OLD" in sheaf.run("key", "rotate", status=2).err
    refusal = sheaf.run("key", "rotate", env={"SECURITY__FERNET_KEY": f"{new},{unrelated}"}, status=1).err
    assert 'the channel "team"' in refusal
    sheaf.env["SECURITY__FERNET_KEY"] = f"{new},{old}"
    shared_stock.publish(2)
    sheaf.run("key", "rotate")
    assert sheaf.stored_secrets(new) == secrets


@pytest.mark.both_forms
def test_the_doctor_passes_what_is_sound_and_names_what_is_not(sheaf, small):
    def failed(*flags, **options):
        report = sheaf.run("doctor", "--json", *flags, status=1, **options).json
        return [step["name"] for step in report["steps"] if not step["passed"]], str(report["findings"])

    small.set(schedule="0 7 * * *")
    result = sheaf.run("doctor")
    assert "ok      tables: 1 current version opened" in result.out and "no schedule fires" in result.err
    wrong = {"APP__TIMEZONE": "Rome", "SSL_CERT_FILE": str(sheaf.write("empty.pem", "")), "SECURITY__FERNET_KEY": "x"}
    assert failed(env=wrong)[0] == ["key", "schedules", "authorities"]
    (small.folder / "run-1.parquet").write_text("PAR1")
    sheaf.run("doctor")
    steps, findings = failed("--deep")
    assert steps == ["tables"] and "version 1 of" in findings
    sheaf.ask("INSERT INTO migrations VALUES (999)")
    assert failed()[0] == ["catalog"]
