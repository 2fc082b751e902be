"""What a newcomer runs first: the demo, and `sheaf read` on the example files."""

import datetime as dt
import signal
import subprocess
import sys
from decimal import Decimal
from urllib.parse import urlsplit

import pytest
from program import PROGRAM, ROOT
from refreshing import finding
from serving import PASSWORD, Server
from table_cases import check, described, notice, read

DEMO = {"PYTHONPATH": f"{ROOT}:{ROOT / 'tests'}", "SHEAF_PROGRAM": str(PROGRAM)}


@pytest.mark.embedded
def test_the_demo_makes_its_tables_and_flows_and_can_run_again(sheaf):
    env = sheaf.env | DEMO
    for _ in range(2):
        command = [sys.executable, "-m", "examples.demo"]
        demo = subprocess.run(command, cwd=sheaf.folder, env=env, capture_output=True, text=True, timeout=300)
        assert demo.returncode == 0, demo.stdout + demo.stderr
    for shown in ("$ sheaf refresh --all", "Olio d'oliva", "inventario_napoli", "0042", "looks like a title"):
        assert shown in demo.stdout
    assert not sheaf.home.exists()

    sheaf.use_home("build/demo/home")
    for state in sheaf.run("datasource", "list", "--json").lines:
        sheaf.run("contract", "propose", state["name"], "--apply")
        verdicts = sheaf.run("contract", "check", state["name"], "--json").json["rules"]
        assert {verdict["status"] for verdict in verdicts} == {"passed"}
    assert sheaf.table("products")["prezzo_eur"].to_pylist() == [Decimal("0.72"), Decimal("8.50"), Decimal("14.25")]
    counts = sheaf.table("stock_counts_2026")
    assert counts["giacenza_kg"].to_pylist() == [1200, 85, 40, 950, 60, 72, 2400, 310, 150, 2100, 280, 95]
    assert counts["_file"][0].as_py() == "Magazzino/Inventari/2026/inventario_modena_2026-01.xlsx"
    assert described(sheaf.table("sales_targets_2026")) == [
        ("agent_code", "string", ["0042", "0042", "0107", "0107"]),
        ("month", "date32[day]", [dt.date(2026, 1, 1), dt.date(2026, 2, 1)] * 2),
        ("target_eur", "int64", [18_000, 19_500, 24_000, 24_000]),
        ("confirmed", "bool", [True, False, True, True]),
    ]
    stock = sheaf.table("stock_by_depot")
    assert stock["depot"].to_pylist() == ["modena"] * 6 + ["napoli"] * 6
    assert stock["prodotto"].to_pylist() == ["Farina", "Olio d'oliva", "Caffè"] * 4
    assert [run["actor"] for run in sheaf.run("runs", "stock_by_depot", "--json").lines] == [
        "new input",
        "command line",
    ]
    distances = sheaf.table("distance_from_target")["distance_eur"].to_pylist()
    assert distances == [1150, Decimal("-3199.75"), Decimal("-2599.50"), -24_000]


def test_the_example_files_stack_though_each_is_saved_its_own_way(sheaf):
    table = {
        "code": ["00123", "00480", "01007", "00123", "00731", "00952", "00731"],
        "item": ["Flour", "Olive oil", "Tomatoes, peeled", "Flour", "Coffee", "Hazelnuts", "Coffee"],
        "counted_on": [dt.date(2026, 3, day) for day in (31, 31, 31, 30, 30, 28, 28)],
        "quantity": [1200, 85, 640, 2400, 150, 310, None],
        "value_eur": [864.0, 722.5, 1024.0, 1728.0, 2137.5, 3565.0, None],
    }
    check(read(sheaf, [ROOT / "examples/stock/*.csv"]), table, notice("header_found"), notice("error_cells"))


def test_the_served_demo_prints_a_link_that_leads_to_its_tables(sheaf):
    env = sheaf.env | DEMO
    command = [sys.executable, "-m", "examples.demo.serve", "--port", "0"]
    with subprocess.Popen(command, cwd=sheaf.folder, env=env, stdout=subprocess.PIPE, text=True) as demo:
        try:
            link = urlsplit(next(line for line in demo.stdout if line.startswith("Open ")).split()[1])
            server = Server(sheaf)
            server.port = link.port
            server.anonymous.post("/setup", {"secret": link.fragment, "name": "ada", "password": PASSWORD})
            ada = server.sign_in("ada")
            assert {datasource["status"] for datasource in ada.get("/datasources")["items"]} == {"succeeded"}
            assert ada.finish(ada.post("/datasources/sales_targets_2026/refresh", {}))["status"] == "unchanged"
            finding(ada.finish(ada.post("/datasources/stock_counts_2026/refresh", {})), "title_above_header")
        finally:
            demo.send_signal(signal.SIGINT)
    assert demo.returncode == 0
