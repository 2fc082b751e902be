"""Pages of rows, sorted and filtered, and the profiles of columns."""

import random

import pytest

ROWS = "/datasources/stock/rows"
HEADER = 'id,"it\'s ""odd""",n,price,ok,day'
LINES = (
    "9007199254740993,pear,1.5,10.10,true,2026-03-01",
    "2,Apple,,2.00,false,2026-01-15",
    "1,,-3,2.00,true,",
    "-4,apple' OR 1=1 --,1e300,,,2025-12-31",
)
ODD = 'it\'s "odd"'
BIG = "9007199254740993"


@pytest.fixture
def fruit(stock, server):
    stock.put("a.csv", *LINES, header=HEADER)
    stock.set(column_types={"price": "decimal(12,2)"})
    stock.refresh()
    return server.admin


def ids(page):
    return [row[0] for row in page["rows"]]


def where(column, test, value=None):
    return {"column": column, "is": test} | ({} if value is None else {"value": value})


def test_a_page_keeps_every_digit_and_old_versions_stay_readable(fruit, stock):
    page = fruit.get(ROWS, limit=2)
    assert [column["type"] for column in page["columns"][:6]] == [
        *("int64", "text", "float64", "decimal(12,2)", "boolean", "date")
    ]
    assert [row[:6] for row in page["rows"]] == [
        [BIG, "pear", 1.5, "10.10", True, "2026-03-01"],
        ["2", "Apple", None, "2.00", False, "2026-01-15"],
    ]
    assert (page["version"], page["total"], page["offset"]) == (1, 4, 0)
    assert ids(fruit.get(ROWS, offset=3)) == ["-4"]
    for query in ({}, {"sort": "id"}):
        fruit.get(ROWS, offset=2**63 - 1, status=400, **query)  # JSON's numbers are exact only up to 2**53.
        beyond = fruit.get(ROWS, offset=2**53, **query)
        assert (beyond["rows"], beyond["total"]) == ([], 4)

    stock.put("a.csv", LINES[0], header=HEADER)
    stock.refresh()
    assert ids(fruit.get(ROWS, sort="id")) == [BIG]
    assert ids(fruit.get(ROWS, sort="id", version=1)) == ["-4", "1", "2", BIG]


@pytest.mark.embedded
@pytest.mark.parametrize("query", [{}, {"sort": "id"}])
def test_a_table_that_is_damaged_while_it_is_shown_is_refused(fruit, sheaf, query):
    snapshot = sheaf.path("stock").resolve()
    assert len(ids(fruit.get(ROWS, **query))) == 4
    content = bytearray(snapshot.read_bytes())
    content[content.rindex(int(BIG).to_bytes(8, "little"))] ^= 1  # In the footer, which has no checksum of its own.
    snapshot.write_bytes(content)
    assert fruit.get(ROWS, status=None, **query)["code"] == "snapshot_damaged"


def test_sorting_ignores_case_and_puts_empty_values_last(fruit):
    assert ids(fruit.get(ROWS, sort=ODD)) == ["2", "-4", BIG, "1"]
    assert ids(fruit.get(ROWS, sort="price", descending=True)) == [BIG, "2", "1", "-4"]
    assert sorted(map(str, fruit.get(ROWS, sort="n")["rows"])) == sorted(map(str, fruit.get(ROWS)["rows"]))


def test_filters_compare_in_the_type_of_the_column(fruit):
    for filters, expected in (
        ([where("id", "equal", "9007199254740992")], []),
        ([where("id", "greater", "1.5")], [BIG, "2"]),
        ([where(ODD, "equal", "APPLE' or 1=1 --")], ["-4"]),
        ([where(ODD, "contains", "PP"), where("price", "not_empty")], ["2"]),
        ([where("price", "not_equal", "2")], [BIG, "-4"]),
        ([where("n", "at_most", "1.5")], [BIG, "1"]),
        ([where("day", "at_least", "2026-01-15"), where("ok", "equal", "true")], [BIG]),
        ([where("day", "less", "2026-01-15 09:00")], ["2", "-4"]),
        ([where("day", "empty")], ["1"]),
    ):
        page = fruit.get(ROWS, filters=filters)
        assert (ids(page), page["total"]) == (expected, len(expected)), filters


@pytest.mark.parametrize("zone", ["", "Z"])
def test_a_typed_date_or_minute_stands_for_all_of_it(stock, server, zone):
    times = ["13T23:59:59.5", "14T00:00:00", "14T09:30:00", "14T09:30:59.5", "14T23:59:59.5", "15T00:00:00"]
    stock.put("a.csv", *(f"{n},2026-02-{time}{zone},{time[3:]}" for n, time in enumerate(times)), header="n,at,clock")
    stock.set()
    stock.refresh()
    for column, test, value, expected in (
        ("at", "equal", "2026-02-14", "1234"),
        ("at", "not_equal", "2026-02-14", "05"),
        ("at", "at_most", "2026-02-14", "01234"),
        ("at", "less", "2026-02-14", "0"),
        ("at", "greater", "2026-02-14", "5"),
        ("at", "at_least", "2026-02-14", "12345"),
        ("at", "equal", "2026-02-14 09:30", "23"),
        ("at", "equal", "2026-02-14 09:30:59", "3"),
        ("at", "equal", "2026-02-14 09:30:59.4", ""),
        ("clock", "equal", "09:30", "23"),
    ):
        assert "".join(ids(server.admin.get(ROWS, filters=[where(column, test, value)]))) == expected, (test, value)
    whole = server.admin.request("GET", f"{ROWS}.jsonl").body
    assert server.admin.request("GET", f"{ROWS}.jsonl", filters=[where("n", "not_empty")]).body == whole


