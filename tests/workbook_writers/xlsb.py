"""xlsb workbooks ([MS-XLSB])."""

import struct

from workbook_writers.raw_xlsx import related
from workbook_writers.values import (
    ERROR_CODES,
    ErrorCell,
    Formula,
    Sheet,
    Sheets,
    Styles,
    Target,
    as_sheets,
    corners,
    rk_of,
    write_zip,
)

ROW, BLANK, RK, ERROR, BOOL, REAL, TEXT, SHARED_TEXT = range(8)
FORMULA_TEXT, FORMULA_NUMBER, FORMULA_BOOL, FORMULA_ERROR = range(8, 12)
SHORT = 11  # Added to the type of a plain cell, it gives the type that has no column.
STRING_ITEM, NAME, FORMAT, XF, RICH_TEXT = 19, 39, 44, 47, 62
SHEET, BOOK, SHEET_LIST, SHEET_DATA, DIMENSIONS, BOOK_PROPERTIES, SHEET_ENTRY = 129, 131, 143, 145, 148, 153, 156
STRINGS, MERGE, MERGES, STYLE_SHEET, TABLE, EXTERNALS, OWN_BOOK, EXTERN_SHEET = 159, 176, 177, 278, 343, 353, 357, 362
FORMATS, CELL_XFS, STYLE_XFS = 615, 617, 626

CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/>'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/></Types>'
)

REAL_CELL, FOUR_BYTE_CELL = struct.Struct("<BBIId").pack, struct.Struct("<BBIIi").pack


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def record(kind: int, body: bytes = b"") -> bytes:
    return varint(kind) + varint(len(body)) + body


def group(kind: int, records: list[bytes], head: bytes = b"") -> bytes:
    """The type that ends a group follows the type that begins it."""
    return b"".join([record(kind, head), *records, record(kind + 1)])


def counted(kind: int, records: list[bytes]) -> bytes:
    return group(kind, records, struct.pack("<I", len(records)))


