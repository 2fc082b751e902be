"""Tabs of Google spreadsheets as tables, against the simulator."""

import datetime as dt
import random

import pyarrow as pa
import pytest
from program import read_parquet
from refreshing import first_error, numbers
from simulators.google.cells import ERROR_TEXTS, Cell, Error, checkbox, currency, percent
from simulators.wire import Reply, json_reply
from workbook_writers import ErrorCell
from workbooks import xlsx

SMALL_PAGES = {"GOOGLE__PAGE_CELLS": "20"}  # Ten rows of two columns.


@pytest.fixture
def book(sheaf, google):
    sheaf.env["HTTP__MAX_WAIT_SECONDS"] = "0"  # Retries follow at once.
    return google.add_spreadsheet("Targets 2026", locale="it_IT")


def declare(sheaf, google, spreadsheet, name="t", **settings):
    sheaf.apply([google.connection()], [{"name": name, "connection": "google", "spreadsheet": spreadsheet, **settings}])


def read(sheaf, google, spreadsheet, name="t", **settings):
    """The table as lists, and the run's findings by code."""
    declare(sheaf, google, spreadsheet, name, **settings)
    report = sheaf.refresh(name)
    return sheaf.table(name).to_pydict(), {found["code"]: found for found in report["findings"]}


def error_of(sheaf, status=1):
    return first_error(sheaf.refresh("t", status=status))


@pytest.fixture
def paged(sheaf, google, book):
    """A published tab of three pages, with n from 1 to 29, whose first value has become 100 since."""
    sheaf.env |= SMALL_PAGES
    tab = book.add_tab("Data", [["n", "text"], *([n, f"row {n}"] for n in range(1, 30))], grid=(30, 2))
    read(sheaf, google, tab.url)
    tab.set("A2", 100)
    google.requests.clear()
    return tab


OLD = list(range(1, 30))
NEW = [100, *OLD[1:]]


@pytest.mark.parametrize("awkward", [False, True])
def test_types_come_from_each_cells_value_and_format(sheaf, google, book, awkward):
    google.switches.reverse_keys = google.switches.pad_blanks = awkward
    day, hours = dt.date(2026, 3, 15), dt.timedelta(hours=1)
    morning = dt.datetime(2026, 3, 15, 8, 30)
    columns = {
        "code": (["0042", "7"], None, pa.string()),
        "price": ([currency(1234.5), percent(0.15)], [1234.5, 0.15], pa.float64()),
        "count": ([Cell(3, "TEXT"), Cell(46096, "NUMBER", "#,##0")], [3, 46096], pa.int64()),
        "day": ([Cell(day, "DATE", formula="=TODAY()"), Cell(-1, None, "d/m/yy")], [day, dt.date(1899, 12, 29)], None),
        "moment": ([Cell(46096.354166666664, "DATE_TIME"), day], [morning, dt.datetime(2026, 3, 15)], None),
        "time": ([dt.time(8, 30), Cell(0.75, "TIME")], [dt.time(8, 30), dt.time(18)], None),
        "elapsed": ([30 * hours, Cell(0.25, "DATE_TIME", "[hh]:mm")], [1.25, 0.25], pa.float64()),
        "summed": ([Cell(1.5, "TIME"), Cell(0.5, "TIME")], [1.5, 0.5], pa.float64()),
        "confirmed": ([checkbox(True), checkbox(False)], [True, False], pa.bool_()),
    }
    tab = book.add_tab("By agent", [list(columns), *zip(*(cells for cells, _, _ in columns.values()), strict=True)])
    tab.set("K2", Cell(None, "DATE"))
    table, findings = read(sheaf, google, tab.url)
    assert table == {name: values or cells for name, (cells, values, _) in columns.items()}
    assert all(sheaf.table("t")[name].type == kind for name, (_, _, kind) in columns.items() if kind)
    assert not [found for found in findings.values() if found["severity"] != "notice"]


def test_formula_errors_are_null_and_counted_while_text_like_them_stays(sheaf, google, book):
    errors = [Error(kind, "Why" if len(kind) % 2 else None) for kind in ERROR_TEXTS if kind != "LOADING"]
    tab = book.add_tab("Data", [["value", "note"], [1, "ok"], *([error, "#N/A"] for error in errors)])
    declare(sheaf, google, tab.url)
    findings = sheaf.refresh("t")["findings"]
    assert sheaf.table("t").to_pydict() == {"value": [1] + [None] * 8, "note": ["ok"] + ["#N/A"] * 8}
    assert sum(found.get("count", 0) for found in findings if "#" in found["message"]) == 8


