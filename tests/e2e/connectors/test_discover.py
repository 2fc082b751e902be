"""`sheaf discover`: each rule of docs/reference/discovery.md."""

import datetime as dt
import io
import os
import zipfile

import pytest
import yaml
from microsoft_users import login, view_link
from workbooks import xlsx

CSV = "id,name\n1,Ada\n"
ROWS = [["id", "amount"], [1, 2.5]]


@pytest.fixture
def inbox(sheaf):
    """Puts files into a folder connection."""

    def put(files):
        for path, content in files.items():
            sheaf.write(f"Drop box/{path}", content)

    (sheaf.folder / "Drop box").mkdir()
    sheaf.apply([{"name": "inbox", "type": "folder", "root": "Drop box"}])
    return put


def report(sheaf, *flags, format="csv", connection="inbox", **options):
    flags += ("--format", format) if format else ()
    return sheaf.run("discover", connection, "--json", *flags, **options).json


def tables(sheaf, *flags, **options):
    return {table["name"]: table for table in report(sheaf, *flags, **options)["tables"]}


def types(table):
    return {column["name"]: column["type"] for column in table["columns"]}


def test_from_a_pasted_link_to_tables(sheaf, graph):
    for path, content in {
        "contacts/part-1.csv": CSV,
        "contacts/part-2.csv": "id,name\n2,Bo\n",
        "crm_public/users/part.csv": CSV,
        "Finance.xlsx": xlsx({"Revenue": ROWS}),
        "Regional/Inventory.xlsx": xlsx({"Stock": ROWS}),
        "../outside/part.csv": CSV,
    }.items():
        graph.library.put(os.path.normpath(f"Team data/{path}"), content)
    sheaf.run(
        *("connection", "add", "sharepoint", "--type", "sharepoint", "--auth", "user"),
        *("--url", view_link(graph.library, "Team data")),
        *("--tenant-id", "acme.onmicrosoft.com", "--client-id", graph.app.client_id),
    )
    login(sheaf)
    for format in ("csv", "excel"):
        sheaf.run("discover", "sharepoint", "--format", format, "--apply")
    rows = {run["datasource"]: run["rows"] for run in sheaf.run("refresh", "--all", "--json").lines}
    assert rows == {"contacts": 2, "crm_public__users": 1, "Finance_Revenue": 1, "Regional__Inventory_Stock": 1}
    first = sheaf.table("contacts").to_pylist()[0]
    assert (first["_file_name"], first["_file_id"]) == ("part-1.csv", graph.library["Team data/contacts/part-1.csv"].id)


def test_folders_are_tables_two_levels_deep(sheaf, graph):
    for path in ("loose.csv", "crm/own.csv", "crm/users/a.csv", "crm/users/deep/a.csv", "docs/a.txt", "docs/~$a.csv"):
        graph.library.put(path, CSV)
    sheaf.apply([graph.connection()])
    assert list(tables(sheaf, connection="sharepoint")) == ["crm", "crm__users"]
    assert not graph.seen("children", "deep")


def test_the_folder_itself_is_a_table_only_when_none_below_is(sheaf, inbox):
    inbox({"a.csv": CSV, "x/y/z/deep.csv": CSV, "x/y/z/_sheaf_archive/old.csv": CSV})
    assert list(tables(sheaf, "--apply")) == ["Drop_box"]
    assert sheaf.refresh("Drop_box")["rows"] == 1
    assert list(tables(sheaf, "--path", "X/y/z/")) == ["z"]
    inbox({"x/a.csv": CSV})
    assert list(tables(sheaf)) == ["x"]


def test_the_top_of_a_sharepoint_connection_has_its_own_name(sheaf, graph):
    graph.library.put("Price lists/a.csv", CSV)
    sheaf.apply([graph.connection(url=view_link(graph.library, "price lists"))])
    assert list(tables(sheaf, connection="sharepoint")) == ["Price_lists"]


@pytest.mark.parametrize("format", ["csv", "excel"])
def test_staging_and_archives_are_left_out_at_every_level(sheaf, inbox, format):
    for folder in ("_sheaf_staging", "_SHEAF_archive/t", "t/_supaflow_staging", "t/_supaflow_archive", "t"):
        inbox({f"{folder}/a.csv": CSV, f"{folder}/a.xlsx": xlsx(ROWS)})
    assert list(tables(sheaf, format=format)) == ["t" if format == "csv" else "t__a_Sheet1"]


