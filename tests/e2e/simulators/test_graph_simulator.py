"""The Microsoft simulator shows each behaviour that docs/maintainers/simulators.md lists. Sheaf takes no part."""

import base64
import datetime as dt
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from email.utils import parsedate_to_datetime
from http.client import IncompleteRead, RemoteDisconnected
from urllib.parse import quote, urlsplit

import pytest
from plain_http import connect, fetch, post_form
from simulators.graph import Graph
from simulators.graph.quick_xor import quick_xor_hash

NEXT = "@odata.nextLink"
DOWNLOAD_URL = "@microsoft.graph.downloadUrl"


def token_url(graph, tenant="acme.onmicrosoft.com"):
    return f"{graph.env['SHAREPOINT__LOGIN_BASE']}/{tenant}/oauth2/v2.0/token"


def token_form(graph, app=None, **changes):
    settings = graph.connection(app=app)
    form = {"grant_type": "client_credentials", "scope": f"{graph.env['SHAREPOINT__GRAPH_BASE']}/.default"}
    return form | {name: settings[name] for name in ("client_id", "client_secret")} | changes


class Client:
    def __init__(self, graph, app=None, **changes):
        self.graph = graph
        self.grant = post_form(token_url(graph), token_form(graph, app, **changes)).json
        self.headers = {"Authorization": f"Bearer {self.grant['access_token']}"}

    def get(self, path, headers=None):
        url = path if path.startswith("http") else f"{self.graph.env['SHAREPOINT__GRAPH_BASE']}/v1.0{path}"
        return fetch(url, self.headers | (headers or {}))

    def drive(self, path, headers=None):
        return self.get(f"/drives/{self.graph.library.id}{path}", headers)

    def item(self, path):
        return self.drive(f"/root:/{quote(path)}").json

    def pages(self, first):
        pages = [first.json]
        while NEXT in pages[-1]:
            pages.append(self.get(pages[-1][NEXT]).json)
        return [page["value"] for page in pages]

    def names(self):
        return [item["name"] for page in self.pages(self.drive("/root/children")) for item in page]

    def address(self, item):
        return self.drive(f"/items/{item.id}/content").headers["Location"]


@pytest.fixture
def client(graph):
    return Client(graph)


@pytest.fixture
def file(graph):
    return graph.library.put("Stock/march.csv", "0123456789")


def put_files(graph, count):
    return [graph.library.put(f"{index:03}.csv", "x").name for index in range(count)]


def test_origins_are_apart_and_another_clouds_token_is_refused(graph, client, file):
    origins = {*graph.env.values(), f"http://{urlsplit(client.address(file)).netloc}"}
    assert len(origins) == 3
    refused = Client(graph, scope="https://graph.microsoft.us/.default").drive("/root")
    assert (refused.status, refused.error["code"]) == (401, "InvalidAuthenticationToken")


def test_an_unescaped_secret_is_a_wrong_one(graph):
    answer = post_form(token_url(graph), "&".join(f"{name}={value}" for name, value in token_form(graph).items()))
    assert (answer.status, answer.error, answer.json["error_codes"]) == (401, "invalid_client", [7000215])
    assert answer.json["error_description"].startswith("AADSTS7000215: ")


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"client_id": "0b1f6c1e"}, 700016),
        ({"client_secret": None}, 7000218),
        ({"scope": "Sites.Selected"}, 70011),
        ({"scope": None}, 900144),
        ({"grant_type": "password"}, 70003),
    ],
)
def test_a_wrong_form_has_its_code(graph, changes, code):
    assert post_form(token_url(graph), token_form(graph, **changes)).json["error_codes"] == [code]


def test_a_wrong_tenant_and_an_expired_secret_have_their_codes(graph):
    assert post_form(token_url(graph, "other.example"), token_form(graph)).json["error_codes"] == [90002]
    graph.app.refusal = 7000222
    assert post_form(token_url(graph), token_form(graph)).json["error_codes"] == [7000222]


@pytest.mark.parametrize(("status", "code"), [(401, "generalexception"), (403, "accessdenied")])
def test_access_needs_both_the_role_and_the_grant(graph, status, code):
    graph.switches.denied_status = status
    without_role, without_grant = graph.add_app(roles=()), graph.add_app()
    graph.site.grant(without_role)
    for app in (without_role, without_grant):
        answer = Client(graph, app).drive("/root:/no-such-file")
        assert (answer.status, answer.error["code"].lower()) == (status, code)
    graph.site.grant(without_grant)
    assert Client(graph, without_grant).drive("/root").status == 200
    graph.site.revoke(without_grant)
    assert Client(graph, without_grant).drive("/root").status == status


