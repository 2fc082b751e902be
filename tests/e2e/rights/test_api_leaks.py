"""No way round the permissions gives anyone data or a connection that they lack rights to.

The users belong to the folder Team. They must never learn a value of Payroll/salaries, nor use the connections in Keys.
"""

import json

import pytest
from refreshing import codes
from serving import named, operations

HIDDEN = "zebra4711"
STOCK = named("datasources", "Team/stock")
MINE = named("datasources", "Team/mine")
COPY = {"sql": "SELECT * FROM salaries"}
# It fails on the hidden value, and quotes it.
CAST = {"sql": "SELECT code, (SELECT max(person::INT) FROM salaries) AS n FROM stock"}
KNOWN_PERSON = {"rule": "references", "column": "code", "datasource": "Payroll/salaries", "target": "person"}


@pytest.fixture(autouse=True)
def tables(sheaf):
    sheaf.write("inbox/salaries.csv", f"person,pay\n{HIDDEN},100\n")
    sheaf.write("inbox/stock.csv", "code,kg\nx,1\n")
    for root in ("outbox", "drop"):
        (sheaf.folder / root).mkdir()
    sheaf.apply(
        [
            {"name": "Keys/inbox", "type": "folder", "root": "inbox"},
            {"name": "Keys/outbox", "type": "folder", "root": "outbox", "allow_write": True},
            {"name": "Team/drop", "type": "folder", "root": "drop", "allow_write": True},
        ],
        [
            {"name": "Payroll/salaries", "connection": "inbox", "path": "salaries.csv"},
            {"name": "Team/stock", "connection": "inbox", "path": "stock.csv"},
        ],
    )
    sheaf.run("refresh", "--all")


def grant(server, user, capability, folder):
    return server.admin.post("/grants", {"folder": folder, "capability": capability, "user": user})


def revoke(server, given):
    server.admin.delete(f"/grants/{given['id']}")


def create(client, name, settings, **options):
    return client.post("/datasources", {"name": name, "settings": settings}, **options)


def edit(client, path, status="2xx", /, **settings):
    return client.patch(path, {"settings": settings, "repoint": True}, status=status)


def refresh(client, path):
    return client.finish(client.post(f"{path}/refresh"))


def upload(client, path, text, status="2xx", **query):
    return client.put(f"{path}/upload", text.encode(), status=status, **({"file": "a.csv"} | query))


def everything(client):
    """What every GET route gives, for every connection and datasource that the client can list."""
    names = {kind: [one["name"] for one in client.get(f"/{kind}")["items"]] for kind in ("connections", "datasources")}
    bodies = []
    for method, path, _ in operations():
        kind, _, rest = path.replace("{format}", "csv").replace("{run}", "1")[1:].partition("/{name}")
        if method != "GET" or "{" in kind or kind == "openapi.json":
            continue
        targets = [named(kind, name, rest) for name in names.get(kind, [])] if "{name}" in path else [path]
        bodies += [client.send("GET", f"/api/v1{target}").body for target in targets]
    return b"\n".join(bodies).decode(errors="replace")


def test_a_viewer_learns_nothing_of_other_folders(server):
    create(server.admin, "Payroll/conjoined", {"sql": "SELECT * FROM stock, salaries"})
    refresh(server.admin, "/datasources/conjoined")
    seen, by_admin = everything(server.user("eve", "MANAGE", folder="Team")), everything(server.admin)
    assert "Team/stock" in seen
    for word in (HIDDEN, "Payroll", "salaries", "conjoined", "outbox"):
        assert word in by_admin and word not in seen


