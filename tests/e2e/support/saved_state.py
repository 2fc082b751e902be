"""An installation as it is now, which a test can compare with, or go back to while its server runs."""

import shutil
import sqlite3


def save_state(sheaf):
    return SavedCluster(sheaf) if sheaf.services else SavedHome(sheaf)


class SavedHome:
    def __init__(self, sheaf):
        self.storage = sheaf.home / "datasources"
        self.catalog = sqlite3.connect(sheaf.home / "catalog.db")
        self.saved = sqlite3.connect(":memory:")
        self.catalog.backup(self.saved)
        self.files = shutil.copytree(self.storage, sheaf.folder / "saved", symlinks=True)

    def is_untouched(self):
        return list(self.catalog.iterdump()) == list(self.saved.iterdump())

    def restore(self):
        shutil.rmtree(self.storage)
        shutil.copytree(self.files, self.storage, symlinks=True)
        self.saved.backup(self.catalog)


class SavedCluster:
    def __init__(self, sheaf):
        self.sheaf, self.minio = sheaf, sheaf.services.minio
        self.rows = self.catalog_rows()
        # In the order in which they were made, so each comes after those that it refers to.
        own = "relkind = 'r' AND relnamespace = current_schema()::regnamespace"
        tables = [name for (name,) in sheaf.ask(f"SELECT relname FROM pg_class WHERE {own} ORDER BY oid")]
        saved = f"{sheaf.cluster().schema}_saved"
        sheaf.ask(f"CREATE SCHEMA {saved};" + "".join(f"CREATE TABLE {saved}.{t} AS TABLE {t};" for t in tables))
        self.put_back = "".join(f"DELETE FROM {table};" for table in reversed(tables))
        self.put_back += "".join(f"INSERT INTO {table} TABLE {saved}.{table};" for table in tables)
        self.objects = {key: self.minio.require("GET", key) for key in self.keys()}

    def catalog_rows(self):
        return sorted(self.sheaf.catalog_text().splitlines())

    def keys(self):
        return set(self.minio.keys(f"{self.sheaf.storage().path}/"))

    def is_untouched(self):
        return self.catalog_rows() == self.rows

    def restore(self):
        present = self.keys()
        for key in present - self.objects.keys():
            self.minio.require("DELETE", key)
        for key in self.objects.keys() - present:
            self.minio.require("PUT", key, self.objects[key])
        self.sheaf.ask(self.put_back)
