"""Each release leaves a home folder in tests/homes, which every later one must open and carry on from."""

import datetime as dt

import pytest
from program import ROOT
from refreshing import at, codes
from released_homes import HOMES, copy_home
from serving import PASSWORD
from waiting import wait_for

pytestmark = pytest.mark.embedded

RELEASES = sorted(path.name for path in HOMES.glob("*"))
MADE_AT = dt.datetime(2025, 1, 6, 12, tzinfo=dt.UTC)
STOCK = {
    "name": "Operations/stock",
    "connection": "sharepoint",
    "path": "*.csv",
    "mode": "append_by_key",
    "keys": ["code"],
    "schedule": "0 7 * * *",
    "contract": [{"rule": "range", "column": "qty", "min": 0}],
}
VALUE = {
    "name": "Operations/value",
    "sql": "select sum(qty * price)::bigint as total from stock join prices using (code)",
}


@pytest.fixture
def site(graph):
    """The same tenant every time, so that a saved secret still signs in."""
    graph.app.client_id, graph.app.secret = "0b6f3d1e-52c4-4a7e-9d38-6c1f0e2a7b45", "known-to-the-simulator-only"
    graph.library.put("a.csv", "code,qty\nA,1\nB,2\n", MADE_AT)
    return graph


def replace_first_file(site):
    """After this, row A exists only in the home folder."""
    site.library.put("b.csv", "code,qty\nB,20\nC,3\n", MADE_AT)
    site.library.delete("a.csv")


def make_home(sheaf, site, shim):
    usual, sheaf.env = sheaf.env, sheaf.env | at(shim, MADE_AT)
    sheaf.run("upload", "Finance/prices", sheaf.write("prices.csv", "code,price\nA,1000\nB,100\nC,10\nD,1\n").name)
    sheaf.apply([site.connection()], [STOCK, VALUE])
    sheaf.run("refresh", "stock")
    replace_first_file(site)
    sheaf.run("refresh", "stock")
    sheaf.run("user", "add", "ada", "--administrator", "--no-password")
    sheaf.run("user", "add", "bo", "--password-env", "PASSWORD", env={"PASSWORD": PASSWORD})
    sheaf.run("group", "add", "depots", "bo")
    sheaf.run("grant", "add", "VIEW", "Operations", "--group", "depots")
    sheaf.env = usual


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def stock_rows(sheaf, *flags):
    return [(row["code"], row["qty"]) for row in sheaf.run("export", "stock", "--to", "jsonl", *flags).lines]


def carry_on(sheaf, site, server):
    assert sheaf.run("doctor", "--deep", "--json").json["status"] == "succeeded"
    assert stock_rows(sheaf, "--version", 1) == [("A", 1), ("B", 2)]
    assert stock_rows(sheaf) == [("A", 1), ("B", 20), ("C", 3)]
    assert [run["version"] for run in sheaf.run("runs", "stock", "--json").lines] == [2, 1]
    assert sheaf.table("value")["total"].to_pylist() == [3030]
    assert sheaf.refresh("stock")["status"] == "unchanged"
    assert sheaf.run("refresh", "prices", "--full", "--json").lines[0]["status"] == "unchanged"

    site.library.put("c.csv", "code,qty\nD,-4\n")
    assert "contract_range" in codes(sheaf.refresh("stock", status=1))
    site.library.put("c.csv", "code,qty\nD,4\n")
    # The server makes up the firing that was missed since the folder was made.
    reader = server.start().sign_in("bo")
    wait_for(lambda: sheaf.table("value")["total"].to_pylist() == [3034])
    assert stock_rows(sheaf) == [("A", 1), ("B", 20), ("C", 3), ("D", 4)]
    assert {each["author"] for each in reader.get("/datasources")["items"]} == {"command line"}
    assert [each["name"] for each in reader.get("/datasources")["items"]] == [STOCK["name"], VALUE["name"]]


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_home_opens_and_refreshes(sheaf, site, unstarted_server, release):
    copy_home(HOMES / release, sheaf.home)
    replace_first_file(site)
    carry_on(sheaf, site, unstarted_server)


@pytest.mark.parametrize("release", RELEASES)
def test_a_correction_made_under_a_release_is_not_undone_in_silence(sheaf, site, release):
    """b.csv corrected B. The file that had the old value comes back with an edit of another row."""
    copy_home(HOMES / release, sheaf.home)
    site.library.put("b.csv", "code,qty\nB,20\nC,3\n", MADE_AT)
    site.library.put("a.csv", "code,qty\nA,5\nB,2\n")
    # The first release did not record which rows a correction had replaced, so Sheaf must ask.
    code, status = ("keys_in_doubt", 1) if release == "0.1.0" else ("keys_stay_replaced", 0)
    assert code in codes(sheaf.run("refresh", "stock", "--json", status=status).lines[0])
    assert ("B", 20) in stock_rows(sheaf)


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_catalog_migrates_to_the_schema_of_a_new_one(sheaf, release):
    """It fails when a released migration is edited, where another should have been added."""
    copy_home(HOMES / release, sheaf.folder / "old")
    schemas = []
    for home in ("old", "new"):
        sheaf.run("dump", "--home", home)
        schemas.append(sheaf.ask("SELECT name, sql FROM sqlite_master ORDER BY name", home))
    assert schemas[0] == schemas[1]


def test_this_release_has_left_its_home(request, sheaf, site, shim):
    release = sheaf.run("--version").out.split()[1]
    make_home(sheaf, site, shim)
    for path, content in contents(sheaf.home).items():
        assert str(sheaf.folder).encode() not in content and str(ROOT).encode() not in content, path
    if request.config.getoption("save_home"):
        copy_home(sheaf.home, HOMES / release)
    assert (HOMES / release).is_dir(), "run this test with --save-home, and commit the folder that it makes"