def test_what_is_hidden_answers_just_as_what_is_missing(server):
    server.admin.post("/folders", {"name": "Payroll/Open"})
    eve = server.user("eve", "MANAGE", folder="Team")
    grant(server, "eve", "VIEW", "Payroll/Open")

    def answers():
        declared = {"datasources": [{"name": "Payroll/salaries"}], "connections": [{"name": "keys/outbox"}]}
        requests = [
            ("GET", "/datasources/salaries", None),
            ("GET", "/datasources/salarie", None),
            ("GET", named("connections", "Keys/outbox"), None),
            ("POST", "/query", COPY),
            ("POST", "/datasources", {"name": "Payroll/salaries", "settings": COPY}),
            ("POST", "/datasources", {"name": "Team/mine", "settings": COPY}),
            ("POST", "/declarations", {"text": json.dumps(declared)}),
            ("POST", f"{STOCK}/move", {"to": "Payroll/salaries"}),
            ("PUT", f"{STOCK}/contract", {"rules": [KNOWN_PERSON]}),
            ("PATCH", STOCK, {"settings": {"destinations": [{"connection": "outbox", "path": "a.csv"}]}}),
        ]
        replies = [eve.call(*request, status="4xx") for request in requests]
        return [*replies, upload(eve, named("datasources", "Payroll/salaries"), "a\n1\n", "4xx")]

    hidden = answers()
    server.admin.delete("/datasources/salaries")
    server.admin.delete("/connections/outbox")
    assert answers() == hidden


def test_an_editor_cannot_aim_a_connection_that_they_may_not_use(server):
    eve = server.user("eve", "EDIT", folder="Team")
    assert eve.get(STOCK)["can"] == ["edit"]
    salaries = {"connection": "Keys/inbox", "path": "salaries.csv"}
    create(eve, "Team/mine", salaries, status=404)
    eve.post("/previews", {"name": "Team/mine", "settings": salaries}, status=404)
    for settings in ({"path": "salaries.csv"}, {"header": "none"}, {"mode": "append"}, {"schedule": "* * * * *"}):
        edit(eve, STOCK, 403, **settings)
    eve.post("/declarations", {"text": json.dumps({"datasources": [{"name": "Team/stock"} | salaries]})}, status="4xx")
    for action, body in (("refresh", None), ("check", None), ("cells", {"file": "salaries.csv", "cell": "A2"})):
        eve.post(f"{STOCK}/{action}", body, status=403)
    edit(eve, STOCK, description="Counted weekly")
    refresh(server.admin, STOCK)
    assert HIDDEN not in everything(eve)

    given = grant(server, "eve", "CONNECT", "Keys")
    assert eve.get(STOCK)["can"] == ["refresh", "read_source", "edit", "edit_reading"]
    assert refresh(eve, STOCK)["status"] == "unchanged"
    revoke(server, given)
    eve.post(f"{STOCK}/refresh", status=403)


def test_moving_takes_rights_at_both_ends_and_brings_no_connection_along(server):
    eve = server.user("eve", "MANAGE", folder="Team")
    grant(server, "eve", "RUN", "Payroll")
    grant(server, "eve", "CONNECT", "Keys")
    eve.post("/datasources/salaries/move", {"to": "Team/"}, status=403)
    eve.post(f"{STOCK}/move", {"to": "Payroll/"}, status=403)
    eve.patch("/connections/inbox", {"name": "Team/"}, status=403)
    for folder, to in (("Payroll", "Team/"), ("Keys", "Team/"), ("Team", "Keys/"), ("Team", "Mine")):
        eve.post(f"/folders/{folder}/move", {"to": to}, status=403)
    eve.post("/grants", {"folder": "Keys", "capability": "CONNECT", "user": "eve"}, status=403)

    luca = server.user("luca", "MANAGE", folder="Team")
    luca.post(f"{STOCK}/move", {"to": "Team/Mine/"})
    luca.post("/datasources/stock/refresh", status=403)
    server.admin.post("/datasources/stock/move", {"to": "Teamwork/"})
    luca.get("/datasources/stock", status=404)


def test_a_group_gives_rights_only_while_one_is_in_it(server):
    eve = server.user("eve")
    server.admin.post("/groups", {"name": "payroll", "members": ["eve"]})
    server.admin.post("/grants", {"folder": "Payroll", "capability": "VIEW", "group": "payroll"})
    assert HIDDEN in everything(eve)
    server.admin.patch("/groups/payroll", {"remove": ["eve"]})
    assert HIDDEN not in everything(eve)


