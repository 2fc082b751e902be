"""The API's use cases, through a running server. The client checks every reply against the OpenAPI document."""

import io
import json
import tarfile

import openpyxl
import pandas as pd
import pytest
from program import read_parquet
from serving import named

ORDERS = named("datasources", "Sales/orders")
INBOX = named("connections", "Sales/inbox")
SETTINGS = {"connection": "Sales/inbox", "path": "*.csv"}
BIG = 9007199254740993


@pytest.fixture
def api(sheaf, server):
    sheaf.write("inbox/a.csv", f"id,note\n{BIG},=1+1\n2,caffè\n")
    root = str(sheaf.folder / "inbox")
    server.admin.post("/connections", {"name": "Sales/inbox", "settings": {"type": "folder", "root": root}}, status=201)
    server.admin.post("/datasources", {"name": "Sales/orders", "settings": SETTINGS}, status=201)
    return server.admin


def refresh(api, **options):
    return api.finish(api.post(ORDERS + "/refresh", options, status=202))


def test_from_a_connection_to_rows(api):
    assert api.post(INBOX + "/test")["status"] == "succeeded"
    assert [entry["path"] for entry in api.get(INBOX + "/browse")["items"]] == ["a.csv"]
    preview = api.finish(api.post("/previews", {"name": "Sales/new", "settings": SETTINGS}))
    assert preview["first_rows"][0]["id"] == BIG
    assert api.finish(api.post(ORDERS + "/check"))["rows"] == 2
    assert api.get(ORDERS)["status"] == "new"
    api.get(ORDERS + "/rows.csv", status=409)

    accepted = api.request("POST", ORDERS + "/refresh")
    assert accepted.headers["Location"] == "/api/v1/jobs/" + accepted.json["id"]
    assert api.finish(accepted.json)["status"] == "succeeded"
    api.patch(ORDERS, {"settings": {"schedule": "0 7 * * 1-5"}})
    shown = api.get("/datasources/orders")
    assert (shown["kind"], shown["rows"], shown["last_run"]["actor"]) == ("import", 2, "ada")
    assert [time[11:16] for time in shown["schedule"]["next"]] == ["07:00"] * 5
    assert api.get("/datasources")["items"][0]["schedule"]["next"] == shown["schedule"]["next"][:1]


def test_rows_come_in_every_format(server, api):
    refresh(api)

    def download(extension, **query):
        reply = api.request("GET", f"{ORDERS}/rows.{extension}", **query)
        assert f'filename="orders.{extension}"' in reply.headers["Content-Disposition"]
        return io.BytesIO(reply.body)

    assert b"'=1+1" in download("csv").read()
    assert b",=1+1" in download("csv", raw=True).read()
    assert json.loads(download("jsonl").readline())["id"] == BIG
    assert read_parquet(download("parquet"))["id"].to_pylist() == [BIG, 2]
    assert openpyxl.load_workbook(download("xlsx")).active["B3"].value == "caffè"
    api.get(ORDERS + "/rows.pdf", status=400)
    api.get(ORDERS + "/rows.csv", version=7, status=404)

    address = f"{server.address}/api/v1{ORDERS}/rows.csv"
    assert pd.read_csv(address, storage_options=api.headers)["id"].tolist() == [BIG, 2]
    assert api.request("POST", "/query.csv", {"sql": "select max(id) as top from orders"}).body.split() == [
        b"top",
        b"%d" % BIG,
    ]
    result = api.post("/query", {"sql": "select id from orders order by id desc", "limit": 1})
    assert (result["rows"], result["truncated"]) == ([[str(BIG)]], True)
    with tarfile.open(fileobj=io.BytesIO(api.request("GET", "/dbt.tar").body)) as project:
        (seed,) = (name for name in project.getnames() if name.endswith(".csv"))
        assert "caffè" in project.extractfile(seed).read().decode()


def test_history(sheaf, api):
    refresh(api)
    sheaf.write("inbox/b.csv", "id,note\n3,new\n")
    refresh(api)
    assert [version["rows"] for version in api.get(ORDERS + "/versions")["items"]] == [3, 2]
    assert api.get(ORDERS + "/diff")["rows"] == {"added": 1, "removed": 0, "changed": 0}
    assert api.post(ORDERS + "/forget", {"file": "a.csv"})["rows"] == 1
    assert api.post(ORDERS + "/rollback", {"version": 1})["rows"] == 2
    assert api.post(ORDERS + "/rollback", {"version": 99}, status=404)["code"] == "unknown_version"
    page = api.get(ORDERS + "/runs", offset=1, limit=2)
    assert ([run["run"] for run in page["items"]], page["total"], page["next_offset"]) == ([4, 3], 5, 3)
    assert api.get(ORDERS + "/runs", offset=9) == {"items": [], "total": 5, "next_offset": None}
    assert [used["file"] for used in api.get(ORDERS + "/runs/2")["used_files"]] == ["a.csv", "b.csv"]


def test_contracts(api):
    refresh(api)
    proposed = api.post(ORDERS + "/contract/propose")["contract"]
    assert api.put(ORDERS + "/contract", {"rules": proposed})["changed"] == ["contract"]
    assert api.post(ORDERS + "/contract/check")["status"] == "passed"
    draft = api.post(ORDERS + "/contract/check", {"rules": [{"rule": "range", "column": "id", "min": 3}]})
    assert draft["rules"][0]["examples"][0]["cell"] == "A3"
    assert api.get(ORDERS + "/contract/odcs")["kind"] == "DataContract"


def test_declarations_and_discovery(sheaf, server, api):
    dumped = api.get("/declarations")
    changes = api.post("/declarations", {"text": json.dumps(dumped)})["changes"]
    assert [change["status"] for change in changes] == ["unchanged", "unchanged"]
    sheaf.write("inbox/stock/a.csv", "code,qty\nx,1\n")
    wanted = {"settings": {"format": "csv", "path": "stock"}, "apply": True}
    reader = server.user("bruno", "MANAGE", read_only=True)
    assert reader.post(INBOX + "/discover", wanted, status=403)["code"] == "read_only_token"
    assert server.user("carla", "CONNECT").post(INBOX + "/discover", wanted, status=403)["code"] == "forbidden"
    api.post(INBOX + "/discover", {"settings": {"format": "pdf"}}, status=400)
    found = api.post(INBOX + "/discover", wanted)
    assert [change["status"] for change in found["changes"]] == ["created"]
    assert api.get("/datasources", search="STOCK")["total"] == 1
    settings = api.get("/settings")
    (google,) = (kind["settings"] for kind in settings["connection_types"] if kind["name"] == "google_sheets")
    assert [setting["name"] for setting in google if "key" in setting["name"]] == ["key"]


def test_conflicts_and_bad_settings_carry_their_findings(api):
    assert api.post("/datasources", {"name": "sales/ORDERS", "settings": SETTINGS}, status=409)["code"] == "name_taken"
    assert api.delete(INBOX, status=409)["code"] == "connection_in_use"
    api.delete("/folders/Sales", status=409)
    problem = api.patch(ORDERS, {"settings": {"shet": "Q3"}}, status=400)
    assert 'Did you mean "sheet"?' in problem["findings"][0]["remedy"]
