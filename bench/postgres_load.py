"""Delivering the ledger to PostgreSQL, beside psql loading the same rows from CSV."""

from dataclasses import replace

from local_servers import Postgres

from bench import data
from bench.context import PROGRAM, Context, folder_connection
from bench.measure import Contestant, race, run
from bench.report import Target, print_costs

NEW, REPLACING, PSQL = "sheaf: a new table", "sheaf: replacing the rows", "psql \\copy"
MOST_RATIO = 1.5


def postgres_load(context: Context) -> list[Target]:
    source = data.postgres_csv()
    print(f"{data.POSTGRES_ROWS:,} rows, into a server on loopback with its default settings.\n")
    folder = folder_connection(source.parent)
    refresh = context.first_refresh(NEW, folder, {"path": source.name}, {})
    refresh.before()
    run(refresh.command, refresh.env)
    exported = context.scratch / "ledger.csv"
    run([PROGRAM, "export", "ledger", "-o", exported], refresh.env)

    with Postgres() as server:
        database = server.new_database()

        def owe_delivery(sql: str) -> None:
            """A destination that is added anew is owed the current version, so the timed refresh reads no file."""
            for destinations in ([], [{"connection": "warehouse", "table": "delivered"}]):
                ledger = {"name": "ledger", "connection": "files", "path": source.name, "destinations": destinations}
                context.apply(server.connection("warehouse", database), [ledger], refresh.env)
                if not destinations:
                    run(refresh.command, refresh.env)
            settle(sql)

        def settle(sql: str) -> None:
            server.execute(database, sql)
            server.execute("postgres", "CHECKPOINT")

        contestants = [
            replace(refresh, before=lambda: owe_delivery("DROP TABLE IF EXISTS delivered")),
            replace(refresh, name=REPLACING, before=lambda: owe_delivery("VACUUM ANALYZE delivered")),
            Contestant(
                PSQL,
                ["psql", server.url(database), "-Xq", "-c", f"\\copy copied FROM '{exported}' (FORMAT csv, HEADER)"],
                refresh.table,
                before=lambda: settle("DROP TABLE IF EXISTS copied; CREATE TABLE copied (LIKE delivered)"),
            ),
        ]
        costs = race(contestants, context.runs)
        summary = "SELECT count(*), sum(hashtextextended(whole::text, 0)) FROM {} whole"
        ours, theirs = (server.execute(database, summary.format(name)) for name in ("delivered", "copied"))
        if ours != theirs or not ours.startswith(f"{data.POSTGRES_ROWS}|"):
            raise SystemExit(f"The tables differ: {ours} and {theirs}.")

    print_costs(costs)
    print("The tables agree. CPU and memory are the client's alone.")
    ratios = {name: costs[name].wall / costs[PSQL].wall for name in (NEW, REPLACING)}
    return [
        Target(
            f"{name.removeprefix('sheaf: ')}: within {MOST_RATIO} times {PSQL}",
            f"{ratio:.2f} times",
            ratio <= MOST_RATIO,
        )
        for name, ratio in ratios.items()
    ]
