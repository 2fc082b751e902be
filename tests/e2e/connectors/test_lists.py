"""SharePoint Lists."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from refreshing import codes, finding
from simulators.wire import Reply


@pytest.fixture
def tasks(sheaf, graph):
    sheaf.env["HTTP__MAX_WAIT_SECONDS"] = "0"
    return graph.site.add_list("Open tasks")


@pytest.fixture
def refresh(sheaf, graph, tasks):
    def run(status=0, **settings):
        connection = graph.connection(
            "lists", type="sharepoint_lists", url=f"{graph.site.url}/Lists/Opentasks/AllItems.aspx"
        )
        sheaf.apply([connection], [{"name": "t", "connection": "lists", "list": "open TASKS", **settings}])
        return sheaf.refresh("t", status=status)

    return run


def test_columns_have_their_shown_names_and_true_types(sheaf, tasks, refresh):
    people = [
        {"LookupId": 6, "LookupValue": "Rossi; Ida", "Email": "ida@acme.example"},
        {"LookupId": 7, "LookupValue": "Luca"},
    ]
    cases = [
        ("Cost code", {"text": {}}, "007", "007", "string"),
        ("Amount", {"currency": {}}, 12, 12.0, "double"),
        ("Done", {"boolean": {}}, False, False, "bool"),
        ("State", {"choice": {"displayAs": "dropDownMenu"}}, "1", "1", "string"),
        ("Tags", {"choice": {"displayAs": "checkBoxes"}}, ["a, b", "c"], '["a, b","c"]', "string"),
        ("Due", {"dateTime": {"format": "dateOnly"}}, "2026-03-30T22:00:00Z", dt.date(2026, 3, 31), "date32[day]"),
        (
            "Seen",
            {"dateTime": {"format": "dateTime"}},
            "2026-03-30T22:05:00Z",
            dt.datetime(2026, 3, 30, 22, 5, tzinfo=dt.UTC),
            "timestamp[us, tz=UTC]",
        ),
        ("Depot", {"lookup": {"columnName": "Title"}}, (4, "Modena"), "Modena", "string"),
        ("Owner", {"personOrGroup": {}}, (6, "Ida"), "Ida", "string"),
        ("Team", {"personOrGroup": {"allowMultipleSelection": True}}, people, '["Rossi; Ida","Luca"]', "string"),
        ("Gross", {"calculated": {"outputType": "number"}, "readOnly": True}, "14.6400000000000", 14.64, "double"),
        ("Link", {}, {"Url": "https://acme.example/", "Description": "Home"}, "https://acme.example/", "string"),
        ("Never filled", {"number": {}}, None, None, "double"),
    ]
    for number, (title, facets, *_) in enumerate(cases):
        tasks.add_column(title, f"field_{number}", **facets)
    tasks.add_column("amount", "Old_x0020_amount", text={})
    tasks.add(Title="Total", **{f"field_{number}": case[2] for number, case in enumerate(cases)})
    tasks.folders.add(tasks.add(Title="A folder"))
    tasks.add(field_10="#DIV/0!")
    assert codes(refresh()) == ["error_cells"]
    table = sheaf.table("t")
    own = [case[0] for case in cases]
    assert table.column_names == ["ID", "Title", "Created By", *own, "amount (Old_x0020_amount)", "Depot ID"]
    assert [(table[title][0].as_py(), str(table[title].type)) for title in own] == [case[3:] for case in cases]
    assert (table["ID"].to_pylist(), table["Depot ID"].to_pylist()) == ([1, 3], [4, None])
    assert {table[title][1].as_py() for title in own} == {None}
    assert sheaf.refresh("t")["status"] == "unchanged"


def test_a_long_list_with_gaps_and_edits_between_pages_comes_whole(sheaf, graph, tasks, refresh):
    graph.switches.page_size = 1000
    for number in range(5300):
        tasks.add(Title=f"task {number}")
    for number in range(7, 5300, 50):
        del tasks.items[number]
    wanted = list(tasks.items)
    graph.fault("list_items", skip=2, before=lambda: tasks.items.pop(1))
    refresh()
    assert sheaf.table("t")["ID"].to_pylist() == wanted


@pytest.mark.parametrize("lookups", [10, 14, 27])
def test_no_lookup_comes_empty_however_many_there_are(sheaf, graph, tasks, refresh, lookups):
    for number in range(lookups):
        tasks.add_column(f"P{number}", personOrGroup={})
    for item in range(3):
        tasks.add(**{f"P{number}": (number, f"{item}/{number}") for number in range(lookups)})
    refresh()
    table = sheaf.table("t")
    assert all(table[f"P{n}"].to_pylist() == [f"0/{n}", f"1/{n}", f"2/{n}"] for n in range(lookups))
    assert bool(graph.seen("list_item")) == (lookups > 10)
    graph.fault("list_item", status=400)
    assert sheaf.refresh("t", status=None)["status"] == ("failed" if lookups > 10 else "unchanged")


@pytest.mark.parametrize(
    ("zone", "is_told"),
    [
        ("UTC", True),
        ("Europe/Rome", True),
        ("America/Los_Angeles", True),
        ("Asia/Kolkata", True),
        ("Pacific/Auckland", False),
        ("Pacific/Honolulu", False),
    ],
)
def test_a_date_is_the_sites_day_in_summer_and_winter(sheaf, tasks, refresh, zone, is_told):
    days = [dt.date(2026, 1, 15), dt.date(2026, 7, 15)]
    tasks.add_column("Due", dateTime={"format": "dateOnly"})
    for day in days:
        tasks.add(Due=f"{dt.datetime.combine(day, dt.time(), ZoneInfo(zone)).astimezone(dt.UTC):%Y-%m-%dT%H:%M:%SZ}")
    if not is_told:
        assert "site_timezone" in finding(refresh(1), "list_time_zone")["remedy"]
    refresh(**({} if is_told else {"site_timezone": zone}))
    assert sheaf.table("t")["Due"].to_pylist() == days


def test_dates_that_are_no_midnight_need_the_zone_and_a_wrong_zone_is_noticed(sheaf, tasks, refresh):
    tasks.add_column("Due", dateTime={"format": "dateOnly"})
    tasks.add(Due="2026-01-14T23:00:00Z")
    tasks.add(Due="2026-01-15T16:12:09Z")
    for settings in ({}, {"site_timezone": "UTC"}):
        assert codes(refresh(1, **settings)) == ["list_time_zone"]
    refresh(site_timezone="Europe/Rome")
    assert sheaf.table("t")["Due"].to_pylist() == [dt.date(2026, 1, 15)] * 2


def test_an_unknown_zone_is_blamed_on_site_timezone(sheaf, graph):
    connection = graph.connection("lists", type="sharepoint_lists", url=graph.site.url)
    datasource = {"name": "t", "connection": "lists", "list": "Tasks", "site_timezone": "Europe/Rom"}
    assert "the setting site_timezone cannot be" in sheaf.apply([connection], [datasource], status=2).err


@pytest.mark.parametrize("page", range(3))
@pytest.mark.parametrize(
    ("fault", "rows"),
    [
        ({"status": 503}, 6),
        ({"cut": 0.5}, 6),
        ({"status": 404}, 0),
        ({"status": 403}, 0),
        ({"reply": Reply(200, b"{}")}, 0),
    ],
)
def test_a_fault_on_any_page_gives_the_whole_table_or_a_failed_run(graph, tasks, refresh, page, fault, rows):
    graph.switches.page_size = 2
    for number in range(6):
        tasks.add(Title=str(number))
    hit = graph.fault("list_items", skip=page, **fault)
    report = refresh(status=None)
    assert (hit.hits, report["status"], report["rows"]) == (1, "succeeded" if rows else "failed", rows)


def test_a_list_is_followed_through_a_rename_and_a_missing_one_is_named(sheaf, graph, tasks, refresh):
    tasks.add(Title="a")
    refresh(keys=["ID"])
    tasks.title = "Backlog"
    tasks.items[1]["Title"] = "b"
    sheaf.refresh("t")
    assert sheaf.table("t")["Title"].to_pylist() == ["b"]
    assert [entry["name"] for entry in sheaf.run("connection", "browse", "lists", "--json").lines] == ["Backlog"]
    assert [table["name"] for table in sheaf.run("discover", "lists", "--json").json["tables"]] == ["t"]
    assert "1 list" in sheaf.run("connection", "test", "lists").out
    tasks.granted = False
    assert codes(sheaf.refresh("t", status=1)) == ["access_denied"]
    graph.site.lists.remove(tasks)
    assert codes(sheaf.refresh("t", status=1)) == ["list_not_found"]


def test_discovery_calls_a_deleted_list_stale_and_not_a_renamed_one(sheaf, graph, tasks, refresh):
    graph.site.add_list("Other")
    tasks.add(Title="a")
    refresh()
    tasks.title = "Backlog"
    assert sheaf.run("discover", "lists", "--json").json["stale"] == []
    graph.site.lists.remove(tasks)
    found = sheaf.run("discover", "lists", "--json").json
    assert (found["stale"], codes(found)) == (["t"], ["stale_table"])
    assert sheaf.run("discover", "lists", "--pattern", "Oth*", "--json").json["stale"] == []


def test_a_connection_to_a_library_reaches_no_list(sheaf, graph, tasks):
    refused = sheaf.apply(
        [graph.connection()], [{"name": "t", "connection": "sharepoint", "list": "Open tasks"}], status=2
    )
    assert "list does not apply" in refused.err.replace('"', "")
