"""The audit log answers "who took this table's data?"."""

import csv
import io

from sql_tables import imported, set_up


def test_exports_are_found_through_renames_queries_and_projects(sheaf, server):
    set_up(sheaf, imported(sheaf, "orders", "id\n1\n"), imported(sheaf, "prices", "id\n1\n"))
    vera = server.user("vera", "VIEW")
    vera.request("GET", "/datasources/orders/rows.csv")
    vera.post("/query", {"sql": "from orders, prices"})
    vera.request("POST", "/query.csv", {"sql": "from prices join orders using (id)"})
    vera.request("POST", "/query.csv", {"sql": "from prices"})
    vera.request("GET", "/dbt.tar")
    sheaf.run("datasource", "move", "orders", "Sales/sold")

    def actions(**wanted):
        return [entry["action"] for entry in server.admin.get("/audit", actor="vera", **wanted)["items"]]

    assert actions(object="sales/SOLD") == ["dbt.export", "query.export", "query", "datasource.export"]
    assert actions(object="Sales/sold", action="export") == ["dbt.export", "query.export", "datasource.export"]
    assert actions(object="prices", action="query") == ["query.export", "query.export", "query"]
    (entry,) = server.admin.get("/audit", action="datasource.export")["items"]
    assert (entry["object"], [one["name"] for one in entry["objects"]]) == ("orders", ["Sales/sold"])

    sheaf.run("datasource", "remove", "Sales/sold", "--yes")
    assert actions(object="Sales/sold") == actions(object=entry["objects"][0]["id"]) != []


def test_the_log_can_be_downloaded_and_that_is_recorded(sheaf, server):
    server.user("=cmd", "VIEW").request("GET", "/audit.csv", status=403)
    reply = server.admin.request("GET", "/audit.csv", action="user")
    assert [row["object"] for row in csv.DictReader(io.StringIO(reply.body.decode()))] == ["'=cmd", "ada"]
    sheaf.run("audit", "--action", "export", "-o", "log.csv")
    assert ",ada,audit.export," in (sheaf.folder / "log.csv").read_text()
