"""A folder of Drive, and what people do to the files below it."""

import datetime as dt
import threading
from typing import TypeVar

from simulators.google.documents import FOLDER, SHORTCUT, SPREADSHEET, DriveFile, Spreadsheet

F = TypeVar("F", bound=DriveFile)


class Folder:
    def __init__(self, top: DriveFile, files: dict[str, DriveFile], lock: threading.RLock) -> None:
        self.top = top
        self._files = files
        self._lock = lock

    @property
    def url(self) -> str:
        key = f"?resourcekey={self.top.resource_key}" if self.top.resource_key else ""
        return f"https://drive.google.com/drive/u/0/folders/{self.top.id}{key}"

    def find(self, path: str) -> DriveFile | None:
        if not path:
            return self.top
        above, _, name = path.rpartition("/")
        parent = self.find(above)
        with self._lock:
            own = (file for file in self._files.values() if parent and file.parent is parent and not file.trashed)
            return next((file for file in own if file.name == name), None)

    def add(self, folder: str, file: F) -> F:
        """Beside any file of the same name, as Drive allows."""
        file.parent = self.folder(folder)
        with self._lock:
            self._files[file.id] = file
        return file

    def folder(self, path: str) -> DriveFile:
        above, _, name = path.rpartition("/")
        return self.find(path) or self.add(above, DriveFile(name, FOLDER))

    def put(self, path: str, content: str | bytes, modified: dt.datetime | None = None) -> DriveFile:
        above, _, name = path.rpartition("/")
        file = self.find(path) or self.add(above, DriveFile(name, "application/octet-stream"))
        file.content = content.encode() if isinstance(content, str) else content
        file.modified = modified or dt.datetime.now(dt.UTC)
        file.version += 1
        return file

    def add_spreadsheet(self, path: str) -> Spreadsheet:
        above, _, name = path.rpartition("/")
        return self.add(above, Spreadsheet(name, SPREADSHEET))

    def add_shortcut(self, path: str, target: DriveFile) -> DriveFile:
        above, _, name = path.rpartition("/")
        return self.add(above, DriveFile(name, SHORTCUT, target=target))

    def move(self, path: str, new_path: str) -> None:
        file = self.find(path)
        assert file
        above, _, file.name = new_path.rpartition("/")
        file.parent = self.folder(above)

    def delete(self, path: str) -> None:
        file = self.find(path)
        assert file
        file.trashed = True
