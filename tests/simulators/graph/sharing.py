"""Sharing links, and /shares, which resolves them and plain addresses too."""

import secrets
from pathlib import PurePosixPath
from urllib.parse import unquote

from simulators.graph.accounts import Token
from simulators.graph.errors import GraphError
from simulators.graph.library import Item
from simulators.graph.tenant import Tenant
from simulators.signing import from_base64url
from simulators.wire import Request


class Sharing:
    def __init__(self, tenant: Tenant) -> None:
        self.links: dict[str, Item] = {}
        self._tenant = tenant

    def link(self, item: Item) -> str:
        site = item.library.site
        letter = "f" if item.kind == "folder" else "x" if PurePosixPath(item.name).suffix == ".xlsx" else "u"
        place = f"g/{site.path}" if site.personal else f"s/{site.path.partition('/')[2]}"
        url = f"https://{site.host}/:{letter}:/{place}/E{secrets.token_urlsafe(30)}?e={secrets.token_hex(3)}"
        self.links[url] = item
        return url

    def resolve(self, request: Request, token: Token) -> Item:
        url = _shared_url(request)
        if not token.user and not self._tenant.switches.shares_for_applications:
            raise self._tenant.denial(token)
        item = self.links.get(url) or self._at(url)
        if not item or item.id not in item.library.items:
            raise GraphError(404)
        prefer = request.headers.get("prefer")
        if token.user and url in self.links and prefer in ("redeemSharingLink", "redeemSharingLinkIfNecessary"):
            if prefer == "redeemSharingLink":
                item.shared_with.add(token.user)
            return item
        self._tenant.authorize(token, item.library.site, item)
        return item

    def _at(self, url: str) -> Item | None:
        wanted = unquote(url).lower() + "/"
        for library in (library for site in self._tenant.sites for library in site.libraries):
            prefix = unquote(library.url).lower() + "/"
            if wanted.startswith(prefix) and wanted.removeprefix(prefix) in library:
                return library[wanted.removeprefix(prefix)]
        return None


def _shared_url(request: Request) -> str:
    key = unquote(request.path.split("/")[3])
    if not key.startswith("u!"):
        raise GraphError(400)
    try:
        return from_base64url(key.removeprefix("u!")).decode()
    except ValueError:
        raise GraphError(400) from None
