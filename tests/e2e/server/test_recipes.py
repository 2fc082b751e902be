"""The texts of "Use this table" are run as they are given. Power Query and dbt cannot run here."""

import base64
import datetime as dt
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from serving import named
from sql_tables import imported, set_up

NAME = 'Sales/l\'été "26" #(1)'


@pytest.fixture
def recipes(sheaf, server):
    set_up(sheaf, imported(sheaf, "orders", 'code,"a ""b"" #(lf)",day\n007,1.5,2026-03-01\n'))
    sheaf.run("datasource", "move", "orders", NAME)
    vera = server.user("vera", "VIEW", read_only=True)
    texts = {one["tool"]: one["text"] for one in vera.get(named("datasources", NAME, "/recipes"))["items"]}
    return texts | {"token": vera.headers["Authorization"].split()[1]}


def run(sheaf, recipes, *command):
    env = {"PATH": os.environ["PATH"], "SHEAF_TOKEN": recipes["token"]}
    return subprocess.run(command, cwd=sheaf.folder, env=env, check=True, capture_output=True, text=True).stdout


def test_python(sheaf, recipes):
    script = recipes["python"] + "print(table.iloc[0, :3].tolist())"
    assert run(sheaf, recipes, sys.executable, "-c", script) == "['007', 1.5, datetime.date(2026, 3, 1)]\n"


def test_duckdb(recipes):
    (httpfs,) = Path(sys.prefix).glob("duckdb/extensions/*/*/httpfs.duckdb_extension")
    database = duckdb.connect(config={"allow_unsigned_extensions": True, "autoinstall_known_extensions": False})
    database.execute(f"LOAD '{httpfs}'")
    row = database.execute(recipes["duckdb"].replace("YOUR_TOKEN", recipes["token"])).to_arrow_table().to_pylist()[0]
    assert list(row.values())[:3] == ["007", 1.5, dt.date(2026, 3, 1)]


def test_dbt_gets_its_project(sheaf, recipes):
    run(sheaf, recipes, "bash", "-e", "-o", "pipefail", "-c", recipes["dbt"].removesuffix("dbt build\n"))
    (seed,) = sheaf.folder.glob("analytics/seeds/sheaf/*.csv")
    assert "007,1.5,2026-03-01" in seed.read_text()


def test_power_query_states_each_type_and_its_address_answers_to_basic(server, recipes):
    text = recipes["power_query"]
    assert '{"code", type text},\n        {"a ""b"" #(0023)(lf)", type number},\n        {"day", type date}' in text
    target = text.split('Web.Contents("')[1].split('"')[0].removeprefix(server.address)
    basic = base64.b64encode(f"anyone:{recipes['token']}".encode()).decode()
    assert b"007,1.5" in server.anonymous.send("GET", target, headers={"Authorization": f"Basic {basic}"}).body