def test_a_shared_flow_cannot_be_widened_by_its_editors(server):
    create(server.admin, "Team/mine", {"sql": "SELECT sum(pay)::INT AS total FROM salaries"})
    eve = server.user("eve", "MANAGE", folder="Team")
    assert refresh(eve, MINE)["rows"] == 1
    edit(eve, MINE, 404, **COPY)
    edit(eve, MINE, 404, sql="SELECT * FROM t", inputs={"t": "Payroll/salaries"})
    edit(eve, MINE, "4xx", sql=f"SELECT * FROM read_csv('{server.sheaf.folder}/inbox/salaries.csv')")
    edit(eve, MINE, 404, contract=[{"rule": "expression", "sql": "(SELECT max(person::INT) FROM salaries) > 0"}])
    preview = eve.finish(eve.post("/previews", {"name": "Team/other", "settings": COPY}))
    assert codes(preview) == ["unknown_datasource"]
    eve.post(f"{MINE}/move", {"to": "Team/Sub/"})
    edit(eve, "/datasources/mine", 404, **COPY)
    assert refresh(eve, "/datasources/mine")["status"] == "unchanged"
    assert HIDDEN not in everything(eve)


def test_a_flow_stops_with_its_authors_rights_whoever_runs_it(server):
    eve = server.user("eve", "EDIT", folder="Team")
    given = grant(server, "eve", "VIEW", "Payroll")
    create(eve, "Team/mine", COPY)
    revoke(server, given)
    server.sheaf.write("inbox/salaries.csv", f"person,pay\n{HIDDEN},2000\n")
    assert codes(refresh(server.admin, "/datasources/salaries")["flows"][0]) == ["flow_switched_off"]
    server.sheaf.run("refresh", "mine", status=1)
    assert codes(eve.finish(eve.post(f"{MINE}/check"))) == ["flow_switched_off"]
    assert HIDDEN not in everything(eve)


def test_a_job_tells_only_of_the_flows_that_its_reader_may_view(server):
    create(server.admin, "Payroll/cast", CAST)
    create(server.admin, "Team/mine", {"sql": "SELECT * FROM stock"})
    eve = server.user("eve", "EDIT", folder="Team")
    server.sheaf.write("inbox/stock.csv", "code,kg\ny,22\n")
    job = server.admin.post(f"{STOCK}/refresh")
    assert HIDDEN in json.dumps(server.admin.finish(job))
    for seen in (eve.finish(job), eve.post(f"/jobs/{job['id']}/cancel")["report"]):
        assert [flow["datasource"] for flow in seen["flows"]] == ["Team/mine"]
    assert "Payroll" not in json.dumps(eve.post(f"{STOCK}/rollback", {"version": 1}))
    preview = server.admin.post("/previews", {"name": "Team/other", "settings": COPY})
    assert HIDDEN in json.dumps(server.admin.finish(preview))
    eve.get(f"/jobs/{preview['id']}", status=404)


def test_a_references_rule_answers_only_with_its_authors_rights(server):
    eve = server.user("eve", "EDIT", folder="Team")
    eve.post(f"{STOCK}/contract/check", {"rules": [KNOWN_PERSON]}, status=404)

    def verdict():
        return eve.post(f"{STOCK}/contract/check")["rules"][0]["status"]

    given = grant(server, "eve", "VIEW", "Payroll")
    eve.put(f"{STOCK}/contract", {"rules": [KNOWN_PERSON]})
    assert verdict() == "broken"
    revoke(server, given)
    assert verdict() == "unchecked"
    server.sheaf.write("inbox/stock.csv", f"code,kg\n{HIDDEN},1\n")
    assert refresh(server.admin, STOCK)["status"] == "refused"

    edit(server.admin, STOCK)
    assert verdict() == "unchecked"
    server.admin.patch(STOCK, {"take_over": True})
    assert verdict() == "broken"
    eve.put(f"{STOCK}/contract", {"rules": [KNOWN_PERSON | {"target": "pay"}]}, status=404)
    eve.post(f"{STOCK}/move", {"to": "Team/renamed"})
    assert eve.post("/datasources/renamed/contract/check")["rules"][0]["status"] == "broken"


