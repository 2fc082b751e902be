"""The Google simulator shows each behaviour that docs/maintainers/simulators.md lists. Sheaf takes no part."""

import datetime as dt
import gzip
import json
import time
from urllib.parse import quote, urlencode

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding
from plain_http import connect, fetch, post_form
from simulators.google import Cell, Error, Project, checkbox, currency, percent
from simulators.google.cells import ERROR_TEXTS
from simulators.signing import web_token

AUTH = "https://www.googleapis.com/auth/"
SCOPES = f"{AUTH}spreadsheets.readonly {AUTH}drive.metadata.readonly"
CELLS = "effectiveValue,effectiveFormat(numberFormat)"
SPREADSHEETS = "mimeType='application/vnd.google-apps.spreadsheet'"


def jwt(key, header=None, **changes):
    now = int(time.time())
    claims = {"iss": key["client_email"], "scope": SCOPES, "aud": "https://oauth2.googleapis.com/token"}
    claims |= {"iat": now, "exp": now + 3600} | changes
    header = header or {"alg": "RS256", "typ": "JWT", "kid": key["private_key_id"]}
    signer = serialization.load_pem_private_key(key["private_key"].encode(), None, unsafe_skip_rsa_key_validation=True)
    return web_token(header, claims, lambda text: signer.sign(text, padding.PKCS1v15(), hashes.SHA256()))


def exchange(google, assertion):
    form = {"grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion": assertion}
    return post_form(google.env["GOOGLE__TOKEN_URL"], form)


class Client:
    def __init__(self, google, account=None, **claims):
        self.google = google
        token = exchange(google, jwt((account or google.account).key, **claims)).json["access_token"]
        self.headers = {"Authorization": f"Bearer {token}"}

    def sheets(self, path, headers=None, body=None, **query):
        url = f"{self.google.env['GOOGLE__SHEETS_BASE']}/v4/spreadsheets/{path}"
        return fetch(f"{url}?{urlencode(query, doseq=True)}" if query else url, self.headers | (headers or {}), body)

    def drive(self, path="", **query):
        return fetch(f"{self.google.env['GOOGLE__DRIVE_BASE']}/drive/v3/files{path}?{urlencode(query)}", self.headers)

    def grid(self, book, a1, cells=CELLS):
        return self.sheets(book.id, ranges=a1, fields=f"sheets.data(startRow,startColumn,rowData.values({cells}))")

    def block(self, book, a1, cells=CELLS):
        return self.grid(book, a1, cells).json["sheets"][0]["data"][0]

    def cells(self, book, a1, cells=CELLS):
        return [row.get("values", []) for row in self.block(book, a1, cells).get("rowData", [])]

    def values(self, book, a1, **query):
        return self.sheets(f"{book.id}/values/{quote(a1, safe='')}", **query).json


def number(value, **number_format):
    cell = {"effectiveValue": {"numberValue": value}}
    return cell | {"effectiveFormat": {"numberFormat": number_format}} if number_format else cell


def text(value):
    return {"effectiveValue": {"stringValue": value}}


def detail(answer, name):
    return next(entry for entry in answer.error["details"] if entry["@type"].endswith(name))


@pytest.fixture
def client(google):
    return Client(google)


@pytest.fixture
def book(google):
    return google.add_spreadsheet("Targets")


def test_a_sound_jwt_gets_a_token_with_or_without_kid(google):
    key = json.loads(google.connection()["key"])
    for header in (None, {"alg": "RS256", "typ": "JWT"}):
        answer = exchange(google, jwt(key, header)).json
        assert (answer["token_type"], answer["expires_in"]) == ("Bearer", 3600)
        assert answer["access_token"] in google.secrets()