def test_lifetimes_vary_and_a_token_expires_between_pages(graph, client):
    lifetimes = {Client(graph).grant["expires_in"] for _ in range(3)}
    assert len(lifetimes) == 3 and all(3600 <= seconds <= 5400 for seconds in lifetimes)
    put_files(graph, 2)
    first = client.drive("/root/children?$top=1").json
    graph.clock.advance(client.grant["expires_in"])
    assert client.get(first[NEXT]).status == 401
    renewed = Client(graph)
    assert renewed.get(first[NEXT]).status == 200
    graph.expire_tokens()
    assert renewed.get(first[NEXT]).status == 401


def test_selected_sites_cannot_be_discovered(graph, client):
    assert client.get("/sites").json == {"value": []}
    for path in ("/sites?search=Operations", "/sites/getAllSites", "/sites/root", "/sites/acme.sharepoint.com"):
        assert client.get(path).error["code"] == "accessDenied"
    graph.root_site.grant(graph.app)
    assert client.get("/sites/acme.sharepoint.com").json["webUrl"] == "https://acme.sharepoint.com"
    assert len(Client(graph, graph.add_app(roles=("Sites.Read.All",))).get("/sites").json["value"]) == 2


def test_sites_of_every_kind(graph, client):
    team = graph.add_site("teams/Ops")
    personal = graph.add_site("personal/ida_acme_com", host="acme-my.sharepoint.com")
    for site in (team, team.add_subsite("North"), personal):
        found = client.get(f"/sites/{site.host}:/{site.path.upper()}").json
        assert (found["id"], found["webUrl"]) == (site.id, site.url)
        assert client.get(f"/sites/{found['id']}/drive").json["id"] == site.library.id
    assert client.get(f"/sites/{personal.id}/drive").json["driveType"] == "business"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("other.sharepoint.com:/sites/Operations", 400),
        ("acme.sharepoint.com:/", 400),
        ("acme.sharepoint.com:/sites/Nowhere", 404),
        ("acme.sharepoint.com:/sites/Operations:/drive/root:/Stock", 400),
    ],
)
def test_wrong_site_addresses(client, file, path, status):
    assert client.get(f"/sites/{path}").status == status


def test_a_site_path_with_a_library_after_it_goes_either_way(graph, client):
    path = "/sites/acme.sharepoint.com:/sites/Operations/Shared%20Documents"
    assert client.get(path).status == 404
    graph.switches.site_ignores_extra_path = True
    assert client.get(path).json["id"] == graph.site.id


def test_libraries_have_a_name_and_a_segment_and_are_paged(graph, client):
    graph.site.add_library("Dokumente", "Freigegebene Dokumente")
    graph.switches.page_size = 1
    pages = client.pages(client.get(f"/sites/{graph.site.id}/drives"))
    assert [(library["name"], library["webUrl"].rpartition("/")[2]) for [library] in pages] == [
        ("Documents", "Shared%20Documents"),
        ("Dokumente", "Freigegebene%20Dokumente"),
    ]


def test_pages_are_short_unordered_and_can_be_empty(graph, client):
    names = put_files(graph, 450)
    graph.switches.empty_page = True
    first = client.drive("/root/children?$top=1000&$select=name")
    pages = client.pages(first)
    assert [len(page) for page in pages] == [200, 0, 200, 50]
    listed = [item["name"] for page in pages for item in page]
    assert listed != names and sorted(listed) == names
    assert client.get(first.json[NEXT].replace("%2B", "+")).status == 400


def test_a_next_link_to_another_origin_shows_who_sends_the_token_there(graph, client):
    put_files(graph, 2)
    graph.switches.foreign_next_link = True
    assert client.get(client.drive("/root/children?$top=1").json[NEXT]).status == 401
    assert [request.bearer for request in graph.seen("foreign")] == [client.grant["access_token"]]


def test_a_write_during_paging_makes_a_listing_miss_an_item(graph, client):
    put_files(graph, 4)
    order = client.names()
    graph.switches.page_size = 2
    graph.fault("children", after=lambda: graph.library.delete(order[0]))
    assert client.names() == [order[0], order[1], order[3]]
    graph.library[order[1]].unlisted = True
    assert client.names() == order[2:]
    assert client.item(order[1])["name"] == order[1]


