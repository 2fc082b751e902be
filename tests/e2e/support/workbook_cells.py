"""What `sheaf cells` finds in a workbook, for the tests of each format."""

import resource

from workbook_writers import write_ods, write_xls, write_xlsb
from workbooks import zipped

WRITERS = {"xls": write_xls, "xlsb": write_xlsb, "ods": write_ods}


def save(sheaf, extension, sheets, **options):
    path = sheaf.folder / f"book.{extension}"
    WRITERS[extension](path, sheets, **options)
    return path


def packed(sheaf, extension, parts):
    return sheaf.write(f"book.{extension}", zipped(parts))


def cap_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def list_cells(sheaf, path, *flags, **options):
    return sheaf.run("cells", path, "--json", *flags, preexec_fn=cap_memory, **options)


def values(result):
    """Each cell's value by its name. A kind that JSON cannot show comes with the value."""
    plain = ("text", "number", "bool")
    return {
        line["cell"]: line["value"] if line["kind"] in plain else (line["kind"], line["value"])
        for line in result.lines
        if "cell" in line
    }


def cells(sheaf, path, *flags, **options):
    """The cells of a file that gets no finding."""
    result = list_cells(sheaf, path, *flags, **options)
    assert result.err == ""
    return values(result)


def sheet_list(sheaf, path):
    return [(line["sheet"], line["hidden"]) for line in list_cells(sheaf, path).lines if "sheet" in line]


def refusal(sheaf, path, **options):
    return list_cells(sheaf, path, status=1, **options).err
