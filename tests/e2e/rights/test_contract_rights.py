"""A contract reads other datasources with the rights of its author."""

import pytest
from refreshing import finding
from serving import named

CONTRACT = named("datasources", "Depot/stock", "/contract")
RULES = {
    "references": {"rule": "references", "column": "code", "datasource": "Lists/products"},
    "expression": {"rule": "expression", "sql": "code IN (SELECT code FROM products)"},
}


@pytest.fixture
def eva(stock, sheaf, server):
    """She may edit Depot/stock, and cannot see Lists/products."""
    stock.put("a.csv", "A,1")
    tables = [{"name": name, "connection": "inbox", "path": "a.csv"} for name in ("Depot/stock", "Lists/products")]
    sheaf.apply([stock.connection], tables)
    sheaf.run("refresh", "--all")
    return server.user("eva", "EDIT", folder="Depot")


@pytest.mark.parametrize("kind", RULES)
def test_its_author_needs_view_on_saving_and_at_every_run(sheaf, server, eva, kind):
    body = {"rules": [RULES[kind]]}
    eva.put(CONTRACT, body, status=404)
    eva.post(f"{CONTRACT}/check", body, status=404)

    grant = server.admin.post("/grants", {"folder": "Lists", "capability": "VIEW", "user": "eva"})
    eva.put(CONTRACT, body)
    assert sheaf.refresh("stock")["status"] == "unchanged"
    viewer = server.user("vic", "VIEW", folder="Depot")
    assert viewer.post(f"{CONTRACT}/check", {})["status"] == "passed"
    viewer.post(f"{CONTRACT}/check", body, status=403)

    server.admin.delete(f"/grants/{grant['id']}")
    assert (
        "rights of eva, who may no longer" in finding(sheaf.refresh("stock", status=1), f"contract_{kind}")["message"]
    )
    assert server.admin.post(f"{CONTRACT}/check", {})["rules"][0]["status"] == "unchecked"
    sheaf.run("user", "edit", "eva", "--disabled")
    assert "removed or disabled" in finding(sheaf.refresh("stock", status=1), f"contract_{kind}")["message"]

    server.admin.patch(named("datasources", "Depot/stock"), {"take_over": True})
    assert sheaf.refresh("stock")["status"] == "unchanged"
