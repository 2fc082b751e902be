"""Whose rights unattended work has, what may change that, and what its viewers learn of its inputs."""

import json
import os
import re
import signal

import pytest
from refreshing import codes, finding
from serving import named
from sql_tables import imported, set_up
from waiting import wait_for

FLOW = named("datasources", "Reports/total")
STOCK = named("datasources", "Reports/stock")
SQL = "select sum(eur) as eur from salaries"
REFERENCE = {"rule": "references", "column": "eur", "datasource": "HR/salaries"}
OUTBOX = {"name": "outbox", "type": "folder", "root": "outbox", "allow_write": True}
DESTINATION = {"connection": "outbox", "path": "total.csv"}


def raise_salaries(sheaf, eur):
    """Gives the flow's total afterwards."""
    imported(sheaf, "HR/salaries", f"eur\n{eur}\n")
    sheaf.run("refresh", "salaries", status=None)
    (flow,) = (one for one in sheaf.run("dump", "--json").json["datasources"] if "sql" in one)
    return sheaf.table(flow["name"])["eur"][0].as_py()


def revoke(sheaf):
    sheaf.run("grant", "remove", "VIEW", "HR", "--user", "bea")


@pytest.fixture
def bea(sheaf, server):
    """She may view the salaries, and has made a flow of them."""
    set_up(sheaf, imported(sheaf, "HR/salaries", "eur\n1\n"), imported(sheaf, "Reports/stock", "eur\n1\n"))
    (sheaf.folder / "outbox").mkdir()
    sheaf.apply([OUTBOX])
    client = server.user("bea", "EDIT", folder="Reports")
    sheaf.run("grant", "add", "VIEW", "HR", "--user", "bea")
    client.post("/datasources", {"name": "Reports/total", "settings": {"sql": SQL}})
    sheaf.refresh("total")
    return client


def test_nothing_but_taking_over_restarts_a_stopped_flow(bea, sheaf, server):
    revoke(sheaf)
    admin = server.admin
    acts = [
        lambda: admin.post("/folders/Reports/move", {"to": "Sums"}),
        lambda: sheaf.run("folder", "move", "Sums", "Reports"),
        lambda: admin.post(f"{FLOW}/move", {"to": "Reports/sum"}),
        lambda: sheaf.run("datasource", "move", "sum", "Reports/total"),
        lambda: admin.patch(FLOW, {"settings": {"description": "All pay"}}),
        lambda: admin.patch(FLOW, {"settings": admin.get(FLOW)["settings"]}),
        lambda: admin.patch(FLOW, {"settings": {"schedule": "0 7 1 1 *"}}),
        lambda: admin.put(f"{FLOW}/contract", {"rules": [{"rule": "not_null", "column": "eur"}]}),
        lambda: sheaf.apply(datasources=[{"name": "Reports/total", "sql": SQL, "keep_versions": 3}]),
    ]
    for number, act in enumerate(acts):
        act()
        assert raise_salaries(sheaf, 2) == 1, number
    for change in ({"sql": SQL + " -- tidied"}, {"destinations": [DESTINATION]}):
        assert admin.patch(FLOW, {"settings": change}, status=409)["code"] == "take_over_needed"
    assert codes(admin.patch(FLOW, {"settings": {"description": "Pay"}})) == ["flow_switched_off"]
    assert bea.get(FLOW)["author"] == "bea"
    assert 'author is "bea"' in sheaf.run("datasource", "show", "total").out

    assert admin.patch(FLOW, {"take_over": True})["changed"] == ["author"]
    assert (bea.get(FLOW)["author"], raise_salaries(sheaf, 3)) == ("ada", 3)
    assert [entry["actor"] for entry in admin.get("/audit", action="datasource.adopt")["items"]] == ["ada"]
    bea.patch(FLOW, {"take_over": True}, status=403)


