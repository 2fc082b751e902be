"""Health is a state of the table: a problem stands, whatever later runs say, until it is cured or accepted."""

import datetime as dt
import shutil
import signal

import pytest
from receivers import Webhook
from refreshing import NOON, at
from serving import PASSWORD


def health(sheaf, name="stock", **options):
    """The state and the codes of its problems. The list must agree with the details."""
    shown = sheaf.run("datasource", "show", name, "--json", **options).json
    (listed,) = [each for each in sheaf.run("datasource", "list", "--json", **options).lines if each["name"] == name]
    assert (listed["health"], listed["warnings"]) == (shown["health"], shown["warnings"])
    return shown["health"], [problem["code"] for problem in shown["problems"]]


def test_a_warning_stands_until_it_is_cured(sheaf, stock):
    stock.set(on_error="skip", column_types={"qty": "int64"})
    assert health(sheaf) == ("new", [])
    for name in ("a.csv", "b.csv", "c.csv"):
        stock.put(name, f"{name},1")
    stock.refresh()
    assert health(sheaf) == ("healthy", [])
    stock.put("a.csv", "A,many")
    stock.put("b.csv", "A,few")
    stock.refresh()
    stock.refresh()
    state, both = health(sheaf)
    assert (state, len(both)) == ("warning", 2)
    stock.put("a.csv", "A,2")
    stock.refresh()
    assert health(sheaf) == ("warning", both[:1])
    assert "1 warning" in sheaf.run("datasource", "list").out
    stock.set(accept_findings=both[:1])
    assert health(sheaf) == ("healthy", [])


def test_a_key_on_two_rows_stands_when_another_file_comes(sheaf, stock):
    stock.set(mode="append_by_key", keys=["code"])
    stock.put("a.csv", "A,1", "A,1")
    stock.refresh()
    stock.put("b.csv", "C,1")
    stock.refresh()
    assert health(sheaf) == ("warning", ["repeated_keys"])


@pytest.mark.parametrize("cure", ["accept", "revert"])
def test_a_lost_column_stands(sheaf, stock, cure):
    stock.set()
    stock.put("a.csv", "A,1")
    stock.refresh()
    stock.put("a.csv", "A", header="code")
    stock.refresh()
    stock.refresh()
    assert health(sheaf) == ("warning", ["column_removed"])
    if cure == "revert":
        stock.put("a.csv", "A,1")
    stock.refresh(*["--accept"] * (cure == "accept"))
    assert health(sheaf) == ("healthy", [])


def test_a_cancelled_run_does_not_hide_a_failure(sheaf, graph, shared_stock):
    shared_stock.set(column_types={"qty": "int64"})
    shared_stock.put("a.csv", "A,1")
    shared_stock.refresh()
    shared_stock.put("a.csv", "A,many")
    shared_stock.refresh(status=1)
    failing = health(sheaf)
    assert failing[0] == "failing"
    shared_stock.put("a.csv", "A,2")
    started = []
    graph.fault("download", during=lambda: (started[0].send_signal(signal.SIGINT), started[0].wait(30)))
    with sheaf.start("refresh", "stock") as refresh:
        started.append(refresh)
        assert refresh.wait() == 130
    assert health(sheaf) == failing


def test_a_failed_delivery_counts_everywhere(sheaf, stock, server):
    out = sheaf.folder / "out"
    out.mkdir()
    sheaf.run("connection", "add", "out", "--type", "folder", "--root", out, "--allow-write")
    stock.put("a.csv", "A,1")
    stock.set(destinations=[{"connection": "out", "path": "stock.csv"}])
    shutil.rmtree(out)
    stock.refresh(status=1)
    for state, healthy in [("undelivered", 0), ("healthy", 1)]:
        assert health(sheaf)[0] == server.admin.get("/datasources/stock")["health"] == state
        metrics = server.admin.send("GET", "/metrics").body.decode().splitlines()
        assert f'sheaf_datasource_healthy{{datasource="stock"}} {healthy}' in metrics
        assert f'sheaf_datasource_failing{{datasource="stock"}} {1 - healthy}' in metrics
        out.mkdir(exist_ok=True)
        stock.refresh()


def test_flows_follow_the_health_of_their_inputs(sheaf, stock):
    stock.set(column_types={"qty": "int64"})
    stock.put("a.csv", "A,1")
    with Webhook() as hook:
        hook.add(sheaf)
        sheaf.run("datasource", "add", "total", "--sql", "select sum(qty) as qty from stock")
        sheaf.run("datasource", "add", "twice", "--sql", "select qty * 2 as qty from total", "--notify", "chat")
        sheaf.run("refresh", "stock")
        stock.put("a.csv", "A,many")
        sheaf.run("refresh", "stock", status=1)
        assert health(sheaf, "total") == health(sheaf, "twice") == ("input_failing", ["input_failing"])
        stock.put("a.csv", "A,2")
        sheaf.run("refresh", "stock")
        assert health(sheaf, "twice") == ("healthy", [])
        sheaf.run("rollback", "twice", 1)
        assert health(sheaf, "twice") == ("paused", ["schedule_paused"])
        assert hook.events == ["input_failing", "well", "paused"]


def test_a_schedule_that_did_not_fire_is_overdue(sheaf, stock, shim):
    stock.put("a.csv", "A,1")
    stock.set()
    sheaf.run("datasource", "edit", "stock", "--schedule", "0 * * * *", env=at(shim, NOON))
    stock.refresh(env=at(shim, NOON))
    assert health(sheaf, env=at(shim, NOON + dt.timedelta(minutes=30))) == ("healthy", [])
    assert health(sheaf, env=at(shim, NOON + dt.timedelta(hours=2))) == ("overdue", ["schedule_missed"])


def test_a_schedule_whose_author_is_gone_shows_before_it_is_due(sheaf, stock, server):
    stock.put("a.csv", "A,1")
    stock.set()
    stock.refresh()
    sheaf.run("user", "add", "ada", "--administrator", "--password-env", "PASSWORD", env={"PASSWORD": PASSWORD})
    server.sign_in("ada").patch("/datasources/stock", {"settings": {"schedule": "0 7 1 1 *"}})
    assert health(sheaf) == ("healthy", [])
    sheaf.run("user", "remove", "ada")
    assert health(sheaf) == ("schedule_off", ["schedule_lacks_rights"])
