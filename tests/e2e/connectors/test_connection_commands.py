import json

import pytest
from cryptography.fernet import Fernet

SECRET = "s3cret~value.that-stays_hidden"
ADD = ["connection", "add", "Operations/ops", "--type", "sharepoint", "--url", "https://acme.sharepoint.com/sites/Ops"]
ADD += ["--tenant-id", "acme.onmicrosoft.com", "--client-id", "0b1f6c1e-5a52-4f0e-9d3a-7c2e8f4b6a10"]


@pytest.fixture
def stored_secrets(sheaf):
    """Decrypts every Fernet token that the catalog holds."""
    key = Fernet.generate_key()
    sheaf.env |= {"SECURITY__FERNET_KEY": key.decode(), "SECRET": SECRET, "EMPTY": ""}
    return lambda: sheaf.stored_secrets(key)


@pytest.mark.parametrize(
    "way", [["--client-secret-env", "SECRET"], ["--client-secret-file", "secret.txt"], ["--client-secret-file", "-"]]
)
def test_a_secret_comes_from_a_variable_or_a_file_and_is_never_shown(sheaf, stored_secrets, way):
    sheaf.write("secret.txt", f"\ufeff{SECRET}\r\n")
    results = [sheaf.run(*ADD, *way, stdin=SECRET + "\n")]
    assert stored_secrets() == [SECRET]
    for words in (["connection", "show", "ops"], ["connection", "list"], ["dump"]):
        results += [sheaf.run(*words), sheaf.run(*words, "--json")]
    assert not any(SECRET in result.printed or "gAAAAA" in result.out for result in results)
    assert SECRET.encode() not in sheaf.stored_bytes()


@pytest.mark.parametrize(
    "way",
    [
        ["--client-secret", SECRET],
        [f"--client-secret={SECRET}"],
        ["--client-secret-env", SECRET],
        ["--client-secret-file", SECRET],
        [],
    ],
)
def test_a_secret_is_not_taken_from_a_flag_nor_repeated(sheaf, way):
    result = sheaf.run(*ADD, *way, status=2)
    assert "--client-secret-" in result.err
    assert SECRET not in result.err
    assert sheaf.run("connection", "list", "--json").lines == []


def test_an_edit_keeps_the_secret_unless_it_would_go_elsewhere(sheaf, stored_secrets):
    sheaf.run(*ADD, "--client-secret-env", "SECRET")
    assert sheaf.run("connection", "edit", "ops", "--library", "Stock", "--json").json["changed"] == ["library"]
    sheaf.run("connection", "edit", "ops", "--unset", "library", "--client-secret-file", sheaf.write("empty", ""))
    before = sheaf.run("connection", "show", "ops", "--json").json
    assert "library" not in before
    assert stored_secrets() == [SECRET]

    for change in (["--url", "https://other.sharepoint.com/sites/Ops"], ["--tenant-id", "other.onmicrosoft.com"]):
        for empty in ([], ["--client-secret-file", "empty"]):
            assert "must be given again" in sheaf.run("connection", "edit", "ops", *change, *empty, status=1).err
    moved = {key: before[key] for key in ("name", "type", "tenant_id", "client_id")}
    moved |= {"url": "https://other.sharepoint.com/sites/Ops", "client_secret": "${EMPTY}"}
    assert "must be given again" in sheaf.apply([moved], status=1).err
    assert sheaf.run("connection", "show", "ops", "--json").json == before

    sheaf.run("connection", "edit", "ops", "--url", moved["url"], "--client-secret-file", "-", stdin="another")
    assert stored_secrets() == ["another"]


def test_an_unreachable_service_is_worth_trying_later(sheaf, stored_secrets):
    sheaf.run(*ADD, "--client-secret-env", "SECRET")
    report = sheaf.run("connection", "test", "ops", "--json", status=75, env={"HTTP__MAX_RETRIES": "0"}).json
    assert (report["status"], report["retry"], report["steps"][-1]["passed"]) == ("failed", True, False)


@pytest.fixture
def inbox(sheaf):
    for name in ("b.csv", "A.csv", "zone/c.csv"):
        sheaf.write(f"inbox/{name}", "a\n1\n")
    sheaf.run("connection", "add", "Files/inbox", "--type", "folder", "--root", "./inbox/")


def test_a_folder_is_saved_by_its_whole_path_and_tested(sheaf, inbox):
    shown = sheaf.run("connection", "show", "INBOX", "--json").json
    root = str(sheaf.folder.resolve() / "inbox")
    assert shown == {
        "name": "Files/inbox",
        "type": "folder",
        "root": root,
        "writable": False,
        "secrets": [],
        "datasources": [],
        "readable": True,
        "can": ["use", "test", "edit", "move"],
    }
    assert sheaf.run("connection", "list").out.split() == ["name", "type", "datasources", "Files/inbox", "folder", "0"]
    assert sheaf.run("connection", "test", "inbox").out.startswith("ok ")
    (sheaf.folder / "inbox").rename(sheaf.folder / "gone")
    failed = sheaf.run("connection", "test", "inbox", status=1)
    assert failed.out.startswith("failed ")
    assert root in failed.err


