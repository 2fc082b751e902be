"""The server as an HTTP server: bad requests, bounds, browsers, TLS, proxies, health and metrics."""

import base64
import contextlib
import http.client
import os
import re
import socket
import ssl
import subprocess
import time

import jsonschema
import pytest
from program import ROOT
from serving import PASSWORD, openapi, operations
from tls_servers import self_signed_localhost


def set_up(server, **options):
    body = {"secret": server.setup_link.split("#")[1], "name": "first", "password": PASSWORD}
    return server.anonymous.request("POST", "/setup", body, **options)


def raw(server, text=b""):
    client = socket.create_connection(("127.0.0.1", server.port), timeout=30)
    client.sendall(text)
    return client


def until_closed(client):
    received = b""
    with client, contextlib.suppress(ConnectionError):
        while piece := client.recv(1 << 16):
            received += piece
    return received


def test_the_document_and_the_manual_have_every_route(server):
    assert server.anonymous.send("GET", "/api/v1/openapi.json").json == openapi()
    for schema in openapi()["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    assert len({operation["operationId"] for _, _, operation in operations()}) == len(operations())
    listed = re.findall(r"^\| (`[A-Z]+ /.*?) \|", (ROOT / "docs/reference/api.md").read_text(), re.MULTILINE)
    assert sorted(re.findall(r"`(.*?)`", " ".join(listed))) == sorted(f"{m} {path}" for m, path, _ in operations())


def test_a_request_that_does_not_fit_is_told_why(server):
    api = server.admin
    bodies = [
        (b'{"name": ', "not JSON"),
        (b"[]", "must be an object"),
        ({}, 'lacks "name"'),
        ({"name": 3}, '"name" in the body must be text'),
        ({"name": "a", "member": []}, 'has no field "member"'),
        ({"name": "a", "members": ["ada", 1]}, 'item 2 of "members"'),
        ({"name": "a\0b"}, "U+0000"),
        (b'{"name": "\xff"}', "not JSON"),
        (b'{"name": 1e999}', "too large"),
        (b"[" * 100_000, "deeper than 32"),
        ({"name": "a", "members": ["x"] * 10_000}, "more than 10,000 values"),
    ]
    for body, said in bodies:
        assert said in api.post("/groups", body, status=400)["detail"]
    queries = {"limit=0": "from 1", "limit=10001": "at most", "offset=-1": "from 0", "offset=x": "whole number"}
    queries |= {f"offset={2**63 - 1}": "whole number", "lmit=1": "no field", "limit=1&limit=2": "twice", "%ff": "UTF-8"}
    for query, said in queries.items():
        reply = api.send("GET", f"/api/v1/groups?{query}")
        assert reply.status == 400 and said in reply.json["detail"], query
    assert "%2F" in api.get("/datasources/Sales/orders", status=404)["findings"][0]["remedy"]
    assert api.request("PUT", "/groups", status=405).headers["Allow"] == "GET, POST"
    assert api.send("GET", "/api/v1/" + "x" * 9000).json["status"] == 414
    assert b"application/problem+json" in until_closed(raw(server, b"hello\r\n\r\n"))


def test_any_name_is_one_part_of_the_path(server):
    name = 'caffè + "100%" #1?'
    server.admin.post("/groups", {"name": name})
    assert server.admin.get("/groups/caff%C3%A8%20+%20%22100%25%22%20%231%3F")["name"] == name


def test_bodies_are_bounded(unstarted_server):
    server = unstarted_server.start(env={"SERVER__MAX_BODY_BYTES": "2000", "LIMITS__MAX_FILE_BYTES": "5000"})
    api = server.admin
    assert api.post("/groups", b'{"name": "a"}'.ljust(2000))["name"] == "a"
    assert "SERVER__MAX_BODY_BYTES" in api.post("/groups", b" " * 2001, status=413)["findings"][0]["remedy"]
    api.post("/groups", iter([b" " * 1500] * 2), status=413)
    server.anonymous.post("/session", b" " * 20_000, status=413)
    table = b"id,qty\n" + b"1,2\n" * 1000
    assert api.finish(api.put("/datasources/sent/upload", table, file="a.csv"))["rows"] == 1000
    for body in (table * 2, iter([table] * 2)):
        assert "LIMITS__MAX_FILE_BYTES" in api.put("/datasources/big/upload", body, file="a.csv", status=413)["detail"]
    assert api.get("/datasources")["total"] == 1


def test_an_unread_body_is_never_taken_for_a_request(server):
    inner = b"GET /api/v1/setup HTTP/1.1\r\n\r\n"
    for line in (b"GET /healthz", b"POST /api/v1/groups"):
        request = b"%s HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (line, len(inner), inner)
        assert until_closed(raw(server, request)).count(b"HTTP/1.1 ") == 1


def test_slow_clients_are_dropped_and_hold_up_nobody(unstarted_server):
    server = unstarted_server.start(env={"SERVER__CLIENT_TIMEOUT_SECONDS": "2"})
    stalled = [raw(server, b"POST /api/v1/session HTTP/1.1\r\nContent-Length: 99\r\n\r\n{") for _ in range(40)]
    assert server.anonymous.send("GET", "/readyz").status == 200
    with raw(server, b"GET /healthz HTTP/1.1\r\nX: ") as dripping, pytest.raises(ConnectionError):
        for _ in range(300):
            dripping.sendall(b"x")
            time.sleep(0.1)
    assert all(until_closed(client).startswith(b"HTTP/1.1 408") for client in stalled)


def test_connections_are_bounded(unstarted_server):
    server = unstarted_server.start(env={"SERVER__MAX_CONNECTIONS": "2"})
    with raw(server, b"GET"), raw(server, b"GET"):
        assert until_closed(raw(server, b"GET /healthz HTTP/1.1\r\n\r\n")) == b""


def test_a_download_is_whole_or_cut_and_does_not_keep_the_server_from_stopping(server):
    sql = b'{"sql": "select range as n, md5(range::text) as digest from range(600000)"}'
    connection = server.connect()
    connection.request("POST", "/api/v1/query.csv", sql, server.admin.headers)
    response = connection.getresponse()
    assert response.headers["Transfer-Encoding"] == "chunked"
    assert response.read(8) == b"n,digest"
    assert server.stop() == 0
    with pytest.raises((http.client.IncompleteRead, ConnectionError)):
        response.read()


def test_the_cookie_and_the_guard_against_other_sites(server):
    set_up(server, headers={"Origin": "http://other.example"}, status=403)
    cookie = set_up(server).headers["Set-Cookie"]
    assert set(cookie.split("; ")[1:]) == {"Path=/", "Max-Age=1209600", "HttpOnly", "SameSite=Strict"}
    browser = server.sign_in("first")
    foreign = [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "null"}]
    for headers in [*foreign, {"Origin": "http://127.0.0.1:1"}]:
        assert browser.post("/groups", {"name": "a"}, headers=headers, status=403)["code"] == "cross_site"
    browser.post("/groups", {"name": "a"}, headers={"Origin": server.address})
    browser.post("/groups", {"name": "b"}, headers={"Sec-Fetch-Site": "same-origin"})
    assert "Max-Age=0" in browser.request("DELETE", "/session").headers["Set-Cookie"]
    browser.get("/me", status=401)
    for path in ("/", "/healthz", "/api/v1/me"):
        headers = browser.send("GET", path).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_token_can_be_a_password(server):
    token = server.admin.headers["Authorization"].split()[1]
    basic = {"Authorization": "Basic " + base64.b64encode(f"any:{token}".encode()).decode()}
    assert server.anonymous.get("/me", headers=basic)["name"] == "ada"
    for wrong in ("Basic ???", "Basic", "Bearer", f"Digest {token}", f"Bearer {token}x"):
        server.anonymous.get("/me", headers={"Authorization": wrong}, status=401)
    assert server.anonymous.send("GET", "/api/v1/me").headers["WWW-Authenticate"].startswith("Basic")
    from_page = server.anonymous.send("GET", "/api/v1/me", headers={"Sec-Fetch-Site": "same-origin"})
    assert from_page.headers["WWW-Authenticate"] == "Bearer"


