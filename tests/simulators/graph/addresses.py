"""What a Graph path names."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from simulators.graph.errors import GraphError
from simulators.graph.library import Item, Library
from simulators.graph.tenant import Site, Tenant

SITE = re.compile(r"/v1\.0/sites/(?P<key>[^/:]+)(?::(?P<path>/[^:]*):?)?(?P<rest>.*)")
DRIVE = re.compile(r"/v1\.0/drives/(?P<id>[^/]+)(?P<rest>.*)")
ITEM = re.compile(
    r"/(?:root|items/(?P<id>[^/:]+))(?::(?P<path>/[^:]*):?)?"
    r"(?:/(?P<action>children|content|createUploadSession|checkin|checkout))?"
)
SHARE = re.compile(r"/v1\.0/shares/[^/]+/driveItem")
WRITES = {
    ("PUT", "content"): "upload",
    ("POST", "createUploadSession"): "upload_session",
    ("POST", "children"): "create_folder",
    ("POST", "checkin"): "check_in",
    ("POST", "checkout"): "check_out",
    ("PATCH", "item"): "move",
    ("DELETE", "item"): "delete",
}


@dataclass
class Address:
    kind: str
    site: Site
    library: Library | None = None
    item: Item | None = None
    """None when nothing is there, which only a caller with access gets to know."""
    subject: str = ""
    folder: Item | None = None
    """For an address with a path: the folder that holds, or would hold, its last `name`."""
    name: str = ""
    start: Item | None = None
    """Where its path starts."""


def request_kind(method: str, path: str) -> str:
    kind = kind_of(path)
    if method == "GET":
        return "unknown" if kind in ("createUploadSession", "checkin", "checkout") else kind
    return WRITES.get((method, kind), "unknown")


def kind_of(path: str) -> str:
    """From the path's shape alone, so that requests for what does not exist have a kind too."""
    if re.fullmatch(r"/v1\.0/sites(/getAllSites)?", path):
        return "sites"
    if SHARE.fullmatch(path):
        return "share"
    match = SITE.fullmatch(path) or DRIVE.fullmatch(path)
    if not match:
        return "unknown"
    if match.re is SITE and match["rest"] in ("", "/drives"):
        return "drives" if match["rest"] else "site"
    rest = match["rest"].removeprefix("/drive")
    if item := ITEM.fullmatch(rest):
        return item["action"] or "item"
    return "unknown" if rest else "drive"


def resolve(tenant: Tenant, path: str) -> Address:
    kind = kind_of(path)
    if kind in ("unknown", "share", "sites") or "#" in path:
        raise GraphError(400, "BadRequest", "Resource not found for the segment.")
    if not path.isascii():
        raise GraphError(404)
    if match := DRIVE.fullmatch(path):
        library = tenant.library(unquote(match["id"]))
        if not library:
            raise GraphError(404)
        return _within(library, kind, match["rest"])
    match = SITE.fullmatch(path)
    assert match
    if match["path"] and (match["path"] == "/" or ":" in match["rest"]):
        raise GraphError(400, "BadRequest", "Url specified is invalid.")
    site = _site(tenant, unquote(match["key"]), unquote(match["path"] or "").strip("/"))
    if kind in ("site", "drives"):
        return Address(kind, site, subject=site.path)
    return _within(site.library, kind, match["rest"].removeprefix("/drive"))


def _site(tenant: Tenant, key: str, path: str) -> Site:
    if key == "root":
        return tenant.sites[0]
    host = key.partition(",")[0].lower()
    sites = [site for site in tenant.sites if site.host == host]
    if not sites:
        raise GraphError(400, message="Invalid hostname for this tenancy")
    if "," in key:
        sites = [site for site in sites if site.id == key]
    elif tenant.switches.site_ignores_extra_path and path:
        sites = [site for site in sites if f"{path}/".lower().startswith(f"{site.path}/".lower())]
    else:
        sites = [site for site in sites if site.path.lower() == path.lower()]
    if not sites or (path.lower().startswith("personal/") and not tenant.switches.personal_site_by_path):
        raise GraphError(404, message="Requested site could not be found")
    return max(sites, key=lambda site: len(site.path))


def _within(library: Library, kind: str, rest: str) -> Address:
    match = ITEM.fullmatch(rest)
    if not match:
        return Address(kind, library.site, library, subject=library.name)
    item = library.root if match["id"] in (None, "root") else library.items.get(unquote(match["id"]))
    address = Address(kind, library.site, library, item, start=item)
    if item and match["path"]:
        *folders, address.name = [unquote(segment) for segment in match["path"].split("/")[1:]]
        address.folder = item.find(folders)
        found = item.find([*folders, address.name])
        address.item = None if found and found.only_by_id else found
    address.subject = address.item.path if address.item else ""
    return address