def test_a_late_date_and_data_after_a_gap_of_several_pages_are_read(sheaf, google, book):
    sheaf.env |= SMALL_PAGES
    tab = book.add_tab("Data", [["n", "day"], [1], [2], *[[]] * 35, [3, dt.date(2026, 1, 2)]], grid=(60, 2))
    table, _ = read(sheaf, google, tab.url, origin_columns=["_row"])
    assert table == {"n": [1, 2, 3], "day": [None, None, dt.date(2026, 1, 2)], "_row": [2, 3, 39]}
    assert [request.kind for request in google.reads()] == ["spreadsheet"] + ["grid"] * 6


def test_a_value_right_of_the_header_is_refused_by_its_cell(sheaf, google, book):
    tab = book.add_tab("Data", [["n"], [1], [2]])
    tab.set("Z3", "stray")
    declare(sheaf, google, tab.url)
    assert error_of(sheaf)["cell"] == "Z3"


def test_unticked_boxes_below_the_data_are_dropped_and_counted(sheaf, google, book):
    sheaf.env |= SMALL_PAGES
    tab = book.add_tab("Data", [["n", "done"], [1, True], [], [3], [None, False]], grid=(25, 2))
    tab.add_checkboxes("B2:B4")
    tab.add_checkboxes("B6:B")
    table, findings = read(sheaf, google, tab.url)
    assert table == {"n": [1, None, 3, None], "done": [True, False, False, False]}
    assert findings["unticked_rows"]["count"] == 20


def test_tabs_are_found_by_awkward_titles_by_gid_and_by_default(sheaf, google, book):
    book.add_tab("Chart", type="OBJECT")
    titles = ["Q3", "Ana's list", "in/out", "a+b & c!", "Größe"]
    tabs = [book.add_tab(title, [["title"], [title]], grid=(2, 1)) for title in titles]
    for number, title in enumerate(titles):
        assert read(sheaf, google, tabs[0].url, f"t{number}", tab=title.lower())[0] == {"title": [title]}
    assert read(sheaf, google, tabs[2].url, "linked")[0] == {"title": ["in/out"]}
    assert read(sheaf, google, book.id, "first")[0] == {"title": ["Q3"]}


def test_a_range_fetches_only_its_cells_and_may_have_a_name(sheaf, google, book):
    book.add_tab("First", [["other"], [0]])
    tab = book.add_tab("Data", [["Title"], [], [None, "a", "b", "note"], [None, 1, 2, "x"], [None, 3, 4]], grid=(9, 5))
    book.add_named_range("Numbers", tab, "B3:C4")
    assert read(sheaf, google, tab.url, range="B3:C500")[0] == {"a": [1, 3], "b": [2, 4]}
    assert google.seen("grid")[0].subject == "'Data'!B3:C9"
    assert read(sheaf, google, book.url, "named", range="numbers")[0] == {"a": [1], "b": [2]}


def test_hidden_columns_row_groups_and_a_tables_footer_count_as_in_a_workbook(sheaf, google, book):
    tab = book.add_tab("Stock", [["item", "qty", "key"], ["bolt", 3, 1], ["nut", 5, 2], ["Middle", 4]])
    tab.hidden_columns.add(3)
    tab.add_table("Parts", "A1:C4", footer=True)
    assert read(sheaf, google, tab.url, hidden="skip")[0] == {"item": ["bolt", "nut"], "qty": [3, 5]}
    tab = book.add_tab("Outline", [["item", "qty"], ["Tools", 84], ["saw", 31], ["file", 53], ["Freight", 9]])
    tab.row_groups.append((3, 4))
    assert read(sheaf, google, tab.url, "outline", sections=["group"])[0]["group"] == ["Tools", "Tools", None]


def test_a_renamed_tab_is_still_read_and_a_deleted_one_is_not_replaced(sheaf, google, book):
    tab = book.add_tab("Data", [["n"], [1]])
    read(sheaf, google, book.url, tab="Data")
    tab.title = "Old data"
    tab.set("A2", 2)
    book.add_tab("Data", [["n"], [9]])
    sheaf.refresh("t")
    assert numbers(sheaf) == [2]
    book.tabs.remove(tab)
    assert error_of(sheaf)["code"] == "tab_not_found"


