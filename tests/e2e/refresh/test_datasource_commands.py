"""`datasource`, `export` and `path`."""

import openpyxl
import pytest
from program import read_parquet
from workbooks import xlsx

ADD = ["datasource", "add", "Tables/stock", "--connection", "inbox", "--path", "*.xlsx", "--sheet", "Count"]


def write_count(sheaf, name, *rows):
    sheaf.write(f"inbox/{name}.xlsx", xlsx({"Cover": [["x"]], "Count": [["code", "kg"], *rows]}))


@pytest.fixture(autouse=True)
def inbox(sheaf):
    write_count(sheaf, "modena", ["007", 1.5])
    write_count(sheaf, "napoli", ["=x", 2])
    sheaf.run("connection", "add", "inbox", "--type", "folder", "--root", "inbox")


def settings(sheaf):
    return sheaf.run("datasource", "show", "stock", "--json").json["settings"]


def test_a_dry_run_shows_files_sheets_and_typed_rows_and_saves_nothing(sheaf):
    shown = sheaf.run(*ADD, "--dry-run")
    assert shown.out.startswith("2 files:\n  modena.xlsx\n  napoli.xlsx\nSheets of the first file:\n  Cover\n  Count\n")
    assert "float64" in shown.out and "007" in shown.out
    assert "Nothing was saved" in shown.err
    report = sheaf.run(*ADD, "--dry-run", "--json").json
    assert [file["path"] for file in report["files"]] == ["modena.xlsx", "napoli.xlsx"]
    assert report["columns"][:2] == [{"name": "code", "type": "text"}, {"name": "kg", "type": "float64"}]
    assert [(row["code"], row["kg"]) for row in report["first_rows"]] == [("007", 1.5), ("=x", 2)]
    assert sheaf.run("datasource", "list", "--json").lines == []


def test_a_dry_run_that_cannot_read_still_shows_the_sheets(sheaf):
    result = sheaf.run(*ADD[:-1], "Cuont", "--dry-run", status=1)
    assert "  Count\n" in result.out
    assert "Cuont" in result.err


def test_show_and_list_follow_the_state(sheaf):
    sheaf.run(*ADD, "--column-descriptions", "kg=Net = gross less tare")
    assert "no table yet: run `sheaf refresh Tables/stock`" in sheaf.run("datasource", "show", "stock").out
    sheaf.refresh("stock")
    shown = sheaf.run("datasource", "show", "stock").out
    assert all(
        part in shown for part in ("sheet: Count", "Version 1 has 2 rows", "float64    Net = gross less tare", "007")
    )
    assert sheaf.run("datasource", "list").out.splitlines()[1].split()[:6] == [
        "Tables/stock",
        "inbox",
        "healthy",
        "succeeded",
        "1",
        "2",
    ]

    sheaf.write("inbox/broken.xlsx", "")
    sheaf.refresh("stock", status=1)
    state = sheaf.run("datasource", "show", "stock", "--json").json
    assert (state["status"], state["version"], state["rows"], len(state["first_rows"])) == ("failed", 1, 2, 2)
    assert state["findings"][0]["file"] == "broken.xlsx"


def test_show_counts_the_findings_that_are_no_longer_new(sheaf):
    write_count(sheaf, "napoli", [1, 2], ["b", 3], ["c", 4])
    sheaf.run(*ADD)
    sheaf.refresh("stock")
    assert "warning: napoli.xlsx" in sheaf.run("datasource", "show", "stock").err
    sheaf.refresh("stock")
    assert "1 finding known from earlier runs" in sheaf.run("datasource", "show", "stock").out


