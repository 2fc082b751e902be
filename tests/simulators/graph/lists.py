"""SharePoint lists: their columns, their items, and what Graph leaves out of them."""

import re
import uuid
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlencode

from simulators.graph.errors import GraphError
from simulators.graph.switches import Switches
from simulators.wire import Json, Reply, Request, json_reply

PATH = re.compile(
    r"/v1\.0/sites/(?P<site>[^/:]+)/lists(?:/(?P<list>[^/]+)(?:/(?P<part>columns|items)(?:/(?P<item>\d+))?)?)?"
)
MOST_LOOKUPS = 12
THRESHOLD = 5000
BUILT_IN: list[Json] = [
    {"name": "ID", "displayName": "ID", "readOnly": True},
    {"name": "ContentType", "displayName": "Content Type"},
    {"name": "Title", "displayName": "Title", "text": {}},
    {"name": "LinkTitle", "displayName": "Title", "readOnly": True},
    {"name": "Author", "displayName": "Created By", "readOnly": True, "personOrGroup": {}},
    {"name": "_ModerationComments", "displayName": "Approver Comments", "hidden": True, "text": {}},
    {"name": "Attachments", "displayName": "Attachments"},
    {"name": "ItemChildCount", "displayName": "Item Child Count", "readOnly": True, "lookup": {}},
]


@dataclass(eq=False)
class List:
    title: str
    segment: str
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    template: str = "genericList"
    hidden: bool = False
    granted: bool = True
    """Otherwise it is listed, and its content is refused."""
    columns: list[Json] = field(default_factory=lambda: list(BUILT_IN))
    items: dict[int, Json] = field(default_factory=dict)
    """The fields of each, by its ID. A single lookup or person is a pair of ID and text."""
    folders: set[int] = field(default_factory=set)
    _last_id: int = 0

    def add_column(self, title: str, name: str = "", **facets: object) -> None:
        self.columns.append({"name": name or title.replace(" ", "_x0020_"), "displayName": title, **facets})

    def add(self, **fields: object) -> int:
        self._last_id += 1
        self.items[self._last_id] = fields
        return self._last_id

    def lookups(self) -> list[str]:
        looked_up = (one for one in self.columns if "lookup" in one or "personOrGroup" in one)
        return [one["name"] for one in looked_up if one["name"] != "ItemChildCount"]


def kind_of(path: str) -> str | None:
    match = PATH.fullmatch(path)
    if not match:
        return None
    if match["item"]:
        return "list_item"
    if match["part"]:
        return f"list_{match['part']}"
    return "list" if match["list"] else "lists"


def list_json(one: List) -> Json:
    facet = {"template": one.template, "hidden": one.hidden}
    return {
        "id": one.id,
        "name": one.segment,
        "displayName": one.title,
        "lastModifiedDateTime": "2026-03-01T08:00:00Z",
        "list": facet,
    }


def find_list(lists: list[List], path: str) -> List:
    match = PATH.fullmatch(path)
    found = next((one for one in lists if match and one.id == unquote(match["list"])), None)
    if not found or not found.granted:
        raise GraphError(403 if found else 404)
    return found


def answer_item(request: Request, one: List) -> Reply:
    number = int(request.path.rpartition("/")[2])
    if number not in one.items:
        raise GraphError(404)
    return json_reply(_item_json(one, number, _selected(request, one)))


def answer_items(request: Request, one: List, base: str, switches: Switches) -> Reply:
    """A page starts after an ID, so deleting an item makes no later page miss another."""
    if len(one.items) > THRESHOLD and ("$filter" in request.query or "$orderby" in request.query):
        raise GraphError(429)
    dropped = set(one.lookups()[MOST_LOOKUPS:])
    names = [name for name in _selected(request, one) if name.removesuffix("LookupId") not in dropped]
    after = int(request.query.get("$skiptoken", "p_ID=0").rpartition("=")[2])
    rest = [number for number in one.items if number > after]
    page = rest[: min(int(request.query.get("$top", 200)), switches.page_size)]
    reply: Json = {"value": [_item_json(one, number, names) for number in page]}
    if len(page) < len(rest):
        query = urlencode(request.query | {"$skiptoken": f"Paged=TRUE&p_ID={page[-1]}"}, safe="$", quote_via=quote)
        reply["@odata.nextLink"] = f"{base}{request.path}?{query}"
    return json_reply(reply)


def _selected(request: Request, one: List) -> list[str]:
    match = re.fullmatch(r"fields\(\$?select=(.*)\)", request.query.get("$expand", ""))
    names = match[1].split(",") if match else []
    if len(set(names) & set(one.lookups())) > MOST_LOOKUPS:
        raise GraphError(400, "notSupported", "The query uses more lookup columns than the threshold allows.")
    return names


def _item_json(one: List, number: int, names: list[str]) -> Json:
    values: Json = {"id": str(number)}
    for name, value in one.items[number].items():
        values |= {f"{name}LookupId": str(value[0]), name: value[1]} if isinstance(value, tuple) else {name: value}
    return {
        "id": str(number),
        "contentType": {"id": "0x0120001A" if number in one.folders else "0x01002B"},
        "createdBy": {"user": {"displayName": "Ida Rossi"}},
        "fields": {name: values[name] for name in names if values.get(name) is not None},
    }
