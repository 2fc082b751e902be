"""Two people at work on the same thing, and an edit during a run."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from waiting import wait_for

STOCK = "/datasources/stock"


def refused(reply):
    return reply["code"] == "stale_write"


@pytest.fixture
def admin(stock, server):
    stock.put("a.csv", "A,1")
    stock.set(description="Counts")
    return server.admin


def test_a_stale_edit_of_a_setting_is_refused_and_others_merge(admin):
    def edit(settings, expected, **options):
        return admin.patch(STOCK, {"settings": settings, "expected": expected}, **options)

    edit({"description": "Anna's", "rename": {"code": "id"}}, {"description": "Counts", "rename": {"code": ""}})
    assert refused(edit({"description": "Bo's"}, {"description": "Counts"}, status=409))
    assert refused(edit({"description": "Bo's"}, {"description": None}, status=409))
    assert refused(edit({"rename": {"code": "key"}}, {"rename": {"code": ""}}, status=409))
    edit({"rename": {"qty": "kg"}, "keep_versions": 3}, {"rename": {"qty": ""}, "keep_versions": None})
    settings = admin.get(STOCK)["settings"]
    assert (settings["description"], settings["rename"]) == ("Anna's", {"code": "id", "qty": "kg"})


def test_a_stale_contract_is_refused(admin):
    first, second = {"rule": "range", "column": "qty", "max": 9007199254740993}, {"rule": "unique", "column": "code"}
    admin.put(f"{STOCK}/contract", {"rules": [first], "expected": []})
    assert refused(admin.put(f"{STOCK}/contract", {"rules": [second], "expected": []}, status=409))
    (seen,) = admin.get(STOCK)["settings"]["contract"]
    admin.put(f"{STOCK}/contract", {"rules": [seen, second], "expected": [dict(reversed(seen.items()))]})
    assert len(admin.get(STOCK)["settings"]["contract"]) == 2


def test_stale_edits_of_users_groups_connections_and_channels_are_refused(admin):
    admin.post("/users", {"name": "luca"})
    admin.post("/groups", {"name": "depots"})
    mail = {"type": "email", "host": "127.0.0.1", "from": "a@acme.example", "to": ["b@acme.example"]}
    admin.post("/channels", {"name": "mail", "settings": mail})
    edits = {
        "/users/luca": {"disabled": True, "expected": {"disabled": False}},
        "/groups/depots": {"members": ["luca"], "expected": []},
        "/connections/inbox": {"settings": {"allow_write": True}, "expected": {"allow_write": None}},
        "/channels/mail": {"settings": {"port": 2525}, "expected": {"port": None}},
    }
    for path, body in edits.items():
        admin.patch(path, body)
        assert refused(admin.patch(path, body, status=409)), path


def test_edits_sent_at_once_are_all_kept(admin):
    texts = {f"column {number}": "text" for number in range(12)}
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda key: admin.patch(STOCK, {"settings": {"column_descriptions": {key: "text"}}}), texts))
    assert admin.get(STOCK)["settings"]["column_descriptions"] == texts


def test_a_run_survives_edits_that_do_not_shape_its_table(shared_stock, stalled):
    shared_stock.set(description="Counts", column_descriptions={"qty": "Kilos"}, schedule="0 7 * * *", keep_versions=5)
    stalled.release()
    assert stalled.wait(60) == 0
    assert shared_stock.rows("qty") == [(2,)]


def test_rollback_and_forget_run_in_a_child_process(admin, stock, server):
    stock.refresh()
    stock.put("b.csv", "B,2")
    stock.refresh()
    assert admin.post(f"{STOCK}/forget", {"file": "a.csv"})["version"] == 3
    assert admin.post(f"{STOCK}/rollback", {"version": 1})["version"] == 4
    assert admin.post(f"{STOCK}/rollback", {"version": 4})["status"] == "unchanged"
    assert admin.post(f"{STOCK}/rollback", {"version": 9}, status=404)["code"] == "unknown_version"
    assert admin.post(f"{STOCK}/forget", {"file": "c.csv"}, status=422)["code"] == "unknown_file"
    assert all(f"{action} of stock: started for ada, as process" in server.log() for action in ("forget", "rollback"))


@pytest.mark.embedded
def test_reads_are_answered_while_a_write_waits_for_the_catalog(admin, sheaf):
    with ThreadPoolExecutor() as pool, closing(sqlite3.connect(sheaf.home / "catalog.db", timeout=60)) as other:
        other.execute("BEGIN IMMEDIATE")
        write = pool.submit(admin.post, "/folders", {"name": "Late"})
        wait_for(write.running)
        for _ in range(20):
            assert admin.get(STOCK)["description"] == "Counts"
        assert not write.done()
        other.rollback()
        assert write.result()["status"] == "created"
