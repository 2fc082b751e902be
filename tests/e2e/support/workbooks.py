"""Ordinary files for tests: xlsx workbooks and CSV text from rows of Python values, and zip archives."""

import csv
import datetime as dt
import io

import xlsxwriter
from workbook_writers import ErrorCell, Formatted
from workbook_writers.values import write_zip

FORMATS = {dt.datetime: "yyyy-mm-dd hh:mm:ss", dt.date: "yyyy-mm-dd", dt.time: "hh:mm:ss", dt.timedelta: "[h]:mm:ss"}


def xlsx(sheets, edit=None):
    """`sheets` is a list of rows, or maps names to such lists. `edit` gets the XlsxWriter workbook before it closes."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": dt.datetime(2026, 1, 1)})
        # Otherwise it asks for a recalculation, as its formulas' results may be stand-ins.
        book.set_calc_mode("manual")
        styles = {}
        for name, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
            sheet = book.add_worksheet(name)
            for row, values in enumerate(rows):
                for column, cell in enumerate(values):
                    value, code = cell if isinstance(cell, Formatted) else (cell, FORMATS.get(type(cell)))
                    if code and code not in styles:
                        styles[code] = book.add_format({"num_format": code})
                    if isinstance(value, ErrorCell):
                        sheet.write_formula(row, column, "=NA()", styles.get(code), value.text)
                    elif isinstance(value, str):
                        sheet.write_string(row, column, value, styles.get(code))
                    else:
                        sheet.write(row, column, value, styles.get(code))
        if edit:
            edit(book)
    return buffer.getvalue()


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    write_zip(buffer, files)
    return buffer.getvalue()
