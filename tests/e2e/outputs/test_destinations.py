"""What every type of destination must do. To add one, give `place` a class with the methods of FilePlace."""

import csv
import io

import psycopg
import pytest
from delta_tables import DeltaPlace
from program import INBOX
from refreshing import deliver
from store_files import files_in

IN_FIRST_RELEASE = ["folder", "sftp", "s3", "sharepoint", "postgres"]


class FilePlace:
    def __init__(self, files):
        self.files = files
        self.connection = files.connection | {"allow_write": True}
        self.item = {"connection": "store", "path": "out/t.csv"}

    def numbers(self):
        return [int(row["n"]) for row in csv.DictReader(io.StringIO(self.files.get("out/t.csv").decode()))]

    def make_by_hand(self):
        self.files.put("out/t.csv", "n\n99\n")

    def edit_by_hand(self):
        """The size stays the same."""
        header, row = self.files.get("out/t.csv").split(b"\n", 1)
        self.files.put("out/t.csv", header + b"\n9" + row[1:])

    def delete(self):
        self.files.delete("out/t.csv")


class TablePlace:
    def __init__(self, postgres):
        database = postgres.new_database()
        self.url = postgres.url(database)
        self.connection = postgres.connection("store", database)
        self.item = {"connection": "store", "table": "t"}

    def execute(self, sql):
        with psycopg.connect(self.url) as db:
            cursor = db.execute(sql)
            return cursor.description and cursor.fetchall()

    def numbers(self):
        return [n for (n,) in self.execute("SELECT n FROM t")]

    def make_by_hand(self):
        self.execute("CREATE TABLE t AS SELECT 99 AS n")

    def edit_by_hand(self):
        self.execute("UPDATE t SET n = 9")

    def delete(self):
        self.execute("DROP TABLE t")


@pytest.fixture(params=[*IN_FIRST_RELEASE, "delta-folder", "delta-s3"])
def place(request):
    if request.param.startswith("delta-"):
        return DeltaPlace(request.param.removeprefix("delta-"), request)
    if request.param == "postgres":
        return TablePlace(request.getfixturevalue("postgres"))
    if request.param == "sharepoint":
        graph = request.getfixturevalue("graph")
        graph.site.grant(graph.app, "write")
    return FilePlace(files_in(request.param, request))


def declare(sheaf, place, name="t", status=0, **keys):
    datasource = {"name": name, "connection": "inbox", "path": "*.csv", "destinations": [place.item | keys]}
    return sheaf.apply([INBOX, place.connection], [datasource], status=status)


def test_each_version_arrives_once_and_the_place_has_one_writer(sheaf, place):
    declare(sheaf, place)
    assert (deliver(sheaf, 1), place.numbers()) == (("succeeded",), [1])
    assert deliver(sheaf) == ("unchanged",)
    assert (deliver(sheaf, 2), place.numbers()) == (("succeeded",), [2])
    assert deliver(sheaf, None, "--full") == ("succeeded",)
    sheaf.run("rollback", "t", "1")
    assert place.numbers() == [1]
    assert "also one of t" in declare(sheaf, place, name="other", status=1).err


def test_what_someone_else_made_is_replaced_only_when_asked(sheaf, place):
    place.make_by_hand()
    declare(sheaf, place)
    assert deliver(sheaf, 1, status=1) in [("failed", "foreign_file"), ("failed", "foreign_table")]
    assert (deliver(sheaf, None, "--full", status=1)[0], place.numbers()) == ("failed", [99])
    declare(sheaf, place, overwrite=True)
    assert (deliver(sheaf), place.numbers()) == (("succeeded",), [1])
    # It is the datasource's own from then on.
    declare(sheaf, place)
    assert (deliver(sheaf, 2), place.numbers()) == (("succeeded",), [2])


def test_what_was_deleted_or_edited_is_noticed_without_a_new_version(sheaf, place):
    declare(sheaf, place, overwrite=True)
    deliver(sheaf, 1)
    for damage in (place.delete, place.edit_by_hand):
        damage()
        assert (deliver(sheaf), place.numbers()) == (("succeeded", "destination_changed"), [1])
        assert deliver(sheaf) == ("unchanged",)


def forget_marks(sheaf):
    """Leaves in the catalog only what 0.1.0 recorded of a delivery."""
    sheaf.ask("DELETE FROM delivery_marks")


@pytest.mark.parametrize("place", IN_FIRST_RELEASE, indirect=True)
def test_a_delivery_of_the_first_release_carries_on(sheaf, place):
    declare(sheaf, place)
    deliver(sheaf, 1)
    forget_marks(sheaf)
    assert deliver(sheaf) == ("unchanged",)
    forget_marks(sheaf)
    assert (deliver(sheaf, 2), place.numbers()) == (("succeeded",), [2])


@pytest.mark.parametrize("has_marks", [True, False])
def test_a_restored_copy_delivers_only_once_resumed_and_refreshed(sheaf, place, has_marks):
    declare(sheaf, place)
    deliver(sheaf, 1)
    if not has_marks:
        forget_marks(sheaf)
    sheaf.run("backup", "backup", "--with-key")
    deliver(sheaf, 2)
    copy = ("--home", "copy")
    # Several machines keep their key in a variable, which no backup holds.
    key = ("--key-file", sheaf.write("old.key", sheaf.key())) if sheaf.services else ()
    sheaf.run("restore", "backup", *copy, *key)
    (sheaf.folder / "inbox/a.csv").unlink()
    assert deliver(sheaf, None, *copy, status=1) == ("refused", "restore_not_resumed")
    assert "waiting after the restore" in sheaf.run("rollback", "t", "1", *copy).out
    sheaf.run("resume", *copy)
    assert (deliver(sheaf, None, *copy, status=1), place.numbers()) == (("refused", "restored_version"), [2])
    assert (deliver(sheaf, 3, *copy), place.numbers()) == (("succeeded",), [3])
    # The original, if it still runs, does not take that for its own delivery.
    assert deliver(sheaf, 2, status=None)[0] != "unchanged"
