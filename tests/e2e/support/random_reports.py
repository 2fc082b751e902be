"""Random clean tables, and the same tables as a report would print them: with titles, totals, pages and notes."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

from workbooks import csv_text

# Some start like a total, a note or a unit, and are none.
THINGS = [
    *["Bolt", "Nut", "Washer", "Hinge", "Lamp", "Desk", "Cable", "Valve", "Pump", "Filter"],
    *["Trailer", "Summit", "Tote", "Media", "Source", "Note", "Page"],
    *["Oak Ltd", "Total Fuels SA", "Sum Wing Trading", "All Seasons", "Net 30", "Printed mugs", "End of line sale"],
    *["Elm GmbH", "Opening hours sign", "Profit Bros", "Totalizer", "Result Labs", "Prepared foods", "Mean Well"],
]
GROUPS = ["North", "South", "East", "West", "Islands", "Export", "Online", "Retail"]
NAMES = {
    "text": ["item", "Customer", "Artikel", "what", "Libellé", "Supplier name"],
    "group": ["region", "Channel", "zone"],
    "date": ["Date", "booked", "Datum"],
    "key": ["id", "Order no", "line"],
    "figure": ["qty", "Amount", "eur", "Budget", "Actual", "Menge", "kg", "fees", "Q1", "Q2"],
}
TOTALS = [
    "Total",
    "TOTAL",
    "Grand total",
    "Totale",
    "Totaux",
    "Insgesamt",
    "Ergebnis",
    "Summe",
    "合计",
    "Итого",
    "Razem",
]
SUBTOTALS = [
    "Subtotal",
    "Total {}",
    "{} Total",
    "Total for {}",
    "Zwischensumme",
    "{} Ergebnis",
    "Sous-total {}",
    "小计",
]
TITLES = [
    ["Sales report"],
    ["Acme Ltd"],
    ["March 2026"],
    ["Printed by:", "Ada"],
    ["Lagerbestand"],
    ["Stock, all depots"],
]
NOTES = [
    "Source: ERP",
    "* provisional",
    "Generated on 2026-03-31 by the nightly job",
    "All amounts are in euros.",
    "***END OF FILE***",
    "(12 rows affected)",
    "Quelle: eigene Berechnung",
]


@dataclass
class Table:
    kinds: list
    names: list
    rows: list
    oddities: list = field(default_factory=list)


def figure_maker(rng):
    return rng.choice(
        [
            lambda: rng.randint(1, 9),
            lambda: rng.randint(0, 60),
            lambda: rng.randint(1, 20) * 50,
            lambda: rng.randint(100, 90_000),
            lambda: Decimal(rng.randint(1, 500_000)) / 100,
            lambda: Decimal(rng.randint(-90_000, 200_000)) / 100,
        ]
    )


def clean_table(rng):
    kinds = [kind for kind, share in (("key", 0.2), ("group", 0.35)) if rng.random() < share] + ["text"]
    kinds += ["date"] * (rng.random() < 0.3) + ["figure"] * rng.randint(1, 4)
    names = []
    for kind in kinds:
        names.append(rng.choice([name for name in NAMES[kind] if name not in names]))
    count = rng.choice([2, 3, 4, 6, 9, 15, 30, 80, 300])
    groups = sorted(rng.choices(GROUPS[: rng.randint(1, 8)], k=count))
    makers = {
        "key": lambda row: 1001 + row,
        "group": lambda row: groups[row],
        "text": lambda _: rng.choice(THINGS),
        "date": lambda _: date(2026, 1, 1) + timedelta(rng.randint(0, 300)),
    }
    columns = []
    for kind in kinds:
        make, gaps = figure_maker(rng), rng.choice([0, 0, 0, 0.1]) if count > 9 else 0
        if kind == "figure":
            columns.append([None if row > 0 and rng.random() < gaps else make() for row in range(count)])
        else:
            columns.append([makers[kind](row) for row in range(count)])
    return Table(kinds, names, [list(row) for row in zip(*columns, strict=True)])


def total_row(table, rows, label):
    total = [
        sum(row[column] or 0 for row in rows) if kind == "figure" else None for column, kind in enumerate(table.kinds)
    ]
    total[min(table.kinds.index("text"), 1 if table.kinds[0] == "key" else 0)] = label
    return total


def with_subtotals(rng, table):
    label, above = rng.choice(SUBTOTALS), rng.random() < 0.2
    lines, rest = [], table.rows
    for group in GROUPS:
        size = len(rest) if group == GROUPS[-1] else rng.randint(2, max(2, len(table.rows) // 2))
        rows, rest = (rest, []) if len(rest) - size < 2 else (rest[:size], rest[size:])
        total = total_row(table, rows, label.format(group))
        lines += [total, *rows] if above else [*rows, total]
        if not rest:
            break
    table.oddities.append("subtotals above" if above else "subtotals")
    return lines


def as_report(rng, table):
    """The lines of the report. `table.oddities` says what was added."""

    def takes(oddity, share):
        taken = rng.random() < share
        table.oddities += [oddity] * taken
        return taken

    lines = with_subtotals(rng, table) if len(table.rows) >= 4 and rng.random() < 0.4 else list(table.rows)
    if takes("total", 0.6):
        total = total_row(table, table.rows, rng.choice(TOTALS))
        lines += [*[[]] * (rng.random() < 0.3), total]
    if len(lines) > 4 and takes("pages", 0.25):
        for place in sorted(rng.sample(range(2, len(lines) - 1), 2), reverse=True):
            lines[place:place] = [*[[]] * (rng.random() < 0.3), table.names]
    if takes("notes", 0.35):
        lines += [*[[]] * (rng.random() < 0.7), *([note] for note in rng.sample(NOTES, rng.randint(1, 2)))]
    head = [table.names]
    if takes("rule", 0.1):
        head.append(["-----"] * len(table.names))
    if takes("titles", 0.4):
        head[:0] = [*rng.sample(TITLES, rng.randint(1, 3)), *[[]] * (rng.random() < 0.7)]
    elif takes("comments", 0.1):
        head[:0] = [["# Made by the nightly job"], ["# Do not edit"]]
    return head + lines


def as_csv(rng, lines):
    width = max(map(len, lines)) if rng.random() < 0.5 else 0
    return csv_text(([*line, *[None] * (width - len(line))] for line in lines), delimiter=rng.choice(",;\t"))


def plain(value):
    return float(value) if isinstance(value, Decimal) else value


def sample(seed, report):
    """A table, and the content of a CSV file or the rows of a workbook that hold it."""
    rng = random.Random(seed)
    table = clean_table(rng)
    lines = as_report(rng, table) if report else [table.names, *table.rows]
    table.rows = [list(map(plain, row)) for row in table.rows]
    return table, as_csv(rng, lines) if rng.random() < 0.7 else [list(map(plain, line)) for line in lines]
