"""Random tidy tables, drawn as reports, come back through their settings. With one figure changed, a total fails."""

import datetime as dt
import io
import itertools
import random
from dataclasses import dataclass, field

import pytest
import xlsxwriter
from program import rows_of
from table_cases import read
from workbooks import csv_text

SEEDS = range(30)
LEVELS = {
    "period": [dt.date(2026, month, 1) for month in (1, 2, 3)],
    "scenario": ["Actual", "Budget", "Plan"],
    "site": ["Lyon", "Porto", "Graz"],
}


@dataclass
class Report:
    rows: list = field(default_factory=list)  # The tidy table.
    settings: dict = field(default_factory=dict)
    cells: dict = field(default_factory=dict)  # By row and column, from 0.
    indents: dict = field(default_factory=dict)
    merges: list = field(default_factory=list)
    checked: list = field(default_factory=list)  # The figures that some total covers.

    def grid(self):
        """With spaces for indents."""
        height, width = (max(place[axis] for place in self.cells) + 1 for axis in (0, 1))
        grid = [[self.cells.get((row, column)) for column in range(width)] for row in range(height)]
        for (row, column), indent in self.indents.items():
            grid[row][column] = "  " * indent + grid[row][column]
        return grid

    def as_csv(self):
        return csv_text(self.grid())

    def as_xlsx(self):
        content = io.BytesIO()
        with xlsxwriter.Workbook(content, {"in_memory": True, "default_date_format": "mmm yy"}) as book:
            sheet = book.add_worksheet()
            sheet.merge.extend(self.merges)
            for place, value in self.cells.items():
                indent = self.indents.get(place)
                sheet.write(*place, value, book.add_format({"indent": indent}) if indent else None)
        return content.getvalue()


def add_up(lines):
    return [sum(cents or 0 for cents in column) for column in zip(*lines, strict=True)]


class Drawing:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        self.report = Report()
        self.names = dice.sample(list(LEVELS), dice.randint(1, 3))
        self.values = [LEVELS[name][: dice.randint(2, 3)] for name in self.names]
        self.columns = list(itertools.product(*self.values))
        self.depth = dice.randint(0, 2)
        self.totals = dice.choice([None, "below", "below", "above", "in the heading" if self.depth else "above"])
        self.indented = self.totals == "in the heading" or dice.random() < 0.6
        self.total_column = dice.choice([None, "Total", "YTD"])
        self.transposed = dice.random() < 0.3
        self.top, self.left = dice.randint(0, 3), dice.randint(0, 2)
        self.labels = (f"{word} {number}" for number in itertools.count(1) for word in ("Oak", "Elm", "Ash"))

    def section(self, path):
        """The lines of a section as (label, indent, figures), and the figures of its items."""
        lines, items = [], []
        for _ in range(self.dice.randint(2, 3)):
            label = next(self.labels)
            if len(path) == self.depth:
                figures = [self.dice.randint(-300_000, 900_000) for _ in self.columns]
                if self.dice.random() < 0.2:
                    figures[self.dice.randrange(len(figures))] = None
                lines.append((label, len(path), figures))
                items.append(figures)
                pairs = zip(self.columns, figures, strict=True)
                self.report.rows += [(*path, label, *parts, cents / 100) for parts, cents in pairs if cents is not None]
                continue
            inner, inner_items = self.section([*path, label])
            lines.append((label, len(path), add_up(inner_items) if self.totals == "in the heading" else []))
            if self.totals == "above":
                lines.append((f"Total {label}", len(path) + 1, add_up(inner_items)))
            lines += inner
            if self.totals == "below":
                lines.append((f"Total {label}", len(path), add_up(inner_items)))
            items += inner_items
        return lines, items

    def place(self, row, column):
        return (column + self.left, row + self.top) if self.transposed else (row + self.top, column + self.left)

    def header(self):
        columns = list(self.columns)
        if self.total_column:
            columns += itertools.product([self.total_column], *self.values[1:])
        self.report.cells[self.place(0, 0)] = "Item"
        for level in range(len(self.names)):
            first = 1
            for parts, group in itertools.groupby(columns, lambda parts, level=level: parts[: level + 1]):
                width = len(list(group))
                self.report.cells[self.place(level, first)] = parts[-1]
                if width > 1:
                    self.report.merges.append([*self.place(level, first), *self.place(level, first + width - 1)])
                first += width

    def draw(self):
        report = self.report
        self.header()
        lines, items = self.section([])
        if self.totals:
            lines.insert(0 if self.totals == "above" else len(lines), ("Grand total", 0, add_up(items)))
        step = len(self.columns) // len(self.values[0])
        for row, (label, indent, figures) in enumerate(lines, len(self.names)):
            report.cells[self.place(row, 0)] = label
            if self.indented and indent:
                report.indents[self.place(row, 0)] = indent
            if figures and self.total_column:
                figures = figures + add_up([figures[first : first + step] for first in range(0, len(figures), step)])
            for column, cents in enumerate(figures, 1):
                if cents is not None:
                    report.cells[self.place(row, column)] = cents / 100
                    report.checked += [self.place(row, column)] if self.totals or self.total_column else []
        if self.top:
            report.cells[self.place(-self.top, 0)] = "Sales by item"
        report.settings = {
            "header_at": "Item",
            "header_rows": len(self.names),
            "unpivot": {"keep": ["Item"], "names": self.names},
            **({"sections": ["outer", "inner"][: self.depth]} if self.depth else {}),
            **({"total_labels": ["YTD"]} if self.total_column == "YTD" else {}),
            **({"transpose": True} if self.transposed else {}),
        }
        return report


def falsified(seed):
    report = Drawing(seed).draw()
    if not report.checked:
        return None
    dice = random.Random(seed)
    report.cells[dice.choice(report.checked)] += dice.choice([-1, 1]) * dice.choice([1, 50, 2000])
    return report


def is_refused_for_totals(findings):
    return {finding["code"] for finding in findings if finding["severity"] == "error"} in (
        {"totals_disagree"},
        {"totals_in_doubt"},
    )


@pytest.mark.embedded
@pytest.mark.parametrize("seed", SEEDS)
def test_from_files(sheaf, seed):
    report, changed = Drawing(seed).draw(), falsified(seed)
    for name, write in (("report.csv", Report.as_csv), ("report.xlsx", Report.as_xlsx)):
        sheaf.write(name, write(report))
        table, findings = read(sheaf, [name], **report.settings)
        assert {finding["code"] for finding in findings} <= {"totals_dropped"}, report.as_csv()
        assert rows_of(table) == report.rows, report.as_csv()
        if changed:
            sheaf.write(name, write(changed))
            assert is_refused_for_totals(read(sheaf, [name], **report.settings)[1]), changed.as_csv()


@pytest.mark.embedded
def test_from_google_sheets(sheaf, google):
    book = google.add_spreadsheet("Reports")
    reports = {f"right{seed}": Drawing(seed).draw() for seed in SEEDS[:12]}
    changed = {f"wrong{seed}": report for seed in SEEDS[:12] if (report := falsified(seed))}
    datasources = [
        {"name": name, "connection": "google", "spreadsheet": book.add_tab(name, report.grid()).url, **report.settings}
        for name, report in (reports | changed).items()
    ]
    sheaf.apply([google.connection()], datasources)
    runs = {
        run["datasource"]: run for run in sheaf.run("refresh", "--all", "--json", status=1).lines if "datasource" in run
    }
    for name, report in reports.items():
        assert rows_of(sheaf.table(name)) == report.rows, name
    for name in changed:
        assert is_refused_for_totals(runs[name]["findings"]), name
