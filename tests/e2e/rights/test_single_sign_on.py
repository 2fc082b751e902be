"""Single sign-on, against a simulator of Entra ID and Google, and against npm's oidc-provider."""

import datetime as dt
import re
import time
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from local_servers.oidc import Oidc
from plain_http import fetch
from serving import PASSWORD, Client, Server
from simulators.sign_on import TENANT, Provider

PUBLIC = "http://localhost:8470"
GROUP_ID = "0f8fad5b-d9cb-469f-a165-70867728950e"


def cookie_of(reply):
    return {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}


def begin(server, client=None, route="/sso", body=None):
    """The cookie of a new attempt, and the query with which the simulator sends the browser back."""
    reply = (client or server.anonymous).request("POST", route, {} if route == "/sso" and not body else body)
    return cookie_of(reply), urlsplit(fetch(reply.json["address"]).headers["Location"]).query


def complete(server, cookie, query, status=200):
    return server.anonymous.request("POST", "/sso/session", {"query": query}, status, cookie)


def sign_on(server, **options):
    return Client(server, cookie_of(complete(server, *begin(server, **options))))


def refusal(server, status=403):
    reply = complete(server, *begin(server), status)
    assert "Set-Cookie" not in reply.headers
    return reply.json["findings"][0]["message"]


@pytest.fixture(params=["entra", "google"])
def provider(request):
    with Provider(request.param) as simulator:
        yield simulator


@pytest.fixture
def site(provider, unstarted_server):
    return unstarted_server.start(env=provider.env(PUBLIC))


only_entra = pytest.mark.parametrize("provider", ["entra"], indirect=True)


def test_a_new_user_has_no_rights_and_keeps_the_account_when_the_email_changes(provider, site):
    me = sign_on(site).get("/me")
    assert me == {
        "name": "ida@acme.example",
        "administrator": False,
        "read_only": False,
        "groups": [],
        "sso": True,
        "grants": [],
    }
    provider.person["email"] = "ida.rossi@acme.example"
    if provider.vendor == "entra":
        provider.person["sub"] = "of a new app registration"
    else:
        provider.person["iss"] = provider.issuer.partition("://")[2]
    assert sign_on(site).get("/me")["name"] == "ida@acme.example"


def test_nobody_gains_an_account_by_its_name_or_email(provider, site):
    site.admin.post("/users", {"name": "IDA@acme.example", "administrator": True})
    names = []
    for number, email in enumerate(["ida@acme.example", "ida@acme.example", "ada", "command line", "a/b\n", None]):
        provider.person = {"oid": f"oid-{number}", "sub": f"sub-{number}", "email": email}
        me = sign_on(site).get("/me")
        assert not me["administrator"]
        names.append(me["name"])
    assert names == ["ida@acme.example (2)", "ida@acme.example (3)", "ada (2)", "command line (2)", "a_b", "user"]