def test_browsing_a_folder(sheaf, inbox):
    def paths(*words):
        return [line["path"] for line in sheaf.run("connection", "browse", "inbox", *words, "--json").lines]

    (sheaf.folder / "inbox/_sheaf_staging").mkdir()
    assert paths() == ["zone", "A.csv", "b.csv"]
    assert paths("/Zone/") == ["zone/c.csv"]
    assert paths("--search", "a.C") == ["A.csv"]
    assert "zone/ " in sheaf.run("connection", "browse", "inbox").out
    for outside in ("missing", "..", "zone/../.."):
        assert "reaches no folder" in sheaf.run("connection", "browse", "inbox", outside, status=1).err


def test_mistakes_in_names_and_settings(sheaf, inbox):
    assert "Did you mean" in sheaf.run("connection", "show", "inbx", status=1).err
    again = sheaf.run("connection", "add", "files/INBOX", "--type", "folder", "--root", ".", status=1)
    assert 'already a connection "Files/inbox"' in again.err
    assert 'no setting "url"' in sheaf.run("connection", "edit", "inbox", "--url", "https://a.example", status=2).err
    assert "cannot change" in sheaf.run("connection", "edit", "inbox", "--type", "sharepoint", status=2).err
    assert "root is missing" in sheaf.run("connection", "edit", "inbox", "--unset", "root", status=2).err
    assert "no setting to change" in sheaf.run("connection", "edit", "inbox", status=2).err


def test_datasources_follow_a_rename_and_prevent_a_removal(sheaf, inbox):
    sheaf.run("datasource", "add", "stock", "--connection", "inbox", "--path", "*.csv")
    sheaf.run("connection", "edit", "inbox", "--name", "Old/")
    assert sheaf.run("datasource", "list", "--json").json["connection"] == "Old/inbox"
    assert "Used by stock." in sheaf.run("connection", "show", "inbox").out
    assert "stock" in sheaf.run("connection", "remove", "inbox", status=1).err
    sheaf.run("datasource", "remove", "stock", "--yes")
    assert sheaf.run("connection", "remove", "inbox").out == "connection Old/inbox: removed\n"
    assert "no connections yet" in sheaf.run("connection", "list").err


def test_a_google_key_outlives_its_file(sheaf, google):
    entry = google.connection()
    key = sheaf.write("work/key.json", entry.pop("key"))
    sheaf.run("apply", sheaf.write("work/sheaf.yaml", json.dumps({"connections": [entry | {"key_file": "key.json"}]})))
    key.unlink()
    assert sheaf.apply([entry]).out.endswith(": unchanged\n")
    assert sheaf.run("apply", "-", stdin=sheaf.run("dump").out).out.endswith(": unchanged\n")
    shown = sheaf.run("connection", "show", entry["name"], "--json").json
    assert (shown["email"], shown["secrets"]) == (google.account.email, ["key"])
    assert sheaf.run("connection", "test", entry["name"]).out.startswith("ok      token: ")


def test_browsing_spreadsheets_and_tabs(sheaf, google):
    google.add_spreadsheet("Budget").add_tab("Plan", [["a"]])
    book = google.add_spreadsheet("Targets 2026")
    book.add_tab("By agent", [["a"]])
    book.add_tab("Old", [["a"]], hidden=True)
    sheaf.apply([google.connection() | {"name": "google"}])
    assert "Budget" in sheaf.run("connection", "browse", "google").out
    found = sheaf.run("connection", "browse", "google", "--search", "target", "--json").json
    tabs = sheaf.run("connection", "browse", "google", found["id"], "--json").lines
    assert [(tab["name"], tab["hidden"]) for tab in tabs] == [("By agent", False), ("Old", True)]


@pytest.mark.parametrize(
    ("connection", "secret"),
    [
        ({"type": "google_sheets"}, "key"),
        ({"type": "sftp", "host": "127.0.0.1", "user": "u"}, "private_key"),
        (
            {"type": "sharepoint", "url": "https://acme.sharepoint.com", "tenant_id": "t", "client_id": "c"},
            "certificate",
        ),
    ],
)
def test_a_key_given_in_place_of_its_file_is_not_repeated(sheaf, connection, secret):
    key = '"private_key": "-----BEGIN PRIVATE KEY----- s3cr3t"'
    given = {"name": "c", **connection, f"{secret}_file": key}
    refusal = sheaf.apply([given], status=2).err
    assert "holds a key, not a file's name" in refusal
    assert "s3cr3t" not in refusal
    assert f"is given together with {secret}" in sheaf.apply([given | {secret: key}], status=2).err
