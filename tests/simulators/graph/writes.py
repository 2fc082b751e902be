"""Uploads, whole or in parts; new folders; moves and deletions."""

import json
import re
import secrets
from dataclasses import dataclass, field

from simulators.graph.addresses import Address
from simulators.graph.errors import GraphError
from simulators.graph.library import Item
from simulators.graph.resources import item_json
from simulators.graph.switches import Switches
from simulators.wire import Json, Reply, Request, html_reply, json_reply

CONFLICT = "@microsoft.graph.conflictBehavior"
PART_UNIT = 320 * 1024
LARGEST_PART = 60 * 1024 * 1024


@dataclass
class UploadSession:
    folder: Item
    name: str
    replaces: bool
    received: bytearray = field(default_factory=bytearray)
    open: bool = True


class Writes:
    def __init__(self, base: str, switches: Switches) -> None:
        self.sessions: dict[str, UploadSession] = {}
        """By path and query."""
        self._base = base
        self._switches = switches

    def answer(self, request: Request, address: Address) -> Reply:
        if request.kind == "upload":
            if len(request.body) > self._switches.largest_simple_upload:
                raise GraphError(413, "invalidRequest", "The request is too large.")
            return _store(*_new_place(address), request.body, request.query.get(CONFLICT, "replace") == "replace")
        if request.kind == "upload_session":
            return self._start(request, address)
        if not address.item:
            raise GraphError(404)
        if request.kind == "create_folder":
            return _create_folder(address.item, _document(request))
        if not address.item.parent:
            raise GraphError(403)
        _check_unlocked(address.item)
        if request.kind in ("check_in", "check_out"):
            _document(request)
            if address.item.checked_out_to_caller == (request.kind == "check_out"):
                raise GraphError(400, message="The file is not checked out, or is so already.")
            address.item.checked_out_to_caller = request.kind == "check_out"
            address.item.was_checked_in = True
            return Reply(204)
        if request.kind == "move":
            return self._move(request, address.item, address.item.parent)
        address.item.library.delete(address.item.path)
        return Reply(204)

    def answer_part(self, request: Request) -> Reply:
        """At a session's own address, on SharePoint's host."""
        session = self.sessions.get(request.target)
        if "authorization" in request.headers or not self._switches.pre_authentication:
            return html_reply(401)
        if not session or not session.open:
            raise GraphError(404)
        if request.method == "DELETE":
            session.open = False
            return Reply(204)
        if request.method == "PUT":
            total = _check_part(request, len(session.received))
            session.received += request.body
            if len(session.received) == total:
                session.open = False
                return _store(session.folder, session.name, bytes(session.received), session.replaces)
        return json_reply({"nextExpectedRanges": [f"{len(session.received)}-"]}, 202 if request.body else 200)

    def _start(self, request: Request, address: Address) -> Reply:
        folder, name = _new_place(address)
        replaces = _document(request).get("item", {}).get(CONFLICT, "fail") == "replace"
        target = f"/_api/v2.0/uploadSession?overwrite={replaces}&tempauth=v1.{secrets.token_urlsafe(24)}"
        self.sessions[target] = UploadSession(folder, name, replaces)
        return json_reply({"uploadUrl": self._base + target, "expirationDateTime": "2099-01-01T00:00:00Z"})

    def _move(self, request: Request, item: Item, parent: Item) -> Reply:
        changes, library = _document(request), item.library
        if library.requires_check_out and not item.checked_out_to_caller:
            raise GraphError(423, "resourceLocked", "The file must be checked out first.")
        folder = library.items.get(changes.get("parentReference", {}).get("id", parent.id))
        if not folder or folder.kind != "folder" or folder in item.walk():
            raise GraphError(400)
        name = _checked_name(changes.get("name", item.name))
        if (taken := folder.find([name])) and taken is not item:
            replaces = self._switches.move_replaces and request.query.get(CONFLICT) == "replace"
            if not replaces or taken.kind != "file":
                raise GraphError(409)
            _check_unlocked(taken)
            library.delete(taken.path)
        return json_reply(item_json(library.move(item.path, f"{folder.path}/{name}")))


def _document(request: Request) -> Json:
    if not request.headers.get("content-type", "").startswith("application/json"):
        raise GraphError(400)
    try:
        return dict(json.loads(request.body))
    except ValueError:
        raise GraphError(400) from None


def _checked_name(name: str) -> str:
    if not name or name != name.strip() or name.startswith("~$") or re.search(r'["*:<>?/\\|]', name):
        raise GraphError(400, message="The name contains characters that are not permitted.")
    return name


def _check_unlocked(item: Item) -> None:
    if item.checked_out:
        raise GraphError(423, "resourceLocked", "The resource you are attempting to access is locked")


def _new_place(address: Address) -> tuple[Item, str]:
    if not address.folder or address.folder.kind != "folder":
        raise GraphError(404)
    return address.folder, _checked_name(address.name)


def _create_folder(parent: Item, wanted: Json) -> Reply:
    name = _checked_name(wanted.get("name", ""))
    if "folder" not in wanted or parent.kind != "folder":
        raise GraphError(400)
    if parent.find([name]):
        raise GraphError(409)
    return json_reply(item_json(parent.library.make_folder(f"{parent.path}/{name}")), 201)


def _store(folder: Item, name: str, content: bytes, replaces: bool) -> Reply:
    library = folder.library
    if folder.id not in library.items:
        raise GraphError(404)
    if taken := folder.find([name]):
        if not replaces or taken.kind != "file":
            raise GraphError(409)
        _check_unlocked(taken)
    if library.full:
        raise GraphError(507)
    item = library.put(f"{folder.path}/{name}", content)
    if library.requires_check_out and not taken:
        item.checked_out_to_caller, item.was_checked_in = True, False
    return json_reply(item_json(item), 200 if taken else 201)


def _check_part(request: Request, expected: int) -> int:
    """Gives the size of the whole file."""
    stated = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+)", request.headers.get("content-range", ""))
    if not stated:
        raise GraphError(400)
    first, last, total = map(int, stated.groups())
    size = len(request.body)
    if first != expected:
        raise GraphError(416, "invalidRange", "The part was already received, or is out of order.")
    if size != last - first + 1 or last >= total or size >= LARGEST_PART or (last + 1 < total and size % PART_UNIT):
        raise GraphError(400, "invalidRange", "The part has a wrong size.")
    return total
