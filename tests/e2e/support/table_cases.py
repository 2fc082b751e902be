"""The table rules' tests are data: the files given, the settings, and the table and findings that must come of them."""

import json
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pytest
from program import read_parquet
from workbooks import xlsx

IN_FOLDER = {"name": "inbox", "type": "folder", "root": "in"}


@dataclass
class Expected:
    """A finding: `words` are in its message or remedy, and `fields` are equal."""

    severity: str
    code: str
    words: tuple
    fields: dict

    def matches(self, finding):
        text = f"{finding['message']} {finding.get('remedy', '')}"
        wanted = {"severity": self.severity, "code": self.code, **self.fields}
        return all(finding.get(key) == value for key, value in wanted.items()) and all(w in text for w in self.words)


def error(code, *words, **fields):
    return Expected("error", code, words, fields)


def warning(code, *words, **fields):
    return Expected("warning", code, words, fields)


def notice(code, *words, **fields):
    return Expected("notice", code, words, fields)


def book(sheets, edit=None):
    """A workbook that is only written if its case runs."""
    return partial(xlsx, sheets, edit)


def column_csv(name, fields, delimiter=","):
    """A column of these fields, after a column `k` that shows the delimiter and keeps each row from being empty."""
    quoted = (f'"{field}"' if delimiter in field else field for field in fields)
    return f"k{delimiter}{name}\n" + "".join(f"x{delimiter}{field}\n" for field in quoted)


def write_files(sheaf, given, folder=""):
    """Text is data.csv and rows or a book are data.xlsx; a dict gives such contents by file name. Returns the names."""
    if not isinstance(given, dict):
        given = {"data.csv" if isinstance(given, str | bytes) else "data.xlsx": given}
    for name, content in given.items():
        made = xlsx(content) if isinstance(content, list) else content() if callable(content) else content
        sheaf.write(folder + name, made)
    return list(given)


def flags(settings):
    for name, value in settings.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif name in ("cells", "unpivot"):
            yield f"{flag}={json.dumps(value)}"
        elif isinstance(value, dict):
            yield from (f"{flag}={key}={item}" for key, item in value.items())
        else:
            for item in value if isinstance(value, list) else [value]:
                yield f"{flag}={json.dumps(item) if isinstance(item, dict) else item}"


def read(sheaf, paths, env=None, **settings):
    """What `sheaf read` gives: the table, or None if it fails, and the findings."""
    result = sheaf.run("read", *paths, *flags(settings), "-o", "out.parquet", "--json", status=None, env=env)
    assert result.status in (0, 1), result.err
    return read_parquet(sheaf.folder / "out.parquet") if result.status == 0 else None, result.json["findings"]


def refresh(sheaf, path, env=None, **settings):
    """The same from a datasource over the test's folder `in`."""
    sheaf.apply([IN_FOLDER], [{"name": "data", "connection": "inbox", "path": path, **settings}])
    result = sheaf.run("refresh", "data", "--json", status=None, env=env)
    assert result.status in (0, 1), result.err
    return sheaf.table("data") if result.status == 0 else None, result.json["findings"]


def described(table):
    return [(field.name, str(field.type), table[field.name].to_pylist()) for field in table.schema]


def expected_table(columns):
    """Each column has the Arrow type of its Python values; one with none is text."""
    arrays = {name: pa.array(values) for name, values in columns.items()}
    return pa.table({name: pa.nulls(len(a), pa.string()) if a.type == pa.null() else a for name, a in arrays.items()})


def check(outcome, columns, *expected):
    """The findings must be exactly those expected, so every case also shows that nothing else is warned of."""
    table, findings = outcome
    missing = [wanted for wanted in expected if not any(map(wanted.matches, findings))]
    unexpected = [finding for finding in findings if not any(wanted.matches(finding) for wanted in expected)]
    assert not missing and not unexpected, f"missing {missing}, unexpected {unexpected}"
    assert all(finding.get("remedy") for finding in findings if finding["severity"] != "notice"), findings
    assert (table is None) == (columns is None), findings
    assert table is None or table.equals(expected_table(columns)), f"got {described(table)!s:.1000}"


@dataclass
class Case:
    given: object
    columns: dict | None
    findings: tuple
    options: dict

    def through_read(self, sheaf):
        options = dict(self.options)
        names = write_files(sheaf, self.given)
        check(read(sheaf, options.pop("paths", names), **options), self.columns, *self.findings)

    def through_datasource(self, sheaf):
        write_files(sheaf, self.given, "in/")
        table, findings = refresh(sheaf, **{"path": "**/*", **self.options})
        if table is not None:
            assert table.schema[-1] == pa.field("_file_modified_at", pa.timestamp("us", "UTC"))
            table = table.drop_columns("_file_modified_at")
        check((table, findings), self.columns, *self.findings)


def gives(name, given, columns, /, *findings, **options):
    return pytest.param(Case(given, columns, findings, options), id=name)


def fails(name, given, *findings, **options):
    return pytest.param(Case(given, None, findings, options), id=name)


def cases(*all_cases):
    return pytest.mark.parametrize("case", all_cases)