def test_each_wrong_token_is_refused(provider, site):
    now = int(time.time())
    person = provider.person
    wrong = [
        ({"iss": "https://elsewhere.example"}, "another issuer"),
        ({"iss": None}, "another issuer"),
        ({"aud": "another"}, "another application"),
        ({"aud": [provider.client_id, "another"]}, "another application"),
        ({"azp": "another"}, "another application"),
        ({"nonce": "old"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({"exp": now - 300}, "expired"),
        ({"exp": None}, "expired"),
        ({"nbf": now + 900}, "not valid yet"),
        ({"iat": now - 86400}, "expired"),
        ({"oid": None, "sub": None}, "lacks the claim"),
    ]
    if provider.vendor == "entra":
        wrong += [({"tid": tid}, "another tenant") for tid in (GROUP_ID, "9188040d-6c67-4c5b-b112-36a304b66dad", None)]
    else:
        wrong += [({"hd": domain}, "domain") for domain in ("evil.example", "", None)]
    for claims, words in wrong:
        provider.person = person | claims
        assert words in refusal(site), claims
    provider.person = person
    for header in ({"alg": "none"}, {"alg": "HS256"}, {"kid": "old"}, {"kid": "unknown"}):
        provider.header = header
        assert "signature" in refusal(site), header
    provider.header, provider.person = {}, None
    assert "access_denied" in refusal(site)
    assert [user["name"] for user in site.admin.get("/users")["items"]] == ["ada"]
    assert len(site.admin.get("/audit", action="session.refuse")["items"]) == len(wrong) + 5


def test_an_answer_works_once_and_only_in_the_browser_that_asked(provider, site):
    (cookie, query), (other_cookie, other_query) = begin(site), begin(site)
    for wrong in ({}, query), (other_cookie, query), (cookie, re.sub("state=[^&]+", "", query)):
        assert complete(site, *wrong, 422).json["code"] == "stale_sign_in"
    complete(site, cookie, query)
    assert complete(site, cookie, query, 422).json["code"] == "stale_sign_in"
    code = re.search("code=[^&]+", query)[0]
    assert "invalid_grant" in complete(site, other_cookie, re.sub("code=[^&]+", code, other_query), 403).json["detail"]
    (cookie, query), (_, stolen) = begin(site), begin(site)
    swapped = re.sub("code=[^&]+", re.search("code=[^&]+", stolen)[0], query)
    assert "invalid_grant" in complete(site, cookie, swapped, 403).json["detail"]
    cookie, query = begin(site)
    assert "another issuer" in complete(site, cookie, "iss=https://elsewhere.example&" + query, 403).json["detail"]


@only_entra
def test_it_returns_only_to_a_page_of_this_server(site):
    for address in ("https://evil.example/", "//evil.example", "/\\evil.example", "/\t/evil.example", "sql", ""):
        assert site.anonymous.post("/sso", {"return_to": address}, status=400)["code"] == "bad_return_address"
    assert complete(site, *begin(site, body={"return_to": "/sql?sql=1"})).json == {"return_to": "/sql?sql=1"}
    asked = site.anonymous.post("/sso", {}, headers={"Host": "evil.example"})["address"]
    assert urlencode({"redirect_uri": f"{PUBLIC}/signed-on"}) in asked


def test_it_survives_a_rotation_of_the_keys_and_an_outage_of_their_page(provider, site):
    sign_on(site)
    provider.published_keys, provider.signing_key = ["second"], "second"
    sign_on(site)
    provider.signing_key = "first"
    assert "signature" in refusal(site)
    provider.signing_key = "second"
    provider.fault("keys", status=503, times=None)
    sign_on(site)
    provider.secret = "another"
    assert "secret is wrong" in refusal(site)


@only_entra
def test_groups_follow_the_provider_at_each_sign_in(sheaf, provider, site):
    sheaf.run("group", "add", "finance", "--sso-group", GROUP_ID.upper())
    site.admin.post("/groups", {"name": "controllers", "sso_groups": ["Controller"]})
    site.admin.post("/groups", {"name": "by hand"})
    provider.person |= {"roles": ["Controller", "by hand"], "groups": [GROUP_ID, *map(str, range(199))]}
    ida = sign_on(site)
    assert ida.get("/me")["groups"] == ["controllers", "finance"]
    site.admin.patch("/groups/by%20hand", {"add": ["ida@acme.example"]})
    site.admin.patch("/groups/controllers", {"add": ["ada"]})
    provider.person["groups"].append("one too many")
    assert "too many groups" in refusal(site)
    provider.person |= {"roles": None, "groups": [GROUP_ID]}
    assert sign_on(site).get("/me")["groups"] == ["by hand", "finance"]
    sheaf.run("group", "edit", "finance", "--sso-group", "")
    assert ida.get("/me")["groups"] == ["by hand"]
    expiry = dt.datetime.fromisoformat(ida.post("/tokens", {"name": "for ever"})["expires_at"])
    assert (expiry - dt.datetime.now(dt.UTC)).days == 89
    sheaf.run("user", "edit", "ida@acme.example", "--disabled")
    assert "disabled" in refusal(site)


@only_entra
def test_a_user_links_their_own_account_and_passwords_can_then_go(sheaf, provider, site):
    site.admin.post("/users", {"name": "ida", "password": PASSWORD})
    site.admin.post("/me/sso", status=403)
    with_password = site.sign_in("ida")
    assert sign_on(site, client=with_password, route="/me/sso").get("/me")["name"] == "ida"
    site.admin.post("/users", {"name": "luca", "password": PASSWORD})
    assert "already leads to" in complete(site, *begin(site, site.sign_in("luca"), "/me/sso"), 403).json["detail"]

    site.stop()
    site.start(env=provider.env(PUBLIC) | {"SSO__ONLY": "true"})
    with_password.get("/me", status=401)
    assert site.anonymous.post("/session", {"name": "ida", "password": PASSWORD}, status=403)["code"] == "passwords_off"
    assert site.anonymous.get("/setup") == {"needed": False, "passwords": False, "sso": "Microsoft"}
    sheaf.run("user", "edit", "ida", "--administrator")
    assert sign_on(site).get("/me")["administrator"]


@only_entra
def test_settings_that_would_let_strangers_in_are_refused(sheaf, provider, site):
    env = provider.env(PUBLIC)
    wrong = [{"SSO__ISSUER": provider.issuer.replace(TENANT, name)} for name in ("common", "acme.onmicrosoft.com")]
    wrong += [
        {"SSO__PROVIDER": "google", "SSO__DOMAINS": ""},
        {"SERVER__PUBLIC_URL": ""},
        {"SSO__ISSUER": "", "SSO__ONLY": "true"},
    ]
    for change in wrong:
        assert re.search("SSO__|SERVER__", sheaf.run("serve", "--port", 0, env=env | change, status=2).err), change
    provider.stated_issuer = provider.issuer.replace(TENANT, "{tenantid}")
    assert "{tenantid}" in site.anonymous.post("/sso", {}, status=503)["detail"]


def through_pages(address, login):
    """Follows oidc-provider's redirects and fills in its forms, until it sends the browser back to Sheaf."""
    cookies, body = {}, None
    while not address.startswith(PUBLIC):
        headers = {"Cookie": "; ".join(cookies.values()), "Content-Type": "application/x-www-form-urlencoded"}
        reply, body = fetch(address, headers, body), None
        cookies |= {line.split("=")[0]: line.split(";")[0] for line in reply.headers.get_all("Set-Cookie", [])}
        if reply.status == 200:
            prompt = re.search(r'name="prompt" value="(\w+)"', reply.body.decode())[1]
            body = urlencode({"prompt": prompt, "login": login, "password": "any"})
        else:
            address = urljoin(address, reply.headers["Location"])
    return urlsplit(address).query


def test_a_standard_provider_signs_in_with_its_groups(sheaf):
    sheaf.run("group", "add", "Finance", "--sso-group", "finance")
    with Oidc(PUBLIC) as provider, Server(sheaf).start(env=provider.env) as server:
        begun, again = (server.anonymous.request("POST", "/sso", {}) for _ in range(2))
        query = through_pages(begun.json["address"], "ida+finance")
        me = Client(server, cookie_of(complete(server, cookie_of(begun), query))).get("/me")
        assert (me["name"], me["groups"]) == ("ida", ["Finance"])
        replayed = re.sub("state=[^&]+", re.search("state=[^&]+", again.json["address"])[0], query)
        assert "invalid_grant" in complete(server, cookie_of(again), replayed, 403).json["detail"]
