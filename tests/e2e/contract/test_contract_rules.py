"""Each rule of docs/reference/contracts.md: a table that keeps it, one that breaks it, and what is said of that."""

import datetime as dt
import random
import re
from collections import Counter

import pytest
from refreshing import NOON, at, codes, finding


def rule(kind, **parts):
    return {"rule": kind, **parts}


def case(name, contract_rule, good, bad, message, **settings):
    return pytest.param(contract_rule, good, bad, message, settings, id=name)


DECIMALS = {"column_types": {"qty": "decimal(30,2)"}}
CASES = [
    case(
        "column",
        rule("column", column="QTY", type="int64"),
        ["A,1", "B,2"],
        ["A,1", "B,2.5"],
        'a.csv, cell B3: "qty" is float64, and should be int64: 2.5.',
    ),
    case(
        "column of wider type",
        rule("column", column="qty", type="float64"),
        ["A,1", "B,2"],
        ["A,1", "B,tbc"],
        'a.csv, cell B3: "qty" is text, and should be float64: "tbc".',
    ),
    case(
        "not_null",
        rule("not_null", column="qty"),
        ["A,0", ",2"],
        ["A,", "B,2", "C,"],
        'a.csv, cell B2: "qty" is empty in 2 rows: a.csv, cell B2; a.csv, cell B4.',
    ),
    case(
        "unique",
        rule("unique", column="code"),
        ["A,1", "a,1", ",1", ",2"],
        ["A,1", "B,2", "A,3"],
        'a.csv, cell A2: "code" is repeated in 2 rows: "A" in a.csv, cell A2; "A" in a.csv, cell A4.',
    ),
    case(
        "unique together",
        rule("unique", columns=["code", "qty"]),
        ["A,11", "A1,1", "A,2"],
        ["A,1", "A,1", "A,2"],
        'a.csv, cell A2: "code" and "qty" are repeated together in 2 rows: '
        '(code = "A", qty = 1) in a.csv, cell A2; (code = "A", qty = 1) in a.csv, cell A3.',
    ),
    case(
        "accepted_values",
        rule("accepted_values", column="code", values=["kg", "pz"]),
        ["kg,1", "pz,2", ",3"],
        ["kg,1", "KG,2"],
        'a.csv, cell A3: "code" is none of "kg" and "pz" in 1 row: "KG".',
    ),
    case(
        "accepted numbers",
        rule("accepted_values", column="qty", values=["1.0", 2.5]),
        ["A,1", "B,2.50"],
        ["A,1", "B,2.51"],
        'a.csv, cell B3: "qty" is none of "1.0" and "2.5" in 1 row: 2.51.',
        **DECIMALS,
    ),
    case(
        "range",
        rule("range", column="qty", min=0.5, max=10),
        ["A,1", "B,10", "C,"],
        ["A,0", "B,11"],
        'a.csv, cell B2: "qty" is below 0.5 or above 10 in 2 rows: 0 in a.csv, cell B2; 11 in a.csv, cell B3.',
    ),
    case(
        "range past a float's digits",
        rule("range", column="qty", max="12345678901234567890.01"),
        ["A,12345678901234567890.01"],
        ["A,12345678901234567890.02"],
        'a.csv, cell B2: "qty" is above 12345678901234567890.01 in 1 row: 12345678901234567890.02.',
        **DECIMALS,
    ),
    case(
        "range of days",
        rule("range", column="qty", min="2026-01-01", max="2026-01-31"),
        ["A,2026-01-01 00:00:00", "B,2026-01-31 23:59:59"],
        ["A,2026-02-01 00:00:00"],
        'a.csv, cell B2: "qty" is before 2026-01-01 or after 2026-01-31 in 1 row: 2026-02-01T00:00:00.',
    ),
    case(
        "range of a column turned text",
        rule("range", column="qty", min=0),
        ["A,1"],
        ["A,1", "B,2", "C,n.d."],
        'a.csv, cell B4: the rule that "qty" is at least 0 cannot be checked: the column is text. It holds "n.d.".',
    ),
    case(
        "pattern",
        rule("pattern", column="code", regex="[A-Z]+|[0-9]x"),
        ["AB,1", "1x,2", ",3"],
        ["AB,1", "AB1x,2"],
        'a.csv, cell A3: "code" does not match [A-Z]+|[0-9]x in 1 row: "AB1x".',
    ),
    case(
        "fewest rows", rule("row_count", min=2), ["A,1", "B,2"], ["A,1"], "the table has 1 row, and needs at least 2."
    ),
    case(
        "most rows", rule("row_count", max=1), ["A,1"], ["A,1", "B,2"], "the table has 2 rows, and may have at most 1."
    ),
    case(
        "references to itself",
        rule("references", column="qty", datasource="stock", target="code"),
        ["1,", "2,1"],
        ["1,", "2,3"],
        'a.csv, cell B3: "qty" is not found in "code" of stock in 1 row: 3.',
    ),
    case(
        "expression",
        rule("expression", sql="qty <= length(code) * 10"),
        ["A,10", "BB,20", "C,"],
        ["A,10", "BB,21"],
        'a.csv, cell B3: qty <= length(code) * 10 is false in 1 row: (qty = 21, code = "BB").',
    ),
]


