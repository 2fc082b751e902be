"""The sites of one tenant, and who may read them."""

import random
import threading
import uuid
from typing import Literal
from urllib.parse import quote

from simulators.graph.accounts import WRITE_SCOPES, App, Token, User
from simulators.graph.errors import GraphError
from simulators.graph.library import Item, Library
from simulators.graph.lists import List
from simulators.graph.switches import Switches
from simulators.simulator import Clock

HOST = "acme.sharepoint.com"
PERSONAL_HOST = "acme-my.sharepoint.com"
WRITING_ROLES = {"Sites.ReadWrite.All", "Sites.FullControl.All"}
TENANT_WIDE_ROLES = {"Sites.Read.All", *WRITING_ROLES}


class Tenant:
    def __init__(self, lock: threading.RLock, clock: Clock, switches: Switches) -> None:
        self.lock = lock
        self.clock = clock
        self.switches = switches
        self.sites: list[Site] = []
        self._random = random.Random(1)

    def new_guid(self) -> uuid.UUID:
        """Seeded, since IDs decide the order of listings and a failing test should fail again."""
        return uuid.UUID(int=self._random.getrandbits(128), version=4)

    def library(self, drive_id: str) -> Library | None:
        return next((library for site in self.sites for library in site.libraries if library.id == drive_id), None)

    def authorize(self, token: Token, site: "Site", item: Item | None = None, writing: bool = False) -> None:
        role = site.collection.roles.get(token.user or token.app)
        allowed = role == "write" or (role == "read" and not writing)
        if token.user:
            allowed = (allowed or (not writing and _is_shared(item, token.user))) and self._in_reach(token.user, site)
            allowed = allowed and not token.foreign and (not writing or bool(token.scopes & WRITE_SCOPES))
        else:
            wide = (WRITING_ROLES if writing else TENANT_WIDE_ROLES).intersection(token.roles)
            allowed = (allowed and "Sites.Selected" in token.roles) or bool(wide)
        if not allowed:
            raise self.denial(token)
        if site.collection.locked:
            raise GraphError(423)

    def denial(self, token: Token) -> GraphError:
        if self.switches.denied_status == 401:
            return GraphError(401, "generalException", "General exception while processing", "spException")
        if not token.roles and not token.scopes:
            return GraphError(403, "AccessDenied", "Either scp or roles claim need to be present in the token.")
        return GraphError(403)

    def _in_reach(self, user: User, site: "Site") -> bool:
        """Multi-Geo: users are at home on HOST, and elsewhere need access to that host's root site too."""
        roots = [root for root in self.sites if root.host == site.host and not root.path]
        return site.host in (HOST, PERSONAL_HOST) or all(user in root.roles for root in roots)


def _is_shared(item: Item | None, user: User) -> bool:
    return item is not None and (user in item.shared_with or _is_shared(item.parent, user))


class Site:
    def __init__(self, tenant: Tenant, host: str, path: str, parent: "Site | None" = None) -> None:
        self.tenant = tenant
        self.host = host
        self.path = path.strip("/")
        self.collection: Site = parent.collection if parent else self
        """Grants and locks are those of the site collection."""
        self.guid = tenant.new_guid()
        self.id = f"{host},{self.collection.guid},{tenant.new_guid()}"
        self.roles: dict[App | User, Literal["read", "write"]] = {}
        self.locked = False
        self.lists = [
            List("Documents", "Shared Documents", template="documentLibrary"),
            List("Users", "users", hidden=True),
        ]
        self.libraries: list[Library] = []
        self.library = self.add_library("Documents", "Documents" if self.personal else "Shared Documents")
        """The default one."""
        tenant.sites.append(self)

    @property
    def url(self) -> str:
        return f"https://{self.host}/{quote(self.path)}".rstrip("/")

    @property
    def personal(self) -> bool:
        return self.path.startswith("personal/")

    def add_library(self, name: str, segment: str | None = None) -> Library:
        library = Library(self, name, segment or name)
        self.libraries.append(library)
        return library

    def add_list(self, title: str) -> List:
        self.lists.append(List(title, title.replace(" ", "")))
        return self.lists[-1]

    def add_subsite(self, name: str) -> "Site":
        return Site(self.tenant, self.host, f"{self.path}/{name}", self)

    def grant(self, who: App | User, role: Literal["read", "write"] = "read") -> None:
        self.collection.roles[who] = role

    def revoke(self, who: App | User) -> None:
        self.collection.roles.pop(who, None)
