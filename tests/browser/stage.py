"""A server and both simulators for the browser tests. Prints what they need as JSON, and stops when its input ends.
A line of input shares the spreadsheet `unshared` with the Google account.

With --empty the home folder holds nothing, and with --flow SQL only that flow, named "large". With --restored it is
an empty one that has just been restored. --sso adds a provider of single sign-on.
"""

import datetime as dt
import json
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from local_servers.oidc import Oidc
from local_servers.server import free_port
from microsoft_users import view_link
from program import Sheaf
from reporting_packs import LAYOUT, pack
from serving import Server
from simulators.google import Google
from simulators.graph import Graph
from workbooks import xlsx

# It is no path, since a name cannot hold a slash.
MARKUP = "<img src=x onerror=alert(1)><b>50% & #1?"
SCRIPT = "<script>alert(1)</script>"
LONG = "Consolidated_quarterly_reconciliation_of_intercompany_balances_for_all_subsidiaries_2026_final"
LONG_FOLDER = "Group controlling and statutory reporting for the southern European region"
SCORES = "Scores\nSeason:,2026\n\nteam,number,home,away,cup\nOwls,41,31,47,12\nFoxes,52,53,12,35\nHares,36,18,29,44\n"
TALL_ROWS = 5_000_000

PRODUCTS = ["Flour", "Olive oil", "Coffee", "Rice", "Tomatoes", "Sea salt", "Almonds", "Honey", "Lentils"]


def stock_count(depot, month, count=60):
    rows = [["code", "product", "depot", "counted_on", "stock_kg", "value_eur", "checked", "note"]]
    for number in range(count):
        kilos = 20 + (number * number * 37 + month * 113) % 900
        product = PRODUCTS[number % len(PRODUCTS)]
        value = round(kilos * (0.72 + number % 9 * 1.35), 2)
        note = "Recounted" if number % 7 == 3 else None
        day = dt.date(2026, month, 24 + number % 5)
        rows.append([f"{120 + number * 7:05}", product, depot, day, kilos, value, number % 4 > 0, note])
    return rows


def fill_sources(graph, google):
    def hide_last(book):
        book.worksheets()[-1].hide()

    for depot in ("Modena", "Napoli"):
        sheets = {
            "Read me": [["Fill in the sheet Count."]],
            "Count": stock_count(depot, 3),
            "Lists": [["unit"], ["kg"]],
        }
        graph.library.put(f"Stock/2026/count_{depot.lower()}.xlsx", xlsx(sheets, hide_last))
    budget = {name: [["month", name.lower()], [1, 10], [2, 20]] for name in ("Revenue", "Costs", "Staff")}
    graph.library.put("Finance/Budget.xlsx", xlsx(budget))
    graph.library.put("Prices/list.xlsx", xlsx([["Price list 2026"], [], ["code", "price"], ["A1", 1.5], ["B2", 4]]))

    visits = graph.site.add_list("Site visits")
    visits.add_column("Visited on", dateTime={"format": "dateOnly"})
    visits.add(Title="Modena depot", Visited_x0020_on="2026-03-30T22:00:00Z")

    google.add_spreadsheet("Holidays").add_tab("Days", [["day"], [dt.date(2026, 5, 1)]])
    targets = google.add_spreadsheet("Targets 2026")
    targets.add_tab("Notes", [["note"], ["Draft"]])
    rows = [["0042", dt.date(2026, 1, 1), 18_000.5, True], ["0107", dt.date(2026, 2, 1), 24_000, False]]
    targets.add_tab("By agent", [["agent", "month", "target", "confirmed"], *rows])


def write_uploads(sheaf):
    versions = {
        "first": [["A1", 10], ["B2", 20], ["C3", 30]],
        "bad": [["A1", "ten"], ["B2", "twenty"], ["C3", "thirty"]],
        "good": [["A1", 10], ["B2", 25], ["C3", 30], ["D4", 15]],
    }
    return {
        name: str(sheaf.write(f"{name}/orders.xlsx", xlsx([["code", "quantity"], *rows])))
        for name, rows in versions.items()
    }