def said(found):
    return f"{found['file']}, cell {found['cell']}: {found['message']}" if "cell" in found else found["message"]


@pytest.mark.parametrize(("contract_rule", "good", "bad", "message", "settings"), CASES)
def test_a_rule_lets_a_good_table_through_and_refuses_a_bad_one(stock, contract_rule, good, bad, message, settings):
    stock.set(contract=[contract_rule], **settings)
    stock.put("a.csv", *good)
    assert stock.refresh()["status"] == "succeeded"
    published = stock.rows()

    stock.put("a.csv", *bad)
    report = stock.refresh(status=1)
    assert (report["status"], report["version"]) == ("refused", 1)
    assert said(finding(report, f"contract_{contract_rule['rule']}")) == message
    assert stock.rows() == published


def test_a_rule_that_cannot_be_evaluated_is_broken(stock):
    stock.put("a.csv", "A,1")
    stock.set(
        contract=[
            rule("column", column="qtty"),
            rule("not_null", column="price"),
            rule("freshness", column="qty", max_age_hours=1),
            rule("range", column="qty", min="2026-01-01"),
            rule("expression", sql="price > 0"),
            rule("expression", sql="qty + 1"),
            rule("expression", sql="sum(qty) > 0"),
        ]
    )
    gone, *others = stock.refresh(status=1)["findings"]
    assert (gone["message"], gone["remedy"][:19]) == ('the table has no column "qtty".', 'Did you mean "qty"?')
    causes = (
        'no column "price"',
        "the column is int64",
        "the column is int64",
        '"price"',
        "not a condition",
        "sums up",
    )
    for found, cause in zip(others, causes, strict=True):
        assert cause in found["message"].split("cannot be checked: ")[1]


def test_a_drop_in_rows_needs_accepting_and_that_lets_nothing_else_through(stock):
    stock.set(contract=[rule("row_count", min=3, max_drop_percent=30)])
    for count, status in ((10, 0), (7, 0), (4, 1)):
        stock.put("a.csv", *["A,1"] * count)
        report = stock.refresh(status=status)
    assert "4 rows, down from 7: a drop of 42.86%" in finding(report, "contract_row_count")["message"]
    accepted = stock.refresh("--accept")
    assert (accepted["rows"], finding(accepted, "contract_row_count")["severity"]) == (4, "warning")
    stock.put("a.csv", "A,1")
    assert stock.refresh("--accept", status=1)["status"] == "refused"


def test_a_table_whose_latest_date_grows_old_is_refused_though_nothing_changed(stock, shim):
    stock.set(contract=[rule("freshness", column="day", max_age_hours=13)], timezone="Asia/Tokyo")
    stock.put("a.csv", "2026-03-01", "2026-03-10", "2026-03-02", header="day")
    day_ends = NOON + dt.timedelta(hours=3)  # In Tokyo.
    assert stock.refresh(env=at(shim, day_ends + dt.timedelta(hours=12.9)))["status"] == "succeeded"
    report = stock.refresh(env=at(shim, day_ends + dt.timedelta(hours=13.1)), status=1)
    assert said(finding(report, "contract_freshness")) == (
        'a.csv, cell A3: the latest "day" is more than 13 hours old: 2026-03-10.'
    )


