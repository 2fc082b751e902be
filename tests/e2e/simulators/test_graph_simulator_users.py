"""The Microsoft simulator's certificates, user sign-in, sharing links and writes. Sheaf takes no part."""

import hashlib
import json
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding
from plain_http import fetch, post_form
from simulators.graph import User
from simulators.graph.certificates import ASSERTION_TYPE, make_certificate
from simulators.signing import base64url, web_token

# RFC 7636, appendix B.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
REDIRECT = "http://localhost:4711"
PART = 320 * 1024


def endpoint(graph, name, tenant="acme.onmicrosoft.com"):
    return f"{graph.urls['login']}/{tenant}/oauth2/v2.0/{name}"


def ask_token(graph, grant_type, tenant="acme.onmicrosoft.com", **form):
    form = {"client_id": graph.app.client_id, "grant_type": grant_type, **form}
    return post_form(endpoint(graph, "token", tenant), form).json


def scope(graph, name="Files.Read.All", offline=True):
    return f"{graph.urls['graph']}/{name}" + (" offline_access" if offline else "")


def authorize(graph, tenant="acme.onmicrosoft.com", **changes):
    query = {"client_id": graph.app.client_id, "response_type": "code", "redirect_uri": REDIRECT, "state": "s"}
    query |= {"scope": scope(graph), "code_challenge": CHALLENGE, "code_challenge_method": "S256"} | changes
    answer = fetch(f"{endpoint(graph, 'authorize', tenant)}?{urlencode(query)}")
    return dict(parse_qsl(urlsplit(answer.headers["Location"]).query)) if answer.status == 302 else answer.json


def redeem(graph, code, verifier=VERIFIER, **form):
    return ask_token(graph, "authorization_code", code=code, redirect_uri=REDIRECT, code_verifier=verifier, **form)


def sign_in(graph, **changes):
    return redeem(graph, authorize(graph, **changes)["code"])


def caller(graph, grant):
    def call(path, method=None, body=None, **headers):
        if isinstance(body, dict):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        headers["Authorization"] = f"Bearer {grant['access_token']}"
        path = path if path.startswith(("/sites", "/shares")) else f"/drives/{graph.library.id}{path}"
        return fetch(f"{graph.urls['graph']}/v1.0{path}", headers, body, method)

    return call


@pytest.fixture
def writer(graph):
    graph.site.grant(graph.user, "write")
    return caller(graph, sign_in(graph, scope=scope(graph, "Files.ReadWrite.All")))


def assert_with(graph, certificate, key=None, **changes):
    now = int(time.time())
    header = {"alg": "PS256", "x5t#S256": base64url(hashlib.sha256(certificate.der).digest())}
    claims = {"aud": endpoint(graph, "token"), "iss": graph.app.client_id, "sub": graph.app.client_id, "jti": "1"}
    claims |= {"nbf": now, "exp": now + 300} | changes
    scheme = padding.PSS(padding.MGF1(hashes.SHA256()), 32)
    assertion = web_token(header, claims, lambda text: (key or certificate.key).sign(text, scheme, hashes.SHA256()))
    form = {"client_assertion": assertion, "client_assertion_type": ASSERTION_TYPE}
    return ask_token(graph, "client_credentials", scope=f"{graph.urls['graph']}/.default", **form)


def test_an_assertion_is_really_checked(graph):
    certificate, other = graph.add_certificate(), make_certificate(key_number=1)
    assert caller(graph, assert_with(graph, certificate))("/root").status == 200
    assert assert_with(graph, other)["error_codes"] == [700027]
    assert assert_with(graph, certificate, key=other.key)["error_codes"] == [700027]
    assert assert_with(graph, graph.add_certificate(days=-1))["error_codes"] == [700027]
    assert assert_with(graph, certificate, aud="https://example.com")["error_codes"] == [700027]
    assert assert_with(graph, certificate, exp=time.time() + 3600)["error_codes"] == [700024]
    graph.clock.advance(400)
    assert assert_with(graph, certificate)["error_codes"] == [700024]


def test_a_code_works_once_and_only_with_its_verifier(graph):
    assert redeem(graph, authorize(graph)["code"], "x" * 43)["error_codes"] == [501481]
    answer = authorize(graph)
    assert answer["state"] == "s"
    assert redeem(graph, answer["code"], client_secret=graph.app.secret)["error_codes"] == [700025]
    assert caller(graph, redeem(graph, answer["code"]))("/root").status == 200
    assert redeem(graph, answer["code"])["error_codes"] == [54005]
    assert authorize(graph, redirect_uri="http://127.0.0.1:4711")["error_codes"] == [50011]


def test_refresh_tokens_rotate_and_end_together(graph):
    assert "refresh_token" not in sign_in(graph, scope=scope(graph, offline=False))
    first = sign_in(graph)["refresh_token"]
    second, third = (ask_token(graph, "refresh_token", refresh_token=first)["refresh_token"] for _ in range(2))
    assert len({first, second, third}) == 3
    wider = ask_token(graph, "refresh_token", refresh_token=first, scope=scope(graph, "Files.ReadWrite.All"))
    assert wider["error_codes"] == [65001]
    graph.clock.advance(91 * 86_400)
    assert ask_token(graph, "refresh_token", refresh_token=second)["error_codes"] == [700082]
    graph.revoke_sessions()
    assert ask_token(graph, "refresh_token", refresh_token=third)["error_codes"] == [50173]