def test_a_filtered_download_holds_the_same_values_as_the_whole_one(fruit):
    header, *lines = fruit.request("GET", f"{ROWS}.csv").body.splitlines()
    query = {"filters": [where("price", "not_empty")], "sort": "id"}
    assert fruit.request("GET", f"{ROWS}.csv", **query).body.splitlines() == [header, *lines[2::-1]]
    assert fruit.request("GET", f"{ROWS}.csv", filters=[where("id", "equal", "7")]).body.splitlines() == [header]
    fruit.get(f"{ROWS}.csv", filters=[where("day", "equal", "soon")], status=400)


def test_what_cannot_be_meant_is_refused_rather_than_matching_nothing(fruit):
    for query, code, said in (
        ({"sort": "prise"}, "unknown_column", '"price"'),
        ({"filters": [where("id", "equal", "1 or 1=1")]}, "bad_filter", "a number"),
        ({"filters": [where("day", "less", "31/02")]}, "bad_filter", "a date"),
        ({"filters": [where("id", "like", "1")]}, "bad_filter", "at_least"),
        ({"filters": [where("id", "empty")] * 33}, "bad_filter", "at_least"),
        ({"filters": "[1"}, "bad_filter", "at_least"),
    ):
        (finding,) = fruit.get(ROWS, status=400, **query)["findings"]
        assert finding["code"] == code and said in finding["remedy"]


def test_sorted_pages_from_anywhere_agree_with_sorting_the_whole_table(stock, server):
    chance = random.Random(1)
    table = [(number, chance.randrange(50)) for number in range(12_000)]
    stock.put("a.csv", *(f"{number},{qty}" for number, qty in table), header="id,qty")
    stock.set()
    stock.refresh()
    expected = [str(number) for number, qty in sorted(table, key=lambda row: -row[1]) if qty > 2]
    query = {"sort": "qty", "descending": True, "filters": [where("qty", "greater", "2")]}
    for offset, limit in ((0, 10_000), (4_990, 20), (len(expected) - 5, 100)):
        page = server.admin.get(ROWS, offset=offset, limit=limit, **query)
        assert (ids(page), page["total"]) == (expected[offset : offset + limit], len(expected))


def test_a_page_of_huge_cells_is_refused_and_a_shorter_one_is_whole(sheaf, server):
    sheaf.run("datasource", "add", "stock", "--sql", "select repeat('x', 1000000) as text from range(70)")
    sheaf.refresh("stock")
    assert server.admin.get(ROWS, status=400)["code"] == "page_too_large"
    assert server.admin.get(ROWS, limit=1)["rows"] == [["x" * 1_000_000]]
    assert server.admin.get("/datasources/stock/profile")["items"][0]["max"] == "x" * 1000 + "…"


def test_profiles_count_every_value(sheaf, server):
    sql = """select range as id, if(range < 10, null, ['b', 'a', 'a'][range % 3 + 1]) as word, null::date as nothing,
             date '2026-01-01' + range::int as day, make_time(1, range // 2, 0) as clock, range % 2 = 0 as even
             from range(120)"""
    sheaf.run("datasource", "add", "stock", "--sql", sql)
    sheaf.refresh("stock")
    page = server.admin.get("/datasources/stock/profile")
    number, word, nothing, day, clock, even = page["items"]
    assert (page["rows"], page["total"], page["version"]) == (120, 6, 1)
    assert (number["nulls"], number["distinct"], number["min"], number["max"]) == (0, 120, "0", "119")
    assert number["bars"] == [{"from": str(n), "to": str(n + 9), "count": 10} for n in range(0, 120, 10)]
    assert (word["nulls"], word["histogram"]) == (10, "values")
    assert [(bar["from"], bar["count"]) for bar in word["bars"]] == [("a", 74), ("b", 36)]
    assert (nothing["nulls"], nothing["min"], nothing["bars"]) == (120, None, [])
    assert (day["histogram"], day["bars"][-1]) == ("ranges", {"from": "2026-04-21", "to": "2026-04-30", "count": 10})
    assert [bar["count"] for bar in clock["bars"]] == [10] * 12
    assert [(bar["from"], bar["count"]) for bar in even["bars"]] == [(False, 60), (True, 60)]
    part = server.admin.get("/datasources/stock/profile", offset=1, limit=1)
    assert (part["items"], part["next_offset"]) == ([word], 2)
