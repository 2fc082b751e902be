"""`sheaf query`: its results, and what its SQL is kept from doing."""

import datetime as dt
import os
import signal
import subprocess
from decimal import Decimal

import pytest
from program import INBOX, read_parquet
from sql_tables import ENDLESS, UNINTERRUPTIBLE, imported, query, refusal, set_up
from table_cases import described

ODD = """My "best". table; it's"""


@pytest.fixture(scope="module")
def shop(module_sheaf):
    """An installation that no test changes."""
    sheaf = module_sheaf
    set_up(
        sheaf,
        imported(sheaf, "Operations/stock", "code,qty\n007,5\n007,6\n012,1\n"),
        imported(sheaf, "Operations/prices", "code,eur\n007,1.5\n012,2\n"),
        imported(sheaf, "Sales/prices", "code,eur\n007,3\n", file="sales.csv"),
        imported(sheaf, ODD, '"a ""b""",c.d,e\'); drop view x; --\n1,2,3\n', file="odd.csv"),
    )
    sheaf.apply([INBOX], [imported(sheaf, "unread", "a\n1\n")])
    # Saving a secret makes the key.
    sheaf.apply([{"name": "store", "type": "sftp", "host": "127.0.0.1", "port": 9, "user": "a", "password": "b"}])
    sheaf.write("private.csv", "word\nhidden\n")
    return sheaf


def test_datasources_go_by_their_names(shop):
    sql = 'select code, sum(qty * eur) as eur from STOCK join "operations/prices" using (code) group by 1 order by 1;'
    assert shop.run("query", sql).out == "code,eur\n007,16.5\n012,2\n"
    assert query(shop, "with prices as (from stock) select count(*) n from prices -- not the datasource") == [{"n": 3}]


def test_names_with_quotes_dots_and_spaces_stay_names(shop):
    table = '"' + ODD.replace('"', '""') + '"'
    assert query(shop, f"select * exclude (_file, _file_modified_at) from {table}") == [
        {'a "b"': 1, "c.d": 2, "e'); drop view x; --": 3}
    ]
    assert query(shop, f'select "a ""b""" + "c.d" as "{{0}} {{" from {table}') == [{"{0} {": 3}]


@pytest.mark.parametrize("columns", ["columns('^20')", "* exclude (id)", "COLUMNS(* EXCLUDE id)::double"])
def test_unpivot_takes_a_pattern_for_its_columns(shop, columns):
    sql = f"""unpivot (select 'a' as id, 1 as "2025", 2 as "2026") on {columns} into name year value n;"""
    assert [line.split(",")[:2] for line in shop.run("query", sql, "--to", "csv").out.split()] == [
        ["id", "year"],
        ["a", "2025"],
        ["a", "2026"],
    ]


@pytest.mark.parametrize(
    ("sql", "code", "words"),
    [
        ("from stok", "unknown_datasource", 'Did you mean "stock"'),
        ("from prices", "ambiguous_name", "Sales/prices"),
        ("from unread", "no_version", "Refresh it first"),
        ("from Operations.stock", "sql_refused", "double quotes"),
        ("select cod from stock", "sql_error", '"code"'),
        ("selec 1", "sql_error", "selec"),
        ("unpivot (from glob('*')) on columns('f')", "sql_refused", "glob"),
        ("unpivot stock on columns('q'); select 1", "sql_refused", "one single SELECT"),
        ("unpivot stock on columns(c -> c like 'q%')", "sql_refused", "subquery"),
        ("", "sql_refused", "one single SELECT"),
        pytest.param("select 1" + " " * 300_000, "sql_refused", "longer than", id="long"),
        pytest.param("select " + "(" * 20_000 + "1" + ")" * 20_000, "sql_error", "SQL failed", id="deep"),
    ],
)
def test_a_mistake_is_explained(shop, sql, code, words):
    error = refusal(shop, sql)
    assert error["code"] == code
    assert words in error["message"] + error["remedy"]


def test_columns_take_the_nearest_type(shop):
    sql = """select sum(qty) total, 1::tinyint tiny, 0.1::float single, 1.50 price, null "nothing", true "yes",
        date '2026-03-01' "day", timestamp_ms '2026-03-01 10:00:00' "local", timestamptz '2026-03-01 10:00:00+02' utc,
        time '10:30:00' clock, interval 36 hours as days, [1, 2] as list, {'a': 1} as record, 'a'::enum('a') choice,
        9223372036854775807::hugeint + 1 huge, 1 as total from stock"""
    shop.run("query", sql, "-o", "types.parquet")
    assert described(read_parquet(shop.folder / "types.parquet")) == [
        ("total", "int64", [12]),
        ("tiny", "int64", [1]),
        ("single", "double", [0.1]),
        ("price", "decimal128(3, 2)", [Decimal("1.50")]),
        ("nothing", "int64", [None]),
        ("yes", "bool", [True]),
        ("day", "date32[day]", [dt.date(2026, 3, 1)]),
        ("local", "timestamp[us]", [dt.datetime(2026, 3, 1, 10)]),
        ("utc", "timestamp[us, tz=UTC]", [dt.datetime(2026, 3, 1, 8, tzinfo=dt.UTC)]),
        ("clock", "time64[us]", [dt.time(10, 30)]),
        ("days", "double", [1.5]),
        ("list", "string", ["[1,2]"]),
        ("record", "string", ['{"a":1}']),
        ("choice", "string", ["a"]),
        ("huge", "decimal128(38, 0)", [2**63]),
        ("total_1", "int64", [1]),
    ]


def test_a_value_that_no_table_can_hold_is_left_empty_with_a_warning(shop):
    result = shop.run("query", "select 1 / (qty - 5) ratio, 'infinity'::date never from stock")
    assert result.out == "ratio,never\n,\n1,\n-0.25,\n"
    assert '"ratio" is left empty in 1 row' in result.err
    assert '"never" is left empty in 3 rows' in result.err


