"""What a contract with one rule of each kind adds to a first refresh of the ledger."""

import json
from dataclasses import replace

from bench import data, ledger
from bench.agreement import require_agreement
from bench.context import PROGRAM, Context, folder_connection
from bench.measure import Contestant, race, run
from bench.report import Target, print_costs

MOST_ADDED_SECONDS = 0.5
PLAIN, NATIVE, WHOLE = "sheaf: no contract", "sheaf: nine rules, no SQL", "sheaf: ten rules"
RULES: list[dict[str, object]] = [
    {"rule": "column", "column": "code", "type": "text"},
    {"rule": "not_null", "column": "code"},
    {"rule": "unique", "columns": ["row", "_file"]},
    {"rule": "accepted_values", "column": "depot", "values": ledger.DEPOTS},
    {"rule": "range", "column": "quantity", "min": 0},
    {"rule": "pattern", "column": "code", "regex": "[0-9]{6}"},
    {"rule": "row_count", "min": 100, "max_drop_percent": 30},
    {"rule": "freshness", "column": "updated_at", "max_age_hours": 1_000_000},
    {"rule": "references", "column": "product", "datasource": "products"},
    {"rule": "expression", "sql": "amount <= quantity * 500"},
]


def contract(context: Context) -> list[Target]:
    workbook = data.ledger_xlsx()
    print(f"A first refresh of {workbook.name}: {data.LEDGER_ROWS:,} rows.\n")
    (context.scratch / "products.csv").write_text("\n".join(["product", *ledger.PRODUCTS]))
    connection = folder_connection(workbook.parent)
    first = context.first_refresh(PLAIN, connection, {"path": workbook.name}, {})

    def sheaf(*arguments: str) -> str:
        return run([PROGRAM, *arguments], first.env)

    def with_rules(name: str, rules: list[dict[str, object]]) -> Contestant:
        def prepare() -> None:
            first.before()
            sheaf("connection", "add", "lists", "--type", "folder", "--root", str(context.scratch))
            sheaf("datasource", "add", "products", "--connection", "lists", "--path", "products.csv")
            sheaf("refresh", "products")
            sheaf("datasource", "edit", "ledger", *(f"--contract={json.dumps(rule)}" for rule in rules))

        return replace(first, name=name, before=prepare)

    whole = with_rules(WHOLE, RULES)
    costs = race([first, with_rules(NATIVE, RULES[:-1]), whole], context.runs)
    require_agreement([whole], [], data.LEDGER_ROWS)
    results = [rule["status"] for rule in json.loads(sheaf("contract", "check", "ledger", "--json"))["rules"]]
    if results != ["passed"] * len(RULES):
        raise SystemExit(f"The ledger does not keep its {len(RULES)} rules: {results}")
    print_costs(costs)
    added = costs[WHOLE].wall - costs[PLAIN].wall
    return [Target(f"ten rules add under {MOST_ADDED_SECONDS} s", f"{added:.2f} s", added < MOST_ADDED_SECONDS)]
