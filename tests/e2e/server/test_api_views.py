"""The cells around a finding, the settings that cure it, lineage, and the web app's own files."""

import re

import pytest
from refreshing import finding
from serving import named
from workbooks import xlsx

TABLE = [["code", "qty"], ["K1", 4], ["K2", 5], ["K3", 6]]
TITLED = [["<b>Stock</b>"], [], *TABLE]


def cells(client, found, name="stock"):
    place = {key: found[key] for key in ("file", "sheet", "cell") if key in found}
    return client.finish(client.post(named("datasources", name, "/cells"), place))


def fixes(client, found):
    return client.post("/datasources/stock/fixes", {"finding": found})["fixes"]


def test_a_title_is_drawn_and_its_fix_leaves_the_other_files_alone(graph, shared_stock, server):
    graph.library.put("plain.xlsx", xlsx({"Count": TABLE}))
    graph.library.put("titled [1].xlsx", xlsx({"Count": [*TITLED, ["K4", 7]]}))
    shared_stock.set(path="*.xlsx")
    found = finding(shared_stock.refresh(status=1), "title_above_header")

    drawn = cells(server.admin, found)
    assert (drawn["sheet"], drawn["cell"], drawn["columns"][:2]) == ("Count", "A1", ["A", "B"])
    assert [(row["number"], *row["cells"][:2]) for row in drawn["rows"][:4]] == [
        *((1, "<b>Stock</b>", None), (2, None, None), (3, "code", "qty"), (4, "K1", "4"))
    ]
    assert drawn["url"] == f"{graph.library.url}/titled%20%5B1%5D.xlsx"

    fix = fixes(server.admin, found)[0]
    assert fix["label"] == 'Use the row with "code" as the header in this file'
    server.admin.patch("/datasources/stock", {"settings": fix["settings"]})
    assert shared_stock.refresh()["rows"] == 7


def test_the_cells_of_a_google_tab_are_those_around_the_finding(sheaf, google, server):
    rows = [[f"c{column}" for column in range(14)], *([row * 100 + n for n in range(14)] for row in range(2, 41))]
    rows[29][10] = "tbc"
    tab = google.add_spreadsheet("Plan").add_tab("Q1", rows)
    connection = google.connection()
    sheaf.apply([connection], [{"name": "plan", "connection": connection["name"], "spreadsheet": tab.url}])
    drawn = cells(server.admin, finding(sheaf.refresh("plan"), "mixed_types"), "plan")
    (row,) = (row for row in drawn["rows"] if row["number"] == 30)
    at = drawn["columns"].index("K")
    assert row["cells"][at - 1 : at + 2] == ["3009", "tbc", "3011"]
    assert drawn["url"].startswith("https://docs.google.com/spreadsheets/d/") and drawn["url"].endswith("&range=K30")


def test_cells_come_only_from_files_within_the_connection(sheaf, stock, server):
    stock.put("a.csv", "K1,4")
    stock.set()
    sheaf.write("private.csv", "a,b\n1,2\n")
    assert cells(server.admin, {"file": "a.csv", "cell": "B2"})["rows"][1]["cells"][:2] == ["K1", "4"]
    for file in ("gone.csv", "../private.csv", str(sheaf.folder / "private.csv"), ""):
        report = cells(server.admin, {"file": file})
        assert (report["status"], "rows" in report) == ("failed", False)
        finding(report, "file_gone")
    server.user("vera", "VIEW").post("/datasources/stock/cells", {"file": "a.csv"}, status=403)


def test_a_file_opens_at_the_first_sheet_that_is_read(sheaf, server):
    sheaf.run(
        "upload", "stock", sheaf.write("a.xlsx", xlsx({"Cover": [["Stock"]], "Count 1": TABLE})), "--sheet", "count*"
    )
    assert cells(server.admin, {"file": "a.xlsx"})["sheet"] == "Count 1"


