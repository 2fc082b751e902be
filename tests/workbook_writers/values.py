"""What the writers take, and what they have in common."""

import datetime as dt
import os
import re
import struct
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

Target = str | os.PathLike[str]
Rows = Iterable[Sequence[object]]


class Formatted(NamedTuple):
    """A number under a format code or, in xls and xlsb, the id of a built-in format. Not for ods."""

    value: float
    number_format: str | int


class ErrorCell(NamedTuple):
    text: str


class Formula(NamedTuple):
    """A formula cell with its cached result; None stands for a result that was not saved."""

    result: object


@dataclass
class Sheet:
    rows: Rows = ()
    hidden: bool = False
    merges: Sequence[str] = ()  # "A2:B3"
    names: Mapping[str, str] = field(default_factory=dict)  # Named ranges on this sheet.
    tables: Mapping[str, str] = field(default_factory=dict)  # Each with a header row and a totals row.
    chart: bool = False  # A chart sheet, in xls and xlsb.
    raw: bytes = b""  # Records or XML, written after the rows as they are.


Sheets = Mapping[str, Rows | Sheet]

ERROR_CODES = {"#NULL!": 0, "#DIV/0!": 7, "#VALUE!": 15, "#REF!": 23, "#NAME?": 29, "#NUM!": 36, "#N/A": 42}
DAY = dt.timedelta(days=1)


def as_sheets(sheets: Sheets) -> dict[str, Sheet]:
    return {name: sheet if isinstance(sheet, Sheet) else Sheet(sheet) for name, sheet in sheets.items()}


def corners(cell_range: str) -> tuple[int, int, int, int]:
    """First row, last row, first column and last column of "A2:B3", from 0."""
    rows, columns = [], []
    for letters, digits in re.findall(r"([A-Z]+)(\d+)", cell_range):
        rows.append(int(digits) - 1)
        columns.append(sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1)
    return rows[0], rows[-1], columns[0], columns[-1]


def since_midnight(value: dt.time) -> dt.timedelta:
    return dt.datetime.combine(dt.date.min, value) - dt.datetime.min


def rk_of(number: float) -> int | None:
    """The four-byte form of a whole number: the top of its double where that is enough, as Excel prefers."""
    if not -(2**29) <= number < 2**29 or number != int(number):
        return None
    if abs(number) < 2**19:
        return int.from_bytes(struct.pack("<d", number)[4:], "little", signed=True)
    return int(number) << 2 | 2


class Styles:
    """The cell styles of an xls or xlsb workbook, which differ only in their number format."""

    def __init__(self, date1904: bool) -> None:
        self.day_zero = dt.datetime(1904, 1, 1) if date1904 else dt.datetime(1899, 12, 30)
        self.indexes: dict[str | int, int] = {0: 0}

    def number(self, value: object) -> tuple[float, int]:
        """The number that is stored for a value, and the index of its style."""
        code: str | int
        if isinstance(value, (int, float)):
            return value, 0
        if isinstance(value, dt.datetime):
            number, code = (value - self.day_zero) / DAY, "yyyy-mm-dd hh:mm:ss"
        elif isinstance(value, dt.date):
            number, code = value.toordinal() - self.day_zero.toordinal(), "yyyy-mm-dd"
        elif isinstance(value, dt.time):
            number, code = since_midnight(value) / DAY, "hh:mm:ss"
        elif isinstance(value, dt.timedelta):
            number, code = value / DAY, "[h]:mm:ss"
        elif isinstance(value, Formatted):
            number, code = value
        else:
            raise TypeError(f"a cell cannot hold {value!r}")
        return number, self.indexes.setdefault(code, len(self.indexes))

    def format_ids(self) -> list[int]:
        return [code if isinstance(code, int) else 164 + index for code, index in self.indexes.items()]

    def custom_formats(self) -> dict[int, str]:
        return {164 + index: code for code, index in self.indexes.items() if isinstance(code, str)}


def write_zip(path: Target | BinaryIO, parts: Mapping[str, bytes | str]) -> None:
    """The same parts always give the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
