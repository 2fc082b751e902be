"""How a request shows whose it is: the first administrator's link, passwords, sessions and tokens."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor

from refreshing import NOON, at
from serving import PASSWORD


def attempt(server, name, password, status=None):
    return server.anonymous.request("POST", "/session", {"name": name, "password": password}, status=status)


def restart(server, shim, **later):
    if server.process:
        server.stop()
    server.sheaf.env |= at(shim, NOON + dt.timedelta(**later))
    return server.start()


def set_up(server, link, name, status="2xx", password=PASSWORD):
    body = {"secret": link.partition("#")[2], "name": name, "password": password}
    return server.anonymous.post("/setup", body, status=status)


def test_the_link_makes_one_administrator_once(server):
    link = server.setup_link
    assert set_up(server, link + "0", "eve", 403)["code"] == "bad_setup_link"
    assert set_up(server, link, "anna", 400, password="short")["code"] == "bad_password"
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda name: set_up(server, link, name, None), ["anna", "luca", "sara"]))
    (first,) = (reply for reply in replies if "code" not in reply)
    assert [user["name"] for user in server.sign_in(first["name"]).get("/users")["items"]] == [first["name"]]
    server.sheaf.run("user", "remove", first["name"])
    set_up(server, link, "eve", 403)


def test_the_link_lasts_a_day_and_is_no_token(unstarted_server, shim):
    server = restart(unstarted_server, shim)
    old = server.setup_link
    server.with_token(old.partition("#")[2]).get("/me", status=401)
    set_up(restart(server, shim, hours=25), old, "eve", 403)
    set_up(server, server.setup_link, "anna")
    assert restart(server, shim, hours=26).setup_link is None


def test_every_failed_sign_in_gets_the_same_answer(server):
    server.admin.post("/users", {"name": "anna", "password": PASSWORD})
    server.admin.post("/users", {"name": "gone", "password": PASSWORD})
    server.admin.patch("/users/gone", {"disabled": True})
    tries = [("anna", "not the password"), ("gone", PASSWORD), ("ada", ""), (PASSWORD, "anna"), ("command line", "")]
    assert len({attempt(server, *one, status=401).body for one in tries}) == 1
    refused = server.admin.get("/audit", action="session.refuse")["items"]
    assert [entry["actor"] for entry in reversed(refused)] == ["anna", "gone", "ada", "", ""]


def test_guesses_are_counted_even_when_sent_at_once_and_the_bar_lifts(unstarted_server, shim):
    server = restart(unstarted_server, shim)
    for name in ("anna", "luca"):
        server.admin.post("/users", {"name": name, "password": PASSWORD})
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda name: attempt(server, name, "a guess").status, ["anna", "ANNA "] * 4))
    assert sorted(statuses) == [401] * 5 + [429] * 3
    attempt(restart(server, shim, minutes=10), "anna", PASSWORD, 429)
    server.sign_in("luca")
    restart(server, shim, minutes=20).sign_in("anna")


def test_a_session_ends_on_sign_out_a_new_password_or_disabling(server):
    server.admin.post("/users", {"name": "anna", "password": PASSWORD})
    here, there, left = (server.sign_in("anna") for _ in range(3))
    left.delete("/session")
    left.get("/me", status=401)
    here.put("/me/password", {"current": "a wrong one", "password": "another password"}, status=403)
    there.get("/me")
    here.put("/me/password", {"current": PASSWORD, "password": "another password"})
    there.get("/me", status=401)
    attempt(server, "anna", PASSWORD, 401)
    token = server.with_token(here.post("/tokens", {"name": "mine"})["token"])
    server.admin.patch("/users/anna", {"disabled": True})
    token.get("/me", status=401)
    server.admin.patch("/users/anna", {"disabled": False})
    token.get("/me")
    here.get("/me", status=401)

    again = server.sign_in("anna", "another password")
    for _ in range(5):
        attempt(server, "anna", "a guess", 401)
    server.sheaf.run("user", "password", "anna", "--password-file", "-", stdin=PASSWORD)
    again.get("/me", status=401)
    server.sign_in("anna")


def test_sessions_and_tokens_expire(unstarted_server, shim):
    server = restart(unstarted_server, shim)
    server.admin.post("/users", {"name": "anna", "password": PASSWORD})
    session = server.sign_in("anna")
    token = server.with_token(session.post("/tokens", {"name": "short", "expires": "2d"})["token"])
    child = server.with_token(token.post("/tokens", {"name": "for ever"})["token"])
    for days, expected in ((1, [200, 200, 200]), (3, [200, 401, 401]), (15, [401, 401, 401])):
        restart(server, shim, days=days)
        assert [client.request("GET", "/me", status=None).status for client in (session, token, child)] == expected


def test_users_reach_only_their_own_tokens(server):
    anna, luca = server.user("anna"), server.user("luca")
    (annas,) = anna.get("/tokens")["items"]
    luca.post("/tokens", {"name": "hers", "user": "anna"}, status=403)
    luca.delete(f"/tokens/{annas['id']}", status=404)
    anna.delete(f"/tokens/{annas['id']}")
    anna.get("/me", status=401)


def test_the_last_administrator_stays(server):
    for edit in ({"administrator": False}, {"disabled": True}):
        assert server.admin.patch("/users/ada", edit, status="4xx")["code"] == "last_administrator"
    assert server.admin.delete("/users/ada", status="4xx")["code"] == "last_administrator"
    server.admin.post("/users", {"name": "anna", "administrator": True})
    server.admin.patch("/users/ada", {"administrator": False})
    server.admin.get("/users", status=403)
