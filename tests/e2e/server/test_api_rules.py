"""Every route of the route table, tried by every kind of caller, must keep the rule that it declares."""

import re
from urllib.parse import quote

import pytest
from receivers import Webhook
from saved_state import save_state
from serving import Server, operations
from simulators.graph import Graph

INCLUDES = {"RUN": {"VIEW"}, "EDIT": {"RUN", "VIEW"}, "MANAGE": {"EDIT", "RUN", "VIEW", "CONNECT"}}
HOLDERS = ["VIEW", "RUN", "EDIT", "CONNECT", "MANAGE", "VIEW CONNECT", "RUN CONNECT", "EDIT CONNECT"]
REFUSALS = {"forbidden", "unknown_datasource", "unknown_connection", "unknown_folder", "unknown_job", "unknown_grant"}

# Their examples hold a made-up secret, so a caller who passes the rule gets this far.
ENDS_WITH = {
    "completeSetup": "bad_setup_link",
    "signIn": "bad_credentials",
    "beginSignOn": "no_sign_on",
    "completeSignOn": "no_sign_on",
    "beginLinking": "no_sign_on",
    "changePassword": "wrong_password",
    "completeLogin": "stale_sign_in",
    "completeDeviceLogin": "stale_sign_in",
}
# Where the usual object of the path will not do.
OBJECTS = {
    "deleteConnection": "Sales/sharepoint",
    "editConnection": "Sales/sharepoint",
    "beginLogin": "Sales/sharepoint",
    "beginDeviceLogin": "Sales/sharepoint",
    "uploadFile": "Sales/targets",
}


class World:
    """A server with one of everything, all of it made by someone who is not among the callers."""

    def __init__(self, server, graph, webhook):
        self.server = server
        sheaf, admin = server.sheaf, server.admin
        inbox = {"name": "Sales/inbox", "type": "folder", "root": "inbox"}
        orders = {"name": "Sales/orders", "connection": "Sales/inbox", "path": "{kind}.csv", "variables": {"kind": "*"}}
        sheaf.write("inbox/orders.csv", "id,amount\n1,5\n")
        sheaf.apply([inbox, graph.user_connection("Sales/sharepoint")], [orders])
        sheaf.refresh("orders")
        sheaf.write("inbox/stock.csv", "id,amount\n2,7\n")
        job = admin.post("/datasources/orders/refresh")
        admin.finish(job)
        admin.put("/datasources/orders/contract", {"rules": [{"rule": "unique", "column": "id"}]})
        for folder in ("Sales/Empty", "Other"):
            admin.post("/folders", {"name": folder})
        admin.post("/users", {"name": "bruno"})
        admin.post("/groups", {"name": "sellers"})
        admin.post("/channels", {"name": "alerts", "settings": {"type": "webhook", "url": webhook}})
        grant = admin.post("/grants", {"folder": "Sales", "capability": "VIEW", "user": "bruno"})
        self.objects = {"datasources": "Sales/orders", "connections": "Sales/inbox", "folders": "Sales/Empty"}
        self.objects |= {"users": "bruno", "groups": "sellers", "channels": "alerts"}
        self.objects |= {"jobs": job["id"], "grants": grant["id"]}

        self.callers = {held: server.user(held, *held.split(), folder="Sales") for held in HOLDERS}
        self.callers["no grant"] = server.user("no grant")
        self.callers["elsewhere"] = server.user("elsewhere", "MANAGE", folder="Other")
        for name in ("read-only", "administrator"):
            self.callers[name] = server.user(name, read_only=name == "read-only")
            admin.patch(f"/users/{name}", {"administrator": True})
        self.callers["nobody"] = server.anonymous
        self.tokens = {token["user"]: token["id"] for token in admin.get("/tokens")["items"]}

        self.saved = save_state(sheaf)

    def attempt(self, caller, method, path, operation):
        objects = self.objects | {"tokens": self.tokens.get(caller, "none")}
        name = OBJECTS.get(operation["operationId"]) or objects.get(path.split("/")[1], "")
        target = re.sub(r"{(name|id)}", quote(name, safe=""), path).format(run=1, format="csv")
        query = {one["name"]: one["example"] for one in operation["parameters"] if "example" in one}
        content = operation.get("requestBody", {}).get("content", {})
        body = content.get("application/json", {}).get("example")
        if "application/octet-stream" in content:
            body = b"id,target\n1,9\n"
        reply = self.callers[caller].request(method, target, body, status=None, **query)
        if reply.status == 202:
            assert self.callers[caller].finish(reply.json)["status"] in ("succeeded", "unchanged")
        return reply


@pytest.fixture(scope="module")
def world(module_sheaf):
    with Graph() as graph, Webhook() as hook, Server(module_sheaf).start(env=graph.env) as server:
        yield World(server, graph, hook.url)


def is_allowed(caller, operation):
    needs = set(operation["x-needs"])
    assert needs <= {"nothing", "user", "administrator", *HOLDERS}
    if needs == {"nothing"} or caller == "administrator":
        return True
    if caller == "read-only":
        return operation["x-only-reads"]
    if caller == "nobody":
        return False
    if caller == "elsewhere" and operation["operationId"] == "listGrantees":
        return True  # MANAGE on any folder will do.
    held = set(caller.split())
    return needs <= held.union({"user"}, *(INCLUDES.get(one, ()) for one in held))


@pytest.mark.parametrize("route", operations(), ids=lambda route: route[2]["operationId"])
def test_the_route_keeps_its_rule(world, route):
    method, path, operation = route
    world.saved.restore()
    for caller in (caller for caller in world.callers if not is_allowed(caller, operation)):
        reply = world.attempt(caller, *route)
        assert reply.status >= 400, caller
        wanted = {"nobody": {"not_signed_in"}, "read-only": {"read_only_token"}}.get(caller, REFUSALS)
        assert reply.json["findings"][0]["code"] in wanted, (caller, reply.json)
        assert reply.status in (401, 403, 404), caller
        if caller in ("no grant", "elsewhere") and re.match(r"/(datasources|connections|folders|jobs|grants)/", path):
            assert reply.status == 404, caller
    assert world.saved.is_untouched()

    for caller in (caller for caller in world.callers if is_allowed(caller, operation)):
        reply = world.attempt(caller, *route)
        if operation["operationId"] in ENDS_WITH:
            assert reply.json["code"] == ENDS_WITH[operation["operationId"]], caller
        else:
            assert reply.status < 400, (caller, reply.json)
        if caller in ("no grant", "elsewhere"):
            assert not re.search(b"Sales/(orders|inbox|Empty)|sales__orders", reply.body), caller
        if method != "GET":
            world.saved.restore()


def test_only_setting_up_and_signing_in_are_open():
    opened = [operation["operationId"] for _, _, operation in operations() if operation["x-needs"] == ["nothing"]]
    assert opened == ["showSetup", "completeSetup", "signIn", "beginSignOn", "completeSignOn"]
