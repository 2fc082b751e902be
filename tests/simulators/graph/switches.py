from dataclasses import dataclass
from typing import Literal


@dataclass(slots=True)
class Switches:
    """Where the real service varies, or is not known to do one thing. A client must work with every value."""

    denied_status: Literal[401, 403] = 403
    """For a site without a grant, or a token without a role: generalException or accessDenied."""
    site_ignores_extra_path: bool = False
    """A site's path followed by a library's gives that site instead of 404."""
    personal_site_by_path: bool = True
    """Otherwise a OneDrive's site is not found by its path, and only /shares leads to it."""
    shares_for_applications: bool = True
    """Otherwise /shares is refused under Sites.Selected."""

    device_interval: int = 5
    device_code_lifetime: int = 900
    device_slow_down: bool = False
    """The first poll for a device code is answered slow_down."""

    page_size: int = 200
    """The most items or libraries on a page, whatever $top says."""
    empty_page: bool = False
    """The second page of a listing is empty, and not the last."""
    foreign_next_link: bool = False
    """Next links point to the origin "foreign", which refuses every request."""
    encode_parent_path: bool = True
    parent_path_names_drive: bool = True
    """parentReference.path starts /drives/{id}/root: rather than /drive/root:."""

    rename_changes_ctag: bool = False
    reupload_keeps_id: bool = False
    honour_range: bool = True
    """Otherwise a Range request gets 200 and the whole file."""
    malware_refused_by: Literal["graph", "download"] = "graph"

    pre_authentication: bool = True
    """Otherwise content comes with no redirect, and an upload session's address refuses a request without a token."""

    largest_simple_upload: int = 250_000_000
    move_replaces: bool = True
    """Otherwise a move onto a file is a conflict, whatever it asks for."""

    inner_error: Literal["innerError", "innererror"] = "innerError"
