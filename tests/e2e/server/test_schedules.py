"""Schedules in a real server, whose wall clock the tests set."""

import datetime as dt
import re

import pytest
from receivers import Mailbox, Webhook
from refreshing import at, codes
from serving import Server
from waiting import held_request, wait_for


def moment(text):
    return dt.datetime.fromisoformat(text)


class Timeline:
    """Every process of `sheaf` reads the time that was last set."""

    def __init__(self, sheaf, server, shim):
        self.sheaf, self.server = sheaf, server
        self.link = sheaf.folder / "clock"
        sheaf.env["APP__TIMEZONE"] = "UTC"
        if not sheaf.services:
            sheaf.env |= shim | {"SHIM_CLOCK": str(self.link)}
        self.set("2026-01-05T12:00Z")

    def set(self, time):
        if self.sheaf.services:
            self.sheaf.cluster().stop_clock_at(moment(time))
            return
        draft = self.link.with_suffix(".new")
        draft.symlink_to(str(int(moment(time).timestamp())))
        draft.replace(self.link)

    def start(self):
        """A paused schedule logs that it skips each minute, which shows when the server has looked at the clock."""
        self.sheaf.write("witness/w.csv", "a\n1\n")
        self.sheaf.run("connection", "add", "witness", "--type", "folder", "--root", "witness")
        self.sheaf.run("datasource", "add", "witness", "--connection=witness", "--path=w.csv", "--schedule=* * * * *")
        self.sheaf.refresh("witness")
        self.sheaf.run("rollback", "witness", 1)
        self.admin = self.server.start().admin

    def go(self, *times, wait=True):
        for time in times:
            looks = self.server.log().count("schedule of witness")
            self.set(time)
            wait_for(lambda looks=looks: self.server.log().count("schedule of witness") > looks)
            wait_for(lambda: not wait or not self.admin.get("/jobs")["items"])


@pytest.fixture
def timeline(sheaf, unstarted_server, shim):
    return Timeline(sheaf, unstarted_server, shim)


def starts(stock):
    """To the minute: between two looks at PostgreSQL's clock, the program's own runs on."""
    scheduled = [run for run in reversed(stock.runs()) if run["actor"].startswith("schedule")]
    return [moment(run["started_at"]).replace(second=0, microsecond=0) for run in scheduled]


def schedule_of(sheaf):
    return sheaf.run("datasource", "show", "stock", "--json").json["schedule"]


ROME, NEW_YORK = "Europe/Rome", "America/New_York"


@pytest.mark.parametrize(
    "zone, cron, now, firings",
    [
        (ROME, "30 2 * * *", "2026-03-28T12:00Z", "03-29T03:00+02 03-30T02:30+02"),
        (ROME, "*/30 2,3 * * *", "2026-03-28T12:00Z", "03-29T03:00+02 03-29T03:30+02 03-30T02:00+02"),
        (ROME, "30 2 * * *", "2026-10-24T12:00Z", "10-25T02:30+02 10-26T02:30+01"),
        (ROME, "30 * * * *", "2026-10-25T00:00Z", "10-25T02:30+02 10-25T02:30+01 10-25T03:30+01"),
        (ROME, "0 7 * * 1-5", "2026-03-26T12:00Z", "03-27T07:00+01 03-30T07:00+02 03-31T07:00+02"),
        (NEW_YORK, "30 2 * * *", "2026-03-07T12:00Z", "03-08T03:00-04 03-09T02:30-04"),
        (NEW_YORK, "30 1 * * *", "2026-10-31T12:00Z", "11-01T01:30-04 11-02T01:30-05"),
        (NEW_YORK, "0 0 13 * fri", "2026-04-09T12:00Z", "04-10T00:00-04 04-13T00:00-04 04-17T00:00-04"),
        ("UTC", "0 0 * may 7", "2026-01-01T00:00Z", "05-03T00:00+00 05-10T00:00+00"),
    ],
)
def test_saving_shows_the_next_five_firings(stock, shim, zone, cron, now, firings):
    stock.sheaf.env |= at(shim, moment(now)) | {"APP__TIMEZONE": zone}
    shown = re.findall(r"2026-(\d\d-\d\dT\d\d:\d\d):00([+-]\d\d):00", stock.set(schedule=cron).err)
    assert len(shown) == 5
    assert " ".join(time + offset for time, offset in shown).startswith(firings)


