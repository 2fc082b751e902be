from dataclasses import dataclass


@dataclass(slots=True)
class Switches:
    """Where the real service varies, or is not known to do one thing. A client must work with every value."""

    reverse_keys: bool = False
    """The keys of every JSON object come in the opposite order."""
    gzip_needs_user_agent: bool = True

    pad_blanks: bool = False
    """Grid replies are filled with blanks to the end of the range, rather than trimmed."""
    grid_refuses_start_beyond: bool = True
    """Otherwise a grid call whose range starts beyond the grid gets no rows. Values calls always refuse."""
    max_page_cells: int | None = None
    """A grid call for more cells gets 503."""

    reads_per_account: int | None = 60
    reads_per_project: int | None = 300
    """In a minute; None for no quota."""
    error_info_first: bool = False
    """Where ErrorInfo stands among an error's details."""
    activation_url: bool = True
    """Otherwise only the Help entry has the link that enables an API."""
    long_excel_error: bool = True

    drive_page_size: int = 1000
    drive_empty_page: bool = False
    """The second page of a listing is empty, and not the last."""
    drive_incomplete_search: bool = False
