"""What only the form for several machines has: its settings, its leases, and servers that go away."""

import datetime as dt
import signal

import pytest
from cluster import Services
from local_servers import Postgres
from program import read_parquet
from refreshing import NOON, codes
from relay import Relay
from waiting import wait_for

pytestmark = pytest.mark.cluster


def on_another_machine(sheaf, name="other"):
    """The environment of a process that shares the installation, and no folder."""
    return {"SHEAF_HOME": str(sheaf.folder / name)}


def publish(stock, qty, **options):
    stock.put("a.csv", f"A,{qty}")
    return stock.refresh(**options)


def stable_rows(stock):
    """Without running the program, which would repair the stable path."""
    return read_parquet(stock.folder / "current.parquet")["qty"].to_pylist()


def test_machines_hold_no_state_and_snapshots_have_stable_keys(sheaf, stock):
    stock.set(mode="append", keep_versions=1)
    for qty in (1, 2, 3):
        publish(stock, qty, env=on_another_machine(sheaf, f"machine-{qty}"))
    assert str(sheaf.path("stock")) == f"{stock.folder}/current/table.parquet"
    assert stable_rows(stock) == [1, 2, 3]
    names = ["current", "run-2.parquet", "run-3.manifest.json", "run-3.parquet"]
    assert [each.name for each in stock.folder.iterdir()] == names
    assert [each.name for each in (sheaf.folder / "machine-3").iterdir()] == ["cache"]
    assert sheaf.run("query", "SELECT sum(qty) AS total FROM stock").out == "total\n6\n"


def test_a_copy_is_not_used_once_its_object_has_changed(sheaf, stock):
    stock.set()
    publish(stock, 1)
    publish(stock, 2)
    assert "A,1," in sheaf.run("export", "stock", "--version", 1).out
    (stock.folder / "run-1.parquet").write_bytes((stock.folder / "run-2.parquet").read_bytes())
    assert "is damaged" in sheaf.run("export", "stock", "--version", 1, status=1).err


@pytest.mark.parametrize(
    ("wrong", "status", "words"),
    [
        ({"STORAGE__URL": ""}, 2, "only one of CATALOG__URL and STORAGE__URL"),
        ({"STORAGE__URL": "/data"}, 2, "s3://bucket"),
        ({"STORAGE__URL": "s3://another/place"}, 2, "has its snapshots in s3://"),
        ({"STORAGE__ENDPOINT": "minio"}, 2, "STORAGE__ENDPOINT"),
        ({"STORAGE__ACCESS_KEY_ID": ""}, 2, "only one of STORAGE__ACCESS_KEY_ID"),
        ({"STORAGE__SECRET_ACCESS_KEY": "hunter2"}, 1, "Check the STORAGE__ variables"),
        ({"STORAGE__ENDPOINT": "http://127.0.0.1:9", "HTTP__MAX_RETRIES": "0"}, 75, "could not use s3://"),
        ({"CATALOG__URL": "mysql://ada:hunter2@127.0.0.1:9/x"}, 2, "postgresql://user"),
        ({"CATALOG__URL": "postgresql://ada:hunter2%zz@127.0.0.1:9/x"}, 2, "percent-encoded"),
        (
            {"CATALOG__URL": "postgresql://ada:hunter2@127.0.0.1:9/x"},
            75,
            "postgresql://127.0.0.1:9/x cannot be reached",
        ),
        ({"CATALOG__URL": "postgresql://ada:hunter2@127.0.0.1:{port}/x"}, 1, "password authentication failed"),
        ({"CATALOG__LEASE_SECONDS": "0"}, 2, "CATALOG__LEASE_SECONDS"),
    ],
)
def test_a_wrong_setting_is_named_and_no_password_is_shown(sheaf, stock, postgres, wrong, status, words):
    stock.set()
    publish(stock, 1)
    env = {name: value.format(port=postgres.port) for name, value in wrong.items()}
    result = sheaf.run("refresh", "stock", env=env, status=status)
    assert words in result.err and "hunter2" not in result.printed


def test_the_region_signs_requests_and_aws_credentials_will_do(sheaf, stock, minio):
    stock.set()
    usual = {"AWS_ACCESS_KEY_ID": minio.access_key, "AWS_SECRET_ACCESS_KEY": minio.secret_key}
    with Relay(minio.port, after=b"/eu-south-1/s3/aws4_request", stall=True) as relay:
        relay.resume.set()
        own = {"STORAGE__ACCESS_KEY_ID": "", "STORAGE__SECRET_ACCESS_KEY": "", "STORAGE__REGION": "eu-south-1"}
        publish(stock, 1, env=usual | own | {"STORAGE__ENDPOINT": relay.url})
        assert relay.reached.is_set()


def test_secrets_need_the_key_that_all_machines_have(shared_stock):
    shared_stock.sheaf.env["SECURITY__FERNET_KEY"] = ""
    assert "the same key on every machine" in shared_stock.set(status=1).err


