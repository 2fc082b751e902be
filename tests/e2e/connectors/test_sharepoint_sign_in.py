"""Signing in to SharePoint with a certificate or as a user."""

import signal
import socket
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography.hazmat.primitives import serialization
from microsoft_users import finish, login, redirect_of, start_login, watch_for_secrets
from plain_http import fetch
from simulators.graph import User
from simulators.graph.accounts import READ_SCOPES
from simulators.graph.certificates import make_certificate

TABLES = [{"name": name, "connection": "sharepoint", "path": "a.csv"} for name in "tu"]


@pytest.fixture(autouse=True)
def no_secret_shows(sheaf, graph):
    graph.library.put("a.csv", "n\n1\n")
    graph.switches.device_interval = 1
    check = watch_for_secrets(sheaf, graph)
    yield
    check()


@pytest.fixture
def signed_in(sheaf, graph):
    sheaf.apply([graph.user_connection()], TABLES)
    login(sheaf)


def error_of(sheaf):
    (error,) = sheaf.refresh("t", status=1)["findings"]
    fixes = (f"{fix['action']} {fix['settings']['name']}" for fix in error.get("fixes", []))
    return " ".join([f"{error['code']}:", error["message"], error["remedy"], *fixes])


def renewals(graph):
    return [request.form["refresh_token"] for request in graph.seen("token") if "refresh_token" in request.form]


def with_certificate(sheaf, graph, pem, **options):
    connection = graph.user_connection(certificate_file=str(sheaf.write("app.pem", pem))) | {"auth": "certificate"}
    return sheaf.apply([connection], TABLES, **options)


def test_a_certificate_signs_in_after_its_file_is_gone(sheaf, graph):
    authority, own = make_certificate(key_number=1), graph.add_certificate()
    with_certificate(sheaf, graph, "Bag Attributes\r\n" + authority.public_pem + own.public_pem + own.key_pem)
    (sheaf.folder / "app.pem").unlink()
    assert sheaf.refresh("t")["rows"] == 1
    assert "client_secret" not in graph.seen("token")[0].form
    assert "unchanged" in sheaf.run("apply", "-", stdin=sheaf.run("dump").out).out


def test_a_certificate_replaces_a_secret(sheaf, graph):
    sheaf.apply([graph.connection()], TABLES)
    sheaf.run(
        "connection", "edit", "sharepoint", "--certificate-file", sheaf.write("a.pem", graph.add_certificate().pem)
    )
    assert sheaf.run("connection", "show", "sharepoint", "--json").json["secrets"] == ["certificate"]
    assert sheaf.refresh("t")["rows"] == 1


def test_a_certificate_that_cannot_work_is_refused_as_what_it_is(sheaf, graph):
    own, other = make_certificate(), make_certificate(key_number=1)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(b"pw"))
    for pem, words in [
        (own.der, "not PEM"),
        (own.public_pem, "no RSA private key"),
        (own.key_pem + other.public_pem, "no certificate that belongs"),
        (own.key.private_bytes(*form).decode() + own.public_pem, "has a password"),
    ]:
        assert words in with_certificate(sheaf, graph, pem, status=2).err


def test_an_unknown_and_an_expired_certificate_are_told_apart(sheaf, graph):
    with_certificate(sheaf, graph, make_certificate().pem)
    assert error_of(sheaf).startswith("wrong_certificate")
    with_certificate(sheaf, graph, graph.add_certificate(days=-2).pem)
    assert error_of(sheaf).startswith("expired_certificate")


def test_a_user_connection_asks_for_a_login_and_takes_no_secret(sheaf, graph):
    assert "not used with auth: user" in sheaf.apply([graph.connection(auth="user")], status=2).err
    assert "sheaf connection login" in sheaf.apply([graph.user_connection()], TABLES).err
    assert error_of(sheaf).startswith("sign_in_needed")
    sheaf.apply([graph.connection("application")])
    assert "auth: user" in sheaf.run("connection", "login", "application", status=2).err


def test_a_browser_login_uses_pkce_and_read_scopes(sheaf, graph):
    graph.app.scopes = READ_SCOPES
    sheaf.apply([graph.user_connection()], TABLES)
    process, address = start_login(sheaf, "--json")
    assert parse_qs(urlsplit(address).query)["code_challenge_method"] == ["S256"]
    redirect = redirect_of(address)
    port = urlsplit(redirect).port
    # Browsers open idle connections and ask for icons, and an old tab may come back with another state.
    with socket.create_connection(("127.0.0.1", port)):
        assert fetch(f"http://localhost:{port}/favicon.ico").status == 404
        assert fetch(redirect.replace("state=", "state=x")).status == 404
        assert b"signed in" in fetch(redirect).body
    assert finish(process).json == {"connection": "sharepoint", "status": "succeeded"}
    assert graph.seen("token")[0].form["code_verifier"] not in address
    assert sheaf.refresh("t")["rows"] == 1
    sheaf.run("connection", "test", "sharepoint")


def test_the_browser_is_opened(sheaf, graph):
    sheaf.apply([graph.user_connection()])
    browser = sheaf.write(
        "browser", '#!/bin/sh\npython -c "import sys, urllib.request as r; r.urlopen(sys.argv[1])" "$1"'
    )
    browser.chmod(0o700)
    assert "signed in" in sheaf.run("connection", "login", "sharepoint", env={"BROWSER": str(browser)}).out