def test_no_rows_still_give_the_columns_and_formulas_stay_text(shop):
    assert shop.run("query", "select code from stock where false").out == "code\n"
    assert shop.run("query", "select '=1+1' a").out == "a\n'=1+1\n"


def test_a_late_failure_gives_no_rows(shop):
    sql = "select case when range < 900000 then range else error('too far') end from range(1000000)"
    result = shop.run("query", sql, status=1)
    assert result.out == ""
    assert "too far" in result.err


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "catalog" not in path.name}


# A file's name, or one of DuckDB's own views, is taken for the name of a datasource.
OTHER_CODES = {
    "from 'private.csv'": "unknown_datasource",
    'from (with "private.csv" as (select 1) select 1), "private.csv"': "unknown_datasource",
    "from duckdb_views": "unknown_datasource",
    "select 1\0; copy (select 1) to '{snapshot}'": "sql_error",
}


@pytest.mark.parametrize(
    "sql",
    [
        *OTHER_CODES,
        "from read_csv('private.csv')",
        "from read_blob('{catalog}')",
        "select (select content from READ_TEXT('{key}'))",
        "from stock, lateral (from system.main.read_text('{key}'))",
        "with read_text as (select 1) from read_text('{key}')",
        "from read_parquet('{snapshot}')",
        "from query_table('private.csv')",
        "from query('from read_text(''{key}'')')",
        "describe from read_csv('private.csv')",
        "from glob('*')",
        "select current_setting('allowed_paths')",
        "copy (from stock limit 1) to '{snapshot}' (use_tmp_file false)",
        "explain analyze copy (from stock limit 1) to '{snapshot}'",
        "export database 'out'",
        "attach 'other.duckdb'",
        "load parquet",
        "install './own.duckdb_extension'",
        "set enable_external_access = true",
        "pragma database_list",
        "from stock; copy (select 1) to '{snapshot}'",
        "select 1; select 2",
    ],
)
def test_sql_reaches_nothing_but_its_datasources(shop, sql):
    snapshot = os.path.realpath(shop.run("path", "stock").out.strip())
    catalog, key = shop.home / "catalog.db", shop.home / "secret.key"
    if shop.services:  # Such a machine holds only copies of snapshots.
        catalog = key = snapshot = next(shop.home.rglob("*.parquet"))
    assert catalog.exists()
    assert key.exists()
    before = files_of(shop.folder)
    error = refusal(shop, sql.format(catalog=catalog, key=key, snapshot=snapshot))
    assert error["code"] == OTHER_CODES.get(sql, "sql_refused")
    assert files_of(shop.folder) == before


@pytest.mark.embedded
def test_the_output_cannot_replace_a_snapshot(sheaf):
    set_up(sheaf, imported(sheaf, "stock", "code\nA\n"))
    assert "among the snapshots" in sheaf.run("query", "select 1", "-o", sheaf.path("stock"), status=2).err
    assert sheaf.table("stock")["code"].to_pylist() == ["A"]


@pytest.mark.parametrize(
    ("sql", "limit", "value"),
    [
        (ENDLESS, "LIMITS__MAX_SQL_SECONDS", 1),
        ("select list(range) from range(100000000)", "LIMITS__MAX_SQL_MEMORY_BYTES", 32 << 20),
        (UNINTERRUPTIBLE, "LIMITS__MAX_SQL_SECONDS", 1),
        (
            "select length(lpad('x', 500000000 + range::int, 'y')) from range(1)",
            "LIMITS__MAX_SQL_MEMORY_BYTES",
            64 << 20,
        ),
        ("select repeat('x', 9000000)", "LIMITS__MAX_SQL_MEMORY_BYTES", 256 << 20),
        ("from range(1000000000000)", "LIMITS__MAX_SQL_DISK_BYTES", 16 << 20),
    ],
)
def test_a_runaway_query_is_stopped(shop, sql, limit, value):
    error = refusal(shop, sql, env={limit: str(value)})
    assert error["code"] == "limit_exceeded"
    assert limit in error["message"]


def test_an_interrupted_query_leaves_no_files(shop, tmp_path):
    with shop.start("query", ENDLESS, env={"TMPDIR": str(tmp_path)}) as process:
        while not any(tmp_path.iterdir()):
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert not any(tmp_path.iterdir())


def test_a_sort_larger_than_memory_spills(shop):
    lines = "select md5(range::text) || repeat('x', 100) line from range(1500000) order by 1 offset 1"
    sql = f"select count(line) n from ({lines})"
    assert query(shop, sql, env={"LIMITS__MAX_SQL_MEMORY_BYTES": str(128 << 20)}) == [{"n": 1499999}]


def test_a_result_larger_than_memory_allows_is_streamed(shop):
    rows, width = 600_000, 1000
    sql = f"select repeat('x', {width}) || range as line from range({rows})"
    env = {"LIMITS__MAX_SQL_MEMORY_BYTES": str(64 << 20)}
    # Each core has blocks of its own under way, and the bound must not depend on the machine.
    one_core = {min(os.sched_getaffinity(0))}
    with shop.start("query", sql, env=env, preexec_fn=lambda: os.sched_setaffinity(0, one_core)) as process:
        lines = 0
        while block := process.stdout.read(1 << 20):
            lines += block.count(b"\n")
            # Until its last block is taken, the program lives.
            if lines < rows * 0.9:
                with open(f"/proc/{process.pid}/status") as status:
                    peak = next(int(line.split()[1]) << 10 for line in status if line.startswith("VmHWM"))
    assert (process.returncode, lines) == (0, rows + 1)
    assert peak < rows * width / 2
