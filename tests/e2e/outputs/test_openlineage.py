"""The events that runs send to a collector on loopback."""

import json
import signal
import uuid

import pytest
from microsoft_users import view_link
from program import NOWHERE
from receivers import Webhook
from store_files import files_in
from waiting import wait_for


@pytest.fixture
def collector(sheaf):
    with Webhook() as hook:
        hook.status = 201
        sheaf.env["OPENLINEAGE__URL"] = hook.origin
        yield hook


def types(collector):
    return [event["eventType"] for event in collector.messages]


def test_a_run_sends_start_and_complete_with_its_files_schema_and_rows(stock, sheaf, collector):
    stock.set(column_descriptions={"qty": "Kilos"})
    stock.put("a.csv", "A,1", "B,2")
    stock.put("b.csv", "C,3")
    sheaf.run("check", "stock")
    assert sheaf.run("refresh", "stock").err == ""
    start, complete = collector.messages
    assert collector.requests == [("/api/v1/lineage", None)] * 2
    assert types(collector) == ["START", "COMPLETE"]
    assert start["run"] == complete["run"]
    assert uuid.UUID(start["run"]["runId"]).version == 7
    assert complete["job"] == {"namespace": "sheaf", "name": "stock"}
    files = [{"namespace": "file", "name": str(stock.files.root / name)} for name in ("a.csv", "b.csv")]
    assert complete["inputs"] == files
    (output,) = complete["outputs"]
    assert output["facets"]["schema"]["fields"][1] == {"name": "qty", "type": "int64", "description": "Kilos"}
    assert output["outputFacets"]["outputStatistics"]["rowCount"] == 3

    named = {"OPENLINEAGE__NAMESPACE": "depots", "OPENLINEAGE__API_KEY": "k3y"}
    assert stock.refresh(env=named | {"OPENLINEAGE__URL": f"{collector.origin}/v2/lineage"})["status"] == "unchanged"
    again = collector.messages[3]
    assert collector.requests[3] == ("/v2/lineage", "Bearer k3y")
    assert (again["eventType"], again["inputs"], again["outputs"][0]["namespace"]) == ("COMPLETE", files, "depots")
    assert again["run"] != start["run"]


def test_a_failed_or_refused_run_sends_fail_with_the_cause(stock, collector):
    stock.set(contract=[{"rule": "range", "column": "qty", "min": 0}])
    stock.refresh(status=1)
    stock.put("a.csv", "A,-1")
    stock.refresh(status=1)
    assert types(collector) == ["START", "FAIL"] * 2
    cause = collector.messages[3]["run"]["facets"]["errorMessage"]["message"]
    assert cause == 'a.csv, cell B2: "qty" is negative in 1 row: -1.'


def test_sharepoint_files_are_inputs_and_an_interrupted_run_sends_abort(shared_stock, sheaf, graph, collector):
    shared_stock.set(path="2026/*.csv")
    shared_stock.put("2026/a.csv", "A,1")
    shared_stock.refresh()
    assert collector.messages[1]["inputs"] == [{"namespace": graph.connection()["url"], "name": "2026/a.csv"}]
    graph.latency = 5
    with sheaf.start("refresh", "stock") as process:
        wait_for(lambda: len(collector.messages) > 2)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
    assert types(collector)[2:] == ["START", "ABORT"]


def test_a_folders_address_is_kept_and_a_sharing_links_token_is_not(shared_stock, graph, collector):
    shared_stock.put("Stock 2026/a.csv", "A,1")
    shared_stock.connection = graph.connection(url=view_link(graph.library, "Stock 2026"))
    shared_stock.set()
    shared_stock.refresh()
    assert collector.messages[1]["inputs"] == [{"namespace": f"{graph.library.url}/Stock%202026", "name": "a.csv"}]
    link = graph.share(graph.library["Stock 2026"])
    shared_stock.connection = graph.connection(url=link)
    shared_stock.set()
    shared_stock.refresh()
    assert "/sharing-link/" in collector.messages[3]["inputs"][0]["namespace"]
    assert link.split("?")[0].rsplit("/", 1)[1] not in json.dumps(collector.messages)


@pytest.mark.parametrize("kind", ["s3", "sftp"])
def test_files_on_a_server_are_named_by_the_conventions(sheaf, collector, kind, request):
    store = files_in(kind, request)
    store.put("a.csv", "n\n1\n")
    sheaf.apply([store.connection], [{"name": "t", "connection": "store", "path": "a.csv"}])
    sheaf.refresh("t")
    space, folder = {"s3": ("s3://{bucket}", "prefix"), "sftp": ("sftp://{host}:{port}", "root")}[kind]
    expected = {"namespace": space.format(**store.connection), "name": f"{store.connection[folder]}/a.csv"}
    assert collector.messages[1]["inputs"] == [expected]


def test_an_upload_is_an_input(sheaf, collector):
    sheaf.run("upload", "Finance/budget", sheaf.write("b.csv", "n\n1\n"))
    assert collector.messages[1]["inputs"] == [{"namespace": "upload://Finance/budget", "name": "b.csv"}]


def test_a_tab_is_an_input_and_so_are_the_datasources_of_a_flow(sheaf, google, collector):
    book = google.add_spreadsheet("Targets")
    tab = book.add_tab("By agent", [["n"], [1]])
    sources = [{"name": "Sales/t", "connection": "google", "spreadsheet": tab.url}, {"name": "f", "sql": "from t"}]
    sheaf.apply([google.connection()], sources)
    sheaf.run("refresh", "t")
    imported, flow = (event for event in collector.messages if event["eventType"] == "COMPLETE")
    assert imported["inputs"] == [
        {"namespace": f"https://docs.google.com/spreadsheets/d/{book.id}", "name": "By agent"}
    ]
    assert flow["inputs"] == [{"namespace": "sheaf", "name": "Sales/t"}]
    assert flow["job"]["facets"]["sql"]["query"] == "from t"


@pytest.mark.parametrize(
    ("env", "cause"),
    [
        ({}, "the collector answered 500"),
        ({"OPENLINEAGE__URL": NOWHERE}, "127.0.0.1: "),
        ({"OPENLINEAGE__URL": "marquez"}, "OPENLINEAGE__URL is not an http or https address"),
        ({"OPENLINEAGE__API_KEY": "two\nlines"}, "OPENLINEAGE__API_KEY holds a space or a line break"),
    ],
)
def test_a_broken_collector_is_one_warning(stock, sheaf, collector, env, cause):
    collector.status = 500
    stock.set()
    stock.put("a.csv", "A,1")
    result = sheaf.run("refresh", "stock", "--json", env=env)
    assert (result.json["status"], result.json["findings"]) == ("succeeded", [])
    assert result.err.startswith(f"warning: 2 OpenLineage events could not be sent: {cause}")


def test_a_run_of_the_server_sends_its_events(stock, collector, server):
    stock.set()
    stock.put("a.csv", "A,1")
    server.admin.finish(server.admin.post("/datasources/stock/refresh", {}))
    wait_for(lambda: len(collector.messages) == 2)  # No run waits for its events.
    assert types(collector) == ["START", "COMPLETE"]


def test_a_silent_collector_holds_up_no_run(stock, sheaf, collector):
    collector.answers.clear()
    stock.set()
    stock.put("a.csv", "A,1")
    sheaf.run("datasource", "add", "second", "--connection", "inbox", "--path", "a.csv")
    result = sheaf.run("refresh", "--all", "--json")
    assert [report["status"] for report in result.lines] == ["succeeded"] * 2
    assert types(collector) == ["START"]
    assert "4 OpenLineage events could not be sent: the collector did not answer in time" in result.err