def test_a_login_can_be_interrupted(sheaf, graph):
    sheaf.apply([graph.user_connection()])
    process, _ = start_login(sheaf)
    process.send_signal(signal.SIGINT)
    finish(process, 130)


def test_a_login_does_not_outlast_an_edit(sheaf, graph, signed_in):
    process, address = start_login(sheaf)
    assert "sheaf connection login" in sheaf.apply([graph.user_connection(allow_write=True)]).err
    fetch(redirect_of(address))
    assert "before the connection was changed" in finish(process, 1).err
    assert error_of(sheaf).startswith("sign_in_needed")


def test_a_harmless_edit_keeps_the_sign_in(sheaf, graph, signed_in):
    sheaf.apply([graph.user_connection(library="Documents")])
    assert sheaf.refresh("t")["rows"] == 1


def test_a_device_code_is_polled_until_it_is_entered(sheaf, graph):
    sheaf.apply([graph.user_connection()], TABLES)
    process, code = start_login(sheaf, "--device-code")
    graph.fault("token", skip=1, before=lambda: graph.enter_code(code))
    finish(process)
    first, second = graph.seen("token")
    assert (first.status, second.status) == (400, 200) and second.time - first.time >= 1
    assert sheaf.refresh("t")["rows"] == 1


@pytest.mark.parametrize("words", ["was declined", "not entered in time", "Allow public client flows"])
def test_a_device_login_says_why_it_failed(sheaf, graph, words):
    sheaf.apply([graph.user_connection()])
    graph.user.refusal = 65004
    graph.app.public_client = "public" not in words
    graph.switches.device_code_lifetime = 0 if "time" in words else 900
    process, code = start_login(sheaf, "--device-code")
    graph.enter_code(code)
    assert words in finish(process, 1).err


def test_each_refusal_has_its_own_message(sheaf, graph, signed_in):
    graph.user.refusal = 53003
    blocked = error_of(sheaf)
    graph.user.refusal = None
    graph.app.scopes, consented = frozenset(), graph.app.scopes
    unconsented = error_of(sheaf)
    assert "Grant admin consent" in login(sheaf, status=1).err
    graph.app.scopes = consented
    graph.revoke_sessions()
    revoked = error_of(sheaf)
    graph.user = User("bo@other.example", "outsider")
    guest = login(sheaf, status=1).err
    sheaf.apply([graph.connection()])
    graph.app.refusal = 7000222
    expired = error_of(sheaf)
    assert blocked.startswith("conditional_access") and "Conditional Access" in blocked
    assert unconsented.startswith("consent_needed") and "admin consent" in unconsented
    assert revoked.startswith("sign_in_revoked") and "connection login sharepoint" in revoked
    assert "invited as a guest" in guest
    assert expired.startswith("expired_secret")


def test_a_guest_must_name_the_sites_tenant(sheaf, graph):
    graph.user = User("bo@other.example", "guest")
    graph.site.grant(graph.user)
    sheaf.apply([graph.user_connection(tenant_id="organizations")], TABLES)
    login(sheaf)
    assert "A guest account must name that tenant" in error_of(sheaf)
    sheaf.apply([graph.user_connection()])
    login(sheaf)
    assert sheaf.refresh("t")["rows"] == 1


@pytest.mark.parametrize("denied_status", [401, 403])
def test_a_user_denied_in_another_geo_is_told_of_its_root_site(sheaf, graph, denied_status):
    graph.switches.denied_status = denied_status
    root = graph.add_site("", "acmeeur.sharepoint.com", grant=False)
    sheaf.apply([graph.user_connection(url=graph.add_site("sites/Milano", root.host).url)], TABLES)
    login(sheaf)
    error = error_of(sheaf)
    assert all(words in error for words in ("access_denied", "consent", "guest", "Multi-Geo", f"site {root.url} "))
    root.grant(graph.user)
    sheaf.run("connection", "test", "sharepoint")


def test_a_rotated_token_is_saved_even_if_the_run_is_killed(sheaf, graph, signed_in):
    process = sheaf.start("refresh", "t")
    graph.fault("site", before=lambda: process.kill())
    finish(process, -signal.SIGKILL)
    sheaf.refresh("t")
    assert len(renewals(graph)) == 1, "its access token is reused"
    graph.expire_tokens()
    sheaf.refresh("t")
    assert renewals(graph) == graph.refresh_tokens()[:2]


def test_two_runs_that_renew_at_once_lose_nothing(sheaf, graph, signed_in):
    together = threading.Barrier(2)
    graph.fault("token", times=2, before=lambda: together.wait(60))
    for process in [sheaf.start("refresh", name) for name in "tu"]:
        finish(process)
    first, *rotated = graph.refresh_tokens()
    assert renewals(graph) == [first, first]
    graph.expire_tokens()
    sheaf.refresh("t")
    assert renewals(graph)[2] in rotated


def test_a_renewal_does_not_undo_a_newer_login(sheaf, graph, signed_in):
    newer = []

    def log_in_again():
        login(sheaf)
        newer.append(graph.refresh_tokens()[-1])

    graph.fault("token", before=log_in_again)
    sheaf.refresh("t")
    sheaf.refresh("t")
    assert renewals(graph) == [graph.refresh_tokens()[0], *newer]