def fill_workspace(sheaf, graph, google):
    """A table in each state, some with names that are awkward for a page."""
    sheaf.write(f"inbox/odd/{MARKUP}.csv", f"{MARKUP},{LONG},big\n{SCRIPT},{LONG * 3},9007199254740993\n")
    sheaf.write(f"inbox/{LONG}.xlsx", xlsx({MARKUP[:28]: [[SCRIPT], [], [MARKUP, LONG], [1, 2], [3, 4]]}))
    sheaf.write("inbox/returns.csv", "order,returned_on\nK7,03/04/2026\nK9,05/06/2026\n")
    for entity, months in (("DE01", 3), ("ES01", 2), ("UK01", 3)):
        for month in range(1, months + 1):
            sheaf.write(f"inbox/closing/2026-0{month}/PL_{entity}_2026-0{month}.xlsx", pack(entity, month).content)
    sheaf.write("inbox/scores.csv", SCORES)
    sheaf.write("inbox/towns.csv", "town,country\nForlì,Italy\nMálaga,Spain\n".encode("cp1252"))
    wide = [[f"c{column}" for column in range(200)]] + [[f"{row}x{c}" for c in range(200)] for row in range(500)]
    sheaf.write("inbox/wide.csv", "".join(",".join(row) + "\n" for row in wide))
    pyarrow.csv.write_csv(pa.table({"n": pa.arange(1, TALL_ROWS + 1)}), sheaf.folder / "inbox/tall.csv")

    def reading(name, path, **settings):
        return {"name": name, "connection": "Operations/inbox", "path": path, **settings}

    stock = reading(
        "Operations/stock_counts",
        "stock/*.xlsx",
        description="Month-end counts of every depot",
        column_descriptions={"code": "The product's code, with its leading zeros", "note": LONG * 2},
        keys=["code", "_file"],
        schedule="0 7 1 1 *",
        destinations=[{"connection": "Operations/inbox", "path": "published/stock.parquet"}],
        contract=[
            {"rule": "not_null", "column": "code"},
            {"rule": "unique", "columns": ["code", "_file"]},
            {"rule": "range", "column": "stock_kg", "min": "0", "severity": "warning"},
        ],
    )
    connections = [
        {"name": "Operations/inbox", "type": "folder", "root": "inbox", "allow_write": True},
        graph.connection(f"{LONG_FOLDER}/{LONG}"),
        google.connection("Sales/targets"),
    ]
    datasources = [
        stock,
        reading("Sales/returns", "returns.csv"),
        reading(
            "Samples/packs",
            "closing/*/PL_{entity}_{pack:yyyy-MM}.xlsx",
            variables={"entity": "*", "pack": "*"},
            **LAYOUT,
        ),
        reading("Sales/towns", "towns.csv"),
        reading("Sales/forecast", "forecast.xlsx"),
        reading(f"{LONG_FOLDER}/{LONG}", f"{LONG}.xlsx", description=LONG * 2),
        reading(f"Samples/{MARKUP}", "odd/*.csv", description=SCRIPT),
        reading("Samples/wide", "wide.csv"),
        reading("Samples/tall", "tall.csv"),
    ]
    sheaf.apply(connections, datasources)
    for month, depot in enumerate(("Modena", "Napoli", "Torino"), 1):
        sheaf.write(f"inbox/stock/{depot.lower()}.xlsx", xlsx(stock_count(depot, month)))
        if depot == "Torino":
            recounted = stock_count("Modena", 1, 58)
            recounted[2][4] += 5
            sheaf.write("inbox/stock/modena.xlsx", xlsx(recounted))
        sheaf.refresh("stock_counts")
    flow = {
        "name": "Operations/stock_by_depot",
        "sql": "SELECT depot, sum(value_eur) AS value FROM stock_counts GROUP BY 1",
    }
    sheaf.apply(datasources=[flow])
    sheaf.run("refresh", "stock_by_depot", "returns", MARKUP, "wide", "tall", "packs")
    sheaf.refresh(f"{LONG_FOLDER}/{LONG}", status=1)
    sheaf.refresh("Sales/towns", status=1)


def add_large_flow(sheaf, sql):
    sheaf.apply(datasources=[{"name": "large", "sql": sql}])
    refresh = sheaf.start("refresh", "large", env={"LIMITS__MAX_SQL_SECONDS": "3600"})
    output = refresh.communicate()
    assert refresh.returncode == 0, output


def main():
    with tempfile.TemporaryDirectory() as folder, Graph() as graph, Google() as google, ExitStack() as stack:
        sheaf = Sheaf(Path(folder))
        sheaf.env |= graph.env | google.env | {"APP__TIMEZONE": "Europe/Rome"}
        fill_sources(graph, google)
        unshared = google.add_spreadsheet("Private", shared=False)
        unshared.add_tab("Bonuses", [["agent"], ["0042"]])
        drive = google.add_folder("Depots")
        drive.put("Counts/modena.xlsx", xlsx(stock_count("Modena", 3)))
        drive.put("Counts/napoli.xlsx", xlsx(stock_count("Napoli", 3)))
        if "--flow" in sys.argv:
            add_large_flow(sheaf, sys.argv[-1])
        elif "--restored" in sys.argv:
            sheaf.run("backup", "backup", "--home", "original")
            sheaf.run("restore", "backup")
        elif "--empty" not in sys.argv:
            fill_workspace(sheaf, graph, google)
        port = free_port() if "--sso" in sys.argv else 0
        if port:
            # The provider is at 127.0.0.1, so to a browser it is another site.
            sheaf.env |= stack.enter_context(Oidc(f"http://localhost:{port}")).env
        server = Server(sheaf).start(port=port)
        try:
            graph.app.redirect_uris += ("http://localhost/authorized",)
            facts = {
                "address": sheaf.env.get("SERVER__PUBLIC_URL", server.address),
                "setupLink": server.setup_link,
                "sharepoint": graph.connection(),
                "folderLink": view_link(graph.library, "Finance"),
                "unshared": unshared.id,
                "driveLink": drive.url,
                "inbox": str(sheaf.folder / "inbox"),
                "googleKey": google.connection()["key"],
                "uploads": write_uploads(sheaf),
                "markup": MARKUP,
                "script": SCRIPT,
                "longName": f"{LONG_FOLDER}/{LONG}",
            }
            print(json.dumps(facts), flush=True)
            for _ in sys.stdin:
                unshared.share(google.account)
                print("shared", flush=True)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