@pytest.mark.parametrize(
    ("changes", "error", "words"),
    [
        ({"aud": "http://127.0.0.1/token"}, "invalid_grant", "audience"),
        ({"iss": "nobody@acme-reports.iam.gserviceaccount.com"}, "invalid_grant", "account not found"),
        ({"iat": 1000, "exp": 4600}, "invalid_grant", "short-lived"),
        ({"iat": 2**32, "exp": 2**32 + 3600}, "invalid_grant", "short-lived"),
        ({"exp": 2**32}, "invalid_grant", "short-lived"),
        ({"exp": 1000}, "invalid_grant", "short-lived"),
        ({"scope": ""}, "invalid_scope", "Invalid OAuth scope"),
        ({"scope": SCOPES.replace(" ", ",")}, "invalid_scope", "Invalid OAuth scope"),
        ({"sub": "ana@acme.example"}, "unauthorized_client", "unauthorized"),
        ({"header": {"alg": "none"}}, "invalid_grant", "Invalid JWT Signature."),
    ],
)
def test_the_claims_are_checked(google, changes, error, words):
    answer = exchange(google, jwt(google.account.key, **changes))
    assert (answer.status, answer.error) == (400, error)
    assert words in answer.json["error_description"]


def test_the_signature_and_its_encoding_are_checked(google):
    key = google.account.key
    foreign = key | {"private_key": google.add_account("other").key["private_key"]}
    for assertion in (jwt(foreign), jwt(key) + "==", "a.b.c"):
        assert exchange(google, assertion).json["error_description"] == "Invalid JWT Signature."


@pytest.mark.parametrize(
    ("state", "error", "description"),
    [
        ("key_revoked", "invalid_grant", "Invalid JWT Signature."),
        ("deleted", "invalid_grant", "Invalid grant: account not found"),
        ("disabled", "disabled_client", "The OAuth client was disabled."),
        ("robot_disabled", "invalid_grant", "Robot is disabled."),
    ],
)
def test_each_state_of_an_account_has_its_flat_error(google, state, error, description):
    google.account.state = state
    assert exchange(google, jwt(google.account.key)).json == {"error": error, "error_description": description}


def test_a_token_expires_between_pages(google, client, book):
    book.add_tab("Data", [[1], [2]])
    google.fault("grid", after=lambda: google.clock.advance(3600))
    assert client.grid(book, "Data!A1").status == 200
    assert client.grid(book, "Data!A2").error["status"] == "UNAUTHENTICATED"


def test_scopes_bind(google, client, book):
    upload = google.add_file("stock.xlsx", content=b"PK")
    for answer in (client.sheets(f"{book.id}:getByDataFilter", body="{}"), client.drive(f"/{upload.id}", alt="media")):
        assert (answer.status, answer.error["message"]) == (403, "Request had insufficient authentication scopes.")
    wider = Client(google, scope=f"{AUTH}drive.readonly")
    assert wider.drive(f"/{upload.id}", alt="media").body == b"PK"
    assert wider.drive(f"/{book.id}", alt="media").error["errors"][0]["reason"] == "fileNotDownloadable"


def test_masks_are_obeyed(client, book):
    book.add_tab("Data", [[1], [2]])
    for mask in ("sheets.properties.title", "sheets/properties/title", "sheets(properties(title))"):
        assert client.sheets(book.id, fields=mask, includeGridData="true").json == {
            "sheets": [{"properties": {"title": "Data"}}]
        }
    unnamed_start = client.sheets(book.id, ranges="Data!A2", fields="sheets.data.rowData.values.effectiveValue")
    assert unnamed_start.json == {"sheets": [{"data": [{"rowData": [{"values": [number(2)]}]}]}]}
    assert "data" not in client.sheets(book.id).json["sheets"][0]
    assert "data" in client.sheets(book.id, includeGridData="true").json["sheets"][0]


@pytest.mark.parametrize("mask", ["sheet", "sheets.data.rowData.values.effective", "sheets(properties", "sheets,", ""])
def test_a_bad_mask_is_refused(client, book, mask):
    answer = client.sheets(book.id, fields=mask)
    assert answer.status == 400
    assert detail(answer, "BadRequest")["fieldViolations"]


def test_replies_are_indented_chunked_and_gzipped_on_request(google, client, book):
    usual = client.sheets(book.id, fields="properties.title")
    assert usual.body == b'{\n  "properties": {\n    "title": "Targets"\n  }\n}\n'
    assert usual.headers["Transfer-Encoding"] == "chunked"

    def compact(headers):
        return client.sheets(book.id, headers, fields="properties.title", prettyPrint="false").body

    plain = b'{"properties":{"title":"Targets"}}'
    assert compact({"Accept-Encoding": "gzip"}) == compact({"User-Agent": "a (gzip)"}) == plain
    assert gzip.decompress(compact({"Accept-Encoding": "gzip", "User-Agent": "a (gzip)"})) == plain
    google.switches.gzip_needs_user_agent = False
    assert gzip.decompress(compact({"Accept-Encoding": "gzip"})) == plain


