"""What every store of files must do, and what a folder must do besides."""

import datetime as dt
import os

import pytest
from refreshing import first_error, numbers
from store_files import files_in


@pytest.fixture(params=["folder", "sharepoint", "sharepoint with plain paths", "sftp", "s3", "drive", "shared drive"])
def store(request):
    return files_in(request.param, request)


@pytest.fixture
def folder(request):
    return files_in("folder", request)


@pytest.fixture(params=["folder", "sftp"])
def disk(request):
    """The stores that have a root, links and names that differ only in case."""
    return files_in(request.param, request)


def fill(store, *paths):
    for number, path in enumerate(paths):
        store.put(path, f"n\n{number}\n")


def declare(sheaf, store, path, name="t", status=0, **settings):
    datasource = {"name": name, "connection": "store", "path": path, **settings}
    return sheaf.apply([store.connection], [datasource], status=status)


def files_of(sheaf, store, path, name="t", **settings):
    declare(sheaf, store, path, name, **settings)
    sheaf.refresh(name)
    return sheaf.table(name)["_file"].to_pylist()


def error_of(sheaf, **options):
    return first_error(sheaf.refresh("t", status=1, **options))


def test_globs_ignore_case_and_files_keep_the_stores_spelling(sheaf, store):
    fill(store, "Top.csv", "In/a1.csv", "In/A22.CSV", "In/Deep/Er/b.csv", "In/old.csv/c.csv", "In/~$a1.csv", "In/x.pdf")
    expected = {
        "in/*": ["In/a1.csv", "In/A22.CSV"],
        "IN/a?.csv": ["In/a1.csv"],
        "in/deep/er/B.CSV": ["In/Deep/Er/b.csv"],
        "*/*/*.csv": ["In/old.csv/c.csv"],
        "**/*.csv": ["In/a1.csv", "In/A22.CSV", "In/Deep/Er/b.csv", "In/old.csv/c.csv", "Top.csv"],
    }
    for number, (path, files) in enumerate(expected.items()):
        assert files_of(sheaf, store, path, f"t{number}") == files, path


def test_awkward_names_are_reached_by_name_and_by_glob(sheaf, store):
    paths = ["100% a+b/Q%201/#1 & l'été [x].csv", "100% a+b/Q 1/Größe.csv", "100% a+b/Q+1/“(x)” =y;%2F~.csv"]
    if store.connection["type"] != "sharepoint":
        paths.append('100% a+b/Q<1>/ say "hi" \\ .csv')
    fill(store, *paths)
    assert files_of(sheaf, store, "**/*.csv") == sorted(paths)
    for number, path in enumerate(paths):
        assert files_of(sheaf, store, path.replace("a+b", "A+B"), f"t{number}") == [path]


def test_a_long_listing_is_read_whole_with_each_files_time(sheaf, store):
    modified = dt.datetime(2025, 2, 3, 4, 5, 6, tzinfo=dt.UTC)
    for number in range(20):
        store.put(f"in/{number:02}.csv", f"n\n{number}\n", modified)
    files_of(sheaf, store, "in/*.csv")
    assert numbers(sheaf) == list(range(20))
    assert set(sheaf.table("t")["_file_modified_at"].to_pylist()) == {modified}


def test_an_edit_that_keeps_size_and_time_shows_and_nothing_else_is_read(sheaf, store):
    modified = dt.datetime(2025, 1, 1, tzinfo=dt.UTC)
    fill(store, "a.csv", "c.csv")
    store.put("b.csv", "n\n5\n", modified)
    files_of(sheaf, store, "*.csv")
    assert sheaf.refresh("t")["status"] == "unchanged"
    # SFTP has nothing but size and time to tell by.
    store.put("b.csv", "n\n6\n", modified + dt.timedelta(seconds=store.connection["type"] == "sftp"))
    assert sheaf.refresh("t")["files"]["read"] == 1
    assert numbers(sheaf) == [0, 6, 1]


def test_moved_and_deleted_files_are_followed(sheaf, store):
    fill(store, "in/a.csv", "in/b.csv", "in/c.csv")
    files_of(sheaf, store, "in/**/*.csv")
    store.move("in/a.csv", "in/50% done/a.csv")
    store.delete("in/b.csv")
    sheaf.refresh("t")
    assert sheaf.table("t")["_file"].to_pylist() == ["in/50% done/a.csv", "in/c.csv"]


def test_variables_choose_files_and_folders(sheaf, store):
    fill(
        store,
        "Forlì #1/2026-01.csv",
        "Forlì #1/2026-02.csv",
        "Forlì #1/2026-03.csv",
        "a+b/2026-02.csv",
        "c/2026-01.csv",
    )
    variables = {"depot": "forlì #1, a+b, absent", "month": "2026-01-01 .. 2026-03-01 step 1m"}
    files = files_of(sheaf, store, "{depot}/{month:yyyy-MM}.csv", variables=variables)
    assert files == ["a+b/2026-02.csv", "Forlì #1/2026-01.csv", "Forlì #1/2026-02.csv"]
    assert sheaf.table("t")["_param_depot"].to_pylist() == ["a+b", "forlì #1", "forlì #1"]


def test_a_large_file_and_an_empty_one_arrive_whole(sheaf, store):
    rows = 9_000
    store.put("large.csv", "n,text\n" + "".join(f"{number},{'x' * 1000}\n" for number in range(rows)))
    store.put("none.csv", "")
    files_of(sheaf, store, "*.csv", on_error="skip")
    assert numbers(sheaf) == list(range(rows))