def test_edit_changes_only_what_it_is_given(sheaf):
    sheaf.run(*ADD, "--column-types", "code=text", "--null-values", "NA", "--date-order", "dmy")
    edit = ["datasource", "edit", "stock"]
    changed = sheaf.run(
        *edit, "--column-types", "kg=text", "--null-values", "-", "--unset", "date-order", "--json"
    ).json
    assert sorted(changed["changed"]) == ["column_types", "date_order", "null_values"]
    now = settings(sheaf)
    assert (now["column_types"], now["null_values"], now["sheet"]) == ({"code": "text", "kg": "text"}, ["-"], "Count")
    assert "date_order" not in now
    sheaf.run(*edit, "--column-types", "code=")
    assert settings(sheaf)["column_types"] == {"kg": "text"}
    assert "unchanged" in sheaf.run(*edit, "--null-values", "-").out
    assert 'Did you mean "header"?' in sheaf.run(*edit, "--unset", "heder", status=2).err


def test_edit_needs_repoint_for_the_source(sheaf):
    sheaf.run(*ADD)
    assert "--repoint" in sheaf.run("datasource", "edit", "stock", "--sheet", "Cover", status=1).err
    assert settings(sheaf)["sheet"] == "Count"
    sheaf.run("datasource", "edit", "stock", "--sheet", "Cover", "--repoint")
    assert settings(sheaf)["sheet"] == "Cover"


def test_a_name_is_not_taken_twice(sheaf):
    sheaf.run(*ADD)
    assert "already a datasource" in sheaf.run(*ADD, status=1).err
    sheaf.run("datasource", "add", "other", *ADD[3:])
    assert "Tables/stock" in sheaf.run("datasource", "move", "other", "tables/STOCK", status=1).err


@pytest.mark.both_forms
def test_move_keeps_the_table_and_remove_deletes_it(sheaf):
    sheaf.run(*ADD)
    sheaf.refresh("stock")
    path = sheaf.path("stock")
    assert sheaf.run("datasource", "move", "stock", "Archive/2026/").out == "datasource Archive/2026/stock: moved\n"
    sheaf.run("datasource", "move", "Archive/2026/stock", "counts")
    assert sheaf.run("path", "counts", "--json").json == {"path": str(path)}
    sheaf.run("datasource", "remove", "counts", "--yes")
    assert not path.exists()
    assert (sheaf.folder / "inbox/modena.xlsx").exists()


@pytest.mark.embedded
def test_export_does_not_overwrite_a_snapshot(sheaf):
    sheaf.run(*ADD)
    sheaf.refresh("stock")
    assert "sheaf rollback" in sheaf.run("export", "stock", "--version", "1", "-o", sheaf.path("stock"), status=2).err


def test_export_in_each_format_and_version(sheaf):
    sheaf.run(*ADD)
    assert "refresh" in sheaf.run("export", "stock", "-o", "early.csv", status=1).err
    assert not (sheaf.folder / "early.csv").exists()
    sheaf.refresh("stock")
    write_count(sheaf, "roma", ["r", 3])
    sheaf.refresh("stock")

    def codes(*flags):
        return [line.split(",")[0] for line in sheaf.run("export", "stock", *flags).out.splitlines()[1:]]

    assert codes() == ["007", "'=x", "r"]
    assert codes("--version", "1", "--raw") == ["007", "=x"]
    assert "version" in sheaf.run("export", "stock", "--version", "3", status=1).err
    report = sheaf.run("export", "stock", "-o", "out.parquet", "--json").json
    assert (report["datasource"], report["version"], report["rows"]) == ("Tables/stock", 2, 3)
    assert read_parquet(sheaf.folder / "out.parquet").equals(sheaf.table("stock"))
    sheaf.run("export", "stock", "-o", "out.xlsx")
    assert [row[:2] for row in openpyxl.load_workbook(sheaf.folder / "out.xlsx").active.values][1] == ("007", 1.5)
    assert sheaf.run("export", "stock", "--to", "jsonl").lines[2]["_file"] == "roma.xlsx"


def test_without_a_terminal_a_table_is_removed_only_with_yes(sheaf, stock):
    stock.set(mode="append")
    stock.put("a.csv", "A,1")
    stock.refresh()
    assert "--yes" in sheaf.run("datasource", "remove", "stock", stdin="y\n", status=1).err
    assert stock.rows("code") == [("A",)]
    sheaf.run("datasource", "remove", "stock", "--yes")
    assert sheaf.run("datasource", "list", "--json").lines == []
