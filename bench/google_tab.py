"""One large tab in the Google simulator. Most of the wall time is the simulator's, so the target is on CPU time."""

import polars as pl
from simulators.google import Google

from bench import ledger
from bench.agreement import SCHEMA, load, require_same
from bench.context import Context
from bench.measure import race
from bench.report import Target, memory_target, print_costs

COLUMNS = len(ledger.Row._fields)
ROWS = 2_000_000 // COLUMNS


def google_tab(context: Context) -> list[Target]:
    print(f"A tab of {ROWS:,} rows and a header by {COLUMNS} columns.\n", flush=True)
    rows = list(ledger.rows(ROWS))
    requests = []
    with Google() as google:
        # The runs come too close together for the quotas.
        google.switches.reads_per_account = google.switches.reads_per_project = None
        tab = google.add_spreadsheet("Ledger").add_tab(ledger.SHEET, [ledger.Row._fields, *rows], (ROWS + 1, COLUMNS))
        refresh = context.first_refresh("sheaf refresh", google.connection(), {"spreadsheet": tab.url}, google.env)

        def count_requests() -> None:
            requests.append(len(google.reads()))
            google.requests.clear()

        refresh.after = count_requests
        costs = race([refresh], context.runs)

    require_same(refresh.name, load(refresh.table()), pl.DataFrame(rows, SCHEMA, orient="row"))
    print_costs(costs)
    print("The table equals the rows that were put in the tab.")
    cost = costs[refresh.name]
    return [
        Target("at most 12 Sheets requests", str(max(requests)), max(requests) <= 12),
        Target("under 1 s of CPU time", f"{cost.cpu:.2f} s", cost.cpu < 1),
        memory_target(cost, 200),
    ]
