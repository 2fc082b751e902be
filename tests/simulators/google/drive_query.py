"""Drive's `q` parameter, as far as terms on name, mimeType, trashed and parents joined by `and`."""

import re
from collections.abc import Callable

from simulators.google.documents import DriveFile
from simulators.google.errors import drive_error

TERM = re.compile(
    r"""\s*(?:(?P<field>name|mimeType)\s*(?P<operator>=|!=|(?<=\s)contains)\s*'(?P<text>(?:[^'\\]|\\['\\])*)'
            |trashed\s*=\s*(?P<trashed>true|false)
            |'(?P<parent>[\w-]+)'\s+in\s+parents)
        (?:\s+and\s+(?=\S)|\s*$)""",
    re.VERBOSE,
)


def parse_query(text: str) -> Callable[[DriveFile], bool]:
    terms = []
    position = 0
    while position < len(text):
        term = TERM.match(text, position)
        if not term:
            raise drive_error(400, "invalid", "Invalid Value")
        terms.append(term)
        position = term.end()
    return lambda file: all(_holds(term, file) for term in terms)


def _holds(term: re.Match[str], file: DriveFile) -> bool:
    if term["trashed"]:
        return file.in_trash == (term["trashed"] == "true")
    if term["parent"]:
        return file.parent is not None and file.parent.id == term["parent"]
    actual = file.name if term["field"] == "name" else file.mime_type
    wanted = re.sub(r"\\(.)", r"\1", term["text"])
    if term["operator"] == "contains":
        return wanted.lower() in actual.lower()
    return (actual == wanted) == (term["operator"] == "=")
