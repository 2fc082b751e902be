"""What Google Drive has and other stores lack. test_file_stores.py has what they share."""

import datetime as dt
import json

import pytest
from program import rows_of
from refreshing import codes, finding
from simulators.google import DriveFile
from simulators.google.documents import FOLDER
from simulators.wire import Reply
from workbooks import xlsx


@pytest.fixture
def folder(sheaf, google):
    sheaf.env["HTTP__MAX_WAIT_SECONDS"] = "0"
    return google.add_folder("Reports")


@pytest.fixture
def refresh(sheaf, google, folder):
    def run(path, status=0, **settings):
        sheaf.apply([google.drive_connection(folder)], [{"name": "t", "connection": "drive", "path": path, **settings}])
        return sheaf.refresh("t", status=status)

    return run


def test_native_spreadsheets_stack_with_workbooks_and_follow_their_formulas(sheaf, google, folder, refresh):
    folder.put(
        "Modena.xlsx", xlsx({"Notes": [["note"], ["x"]], "Count": [["code", "day"], ["007", dt.date(2026, 1, 2)]]})
    )
    book = folder.add_spreadsheet("Napoli")
    book.add_tab("Notes", [["note"], ["y"]])
    tab = book.add_tab("Count", [["code", "day"], ["008", dt.date(2026, 1, 3)]])
    refresh("*.xlsx", sheet="Count")
    assert rows_of(sheaf.table("t"), "code", "day", "_file") == [
        ("007", dt.date(2026, 1, 2), "Modena.xlsx"),
        ("008", dt.date(2026, 1, 3), "Napoli.xlsx"),
    ]
    assert len(google.seen("grid")) == 1
    assert sheaf.refresh("t")["status"] == "unchanged"
    tab.set("A2", "009")  # Drive's version and time stay, as they do when a formula gives another result.
    sheaf.refresh("t")
    assert rows_of(sheaf.table("t"), "code") == [("007",), ("009",)]
    assert [request.subject for request in google.seen("media")] == ["Modena.xlsx"]
    found = sheaf.run("discover", "drive", "--format", "excel", "--json").json["tables"]
    assert len(found) == 4


def test_a_spreadsheet_is_appended_once_however_often_it_is_read(sheaf, folder, refresh):
    tab = folder.add_spreadsheet("Log").add_tab("Log", [["n"], [1]])
    refresh("*", mode="append")
    sheaf.refresh("t")
    tab.insert_rows(3, [[2]])
    sheaf.refresh("t")
    assert rows_of(sheaf.table("t"), "n") == [(1,), (2,)]


def test_only_a_drive_connection_may_download(sheaf, google, folder, refresh):
    folder.put("a.csv", "n\n1\n")
    sheaf.apply([google.connection()])
    sheaf.run("connection", "test", "google")
    refresh("a.csv")
    scopes = [sorted(token.scopes) for token in google._token_service.tokens.values()]
    assert scopes == [["drive.metadata.readonly", "spreadsheets.readonly"], ["drive.readonly", "spreadsheets.readonly"]]


def test_change_is_told_by_the_bytes_alone(sheaf, google, folder, refresh):
    file = folder.put("a.csv", "n\n1\n")
    refresh("*.csv")
    file.version += 1
    assert sheaf.refresh("t")["files"]["read"] == 0
    file.content = b"n\n2\n"
    sheaf.refresh("t")
    assert rows_of(sheaf.table("t"), "n") == [(2,)]


def test_a_download_is_checked_and_a_file_that_changes_is_read_anew(sheaf, google, folder, refresh):
    folder.put("a.csv", "n\n1\n")
    wrong = google.fault("media", reply=Reply(200, b"n\n7\n"))
    refresh("*.csv")
    assert (wrong.hits, rows_of(sheaf.table("t"), "n")) == (1, [(1,)])
    folder.put("a.csv", "n\n2\n")
    google.fault("media", before=lambda: folder.put("a.csv", "n\n3\n"))
    sheaf.refresh("t")
    assert rows_of(sheaf.table("t"), "n") == [(3,)]