@pytest.mark.parametrize(("tab", "words"), [("Date", 'no tab "Date"'), ("Chart", "a chart"), ("Query", "outside data")])
def test_a_tab_that_cannot_be_read_lists_those_that_can(sheaf, google, book, tab, words):
    book.add_tab("Chart", type="OBJECT")
    book.add_tab("Query", type="DATA_SOURCE")
    book.add_tab("Data")
    declare(sheaf, google, book.url, tab=tab)
    error = error_of(sheaf)
    assert words in error["message"]
    assert error["remedy"].endswith('are "Data".')


@pytest.mark.parametrize("long_error", [True, False])
def test_an_excel_file_in_drive_is_explained(sheaf, google, long_error):
    google.switches.long_excel_error = long_error
    declare(sheaf, google, google.add_file("Targets.xlsx").url)
    assert "Save as Google Sheets" in error_of(sheaf)["remedy"]


def test_an_unshared_a_deleted_and_another_file_are_each_explained(sheaf, google, book):
    declare(sheaf, google, book.url)
    book.unshare(google.account)
    assert google.account.email in error_of(sheaf)["remedy"]
    google.files[book.id] = google.add_file("Report", "application/pdf")
    assert error_of(sheaf)["code"] == "not_a_spreadsheet"
    del google.files[book.id]
    assert error_of(sheaf)["code"] == "spreadsheet_not_found"


def test_a_row_inserted_between_pages_starts_the_read_over(sheaf, google, paged):
    google.fault("grid", after=lambda: paged.insert_rows(3, [[50, "new"]]))
    sheaf.refresh("t")
    assert numbers(sheaf) == [100, 50, *OLD[1:]]


def test_rows_that_move_within_the_same_grid_start_the_read_over(sheaf, google, paged):
    google.fault("grid", after=lambda: paged.rows.append(paged.rows.pop(1)))
    sheaf.refresh("t")
    assert numbers(sheaf) == [*OLD[1:], 100]


def test_a_tab_renamed_or_shortened_between_pages_is_read_anew(sheaf, google, paged):
    google.fault("grid", after=lambda: setattr(paged, "title", "Renamed"))
    sheaf.refresh("t")
    assert numbers(sheaf) == NEW
    google.fault("grid", skip=1, after=lambda: paged.delete_rows(4, 27))
    sheaf.refresh("t")
    assert numbers(sheaf) == NEW[:2]


def test_a_tab_that_keeps_changing_is_worth_trying_later(sheaf, google, paged):
    google.fault("grid", times=None, after=lambda: paged.insert_rows(2, [[0, "new"]]))
    assert error_of(sheaf, 75)["code"] == "tab_changing"
    assert numbers(sheaf) == OLD


def test_a_page_refused_for_another_reason_is_not_taken_for_a_change(sheaf, google, paged):
    error = {"message": "Request contains an invalid argument.", "details": [{"fieldViolations": []}]}
    google.fault("grid", times=None, reply=json_reply({"error": error}, 400))
    assert error_of(sheaf)["code"] == "request_refused"


def test_a_preview_fetches_one_page_and_a_read_is_unchanged_under_other_pages(sheaf, google, paged):
    preview = ["datasource", "add", "new", "--connection", "google", "--spreadsheet", paged.url, "--dry-run"]
    assert "row 2" in sheaf.run(*preview).out
    assert len(google.seen("grid")) == 1
    sheaf.refresh("t")
    assert sheaf.refresh("t", env={"GOOGLE__PAGE_CELLS": "14"})["status"] == "unchanged"


def test_a_preview_goes_past_empty_pages(sheaf, google, paged):
    paged.insert_rows(1, [[]] * 25)
    preview = ["datasource", "add", "new", "--connection", "google", "--spreadsheet", paged.url, "--dry-run"]
    assert "row 2" in sheaf.run(*preview, "--header", "auto").out


def test_a_loading_cell_is_read_again_and_never_becomes_null(sheaf, google, paged):
    paged.set("A15", Error("LOADING"))
    error = error_of(sheaf, 75)
    assert (error["code"], error["cell"]) == ("cell_loading", "A15")
    assert numbers(sheaf) == OLD
    google.fault("grid", skip=2, after=lambda: paged.set("A15", 14))
    sheaf.refresh("t")
    assert numbers(sheaf) == NEW