def test_tls(sheaf, unstarted_server):
    pem = str(sheaf.write("site.pem", self_signed_localhost()))
    server = unstarted_server.start(env={"SERVER__TLS_CERTIFICATE_FILE": pem, "SERVER__TLS_KEY_FILE": pem})
    assert server.address.startswith("https://")
    assert b"HTTP" not in until_closed(raw(server, b"GET /healthz HTTP/1.1\r\n\r\n"))
    server.tls = ssl.create_default_context(cafile=pem)
    headers = set_up(server).headers
    assert re.fullmatch("__Host-.*; Secure", headers["Set-Cookie"]) and "Strict-Transport-Security" in headers
    api = server.sign_in("first")
    table = b"id,qty\n" + b"".join(b"%d,2\n" % row for row in range(100_000))
    api.finish(api.put("/datasources/sent/upload", table, file="a.csv"))
    assert len(api.request("GET", "/datasources/sent/rows.csv").body.splitlines()) == 100_001


@pytest.mark.parametrize(("proxies", "client"), [("", "127.0.0.1"), ("127.0.0.1, 192.0.2.9", "192.0.2.2")])
def test_behind_a_proxy(unstarted_server, proxies, client):
    server = unstarted_server.start(
        env={"SERVER__PUBLIC_URL": "https://sheaf.example/", "SERVER__TRUSTED_PROXIES": proxies}
    )
    assert server.setup_link.startswith("https://sheaf.example/setup#")
    reply = set_up(server, headers={"X-Forwarded-For": "192.0.2.1, 192.0.2.2, 192.0.2.9"})
    assert reply.headers["Set-Cookie"].endswith("; Secure")
    assert f' {client} "" POST /api/v1/setup 201 ' in server.log()


