"""Monthly reporting packs with made-up figures, for the tests, the demo and the benchmarks.

Each cost centre has a sheet: title cells, a header of months over scenarios, accounts under headings, and totals.
"""

import datetime as dt
import io
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import xlsxwriter

SCENARIOS = ("Actual", "Budget")
Accounts = Mapping[str, Sequence[str]]
ACCOUNTS: Accounts = {
    "Revenue": ("4000 Goods", "4100 Services"),
    "Cost of sales": ("5000 Materials", "5100 Carriage"),
    "Overheads": ("6000 Wages", "6100 Premises", "6900 Sundries"),
}
RESULTS = {"Cost of sales": "Gross profit", "Overheads": "EBITDA"}

LAYOUT = {
    "sheet": "CC*",
    "header_at": "Account",
    "header_rows": 2,
    "stop_at": "Notes",
    "cells": {"currency": {"right_of": "Currency:"}},
    "sections": ["section"],
    "unpivot": {"keep": ["Account"], "names": ["period", "scenario"], "value": "amount"},
    "total_labels": ["Gross profit", "EBITDA", "YTD"],
}


class Amount(NamedTuple):
    sheet: str
    section: str
    account: str
    period: dt.date
    scenario: str
    amount: float


class Pack(NamedTuple):
    content: bytes
    amounts: list[Amount]


def sum_lines(lines: Sequence[Sequence[int]]) -> list[int]:
    return [sum(column) for column in zip(*lines, strict=True)]


def pack(
    entity: str,
    months: int,
    centres: Sequence[str] = ("CC10 Sales", "CC20 Works"),
    accounts: Accounts = ACCOUNTS,
    changes: Mapping[str, float] | None = None,
) -> Pack:
    """The year 2026 up to `months`. `changes` overwrites cells of the first cost centre, and leaves its totals."""
    content, amounts = io.BytesIO(), []
    periods = [dt.date(2026, month, 1) for month in range(1, months + 1)]
    columns = [(period, scenario) for period in periods for scenario in SCENARIOS]
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": dt.datetime(2026, 1, 1)})
        bold, indented = book.add_format({"bold": True}), book.add_format({"indent": 1})
        month_format = book.add_format({"bold": True, "num_format": "mmm yyyy", "align": "center"})
        book.add_worksheet("Cover").write("B2", "Monthly reporting pack")
        for centre in centres:
            sheet = book.add_worksheet(centre)
            sheet.write("A1", "Profit and loss", bold)
            sheet.write_row("A2", ["Entity:", f"{entity} Trading"])
            sheet.write_row("A3", ["Currency:", "GBP" if entity.startswith("UK") else "EUR"])
            sheet.merge_range("A5:A6", "Account", bold)
            for index, heading in enumerate([*periods, "YTD"]):
                sheet.merge_range(4, 1 + 2 * index, 4, 2 + 2 * index, heading, month_format)
                sheet.write_row(5, 1 + 2 * index, SCENARIOS)
            lines: list[tuple[str, list[int]]] = []
            items: list[list[int]] = []
            for section, names in accounts.items():
                lines.append((section, []))
                for account in names:
                    figures = random.Random(f"{entity} {centre} {account}")
                    scale = 3 if section == "Revenue" else -1
                    items.append([scale * figures.randint(100_000, 2_000_000) for _ in columns])
                    lines.append((account, items[-1]))
                    for column, cents in zip(columns, items[-1], strict=True):
                        amounts.append(Amount(centre, section, account, *column, cents / 100))
                lines.append((f"Total {section.lower()}", sum_lines(items[-len(names) :])))
                if section in RESULTS:
                    lines.append((RESULTS[section], sum_lines(items)))
            for row, (label, line) in enumerate(lines, 6):
                sheet.write(row, 0, label, indented if label[0].isdigit() else bold)
                year_to_date = [sum(line[0::2]), sum(line[1::2])] if line else []
                sheet.write_row(row, 1, [cents / 100 for cents in line + year_to_date])
            sheet.write(len(lines) + 7, 0, "Notes", bold)
            sheet.write_row(len(lines) + 8, 0, ["Staff at month end", 42])
            for cell, value in (changes or {}).items() if centre == centres[0] else ():
                sheet.write(cell, value)
    return Pack(content.getvalue(), amounts)
