"""Delivering each version to a table of a real PostgreSQL."""

import random
import signal
from decimal import Decimal

import psycopg
import pytest
import xlsxwriter
from local_servers import Postgres
from local_servers.server import free_port, hand_over
from program import INBOX
from psycopg.rows import dict_row
from relay import Relay
from tls_servers import self_signed_localhost
from workbooks import csv_text

ORIGIN = ["_file", "_file_modified_at"]


@pytest.fixture
def database(postgres):
    return postgres.new_database()


@pytest.fixture
def db(postgres, database):
    with psycopg.connect(postgres.url(database), autocommit=True) as connection:
        yield connection


@pytest.fixture
def warehouse(postgres, database):
    return postgres.connection("warehouse", database)


def put(sheaf, *rows):
    sheaf.write("inbox/a.csv", csv_text(rows))


def declare(sheaf, warehouse, destination=None, status=0, **settings):
    destinations = [{"connection": "warehouse", "table": "stock"} | (destination or {})]
    datasource = {"name": "t", "connection": "inbox", "path": "*.csv"}
    return sheaf.apply([INBOX, warehouse], [datasource | {"destinations": destinations} | settings], status=status)


def rows_of(db, table="stock"):
    """Without the origin columns."""
    rows = db.cursor(row_factory=dict_row).execute(f"SELECT * FROM {table}")
    return [tuple(value for name, value in row.items() if name not in ORIGIN) for row in rows]


def columns_of(db):
    listed = "SELECT attname, format_type(atttypid, atttypmod) FROM pg_attribute"
    rows = db.execute(
        f"{listed} WHERE attrelid = 'stock'::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum"
    )
    return {name: kind for name, kind in rows if name not in ORIGIN}


def delivery_error(sheaf, status=1, **options):
    (delivery,) = sheaf.refresh("t", status=status, **options)["deliveries"]
    assert delivery["status"] == "failed"
    return delivery["findings"][0]


def test_every_type_keeps_its_values(sheaf, db, warehouse):
    columns = {
        "bigint": [-(2**63) + 1, 7, ""],
        "double precision": [0.1, "", -1.5e300],
        "numeric(12,2)": ["-0.05", "1234567890.12", ""],
        "boolean": ["true", "", "false"],
        "date": ["1899-12-31", "2026-03-31", ""],
        "timestamp without time zone": ["1969-12-31T23:59:59.000001", "", "2026-03-31T10:30:00"],
        "timestamp with time zone": ["2026-03-31T10:30:00+02:00", "1999-01-01T00:00:00Z", ""],
        "time without time zone": ["", "00:00:01", "23:59:59.5"],
        "text": ['tab\t"quote"\nline \\N \\. è 🌾', "", "007"],
    }
    put(sheaf, columns, *zip(*columns.values(), strict=True))
    declare(sheaf, warehouse, column_types={"numeric(12,2)": "decimal(12,2)"})
    sheaf.refresh("t")
    assert columns_of(db) == {name: name for name in columns}
    assert rows_of(db) == [tuple(row.values()) for row in sheaf.table("t").drop(ORIGIN).to_pylist()]
    sheaf.refresh("t", "--full")
    assert len(rows_of(db)) == 3


def test_decimals_of_every_scale_are_exact(sheaf, db, warehouse):
    chance = random.Random(1)
    scales = [0, 1, 2, 3, 4, 5, 8, 17, 37, 38]
    whole = [0, 1, 10_000, 10**38 - 1, *(chance.randrange(-(10**digits), 10**digits) for digits in range(1, 39))]
    rows = [tuple(Decimal(f"{number}e-{scale}") for scale in scales) for number in whole]
    put(sheaf, [f"s{scale}" for scale in scales], *([f"{value:f}" for value in row] for row in rows))
    declare(
        sheaf, warehouse, decimal_separator=".", column_types={f"s{scale}": f"decimal(38,{scale})" for scale in scales}
    )
    sheaf.refresh("t")
    assert rows_of(db) == rows


def test_awkward_column_names_stay_as_they_are_where_postgresql_allows(sheaf, db, warehouse):
    kept = ["select", 'a "b"', "l'été; -- $1 %s", "Größe (kg)", "a.b\\", "xmin_1", "x" * 63]
    put(sheaf, [*kept, "xmin", "è" * 40 + "a", "è" * 40 + "b"], range(10))
    declare(sheaf, warehouse)
    findings = sheaf.refresh("t")["deliveries"][0]["findings"]
    assert list(columns_of(db)) == [*kept, "xmin_2", "è" * 30 + "_1", "è" * 30 + "_2"]
    assert [finding["code"] for finding in findings] == ["column_renamed"] * 3
    assert rows_of(db) == [tuple(range(10))]