def test_the_cells_of_an_upload_take_edit_and_a_flow_has_none(sheaf, server):
    sheaf.run("upload", "stock", sheaf.write("a.xlsx", xlsx({"Count": TABLE, "Salaries": [["Ada", 9]]})))
    place = {"file": "a.xlsx", "sheet": "Salaries"}
    assert cells(server.user("edda", "EDIT"), place)["rows"][0]["cells"][:2] == ["Ada", "9"]
    vera = server.user("vera", "VIEW")
    vera.post("/datasources/stock/cells", place, status=403)
    assert vera.get("/datasources/stock")["can"] == []
    sheaf.run("datasource", "add", "copy", "--sql", "from stock")
    finding(cells(server.admin, {}, "copy"), "no_source_cells")


@pytest.mark.parametrize(
    ("code", "content"),
    [
        ("ambiguous_date", "code,day\nK1,01/02/2026\nK2,03/04/2026\n"),
        ("ambiguous_number", "code;qty\nK1;1,234\nK2;2,345\n"),
        ("totals_disagree", "code,qty\nK1,4\nK2,5\nK3,6\nTotal,16\n"),
        ("mixed_types", xlsx([*TABLE, ["K4", "tbc"]])),
        ("header_like_data", "2026-01-01,4\n2026-01-02,5\n2026-01-03,6\n"),
        ("title_above_header", xlsx(TITLED)),
        ("no_rows", "code,qty\n"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
def test_each_fix_on_offer_cures_its_finding(stock, server, code, content):
    path = "a.csv" if isinstance(content, str) else "a.xlsx"
    stock.files.put(path, content)
    stock.set(path=path)
    offered = fixes(server.admin, finding(stock.refresh(status=None), code))
    assert offered
    for fix in offered:
        stock.set()
        server.admin.patch("/datasources/stock", {"settings": fix["settings"]})
        assert code not in [found["code"] for found in stock.refresh("--accept")["findings"]], fix


def test_lineage_runs_from_source_to_destination_as_far_as_the_user_may_view(sheaf, server):
    sheaf.write("inbox/a.csv", "qty\n1\n")
    sheaf.apply(
        [{"name": "inbox", "type": "folder", "root": "inbox", "allow_write": True}],
        [
            {"name": "Raw/stock", "connection": "inbox", "path": "*.csv"},
            {"name": "Raw/unrelated", "connection": "inbox", "path": "*.csv"},
            {"name": "Open/total", "sql": "from stock"},
            {
                "name": "Open/report",
                "sql": "from total union all from stock",
                "destinations": [{"connection": "inbox", "path": "out/report.parquet"}],
            },
        ],
    )
    graph = server.admin.get("/datasources/report/lineage")
    names = {node["id"]: node["name"] for node in graph["nodes"]}
    assert [(node["kind"], node["name"]) for node in graph["nodes"]] == [
        ("source", "*.csv"),
        ("datasource", "Raw/stock"),
        ("flow", "Open/total"),
        ("flow", "Open/report"),
        ("destination", "out/report.parquet"),
    ]
    assert {(names[edge["from"]], names[edge["to"]]) for edge in graph["edges"]} == {
        ("*.csv", "Raw/stock"),
        ("Raw/stock", "Open/total"),
        ("Raw/stock", "Open/report"),
        ("Open/total", "Open/report"),
        ("Open/report", "out/report.parquet"),
    }
    seen = server.user("vera", "VIEW", folder="Open").get("/datasources/report/lineage")
    assert [node["name"] for node in seen["nodes"]] == ["Open/total", "Open/report", "out/report.parquet"]


def test_the_program_serves_the_web_app_from_within_itself(server):
    page = server.anonymous.send("GET", "/")
    assert (page.headers["Content-Type"], page.headers["Cache-Control"]) == ("text/html; charset=utf-8", "no-cache")
    assert "script-src 'self'" in page.headers["Content-Security-Policy"]
    assert server.anonymous.send("GET", "/datasources/Sales/orders.csv?tab=runs").body == page.body
    assets = [server.anonymous.send("GET", path) for path in re.findall(r'"(/assets/[^"]+)"', page.body.decode())]
    assert {asset.headers.get_content_type() for asset in assets} == {"text/javascript", "text/css", "image/svg+xml"}
    assert all(asset.body and "immutable" in asset.headers["Cache-Control"] for asset in assets)
    for method, path in (("GET", "/assets/gone.js"), ("GET", "/api/v2/me"), ("POST", "/")):
        assert server.anonymous.send(method, path).status == 404
