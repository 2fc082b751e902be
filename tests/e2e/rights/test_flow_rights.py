"""Whose rights SQL has: a query its user's, and a flow those of its author."""

import pytest
from refreshing import codes, finding
from serving import named
from sql_tables import imported, set_up

FLOW = "Reports/total"
SQL = "select sum(eur) as eur from pay"


def pay(sheaf, eur):
    return imported(sheaf, "Staff/pay", f"eur\n{eur}\n")


def refresh_pay(sheaf, eur, **options):
    """The reports of the flows that followed."""
    pay(sheaf, eur)
    return sheaf.run("refresh", "pay", "--json", **options).lines[1:]


def total(sheaf):
    return sheaf.table(FLOW)["eur"].to_pylist()


@pytest.fixture
def bea(sheaf, server):
    """She may view the pay, and has made a flow of it."""
    set_up(sheaf, pay(sheaf, 1))
    sheaf.run("folder", "add", "Reports")
    client = server.user("bea", "EDIT", folder="Reports")
    sheaf.run("grant", "add", "VIEW", "Staff", "--user", "bea")
    client.post("/datasources", {"name": FLOW, "settings": {"sql": SQL}})
    sheaf.refresh(FLOW)
    return client


def test_sql_cannot_name_what_its_user_may_not_view(bea, server):
    carl = server.user("carl", "EDIT", folder="Reports")
    aliased = {"sql": "from total", "inputs": {"total": "Staff/pay"}}
    refusals = [
        carl.post("/query", {"sql": 'from "Staff/pay"'}, status=404),
        carl.post("/datasources", {"name": "Reports/mine", "settings": {"sql": SQL}}, status=404),
        carl.post("/datasources", {"name": "Reports/mine", "settings": aliased}, status=404),
        carl.patch(named("datasources", FLOW), {"settings": {"sql": "from pay"}}, status=404),
    ]
    assert [refusal["code"] for refusal in refusals] == ["unknown_datasource"] * 4
    preview = carl.request("POST", "/previews", {"name": "Reports/mine", "settings": {"sql": SQL}}, status=None)
    assert codes(carl.finish(preview.json) if preview.status == 202 else preview.json) == ["unknown_datasource"]

    # The flow's result is his to see, and to refresh.
    assert carl.post("/query", {"sql": "from total"})["rows"] == [["1"]]
    assert carl.finish(carl.post(named("datasources", FLOW, "/refresh"), {}))["status"] == "unchanged"
    project = carl.request("GET", "/dbt.tar").body
    assert b"dbt_project.yml" in project
    assert b"pay.csv" not in project


def test_a_flow_is_off_while_its_author_lacks_the_rights(bea, sheaf):
    sheaf.run("grant", "remove", "VIEW", "Staff", "--user", "bea")
    (report,) = refresh_pay(sheaf, 2, status=1)
    assert 'its author, "bea", may not view its input "pay"' in finding(report, "flow_switched_off")["message"]
    assert refresh_pay(sheaf, 3) == []
    # An administrator's own rights do not count either.
    assert codes(sheaf.refresh(FLOW, status=1)) == ["flow_switched_off"]
    assert total(sheaf) == [1]

    sheaf.run("grant", "add", "VIEW", "Staff", "--user", "bea")
    refresh_pay(sheaf, 3)
    assert total(sheaf) == [3]


def test_a_flow_is_taken_over_from_a_removed_author(bea, sheaf, server):
    server.admin.delete("/users/bea")
    assert [codes(report) for report in refresh_pay(sheaf, 2, status=1)] == [["flow_switched_off"]]
    sheaf.run("datasource", "edit", FLOW, "--take-over")
    refresh_pay(sheaf, 2)
    assert total(sheaf) == [2]


def test_a_flow_follows_a_refresh_by_someone_who_may_not_view_it(bea, sheaf, server):
    dora = server.user("dora", "EDIT", folder="Staff")
    sheaf.run("grant", "add", "CONNECT", "/", "--user", "dora")

    def flows_after_refresh(client, eur):
        pay(sheaf, eur)
        report = client.finish(client.post(named("datasources", "pay", "/refresh"), {}))
        assert total(sheaf) == [eur]
        return [flow["datasource"] for flow in report.get("flows", [])]

    assert flows_after_refresh(dora, 2) == []
    assert flows_after_refresh(server.admin, 3) == [FLOW]
    assert "1 flow that you may not view" in dora.delete(named("datasources", "pay"), status="4xx")["detail"]
