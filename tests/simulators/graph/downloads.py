"""SharePoint's own host, which serves a file to anyone who has its pre-authenticated address."""

import re
import secrets
from dataclasses import dataclass
from urllib.parse import quote

from simulators.graph.library import Item
from simulators.graph.resources import mime_type
from simulators.graph.switches import Switches
from simulators.simulator import Clock
from simulators.wire import Reply, Request, html_reply

ADDRESS_SECONDS = 300


@dataclass
class Ticket:
    item: Item
    signature: str
    expires: float


class DownloadHost:
    def __init__(self, base: str, clock: Clock, switches: Switches) -> None:
        self.tickets: dict[str, Ticket] = {}
        """By path and query, byte for byte."""
        self._base = base
        self._clock = clock
        self._switches = switches

    def address(self, item: Item) -> str:
        signature = f"v1.{secrets.token_urlsafe(24)}"
        path = quote(f"/{item.library.site.path}/_layouts/15/download.aspx".replace("//", "/"))
        target = f"{path}?UniqueId={item.guid}&Translate=false&tempauth={signature}%3D&ApiVersion=2.0"
        self.tickets[target] = Ticket(item, signature, self._clock.now() + ADDRESS_SECONDS)
        return self._base + target

    def answer(self, request: Request) -> Reply:
        ticket = self.tickets.get(request.target)
        if not ticket or ticket.expires <= self._clock.now() or "authorization" in request.headers:
            return html_reply(401)
        item = ticket.item
        if item.id not in item.library.items:
            return html_reply(404)
        if item.malware:
            return Reply(403, headers={"X-Virus-Infected": "Simulated malware"})
        headers = {"Content-Type": mime_type(item), "Accept-Ranges": "bytes"}
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("range", ""))
        if not wanted or not self._switches.honour_range:
            return Reply(200, item.content, headers)
        size = len(item.content)
        first, last = int(wanted[1]), min(int(wanted[2] or size), size - 1)
        if first > last:
            return Reply(416, headers={"Content-Range": f"bytes */{size}"})
        return Reply(206, item.content[first : last + 1], headers | {"Content-Range": f"bytes {first}-{last}/{size}"})
