"""A Delta table in a folder or on MinIO, as delta-rs reads and writes it behind Sheaf's back."""

import os

import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder, write_deltalake
from store_files import files_in

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
PATH = "tables/t"


class DeltaPlace:
    def __init__(self, kind, request):
        self.files = files = files_in(kind, request)
        self.item = {"connection": "store", "path": PATH, "format": "delta"}
        if kind == "folder":
            self.uri, self.options = str(files.root / PATH), None
        else:
            files.top = f"{files.bucket}/lake"
            files.connection["prefix"] = "lake"
            self.uri = f"s3://{files.top}/{PATH}"
            self.options = {
                "AWS_ENDPOINT_URL": files.minio.endpoint,
                "AWS_ACCESS_KEY_ID": files.minio.access_key,
                "AWS_SECRET_ACCESS_KEY": files.minio.secret_key,
                "AWS_REGION": "us-east-1",
                "AWS_ALLOW_HTTP": "true",
            }
        self.connection = files.connection | {"allow_write": True}

    def open(self, version=None):
        return DeltaTable(self.uri, version=version, storage_options=self.options)

    def read(self, version=None):
        return pa.table(QueryBuilder().register("t", self.open(version)).execute("SELECT * FROM t").read_all())

    def write(self, columns, **options):
        write_deltalake(self.uri, pa.table(columns), storage_options=self.options, **options)

    def names(self):
        """Of the table's files."""
        return [path.removeprefix(f"{PATH}/") for path in self.files.paths() if path.startswith(PATH)]

    def numbers(self, version=None):
        return sorted(self.read(version)["n"].to_pylist())

    def make_by_hand(self):
        self.write({"n": [99], "part": ["a b"]}, partition_by="part")

    def edit_by_hand(self):
        self.open().update(new_values={"n": 9})

    def delete(self):
        for name in self.names():
            self.files.delete(f"{PATH}/{name}")