def test_keys_can_come_in_another_order(google, client, book):
    book.add_tab("Data", [[], [None, percent(0.5)]])
    google.switches.reverse_keys = True
    block = client.block(book, "Data!B2")
    assert list(block) == ["rowData", "startColumn", "startRow"]
    assert list(block["rowData"][0]["values"][0]) == ["effectiveFormat", "effectiveValue"]


def test_some_zeros_are_left_out(client, book):
    book.add_named_range("Top", book.add_tab("Data", [[1]]), "A1:B2")
    answer = client.sheets(book.id).json
    grid = {"rowCount": 1000, "columnCount": 26}
    properties = {"sheetId": 0, "title": "Data", "index": 0, "sheetType": "GRID", "gridProperties": grid}
    assert answer["sheets"] == [{"properties": properties}]
    bounds = {"startRowIndex": 0, "endRowIndex": 2, "startColumnIndex": 0, "endColumnIndex": 2}
    assert answer["namedRanges"] == [{"name": "Top", "range": bounds}]
    assert list(client.block(book, "Data!A1")) == ["rowData"]


def test_blanks_are_empty_objects_and_trimmed_or_padded(google, client, book):
    book.add_tab("Data", [[None, 7, None], [], ["K7"], [None]])
    rows = [{"values": [{}, number(7)]}, {}, {"values": [text("K7")]}]
    assert client.block(book, "Data!A1:C5") == {"rowData": rows}
    assert client.block(book, "Data!A20:C30") == {"startRow": 19}
    assert client.values(book, "Data!A1:C5")["values"] == [["", "7"], [], ["K7"]]
    assert client.values(book, "Data!A20:C30") == {"range": "Data!A20:C30", "majorDimension": "ROWS"}
    google.switches.pad_blanks = True
    assert client.cells(book, "Data!A3:C5") == [[text("K7"), {}, {}], [{}, {}, {}], [{}, {}, {}]]


def test_cells_without_a_value_can_have_a_format(client, book):
    book.add_tab("Data", [[Cell("", formula='=""'), "id", Cell(None, "DATE")]])
    assert client.cells(book, "Data") == [[{}, text("id"), {"effectiveFormat": {"numberFormat": {"type": "DATE"}}}]]


def test_data_resumes_after_a_long_gap(client, book):
    book.add_tab("Data", [["id"]], grid=(50_000, 26)).set("A40000", 5)
    assert client.cells(book, "Data!A2:Z20000") == []
    assert client.block(book, "Data!A40000:Z50000") == {"startRow": 39_999, "rowData": [{"values": [number(5)]}]}


def test_a_range_may_end_beyond_the_grid_but_not_start_there(google, client, book):
    book.add_tab("Stock", [[1]], grid=(800, 6))
    assert client.values(book, "Stock!A1:Z900")["range"] == "Stock!A1:F800"
    message = "Range (Stock!A801:F900) exceeds grid limits. Max rows: 800, max columns: 6"
    assert client.grid(book, "Stock!A801:F900").error["message"] == message
    google.switches.grid_refuses_start_beyond = False
    assert client.cells(book, "Stock!A801:F900") == []
    assert client.values(book, "Stock!A801:F900")["error"]["message"] == message


@pytest.mark.parametrize(
    ("asked", "meant"), [("A2:F", "A2:F1000"), ("B:C", "B1:C1000"), ("3:9", "A3:Z9"), ("C9:A1", "A1:C9")]
)
def test_open_and_reversed_ranges(client, book, asked, meant):
    book.add_tab("Data")
    assert client.values(book, f"Data!{asked}")["range"] == f"Data!{meant}"


@pytest.mark.parametrize("title", ["Q3", "Ana's list", "in/out", "a+b & c!", "Größe", "Totals"])
def test_awkward_titles_need_quotes(client, book, title):
    book.add_named_range("Totals", book.add_tab("First", [["wrong"]]), "A1")
    book.add_tab(title, [["right"]])
    quoted = "'" + title.replace("'", "''") + "'"
    assert client.cells(book, f"{quoted}!A1") == client.cells(book, quoted) == [[text("right")]]
    assert client.grid(book, f"{title}!A1").status == 400
    assert b"right" not in client.grid(book, title).body