@pytest.mark.parametrize(("table", "in_sql"), [("Ops.Stock 1", 'ops."stock 1"'), ('ops."A.""b"""', 'ops."A.""b"""')])
def test_a_table_is_named_as_in_sql(sheaf, db, warehouse, table, in_sql):
    put(sheaf, ["n"], [1])
    declare(sheaf, warehouse, {"table": table})
    assert "Create the schema" in delivery_error(sheaf)["remedy"]
    db.execute("CREATE SCHEMA ops")
    sheaf.refresh("t")
    assert rows_of(db, in_sql) == [(1,)]


@pytest.mark.parametrize("destination", [{"table": "a.b.c"}, {"table": '"a'}, {"table": "x" * 64}, {"raw": True}])
def test_a_mistyped_destination_is_refused_on_saving(sheaf, warehouse, destination):
    assert f"the setting {next(iter(destination))} " in declare(sheaf, warehouse, destination, status=2).err


@pytest.mark.parametrize("ending", ["finishes", "is interrupted", "is killed"])
def test_a_reader_sees_the_old_rows_until_the_delivery_ends(sheaf, postgres, db, warehouse, ending):
    count = "SELECT count(*) FROM stock"
    with Relay(postgres.port, after=1_000_000, stall=True) as relay:
        put(sheaf, ["n", "note"], [0, "old"])
        declare(sheaf, warehouse | {"port": relay.port})
        sheaf.refresh("t")
        put(sheaf, ["n", "note"], *([number, "x" * 1000] for number in range(3000)))
        with sheaf.start("refresh", "t") as process:
            assert relay.reached.wait(60)
            assert db.execute(count).fetchone() == (1,)
            if ending != "finishes":
                process.send_signal(signal.SIGINT if ending == "is interrupted" else signal.SIGKILL)
                assert process.wait(20) in (130, -signal.SIGKILL)
            relay.resume.set()
        assert db.execute(count).fetchone() == (3000 if ending == "finishes" else 1,)
        assert sheaf.refresh("t")["status"] == "unchanged"
        assert db.execute(count).fetchone() == (3000,)


@pytest.mark.parametrize(("new", "seen"), [(2, 1), (2.5, 2.5)])
def test_an_earlier_transaction_never_finds_the_table_empty(sheaf, db, warehouse, new, seen):
    put(sheaf, ["n"], [1])
    declare(sheaf, warehouse)
    sheaf.refresh("t")
    db.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    with db.transaction():
        db.execute("SELECT 1")
        put(sheaf, ["n"], [new])
        sheaf.refresh("t")
        assert rows_of(db) == [(seen,)]


def test_grants_views_and_indexes_survive_a_change_of_columns(sheaf, db, warehouse):
    put(sheaf, ["id", "amount", "gone"], [1, 5, "x"])
    declare(sheaf, warehouse)
    sheaf.refresh("t")
    db.execute("CREATE VIEW ids AS SELECT id FROM stock; CREATE INDEX by_amount ON stock (amount)")
    db.execute("GRANT SELECT ON stock TO pg_monitor")
    put(sheaf, ["id", "new", "amount"], [2, "y", 5.5])
    sheaf.refresh("t")
    assert columns_of(db) == {"id": "bigint", "amount": "double precision", "new": "text"}
    assert (rows_of(db), rows_of(db, "ids")) == ([(2, 5.5, "y")], [(2,)])
    survivors = "SELECT has_table_privilege('pg_monitor', 'stock', 'SELECT'), to_regclass('by_amount') IS NOT NULL"
    assert db.execute(survivors).fetchone() == (True, True)


@pytest.mark.parametrize("rows", [(["other"], [2]), (["id"], ["text"])])
def test_a_change_that_a_view_cannot_follow_names_the_view_and_changes_nothing(sheaf, db, warehouse, rows):
    put(sheaf, ["id"], [1])
    declare(sheaf, warehouse)
    sheaf.refresh("t")
    db.execute("CREATE VIEW ids AS SELECT id FROM stock")
    put(sheaf, *rows)
    error = delivery_error(sheaf)
    assert error["code"] == "column_in_use"
    assert "view ids" in error["message"]
    assert rows_of(db, "ids") == [(1,)]