def test_the_pattern_ignores_case_and_matches_the_whole_name(sheaf, inbox):
    inbox({"s/SALES_1.csv": CSV, "s/sales_22.csv": CSV, "s/old_sales_1.csv": CSV, "t/sales_1.csv.csv": CSV})
    assert list(tables(sheaf, "--pattern", "sales_?.csv", "--apply")) == ["s"]
    sheaf.refresh("s")
    assert sheaf.table("s")["_file_name"].to_pylist() == ["SALES_1.csv"]


def test_a_folder_without_rows_is_proposed_with_a_warning(sheaf, inbox):
    inbox({"t/a.csv": "id,name\n"})
    assert [one["code"] for one in report(sheaf)["findings"]] == ["no_rows_yet"]
    assert not report(sheaf, "--allow-empty", "--apply")["findings"]
    assert sheaf.refresh("t")["rows"] == 0


def test_tsv_takes_only_tsv(sheaf, inbox):
    inbox({"a/1.tsv": "x\ty\n1,5\t2\n", "b/1.csv": CSV})
    (table,) = tables(sheaf, format="tsv").values()
    assert (table["name"], list(types(table))) == ("a", ["x", "y"])


def test_a_worksheet_needs_a_header_and_a_row(sheaf, inbox):
    sheets = {"Q1 2026": ROWS, "Blank": [], "Heads": ROWS[:1], "Titled": [["Report"], [], *ROWS]}
    inbox({"a/b/c/Plan (v2).xlsx": xlsx(sheets), "a/x.csv": CSV})
    found = report(sheaf, format="excel")
    assert [table["name"] for table in found["tables"]] == ["a__b__c__Plan_v2_Q1_2026", "a__b__c__Plan_v2_Titled"]
    assert found["findings"] == []
    assert list(tables(sheaf, "--sheet", "t*", "--apply", format="excel")) == ["a__b__c__Plan_v2_Titled"]
    assert sheaf.refresh("a__b__c__Plan_v2_Titled")["rows"] == 1


def test_the_output_is_yaml_for_apply_with_types_as_comments(sheaf, inbox):
    inbox({"${HOME} {today}: #1/a.csv": 'id;"qtà\npath: x"\n1;2,5\n'.encode("cp1252")})
    flags = ("--encoding", "windows-1252", "--decimal-separator", ",", "--origin-columns", "_row", "--into", "Ops")
    out = sheaf.run("discover", "inbox", "--format", "csv", *flags).out
    assert "#   id: int64" in out and r"#   qtà\npath: x: float64" in out
    assert yaml.safe_load(out)["datasources"] == [
        {
            "name": "Ops/HOME_today_1",
            "connection": "inbox",
            "path": "$${{HOME}} {{today}}: #1/*",
            "format": "csv",
            "encoding": "windows-1252",
            "decimal_separator": ",",
            "origin_columns": ["_row", "_file_name", "_file_id"],
        }
    ]
    assert not sheaf.run("datasource", "list", "--json").out
    sheaf.run("apply", "-", stdin=out)
    assert sheaf.refresh("HOME_today_1")["rows"] == 1


def test_colliding_names_get_a_suffix_that_stays(sheaf, inbox):
    inbox({"a b/1.csv": CSV, "a-b/1.csv": CSV, "c d/1.csv": CSV})

    def names(*flags):
        return {table["datasource"]["path"]: name for name, table in tables(sheaf, *flags).items()}

    first = names()
    assert len(set(first.values())) == 3 and first["a b/*"].startswith("a_b_") and first["c d/*"] == "c_d"
    inbox({"a  b/1.csv": CSV})
    assert names("--apply").items() > first.items()
    inbox({"c-d/1.csv": CSV})
    last = names("--apply")
    assert last.items() > first.items() and last["c-d/*"].startswith("c_d_")