def test_what_keeps_it_from_starting(sheaf, server):
    assert "already in use" in sheaf.run("serve", "--port", server.port, status=1).err
    assert "65535" in sheaf.run("serve", "--port", 65536, status=2).err
    for env in (
        {"SERVER__TLS_KEY_FILE": "key.pem"},
        {"SERVER__TLS_KEY_FILE": "key.pem", "SERVER__TLS_CERTIFICATE_FILE": "none.pem"},
        {"SERVER__PUBLIC_URL": "https://example.com/sheaf"},
        {"SERVER__TRUSTED_PROXIES": "proxy"},
    ):
        assert next(iter(env)) in sheaf.run("serve", "--port", 0, env=env, status=2).err


def test_the_host_is_the_one_asked_for(unstarted_server):
    server = unstarted_server.start("--host", "127.0.0.2")
    assert server.address == f"http://127.0.0.2:{server.port}"
    socket.create_connection(("127.0.0.2", server.port)).close()


def test_health_is_open_and_metrics_tell_only_what_the_user_may_see(stock, server):
    stock.put("a.csv", "x,1")
    stock.set()
    stock.refresh()
    assert [server.anonymous.send("GET", path).status for path in ("/healthz", "/readyz", "/metrics")] == [
        200,
        200,
        401,
    ]
    assert server.anonymous.send("HEAD", "/healthz").status == 200
    lines = server.admin.send("GET", "/metrics").body.decode().splitlines()
    assert 'sheaf_datasource_rows{datasource="stock"} 1' in lines
    assert 'sheaf_datasource_failing{datasource="stock"} 0' in lines
    assert 'sheaf_http_requests_total{route="metrics",status="401"} 1' in lines
    assert b"stock" not in server.user("bruno").send("GET", "/metrics").body
    stock.files.delete("a.csv")
    stock.refresh(status=1)
    assert b'sheaf_datasource_failing{datasource="stock"} 1' in server.admin.send("GET", "/metrics").body
    if stock.sheaf.services:
        stock.sheaf.ask(f"DROP SCHEMA {stock.sheaf.cluster().schema} CASCADE")
    else:
        (stock.sheaf.home / "catalog.db").write_bytes(b"damaged" * 1000)
    assert [server.anonymous.send("GET", path).status for path in ("/healthz", "/readyz")] == [200, 503]


def test_the_manuals_walk_through(sheaf, server):
    section = (ROOT / "docs/reference/server.md").read_text().split("## With curl")[1].split("\n## ")[0]
    script = "\n".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    script = script.replace("http://127.0.0.1:8470", server.address).replace("SECRET", server.setup_link.split("#")[1])
    (sheaf.folder / "examples").symlink_to(ROOT / "examples")
    env = {"PATH": os.environ["PATH"]}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=sheaf.folder, env=env, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "next_firings" in done.stdout and "first_rows" in done.stdout
    rows = sheaf.table("stock").num_rows
    assert len((sheaf.folder / "stock.csv").read_text().splitlines()) == rows + 1
    assert done.stdout.endswith(f"\n{rows} rows\n")