def test_a_change_of_columns_does_not_wait_for_a_reader_for_ever(sheaf, db, warehouse):
    put(sheaf, ["id"], [1])
    declare(sheaf, warehouse)
    sheaf.refresh("t")
    put(sheaf, ["id", "new"], [1, 2])
    with db.transaction():
        rows_of(db)
        assert delivery_error(sheaf, 75, env={"HTTP__TIMEOUT_SECONDS": "2"})["code"] == "table_busy"


def test_a_table_of_someone_elses_is_overwritten_only_when_asked(sheaf, db, warehouse):
    db.execute("CREATE TABLE stock AS SELECT 'theirs' AS owner")
    put(sheaf, ["n"], [1])
    declare(sheaf, warehouse)
    assert delivery_error(sheaf)["code"] == "foreign_table"
    assert rows_of(db) == [("theirs",)]
    declare(sheaf, warehouse, {"overwrite": True})
    sheaf.refresh("t")
    assert rows_of(db) == [(1,)]
    assert "also one of t" in declare(sheaf, warehouse, {"table": "public.Stock"}, name="other", status=1).err


@pytest.fixture
def delivered(sheaf, db, warehouse):
    """The table holds id 1, and the source has moved on to 1 and 2."""
    put(sheaf, ["id"], [1])
    declare(sheaf, warehouse, {"overwrite": True})
    sheaf.refresh("t")
    put(sheaf, ["id"], [1], [2])


@pytest.mark.parametrize("action", ["CASCADE", "SET NULL", "SET DEFAULT"])
def test_a_foreign_key_that_would_change_other_rows_is_refused_by_name(sheaf, db, delivered, action):
    db.execute("ALTER TABLE stock ADD PRIMARY KEY (id); CREATE TABLE notes AS SELECT 1::bigint AS id")
    key = "ALTER TABLE notes ADD CONSTRAINT of_stock FOREIGN KEY (id) REFERENCES stock ON DELETE"
    db.execute(f"{key} {action}")
    error = delivery_error(sheaf)
    assert (error["code"], rows_of(db, "notes"), rows_of(db)) == ("table_referenced", [(1,)], [(1,)])
    assert "of_stock of the table notes" in error["message"]
    db.execute(f"ALTER TABLE notes DROP CONSTRAINT of_stock; {key} NO ACTION DEFERRABLE INITIALLY DEFERRED")
    sheaf.refresh("t")
    assert (rows_of(db, "notes"), rows_of(db)) == ([(1,)], [(1,), (2,)])


def test_a_table_that_inherits_keeps_its_values(sheaf, db, delivered):
    db.execute("CREATE TABLE archive () INHERITS (stock); INSERT INTO archive (id) VALUES (7)")
    sheaf.refresh("t")
    put(sheaf, ["id"], ["text"])
    assert "archive" in delivery_error(sheaf)["message"]
    assert rows_of(db, "archive") == [(7,)]


@pytest.mark.parametrize("header", [["id"], ["id", "note"]])
def test_values_written_by_hand_in_an_added_column_are_not_lost(sheaf, db, delivered, header):
    db.execute("ALTER TABLE stock ADD note text DEFAULT ''; UPDATE stock SET note = 'checked'")
    put(sheaf, header, [2] * len(header))
    error = delivery_error(sheaf)
    assert (error["code"], rows_of(db)) == ("foreign_column", [(1, "checked")])
    assert '"note"' in error["message"]


def test_added_columns_that_the_server_fills_stay(sheaf, db, delivered):
    db.execute("ALTER TABLE stock ADD empty text, ADD land text DEFAULT 'IT'")
    sheaf.refresh("t")
    assert rows_of(db) == [(1, None, "IT"), (2, None, "IT")]
    db.execute("VACUUM (FULL, FREEZE) stock")
    assert sheaf.refresh("t")["deliveries"][0]["status"] == "unchanged"
    db.execute("ALTER TABLE stock DROP land, ADD twice bigint GENERATED ALWAYS AS (id * 2) STORED")
    put(sheaf, ["id", "new"], [3, "x"])
    sheaf.refresh("t")
    assert rows_of(db) == [(3, None, 6, "x")]


def test_text_that_postgresql_cannot_hold_is_named(sheaf, db, warehouse):
    with xlsxwriter.Workbook(sheaf.write("inbox/a.xlsx", "")) as book:
        book.add_worksheet().write_column(0, 0, ["note", *["fine"] * 20_000, "a\0b"])
    declare(sheaf, warehouse, path="a.xlsx")
    assert "row 20,001" in delivery_error(sheaf)["message"]
    assert db.execute("SELECT to_regclass('stock')").fetchone() == (None,)


