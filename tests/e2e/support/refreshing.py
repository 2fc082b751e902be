"""What the tests of refreshing share: ways to read a report, and a datasource over CSV files."""

import datetime as dt
import json

from program import INBOX, rows_of
from store_files import FolderFiles

NOON = dt.datetime(2026, 3, 10, 12, tzinfo=dt.UTC)


def codes(report):
    return [finding["code"] for finding in report["findings"]]


def finding(report, code):
    (found,) = (finding for finding in report["findings"] if finding["code"] == code)
    return found


def first_error(report):
    return next(finding for finding in report["findings"] if finding["severity"] == "error")


def numbers(sheaf):
    """The column n of the datasource "t"."""
    return sheaf.table("t")["n"].to_pylist()


def deliver(sheaf, number=None, *flags, **options):
    """Refreshes "t", from a new source file if `number` is given. Gives its one delivery's status and codes."""
    if number is not None:
        sheaf.write("inbox/a.csv", f"n\n{number}\n")
    (delivery,) = sheaf.refresh("t", *flags, **options)["deliveries"]
    return delivery["status"], *codes(delivery)


def with_fault(shim, fault, step):
    """The environment in which the program meets this fault at this step. shim.cpp lists them."""
    return shim | {"SHIM_FAULT": fault, "SHIM_STEP": str(step)}


def at(shim, moment):
    """The environment in which the program finds that it is now `moment`."""
    return shim | {"SHIM_NOW": str(int(moment.timestamp()))}


class Stock:
    """The datasource "stock", in a folder or on the SharePoint simulator."""

    def __init__(self, sheaf, graph=None):
        self.sheaf = sheaf
        self.files = graph.library if graph else FolderFiles(sheaf.folder / "inbox")
        self.connection = graph.connection() if graph else INBOX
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

    def publish(self, *quantities):
        """A version for each, whose one row has that quantity."""
        for qty in quantities:
            self.put("a.csv", f"A,{qty}")
            self.refresh()

    def rows(self, *columns):
        return rows_of(self.sheaf.table("stock"), *(columns or ["code", "qty", "_file"]))

    def runs(self):
        return self.sheaf.run("runs", "stock", "--json").lines

    def diff(self, *arguments):
        return self.sheaf.run("diff", "stock", *arguments, "--json").json

    @property
    def folder(self):
        (folder,) = (self.sheaf.storage() / "datasources").iterdir()
        return folder