def test_a_list_judges_each_datasource_by_its_own_author(bea, sheaf, server):
    server.admin.post("/datasources", {"name": "Reports/same", "settings": {"sql": SQL, "schedule": "0 7 1 1 *"}})
    bea.post("/datasources", {"name": "Reports/copy", "settings": {"sql": "from stock", "schedule": "0 8 1 1 *"}})
    revoke(sheaf)
    items = {one["name"]: one for one in server.admin.get("/datasources", folder="Reports")["items"]}
    health = [items[f"Reports/{name}"]["health"] for name in ("copy", "same", "total")]
    assert health == ["new", "new", "failing"]
    firings = [items[f"Reports/{name}"]["schedule"]["next"] for name in ("copy", "same")]
    assert [[time[5:16] for time in times] for times in firings] == [["01-01T08:00"], ["01-01T07:00"]]


def test_a_colleague_with_fewer_rights_stops_nothing(bea, sheaf, server):
    sheaf.run("datasource", "edit", "stock", "--schedule", "0 7 1 1 *")
    server.admin.put(f"{STOCK}/contract", {"rules": [REFERENCE]})
    carl = server.user("carl", "MANAGE", folder="Reports")
    carl.post("/folders", {"name": "Reports/Old"})
    sheaf.run("datasource", "move", "total", "Reports/Old/")
    carl.post(named("folders", "Reports/Old", "/move"), {"to": "Reports/New"})
    for name in ("total", "stock"):
        carl.post(f"/datasources/{name}/move", {"to": "Reports/New/"})
        assert codes(carl.patch(f"/datasources/{name}", {"settings": {"description": "Tidied"}})) == []
        carl.patch(f"/datasources/{name}", {"take_over": True}, status=403)
    rules = [*carl.get("/datasources/stock")["settings"]["contract"], {"rule": "not_null", "column": "eur"}]
    carl.put("/datasources/stock/contract", {"rules": rules})

    assert server.admin.get("/datasources/stock")["settings"]["contract"][0]["datasource"] == "HR/salaries"
    assert sheaf.refresh("stock")["status"] == "unchanged"
    assert raise_salaries(sheaf, 2) == 2
    assert [one["author"] for one in carl.get("/datasources")["items"]] == ["ada", "bea"]


def test_an_edit_never_borrows_the_authors_rights(bea, sheaf, server):
    server.admin.patch(FLOW, {"take_over": True})
    assert bea.put(f"{FLOW}/contract", {"rules": [REFERENCE]}, status=409)["code"] == "take_over_needed"
    assert codes(bea.patch(FLOW, {"settings": {"sql": "select max(eur) as eur from salaries"}})) == ["author_changed"]
    revoke(sheaf)
    assert raise_salaries(sheaf, 2) == 1


@pytest.mark.embedded
def test_a_stopped_flow_does_nothing_as_an_administrator(bea, sheaf, server):
    sheaf.run("grant", "add", "CONNECT", "/", "--user", "bea")
    bea.patch(FLOW, {"settings": {"destinations": [DESTINATION]}})
    sheaf.run("grant", "remove", "CONNECT", "/", "--user", "bea")
    # The delivery is still owed, and the run has a reason to fail before it gets to its SQL.
    for manifest in sheaf.path("total").parent.glob("*.manifest.json"):
        manifest.write_text('{"format": 99}')
    imported(sheaf, "HR/salaries", "eur\n2\n")
    (report,) = sheaf.run("refresh", "salaries", "--json", status=1).lines[1:]
    assert list((sheaf.folder / "outbox").iterdir()) == []
    assert codes(report) == ["flow_switched_off"]
    assert server.admin.get("/audit", actor="new input")["items"] == []


@pytest.mark.embedded
def test_a_waiting_firing_does_not_undo_a_rollback(sheaf, shared_stock, stalled, server):
    """The job is one whose worker went away, so it waits for the lock after it has read the datasource."""
    request = json.dumps({"full": False, "accept": False, "settings": {}})
    sheaf.ask(
        "INSERT INTO jobs (id, action, datasource, datasource_id, user_id, actor, request, queued_at, interruptions) "
        f"SELECT 'firing', 'refresh', 'stock', id, '', 'schedule', '{request}', 0, 1 FROM datasources"
    )
    wait_for(lambda: "earlier attempt" in server.admin.get("/jobs/firing").get("progress", {}).get("label", ""))
    child = server.last_child()
    os.kill(child, signal.SIGSTOP)
    try:
        stalled.release()
        assert stalled.wait(60) == 0
        sheaf.run("rollback", "stock", 1)
    finally:
        os.kill(child, signal.SIGCONT)
    report = server.admin.finish({"id": "firing"})
    assert (shared_stock.rows("qty"), codes(report)) == ([(1,)], ["schedule_paused"])


