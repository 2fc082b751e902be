"""What the tests of SQL share: datasources of one CSV file each."""

import json

from program import INBOX

ENDLESS = "with recursive t(n) as (select 1 union all select n from t) select count(*) from t"
# DuckDB does not look for an interruption while it computes one value.
UNINTERRUPTIBLE = "select levenshtein(repeat('a', 900000 + range), repeat('b', 900000)) from range(1)"


def imported(sheaf, name, text, file=None, **settings):
    """Writes the file, and gives the declaration of a datasource that reads it."""
    file = file or f"{name.rsplit('/', 1)[-1]}.csv"
    sheaf.write(f"inbox/{file}", text)
    return {"name": name, "connection": "inbox", "path": file, **settings}


def set_up(sheaf, *datasources):
    sheaf.apply([INBOX], datasources)
    return sheaf.run("refresh", "--all", "--json").lines


def query(sheaf, sql, **options):
    return sheaf.run("query", sql, "--to", "jsonl", **options).lines


def refusal(sheaf, sql, **options):
    """The error of a query that must fail, having given no rows."""
    result = sheaf.run("query", "-", "--json", stdin=sql, status=1, **options)
    (error,) = json.loads(result.out or result.err)["findings"]
    return error


def loads_duckdb(sheaf, *arguments):
    return "libduckdb" in sheaf.run(*arguments, env={"LD_DEBUG": "files"}).err
