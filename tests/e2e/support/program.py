"""Runs the real program for the end-to-end tests."""

import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from cluster import BucketPath, Cluster
from cryptography.fernet import Fernet, MultiFernet

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("SHEAF_PROGRAM", ROOT / "build/bin/sheaf"))

# Until a test starts a simulator, every service is a port on loopback that nothing listens on.
NOWHERE = "http://127.0.0.1:9"
ISOLATED = {
    "SHAREPOINT__GRAPH_BASE": NOWHERE,
    "SHAREPOINT__LOGIN_BASE": NOWHERE,
    "GOOGLE__TOKEN_URL": f"{NOWHERE}/token",
    "GOOGLE__SHEETS_BASE": NOWHERE,
    "GOOGLE__DRIVE_BASE": NOWHERE,
    "AWS_EC2_METADATA_DISABLED": "true",
}
INBOX = {"name": "inbox", "type": "folder", "root": "inbox"}


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def printed(self):
        return self.out + self.err

    @property
    def lines(self):
        """Standard output as JSON Lines."""
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def json(self):
        return json.loads(self.out)


def read_parquet(path):
    return pq.ParquetFile(pa.BufferReader(path.read_bytes()) if isinstance(path, BucketPath) else path).read()


def rows_of(table, *columns):
    """As tuples, of these columns or of all."""
    return list(zip(*(table[name].to_pylist() for name in columns or table.column_names), strict=True))


class Sheaf:
    """With `services`, each home folder stands for an installation of its own in PostgreSQL and MinIO."""

    def __init__(self, folder, services=None):
        self.folder = folder
        self.services, self.clusters = services, {}
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), **ISOLATED}
        self.use_home("home")

    def use_home(self, name):
        self.home = self.folder / name
        self.env["SHEAF_HOME"] = str(self.home)

    def start(self, *args, env=None, **options):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [PROGRAM, *map(str, args)]
        env = self.env | (env or {})
        if self.services:
            home = args[args.index("--home") + 1] if "--home" in args[:-1] else None
            env = self.cluster(home).env(env.pop("SHIM_NOW", None)) | env
        return subprocess.Popen(command, cwd=self.folder, env=env, **(pipes | options))

    def cluster(self, home=None):
        home = self.folder / (home or self.home)
        if home not in self.clusters:
            self.clusters[home] = Cluster(self.services)
        return self.clusters[home]

    def storage(self, home=None):
        """The folder that holds "datasources"."""
        return self.cluster(home).storage if self.services else self.folder / (home or self.home)

    def key(self):
        """The Fernet key."""
        return self.cluster().key if self.services else (self.home / "secret.key").read_text().strip()

    def ask(self, sql, home=None):
        """Runs a statement in the catalog, and gives its rows."""
        if self.services:
            return self.cluster(home).ask(sql)
        with closing(sqlite3.connect(self.storage(home) / "catalog.db", timeout=60)) as catalog, catalog:
            return catalog.execute(sql).fetchall()

    def catalog_text(self):
        """Every value in the catalog."""
        tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
        if self.services:
            tables = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        return "\n".join(str(row) for (table,) in self.ask(tables) for row in self.ask(f"SELECT * FROM {table}"))

    def stored_secrets(self, *keys):
        """Every Fernet token in the catalog, decrypted. Each must open with one of the keys."""
        ring = MultiFernet([Fernet(key) for key in keys])
        return sorted(ring.decrypt(token).decode() for token in re.findall(r"gAAAAA[\w=-]+", self.catalog_text()))

    def stored_bytes(self):
        """All that a thief of the home folder, or of the catalog, would get."""
        files = b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())
        return files + self.catalog_text().encode() if self.services else files

    def run(self, *args, status=0, stdin="", env=None, **options):
        """Runs to the end and checks the exit status, unless `status` is None."""
        with self.start(*args, env=env, **options) as process:
            try:
                out, err = process.communicate(stdin.encode(), timeout=120)
            except subprocess.TimeoutExpired:
                process.kill()
                raise
        result = Result(process.returncode, out.decode(), err.decode())
        assert status is None or result.status == status, f"exit {result.status}\n{result.out}\n{result.err}"
        return result

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def apply(self, connections=(), datasources=(), **options):
        document = {"connections": list(connections), "datasources": list(datasources)}
        return self.run("apply", self.write("sheaf.yaml", yaml.safe_dump(document, sort_keys=False)), **options)

    def refresh(self, name, *flags, **options):
        """The run's report."""
        return self.run("refresh", name, "--json", *flags, **options).json

    def path(self, name, *flags):
        """A datasource's stable path."""
        path = self.run("path", name, *flags).out.strip()
        return BucketPath(self.services.minio, path.removeprefix("s3://")) if self.services else Path(path)

    def table(self, name, *flags):
        """A datasource's current snapshot."""
        return read_parquet(self.path(name, *flags))