def test_titles_need_encoding(client, book):
    book.add_tab("a+b")
    book.add_tab("in/out")
    assert client.sheets(f"{book.id}?ranges='a+b'!A1").status == 400
    assert client.sheets(f"{book.id}/values/'in/out'!A1").status == 404


def test_tabs_and_rows_change_between_pages(google, client, book):
    tab = book.add_tab("Data", [[1], [2], [3]])
    google.fault("grid", skip=1, before=lambda: tab.insert_rows(1, [[0]]))
    assert [client.cells(book, "Data!A2") for _ in range(2)] == [[[number(2)]], [[number(1)]]]
    tab.delete_rows(1, 2)
    tab.title = "Renamed"
    gone = client.grid(book, "Data!A2")
    assert (gone.status, gone.error["message"]) == (400, "Unable to parse range: Data!A2")
    assert client.cells(book, "Renamed!A1:A9") == [[number(2)], [number(3)]]
    properties = client.sheets(book.id).json["sheets"][0]["properties"]
    assert (properties["sheetId"], properties["gridProperties"]["rowCount"]) == (tab.id, 999)


def test_tabs_that_are_hidden_or_hold_no_cells(client, book):
    book.add_tab("Chart", type="OBJECT")
    book.add_tab("Secret", hidden=True)
    book.add_tab("Warehouse", type="DATA_SOURCE")
    chart, secret, _ = (sheet["properties"] for sheet in client.sheets(book.id).json["sheets"])
    assert "gridProperties" not in chart
    assert secret["hidden"] is True and secret["sheetId"] > 1000
    assert [client.grid(book, f"{title}!A1").status for title in ("Chart", "Secret", "Warehouse")] == [400, 200, 400]


def test_dates_are_serials_with_a_format(client, book):
    day = dt.date(2026, 3, 15)
    book.add_tab("Data", [[day, Cell(day, "DATE", formula="=A1"), 46096, dt.datetime(2026, 3, 15, 8, 30)]])
    assert client.cells(book, "Data")[0] == [
        number(46096, type="DATE", pattern="yyyy-mm-dd"),
        number(46096, type="DATE"),
        number(46096),
        number(46096.354166666664, type="DATE_TIME", pattern="yyyy-mm-dd hh:mm:ss"),
    ]
    assert client.cells(book, "Data!B1", "userEnteredFormat") == []
    assert client.values(book, "Data!A1:C1", valueRenderOption="UNFORMATTED_VALUE")["values"] == [[46096] * 3]


def test_durations_are_times_with_an_elapsed_pattern(client, book):
    book.add_tab("Data", [[dt.timedelta(hours=6), dt.timedelta(hours=30), dt.time(6)]])
    elapsed = {"type": "TIME", "pattern": "[h]:mm:ss"}
    expected = [number(0.25, **elapsed), number(1.25, **elapsed), number(0.25, type="TIME", pattern="hh:mm:ss")]
    assert client.cells(book, "Data") == [expected]


def test_display_text_follows_the_locale_and_values_do_not(google, client):
    book = google.add_spreadsheet("Obiettivi", locale="it_IT")
    book.add_tab("Data", [[currency(1234.5), percent(0.15), dt.date(2026, 3, 15), "0042"]])
    assert client.values(book, "Data")["values"] == [["1.234,50 €", "15%", "15/03/2026", "0042"]]
    assert client.cells(book, "Data!A1", "effectiveValue") == [[number(1234.5)]]


def test_cells_are_the_same_with_and_without_display_text(client, book):
    values = ["", 'a "b"\n\0é', 0, -1.5e300, True, False, None, dt.date(1899, 1, 1), dt.time(1), Error("REF")]
    book.add_tab("Data", [values, [Cell(value, "NUMBER", "0.0") for value in values]])
    fields = "userEnteredValue,effectiveValue,effectiveFormat"
    with_text = client.cells(book, "Data", f"{fields},formattedValue")
    assert with_text[0][4].pop("formattedValue") == "TRUE"
    for cell in with_text[0] + with_text[1]:
        cell.pop("formattedValue", None)
    assert client.cells(book, "Data", fields) == with_text