def test_an_unknown_time_zone_stops_the_server_from_starting(sheaf):
    assert "APP__TIMEZONE" in sheaf.run("serve", "--port", 0, env={"APP__TIMEZONE": "Europe/Roma"}, status=2).err


@pytest.mark.parametrize(
    "zone, cron, day, times, fired",
    [
        (ROME, "30 2 * * *", "2026-03-29", "00:00 00:59 01:00 01:30", "01:00"),
        (ROME, "30 2 * * *", "2026-10-25", "00:00 00:29 00:30 01:30", "00:30"),
        (NEW_YORK, "30 2 * * *", "2026-03-08", "06:00 06:59 07:00 07:30", "07:00"),
        (NEW_YORK, "30 1 * * *", "2026-11-01", "05:00 05:29 05:30 06:30", "05:30"),
    ],
)
def test_a_time_that_daylight_saving_skips_or_repeats_fires_once(stock, timeline, zone, cron, day, times, fired):
    first, *others = (f"{day}T{time}Z" for time in times.split())
    stock.sheaf.env["APP__TIMEZONE"] = zone
    timeline.set(first)
    stock.put("a.csv", "A,1")
    stock.set(schedule=cron)
    timeline.start()
    timeline.go(*others)
    assert starts(stock) == [moment(f"{day}T{fired}Z")]


def test_missed_firings_are_made_up_once_even_by_two_servers(sheaf, stock, timeline):
    stock.put("a.csv", "A,1")
    assert "needs a server" in stock.set(schedule="0 7 * * *").err
    timeline.start()
    assert "needs a server" not in stock.set(schedule="0 7 * * 1-5").err
    timeline.server.stop()
    timeline.set("2026-01-14T12:00Z")
    timeline.server.start()
    with Server(sheaf).start():
        wait_for(lambda: stock.runs() and not timeline.admin.get("/jobs")["items"])
        timeline.go("2026-01-14T12:01Z", "2026-01-15T07:00Z")
        wait_for(lambda: len(stock.runs()) > 1)
        # A clock that is put back does not fire it again.
        timeline.set("2026-01-15T06:59Z")
        timeline.go("2026-01-15T07:01Z")
    assert starts(stock) == [moment("2026-01-14T12:00Z"), moment("2026-01-15T07:00Z")]