def test_nobody_writes_through_a_destination_that_they_may_not_use(server):
    outbox = {"connection": "Keys/outbox", "path": "mine.csv"}
    delivered = server.sheaf.folder / "outbox/mine.csv"
    create(server.admin, "Team/mine", {"sql": "SELECT 'fair' AS word FROM stock", "destinations": [outbox]})
    refresh(server.admin, MINE)
    eve = server.user("eve", "MANAGE", folder="Team")
    edit(eve, STOCK, 404, destinations=[outbox | {"path": "other.csv"}])
    edit(eve, MINE, 403, destinations=[outbox | {"path": "other.csv"}])
    eve.post(f"{MINE}/refresh", status=403)
    eve.post(f"{MINE}/rollback", {"version": 1}, status=403)
    edit(eve, MINE, 403, sql="SELECT 'forged' AS word FROM stock")
    assert refresh(server.admin, MINE)["status"] == "unchanged"
    assert "fair" in delivered.read_text()


def test_a_destination_cannot_carry_a_table_to_someone_who_only_has_the_connection(server):
    eve = server.user("eve", "MANAGE", folder="Team")
    drop = [{"connection": "Team/drop", "path": "salaries.csv"}]
    edit(eve, "/datasources/salaries", 404, destinations=drop)
    edit(server.admin, "/datasources/salaries", destinations=drop)
    assert "Payroll" not in json.dumps(edit(eve, STOCK, "4xx", destinations=drop))
    assert "Payroll" not in json.dumps(eve.delete("/connections/drop", status=409))
    assert eve.get("/connections/drop")["datasources"] == []


def test_an_upload_reaches_no_other_table_file_or_connection(server):
    eve = server.user("eve", "MANAGE", folder="Team")
    upload(eve, STOCK, "code,kg\nforged,1\n", "4xx")
    secret_file = str(server.sheaf.folder / "inbox/salaries.csv")
    for settings in ({"path": secret_file}, {"connection": "Keys/inbox"}, COPY):
        upload(eve, MINE, "a\n1\n", "4xx", settings=settings)
    create(eve, "Team/other", {"upload": True, "path": secret_file}, status=400)
    eve.finish(upload(eve, MINE, "a\n1\n", file=f"../../../../../..{secret_file}"))
    assert HIDDEN in (server.sheaf.folder / "inbox/salaries.csv").read_text()
    assert HIDDEN not in json.dumps(eve.finish(eve.post(f"{MINE}/cells", {"file": secret_file, "cell": "A2"})))
    edit(server.admin, MINE, destinations=[{"connection": "outbox", "path": "mine.csv"}])
    upload(eve, MINE, "a\nforged\n", 403)
    assert HIDDEN not in everything(eve)


def test_a_viewer_of_an_upload_gets_the_table_and_not_the_file(server):
    server.admin.finish(upload(server.admin, MINE, f"code,note\nx,{HIDDEN}\n", settings={"range": "A1:A2"}))
    place = {"file": "a.csv", "cell": "A2"}
    assert HIDDEN in json.dumps(server.admin.finish(server.admin.post(f"{MINE}/cells", place)))
    eve = server.user("eve", "RUN", "CONNECT", folder="Team")
    assert "read_source" not in eve.get(MINE)["can"]
    eve.post(f"{MINE}/cells", place, status=403)
    upload(eve, MINE, "code\ny\n", 403)
    assert HIDDEN not in everything(eve)


def test_reading_rows_in_any_way_is_in_the_audit_log(server):
    eve = server.user("eve", "VIEW", folder="Team")
    for offset in (1, 2):
        eve.get(f"{STOCK}/rows", offset=offset)
    eve.request("GET", f"{STOCK}/rows.csv")
    eve.post("/query", {"sql": "SELECT * FROM stock"})
    eve.request("GET", "/dbt.tar")
    entries = server.admin.get("/audit", actor="eve")["items"]
    assert [entry["action"] for entry in reversed(entries)] == [
        "datasource.read",
        "datasource.export",
        "query",
        "dbt.export",
    ]
