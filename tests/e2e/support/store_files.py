"""Sets files up in each kind of store, behind Sheaf's back. Each has a `connection` named "store"."""

import os
import secrets
import time

from local_servers.server import hand_over


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


class FolderFiles:
    def __init__(self, root):
        self.root = root
        root.mkdir(exist_ok=True)
        self.connection = {"name": "store", "type": "folder", "root": root.name}

    def put(self, path, content, modified=None):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(as_bytes(content))
        if modified:
            os.utime(file, (modified.timestamp(), modified.timestamp()))

    def get(self, path):
        return (self.root / path).read_bytes()

    def paths(self):
        return sorted(str(file.relative_to(self.root)) for file in self.root.rglob("*") if file.is_file())

    def delete(self, path):
        (self.root / path).unlink()

    def move(self, path, new_path):
        (self.root / new_path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).rename(self.root / new_path)


class SftpFiles(FolderFiles):
    def __init__(self, sshd):
        own = sshd.folder / secrets.token_hex(4)
        own.mkdir()
        super().__init__(own / "root")
        hand_over(self.root)
        self.connection = sshd.connection("store", f"{own.name}/root")

    def put(self, path, content, modified=None):
        super().put(path, content, modified)
        for part in (self.root / path, *(self.root / path).parents):
            if part.is_relative_to(self.root):
                hand_over(part)
        if not modified:  # Sheaf waits a second before it reads a new file.
            os.utime(self.root / path, (time.time() - 3600,) * 2)


class S3Files:
    PREFIX = "top 100%"

    def __init__(self, minio):
        self.minio = minio
        self.bucket = minio.new_bucket()
        self.top = f"{self.bucket}/{self.PREFIX}"
        self.connection = minio.connection("store", self.bucket) | {"prefix": self.PREFIX}
        minio.require("PUT", f"{self.top}-beside/outside.csv", b"n\n7\n")

    def put(self, path, content, modified=None):
        headers = {"x-minio-source-mtime": modified.isoformat()} if modified else {}
        self.minio.require("PUT", f"{self.top}/{path}", as_bytes(content), headers)

    def get(self, path):
        return self.minio.require("GET", f"{self.top}/{path}")

    def paths(self):
        keys = self.minio.keys(self.bucket)
        return sorted(key.removeprefix(f"{self.top}/") for key in keys if not key.endswith("-beside/outside.csv"))

    def delete(self, path):
        self.minio.require("DELETE", f"{self.top}/{path}")

    def move(self, path, new_path):
        self.put(new_path, self.get(path))
        self.delete(path)


class SharePointFiles:
    def __init__(self, graph, encode_parent_path):
        graph.switches.page_size = 3
        graph.switches.empty_page = True
        graph.switches.encode_parent_path = graph.switches.parent_path_names_drive = encode_parent_path
        self.connection = graph.connection("store")
        self.get = lambda path: graph.library.files()[path]
        self.put, self.delete, self.move = graph.library.put, graph.library.delete, graph.library.move


class DriveFiles:
    def __init__(self, google, shared_drive):
        google.switches.drive_page_size = 3
        google.switches.drive_empty_page = True
        folder = google.add_folder("Reports", shared_drive=shared_drive)
        self.connection = google.drive_connection(folder, "store")
        self.put, self.delete, self.move = folder.put, folder.delete, folder.move


def files_in(kind, request):
    fixture = request.getfixturevalue
    if kind == "folder":
        return FolderFiles(fixture("sheaf").folder / "root")
    if kind == "sftp":
        return SftpFiles(fixture("sshd"))
    if kind == "s3":
        return S3Files(fixture("minio"))
    if kind.endswith("drive"):
        return DriveFiles(fixture("google"), kind == "shared drive")
    return SharePointFiles(fixture("graph"), kind == "sharepoint")
