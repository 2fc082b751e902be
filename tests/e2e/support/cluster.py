"""The form for several machines: a catalog in a real PostgreSQL, and snapshots in MinIO."""

import fnmatch
import secrets
import time
from dataclasses import dataclass
from urllib.parse import quote

import psycopg
from cryptography.fernet import Fernet

# PostgreSQL is the program's clock, so a test that sets the time sets it there: this function comes first in the path.
CLOCK = """
CREATE OR REPLACE FUNCTION {schema}.clock_timestamp() RETURNS timestamptz LANGUAGE sql
RETURN {time} + coalesce(current_setting('test.shift', true), '0')::float * interval '1 second'
"""


@dataclass(frozen=True)
class BucketPath:
    """What tests ask of a Path, for an object or a folder in MinIO."""

    minio: object
    path: str

    def __truediv__(self, name):
        return BucketPath(self.minio, f"{self.path}/{'current/table.parquet' if name == 'current.parquet' else name}")

    def __str__(self):
        return f"s3://{self.path}"

    @property
    def name(self):
        return self.path.rpartition("/")[2]

    def exists(self):
        return self.minio.send("HEAD", self.path)[0] == 200

    def read_bytes(self):
        return self.minio.require("GET", self.path)

    def write_bytes(self, content):
        self.minio.require("PUT", self.path, content)

    def write_text(self, text):
        self.write_bytes(text.encode())

    def unlink(self):
        self.minio.require("DELETE", self.path)

    def iterdir(self):
        names = {key.removeprefix(f"{self.path}/").partition("/")[0] for key in self.minio.keys(f"{self.path}/")}
        return [BucketPath(self.minio, f"{self.path}/{name}") for name in sorted(names)]

    def glob(self, pattern):
        return [each for each in self.iterdir() if fnmatch.fnmatch(each.name, pattern)]


class Services:
    """One database and one bucket, which installations share by schema and prefix: those are much quicker to make."""

    def __init__(self, postgres, minio):
        self.postgres, self.minio = postgres, minio
        self.url = postgres.url(postgres.new_database())
        self.bucket = minio.new_bucket()
        self.connection = None

    def ask(self, sql):
        if self.connection is None or self.connection.closed:
            self.connection = psycopg.connect(self.url, autocommit=True)
        cursor = self.connection.execute(sql)
        while cursor.nextset():
            pass
        return cursor.fetchall() if cursor.description else []


class Cluster:
    """One installation."""

    def __init__(self, services):
        self.services = services
        self.schema = f"s{secrets.token_hex(6)}"
        self.storage = BucketPath(services.minio, f"{services.bucket}/{self.schema}")
        self.key = Fernet.generate_key().decode()
        services.ask(f"CREATE SCHEMA {self.schema}")
        services.ask(CLOCK.format(schema=self.schema, time="pg_catalog.clock_timestamp()"))

    def env(self, now=None):
        """With `now`, in seconds, the clock starts there for this process and its children."""
        options = f"-csearch_path={self.schema},pg_catalog -ctest.shift={int(now) - time.time() if now else 0}"
        minio = self.services.minio
        return {
            "CATALOG__URL": f"{self.services.url}?options={quote(options, safe='')}",
            "STORAGE__URL": str(self.storage),
            "STORAGE__ENDPOINT": minio.endpoint,
            "STORAGE__ACCESS_KEY_ID": minio.access_key,
            "STORAGE__SECRET_ACCESS_KEY": minio.secret_key,
            "SECURITY__FERNET_KEY": self.key,
        }

    def stop_clock_at(self, moment):
        self.services.ask(CLOCK.format(schema=self.schema, time=f"timestamptz '{moment.isoformat()}'"))

    def ask(self, sql):
        return self.services.ask(f"SET search_path = {self.schema}; {sql}")

    def leases(self):
        """How many are held."""
        return self.ask("SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1")[0][0]
