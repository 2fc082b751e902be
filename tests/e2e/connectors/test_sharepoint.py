"""The SharePoint connection against the simulator of Entra ID and Graph."""

import pytest
from microsoft_users import watch_for_secrets
from refreshing import first_error, numbers
from simulators.wire import Reply, json_reply


@pytest.fixture(autouse=True)
def no_secret_shows(sheaf, graph):
    """Every test also checks all that the program printed, and its home folder."""
    check = watch_for_secrets(sheaf, graph)
    sheaf.env["HTTP__MAX_WAIT_SECONDS"] = "0"  # Retries follow at once.
    yield
    check()


def declare(sheaf, graph, path="in/*.csv", **settings):
    sheaf.apply([graph.connection(**settings)], [{"name": "t", "connection": "sharepoint", "path": path}])


def fill(library, count=5, start=0):
    for number in range(count):
        library.put(f"in/{number}.csv", f"n\n{start + number}\n")


@pytest.fixture
def published(sheaf, graph):
    """A snapshot of 0 to 4, whose files have all changed since, to 10 to 14."""
    graph.switches.page_size = 2
    fill(graph.library)
    declare(sheaf, graph)
    sheaf.refresh("t")
    fill(graph.library, start=10)
    graph.requests.clear()


def failure(sheaf, status=1, **options):
    """The error of a refresh that must leave the published snapshot, as "code: message remedy"."""
    report = sheaf.refresh("t", status=status, **options)
    assert (report["status"], report.get("retry", False)) == ("failed", status == 75)
    assert numbers(sheaf) == [0, 1, 2, 3, 4]
    error = first_error(report)
    return f"{error['code']}: {error['message']} {error['remedy']}"


def diagnosis(sheaf, graph, **settings):
    sheaf.apply([graph.connection(**settings)])
    result = sheaf.run("connection", "test", "sharepoint", status=1)
    return result.printed


def test_a_wrong_secret_leaves_the_snapshot(sheaf, graph, published):
    graph.app.secret = "another-secret"
    graph.expire_tokens()
    assert failure(sheaf).startswith("wrong_secret")


@pytest.mark.parametrize("denied_status", [401, 403])
def test_a_missing_grant_leaves_the_snapshot(sheaf, graph, published, denied_status):
    graph.switches.denied_status = denied_status
    graph.site.revoke(graph.app)
    error = failure(sheaf)
    assert all(words in error for words in ("access_denied", "Sites.Selected", graph.site.url, graph.app.client_id))
    assert len(graph.seen("token")) == (denied_status == 401)


def test_a_wrong_library_lists_the_libraries_and_leaves_the_snapshot(sheaf, graph, published):
    graph.site.add_library("Archivio")
    declare(sheaf, graph, library="Documenti")
    error = failure(sheaf)
    assert error.startswith("library_not_found")
    assert '"Archivio" and "Documents"' in error


@pytest.mark.parametrize("kind", ["children", "content", "download"])
def test_endless_throttling_is_worth_trying_later(sheaf, graph, published, kind):
    fault = graph.fault(kind, "" if kind == "children" else "3.csv", status=429, retry_after=0, times=None)
    assert failure(sheaf, 75, env={"HTTP__MAX_RETRIES": "4"}).startswith("throttled")
    assert fault.hits == 5


def test_a_long_retry_after_ends_the_run_and_keeps_the_next_one_away(sheaf, graph, published):
    graph.throttle(400)
    assert "400 seconds" in failure(sheaf, 75, env={"HTTP__MAX_WAIT_SECONDS": ""})
    assert failure(sheaf, 75, env={"HTTP__MAX_WAIT_SECONDS": ""}).startswith("throttled")
    assert len(graph.requests) == 1


def test_retry_after_is_waited_out(sheaf, graph, published):
    throttle = graph.throttle(0.4, header="fraction")
    sheaf.refresh("t", env={"HTTP__MAX_WAIT_SECONDS": ""})
    assert numbers(sheaf) == [10, 11, 12, 13, 14]
    assert not throttle.early
    assert [request.status for request in graph.requests].count(429) == 1


@pytest.mark.parametrize(
    ("fault", "status", "code"),
    [
        ({"status": 500}, 75, "service_unavailable"),
        ({"status": 404, "body": "html"}, 75, "folder_gone"),
        ({"status": 400}, 1, "request_refused"),
        ({"cut": 0.5}, 75, "unreachable"),
        ({"reply": json_reply({})}, 1, "bad_reply"),
        ({"reply": Reply(200, b"<html>Sign in</html>")}, 1, "bad_reply"),
        ({"reply": Reply(200, b'{"value":' + b"[" * 100_000 + b"]" * 100_000 + b"}")}, 1, "bad_reply"),
        ({"reply": Reply(200, b'{"value":[]}' + b" " * (33 << 20))}, 1, "bad_reply"),
    ],
)
def test_a_listing_that_fails_on_its_second_page_leaves_the_snapshot(sheaf, graph, published, fault, status, code):
    graph.fault("children", skip=1, times=None, **fault)
    assert failure(sheaf, status).startswith(code)


def test_a_listing_that_goes_in_a_circle_ends(sheaf, graph, published):
    page = {"value": [], "@odata.nextLink": f"{graph.urls['graph']}/v1.0/drives/{graph.library.id}/root/children"}
    graph.fault("children", times=None, reply=json_reply(page))
    assert "does not end" in failure(sheaf)


