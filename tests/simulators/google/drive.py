"""The Drive API: files.list and files.get."""

import hashlib
import re
import secrets
from urllib.parse import unquote

from simulators.google import masks
from simulators.google.accounts import Token
from simulators.google.documents import SPREADSHEET, DriveFile
from simulators.google.drive_query import parse_query
from simulators.google.errors import ApiError, drive_error
from simulators.google.switches import Switches
from simulators.wire import Json, Reply, Request

PATH = re.compile(r"/drive/v3/files(?:/(?P<id>[^/]+))?")

_FILE = (
    "kind,id,name,mimeType,modifiedTime,version,trashed,driveId,webViewLink,createdTime,owners,parents,size,"
    "md5Checksum,resourceKey,shortcutDetails"
)
SHARED_DRIVE = "0AAcmeSharedDrive"
FILE_SCHEMA = masks.parse(_FILE)
LIST_SCHEMA = masks.parse(f"kind,nextPageToken,incompleteSearch,files({_FILE})")
USUAL_FILE_FIELDS = "kind,id,name,mimeType"
USUAL_LIST_FIELDS = f"kind,nextPageToken,incompleteSearch,files({USUAL_FILE_FIELDS})"


def classify(request: Request, files: dict[str, DriveFile]) -> None:
    if match := PATH.fullmatch(request.path):
        request.subject = files[match["id"]].name if match["id"] in files else ""
        request.kind = "files" if not match["id"] else "media" if request.query.get("alt") == "media" else "file"


class Drive:
    def __init__(self, files: dict[str, DriveFile], switches: Switches) -> None:
        self._files = files
        self._switches = switches
        self._positions: dict[str, tuple[int, int]] = {"": (0, 0)}
        """The page number and offset behind each page token."""

    def answer(self, request: Request, token: Token) -> Json:
        token.require_any("drive.metadata.readonly", "drive.readonly", "drive")
        if request.kind == "file":
            return _masked(request, USUAL_FILE_FIELDS, FILE_SCHEMA, _file_json(self._find(request, token)))
        return _masked(request, USUAL_LIST_FIELDS, LIST_SCHEMA, self._page(request, self._matching(request, token)))

    def download(self, request: Request, token: Token) -> Reply:
        token.require_any("drive.readonly", "drive")
        file = self._find(request, token)
        if file.mime_type.startswith("application/vnd.google-apps."):
            raise drive_error(403, "fileNotDownloadable", "Only files with binary content can be downloaded.")
        if file.download_refusal:
            raise drive_error(403, file.download_refusal, "This file cannot be downloaded.")
        return Reply(200, file.content, {"Content-Type": file.mime_type})

    def _find(self, request: Request, token: Token) -> DriveFile:
        file_id = unquote(request.path.rpartition("/")[2])
        file = self._files.get(file_id)
        is_hidden = file and ((file.in_shared_drive and not _supports_drives(request)) or _lacks_key(request, file))
        if not file or not file.readable_by(token.account) or is_hidden:
            raise drive_error(404, "notFound", f"File not found: {file_id}.")
        return file

    def _matching(self, request: Request, token: Token) -> list[DriveFile]:
        wanted = parse_query(request.query.get("q", ""))
        all_drives = _supports_drives(request) and request.query.get("includeItemsFromAllDrives") == "true"
        corpora = (request.query.get("corpora"), request.query.get("driveId"))
        all_drives = all_drives and corpora in (("allDrives", None), ("drive", SHARED_DRIVE))
        shared = (file for file in self._files.values() if file.shared_with(token.account))
        files = [file for file in shared if wanted(file) and (all_drives or not file.in_shared_drive)]
        files = [file for file in files if not (file.parent and _lacks_key(request, file.parent))]
        if request.query.get("orderBy") == "name":
            return sorted(files, key=lambda file: file.name.lower())
        return files[::-1]

    def _page(self, request: Request, files: list[DriveFile]) -> Json:
        position = self._positions.get(request.query.get("pageToken", ""))
        asked = request.query.get("pageSize", "100")
        if not position or not asked.isdecimal() or not int(asked):
            raise drive_error(400, "invalid", "Invalid Value")
        number, start = position
        size = 0 if number == 1 and self._switches.drive_empty_page else min(int(asked), self._switches.drive_page_size)
        next_token = None
        if start + size < len(files):
            next_token = f"~!!~AI9+{secrets.token_urlsafe(12)}/=="
            self._positions[next_token] = (number + 1, start + size)
        entries = [_file_json(file) for file in files[start : start + size]]
        incomplete = self._switches.drive_incomplete_search
        return {"nextPageToken": next_token, "kind": "drive#fileList", "incompleteSearch": incomplete, "files": entries}


def _supports_drives(request: Request) -> bool:
    return request.query.get("supportsAllDrives") == "true"


def _lacks_key(request: Request, file: DriveFile) -> bool:
    given = request.headers.get("x-goog-drive-resource-keys", "").split(",")
    return bool(file.resource_key) and f"{file.id}/{file.resource_key}" not in given


def _masked(request: Request, usual_fields: str, schema: masks.Mask, document: Json) -> Json:
    try:
        mask = masks.parse(request.query.get("fields", usual_fields), schema)
    except ApiError:
        raise drive_error(400, "invalidParameter", "Invalid field selection") from None
    result: Json = masks.apply(mask, document)
    if "files" in document and masks.below(mask, "files"):
        result.setdefault("files", [])  # Unlike Sheets, Drive sends an empty list.
    return result


def _file_json(file: DriveFile) -> Json:
    has_bytes = not file.mime_type.startswith("application/vnd.google-apps.")
    target = file.target
    return {
        "kind": "drive#file",
        "id": file.id,
        "name": file.name,
        "mimeType": file.mime_type,
        "modifiedTime": f"{file.modified:%Y-%m-%dT%H:%M:%S}.{file.modified.microsecond // 1000:03}Z",
        "version": str(file.version),
        "trashed": file.in_trash,
        "driveId": SHARED_DRIVE if file.in_shared_drive else None,
        "parents": [file.parent.id] if file.parent else None,
        "size": str(len(file.content)) if has_bytes else "1024" if file.mime_type == SPREADSHEET else None,
        "md5Checksum": hashlib.md5(file.content).hexdigest() if has_bytes else None,
        "resourceKey": file.resource_key or None,
        "shortcutDetails": target
        and {
            "targetId": target.id,
            "targetMimeType": target.mime_type,
            "targetResourceKey": target.resource_key or None,
        },
        "webViewLink": file.url,
    }
