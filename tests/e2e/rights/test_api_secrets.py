"""No reply or log holds a secret, and through the API no setting reaches the server's own files or variables."""

import json
import socket

import pytest
from program import NOWHERE
from serving import PASSWORD, Client, named, operations

SECRET = "s3cret-that-stays-hidden"
DATABASE = {"type": "postgres", "host": "127.0.0.1", "port": 9, "database": "d", "user": "u"}
BUCKET = {"type": "s3", "bucket": "stock", "endpoint": NOWHERE}
SITE = {"type": "sharepoint", "url": "https://acme.sharepoint.com/sites/Ops", "tenant_id": "acme.onmicrosoft.com"}
SITE |= {"client_id": "0b1f6c1e-5a52-4f0e-9d3a-7c2e8f4b6a10"}


@pytest.fixture
def port():
    """One of loopback that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def connect(client, name, settings, **options):
    return client.post("/connections", {"name": name, "settings": settings}, **options)


def declare(client, name, settings, **options):
    return client.post("/declarations", {"text": json.dumps({"connections": [{"name": name} | settings]})}, **options)


def test_no_reply_log_or_stored_file_holds_a_secret(graph, unstarted_server, port, monkeypatch):
    server = unstarted_server.start(env={"HTTP__MAX_RETRIES": "0"})
    admin = server.admin
    admin.post("/users", {"name": "anna", "password": PASSWORD, "administrator": True})
    session = server.sign_in("anna")
    replies = []
    send = Client.send
    monkeypatch.setattr(Client, "send", lambda *given: replies.append(send(*given)) or replies[-1])

    site = graph.connection()
    del site["name"]
    graph.library.put("stock.csv", "code\nx\n")
    good = {
        "site": site,
        "wrong": site | {"client_secret": SECRET},
        "database": DATABASE | {"port": port, "password": SECRET},
        "bucket": BUCKET | {"endpoint": f"http://127.0.0.1:{port}", "access_key_id": "id", "secret_access_key": SECRET},
        "sftp": {"type": "sftp", "host": "127.0.0.1", "port": port, "user": "u", "password": SECRET},
    }
    for name, settings in good.items():
        connect(admin, name, settings)
        admin.post(f"/connections/{name}/test")
    for name in ("site", "wrong"):
        admin.post("/datasources", {"name": name, "settings": {"connection": name, "path": "stock.csv"}})
        report = admin.finish(admin.post(f"/datasources/{name}/refresh"))
        assert report["status"] == ("succeeded" if name == "site" else "failed")
    admin.post(
        "/channels", {"name": "hook", "settings": {"type": "webhook", "url": f"http://127.0.0.1:{port}/{SECRET}"}}
    )
    admin.post("/channels/hook/test", status=None)

    for settings in (
        DATABASE | {"password": [SECRET]},
        DATABASE | {"password": {SECRET: 1}},
        DATABASE | {"pasword": SECRET},
        SITE | {"auth": "certificate", "certificate": SECRET},
        {"type": "google_sheets", "key": SECRET},
        {"type": "google_sheets", "key": json.dumps({"type": "service_account", "private_key": SECRET})},
        BUCKET | {"endpoint": f"http://id:{SECRET}@127.0.0.1:9"},
    ):
        connect(admin, "bad", settings, status="4xx")
        declare(admin, "bad", settings, status="4xx")
    for value in (f'"{SECRET}', f"*{SECRET}", f"!{SECRET} x", f"{SECRET}: [", f"${{{SECRET}}}"):
        admin.post("/declarations", {"text": f"connections:\n- name: bad\n  password: {value}\n"}, status="4xx")
    admin.post("/channels", {"name": "bad", "settings": {"type": "webhook", "url": SECRET}}, status=400)
    admin.post("/connections", f'{{"settings": {{"password": "{SECRET}'.encode(), status=400)
    admin.post("/users", {"name": "luca", "password": [SECRET]}, status=400)
    server.anonymous.post("/session", {"name": SECRET, "password": SECRET}, status=401)
    server.with_token(SECRET).get("/me", status=401)
    server.anonymous.get("/me", status=401, token=SECRET)

    for method, path, _ in operations():
        kind, _, rest = path.replace("{format}", "csv").replace("{run}", "1")[1:].partition("/{name}")
        for name in ("site", "wrong", "anna") if method == "GET" else ():
            session.send("GET", "/api/v1" + (named(kind, name, rest) if "{name}" in path else path))
    assert admin.send("GET", "/metrics").status == 200

    shown = b"".join(reply.body + bytes(reply.headers) for reply in replies) + server.log().encode()
    stored = server.sheaf.stored_bytes()
    passes = [admin.headers["Authorization"].split()[1], session.headers["Cookie"].split("=")[1]]
    for secret in (SECRET, site["client_secret"], PASSWORD, *passes):
        assert [line for line in shown.splitlines() if secret.encode() in line] == []
        assert secret.encode() not in stored
    assert server.sheaf.key().encode() not in shown
    for trace in ("gAAAAA", "$argon2id"):
        assert trace.encode() in stored and trace.encode() not in shown


def test_not_even_an_administrator_names_a_file_or_a_variable_of_the_server(unstarted_server):
    server = unstarted_server.start(env={"KEPT": SECRET})
    admin, file = server.admin, str(server.sheaf.write("key.json", "{}"))
    connect(admin, "site", SITE | {"client_secret": SECRET})
    for settings in (
        {"type": "google_sheets", "key_file": file},
        SITE | {"auth": "certificate", "certificate_file": file},
        {"type": "sftp", "host": "127.0.0.1", "port": 9, "user": "u", "private_key_file": file},
    ):
        assert connect(admin, "new", settings, status=400)["code"] == "server_file"
        assert declare(admin, "new", settings, status=400)["code"] == "server_file"
    edit = {"settings": {"auth": "certificate", "certificate_file": file}}
    assert admin.patch("/connections/site", edit, status=400)["code"] == "server_file"
    database = DATABASE | {"user": "${KEPT}", "password": "p"}
    assert declare(admin, "new", database, status=400)["code"] == "server_variable"
    connect(admin, "new", database)
    assert "${KEPT}" in json.dumps(admin.get("/connections/new"))
    for root in ("~/inbox", "inbox"):
        connect(admin, "disk", {"type": "folder", "root": root}, status=400)


@pytest.mark.parametrize("capability", ["CONNECT", "MANAGE"])
def test_only_an_administrator_chooses_what_the_server_touches(server, capability):
    eve = server.user("eve", capability)
    disk = {"type": "folder", "root": str(server.sheaf.home)}
    keyed_bucket = BUCKET | {"access_key_id": "id", "secret_access_key": SECRET}
    sftp = {"type": "sftp", "host": "127.0.0.1", "port": 9, "user": "u", "password": SECRET}
    for settings in (disk, BUCKET, keyed_bucket, sftp, DATABASE | {"password": SECRET}):
        connect(eve, "new", settings, status=403)
        declare(eve, "new", settings, status=403)
    connect(server.admin, "sftp", sftp)
    for settings in ({"port": 10, "password": "mine"}, {"password": "mine"}):
        eve.patch("/connections/sftp", {"settings": settings}, status=403)
    inbox = server.sheaf.write("inbox/a.csv", "a\n1\n").parent
    connect(server.admin, "inbox", {"type": "folder", "root": str(inbox)})
    for settings in ({"root": str(server.sheaf.home)}, {"allow_write": True}):
        eve.patch("/connections/inbox", {"settings": settings}, status=403)
    assert "edit" not in eve.get("/connections/inbox")["can"]
    assert len(eve.get("/connections/inbox/browse")["items"]) == 1
    eve.get("/connections/inbox/browse", place="../home", status="4xx")


def test_a_stored_secret_cannot_be_sent_elsewhere_and_only_its_owner_or_a_manager_edits(server):
    anna, luca, boss = server.user("anna", "CONNECT"), server.user("luca", "CONNECT"), server.user("boss", "MANAGE")
    connect(anna, "site", SITE | {"client_secret": SECRET})
    path, elsewhere = "/connections/site", {"settings": {"tenant_id": "other.onmicrosoft.com"}}
    assert [client.get(path)["can"] for client in (anna, luca)] == [["use", "test", "edit", "move"], ["use", "test"]]
    luca.patch(path, elsewhere, status=403)
    luca.delete(path, status=403)
    declare(luca, "site", SITE | {"client_secret": "mine"}, status=403)
    for client in (anna, boss, server.admin):
        assert client.patch(path, elsewhere, status="4xx")["code"] == "secret_needed_again"
    boss.patch(path, {"name": "renamed"})
    anna.delete("/connections/renamed")