def test_postgresql_is_the_clock(sheaf, stock):
    stock.set()
    sheaf.cluster().stop_clock_at(dt.datetime(2031, 5, 6, 7, 8, 9, tzinfo=dt.UTC))
    publish(stock, 1)
    assert stock.runs()[0]["started_at"].startswith("2031-05-06T07:")
    assert "clock_off" in codes(sheaf.run("doctor", "--json").json)


@pytest.fixture
def short_lease(sheaf):
    sheaf.env["CATALOG__LEASE_SECONDS"] = "3"


def pause_past_its_lease(sheaf, process):
    process.send_signal(signal.SIGSTOP)
    wait_for(lambda: sheaf.cluster().leases() == 0)


@pytest.mark.parametrize("overtaken", [True, False])
def test_a_run_that_lost_its_lease_cannot_publish(sheaf, short_lease, shared_stock, stalled, overtaken):
    pause_past_its_lease(sheaf, stalled)
    stalled.release()
    if overtaken:
        assert publish(shared_stock, 3, env=on_another_machine(sheaf))["version"] == 2
    stalled.send_signal(signal.SIGCONT)
    assert stalled.wait(60) == 75 and b"lease_lost" in stalled.stdout.read()
    assert stable_rows(shared_stock) == [3 if overtaken else 1]
    assert [run["status"] for run in shared_stock.runs()] == ["succeeded"] * overtaken + ["failed", "succeeded"]
    shared_stock.refresh()
    assert not shared_stock.folder.glob("run-2.*")


def test_a_slow_run_keeps_its_lease(sheaf, short_lease, shared_stock, stalled):
    older = "SELECT 1 FROM pg_stat_activity JOIN pg_locks USING (pid) WHERE locktype = 'advisory' AND objsubid = 1"
    wait_for(lambda: sheaf.ask(f"{older} AND backend_start < now() - interval '4 seconds'"))
    stalled.release()
    assert stalled.wait(60) == 0 and stable_rows(shared_stock) == [2]


def test_a_late_write_does_not_take_the_stable_path_back(sheaf, short_lease, stock, minio):
    stock.set()
    publish(stock, 1)
    stock.put("a.csv", "A,2")
    with Relay(minio.port, after=b"x-amz-meta-sheaf-label", stall=True, requests_only=True) as relay:
        with sheaf.start("refresh", "stock", env={"STORAGE__ENDPOINT": relay.url}) as late:
            assert relay.reached.wait(60)
            pause_past_its_lease(sheaf, late)
            publish(stock, 3, env=on_another_machine(sheaf))
            relay.resume.set()
            late.send_signal(signal.SIGCONT)
            assert late.wait(60) == 0
        assert b"PreconditionFailed" in relay.replies
    assert stable_rows(stock) == [3]


def test_a_process_that_stops_within_a_transaction_holds_nobody_up_for_long(sheaf, short_lease, stock, postgres):
    stock.set()
    publish(stock, 1)
    stock.put("a.csv", "A,2")
    with Relay(postgres.port, after=b"INSERT INTO versions", stall=True) as relay:
        url = sheaf.cluster().env()["CATALOG__URL"].replace(f":{postgres.port}/", f":{relay.port}/")
        with sheaf.start("refresh", "stock", env={"CATALOG__URL": url}) as cut_off:
            assert relay.reached.wait(60)
            sheaf.run("folder", "add", "Sales")
            relay.resume.set()
            assert cut_off.wait(60) == 75
    assert (stable_rows(stock), stock.runs()[0]["status"]) == ([1], "failed")


def test_a_failed_upload_leaves_the_old_table(sheaf, stock, minio):
    stock.set()
    publish(stock, 1)
    with Relay(minio.port, after=b"PAR1", requests_only=True) as relay:
        env = {"STORAGE__ENDPOINT": relay.url, "HTTP__MAX_RETRIES": "0"}
        assert codes(publish(stock, 2, env=env, status=75)) == ["storage_failed"]
    assert stable_rows(stock) == [1] and not stock.folder.glob("run-2.*")


def test_a_worker_outlives_a_restart_of_postgresql(sheaf, stock, minio):
    with Postgres("fsync=off") as own:
        sheaf.services = Services(own, minio)
        sheaf.cluster().stop_clock_at(NOON)
        stock.set(schedule="* * * * *")
        stock.put("a.csv", "A,1")
        with sheaf.start("worker", stderr=None) as worker:
            try:
                assert b"Working for postgresql://" in worker.stdout.readline()
                sheaf.services.connection.close()
                own.stop()
                own.start()
                sheaf.cluster().stop_clock_at(NOON + dt.timedelta(minutes=1))
                wait_for(lambda: sheaf.ask("SELECT version FROM datasources") == [(1,)])
            finally:
                worker.terminate()
            assert worker.wait(60) == 0