def test_select_trims_facets_too(client, file):
    assert {"file", "shared", DOWNLOAD_URL} < set(client.item(file.path))
    assert client.drive(f"/items/{file.id}?$select=id,size,{DOWNLOAD_URL}").json == {"id": file.id, "size": 10}


def test_listings_hold_more_than_workbooks(graph, client):
    target = graph.site.add_library("Other").put("far.xlsx", "x")
    graph.library.add_package("Notes")
    graph.library.add_shortcut("far.xlsx", target)
    graph.library.make_folder("old.xlsx")
    graph.library.put("empty.csv", "")
    graph.library.put("~$open.xlsx", "lock")
    items = {item["name"]: item for item in client.drive("/root/children").json["value"]}
    facets = {name: {"file", "folder", "package", "remoteItem"} & set(item) for name, item in items.items()}
    assert facets == {
        "Notes": {"package"},
        "far.xlsx": {"remoteItem"},
        "old.xlsx": {"folder"},
        "empty.csv": {"file"},
        "~$open.xlsx": {"file"},
    }
    assert "hashes" not in items["empty.csv"]["file"]
    remote = items["far.xlsx"]["remoteItem"]
    assert client.get(f"/drives/{remote['parentReference']['driveId']}/items/{remote['id']}").json["size"] == 1


def test_paths_ignore_case_and_ids_do_not(graph, client, file):
    assert client.item("STOCK/March.CSV")["name"] == "march.csv"
    assert client.drive(f"/items/{graph.library['Stock'].id}:/MARCH.csv").json["id"] == file.id
    assert client.drive(f"/items/{file.id.lower()}").error["code"] == "itemNotFound"


@pytest.mark.parametrize("name", ["a#1.csv", "100%.csv", "a%20b.csv", "a+b.csv", "l'anno scorso.csv", "Größe.csv"])
def test_awkward_names_are_found_when_encoded(graph, client, name):
    item = graph.library.put(name, "x")
    assert client.item(name)["name"] == name
    item.only_by_id = True
    assert client.item(name)["error"]["code"] == "itemNotFound"
    assert client.drive(f"/items/{item.id}").json["name"] == name


@pytest.mark.parametrize(("path", "status"), [("a#1", 400), ("Größe", 404), ("a%20b", 404), ("a+b/:/children", 404)])
def test_awkward_names_are_not_found_raw(graph, client, path, status):
    graph.library.make_folder(path.partition("/")[0])
    head = f"GET /v1.0/drives/{graph.library.id}/root:/{path} HTTP/1.1\r\n"
    with socket.create_connection(("127.0.0.1", urlsplit(graph.urls["graph"]).port)) as raw:
        raw.sendall(f"{head}Authorization: {client.headers['Authorization']}\r\n\r\n".encode())
        assert raw.recv(12) == f"HTTP/1.1 {status}".encode()


def test_the_parents_path_has_several_forms(graph, client):
    item = graph.library.put("Q 1/a.csv", "x")
    assert client.item(item.path)["parentReference"]["path"] == f"/drives/{graph.library.id}/root:/Q%201"
    graph.switches.encode_parent_path = graph.switches.parent_path_names_drive = False
    assert client.item(item.path)["parentReference"]["path"] == "/drive/root:/Q 1"


def test_content_redirects_to_an_address_that_is_easily_spoilt(graph, client, file):
    assert client.drive(f"/items/{file.id}/content").status == 302
    assert client.drive(f"/items/{file.id}/content", {"If-None-Match": file.ctag}).status == 304
    address = client.address(file)
    assert fetch(address).body == fetch(client.item(file.path)[DOWNLOAD_URL]).body == file.content
    assert any(secret in address for secret in graph.secrets())
    spoilt = [fetch(address, client.headers), fetch(address.replace("%3D", "="))]
    graph.clock.advance(300)
    spoilt.append(fetch(address))
    address = client.address(file)
    graph.expire_download_urls()
    spoilt.append(fetch(address))
    assert {(answer.status, answer.body[:9]) for answer in spoilt} == {(401, b"<!DOCTYPE")}


