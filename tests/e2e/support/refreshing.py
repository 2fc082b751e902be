"""What the tests of refreshing share: one datasource over CSV files, in a folder or on the SharePoint simulator."""

import datetime as dt
import json
import os

NOON = dt.datetime(2026, 3, 10, 12, tzinfo=dt.UTC)


def codes(report):
    return [finding["code"] for finding in report["findings"]]


def finding(report, code):
    (found,) = (finding for finding in report["findings"] if finding["code"] == code)
    return found


def at(shim, moment):
    """The environment in which the program finds that it is now `moment`."""
    return shim | {"SHIM_NOW": str(int(moment.timestamp()))}


class FolderFiles:
    """The calls of the simulator's library, for a local folder."""

    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)

    def put(self, path, content, modified=None):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        if modified:
            os.utime(file, (modified.timestamp(), modified.timestamp()))

    def move(self, path, new_path):
        (self.root / new_path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).rename(self.root / new_path)

    def delete(self, path):
        (self.root / path).unlink()


class Stock:
    """The datasource "stock"."""

    def __init__(self, sheaf, graph=None):
        self.sheaf = sheaf
        self.files = graph.library if graph else FolderFiles(sheaf.folder / "inbox")
        self.connection = graph.connection() if graph else {"name": "inbox", "type": "folder", "root": "inbox"}
        self.settings = {"name": "stock", "connection": self.connection["name"], "path": "*.csv"}

    def set(self, *flags, status=0, **settings):
        """Saves the datasource with these settings changed. None takes one away."""
        changed = {name: value for name, value in (self.settings | settings).items() if value is not None}
        self.sheaf.write("sheaf.yaml", json.dumps({"connections": [self.connection], "datasources": [changed]}))
        result = self.sheaf.run("apply", "sheaf.yaml", *flags, status=status)
        if status == 0:
            self.settings = changed
        return result

    def put(self, path, *rows, header="code,qty", modified=None):
        self.files.put(path, "\n".join([header, *rows]) + "\n", modified)

    def refresh(self, *flags, **options):
        return self.sheaf.refresh("stock", *flags, **options)

    def rows(self, *columns):
        table = self.sheaf.table("stock").select(columns or ["code", "qty", "_file"])
        return [tuple(row.values()) for row in table.to_pylist()]

    def runs(self):
        return self.sheaf.run("runs", "stock", "--json").lines

    def diff(self, *arguments):
        return self.sheaf.run("diff", "stock", *arguments, "--json").json

    @property
    def folder(self):
        (folder,) = (self.sheaf.storage() / "datasources").iterdir()
        return folder