def wide(text: str) -> bytes:
    data = text.encode("utf-16-le", "surrogatepass")
    return struct.pack("<I", len(data) // 2) + data


def row_start(row: int) -> bytes:
    return record(ROW, struct.pack("<I4xH7x", row, 300))


def cell(kind: int, column: int, body: bytes, style: int = 0) -> bytes:
    return record(kind, struct.pack("<II", column, style) + body)


def table_part(name: str, cell_range: str) -> bytes:
    return group(TABLE, [], struct.pack("<8I32x", *corners(cell_range), 0, 1, 1, 1) + b"\xff" * 4 + wide(name))


def book_part(sheets: dict[str, Sheet], date1904: bool) -> bytes:
    entries, links, names = [], [], []
    for index, (title, sheet) in enumerate(sheets.items()):
        entry = struct.pack("<II", sheet.hidden, index + 1) + wide(f"rId{index + 1}") + wide(title)
        entries.append(record(SHEET_ENTRY, entry))
        links.append(struct.pack("<3I", 0, index, index))
        for name, cell_range in sheet.names.items():
            tokens = struct.pack("<IBHIIHHIi", 15, 0x3B, index, *corners(cell_range), 0, -1)
            names.append(record(NAME, struct.pack("<5xi", -1) + wide(name) + tokens))
    externals = [record(OWN_BOOK), record(EXTERN_SHEET, struct.pack("<I", len(links)) + b"".join(links))]
    properties = record(BOOK_PROPERTIES, struct.pack("<I8x", date1904))
    return group(BOOK, [properties, group(SHEET_LIST, entries), group(EXTERNALS, externals), *names])


class Book:
    def __init__(self, date1904: bool) -> None:
        self.styles = Styles(date1904)
        self.strings: dict[str, int] = {}

    def cell(self, column: int, value: object) -> bytes:
        if isinstance(value, str):
            return FOUR_BYTE_CELL(SHARED_TEXT, 12, column, 0, self.strings.setdefault(value, len(self.strings)))
        if isinstance(value, bool):
            return cell(BOOL, column, bytes([value]))
        if isinstance(value, ErrorCell):
            return cell(ERROR, column, bytes([ERROR_CODES[value.text]]))
        if isinstance(value, Formula):
            return self.formula(column, value.result)
        number, style = self.styles.number(value)
        if (rk := rk_of(number)) is not None:
            return FOUR_BYTE_CELL(RK, 12, column, style, rk)
        return REAL_CELL(REAL, 16, column, style, number)

    def formula(self, column: int, result: object) -> bytes:
        """The formula itself is always =1. The format has no way to leave out the result."""
        tokens = struct.pack("<2xIBH4x", 3, 0x1E, 1)
        if isinstance(result, str):
            return cell(FORMULA_TEXT, column, wide(result) + tokens)
        if isinstance(result, bool):
            return cell(FORMULA_BOOL, column, bytes([result]) + tokens)
        if isinstance(result, ErrorCell):
            return cell(FORMULA_ERROR, column, bytes([ERROR_CODES[result.text]]) + tokens)
        number, style = self.styles.number(result)
        return cell(FORMULA_NUMBER, column, struct.pack("<d", number) + tokens, style)

    def sheet_part(self, sheet: Sheet) -> bytes:
        rows, width = [], 1
        for row, values in enumerate(sheet.rows):
            width = max(width, len(values))
            cells = [self.cell(column, value) for column, value in enumerate(values) if value is not None]
            rows.append(row_start(row) + b"".join(cells))
        extent = record(DIMENSIONS, struct.pack("<4I", 0, max(len(rows) - 1, 0), 0, width - 1))
        merges = [record(MERGE, struct.pack("<4I", *corners(merge))) for merge in sheet.merges]
        return group(SHEET, [extent, group(SHEET_DATA, [*rows, sheet.raw]), counted(MERGES, merges) if merges else b""])

    def styles_part(self) -> bytes:
        codes = self.styles.custom_formats()
        formats = [record(FORMAT, struct.pack("<H", number) + wide(code)) for number, code in codes.items()]
        named = [record(XF, struct.pack("<HH12x", 0xFFFF, 0))]
        of_cells = [record(XF, struct.pack("<HH12x", 0, number)) for number in self.styles.format_ids()]
        return group(STYLE_SHEET, [counted(FORMATS, formats), counted(STYLE_XFS, named), counted(CELL_XFS, of_cells)])

    def strings_part(self) -> bytes:
        items = [record(STRING_ITEM, b"\0" + wide(text)) for text in self.strings]
        return group(STRINGS, items, struct.pack("<II", len(items), len(items)))


def xlsb_parts(sheets: Sheets, *, date1904: bool = False) -> dict[str, bytes | str]:
    book, named = Book(date1904), as_sheets(sheets)
    parts: dict[str, bytes | str] = {
        "[Content_Types].xml": CONTENT_TYPES,
        "_rels/.rels": related(("officeDocument", "xl/workbook.bin")),
        "xl/workbook.bin": book_part(named, date1904),
    }
    targets = []
    for number, sheet in enumerate(named.values(), 1):
        kind = "chartsheet" if sheet.chart else "worksheet"
        targets.append((kind, f"{kind}s/sheet{number}.bin"))
        parts[f"xl/{kind}s/sheet{number}.bin"] = book.sheet_part(sheet)
        parts |= {f"xl/tables/{name}.bin": table_part(name, cell_range) for name, cell_range in sheet.tables.items()}
        if tables := [("table", f"../tables/{name}.bin") for name in sheet.tables]:
            parts[f"xl/{kind}s/_rels/sheet{number}.bin.rels"] = related(*tables)
    targets += [("styles", "styles.bin"), ("sharedStrings", "sharedStrings.bin")]
    parts["xl/_rels/workbook.bin.rels"] = related(*targets)
    return parts | {"xl/styles.bin": book.styles_part(), "xl/sharedStrings.bin": book.strings_part()}


def write_xlsb(path: Target, sheets: Sheets, *, date1904: bool = False) -> None:
    write_zip(path, xlsb_parts(sheets, date1904=date1904))
