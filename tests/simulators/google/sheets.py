"""The Sheets API: spreadsheets.get, with or without cells, and the values calls."""

import re
from urllib.parse import parse_qs, unquote

from simulators.google import masks
from simulators.google.a1 import UNBOUNDED, Area
from simulators.google.accounts import Token
from simulators.google.cells import Content, Error, as_stored
from simulators.google.display import display
from simulators.google.documents import XLSX, DriveFile, Spreadsheet, Tab
from simulators.google.errors import ApiError, excel_file
from simulators.google.grid import row_data
from simulators.google.ranges import Range, find_range
from simulators.google.switches import Switches
from simulators.wire import Json, Request

PATH = re.compile(
    r"/v4/spreadsheets/(?P<id>[^/:]+)"
    r"(?:(?P<filter>:getByDataFilter|/values:batchGetByDataFilter)|(?P<batch>/values:batchGet)|/values/(?P<range>[^/]+))?"
)

_VALUE = "(numberValue,stringValue,boolValue,formulaValue,errorValue(type,message))"
_FORMAT = "(numberFormat(type,pattern),backgroundColor,horizontalAlignment,verticalAlignment,textFormat)"
_AREA = "(sheetId,startRowIndex,endRowIndex,startColumnIndex,endColumnIndex)"
_LINE = "(hiddenByUser,hiddenByFilter,pixelSize)"
SPREADSHEET_SCHEMA = masks.parse(f"""
    spreadsheetId, spreadsheetUrl, properties(title,locale,timeZone,autoRecalc),
    namedRanges(namedRangeId,name,range{_AREA}),
    sheets(
        properties(sheetId,title,index,hidden,sheetType,
                   gridProperties(rowCount,columnCount,frozenRowCount,frozenColumnCount)),
        merges{_AREA}, rowGroups(range(sheetId,dimension,startIndex,endIndex),depth,collapsed),
        tables(tableId,name,range{_AREA},columnProperties,rowsProperties(headerColorStyle,footerColorStyle)),
        data(startRow,startColumn,rowMetadata{_LINE},columnMetadata{_LINE},
             rowData.values(userEnteredValue{_VALUE},effectiveValue{_VALUE},formattedValue,hyperlink,note,chipRuns,
                            userEnteredFormat{_FORMAT},effectiveFormat{_FORMAT},
                            dataValidation(condition(type,values),strict))))""")
VALUES_SCHEMA = masks.parse("range,majorDimension,values")
BATCH_SCHEMA = masks.parse("spreadsheetId,valueRanges(range,majorDimension,values)")

OFFICE_TYPES = (XLSX, "application/vnd.ms-excel")
OTHER_EDITORS = ("application/vnd.google-apps.document", "application/vnd.google-apps.presentation")


def classify(request: Request) -> None:
    match = PATH.fullmatch(request.path)
    if not match:
        return
    request.subject = " ".join(_range_texts(request, match))
    if match["filter"]:
        request.kind = "data_filter"
    elif match["batch"] or match["range"]:
        request.kind = "values"
    else:
        asks_cells = request.subject or "rowData" in request.query.get("fields", "") or _includes_grid(request)
        request.kind = "grid" if asks_cells else "spreadsheet"


