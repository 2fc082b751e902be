"""Values that come from files' names, corrections that replace their originals, and the grid of who has sent what."""

import datetime as dt

import pytest
from receivers import Webhook
from refreshing import NOON, codes, finding

DAY = dt.timedelta(days=1)
PACKS = {"path": "*/PL_{entity}_{pack:yyyy-MM}*.csv", "variables": {"entity": "*", "pack": "*"}}


def send(stock, entity, month, qty=1, suffix="", modified=NOON):
    stock.put(f"2026-{month:02}/PL_{entity}_2026-{month:02}{suffix}.csv", f"{entity}{month},{qty}", modified=modified)


def states(sheaf):
    grid = sheaf.run("submissions", "stock", "--json").json
    return {row["sender"]: [cell and cell["state"] for cell in row["cells"]] for row in grid["rows"]}


@pytest.mark.parametrize(
    ("path", "name", "values"),
    [
        ("PL_{a}_{b:yyyy-MM}*.csv", "pl_DE_01_2026-03 final.CSV", ("DE_01", dt.date(2026, 3, 1))),
        ("{a}_{b}*.csv", "Köln_W12_v2.csv", ("Köln", "W12")),
        ("**/*_{a} ({b:dd.MM.yy}).csv", "x/y/big_count_north (31.01.26).csv", ("north", dt.date(2026, 1, 31))),
        ("/{b:yyyy/MM}/{a}/{a}+.csv", "2026/02/rome/Rome+.csv", ("rome", dt.date(2026, 2, 1))),
        ("{a}-{b:yyyyMMdd'T'HHmm}.csv", "x-20260301T0730.csv", ("x", dt.datetime(2026, 3, 1, 7, 30, tzinfo=dt.UTC))),
    ],
)
def test_a_variable_takes_what_the_path_has(stock, path, name, values):
    stock.set(path=path, variables={"a": "*", "b": "*"})
    stock.put(name, "A,1")
    assert codes(stock.refresh()) == []
    assert stock.rows("_param_a", "_param_b") == [values]


@pytest.mark.parametrize("name", ["2026/2026-13.csv", "2025/2026-01.csv"])
def test_a_name_that_contradicts_itself_is_refused(stock, name):
    stock.set(path="{month:yyyy}/{month:yyyy-MM}.csv", variables={"month": "*"})
    stock.put("2026/2026-01.csv", "A,1")
    stock.put("2026/template.csv", "B,2")
    assert "template.csv" in finding(stock.refresh(), "files_not_taken")["message"]
    stock.put(name, "C,3")
    assert finding(stock.refresh(status=1), "name_does_not_fit")["file"] == name


@pytest.mark.parametrize(
    "settings",
    [{"path": "{a:MM}.csv"}, {"path": "{a-1}.csv"}, {"latest_per": ["b"]}, {"latest_per": ["a"], "mode": "append"}],
)
def test_settings_that_cannot_work_are_refused(stock, settings):
    result = stock.set(**({"path": "{a}.csv", "variables": {"a": "*"}} | settings), status=2)
    assert next(iter(settings)) in result.err


@pytest.mark.parametrize("mode", [{}, {"mode": "append_by_key", "keys": ["_file"]}])
def test_a_correction_replaces_its_original(any_stock, mode):
    any_stock.set(**PACKS, **mode, latest_per=["entity", "pack"], on_error="skip", column_types={"qty": "int64"})
    send(any_stock, "DE", 1, 10)
    send(any_stock, "FR", 1, 20)
    any_stock.refresh()
    send(any_stock, "de", 1, "tbc", "_v2", NOON + DAY)
    any_stock.refresh()
    assert sorted(any_stock.rows("qty")) == [(10,), (20,)]
    send(any_stock, "de", 1, 11, "_v2", NOON + 2 * DAY)
    any_stock.refresh()
    for _ in range(2):
        report = any_stock.refresh()
        assert "PL_DE_2026-01.csv" in finding(report, "older_versions")["message"]
        assert codes(report) == ["older_versions"]
        assert sorted(any_stock.rows("qty")) == [(11,), (20,)]


@pytest.fixture
def closing(stock):
    stock.set(**PACKS, column_types={"qty": "int64"})
    for entity, months in {"DE": [1, 2, 3], "ES": [1, 2], "FR": [2, 3], "PL": [1]}.items():
        for month in months:
            send(stock, entity, month)
    return stock


def test_whoever_has_sent_before_is_expected_again(sheaf, closing, server):
    assert "Refresh it first" in sheaf.run("submissions", "stock", status=1).err
    missing = finding(closing.refresh(), "missing_files")["missing"]
    assert sorted((each["entity"], each["pack"]) for each in missing) == [
        ("ES", "2026-03-01"),
        ("PL", "2026-02-01"),
        ("PL", "2026-03-01"),
    ]
    assert states(sheaf) == {
        "DE": ["received"] * 3,
        "ES": ["received", "received", "missing"],
        "FR": [None, "received", "received"],
        "PL": ["received", "missing", "missing"],
    }
    assert "Missing for 2026-03: ES, PL" in sheaf.run("submissions", "stock").out
    grid = server.admin.get("/datasources/stock/submissions")
    assert grid["periods"] == ["2026-01", "2026-02", "2026-03"]
    assert grid["rows"][0]["cells"][0]["file"] == "2026-01/PL_DE_2026-01.csv"


def test_the_grid_shows_bad_files_whether_or_not_the_run_goes_on(sheaf, closing):
    closing.refresh()
    send(closing, "ES", 3, "tbc")
    send(closing, "PL", 2)
    closing.refresh(status=1)
    assert (states(sheaf)["ES"][2], states(sheaf)["PL"][1]) == ("refused", "received")
    send(closing, "DE", 3, "tbc")
    closing.set(on_error="skip")
    closing.refresh()
    assert (states(sheaf)["ES"][2], states(sheaf)["DE"][2]) == ("refused", "stale")
    assert "B2" in sheaf.run("submissions", "stock").err


def test_a_listed_sender_is_expected_from_the_start(sheaf, closing):
    closing.set(variables={"entity": "DE, IT", "pack": "*"})
    closing.refresh()
    assert states(sheaf) == {"DE": ["received"] * 3, "IT": ["missing"] * 3}


def test_channels_hear_when_the_missing_files_change(sheaf, closing):
    with Webhook() as hook:
        hook.add(sheaf)
        closing.set(notify=["chat"])
        for arrivals in [[], [], [("PL", 2)], [("PL", 3), ("ES", 3)]]:
            for entity, month in arrivals:
                send(closing, entity, month)
            closing.refresh()
    assert hook.events == ["submissions"] * 3
    assert [[len(each["missing"]) for each in message["findings"]] for message in hook.messages] == [[3], [2], []]