def test_accepting_takes_edit(sheaf, stock, server):
    stock.put("a.csv", "A,1")
    stock.set(schema_changes="fail")
    stock.refresh()
    stock.put("a.csv", "A", header="code")
    rita = server.user("rita", "RUN", "CONNECT")
    assert "EDIT" in rita.post("/datasources/stock/refresh", {"accept": True}, status=403)["detail"]
    assert rita.finish(rita.post("/datasources/stock/refresh", {}))["status"] == "refused"
    sheaf.run("grant", "add", "EDIT", "/", "--user", "rita")
    assert rita.finish(rita.post("/datasources/stock/refresh", {"accept": True}))["version"] == 2


def test_sql_takes_view_on_some_folder(server):
    for client in (server.user("nino"), server.user("cora", "CONNECT")):
        for route in ("/query", "/query.csv"):
            assert client.post(route, {"sql": "select 1"}, status=403)["code"] == "forbidden"
    assert server.user("vera", "VIEW").post("/query", {"sql": "select 1"})["rows"] == [["1"]]


def test_a_viewer_does_not_learn_where_hidden_inputs_are(bea, sheaf, server):
    admin = server.admin
    by_path = {"sql": 'select * from "hr/Salaries"', "contract": [REFERENCE | {"severity": "warning"}]}
    by_path["contract"].append({"rule": "expression", "sql": 'eur in (select eur from "HR/salaries")'})
    sheaf.apply(
        datasources=[
            imported(sheaf, "HR/bonus", "eur\n1\n"),
            {"name": "Reports/copy", **by_path},
            {"name": "Reports/early", "sql": "from bonus"},
        ]
    )
    sheaf.refresh("copy")
    sheaf.run("datasource", "move", "salaries", "HR/Secret/pay")
    job = admin.post("/datasources/early/refresh", {})
    assert "HR/bonus" in finding(admin.finish(job), "no_version")["message"]

    def everything(client):
        replies = [client.get("/declarations"), client.get("/datasources"), client.get(f"/jobs/{job['id']}")]
        for name in ("total", "copy", "early"):
            for rest in ("", "/runs", "/runs/1", "/lineage", "/contract/odcs"):
                replies.append(client.get(f"/datasources/{name}{rest}"))
        replies.append(client.post("/datasources/copy/contract/check", {}))
        return json.dumps(replies).lower()

    carl = server.user("carl", "EDIT", folder="Reports")
    assert re.findall(r".{0,60}(?:hr/|secret).{0,20}", everything(carl)) == []
    assert "hr/secret/pay" in everything(bea)
    # What he is shown can be saved again, and changes nothing.
    before = admin.get("/declarations")
    changes = carl.post("/declarations", {"text": json.dumps(carl.get("/declarations"))})["changes"]
    assert ({change["status"] for change in changes}, admin.get("/declarations")) == ({"unchanged"}, before)


def test_every_way_to_see_values_is_audited_once_while_scrolling(bea, sheaf, server):
    raise_salaries(sheaf, 2)
    for offset in (1, 2, 3):
        bea.get("/datasources/salaries/rows", offset=offset)
    bea.get("/datasources/salaries/rows", offset=1, version=1)
    bea.get("/datasources/salaries/profile")
    bea.get("/datasources/salaries/diff")
    bea.post("/datasources/salaries/contract/propose")
    bea.post("/datasources/salaries/contract/check", {})
    entries = server.admin.get("/audit", actor="bea", action="datasource.read", object="HR/salaries")["items"]
    assert [entry["detail"] for entry in reversed(entries)] == [
        "version 2",
        "version 1",
        "profile of version 2",
        "changes from version 1 to 2",
        "contract proposal for version 2",
        "contract check of version 2",
    ]