def test_a_body_is_cut_and_a_range_may_be_ignored(graph, client, file):
    graph.fault("download", cut=0.4)
    with pytest.raises(IncompleteRead) as cut:
        fetch(client.address(file))
    assert cut.value.partial == b"0123"
    rest = fetch(client.address(file), {"Range": "bytes=4-"})
    assert (rest.status, rest.headers["Content-Range"], rest.body) == (206, "bytes 4-9/10", b"456789")
    assert fetch(client.address(file), {"Range": "bytes=10-"}).status == 416
    graph.switches.honour_range = False
    whole = fetch(client.address(file), {"Range": "bytes=4-"})
    assert (whole.status, whole.body) == (200, file.content)


@pytest.mark.parametrize(("mix", "body"), [(False, b"0123456789"), (True, b"01234fghij")])
def test_a_file_is_replaced_during_its_download(graph, client, file, mix, body):
    tag = client.item(file.path)["cTag"]
    graph.fault("download", during=lambda: graph.library.edit(file.path, "abcdefghijkl"), mix=mix)
    assert fetch(client.address(file)).body == body
    assert client.item(file.path)["cTag"] != tag


def test_a_file_is_replaced_or_deleted_between_requests(graph, client, file):
    address = client.address(file)
    assert fetch(address, {"Range": "bytes=0-4"}).body == b"01234"
    graph.library.edit(file.path, "abcdefghij")
    assert fetch(address, {"Range": "bytes=5-"}).body == b"fghij"
    graph.library.delete("Stock")
    assert fetch(address).status == client.drive(f"/items/{file.id}/content").status == 404


def test_size_and_hash_can_disagree_with_the_bytes(graph, client, file):
    assert client.item(file.path)["file"]["hashes"] == {"quickXorHash": quick_xor_hash(file.content)}
    file.size, file.hash = 7, quick_xor_hash(b"other")
    listed = client.item(file.path)
    assert (listed["size"], listed["file"]["hashes"]["quickXorHash"]) == (7, file.hash)
    assert fetch(listed[DOWNLOAD_URL]).body == b"0123456789"


def test_quick_xor_hash():
    assert quick_xor_hash(b"") == "AAAAAAAAAAAAAAAAAAAAAAAAAAA="
    assert quick_xor_hash(b"Sheaf") == "U0BDGcJgBgAAAAAABQAAAAAAAAA="
    assert quick_xor_hash(bytes(range(256))) == "QkGEfSisZcA7k+FCh71r2dbCayY="
    for size in (159, 160, 161, 480, 1121):
        content = random.Random(size).randbytes(size)
        ring = size << 96
        for index, byte in enumerate(content):
            for bit in range(8):
                ring ^= (byte >> bit & 1) << (11 * index + bit) % 160
        assert base64.b64decode(quick_xor_hash(content)) == ring.to_bytes(20, "little")


def test_tags_times_and_content_change_apart(graph, client, file):
    def changed(action):
        graph.clock.advance(10)
        before = client.item(file.path)
        action()
        after = client.item(file.path)
        return {name for name in ("id", "eTag", "cTag", "size", "lastModifiedDateTime") if before[name] != after[name]}

    library = graph.library
    folder = client.item("Stock")
    assert changed(lambda: library.touch(file.path)) == {"eTag", "cTag"}
    assert changed(lambda: library.touch(file.path, ctag=False)) == {"eTag"}
    assert changed(lambda: library.edit(file.path, "9876543210", keep_time=True)) == {"eTag", "cTag"}
    assert changed(lambda: library.put(file.path, "1")) == {"eTag", "cTag", "size", "lastModifiedDateTime"}
    assert changed(lambda: library.rename(file.path, "april.csv")) == {"eTag"}
    graph.switches.rename_changes_ctag = True
    assert changed(lambda: library.move(file.path, "Old/april.csv")) == {"eTag", "cTag"}
    library.put("Stock/late.csv", "x", modified=dt.datetime(2025, 4, 2, 8, 15, 40))
    assert client.item("Stock/late.csv")["lastModifiedDateTime"] == "2025-04-02T08:15:40Z"
    assert client.item("Stock")["eTag"] == folder["eTag"] and "cTag" not in folder


def test_ids_survive_a_move_and_perhaps_a_new_upload(graph, client, file):
    graph.library.move("Stock", "Archive/2026")
    assert client.item("Archive/2026/march.csv")["id"] == file.id
    assert graph.library.files() == {"Archive/2026/march.csv": b"0123456789"}
    again = graph.library.reupload(file.path, "new")
    assert client.item(again.path)["id"] != file.id
    assert client.drive(f"/items/{file.id}").status == 404
    graph.switches.reupload_keeps_id = True
    assert graph.library.reupload(again.path, "newer").id == again.id