FAULTS = {
    "429": {"status": 429},
    "503": {"status": 503},
    "html": {"status": 502, "body": "html"},
    "cut": {"cut": 0.7},
    "half of the JSON": {"reply": Reply(200, b'{"sheets":[{"data":[{"rowData":[{}')},
}


@pytest.mark.parametrize("fault", [*FAULTS, "expired token"])
def test_a_fault_on_any_page_never_gives_a_shorter_table(sheaf, google, paged, fault):
    sheaf.env["HTTP__MAX_RETRIES"] = "1"
    effect = FAULTS.get(fault, {"before": google.expire_tokens})
    published = OLD
    for page in range(3):
        paged.set("A2", 100 + page)
        lasting = google.fault("grid", skip=page, times=None, **effect)
        assert sheaf.refresh("t", status=75 if fault in FAULTS else 1)["status"] == "failed"
        assert numbers(sheaf) == published
        lasting.clear()
        passing = google.fault("grid", skip=page, **effect)
        sheaf.refresh("t")
        published = [100 + page, *OLD[1:]]
        assert (passing.hits, numbers(sheaf)) == (1, published)


def test_a_page_that_is_too_heavy_is_halved(sheaf, google, paged):
    google.switches.max_page_cells = 7
    sheaf.refresh("t")
    assert numbers(sheaf) == NEW


def test_runs_that_share_an_account_keep_to_its_quota(sheaf, google, book):
    tab = book.add_tab("Data", [["n"], *([n] for n in range(39))], grid=(40, 1))
    source = {"name": "t", "connection": "other", "spreadsheet": tab.url}
    sheaf.env["GOOGLE__PAGE_CELLS"] = "1"
    read(sheaf, google, tab.url, "first")
    sheaf.apply([google.connection("other")], [source])
    assert error_of(sheaf, 75)["code"] == "throttled"
    assert [request.status for request in google.reads()] == [200] * 60


def random_cells(rng):
    day = dt.datetime(1950, 1, 1) + dt.timedelta(days=rng.randrange(40_000))
    seconds = dt.timedelta(seconds=rng.randrange(86_400), milliseconds=rng.choice([0, 0, 250]))
    return [
        rng.randint(-(10**12), 10**12),
        round(rng.uniform(-1000, 1000), rng.randrange(9)),
        rng.choice(["0042", "12", "true", "2026-01-31", "#N/A", ' é\n"\\ ', "=1+1", "😀"]),
        rng.random() < 0.5,
        day.date(),
        day + seconds,
        (day + seconds).time(),
        dt.timedelta(days=rng.randrange(500) / 128),  # XlsxWriter keeps 16 digits, which hold these exactly.
        Error(rng.choice(["N_A", "DIVIDE_BY_ZERO", "REF"])),
    ]


@pytest.mark.parametrize("seed", range(3))
def test_the_same_cells_give_the_same_table_from_sheets_and_from_xlsx(sheaf, google, book, seed):
    rng = random.Random(seed)
    sheaf.env["GOOGLE__PAGE_CELLS"] = "700"
    google.switches.pad_blanks, google.switches.reverse_keys = seed == 1, seed == 2
    kinds = [rng.sample(range(9), rng.choice([1, 1, 2, 2, 3])) for _ in range(80)]
    rows = [[f"c{number}" for number in range(len(kinds))]]
    for _ in range(30):
        filled = rng.choice([0, 0.5, 1, 1])
        rows.append([random_cells(rng)[rng.choice(kind)] if rng.random() < filled else None for kind in kinds])
    read(sheaf, google, book.add_tab("Data", rows, grid=(40, 82)).url)
    cells = [[ErrorCell(ERROR_TEXTS[cell.type]) if isinstance(cell, Error) else cell for cell in row] for row in rows]
    sheaf.run("read", sheaf.write("same.xlsx", xlsx(cells)), "--header", "1", "-o", "same.parquet")
    from_sheets, from_xlsx = sheaf.table("t"), read_parquet(sheaf.folder / "same.parquet")
    assert from_sheets.schema == from_xlsx.schema
    assert from_sheets.to_pydict() == from_xlsx.to_pydict()
