"""The simulator itself: its Python interface, and the routing of requests."""

import contextlib
import json
import re
from typing import Any
from urllib.parse import unquote

from simulators.graph import lists
from simulators.graph.accounts import App, Token, User
from simulators.graph.addresses import WRITES, Address, request_kind, resolve
from simulators.graph.certificates import Certificate, make_certificate
from simulators.graph.downloads import DownloadHost
from simulators.graph.entra import Entra
from simulators.graph.errors import GraphError
from simulators.graph.library import Item
from simulators.graph.paging import Pager
from simulators.graph.resources import item_json, library_json, selected, site_json
from simulators.graph.sharing import Sharing
from simulators.graph.switches import Switches
from simulators.graph.tenant import HOST, PERSONAL_HOST, TENANT_WIDE_ROLES, Site, Tenant
from simulators.graph.throttle import Throttle
from simulators.graph.user_flows import GRANT_FIELDS, UserFlows
from simulators.graph.writes import Writes
from simulators.simulator import Simulator
from simulators.wire import Json, Reply, Request, html_reply, json_reply

TENANT_DOMAIN = "acme.onmicrosoft.com"
TENANT_GUID = "7d3c1f52-9b0e-4a67-8c21-5e4f6a7b8c90"
MAIL_PATH = re.compile(r"/v1\.0/users/(?P<sender>[^/]+)/sendMail")
LOGIN_PATH = re.compile(r"/(?P<tenant>[^/]+)/oauth2/v2\.0/(?P<kind>token|authorize|devicecode)")