@pytest.mark.parametrize("path", ["in/a.csv", "*/*.csv", "**/*.csv"])
@pytest.mark.parametrize("twin", ["file", "folder"])
def test_twins_are_refused_by_both_ids(folder, refresh, path, twin):
    first = folder.put("in/a.csv", "n\n1\n")
    if twin == "file":
        twins = [first, folder.add("in", DriveFile("a.csv", "text/csv", b"n\n2\n"))]
    else:
        twins = [first.parent, folder.add("", DriveFile("in", FOLDER))]
    message = finding(refresh(path, 1), "ambiguous_path")["message"]
    assert all(one.id in message for one in twins)


def test_twins_that_are_not_wanted_do_no_harm_and_a_name_may_hold_a_slash(sheaf, folder, refresh):
    for name in ("notes.txt", "notes.txt", "1/2 l'an.csv"):
        folder.add("", DriveFile(name, "text/plain", b"n\n1\n"))
    refresh("*.csv")
    assert rows_of(sheaf.table("t"), "_file") == [("1／2 l'an.csv",)]


def test_shortcuts_are_followed_once_and_never_in_a_circle(sheaf, google, folder, refresh):
    own = folder.put("in/a.csv", "n\n1\n")
    folder.add_shortcut("in/z again.csv", own)
    folder.add_shortcut("in/b.csv", google.add_file("elsewhere", "text/csv", content=b"n\n2\n", resource_key="0-key"))
    folder.add_shortcut("in/up", folder.top)
    refresh("**/*.csv")
    assert sorted(rows_of(sheaf.table("t"), "n")) == [(1,), (2,)]
    folder.add_shortcut("in/c.csv", google.add_file("private", shared=False))
    assert finding(sheaf.refresh("t", status=1), "broken_shortcut")["file"] == "in/c.csv"


def test_a_folder_that_needs_its_key_is_read_with_the_one_in_its_link(sheaf, folder, refresh):
    folder.top.resource_key = "0-top"
    folder.put("in/a.csv", "n\n1\n").parent.resource_key = "0-inner"
    assert refresh("in/*.csv")["rows"] == 1


@pytest.mark.parametrize("page", range(3))
@pytest.mark.parametrize(
    "fault",
    [{"status": 400}, {"status": 429}, {"status": 503}, {"status": 404}, {"cut": 0.5}, {"reply": Reply(200, b"{}")}],
    ids=json.JSONEncoder(default=repr).encode,
)
def test_a_fault_on_any_page_gives_the_whole_table_or_a_failed_run(sheaf, google, folder, refresh, page, fault):
    google.switches.drive_page_size = 2
    for number in range(6):
        folder.put(f"{number}.csv", f"n\n{number}\n")
    hit = google.fault("files", skip=page, **fault)
    report = refresh("*.csv", status=None)
    is_cured = fault.get("status") in (429, 503) or "cut" in fault or (fault.get("status") == 400 and page > 0)
    assert (hit.hits, report["status"], report["rows"]) == (1, *(("succeeded", 6) if is_cured else ("failed", 0)))


def test_403_is_waited_out_as_a_rate_limit_and_named_as_a_refusal(sheaf, google, folder, refresh):
    file = folder.put("a.csv", "n\n1\n")
    throttle = google.throttle_drive()
    refresh("*.csv")
    assert throttle.hits == 1
    folder.put("a.csv", "n\n2\n")
    file.download_refusal = "cannotDownloadAbusiveFile"
    assert "cannotDownloadAbusiveFile" in finding(sheaf.refresh("t", status=1), "download_refused")["message"]
    google.switches.drive_incomplete_search = True
    assert codes(sheaf.refresh("t", status=1)) == ["bad_reply"]


def test_a_folder_that_is_not_shared_names_the_account(sheaf, google, folder):
    folder.top.unshare(google.account)
    sheaf.apply([google.drive_connection(folder)])
    result = sheaf.run("connection", "test", "drive", status=1)
    assert f"add {google.account.email} as Viewer" in result.printed
    assert "drive/folders" in sheaf.apply([google.drive_connection(folder) | {"url": "Reports"}], status=2).err