def test_device_polling_fails_before_it_succeeds(graph):
    graph.switches.device_slow_down = True
    start = post_form(endpoint(graph, "devicecode"), {"client_id": graph.app.client_id, "scope": scope(graph)}).json

    def poll():
        return ask_token(graph, "urn:ietf:params:oauth:grant-type:device_code", device_code=start["device_code"])

    assert [poll()["error"], poll()["error"]] == ["slow_down", "authorization_pending"]
    graph.enter_code(start["user_code"])
    graph.app.public_client = False
    assert poll()["error_codes"] == [7000218]
    graph.app.public_client = True
    assert "refresh_token" in poll()
    assert poll()["error"] == "bad_verification_code"


def test_consent_outsiders_and_guests(graph):
    graph.user = User("bo@other.example", "outsider")
    assert authorize(graph)["error_description"].startswith("AADSTS50020")
    graph.user = User("bo@other.example", "guest")
    graph.site.grant(graph.user)
    site = f"/sites/{graph.site.host}:/{graph.site.path}"
    assert caller(graph, sign_in(graph))(site).status == 200
    assert caller(graph, sign_in(graph, tenant="organizations"))(site).status == 400
    graph.app.scopes = frozenset()
    assert authorize(graph)["error_description"].startswith("AADSTS90094")


def test_another_geo_needs_access_to_its_root_site(graph):
    root = graph.add_site("", "acmeeur.sharepoint.com", grant=False)
    site = graph.add_site("sites/Milano", root.host)
    call = caller(graph, sign_in(graph))
    assert call(f"/sites/{site.id}").status == 403
    root.grant(graph.user)
    assert call(f"/sites/{site.id}").status == 200


def test_only_redeeming_a_link_gives_lasting_access(graph):
    folder = graph.library.put("Stock/a.csv", "x").parent
    graph.site.revoke(graph.user)
    call = caller(graph, sign_in(graph))
    share = f"/shares/u!{base64url(graph.share(folder).encode())}/driveItem"
    assert call(share).status == 403
    assert call(share, Prefer="redeemSharingLinkIfNecessary").json["id"] == folder.id
    assert call(f"/items/{folder.id}/children").status == 403
    call(share, Prefer="redeemSharingLink")
    assert folder.shared_with == {graph.user}
    assert (call(f"/items/{folder.id}:/a.csv").status, call("/root").status) == (200, 403)
    assert call(f"/shares/u!{base64url(f'{graph.library.url}/Stock'.encode())}/driveItem").json["id"] == folder.id


def test_writing_needs_both_the_scope_and_the_role(graph, writer):
    assert caller(graph, sign_in(graph))("/root:/a.csv:/content", "PUT", b"1").status == 403
    assert [writer("/root:/a.csv:/content", "PUT", b"2").status for _ in range(2)] == [201, 200]
    graph.site.grant(graph.user, "read")
    assert writer("/root:/a.csv:/content", "PUT", b"3").status == 403
    assert graph.library.files() == {"a.csv": b"2"}


def test_parts_must_be_aligned_in_order_and_without_a_token(graph, writer):
    url = writer("/root:/big.bin:/createUploadSession", body={}).json["uploadUrl"]

    def put(first, size, **headers):
        headers["Content-Range"] = f"bytes {first}-{first + size - 1}/{PART + 5}"
        return fetch(url, headers, b"x" * size, "PUT").status

    assert [put(0, PART, Authorization="Bearer x"), put(0, 7), put(PART, 5)] == [401, 400, 416]
    assert [put(0, PART), put(0, PART)] == [202, 416]
    assert fetch(url).json["nextExpectedRanges"] == [f"{PART}-"]
    graph.library.put("big.bin", "someone else's")
    assert put(PART, 5) == 409
    graph.switches.largest_simple_upload = 4_000_000
    assert writer("/root:/big.bin:/content", "PUT", b"x" * 4_000_001).status == 413


def test_folders_moves_and_deletions(graph, writer):
    new, old = graph.library.put("new.csv", "new"), graph.library.put("Out/a.csv", "old")
    assert [writer("/root/children", body={"name": n, "folder": {}}).status for n in "Bb:"] == [201, 409, 400]
    place = {"name": "a.csv", "parentReference": {"id": old.parent.id}}
    replacing = f"/items/{new.id}?@microsoft.graph.conflictBehavior=replace"
    assert writer(f"/items/{new.id}", "PATCH", place).status == 409
    old.checked_out = True
    assert writer(replacing, "PATCH", place).status == 423
    old.checked_out = False
    assert writer(replacing, "PATCH", place).json["id"] == new.id
    assert graph.library.files() == {"Out/a.csv": b"new"}
    assert [writer(f"/items/{new.id}", "DELETE").status for _ in range(2)] == [204, 404]
