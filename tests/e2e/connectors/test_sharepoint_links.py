"""Each form of address that a person can paste as a SharePoint connection's url."""

import re
from urllib.parse import quote

import pytest
from microsoft_users import escaped, login, view_link

FOLDER = "Q-1 #2 50%/Città+Co"
PATH = f"/teams/Ops/Nord/Lager Dokumente/{FOLDER}"
HOST = "https://acme.sharepoint.com"
VIEW = f"{HOST}/teams/Ops/Nord/Lager%20Dokumente/Forms"


def stock(library, folder=FOLDER):
    library.put(f"{folder}/Stock/2026/a.csv", "n\n1\n")
    library.put("Stock/2026/a.csv", "n\n-1\n")
    return library[folder]


def declare(sheaf, connection):
    sheaf.apply([connection], [{"name": "t", "connection": "sharepoint", "path": "stock/2026/*.csv"}])
    if connection.get("auth") == "user":
        login(sheaf)


def check_reads_the_folder(sheaf, connection):
    declare(sheaf, connection)
    sheaf.refresh("t")
    assert sheaf.table("t").select(["n", "_file"]).to_pylist() == [{"n": 1, "_file": "Stock/2026/a.csv"}]


def diagnosis(sheaf, connection):
    declare(sheaf, connection)
    result = sheaf.run("connection", "test", "sharepoint", status=None)
    assert result.status in (1, 2)
    return result.printed


@pytest.mark.parametrize("harsh", [False, True])
@pytest.mark.parametrize(
    "url",
    [
        HOST + quote(PATH),
        f"{VIEW}/AllItems.aspx?id={escaped(PATH)}&viewid=1",
        f"{VIEW}/By%20depot.aspx?RootFolder={re.sub('%..', lambda m: m[0].lower(), escaped(PATH))}&FolderCTID=0x01",
        f"{HOST}/:f:/r{quote(PATH)}?csf=1&web=1&e=a1",
    ],
)
def test_a_folders_address(sheaf, graph, url, harsh):
    graph.switches.site_ignores_extra_path = harsh
    graph.switches.encode_parent_path = not harsh
    graph.switches.page_size = 1
    stock(graph.add_site("teams/Ops").add_subsite("Nord").add_library("Lager", "Lager Dokumente"))
    check_reads_the_folder(sheaf, graph.connection(url=url))


@pytest.mark.parametrize("ending", ["", "/Forms/AllItems.aspx"])
def test_a_librarys_address(sheaf, graph, ending):
    library = graph.add_site("", "acmeeur.sharepoint.com").add_library("Archive")
    library.put("Stock/2026/a.csv", "n\n1\n")
    check_reads_the_folder(sheaf, graph.connection(url=library.url + ending))


@pytest.mark.parametrize("by_path", [True, False])
@pytest.mark.parametrize("page", ["personal/ida_acme_example/_layouts/15/onedrive.aspx", "my"])
def test_a_folder_in_onedrive_for_business(sheaf, graph, page, by_path):
    graph.switches.personal_site_by_path = by_path
    site = graph.add_onedrive()
    stock(site.library)
    url = f"https://{site.host}/{page}?id={escaped(f'/{site.path}/Documents/{FOLDER}')}"
    check_reads_the_folder(sheaf, graph.user_connection(url=url))


def test_a_whole_onedrive_that_is_not_found_as_a_site(sheaf, graph):
    graph.switches.personal_site_by_path = False
    site = graph.add_onedrive()
    site.library.put("Stock/2026/a.csv", "n\n1\n")
    check_reads_the_folder(sheaf, graph.user_connection(url=site.url))


def test_a_user_who_was_given_only_the_folder(sheaf, graph):
    graph.site.revoke(graph.user)
    stock(graph.library).shared_with.add(graph.user)
    check_reads_the_folder(sheaf, graph.user_connection(url=view_link(graph.library, FOLDER)))


@pytest.mark.parametrize("is_member", [True, False])
def test_a_sharing_link_is_redeemed_only_by_who_has_no_other_access(sheaf, graph, is_member):
    folder = stock(graph.library)
    if not is_member:
        graph.site.revoke(graph.user)
    check_reads_the_folder(sheaf, graph.user_connection(url=graph.share(folder)))
    assert bool(folder.shared_with) != is_member