class Graph(Simulator):
    """Starts with an `app` and a `user` that may read one `site`, with an empty `library`, but not the `root_site`."""

    ORIGINS = ("login", "graph", "download", "foreign")
    KINDS = (
        "token",
        "authorize",
        "devicecode",
        "share",
        *WRITES.values(),
        "upload_part",
        "sites",
        "site",
        "drives",
        "drive",
        "item",
        "children",
        "content",
        "download",
        "lists",
        "list",
        "list_columns",
        "list_items",
        "list_item",
        "mail",
        "foreign",
        "unknown",
    )

    def __init__(self, latency: float = 0) -> None:
        super().__init__(latency)
        self.switches = Switches()
        self._entra = Entra((TENANT_DOMAIN, TENANT_GUID), self.urls, self.clock, self.switches)
        self._flows = UserFlows(self._entra)
        self._tenant = Tenant(self.lock, self.clock, self.switches)
        self._pager = Pager(self.urls, self.switches)
        self._downloads = DownloadHost(self.urls["download"], self.clock, self.switches)
        self._sharing = Sharing(self._tenant)
        self._writes = Writes(self.urls["download"], self.switches)
        self._throttle: Throttle | None = None
        self.app = self.add_app()
        self.user = User("ida@acme.example")
        """Whoever signs in on the next page that a browser opens."""
        self.root_site = self.add_site("", grant=False)
        self.site = self.add_site("sites/Operations")
        self.library = self.site.library
        self.sent_mail: dict[str, list[Json]] = {"sheaf@acme.example": []}
        """For each mailbox, the bodies of its calls to sendMail."""

    @property
    def env(self) -> dict[str, str]:
        return {"SHAREPOINT__GRAPH_BASE": self.urls["graph"], "SHAREPOINT__LOGIN_BASE": self.urls["login"]}

    def connection(self, name: str = "sharepoint", app: App | None = None, **settings: Any) -> Json:
        """An entry for `connections` in a YAML file. `settings` add to it or override it."""
        app = app or self.app
        sign_in = {"tenant_id": TENANT_DOMAIN, "client_id": app.client_id, "client_secret": app.secret}
        return {"name": name, "type": "sharepoint", "url": self.site.url, **sign_in, **settings}

    def user_connection(self, name: str = "sharepoint", **settings: Any) -> Json:
        connection = self.connection(name, auth="user", **settings)
        del connection["client_secret"]
        return connection

    def add_certificate(self, days: int = 365) -> Certificate:
        """Makes one, and uploads it to `app`."""
        certificate = make_certificate(days)
        self.app.certificates.append(certificate.der)
        return certificate

    def enter_code(self, user_code: str) -> None:
        """`user` types a device code and signs in."""
        with self.lock:
            (grant,) = (grant for grant in self._flows.device_codes.values() if grant.user_code == user_code)
            grant.user = self.user

    def revoke_sessions(self) -> None:
        """Ends every refresh token so far. Access tokens last until they expire."""
        with self.lock:
            for grant in self._flows.refresh_tokens.values():
                grant.spent = True

    def refresh_tokens(self) -> list[str]:
        """All that were issued, the oldest first."""
        with self.lock:
            return list(self._flows.refresh_tokens)

    def share(self, item: Item) -> str:
        """An opaque sharing link."""
        return self._sharing.link(item)

    def open_uploads(self) -> int:
        with self.lock:
            return sum(session.open for session in self._writes.sessions.values())

    def add_onedrive(self) -> Site:
        return self.add_site("personal/ida_acme_example", PERSONAL_HOST)

    def add_app(self, **properties: Any) -> App:
        """Registers an App, with no grant on any site."""
        app = App(**properties)
        self._entra.apps.append(app)
        return app

    def add_site(self, path: str, host: str = HOST, grant: bool = True) -> Site:
        """A site collection such as "teams/Ops", which `app` and `user` may read unless `grant` is false."""
        site = Site(self._tenant, host, path)
        if grant:
            site.grant(self.app)
            site.grant(self.user)
        return site

    def expire_tokens(self) -> None:
        with self.lock:
            for token in self._entra.tokens.values():
                token.expires = 0

    def expire_download_urls(self) -> None:
        with self.lock:
            for ticket in self._downloads.tickets.values():
                ticket.expires = 0

    def throttle(self, seconds: float, **options: Any) -> Throttle:
        """Starts a Throttle at the next request. For one that starts later, call this from a fault's `before`."""
        self._throttle = Throttle(seconds, **options)
        return self._throttle

    def secrets(self) -> list[str]:
        """Every client secret, token and download signature so far: none may show in a client's output."""
        with self.lock:
            signatures = [ticket.signature for ticket in self._downloads.tickets.values()]
            signatures += [target.rpartition("=")[2] for target in self._writes.sessions]
            grants = [*self._flows.codes, *self._flows.device_codes, *self._flows.refresh_tokens]
            return [*(app.secret for app in self._entra.apps), *self._entra.tokens, *grants, *signatures]

    def _classify(self, request: Request) -> None:
        if request.origin == "login":
            match = LOGIN_PATH.fullmatch(request.path)
            request.kind = match["kind"] if match else "unknown"
        elif request.origin == "graph":
            request.kind = (
                "mail"
                if MAIL_PATH.fullmatch(request.path)
                else lists.kind_of(request.path) or request_kind(request.method, request.path)
            )
            with contextlib.suppress(GraphError):
                request.subject = resolve(self._tenant, request.path).subject
        elif request.target in self._writes.sessions:
            request.kind, request.subject = "upload_part", self._writes.sessions[request.target].name
        else:
            request.kind = request.origin
            if ticket := self._downloads.tickets.get(request.target):
                request.subject = ticket.item.path

    def _error(self, request: Request, status: int) -> Reply:
        if request.origin == "graph":
            return GraphError(status).reply(self.switches)
        if request.origin == "login":
            return json_reply({"error": "temporarily_unavailable", "error_description": "Try again."}, status)
        return html_reply(status)

    def _answer(self, request: Request) -> Reply:
        if request.origin == "login":
            match = LOGIN_PATH.fullmatch(request.path)
            return self._answer_login(unquote(match["tenant"]), request) if match else html_reply(404)
        if request.origin == "foreign":
            return html_reply(401)
        if self._throttle and self._throttle.refuses(request, self.clock.now()):
            reply = self._error(request, self._throttle.status)
            reply.headers |= self._throttle.headers(self.clock.now())
            return reply
        if request.kind == "download":
            return self._downloads.answer(request)
        try:
            return self._writes.answer_part(request) if request.kind == "upload_part" else self._answer_graph(request)
        except GraphError as error:
            return error.reply(self.switches)

    def _answer_login(self, tenant: str, request: Request) -> Reply:
        if request.kind == "authorize":
            return self._flows.authorize(tenant, request, self.user)
        if request.kind == "devicecode":
            return self._flows.start_device(tenant, request)
        if request.form.get("grant_type") in GRANT_FIELDS:
            return self._flows.redeem(tenant, request)
        return self._entra.sign_in_app(tenant, request)

    def _answer_graph(self, request: Request) -> Reply:
        token = self._entra.verify(request)
        if token.foreign and request.kind == "site":
            raise GraphError(400, message="Invalid hostname for this tenancy")
        if request.kind == "unknown":
            raise GraphError(400, "BadRequest", "Resource not found for the segment.")
        if request.kind == "share":
            return json_reply(selected(item_json(self._sharing.resolve(request, token)), request))
        if request.kind == "sites":
            return self._list_sites(request, token)
        if request.kind == "mail":
            return self._send_mail(request, token)
        if request.kind.startswith("list"):
            return self._answer_list(request, token)
        address = resolve(self._tenant, request.path)
        writing = request.method != "GET"
        self._tenant.authorize(token, address.site, address.item or address.start, writing)
        if writing:
            return self._writes.answer(request, address)
        if address.kind == "site":
            return json_reply(selected(site_json(address.site), request))
        if address.kind == "drives":
            return self._pager.page(request, address.site.libraries, library_json)
        if address.kind == "drive" and address.library:
            return json_reply(selected(library_json(address.library), request))
        return self._answer_item(request, address)

    def _send_mail(self, request: Request, token: Token) -> Reply:
        if "Mail.Send" not in token.roles:
            raise GraphError(403, "ErrorAccessDenied")
        sender = unquote(request.path.split("/")[-2])
        if sender not in self.sent_mail:
            raise GraphError(404, "ErrorInvalidUser")
        self.sent_mail[sender].append(json.loads(request.body))
        return Reply(202)

    def _answer_list(self, request: Request, token: Token) -> Reply:
        site = resolve(self._tenant, request.path.partition("/lists")[0]).site
        self._tenant.authorize(token, site)
        if request.kind == "lists":
            return self._pager.page(request, site.lists, lists.list_json)
        found = lists.find_list(site.lists, request.path)
        if request.kind == "list":
            return json_reply(lists.list_json(found))
        if request.kind == "list_columns":
            return self._pager.page(request, found.columns, dict)
        if request.kind == "list_item":
            return lists.answer_item(request, found)
        return lists.answer_items(request, found, self.urls["graph"], self.switches)

    def _list_sites(self, request: Request, token: Token) -> Reply:
        if TENANT_WIDE_ROLES.intersection(token.roles):
            return self._pager.page(request, self._tenant.sites, site_json)
        if "search" in request.query or request.path.endswith("getAllSites"):
            raise GraphError(403)
        return json_reply({"value": []})

    def _answer_item(self, request: Request, address: Address) -> Reply:
        item = address.item
        if not item:
            raise GraphError(404)
        if address.kind == "item":
            return json_reply(selected(self._describe(item, request), request))
        if address.kind == "children":
            children = sorted((child for child in item.children.values() if not child.unlisted), key=_listing_order)
            return self._pager.page(request, children, lambda child: self._describe(child, request))
        if item.kind != "file":
            raise GraphError(404)
        if item.malware and self.switches.malware_refused_by == "graph":
            raise GraphError(403, "malwareDetected", "Malware detected")
        if request.headers.get("if-none-match") in (item.etag, item.ctag):
            return Reply(304)
        if not self.switches.pre_authentication:
            return Reply(200, item.content)
        return Reply(302, headers={"Location": self._downloads.address(item)})

    def _describe(self, item: Item, request: Request) -> Json:
        if "publication" in request.query.get("$select", ""):
            return item_json(item) | {
                "publication": {"level": "checkout" if item.checked_out_to_caller else "published"}
            }
        # Selecting the download address is reported as unreliable, so here it never works.
        if item.kind != "file" or "$select" in request.query:
            return item_json(item)
        return {"@microsoft.graph.downloadUrl": self._downloads.address(item)} | item_json(item)


def _listing_order(item: Item) -> int:
    return item.guid.int
