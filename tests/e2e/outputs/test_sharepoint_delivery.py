"""SharePoint as a destination."""

import random

import pytest
from microsoft_users import login, view_link, watch_for_secrets
from program import INBOX
from simulators.graph.accounts import READ_SCOPES

PATH = "crm/users #1/part.csv"
WRITES = ("upload", "upload_session", "upload_part", "create_folder", "move", "delete")


@pytest.fixture(autouse=True)
def no_secret_shows(sheaf, graph):
    graph.site.grant(graph.app, "write")
    graph.site.grant(graph.user, "write")
    sheaf.write("inbox/a.csv", "n\n1\n")
    sheaf.env["HTTP__MAX_WAIT_SECONDS"] = "0"
    check = watch_for_secrets(sheaf, graph)
    yield
    check()


def declare(sheaf, connection, path=PATH, **options):
    """With `overwrite`, since most tests start from a file that is there."""
    destination = {"connection": "sharepoint", "path": path, "overwrite": True}
    datasource = {"name": "t", "connection": "inbox", "path": "a.csv", "destinations": [destination]}
    return sheaf.apply([INBOX, connection], [datasource], **options)


def exported(sheaf):
    return sheaf.run("export", "t", "--to", "csv").out.encode()


def writes(graph):
    return [request for request in graph.requests if request.kind in WRITES]


def make_large(sheaf):
    """Three parts of an upload."""
    chance = random.Random(1)
    sheaf.write("inbox/a.csv", "n\n" + "".join(f"x{chance.randbytes(500).hex()}\n" for _ in range(11_000)))


@pytest.mark.parametrize("auth", ["secret", "user"])
def test_delivered_files_are_found_again(sheaf, graph, auth):
    graph.library.make_folder("Out")
    make = graph.user_connection if auth == "user" else graph.connection
    declare(sheaf, make(url=view_link(graph.library, "Out"), allow_write=True))
    if auth == "user":
        login(sheaf)
    sheaf.refresh("t")
    assert graph.library.files() == {f"Out/{PATH}": exported(sheaf)}
    graph.library.put("Out/_sheaf_staging/left/over.csv", "n\n9\n")
    flags = ("--format", "csv", "--apply", "--json")
    assert [table["name"] for table in sheaf.run("discover", "sharepoint", *flags).json["tables"]] == ["crm__users_1"]
    sheaf.refresh("crm__users_1")
    assert sheaf.table("crm__users_1").select(["n", "source_file", "_file"]).to_pylist() == [
        {"n": 1, "source_file": "a.csv", "_file": PATH}
    ]


def test_a_connection_without_allow_write_neither_writes_nor_asks_to(sheaf, graph):
    assert "allow_write" in declare(sheaf, graph.user_connection(), status=None).err
    declare(sheaf, graph.user_connection(allow_write=True))
    sheaf.apply([graph.user_connection()])
    graph.app.scopes = READ_SCOPES
    login(sheaf)
    sheaf.run("connection", "test", "sharepoint")
    assert "not_writable" in sheaf.run("refresh", "t", "--json", status=1).out
    assert not writes(graph)
    assert not [request for request in graph.requests if b"Write" in request.target.encode() + request.body]


@pytest.mark.parametrize("move_replaces", [True, False])
def test_a_file_is_staged_and_then_replaces_the_old_one(sheaf, graph, move_replaces):
    graph.switches.move_replaces = move_replaces
    graph.library.put(PATH, "old")
    states = []
    graph.fault("move", before=lambda: states.append(graph.library.files()))
    declare(sheaf, graph.connection(allow_write=True))
    sheaf.refresh("t")
    assert states[0].pop(PATH) == b"old"
    assert [path.split("/")[0] for path in states[0]] == ["_sheaf_staging"]
    assert graph.library.files() == {PATH: exported(sheaf)}


def test_a_failed_swap_puts_the_old_file_back(sheaf, graph):
    graph.switches.move_replaces = False
    graph.library.put(PATH, "old")
    graph.fault("move", skip=2, status=400)
    declare(sheaf, graph.connection(allow_write=True))
    sheaf.refresh("t", status=1)
    assert graph.library.files() == {PATH: b"old"}