def test_an_application_follows_a_sharing_link_or_is_told_the_way_round(sheaf, graph):
    connection = graph.connection(url=graph.share(stock(graph.library)))
    check_reads_the_folder(sheaf, connection)
    graph.switches.shares_for_applications = False
    report = diagnosis(sheaf, connection)
    assert "Open the link in a browser" in report and connection["url"] not in report


@pytest.mark.parametrize("as_guest_of_folder", [False, True])
def test_paths_cannot_leave_the_folder(sheaf, graph, as_guest_of_folder):
    folder = stock(graph.library, "In")
    graph.library.put("In/Stock/2026/b.csv", "n\n2\n")
    graph.site.revoke(graph.user)
    declare(sheaf, (graph.user_connection if as_guest_of_folder else graph.connection)(url=graph.share(folder)))
    assert sheaf.refresh("t")["rows"] == 2
    graph.library.move("In/Stock/2026/b.csv", "Stock/2026/b.csv")
    assert sheaf.refresh("t")["rows"] == 1
    sheaf.run("connection", "browse", "sharepoint", "../Stock", status=1)
    assert [item["path"] for item in sheaf.run("connection", "browse", "sharepoint", "--json").lines] == ["Stock"]


def test_a_file_that_a_listing_misses_is_found_again_below_the_folder(sheaf, graph):
    stock(graph.library)
    missed = graph.library.put(f"{FOLDER}/Stock/2026/b.csv", "n\n2\n")
    declare(sheaf, graph.connection(url=view_link(graph.library, FOLDER)))
    sheaf.refresh("t")
    missed.unlisted = True
    assert sheaf.refresh("t")["status"] == "unchanged"


@pytest.mark.parametrize("starts_at", ["", "Q-1 #2 50%"])
def test_browsing_follows_a_link_only_within_the_connection(sheaf, graph, starts_at):
    library = graph.library
    folder = stock(library)
    declare(sheaf, graph.connection(url=f"{library.url}/{quote(starts_at)}"))
    inner = f"{FOLDER.removeprefix(starts_at).lstrip('/')}/Stock"

    def browse(link, status=0):
        result = sheaf.run("connection", "browse", "sharepoint", link, "--json", status=status)
        return result.out if status else [entry["path"] for entry in result.lines]

    for link in (view_link(library, FOLDER), f"{library.url}/{quote(FOLDER)}", graph.share(folder)):
        assert browse(link) == [inner]
    assert browse(f"{library.url}/{quote(FOLDER)}/Stock/2026/a.csv") == [f"{inner}/2026/a.csv"]

    other = library.site.add_library("Archive")
    outside = [graph.share(stock(other)), view_link(other, FOLDER), f"{library.url}2/{quote(FOLDER)}"]
    if starts_at:
        outside += [graph.share(library["Stock"]), f"{library.url}/{quote(starts_at)}/../Stock"]
    for link in outside:
        assert "leads to nothing that this connection reaches" in browse(link, status=1)


def test_what_is_no_folder_is_named(sheaf, graph):
    file = graph.library.put("notes.txt", "x")
    gone = graph.share(graph.library.make_folder("Gone"))
    graph.library.delete("Gone")
    for settings, words in [
        ({"url": view_link(graph.library, "notes.txt")}, "single file"),
        ({"url": view_link(graph.library, "Gone")}, 'has no folder "Gone"'),
        ({"url": gone}, "leads nowhere"),
        ({"url": f"{graph.site.url}/Documents/Stock"}, 'are at "Shared Documents"'),
        ({"url": graph.library.url, "library": "Archive"}, 'url is in the library "Documents"'),
        ({"url": "https://acme.sharepoint.us/sites/Operations"}, "SHAREPOINT__GRAPH_BASE"),
    ]:
        assert words in diagnosis(sheaf, graph.connection(**settings))
    for url, words in [
        (graph.share(file), "single file"),
        ("https://1drv.ms/f/s!Ab", "personal OneDrive"),
        ("https://sharepoint.acme.example/sites/Ops", "on-premises"),
    ]:
        assert words in sheaf.apply([graph.connection(url=url)], status=2).err
