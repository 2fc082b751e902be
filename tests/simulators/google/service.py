"""The simulator itself: its Python interface, and the routing of requests."""

import json
from typing import Any

from simulators.faults import Fault
from simulators.google import drive, sheets
from simulators.google.accounts import Account, Project, TokenService
from simulators.google.documents import FOLDER, SPREADSHEET, XLSX, DriveFile, Spreadsheet
from simulators.google.encoding import encode
from simulators.google.errors import ApiError, api_disabled, drive_rate_limit, quota_exceeded
from simulators.google.folders import Folder
from simulators.google.quota import Quota
from simulators.google.switches import Switches
from simulators.simulator import Simulator
from simulators.wire import Json, Reply, Request, html_reply, json_reply


class Google(Simulator):
    """Starts with one service `account` in one `project`, and no files."""

    ORIGINS = ("token", "sheets", "drive", "foreign")
    KINDS = ("token", "spreadsheet", "grid", "values", "data_filter", "files", "file", "media", "foreign", "unknown")

    def __init__(self, latency: float = 0) -> None:
        super().__init__(latency)
        self.switches = Switches()
        self.files: dict[str, DriveFile] = {}
        """By ID."""
        self._token_service = TokenService(self.clock)
        self._quota = Quota(self.clock, self.switches)
        self._sheets = sheets.Sheets(self.files, self.switches)
        self._drive = drive.Drive(self.files, self.switches)
        self.project = Project()
        self.account = self.add_account("sheaf-reader")

    @property
    def env(self) -> dict[str, str]:
        return {
            "GOOGLE__TOKEN_URL": f"{self.urls['token']}/token",
            "GOOGLE__SHEETS_BASE": self.urls["sheets"],
            "GOOGLE__DRIVE_BASE": self.urls["drive"],
        }

    def connection(self, name: str = "google") -> Json:
        """An entry for `connections` in a YAML file, with the key pasted in."""
        return {"name": name, "type": "google_sheets", "key": json.dumps(self.account.key, indent=2)}

    def add_account(self, name: str, project: Project | None = None) -> Account:
        """Its key's token_uri is the origin "foreign", where a client that obeys it is seen and refused."""
        accounts = self._token_service.accounts
        accounts.append(Account(name, project or self.project, len(accounts), f"{self.urls['foreign']}/token"))
        return accounts[-1]

    def add_spreadsheet(self, name: str, shared: bool = True, **properties: Any) -> Spreadsheet:
        """A Spreadsheet with no tabs yet, shared with `account` unless `shared` is false."""
        book = Spreadsheet(name, SPREADSHEET, **properties)
        self._add(book, shared)
        return book

    def add_file(self, name: str, mime_type: str = XLSX, shared: bool = True, **properties: Any) -> DriveFile:
        """Any other DriveFile: by default an uploaded Excel workbook."""
        file = DriveFile(name, mime_type, **properties)
        self._add(file, shared)
        return file

    def add_folder(self, name: str, **properties: Any) -> Folder:
        """A folder that is shared with `account`, whose files are then reached by their paths."""
        return Folder(self.add_file(name, FOLDER, **properties), self.files, self.lock)

    def drive_connection(self, folder: Folder, name: str = "drive") -> Json:
        return self.connection(name) | {"type": "google_drive", "url": folder.url}

    def expire_tokens(self) -> None:
        with self.lock:
            for token in self._token_service.tokens.values():
                token.expires = 0

    def throttle_drive(self, **selection: Any) -> Fault:
        """A fault that answers a listing with Drive's 403 for a rate limit."""
        return self.fault("files", reply=json_reply({"error": drive_rate_limit(403).error}, 403), **selection)

    def reads(self) -> list[Request]:
        """The recorded requests to Sheets, which are those that its quota counts."""
        return [request for request in self.seen() if request.origin == "sheets"]

    def secrets(self) -> list[str]:
        """A line of each private key, and every token so far: none may show in a client's output."""
        with self.lock:
            key_lines = [account.key["private_key"].splitlines()[-4] for account in self._token_service.accounts]
            return [*key_lines, *self._token_service.tokens]

    def _add(self, file: DriveFile, shared: bool) -> None:
        if shared:
            file.share(self.account)
        with self.lock:
            self.files[file.id] = file

    def _classify(self, request: Request) -> None:
        if request.origin == "sheets":
            sheets.classify(request)
        elif request.origin == "drive":
            drive.classify(request, self.files)
        elif request.origin == "foreign" or request.path == "/token":
            request.kind = request.origin

    def _error(self, request: Request, status: int) -> Reply:
        if request.origin == "token":
            return json_reply({"error": "internal_failure", "error_description": "Try again."}, status)
        if status != 429:
            return self._refuse(request, ApiError(status))
        if request.origin == "drive":
            return self._refuse(request, drive_rate_limit(status))
        return self._refuse(request, quota_exceeded(True, 60, self.switches))

    def _refuse(self, request: Request, error: ApiError) -> Reply:
        return encode(request, {"error": error.error}, error.code, self.switches)

    def _answer(self, request: Request) -> Reply:
        method = "POST" if request.kind in ("token", "data_filter") else "GET"
        if request.kind in ("unknown", "foreign") or request.method != method:
            return html_reply(404)
        if request.kind == "token":
            return self._token_service.issue(request)
        try:
            return self._answer_api(request)
        except ApiError as error:
            return self._refuse(request, error)

    def _answer_api(self, request: Request) -> Reply:
        token = self._token_service.verify(request)
        project = token.account.project
        if not (project.sheets_enabled if request.origin == "sheets" else project.drive_enabled):
            raise api_disabled(request.origin, project.number, self.switches)
        if request.kind == "media":
            return self._drive.download(request, token)
        if request.origin == "drive":
            return encode(request, self._drive.answer(request, token), 200, self.switches)
        self._quota.spend(token.account)
        return encode(request, self._sheets.answer(request, token), 200, self.switches)