class Sheets:
    def __init__(self, files: dict[str, DriveFile], switches: Switches) -> None:
        self._files = files
        self._switches = switches

    def answer(self, request: Request, token: Token) -> Json:
        match = PATH.fullmatch(request.path)
        assert match
        if match["filter"]:
            token.require_any("spreadsheets", "drive", "drive.file")
            raise ApiError(501)
        token.require_any("spreadsheets.readonly", "spreadsheets", "drive.readonly", "drive")
        book = self._open(unquote(match["id"]), token)
        texts = _range_texts(request, match)
        if request.kind != "values":
            return self._spreadsheet(request, book, texts)
        blocks = [_value_range(request, find_range(book, text)) for text in texts]
        if match["range"]:
            return _masked(request, VALUES_SCHEMA, blocks[0])
        return _masked(request, BATCH_SCHEMA, {"spreadsheetId": book.id, "valueRanges": blocks})

    def _open(self, file_id: str, token: Token) -> Spreadsheet:
        file = self._files.get(file_id)
        if not file or file.mime_type in OTHER_EDITORS:
            raise ApiError(404)
        if not file.readable_by(token.account):
            raise ApiError(403)
        if not isinstance(file, Spreadsheet):
            raise excel_file(self._switches) if file.mime_type in OFFICE_TYPES else ApiError(400)
        return file

    def _spreadsheet(self, request: Request, book: Spreadsheet, texts: list[str]) -> Json:
        ranges = [find_range(book, text, self._switches.grid_refuses_start_beyond) for text in texts]
        tabs = [tab for tab in book.tabs if not texts or any(cells.tab is tab for cells in ranges)]
        if not texts:
            ranges = [Range(tab, Area(0, 0, tab.row_count, tab.column_count)) for tab in tabs if tab.type == "GRID"]
        if "fields" not in request.query and not _includes_grid(request):
            ranges = []
        document = {
            "spreadsheetId": book.id,
            "properties": {"title": book.name, "locale": book.locale, "timeZone": book.time_zone},
            "sheets": [self._sheet(tab, [cells for cells in ranges if cells.tab is tab]) for tab in tabs],
            "namedRanges": [{"name": name, "range": _area_json(*cells)} for name, cells in book.named_ranges.items()],
            "spreadsheetUrl": book.url,
        }
        return _masked(request, SPREADSHEET_SCHEMA, document)

    def _sheet(self, tab: Tab, ranges: list[Range]) -> Json:
        grid = {"rowCount": tab.row_count, "columnCount": tab.column_count}
        properties = {
            "sheetId": tab.id,
            "title": tab.title,
            "index": tab.spreadsheet.tabs.index(tab),
            "sheetType": tab.type,
            "gridProperties": None if tab.type == "OBJECT" else grid,
            "hidden": tab.hidden or None,
        }
        return {
            "properties": properties,
            "data": lambda mask: [masks.apply(mask, self._block(cells)) for cells in ranges],
            "merges": [_area_json(tab, area) for area in tab.merges],
            "rowGroups": [
                {"range": {"dimension": "ROWS", "startIndex": first - 1 or None, "endIndex": last}}
                for first, last in tab.row_groups
            ],
            "tables": [
                {
                    "name": name,
                    "range": _area_json(tab, area),
                    "rowsProperties": {"footerColorStyle": {"themeColor": "ACCENT1"} if footer else None},
                }
                for name, (area, footer) in tab.tables.items()
            ],
        }

    def _block(self, cells: Range) -> Json:
        area, limit = cells.area, self._switches.max_page_cells
        if limit is not None and (area.bottom - area.top) * (area.right - area.left) > limit:
            raise ApiError(503)
        return {
            "startRow": area.top or None,
            "startColumn": area.left or None,
            "rowData": lambda mask: row_data(cells, mask, self._switches),
            "rowMetadata": lambda mask: masks.apply(mask, _row_metadata(cells)),
            "columnMetadata": [
                {"hiddenByUser": column + 1 in cells.tab.hidden_columns or None}
                for column in range(area.left, area.right)
            ],
        }


def _includes_grid(request: Request) -> bool:
    return request.query.get("includeGridData") == "true"


def _range_texts(request: Request, path: re.Match[str]) -> list[str]:
    return [unquote(path["range"])] if path["range"] else parse_qs(request.raw_query).get("ranges", [])


def _masked(request: Request, schema: masks.Mask, document: Json) -> Json:
    result: Json = masks.apply(masks.parse(request.query.get("fields", "*"), schema), document)
    return result


def _area_json(tab: Tab, area: Area) -> Json:
    names = ("startRowIndex", "startColumnIndex", "endRowIndex", "endColumnIndex")
    bounds = {name: bound for name, bound in zip(names, area, strict=True) if bound != UNBOUNDED}
    return {"sheetId": tab.id or None, **bounds}


def _row_metadata(cells: Range) -> list[Json]:
    tab, area = cells
    return [
        {"hiddenByFilter": row in tab.filtered_rows or None, "hiddenByUser": row in tab.hidden_rows or None}
        for row in range(area.top + 1, area.bottom + 1)
    ]


def _value_range(request: Request, cells: Range) -> Json:
    tab, area = cells
    rows = [
        _trimmed([_plain_value(request, content, tab.spreadsheet.locale) for content in row[area.left : area.right]])
        for row in tab.rows[area.top : area.bottom]
    ]
    return {"range": str(cells), "majorDimension": "ROWS", "values": _trimmed(list(rows))}


def _plain_value(request: Request, content: Content, locale: str) -> object:
    cell = as_stored(content)
    shown = display(cell, locale)
    if request.query.get("valueRenderOption") != "UNFORMATTED_VALUE" or cell.value is None:
        return shown
    if isinstance(cell.value, Error):
        return f"{shown} ({cell.value.message})" if cell.value.message else shown
    return cell.value


def _trimmed(entries: list[object]) -> list[object]:
    while entries and entries[-1] in ("", []):
        entries.pop()
    return entries