def test_the_token_goes_to_graph_alone(sheaf, graph, published):
    graph.switches.foreign_next_link = True
    assert "another server" in failure(sheaf)
    graph.switches.foreign_next_link = False
    graph.fault("content", "1.csv", reply=Reply(302, headers={"Location": f"{graph.urls['foreign']}/file"}))
    sheaf.refresh("t")
    assert {request.origin for request in graph.requests} == {"graph", "download", "foreign"}
    assert {request.origin for request in graph.requests if "authorization" in request.headers} == {"graph"}


def test_passing_faults_at_every_step_end_in_the_whole_table(sheaf, graph, published):
    faults = [
        graph.fault("site", status=502, body="html"),
        graph.fault("drive", drop=True),
        graph.fault("children", skip=1, before=graph.expire_tokens),
        graph.fault("token", status=503),
        graph.fault("content", "0.csv", status=509, body="empty"),
        graph.fault("download", "1.csv", cut=0.5),
        graph.fault("download", "2.csv", before=graph.expire_download_urls),
        graph.fault("item", "3.csv", status=504),
    ]
    sheaf.refresh("t")
    assert numbers(sheaf) == [10, 11, 12, 13, 14]
    assert all(fault.hits for fault in faults)


def test_a_stalled_request_is_given_up_and_sent_again(sheaf, graph, published):
    stall = graph.fault("children", stall=600)
    sheaf.refresh("t", env={"HTTP__TIMEOUT_SECONDS": "1"})
    assert (stall.hits, numbers(sheaf)) == (1, [10, 11, 12, 13, 14])


def test_a_run_spends_few_requests_and_connections(sheaf, graph):
    fill(graph.library, 30)
    declare(sheaf, graph)
    graph.latency = 0.02
    sheaf.refresh("t", env={"HTTP__CONCURRENCY": "3"})
    assert 1 < graph.peak_parallel <= 3
    assert len({request.connection for request in graph.seen("content")}) <= 3
    graph.requests.clear()
    graph.library.put("in/7.csv", "n\n70\n")
    sheaf.refresh("t")
    kinds = [request.kind for request in graph.requests]
    assert kinds == ["site", "drive", "item", "children", "content", "download", "item"]


def test_oddities_of_a_library_do_no_harm(sheaf, graph):
    fill(graph.library, 3)
    graph.library["in"].only_by_id = True
    graph.library["in/1.csv"].size = 999
    graph.library.add_package("in/notebook.csv")
    graph.library.add_shortcut("in/shortcut.csv", graph.site.add_library("Other").put("x.csv", "n\n9\n"))
    declare(sheaf, graph)
    sheaf.refresh("t")
    assert numbers(sheaf) == [0, 1, 2]


def test_a_download_is_bounded_whatever_size_was_listed(sheaf, graph, published):
    graph.library.put("in/1.csv", "n\n" + "1\n" * 1000).size = 5
    assert "LIMITS__MAX_FILE_BYTES" in failure(sheaf, env={"LIMITS__MAX_FILE_BYTES": "100"})


@pytest.mark.parametrize("host", ["graph", "download"])
def test_a_file_flagged_as_malware_is_named(sheaf, graph, published, host):
    graph.switches.malware_refused_by = host
    graph.library["in/2.csv"].malware = True
    assert failure(sheaf).startswith("download_refused")


@pytest.mark.parametrize("library", ["dokumente lager", "Freigegebene%20Dokumente", "freigegebene dokumente"])
def test_a_library_goes_by_its_name_or_its_segment(sheaf, graph, library):
    graph.switches.page_size = 1
    site = graph.add_site("teams/Ops").add_subsite("Nord Öst")
    fill(site.add_library("Dokumente Lager", "Freigegebene Dokumente"), 2)
    declare(sheaf, graph, url=site.url, library=library, auth="secret")
    sheaf.refresh("t")
    assert numbers(sheaf) == [0, 1]


@pytest.mark.parametrize(("path", "host"), [("", "acmeeur"), ("personal/ida_acme_com", "acme-my")])
def test_a_root_site_and_a_onedrive_are_sites(sheaf, graph, path, host):
    site = graph.add_site(path, f"{host}.sharepoint.com")
    fill(site.library, 1)
    declare(sheaf, graph, url=site.url + "/")
    sheaf.refresh("t")
    assert numbers(sheaf) == [0]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"client_secret": "not-the-right-one"}, "not its Secret ID"),
        ({"client_id": "0b1f6c1e-5a52-4f0e-9d3a-7c2e8f4b6a10"}, "no application with this client ID"),
        ({"tenant_id": "other.onmicrosoft.com"}, "no such tenant"),
        ({"url": "https://other.sharepoint.com/sites/Operations"}, "not a SharePoint host of this tenant"),
        ({"url": "https://acme.sharepoint.com/sites/Operation"}, "there is no site at"),
        ({"url": "https://acme.sharepoint.com"}, "Sites.Selected"),
        ({"library": "Documenti"}, 'Did you mean "Documents"'),
    ],
)
def test_the_test_points_at_the_wrong_setting(sheaf, graph, settings, words):
    assert words in diagnosis(sheaf, graph, **settings)


@pytest.mark.parametrize(
    ("number", "words"), [(7000222, "has expired"), (7000112, "disabled"), (90038, "cloud"), (12345, "AADSTS12345")]
)
def test_the_test_signs_in_anew_and_explains_a_refusal(sheaf, graph, published, number, words):
    graph.app.refusal = number
    assert words in diagnosis(sheaf, graph)


def test_the_test_explains_a_locked_site(sheaf, graph):
    graph.site.locked = True
    assert "locked or archived" in diagnosis(sheaf, graph)


def test_the_test_gives_up_sooner_than_a_run(sheaf, graph):
    fault = graph.fault("site", status=503, times=None)
    sheaf.apply([graph.connection()])
    sheaf.run("connection", "test", "sharepoint", status=75)
    assert fault.hits == 4
