"""A finding's fixes are data, which the command line words as something to type."""

import re
import shlex

from program import ROOT

# Only commands run this code, so what it says never reaches the browser.
COMMAND_LINE_CODES = [
    "backup_damaged",
    "bad_environment",
    "bad_usage",
    "cannot_listen",
    "no_home",
    "not_empty",
    "output_is_input",
]
COMMAND_LINE_FILES = ["backup.cpp", "dbt_folder.cpp", "doctor.cpp", "restore.cpp"]


def offered(result):
    """What follows the label of each fix that was printed."""
    return re.findall(r"^  - .*?: (.*)$", result.err, re.MULTILINE)


def typed(sheaf, command):
    program, *words = shlex.split(command)
    assert program == "sheaf"
    return sheaf.run(*words)


def test_read_offers_flags_and_refresh_offers_yaml(sheaf, stock):
    text = "code,day\nK1,01/02/2026\nK2,03/04/2026\n"
    path = sheaf.write("days.csv", text)
    assert offered(sheaf.run("read", path)) == ["add --date-order dmy", "add --date-order mdy"]
    stock.set()
    stock.files.put("a.csv", text)
    assert offered(sheaf.run("refresh", "stock")) == ["set date_order: dmy", "set date_order: mdy"]


def test_the_commands_on_offer_run_as_printed(sheaf, stock):
    stock.set(schema_changes="fail", mode="append")
    stock.put("it's a.csv", "A,1")
    (first_refresh,) = offered(sheaf.run("export", "stock", status=1))
    typed(sheaf, first_refresh)
    stock.put("b.csv", "B,2,x", header="code,qty,note")
    (accept,) = offered(sheaf.run("refresh", "stock", status=1))
    assert accept == "sheaf refresh stock --accept"
    typed(sheaf, accept)
    assert sorted(stock.rows("code")) == [("A",), ("B",)]


def test_an_option_of_the_running_command_is_offered_as_its_flag(sheaf, stock):
    stock.set()
    stock.put("a.csv", "A,1")
    stock.refresh()
    assert offered(sheaf.run("datasource", "edit", "stock", "--path", "a*.csv", status=1)) == ["add --repoint"]


def test_no_text_that_can_reach_the_browser_names_a_command_or_a_flag():
    found = []
    for path in (ROOT / "src").rglob("*.cpp"):
        if {"cli", "codes"} & set(path.relative_to(ROOT).parts) or path.name in COMMAND_LINE_FILES:
            continue
        for statement in re.sub(r"^\s*//.*", "", path.read_text(), flags=re.MULTILINE).split(";\n"):
            texts = re.findall(r'"((?:[^"\\\n]|\\.)*)"', statement)
            if not set(texts) & set(COMMAND_LINE_CODES):
                found += [
                    f"{path.name}: {text}"
                    for text in texts
                    if re.search(r"`sheaf | --[a-z]| (key|certificate)_file\b", text)
                ]
    assert found == []
