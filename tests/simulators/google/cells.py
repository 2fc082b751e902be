"""What a cell can hold. A plain Python value stands for a cell with the format usual for its type."""

import datetime as dt
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

EPOCH = dt.datetime(1899, 12, 30)
DAY = dt.timedelta(days=1)

ERROR_TEXTS = {
    "ERROR": "#ERROR!",
    "NULL_VALUE": "#NULL!",
    "DIVIDE_BY_ZERO": "#DIV/0!",
    "VALUE": "#VALUE!",
    "REF": "#REF!",
    "NAME": "#NAME?",
    "NUM": "#NUM!",
    "N_A": "#N/A",
    "LOADING": "Loading...",
}


class Error(NamedTuple):
    type: str
    """A key of ERROR_TEXTS."""
    message: str | None = None


Value: TypeAlias = str | bool | float | dt.datetime | dt.date | dt.time | dt.timedelta | Error | None


class Cell(NamedTuple):
    """With neither type nor pattern, a date or a time gets its usual format; Cell(day, "DATE") has no pattern."""

    value: Value = None
    type: str | None = None
    """TEXT, NUMBER, PERCENT, CURRENCY, DATE, TIME, DATE_TIME, SCIENTIFIC or NUMBER_FORMAT_TYPE_UNSPECIFIED."""
    pattern: str | None = None
    formula: str | None = None
    """Of which `value` is the result. Its format then counts as computed, and is not in userEnteredFormat."""
    checkbox: bool = False
    bold: bool = False


Content: TypeAlias = Value | Cell

USUAL_FORMATS: dict[type, tuple[str, str]] = {
    dt.datetime: ("DATE_TIME", "yyyy-mm-dd hh:mm:ss"),
    dt.date: ("DATE", "yyyy-mm-dd"),
    dt.time: ("TIME", "hh:mm:ss"),
    dt.timedelta: ("TIME", "[h]:mm:ss"),
}

SERIALS: dict[type, Callable[[Any], float]] = {
    int: float,
    float: float,
    dt.datetime: lambda moment: (moment - EPOCH) / DAY,
    dt.date: lambda day: float(day.toordinal() - EPOCH.toordinal()),
    dt.time: lambda time: (dt.datetime.combine(EPOCH, time) - EPOCH) / DAY,
    dt.timedelta: lambda duration: duration / DAY,
}
"""The number that Sheets keeps, for each type of value that it keeps as one."""


def percent(value: float) -> Cell:
    return Cell(value, "PERCENT", "0%")


def currency(value: float) -> Cell:
    return Cell(value, "CURRENCY", "#,##0.00 [$€]")


def checkbox(ticked: bool = False) -> Cell:
    return Cell(ticked, checkbox=True)


def as_cell(content: Content) -> Cell:
    return content if isinstance(content, Cell) else Cell(content)


def as_stored(content: Content) -> Cell:
    """Dates and times become numbers with a format, and empty text becomes no value."""
    cell = as_cell(content)
    kind = type(cell.value)
    if kind in USUAL_FORMATS and not cell.type and not cell.pattern:
        cell = cell._replace(type=USUAL_FORMATS[kind][0], pattern=USUAL_FORMATS[kind][1])
    if kind in SERIALS:
        return cell._replace(value=SERIALS[kind](cell.value))
    return cell._replace(value=None) if cell.value == "" else cell
