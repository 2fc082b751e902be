"""Files in Drive, spreadsheets and tabs, and what people do to them. Rows count from 1, as on the screen."""

import datetime as dt
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from simulators.google.a1 import Area, parse_area
from simulators.google.accounts import Account
from simulators.google.cells import Content, as_cell

SPREADSHEET = "application/vnd.google-apps.spreadsheet"
FOLDER = "application/vnd.google-apps.folder"
SHORTCUT = "application/vnd.google-apps.shortcut"
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

Rows = Iterable[Sequence[Content]]
TabType = Literal["GRID", "OBJECT", "DATA_SOURCE"]


@dataclass(eq=False, slots=True)
class DriveFile:
    name: str
    mime_type: str
    content: bytes = field(default=b"", repr=False)
    id: str = field(default_factory=lambda: f"1{secrets.token_urlsafe(30)}-_x")
    readers: set[Account] = field(default_factory=set)
    anyone_with_link: bool = False
    """It can be read without being shared, but is not listed."""
    trashed: bool = False
    shared_drive: bool = False
    modified: dt.datetime = dt.datetime(2026, 3, 15, 8, 30, 0, 412000)
    """This and `version` change only when they are set: neither follows the cells."""
    version: int = 1
    parent: "DriveFile | None" = field(default=None, repr=False)
    """What is shared with an account includes all below it."""
    target: "DriveFile | None" = field(default=None, repr=False)
    """Of a shortcut."""
    resource_key: str = ""
    """If set, a request for it, or for its children, must bring this."""
    download_refusal: str = ""
    """The reason of a 403 for its content."""

    @property
    def in_shared_drive(self) -> bool:
        return self.shared_drive or bool(self.parent and self.parent.in_shared_drive)

    @property
    def in_trash(self) -> bool:
        return self.trashed or bool(self.parent and self.parent.in_trash)

    @property
    def url(self) -> str:
        return f"https://docs.google.com/spreadsheets/d/{self.id}/edit"

    def share(self, account: Account) -> None:
        self.readers.add(account)

    def unshare(self, account: Account) -> None:
        self.readers.discard(account)

    def readable_by(self, account: Account) -> bool:
        return self.anyone_with_link or self.shared_with(account)

    def shared_with(self, account: Account) -> bool:
        return account in self.readers or bool(self.parent and self.parent.shared_with(account))


@dataclass(eq=False, slots=True)
class Tab:
    spreadsheet: "Spreadsheet" = field(repr=False)
    id: int
    title: str
    rows: list[list[Content]] = field(repr=False)
    row_count: int
    column_count: int
    type: TabType
    hidden: bool
    merges: list[Area] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    filtered_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    """From 1."""
    row_groups: list[tuple[int, int]] = field(default_factory=list)
    """The first and last row of each."""
    tables: dict[str, tuple[Area, bool]] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return f"{self.spreadsheet.url}?gid={self.id}#gid={self.id}"

    def set(self, address: str, content: Content) -> None:
        """Of one cell, or of each in a range such as "D2:D"."""
        for row, column in self._reach(parse_area(address)):
            row[column] = content

    def add_checkboxes(self, address: str) -> None:
        """Blank cells in the range become unticked boxes."""
        for row, column in self._reach(parse_area(address)):
            cell = as_cell(row[column])
            row[column] = cell._replace(value=cell.value or False, checkbox=True)

    def merge(self, address: str) -> None:
        area = parse_area(address)
        for row, column in self._reach(area)[1:]:
            row[column] = None
        self.merges.append(area)

    def add_table(self, name: str, address: str, footer: bool = False) -> None:
        self.tables[name] = (parse_area(address), footer)

    def insert_rows(self, at: int, rows: Rows) -> None:
        """The first new row gets the number `at`, and the grid grows."""
        new_rows = [list(row) for row in rows]
        self.rows += [[] for _ in range(at - 1 - len(self.rows))]
        self.rows[at - 1 : at - 1] = new_rows
        self.row_count += len(new_rows)

    def delete_rows(self, first: int, count: int = 1) -> None:
        del self.rows[first - 1 : first - 1 + count]
        self.row_count -= count

    def _reach(self, area: Area) -> list[tuple[list[Content], int]]:
        if area.top >= self.row_count or area.left >= self.column_count:
            raise IndexError(f"{area} is outside the grid of {self.title}")
        area = area.clipped(self.row_count, self.column_count)
        self.rows += [[] for _ in range(area.bottom - len(self.rows))]
        rows = self.rows[area.top : area.bottom]
        for row in rows:
            row += [None] * (area.right - len(row))
        return [(row, column) for row in rows for column in range(area.left, area.right)]


@dataclass(eq=False, slots=True)
class Spreadsheet(DriveFile):
    locale: str = "en_US"
    """A key of display.LOCALES."""
    time_zone: str = "Europe/Rome"
    tabs: list[Tab] = field(default_factory=list)
    named_ranges: dict[str, tuple[Tab, Area]] = field(default_factory=dict)
    _next_tab_id: int = 0

    def add_tab(
        self,
        title: str,
        rows: Rows = (),
        grid: tuple[int, int] | None = None,
        type: TabType = "GRID",
        hidden: bool = False,
    ) -> Tab:
        """`grid` is rows and columns. By default it is 1000 by 26, or as large as the data needs."""
        data = [list(row) for row in rows]
        width = max(map(len, data), default=0)
        row_count, column_count = grid or (max(1000, len(data)), max(26, width))
        if row_count < len(data) or column_count < width:
            raise ValueError(f"the rows of {title} do not fit its grid")
        tab = Tab(self, self._next_tab_id, title, data, row_count, column_count, type, hidden)
        self._next_tab_id = (self._next_tab_id + 1_327_217_885) % 2**31
        self.tabs.append(tab)
        return tab

    def add_named_range(self, name: str, tab: Tab, address: str) -> None:
        self.named_ranges[name] = (tab, parse_area(address))