def test_malware_and_a_locked_site(graph, client, file):
    file.malware = True
    assert client.drive(f"/items/{file.id}/content").error["code"] == "malwareDetected"
    graph.switches.malware_refused_by = "download"
    refused = fetch(client.address(file))
    assert refused.status == 403 and refused.headers["X-Virus-Infected"]
    graph.site.locked = True
    assert (client.drive("/root").status, client.drive("/root").error["code"]) == (423, "notAllowed")


def test_an_early_retry_prolongs_a_throttle(graph, client, file):
    address = client.address(file)
    throttle = graph.throttle(120)
    refused = client.drive("/root")
    assert (refused.status, refused.headers["Retry-After"]) == (429, "120")
    assert refused.error["innerError"]["code"] == "throttledRequest"
    graph.clock.advance(80)
    assert fetch(address).status == 429
    graph.clock.advance(80)
    assert client.drive("/root").status == 429
    graph.clock.advance(120)
    assert client.drive("/root").status == 200
    assert [request.kind for request in throttle.early] == ["download", "item"]


def test_retry_after_has_several_forms(graph, client, file):
    def header(seconds, form):
        graph.throttle(seconds, status=503, header=form, downloads=False)
        refused = client.drive("/root")
        assert (refused.status, refused.error["code"]) == (503, "serviceNotAvailable")
        return refused.headers["Retry-After"]

    address = client.address(file)
    assert header(2.128, "fraction") == "2.128"
    assert 60 < parsedate_to_datetime(header(120, "date")).timestamp() - graph.clock.now() <= 121
    assert header(120, "none") is None
    assert fetch(address).status == 200


@pytest.mark.parametrize("status", [500, 502, 504, 509])
def test_server_errors_come_and_go_in_several_shapes(graph, client, status):
    for body in ("json", "html", "empty"):
        graph.fault("item", status=status, body=body, retry_after=3)
    graph.switches.inner_error = "innererror"
    as_json, as_html, empty, recovered = answers = [client.drive("/root") for _ in range(4)]
    assert [answer.status for answer in answers] == [status, status, status, 200]
    assert "innererror" in as_json.error and as_html.body.startswith(b"<!DOCTYPE") and empty.body == b""
    assert (empty.headers["Retry-After"], recovered.headers["Retry-After"]) == ("3", None)


def test_a_fault_counts_only_the_requests_that_it_selects(graph, client, file):
    other = graph.library.put("Stock/april.csv", "x")
    fault = graph.fault("download", "march", skip=1, times=2, status=503)
    statuses = [fetch(client.address(item)).status for item in (other, file, other, file, file, file)]
    assert (statuses, fault.hits) == ([200, 200, 200, 503, 503, 200], 2)
    assert [request.status for request in graph.seen("download", "march")] == [200, 503, 503, 200]
    with pytest.raises(ValueError, match="no request is of kind 'downloads'"):
        graph.fault("downloads")


@pytest.mark.parametrize("clear", [lambda graph, fault: fault.clear(), lambda graph, fault: graph.clear_faults()])
def test_connections_drop_until_the_fault_is_cleared(graph, client, clear):
    fault = graph.fault(times=None, drop=True)
    for _ in range(3):
        with pytest.raises(RemoteDisconnected):
            client.drive("/root")
    clear(graph, fault)
    assert client.drive("/root").status == 200


def test_connections_are_kept_alive(graph, client):
    connection = connect(graph.urls["graph"])
    for _ in range(3):
        connection.request("GET", "/v1.0/sites", headers=client.headers)
        assert connection.getresponse().read() == b'{"value":[]}'
    connection.close()
    client.get("/sites")
    assert [request.connection for request in graph.seen("sites")] == [1, 1, 1, 2]


def test_requests_are_served_side_by_side(graph, client):
    everyone = threading.Barrier(16, timeout=30)
    graph.latency = 0.01
    graph.fault("item", times=None, before=everyone.wait)
    with ThreadPoolExecutor(16) as pool:
        assert set(pool.map(lambda _: client.drive("/root").status, range(16))) == {200}
    assert graph.peak_parallel == 16


def test_a_failing_callback_fails_the_test_when_the_simulator_closes():
    graph = Graph()
    graph.fault(before=lambda: graph.library.delete("missing.csv"))
    with pytest.raises(RemoteDisconnected):
        Client(graph)
    with pytest.raises(KeyError, match="missing.csv"):
        graph.close()