def test_errors_differ_from_text_and_loading_ends(google, client, book):
    tab = book.add_tab("Data", [[Error(kind) for kind in ERROR_TEXTS], [Error("N_A", "No K7."), "#N/A"]])
    google.fault("grid", after=lambda: tab.set("I1", 5))
    first, second = client.cells(book, "Data")
    assert first == [{"effectiveValue": {"errorValue": {"type": kind}}} for kind in ERROR_TEXTS]
    assert second == [{"effectiveValue": {"errorValue": {"type": "N_A", "message": "No K7."}}}, text("#N/A")]
    assert client.cells(book, "Data!I1") == [[number(5)]]
    assert client.values(book, "Data!2:2", valueRenderOption="UNFORMATTED_VALUE")["values"] == [
        ["#N/A (No K7.)", "#N/A"]
    ]


def test_checkboxes_merges_and_hidden_rows(client, book):
    tab = book.add_tab("Data", [["a", "b", "done"], ["c", "d", checkbox(True)]], grid=(5, 3))
    tab.add_checkboxes("C2:C")
    tab.merge("A1:B1")
    tab.hidden_rows.add(1)
    tab.filtered_rows.add(2)
    box = {"dataValidation": {"condition": {"type": "BOOLEAN"}}}
    assert client.cells(book, "Data!C2:C", "effectiveValue,dataValidation(condition(type))") == [
        [{"effectiveValue": {"boolValue": ticked}} | box] for ticked in (True, False, False, False)
    ]
    assert client.cells(book, "Data!A1:B2") == [[text("a")], [text("c"), text("d")]]
    sheet = client.sheets(book.id, ranges="Data!A1:A3", fields="sheets(merges,data.rowMetadata)").json["sheets"][0]
    assert sheet["merges"] == [{"startRowIndex": 0, "endRowIndex": 1, "startColumnIndex": 0, "endColumnIndex": 2}]
    assert sheet["data"] == [{"rowMetadata": [{"hiddenByUser": True}, {"hiddenByFilter": True}, {}]}]


def test_three_causes_share_one_403(google, client, book):
    private = google.add_spreadsheet("Private", shared=False)
    unshared = client.sheets(private.id)
    no_scope = Client(google, scope=f"{AUTH}drive.metadata.readonly").sheets(book.id)
    assert client.sheets("made-up").status == 404
    private.anyone_with_link = True
    assert client.sheets(private.id).status == 200
    google.project.sheets_enabled = False
    api_off = client.sheets("made-up")
    assert {(answer.status, answer.error["status"]) for answer in (unshared, no_scope, api_off)} == {
        (403, "PERMISSION_DENIED")
    }
    assert "details" not in unshared.error
    assert detail(api_off, "ErrorInfo")["reason"] == "SERVICE_DISABLED"
    assert detail(api_off, "ErrorInfo")["metadata"]["activationUrl"] == detail(api_off, "Help")["links"][0]["url"]
    google.switches.error_info_first = True
    assert client.sheets("made-up").error["details"] == api_off.error["details"][::-1]
    assert client.drive().status == 200
    google.project.drive_enabled = False
    assert detail(client.drive(), "ErrorInfo")["metadata"]["service"] == "drive.googleapis.com"


def test_files_that_are_not_spreadsheets(google, client):
    excel = google.add_file("stock.xlsx")
    short = "This operation is not supported for this document"
    assert client.sheets(excel.id).error["message"] == f"{short}. The document must not be an Office file."
    google.switches.long_excel_error = False
    assert client.sheets(excel.id).error == {"code": 400, "message": short, "status": "FAILED_PRECONDITION"}
    assert client.sheets(google.add_file("a.pdf", "application/pdf").id).error["status"] == "INVALID_ARGUMENT"
    assert client.sheets(google.add_file("Notes", "application/vnd.google-apps.document").id).status == 404


def test_the_61st_read_of_an_account_waits_for_the_next_minute(google, client, book):
    assert {client.sheets(book.id).status for _ in range(60)} == {200}
    refused = client.sheets(book.id)
    assert (refused.status, refused.headers["Retry-After"]) == (429, None)
    assert detail(refused, "ErrorInfo")["metadata"]["quota_limit"] == "ReadRequestsPerMinutePerUser"
    google.clock.advance(60)
    assert client.sheets(book.id).status == 200