def test_no_matching_file_is_an_error_that_shows_what_is_there(sheaf, store):
    fill(store, "in/stock.csv")
    declare(sheaf, store, "in/stok*.csv")
    error = error_of(sheaf)
    assert error["code"] == "no_files"
    assert "in/stock.csv" in error["message"]


@pytest.mark.parametrize("limit", ["FILES", "FOLDERS", "TOTAL_BYTES", "FILE_BYTES"])
def test_going_past_a_limit_names_it(sheaf, store, limit):
    store.put("c/d/wide.csv", "n\n1\n")
    store.put("a/1.csv", "n\n2\n")
    store.put("b/2.csv", "n\n3\n")
    declare(sheaf, store, "**/*.csv")
    assert f"LIMITS__MAX_{limit}" in error_of(sheaf, env={f"LIMITS__MAX_{limit}": "2"})["message"]


def test_the_connection_test_counts_what_is_at_the_top(sheaf, store):
    fill(store, "a.csv", "b.csv", "in/c.csv")
    sheaf.apply([store.connection])
    assert "2 files and 1 folder" in sheaf.run("connection", "test", "store").out


def test_a_path_cannot_climb(sheaf, folder):
    assert "`..`" in declare(sheaf, folder, "in/../../outside.csv", status=2).err


@pytest.mark.parametrize("path", ["*.csv", "out.csv", "OUT.csv", "door/*.csv", "door/outside.csv"])
def test_a_link_cannot_lead_out_of_the_root(sheaf, disk, path):
    fill(disk, "in.csv")
    disk.put("../root-beside/outside.csv", "n\n7\n")
    (disk.root / "out.csv").symlink_to(disk.root.parent / "root-beside/outside.csv")
    (disk.root / "door").symlink_to("../root-beside")
    declare(sheaf, disk, path)
    assert error_of(sheaf)["code"] == "outside_root"


def test_links_inside_the_root_work_and_any_depth_does_not_follow_them(sheaf, disk):
    fill(disk, "2026/a.csv")
    (disk.root / "latest").symlink_to(disk.root / "2026")
    (disk.root / "2026/circle").symlink_to("..")
    (disk.root / "2026/dangling.csv").symlink_to("nowhere")
    os.mkfifo(disk.root / "2026/pipe.csv")
    assert files_of(sheaf, disk, "latest/*.csv") == ["latest/a.csv"]
    assert files_of(sheaf, disk, "**/*.csv", "all") == ["2026/a.csv"]


def test_names_that_differ_only_in_case_are_not_guessed_between(sheaf, disk):
    fill(disk, "Data/a.csv", "data/b.csv")
    assert files_of(sheaf, disk, "data/*.csv", "exact") == ["data/b.csv"]
    declare(sheaf, disk, "DATA/*.csv")
    assert error_of(sheaf)["code"] == "ambiguous_path"


def test_a_missing_root_is_named(sheaf, disk):
    declare(sheaf, disk, "*.csv")
    disk.root.rmdir()
    assert error_of(sheaf)["code"] == "root_not_found"


def test_variables_and_the_time_zone_choose_the_files(sheaf, folder):
    # These two zones are 26 hours apart, so their dates always differ.
    now = dt.datetime.now(dt.UTC)
    days = [now.date() + dt.timedelta(days) for days in range(-2, 3)]
    fill(folder, *(f"{depot}/{day}.csv" for depot in ("a", "a*", "ab") for day in days))
    east = files_of(sheaf, folder, "{depot}/{today}.csv", "east", variables={"depot": "a*"}, timezone="Etc/GMT-14")
    west = files_of(sheaf, folder, "{depot}/{today}.csv", "west", variables={"depot": "a*"}, timezone="Etc/GMT+12")
    assert len(east) == len(west) == 1
    assert "a*/" < west[0] < east[0] < "a/"
    assert sheaf.table("east")["_param_depot"].to_pylist() == ["a*"]


def test_last_refresh_starts_from_its_initial_value(sheaf, folder):
    fill(folder, "since-2020.csv", f"since-{dt.datetime.now(dt.UTC).year}.csv")
    files = files_of(sheaf, folder, "since-{last_refresh:yyyy}.csv", initial_last_refresh="2020-06-01")
    assert files == ["since-2020.csv"]
    sheaf.refresh("t")
    assert numbers(sheaf) == [1]


def test_read_takes_local_globs_and_each_file_once(sheaf):
    for number, path in enumerate(["in/a.csv", "in/deep/B.csv", "in/what?.csv", "in/whatx.csv"]):
        sheaf.write(path, f"n\n{number}\n")
    assert sheaf.run("read", "IN/**/?.csv", "./in/deep/../a.csv").out.split() == ["n", "0", "1"]
    assert sheaf.run("read", "in/what?.csv").out.split() == ["n", "2"]
    assert sheaf.run("read", sheaf.folder / "in/*/*.csv").out.split() == ["n", "1"]
    assert "is a folder" in sheaf.run("read", "in/", status=1).err


def test_discovery_finds_tables_and_samples_the_start_of_a_large_file(sheaf, store):
    fill(store, "crm/users/a.csv", "_sheaf_staging/b.csv")
    # The SharePoint simulator hashes slowly; test_discover.py has its large file.
    large = "n,note\n" + f"1,{'x' * 97}\n" * (100_000 if store.connection["type"] != "sharepoint" else 1)
    store.put("log/a.csv", large)
    sheaf.apply([store.connection])
    tables = sheaf.run("discover", "store", "--format", "csv", "--apply", "--json").json["tables"]
    assert [(table["name"], len(table["columns"])) for table in tables] == [("crm__users", 1), ("log", 2)]
    assert [run["rows"] for run in sheaf.run("refresh", "--all", "--json").lines] == [1, large.count("\n") - 1]
