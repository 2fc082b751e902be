"""The google_sheets connection: its key, its test, and browsing."""

import json

import pytest
from simulators.google.documents import SPREADSHEET


@pytest.fixture
def run(sheaf, google):
    """Runs a command on a saved connection, and gives all that it printed, which must hold no secret."""
    sheaf.env["HTTP__MAX_WAIT_SECONDS"] = "0"
    sheaf.apply([google.connection()])

    def printed(*args, status=0):
        result = sheaf.run("connection", *args, status=status)
        assert not [secret for secret in google.secrets() if secret in result.printed]
        return result.printed

    return printed


def test_a_key_file_is_stored_encrypted_and_shows_its_account(sheaf, google):
    file = sheaf.write("key.json", "\ufeff" + json.dumps(google.account.key))
    sheaf.apply([{"name": "google", "type": "google_sheets", "key_file": "key.json"}])
    file.unlink()
    google.add_spreadsheet("Targets")
    assert "1 spreadsheet shared" in sheaf.run("connection", "test", "google").out
    shown = sheaf.run("connection", "show", "google").out
    assert google.account.email in shown
    assert google.project.id in shown
    texts = [shown.encode(), sheaf.stored_bytes()]
    assert not [secret for secret in google.secrets() for text in texts if secret.encode() in text]
    assert not google.seen("foreign")


def test_a_dump_applies_again_without_the_key(sheaf, run):
    dump = sheaf.run("dump").out
    assert "PRIVATE KEY" not in dump
    sheaf.run("apply", sheaf.write("dump.yaml", dump))
    run("test", "google")


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("AIzaSyExample", "API key"),
        ('{"installed": {"client_id": "1"}}', "OAuth client"),
        ('{"type": "authorized_user"}', "not service_account"),
        ('{"type": "service_account", "client_email": "a@b", "private_key": "cut"}', "damaged"),
        ('{"type": "service_acc', "not whole JSON"),
    ],
)
def test_what_is_no_service_account_key_is_refused_as_what_it_is(sheaf, key, words):
    result = sheaf.apply([{"name": "google", "type": "google_sheets", "key": key}], status=2)
    assert words in result.err
    assert key not in result.err


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("key_revoked", "does not accept this key"),
        ("deleted", "deleted or disabled"),
        ("disabled", "deleted or disabled"),
        ("robot_disabled", "deleted or disabled"),
    ],
)
def test_the_test_signs_in_anew_and_tells_why_it_is_refused(google, run, state, words):
    run("test", "google")
    google.account.state = state
    assert words in run("test", "google", status=1)


def test_the_test_tells_a_wrong_clock(google, run):
    google.clock.advance(-3600)
    assert "clock is wrong" in run("test", "google", status=1)


@pytest.mark.parametrize("activation_url", [True, False])
def test_the_test_gives_the_link_that_enables_sheets(google, run, activation_url):
    google.switches.activation_url = google.switches.error_info_first = activation_url
    google.project.sheets_enabled = False
    assert "sheets.googleapis.com/overview?project=5550001" in run("test", "google", status=1)


def test_the_test_passes_with_a_warning_when_nothing_is_shared_or_drive_is_off(google, run):
    assert f"add {google.account.email} as Viewer" in run("test", "google")
    google.project.drive_enabled = False
    assert "paste each spreadsheet's link" in run("test", "google")


def test_browse_lists_every_page_of_spreadsheets(google, run):
    google.switches.drive_page_size = 2
    google.switches.drive_empty_page = True
    listed = [google.add_spreadsheet(f"Book {number}", shared_drive=number == 3) for number in range(5)]
    unlisted = [google.add_file("Excel"), google.add_file("Binned", SPREADSHEET, trashed=True)]
    throttle = google.throttle_drive(skip=1)
    printed = run("browse", "google")
    assert all(book.id in printed for book in listed)
    assert not any(file.id in printed for file in unlisted)
    assert throttle.hits == 1
