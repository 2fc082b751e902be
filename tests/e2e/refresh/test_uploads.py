"""Datasources that are sent their file."""

import pytest
from program import rows_of
from refreshing import codes


def upload(sheaf, content, *flags, name="Finance/budget", file="budget.csv", **options):
    return sheaf.run("upload", name, sheaf.write(file, content), "--json", *flags, **options).json


def test_each_new_file_makes_a_version_and_only_the_last_is_kept(sheaf):
    assert upload(sheaf, "item,eur\nrent,10\n")["version"] == 1
    assert upload(sheaf, "item,eur\nrent,10\n")["status"] == "unchanged"
    report = upload(sheaf, "item,eur\nrent,12\n", name="budget", file="q{2}*.csv")
    assert (report["datasource"], report["version"], codes(report)) == ("Finance/budget", 2, [])
    assert rows_of(sheaf.table("budget"), "item", "eur", "_file") == [("rent", 12, "q{2}*.csv")]
    (folder,) = (sheaf.storage() / "datasources").iterdir()
    assert len(list(folder.glob("upload-*"))) == 1
    assert "(upload)" in sheaf.run("datasource", "list").out


def test_a_bad_file_leaves_the_table_and_a_setting_can_cure_it(sheaf):
    upload(sheaf, "item,eur\nrent,10\n", "--column-types", "eur=int64")
    report = upload(sheaf, "item,eur\nrent,tbc\n", status=1)
    assert (report["findings"][0]["file"], report["findings"][0]["cell"]) == ("budget.csv", "B2")
    assert rows_of(sheaf.table("budget"), "eur") == [(10,)]
    (sheaf.folder / "budget.csv").unlink()
    sheaf.run("datasource", "edit", "budget", "--null-values", "tbc")
    assert sheaf.refresh("budget")["version"] == 2
    assert rows_of(sheaf.table("budget"), "item", "eur") == [("rent", None)]


def test_an_append_mode_gathers_the_files(sheaf):
    upload(sheaf, "item,eur\nrent,10\nheat,3\n", "--mode", "append_by_key", "--keys", "item", file="january.csv")
    upload(sheaf, "item,eur\nrent,12\n", file="february.csv")
    assert sorted(rows_of(sheaf.table("budget"), "item", "eur", "_file")) == [
        ("heat", 3, "january.csv"),
        ("rent", 12, "february.csv"),
    ]


def test_a_dump_carries_the_settings_and_not_the_file(sheaf):
    upload(sheaf, "item\nrent\n", "--description", "This year's")
    dump = sheaf.write("dump.yaml", sheaf.run("dump").out)
    assert "unchanged" in sheaf.run("apply", dump).out
    sheaf.use_home("other")
    sheaf.run("apply", dump)
    assert codes(sheaf.refresh("budget", status=1)) == ["no_upload"]
    assert upload(sheaf, "item\nrent\n")["version"] == 1


def test_a_refused_upload_keeps_nothing(sheaf, stock):
    stock.set()
    assert codes(upload(sheaf, "a\n1\n", name="stock", status=1)) == ["not_an_upload"]
    report = upload(sheaf, "a\n" + "1\n" * 50, env={"LIMITS__MAX_FILE_BYTES": "100"}, status=1)
    assert "LIMITS__MAX_FILE_BYTES" in str(report)
    upload(sheaf, "a\n1\n", "--mode", "append_by_key", status=2)
    assert [one["name"] for one in sheaf.run("datasource", "list", "--json").lines] == ["stock"]


@pytest.mark.parametrize("flags", [["--schedule", "0 7 * * *"], ["--path", "*.csv"], ["--sql", "SELECT 1"]])
def test_an_upload_takes_no_other_source_and_no_schedule(sheaf, flags):
    refusal = sheaf.run("datasource", "add", "budget", "--upload", *flags, status=2).err
    assert f"{flags[0][2:]} does not apply to an upload" in refusal
