"""The rows of a grid reply.

A page has 200,000 cells, too many to mask one by one. So the mask is applied once for each type of value and format,
to a cell with a gap for its value, and cells fill that gap.
"""

from collections.abc import Callable
from json.encoder import encode_basestring
from typing import Any

from simulators.google import masks
from simulators.google.cells import SERIALS, Cell, Content, Error, as_cell, as_stored
from simulators.google.display import display
from simulators.google.encoding import Encoded, number_text, to_text
from simulators.google.masks import Mask
from simulators.google.ranges import Range
from simulators.google.switches import Switches
from simulators.wire import Json

BLANK = "{}"
GAP = "\0"
VALUE_FIELDS = {float: "numberValue", str: "stringValue", bool: "boolValue"}


def row_data(cells: Range, mask: Mask, switches: Switches) -> Encoded | None:
    tab, area = cells
    write = CellWriter(masks.below(mask, "values"), tab.spreadsheet.locale, switches.reverse_keys).write
    width, height = (area.right - area.left, area.bottom - area.top) if switches.pad_blanks else (0, 0)

    def row_text(row: list[Content]) -> str:
        values = _fit([write(content) for content in row[area.left : area.right]], width, BLANK)
        return f'{{"values":[{",".join(values)}]}}' if values else BLANK

    rows = _fit([row_text(row) for row in tab.rows[area.top : area.bottom]], height, row_text([]))
    return Encoded(f"[{','.join(rows)}]") if rows else None


def _fit(entries: list[str], length: int, blank: str) -> list[str]:
    """Drops the blanks at the end, then pads to `length`."""
    while entries and entries[-1] == blank:
        entries.pop()
    return entries + [blank] * (length - len(entries))


class CellWriter:
    def __init__(self, mask: Mask, locale: str, reverse_keys: bool) -> None:
        self._mask = mask
        self._locale = locale
        self._reverse_keys = reverse_keys
        self._writers: dict[object, Callable[[Any], str]] = {}

    def write(self, content: Content) -> str:
        if type(content) is Cell:
            value, key = content.value, (type(content.value), content[1:])
            return (self._writers.get(key) or self._add_writer(key, content))(value)
        return (self._writers.get(type(content)) or self._add_writer(type(content), as_cell(content)))(content)

    def _add_writer(self, key: object, model: Cell) -> Callable[[Any], str]:
        return self._writers.setdefault(key, self._writer(model))

    def _writer(self, model: Cell) -> Callable[[Any], str]:
        kind = type(model.value)
        if kind is Error or masks.below(self._mask, "formattedValue"):
            return lambda value: self._text(model._replace(value=value))
        blank = self._text(model._replace(value=None))
        if model.value is None:
            return lambda _: blank
        fill = self._text(model._replace(value="any") if kind is str else model, Encoded(GAP)).split(GAP)
        if kind is str:
            return lambda text: encode_basestring(text).join(fill) if text else blank
        if kind is bool:
            return lambda truth: ("true" if truth else "false").join(fill)
        serial = SERIALS[kind]
        return lambda value: number_text(serial(value)).join(fill)

    def _text(self, content: Cell, stand_in: Encoded | None = None) -> str:
        document = _cell_json(as_stored(content), self._locale, stand_in)
        return to_text(masks.apply(self._mask, document), self._reverse_keys)


def _cell_json(cell: Cell, locale: str, stand_in: Encoded | None) -> Json:
    value: Json | None = None
    if isinstance(cell.value, Error):
        value = {"errorValue": cell.value._asdict()}
    elif cell.value is not None:
        value = {VALUE_FIELDS[type(cell.value)]: stand_in or cell.value}
    number_format = {"numberFormat": {"type": cell.type, "pattern": cell.pattern}}
    look = {"verticalAlignment": "BOTTOM", "textFormat": {"fontFamily": "Arial", "fontSize": 10, "bold": cell.bold}}
    return {
        "userEnteredValue": {"formulaValue": cell.formula} if cell.formula else value,
        "effectiveValue": value,
        "formattedValue": display(cell, locale) or None,
        "userEnteredFormat": None if cell.formula else number_format,
        "effectiveFormat": number_format | look if value or cell.type or cell.pattern else None,
        "dataValidation": {"condition": {"type": "BOOLEAN"}} if cell.checkbox else None,
    }