def test_freshness_without_a_column_marks_it_overdue_and_refuses_nothing(stock, sheaf, shim):
    stock.set(contract=[rule("freshness", max_age_hours=26)])
    stock.put("a.csv", "A,1")
    stock.refresh(env=at(shim, NOON))
    in_time, late = (at(shim, NOON + dt.timedelta(hours=hours)) for hours in (25.9, 26.1))
    assert not sheaf.run("datasource", "list", "--json", env=in_time).json["overdue"]
    assert sheaf.run("datasource", "list", "--json", env=late).json["overdue"]
    assert "overdue  succeeded" in sheaf.run("datasource", "list", env=late).out
    assert "more than 26 hours ago" in sheaf.run("datasource", "show", "stock", env=late).err
    assert codes(sheaf.run("contract", "check", "stock", "--json", env=late, status=1).json) == ["overdue"]
    assert stock.refresh(env=late)["findings"] == []
    assert not sheaf.run("datasource", "list", "--json", env=late).json["overdue"]


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ("not_null", "the setting rule is missing"),
        (rule("not_nul", column="a"), 'Did you mean "not_null"?'),
        (rule("not_null"), "the setting column is missing"),
        (rule("not_null", column="a", min=1), 'no setting "min"'),
        (rule("not_null", column="a", severity="fatal"), 'severity cannot be "fatal"'),
        (rule("column", column="a", type="string"), 'type cannot be "string"'),
        (rule("unique", columns=[]), "columns is empty"),
        (rule("range", column="a"), "it sets no limit"),
        (rule("range", column="a", min="few"), 'min cannot be "few"'),
        (rule("range", column="a", min=2, max=1), "leaves no value"),
        (rule("pattern", column="a", regex="("), "is not a regular expression"),
        (rule("row_count", max_drop_percent=101), "from 0 to 100"),
        (rule("freshness", max_age_hours=-1), 'max_age_hours cannot be "-1"'),
        (rule("references", column="a", datasource="nowhere"), '"nowhere"'),
        (rule("expression", sql="qty >"), "syntax error"),
        (rule("expression", sql="code IN (SELECT * FROM read_csv('inbox/a.csv'))"), "read_csv"),
    ],
)
def test_a_mistaken_rule_is_refused_on_saving(stock, sheaf, given, complaint):
    result = stock.set(contract=[rule("row_count", min=1), given], status=None)
    assert result.status in (1, 2)
    assert "rule 2 of the contract: " in result.err
    assert complaint in result.err
    assert sheaf.run("datasource", "list", "--json").lines == []


def test_counts_and_cells_agree_with_a_plain_model_over_many_batches(stock, sheaf):
    chance = random.Random(1)
    files = {
        name: [(f"C{chance.randrange(10**7)}", chance.randrange(-1, 3000)) for _ in range(size)]
        for name, size in (("a.csv", 17_000), ("b.csv", 3), ("c.csv", 20_000))
    }
    for name, rows in files.items():
        stock.put(name, *(f"{code},{qty}" for code, qty in rows))
    stock.set()
    stock.refresh()
    rows = [(name, number, *row) for name, own in files.items() for number, row in enumerate(own, start=2)]
    times = Counter(code for _, _, code, _ in rows)
    model = [
        (rule("range", column="qty", min=0), lambda code, qty: qty < 0),
        (rule("expression", sql="qty < 2999"), lambda code, qty: qty >= 2999),
        (rule("pattern", column="code", regex="C[0-9]{4,}"), lambda code, qty: not re.fullmatch(r"C\d{4,}", code)),
        (rule("unique", column="code"), lambda code, qty: times[code] > 1),
    ]
    stock.set(contract=[contract_rule for contract_rule, _ in model])
    results = sheaf.run("contract", "check", "stock", "--json", status=1).json["rules"]
    for result, (_, offends) in zip(results, model, strict=True):
        offenders = [(name, number) for name, number, code, qty in rows if offends(code, qty)]
        shown = [(example["file"], example["row"]) for example in result["examples"]]
        assert result["count"] == len(offenders) > 0
        assert len(set(shown)) == min(5, len(offenders))
        assert set(shown) <= set(offenders if result["rule"] == "unique" else offenders[:5])