def test_accounts_share_the_quota_of_their_project(google, client, book):
    google.switches.reads_per_account = None
    book.anyone_with_link = True
    assert {client.sheets(book.id).status for _ in range(300)} == {200}
    refused = Client(google, google.add_account("colleague")).sheets(book.id)
    assert detail(refused, "ErrorInfo")["metadata"]["quota_limit_value"] == "300"
    assert Client(google, google.add_account("stranger", Project("other", 7))).sheets(book.id).status == 200


def test_outages(google, client, book):
    book.add_tab("Data", [[1]])
    google.fault("grid", status=500)
    google.fault("grid", status=502, body="html")
    assert client.grid(book, "Data").error["message"] == "Internal error encountered."
    assert client.grid(book, "Data").body.startswith(b"<!DOCTYPE html>")
    google.switches.max_page_cells = 13_000
    assert client.grid(book, "Data!A1:Z1000").error["status"] == "UNAVAILABLE"
    assert client.grid(book, "Data!A1:Z500").status == 200


def test_a_reply_stalls(google, client, book):
    google.fault("spreadsheet", stall=180)
    connection = connect(google.urls["sheets"])
    connection.timeout = 0.1
    connection.request("GET", f"/v4/spreadsheets/{book.id}", headers=client.headers)
    with pytest.raises(TimeoutError):
        connection.getresponse()
    connection.close()


def test_drive_pages_can_be_empty_before_the_end(google, client):
    names = {google.add_spreadsheet(f"Book {index}").name for index in range(3)}
    google.switches.drive_empty_page = True
    assert list(client.drive(pageSize=2, fields="files(name)").json) == ["files"]
    pages = [client.drive(pageSize=2).json]
    while "nextPageToken" in pages[-1]:
        pages.append(client.drive(pageSize=2, pageToken=pages[-1]["nextPageToken"]).json)
    assert [len(page["files"]) for page in pages] == [2, 0, 1]
    assert {file["name"] for page in pages for file in page["files"]} == names


def test_what_drive_lists(google, client):
    google.add_spreadsheet("Ana's \\ list")
    google.add_spreadsheet("Binned", trashed=True)
    google.add_spreadsheet("Private", shared=False)
    google.add_file("stock.xlsx")
    team = google.add_spreadsheet("Team", shared_drive=True)

    def names(q, **flags):
        return {file["name"] for file in client.drive(q=q, **flags).json["files"]}

    assert names(SPREADSHEETS) == {"Ana's \\ list", "Binned"}
    assert names(f"{SPREADSHEETS} and trashed=false") == names(r"name contains 'ana\'s \\'") == {"Ana's \\ list"}
    assert names("name = 'Team'", supportsAllDrives="true") == set()
    both_flags = {"supportsAllDrives": "true", "includeItemsFromAllDrives": "true"}
    assert names("name = 'Team'", **both_flags) == set()
    assert names("name = 'Team'", **both_flags, corpora="allDrives") == {"Team"}
    assert client.drive(f"/{team.id}").error["errors"][0]["reason"] == "notFound"
    assert client.drive(f"/{team.id}", supportsAllDrives="true").json["name"] == "Team"
    assert client.drive(q="name contains 'Ana''s'").status == client.drive(fields="files(title)").status == 400


def test_drive_throttles_with_403(google, client):
    google.throttle_drive()
    refused = client.drive()
    assert (refused.status, refused.error["errors"][0]["reason"]) == (403, "userRateLimitExceeded")
    assert "status" not in refused.error
    assert client.drive().status == 200


def test_drive_says_nothing_reliable_about_the_cells(client, book):
    tab = book.add_tab("Data", [[1]])

    def state():
        return client.drive(f"/{book.id}", fields="modifiedTime,version").json, client.cells(book, "Data")

    tab.set("A1", 2)
    assert state() == ({"modifiedTime": "2026-03-15T08:30:00.412Z", "version": "1"}, [[number(2)]])
    book.version += 1
    assert state() == ({"modifiedTime": "2026-03-15T08:30:00.412Z", "version": "2"}, [[number(2)]])
