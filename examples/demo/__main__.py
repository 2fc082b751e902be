from simulators.google import Google
from simulators.graph import Graph

from examples.demo.report_tour import tour_of_layouts
from examples.demo.workspace import FLOWS, WORKSPACE, Terminal, prepare, upload_count


def tour(terminal: Terminal, graph: Graph) -> None:
    terminal.say("SharePoint and Google are simulators on this machine. build/demo/sheaf.yaml says what to read:")
    print(f"\n{(WORKSPACE / 'sheaf.yaml').read_text()}", end="")
    terminal.sheaf("apply sheaf.yaml")
    terminal.sheaf("refresh --all")

    for name, origin in (
        ("products", "A workbook in a folder."),
        ("stock_counts_2026", "The depots' workbooks on SharePoint, as one table."),
        ("sales_targets_2026", 'The tab "By agent" of the Google spreadsheet "Targets 2026".'),
    ):
        terminal.say(origin)
        terminal.sheaf(f"export {name} --to table")

    terminal.say("A depot uploads a count with a title above its header. The run fails, and the table stays.")
    upload_count(graph, "Modena", 2, [950, 60, 72], title=True)
    terminal.sheaf("refresh stock_counts_2026", status=1)
    terminal.say("They correct it. Only that file is downloaded.")
    upload_count(graph, "Modena", 2, [950, 60, 72])
    terminal.sheaf("refresh stock_counts_2026")
    terminal.sheaf("runs stock_counts_2026")

    terminal.say("Each table is a Parquet file at a path that never changes, for DuckDB, pandas or Power BI.")
    terminal.sheaf("path stock_counts_2026")


def tour_of_flows(terminal: Terminal, graph: Graph) -> None:
    terminal.say("A flow is a datasource made with SQL from others. build/demo/flows.yaml declares two:")
    print(f"\n{FLOWS}", end="")
    terminal.sheaf("apply flows.yaml")
    terminal.sheaf("refresh stock_by_depot distance_from_target")
    terminal.say("Napoli sends its February count. Refreshing the counts also refreshes the flow that reads them.")
    upload_count(graph, "Napoli", 2, [2100, 280, 95])
    terminal.sheaf("refresh stock_counts_2026")
    terminal.sheaf("export stock_by_depot --to table")
    terminal.sheaf("export distance_from_target --to table")


def main() -> None:
    with Graph() as graph, Google() as google:
        terminal = prepare(graph, google)
        tour(terminal, graph)
        tour_of_flows(terminal, graph)
        tour_of_layouts(terminal)
    terminal.say(
        "The simulators stop here, but the tables stay: build/bin/sheaf --home build/demo/home datasource list"
    )


main()
