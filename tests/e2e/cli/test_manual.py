"""The manual stays true to the program."""

import re
from collections import Counter

from program import ROOT

PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]


def source_text():
    paths = (path for path in (ROOT / "src").rglob("*") if path.suffix in (".cpp", ".h"))
    return "".join(path.read_text() for path in paths if path.parent.name != "codes")


def test_the_findings_page_is_current(sheaf):
    page = (ROOT / "docs/reference/findings.md").read_text()
    assert sheaf.run("findings").out == page, "run: build/bin/sheaf findings > docs/reference/findings.md"


def test_the_registry_holds_the_codes_that_the_program_gives(sheaf):
    rows = re.findall(r"^\| `(\w+)` \| (.*?) \|", sheaf.run("findings").out, re.MULTILINE)
    assert [code for code, count in Counter(code for code, _ in rows).items() if count > 1] == []
    registered = {(code, severity) for code, severities in rows for severity in severities.split(", ")}
    source = source_text()
    giving = {
        "error": r"\b(?:fail|fail_file|fail_usage|fail_later|make_error)\(|[({]Severity::error,",
        "warning": r"\bmake_warning\(|\bwarning_from\([^,]+,|[({]Severity::warning,",
        "notice": r"\bmake_notice\(|[({]Severity::notice,",
    }
    given = {(code, kind) for kind, call in giving.items() for code in re.findall(rf'(?:{call})\s*"(\w+)"', source)}
    assert len(given) > 100
    assert given - registered == set()
    # These codes are put together from the name of a rule, or of a kind of thing.
    spelt = set(re.findall(r'"([a-z_]+)"', source))
    assert {code for code, _ in rows if not {code, re.sub("^(contract|unknown)_", "", code)} & spelt} == set()


def test_every_environment_variable_is_in_the_manual():
    variable = r"\b([A-Z]+__[A-Z_]+[A-Z])\b"
    manual = "".join(page.read_text() for page in PAGES)
    assert set(re.findall(f'"{variable}"', source_text())) == set(re.findall(variable, manual))


def test_links_lead_to_pages_and_headings():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in PAGES:
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert broken == []