@pytest.mark.parametrize("lost_reply", [None, 0, 2])
def test_a_large_file_goes_in_parts(sheaf, graph, lost_reply):
    make_large(sheaf)
    if lost_reply is not None:
        graph.fault("upload_part", skip=lost_reply, cut=0.5)
        graph.fault("create_folder", cut=0.5)
        graph.fault("move", cut=0.5)
    declare(sheaf, graph.connection(allow_write=True))
    sheaf.refresh("t")
    assert graph.library.files() == {PATH: exported(sheaf)}
    assert len([part for part in graph.seen("upload_part") if part.body and part.status < 300]) == 3


def test_files_are_delivered_and_read_without_pre_authenticated_addresses(sheaf, graph):
    make_large(sheaf)
    graph.switches.pre_authentication = False
    declare(sheaf, graph.connection(allow_write=True))
    sheaf.refresh("t")
    assert graph.library.files() == {PATH: exported(sheaf)}
    graph.library.put("in.csv", "n\n7\n")
    sheaf.apply([], [{"name": "in", "connection": "sharepoint", "path": "in.csv"}])
    assert (sheaf.refresh("in")["rows"], graph.seen("download")) == (1, [])


@pytest.mark.parametrize("loses_replies", [False, True])
def test_a_file_is_checked_in_where_the_library_requires_it(sheaf, graph, loses_replies):
    graph.library.requires_check_out = True
    graph.library.put(PATH, "old")
    declare(sheaf, graph.connection(allow_write=True))
    graph.fault("check_in", status=400)
    assert "required column" in sheaf.run("refresh", "t", status=1).err
    assert [item.content for item in graph.library.root.walk() if item.kind == "file"] == [b"old"]
    if loses_replies:
        graph.fault("check_in", cut=0.5)
        graph.fault("check_out", cut=0.5)
    sheaf.refresh("t")
    assert graph.library.files() == {PATH: exported(sheaf)}
    assert not graph.library[PATH].checked_out_to_caller
    assert sheaf.refresh("t")["deliveries"][0]["status"] == "unchanged"


def test_a_failed_upload_is_cancelled(sheaf, graph):
    make_large(sheaf)
    graph.fault("upload_part", skip=1, status=400)
    declare(sheaf, graph.connection(allow_write=True))
    sheaf.refresh("t", status=1)
    assert (graph.library.files(), graph.open_uploads()) == ({}, 0)


def test_each_obstacle_is_named_and_the_next_run_makes_good(sheaf, graph):
    old = graph.library.put(PATH, "old")
    declare(sheaf, graph.connection(allow_write=True))

    def failure(status):
        out = sheaf.run("refresh", "t", "--json", status=status).out
        assert graph.library.files() == {PATH: b"old"}
        return out

    graph.site.grant(graph.app, "read")
    assert "role write" in failure(1)
    graph.site.grant(graph.app, "write")
    graph.library.full = True
    assert "no room left" in failure(1)
    graph.library.full, old.checked_out = False, True
    assert "file_locked" in failure(75)
    old.checked_out = False
    sheaf.refresh("t")
    assert graph.library.files() == {PATH: exported(sheaf)}


def test_a_folder_is_never_replaced(sheaf, graph):
    graph.library.put(f"{PATH}/keep.txt", "x")
    declare(sheaf, graph.connection(allow_write=True))
    assert "is in the way" in sheaf.run("refresh", "t", status=1).err
    assert not writes(graph)


def test_a_source_is_known_whether_or_not_a_connection_names_the_library(sheaf, graph):
    graph.library.put("Out/prices.csv", "price\n5\n")
    sheaf.apply([graph.connection("site")], [{"name": "prices", "connection": "site", "path": "Out/*.csv"}])
    declare(sheaf, graph.connection(url=view_link(graph.library, "Out"), allow_write=True), "prices.csv")
    assert "a file that prices reads" in sheaf.run("refresh", "t", status=1).err
    assert not writes(graph)