def test_unreadable_and_oversized_files_are_reported(sheaf, inbox):
    inbox({"t/big.csv": CSV + "2,Bo\n" * 100, "t/latin.csv": b"n\n\xe8\n", "t/ok.csv": CSV, "u/a.csv": b"n\n\xe8\n"})
    inbox({"bad.xlsx": "<html>", "what?/a.csv": CSV})
    os.utime(sheaf.folder / "Drop box/t/big.csv", (0, 0))
    found = report(sheaf, "--sample-files", "2", env={"LIMITS__MAX_FILE_BYTES": "100"})
    problems = {one["file"]: one["message"] for one in found["findings"]}
    assert [table["name"] for table in found["tables"]] == ["t"]
    assert sorted(problems) == ["t/big.csv", "t/latin.csv", "u/a.csv", "what?/a.csv"]
    assert "LIMITS__MAX_FILE_BYTES" in problems["t/big.csv"]
    assert [one["code"] for one in report(sheaf, format="excel")["findings"]] == ["file_unreadable", "no_tables"]


def test_files_that_share_no_column_are_proposed_apart(sheaf, inbox):
    orders = {f"shop/orders_2026-0{month}.csv": f"order,qty\nK{month},3\n" for month in (1, 2)}
    prices = {f"shop/price_{town}.csv": f"item,eur\n{town},5\n" for town in ("bari", "roma")}
    inbox({"shop/customers.csv": "customer,town\nAda,Bari\n", **orders, **prices})
    found = tables(sheaf, "--apply")
    assert {name: table["datasource"]["path"] for name, table in found.items()} == {
        "shop__customers": "shop/customers.csv",
        "shop__orders": "shop/orders_*.csv",
        "shop__price": "shop/price_*.csv",
    }
    assert [sheaf.refresh(name)["rows"] for name in found] == [1, 2, 2]
    assert [table["state"] for table in tables(sheaf).values()] == ["known"] * 3


def test_the_newest_files_are_the_sample(sheaf, graph):
    for day in range(1, 8):
        graph.library.put(f"t/{9 - day}.csv", f"id,c{day}\n1,1\n", dt.datetime(2026, 1, day))
    sheaf.apply([graph.connection()])
    assert list(types(tables(sheaf, connection="sharepoint")["t"])) == ["id", "c3", "c4", "c5", "c6", "c7"]
    assert len(graph.seen("download")) == 5
    assert list(types(tables(sheaf, "--sample-files", "1", connection="sharepoint")["t"])) == ["id", "c7"]


@pytest.mark.parametrize(("format", "name"), [("csv", "t"), ("excel", "t_Sheet1")])
def test_rows_are_sampled_but_a_refresh_reads_them_all(sheaf, inbox, format, name):
    inbox({"t/a.csv": "Title\nn\n1\n2\n2.5\n", "t.xlsx": xlsx([["Title"], ["n"], [1], [2], [2.5]])})
    assert types(tables(sheaf, "--header", "2", "--sample-rows", "3", format=format)[name]) == {"n": "float64"}
    assert types(tables(sheaf, "--header", "2", "--sample-rows", "2", "--apply", format=format)[name]) == {"n": "int64"}
    sheaf.refresh(name)
    assert sheaf.table(name)["n"].to_pylist() == [1, 2, 2.5]


