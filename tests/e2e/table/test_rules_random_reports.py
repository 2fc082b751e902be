"""A report gives its clean table or is refused, and a clean table loses no row and raises no doubt."""

import os

from random_reports import sample
from table_cases import read, write_files

SEEDS = range(int(os.environ.get("SHEAF_REPORT_SEEDS", "120")))


def read_sample(sheaf, seed, report):
    table, content = sample(seed, report)
    result, findings = read(sheaf, write_files(sheaf, content))
    if result is not None:
        got = [result.column_names, *(list(row.values()) for row in result.to_pylist())]
        assert got == [table.names, *table.rows], f"seed {seed}: {table.oddities} {findings}"
    return result, findings


def test_a_clean_table_is_read_as_it_stands(sheaf):
    for seed in SEEDS:
        assert read_sample(sheaf, seed, report=False)[1] == [], f"seed {seed}"


def test_a_report_gives_its_clean_table_or_one_error(sheaf):
    refused = 0
    for seed in SEEDS:
        result, findings = read_sample(sheaf, seed, report=True)
        said = [finding["severity"] for finding in findings if finding["severity"] != "notice"]
        assert said == (["error"] if result is None else []), f"seed {seed}: {findings}"
        refused += result is None
    # Refusing is never wrong, and so must be shown to be rare.
    assert refused <= len(SEEDS) // 20
