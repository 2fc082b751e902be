"""A document library, and what people do to the files in it. Paths start below the library and ignore case."""

import base64
import datetime as dt
import uuid
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from simulators.graph.accounts import User
from simulators.graph.quick_xor import quick_xor_hash

if TYPE_CHECKING:
    from simulators.graph.tenant import Site

Kind = Literal["file", "folder", "package", "remote"]


@dataclass(eq=False, slots=True)
class Item:
    library: "Library"
    guid: uuid.UUID
    kind: Kind
    name: str
    created: dt.datetime
    modified: dt.datetime
    parent: "Item | None" = field(default=None, repr=False)
    children: dict[str, "Item"] = field(default_factory=dict, repr=False)
    content: bytes = field(default=b"", repr=False)
    etag_version: int = 1
    ctag_version: int = 1
    size: int = 0
    """As listed. This and `hash` can be set to disagree with the content, until it next changes."""
    hash: str | None = None
    malware: bool = False
    only_by_id: bool = False
    """A lookup by path fails."""
    unlisted: bool = False
    """Listings miss it, though it can be had by ID or path."""
    checked_out: bool = False
    """It cannot be replaced, moved or deleted."""
    checked_out_to_caller: bool = False
    was_checked_in: bool = True
    """Until then, only whoever uploaded it sees it."""
    shared_with: set[User] = field(default_factory=set)
    """Who may read it, and all below it, without access to the site. Redeeming a sharing link adds to them."""
    remote: "Item | None" = field(default=None, repr=False)

    @property
    def id(self) -> str:
        return "01" + base64.b32encode(self.guid.bytes).decode().rstrip("=")

    @property
    def path(self) -> str:
        return f"{self.parent.path}/{self.name}".lstrip("/") if self.parent else ""

    @property
    def etag(self) -> str:
        return f'"{{{str(self.guid).upper()}}},{self.etag_version}"'

    @property
    def ctag(self) -> str:
        return f'"c:{{{str(self.guid).upper()}}},{self.ctag_version}"'

    def find(self, segments: list[str]) -> "Item | None":
        if not segments:
            return self
        child = self.children.get(segments[0].lower())
        return child.find(segments[1:]) if child else None

    def walk(self) -> list["Item"]:
        return [self, *(item for child in self.children.values() for item in child.walk())]


class Library:
    def __init__(self, site: "Site", name: str, segment: str) -> None:
        self.site = site
        self.name = name
        """As SharePoint shows it."""
        self.segment = segment
        """As its URL has it."""
        self._tenant = site.tenant
        self.id = "b!" + base64.urlsafe_b64encode(self._tenant.new_guid().bytes * 3).decode()
        self.items: dict[str, Item] = {}
        """By ID."""
        self.root = self._new("folder", "root")
        self.full = False
        """Over its quota."""
        self.requires_check_out = False
        """An upload is checked out to the caller, and a file must be so to be moved."""

    @property
    def url(self) -> str:
        return f"{self.site.url}/{quote(self.segment)}"

    def __getitem__(self, path: str) -> Item:
        item = self.root.find(_segments(path))
        if not item:
            raise KeyError(path)
        return item

    def __contains__(self, path: str) -> bool:
        return self.root.find(_segments(path)) is not None

    def files(self) -> dict[str, bytes]:
        """As other people see them."""
        return {item.path: item.content for item in self.root.walk() if item.kind == "file" and item.was_checked_in}

    def put(self, path: str, content: bytes | str, modified: dt.datetime | None = None) -> Item:
        """Uploads a file, making its folders. Over an existing file this is an edit: the same ID, new tags."""
        with self._tenant.lock:
            if path not in self:
                self._add("file", path)
            item = self.edit(path, content)
            item.modified = modified or item.modified
            return item

    def edit(self, path: str, content: bytes | str, keep_time: bool = False) -> Item:
        with self._tenant.lock:
            item = self[path]
            item.content = content.encode() if isinstance(content, str) else content
            item.size = len(item.content)
            item.hash = quick_xor_hash(item.content) if item.content else None
            item.modified = item.modified if keep_time else self._now()
            return self.touch(path)

    def touch(self, path: str, ctag: bool = True) -> Item:
        """Changes the eTag, and the cTag too unless told not to, as background processing does."""
        with self._tenant.lock:
            item = self[path]
            item.etag_version += 1
            item.ctag_version += ctag
            return item

    def make_folder(self, path: str) -> Item:
        with self._tenant.lock:
            return self[path] if path in self else self._add("folder", path)

    def add_package(self, path: str) -> Item:
        """A OneNote notebook, which is neither file nor folder."""
        return self._add("package", path)

    def add_shortcut(self, path: str, target: Item) -> Item:
        """A remoteItem."""
        with self._tenant.lock:
            item = self._add("remote", path)
            item.remote = target
            return item

    def rename(self, path: str, name: str) -> Item:
        return self.move(path, "/".join([*_segments(path)[:-1], name]))

    def move(self, path: str, new_path: str) -> Item:
        """Gives a file or folder a new whole path. Its ID stays."""
        with self._tenant.lock:
            item = self[path]
            if new_path in self and self[new_path] is not item:
                raise FileExistsError(new_path)
            self._detach(item)
            self._attach(item, new_path)
            return self.touch(new_path, ctag=self._tenant.switches.rename_changes_ctag)

    def delete(self, path: str) -> None:
        with self._tenant.lock:
            item = self[path]
            for gone in item.walk():
                del self.items[gone.id]
            self._detach(item)

    def reupload(self, path: str, content: bytes | str) -> Item:
        """Deletes a file and uploads another in its place."""
        with self._tenant.lock:
            if not self._tenant.switches.reupload_keeps_id:
                self.delete(path)
            return self.put(path, content)

    def _now(self) -> dt.datetime:
        return dt.datetime.fromtimestamp(int(self._tenant.clock.now()), dt.UTC)

    def _new(self, kind: Kind, name: str) -> Item:
        item = Item(self, self._tenant.new_guid(), kind, name, self._now(), self._now())
        self.items[item.id] = item
        return item

    def _add(self, kind: Kind, path: str) -> Item:
        with self._tenant.lock:
            if path in self:
                raise FileExistsError(path)
            item = self._new(kind, "")
            self._attach(item, path)
            return item

    def _attach(self, item: Item, path: str) -> None:
        *folders, item.name = _segments(path)
        item.parent = self.make_folder("/".join(folders))
        item.parent.children[item.name.lower()] = item

    @staticmethod
    def _detach(item: Item) -> None:
        assert item.parent, "the root stays"
        del item.parent.children[item.name.lower()]


def _segments(path: str) -> list[str]:
    return [segment for segment in path.split("/") if segment]