@pytest.mark.parametrize(("width", "downloads"), [(10, 1), (600, 2)])
def test_only_the_start_of_a_large_csv_file_is_downloaded(sheaf, graph, width, downloads):
    row = f'1,"{"é" * (width // 2)}"\n'.encode()
    file = graph.library.put("t/a.csv", "x")
    file.content = b"n,note\n" + row * (48_000_000 // len(row))
    file.size = len(file.content)
    graph.fault("download", cut=0.9, times=None)  # A whole download would never succeed.
    sheaf.apply([graph.connection()])
    assert types(tables(sheaf, connection="sharepoint")["t"]) == {"n": "int64", "note": "text"}
    assert len(graph.seen("download")) == downloads


def test_a_large_sheet_is_not_unpacked_to_its_end(sheaf, inbox):
    inbox({"a.xlsx": xlsx([["n"], *([n] for n in range(40_000))])})
    # The sheet's own XML ends in damage that only a reader who gets there can meet.
    path = sheaf.folder / "Drop box/a.xlsx"
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as whole, zipfile.ZipFile(path, "w") as cut:
        for name in whole.namelist():
            cut.writestr(name, whole.read(name)[: -500 if "sheet1" in name else None])
    assert list(tables(sheaf, "--sample-rows", "100", "--apply", format="excel")) == ["a_Sheet1"]
    sheaf.refresh("a_Sheet1", status=1)


def test_a_second_run_says_what_is_new_changed_and_stale(sheaf, inbox):
    inbox({f"{name}/1.csv": CSV for name in ("same", "wider", "gone", "x/elsewhere")})
    sheaf.run("discover", "inbox", "--format", "csv", "--apply")
    sheaf.run("datasource", "edit", "same", "--rename", "name=who")
    sheaf.run("datasource", "move", "same", "Ops/kept")
    sheaf.run("refresh", "--all")
    inbox({"wider/2.csv": "ID,name,email\n2,Bo,b@x.example\n", "fresh/1.csv": CSV})
    (sheaf.folder / "Drop box/gone/1.csv").unlink()
    assert not report(sheaf, "--path", "x")["stale"]
    assert not report(sheaf, format="excel")["stale"]
    assert "wider has new columns" in sheaf.run("discover", "inbox", "--format", "csv").err
    found = report(sheaf, "--apply")
    states = {table["name"]: (table["state"], *table["new_columns"]) for table in found["tables"]}
    assert states == {
        "fresh": ("new",),
        "Ops/kept": ("known",),
        "wider": ("changed", "email"),
        "x__elsewhere": ("known",),
    }
    assert found["stale"] == ["gone"]
    assert [change["status"] for change in found["changes"]] == ["created", "unchanged", "unchanged", "unchanged"]
    assert sheaf.table("gone").num_rows == 1


def test_a_lost_workbook_or_sheet_is_stale_and_a_broken_one_is_not(sheaf, inbox):
    inbox(
        {"a.xlsx": xlsx({"S": ROWS, "T": ROWS, "U": ROWS}), "d/b.xlsx": xlsx({"S": ROWS}), "c.xlsx": xlsx({"S": ROWS})}
    )
    report(sheaf, "--apply", format="excel")
    inbox({"a.xlsx": xlsx({"S": ROWS, "U": []}), "c.xlsx": "broken"})
    (sheaf.folder / "Drop box/d").rename(sheaf.folder / "away")
    assert report(sheaf, format="excel")["stale"] == ["a_T", "a_U", "d__b_S"]


def test_a_listing_that_fails_proposes_nothing(sheaf, graph):
    graph.library.put("a/1.csv", CSV)
    graph.library.put("b/1.csv", CSV)
    graph.fault("children", "^b$", status=500, times=None)
    sheaf.apply([graph.connection()])
    sheaf.run("discover", "sharepoint", "--format", "csv", "--apply", status=75, env={"HTTP__MAX_RETRIES": "0"})
    assert not sheaf.run("datasource", "list", "--json").out


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("", 2, "format is needed"),
        ("--format csv --sample-files 51", 2, "50"),
        ("--format csv --sample-rows 0", 2, "sample_rows"),
        ("--format csv --pattern a/*.csv", 2, "file names alone"),
        ("--format csv --encoding nonsense", 2, "no known encoding"),
        ("--format csv --path ..", 1, "reaches no folder"),
    ],
)
def test_wrong_requests(sheaf, inbox, flags, status, words):
    assert words in sheaf.run("discover", "inbox", *flags.split(), status=status).err


def test_google_gives_a_datasource_a_tab(sheaf, google):
    book = google.add_spreadsheet("Targets 2026")
    agents = book.add_tab("By agent", ROWS)
    book.add_tab("Empty", [])
    other = google.add_spreadsheet("Prices")
    other.add_tab("List", ROWS)
    sheaf.apply([google.connection("google")])
    options = {"connection": "google", "format": None}
    assert list(tables(sheaf, "--pattern", "pri*", **options)) == ["Prices_List"]
    assert list(tables(sheaf, "--path", book.id, **options)) == ["Targets_2026_By_agent"]
    assert types(tables(sheaf, "--apply", **options)["Prices_List"]) == {"id": "int64", "amount": "float64"}
    assert [run["rows"] for run in sheaf.run("refresh", "--all", "--json").lines] == [1, 1]
    agents.title = "Agents"
    other.unshare(google.account)
    found = report(sheaf, **options)
    assert [(table["name"], table["state"]) for table in found["tables"]] == [("Targets_2026_By_agent", "known")]
    assert found["stale"] == ["Prices_List"]