def test_a_server_that_is_down_gives_a_failed_delivery_that_the_next_run_makes_good(sheaf):
    with Postgres("fsync=off") as server:
        database = server.new_database()
        put(sheaf, ["n"], [1])
        declare(sheaf, server.connection("warehouse", database))
        server.stop()
        report = sheaf.refresh("t", status=75)
        assert (report["status"], report["version"]) == ("succeeded", 1)
        assert (report["deliveries"][0]["status"], report["deliveries"][0]["retry"]) == ("failed", True)
        server.start()
        report = sheaf.refresh("t")
        assert (report["status"], report["deliveries"][0]["status"]) == ("unchanged", "succeeded")
        assert server.execute(database, "SELECT n FROM stock") == "1"


@pytest.mark.parametrize(
    ("setting", "status", "words"),
    [
        ({}, 0, 'tables can be created in "public"'),
        ({"password": "not-the-password"}, 1, "password authentication failed"),
        ({"database": "absent"}, 1, 'database "absent" does not exist'),
        ({"database": "postgres"}, 0, "in no schema"),
        ({"sslmode": "require"}, 1, "offers no TLS"),
        ({"port": None}, 75, "cannot be reached"),
    ],
)
def test_the_connection_test_tells_what_is_wrong(sheaf, warehouse, setting, status, words):
    connection = warehouse | {name: value or free_port() for name, value in setting.items()}
    sheaf.apply([connection])
    result = sheaf.run("connection", "test", "warehouse", status=status)
    assert words in result.printed
    assert connection["password"] not in result.printed


def test_the_servers_certificate_is_verified_as_sslmode_says(sheaf):
    with Postgres("fsync=off") as server:
        certificate = server.folder / "localhost.pem"
        certificate.write_bytes(self_signed_localhost())
        hand_over(certificate).chmod(0o600)
        server.stop()
        server.settings += ("ssl=on", f"ssl_cert_file={certificate}", f"ssl_key_file={certificate}")
        server.start()
        trusted = {"SSL_CERT_FILE": str(certificate)}
        for host, sslmode, env, status, words in [
            ("localhost", "verify-full", {}, 1, "could not be verified"),
            ("127.0.0.1", "verify-full", trusted, 1, "could not be verified"),
            ("localhost", "verify-full", trusted, 0, "with TLS"),
            ("127.0.0.1", "verify-ca", trusted, 0, "with TLS"),
            ("127.0.0.1", "require", {}, 0, "with TLS"),
            ("127.0.0.1", "disable", {}, 0, "without TLS"),
        ]:
            sheaf.apply([server.connection("warehouse", "postgres") | {"host": host, "sslmode": sslmode}])
            result = sheaf.run("connection", "test", "warehouse", status=status, env=env)
            assert words in result.printed

        # The connection's own authority needs no variable, and its file is read only once.
        connection = server.connection("warehouse", "postgres") | {"host": "localhost"}
        refusal = sheaf.apply([connection | {"ca_certificate_file": str(certificate)}], status=2).err
        assert "without a private key" in refusal
        for pem, status in ((self_signed_localhost(), 1), (certificate.read_bytes(), 0)):
            authority = sheaf.write("ca.pem", pem.partition(b"-----BEGIN PRIVATE")[0])
            sheaf.apply([connection | {"ca_certificate_file": "ca.pem"}])
            authority.unlink()
            assert "SSL_CERT_FILE" not in sheaf.run("connection", "test", "warehouse", status=status).err
        assert "updated" not in sheaf.run("apply", "-", stdin=sheaf.run("dump").out).out


@pytest.mark.parametrize(("key", "identity"), [("", "f"), ("ALTER TABLE stock ADD PRIMARY KEY (id)", "d")])
def test_a_table_that_is_published_for_replication_is_replaced(sheaf, db, delivered, postgres, database, key, identity):
    with psycopg.connect(postgres.url("postgres"), dbname=database) as administrator:
        administrator.execute(f"CREATE PUBLICATION everything FOR ALL TABLES; {key}")
    sheaf.refresh("t")
    assert rows_of(db) == [(1,), (2,)]
    assert db.execute("SELECT relreplident FROM pg_class WHERE relname = 'stock'").fetchone() == (identity,)


def test_a_postgres_connection_is_not_read(sheaf, warehouse):
    assert "does not read" in declare(sheaf, warehouse, connection="warehouse", status=2).err
    sheaf.apply([warehouse])
    assert "does not read" in sheaf.run("connection", "browse", "warehouse", status=2).err