def test_schedules_go_on_after_a_clock_that_was_years_ahead_is_corrected(stock, timeline):
    stock.put("a.csv", "A,1")
    timeline.set("2090-01-05T12:00Z")
    stock.set(schedule="0 7 * * *")
    timeline.start()
    timeline.go("2090-01-05T12:01Z")
    timeline.set("2026-01-05T12:00Z")
    query = "SELECT MAX(counted_from) FROM schedules"
    wait_for(lambda: stock.sheaf.ask(query)[0][0] // 60e6 == moment("2026-01-05T12:00Z").timestamp() // 60)
    timeline.go("2026-01-06T07:00Z")
    assert starts(stock) == [moment("2026-01-06T07:00Z")]


def test_an_overlapping_firing_is_skipped(graph, shared_stock, timeline):
    shared_stock.put("a.csv", "A,1")
    shared_stock.set(schedule="*/2 * * * *")
    timeline.start()
    with held_request(graph, "download") as begun:
        timeline.go("2026-01-05T12:02Z", wait=False)
        assert begun.wait(60)
        timeline.go("2026-01-05T12:04Z", wait=False)
    assert "schedule of stock: skipped" in timeline.server.log()
    timeline.go("2026-01-05T12:05Z")
    assert starts(shared_stock) == [moment("2026-01-05T12:02Z")]


def test_a_rollback_pauses_the_schedule_until_a_refresh_by_hand(sheaf, stock, timeline):
    stock.put("a.csv", "A,1")
    stock.set(schedule="0 7 * * *")
    stock.refresh()
    sheaf.run("rollback", "stock", 1)
    timeline.start()
    timeline.go("2026-01-06T07:00Z")
    assert schedule_of(sheaf)["state"] == "paused"
    stock.refresh()
    timeline.go("2026-01-06T07:01Z", "2026-01-07T07:00Z")
    assert starts(stock) == [moment("2026-01-07T07:00Z")]


def test_a_schedule_whose_author_lost_connect_switches_off(sheaf, stock, timeline):
    stock.put("a.csv", "A,1")
    stock.set(schedule="0 6 * * *")
    timeline.start()
    rita = timeline.server.user("rita", "RUN", "CONNECT")
    with Webhook() as hook:
        hook.add(sheaf)
        stock.set(notify=["chat"])
        save = {"settings": {"schedule": "0 7 * * *"}}
        rita.patch("/datasources/stock", save)
        timeline.set("2026-01-06T07:00Z")
        wait_for(lambda: [run["status"] for run in stock.runs()] == ["succeeded"])
        assert stock.runs()[0]["actor"] == "schedule (rita)"
        sheaf.run("grant", "remove", "CONNECT", "/", "--user", "rita")
        timeline.go("2026-01-07T07:00Z")
        wait_for(lambda: hook.events == ["schedule_off"])
        schedule = schedule_of(sheaf)
        assert (schedule["state"], schedule["next"], codes(schedule)) == ("off", [], ["schedule_switched_off"])

        sheaf.run("grant", "add", "CONNECT", "/", "--user", "rita")
        timeline.go("2026-01-08T07:00Z")
        assert len(stock.runs()) == 1
        rita.patch("/datasources/stock", save)
        timeline.set("2026-01-09T07:00Z")
        wait_for(lambda: len(stock.runs()) == 2 and hook.events == ["schedule_off", "well"])


def test_five_failing_nights_send_one_message_and_recovery_another(sheaf, stock, timeline):
    with Webhook() as hook, Mailbox(sheaf.folder) as mailbox:
        hook.add(sheaf)
        mailbox.add(sheaf)
        stock.put("a.csv", "A,1")
        fresh = [{"rule": "freshness", "max_age_hours": 26}]
        stock.set(schedule="0 2 * * *", notify=["chat", "mail"], column_types={"qty": "int64"}, contract=fresh)
        stock.refresh()
        timeline.start()
        for night in range(6, 11):
            stock.put("a.csv", f"A,night {night}")
            timeline.go(f"2026-01-{night:02}T02:00Z")
        stock.put("a.csv", "A,2")
        timeline.go("2026-01-11T02:00Z")
        wait_for(lambda: "well" in hook.events and "stock is well again" in mailbox.subjects)
    assert [run["status"] for run in stock.runs()] == ["succeeded"] + ["failed"] * 5 + ["succeeded"]
    assert (hook.events, mailbox.subjects) == (["failing", "well"], ["stock is failing", "stock is well again"])
    assert "a.csv, cell B2" in hook.messages[0]["text"]
    assert "a.csv, cell B2" in mailbox.messages[0].get_body().get_content()


def test_a_server_tells_when_a_datasource_becomes_overdue(sheaf, stock, timeline):
    with Webhook() as hook:
        hook.add(sheaf)
        stock.put("a.csv", "A,1")
        stock.set(notify=["chat"], contract=[{"rule": "freshness", "max_age_hours": 26}])
        stock.refresh()
        timeline.start()
        timeline.go("2026-01-06T13:00Z", "2026-01-06T15:00Z", "2026-01-07T15:00Z")
        stock.refresh()
        wait_for(lambda: "well" in hook.events)
    assert hook.events == ["overdue", "well"]
    assert moment(hook.messages[0]["at"]) >= moment("2026-01-06T15:00Z")
