"""What all commands share: help, suggestions, exit statuses, signals and pipes."""

import re
import signal
import stat
import subprocess

import pytest
from program import ROOT


def command_names(sheaf):
    listing = sheaf.run("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\w+(?: \w+)?)(?:  |$)", listing, re.MULTILINE)


def test_every_help_ends_with_an_example_that_uses_real_flags(sheaf):
    names = command_names(sheaf)
    assert {"read", "cells", "apply", "connection add", "datasource move", "export"} <= set(names)
    for name in names:
        help_text, example = sheaf.run(*name.split(), "--help").out.split("\nExample:\n")
        assert f"sheaf {name}" in example
        assert all(line.startswith("  ") for line in example.splitlines())
        assert all(flag in help_text for flag in re.findall(r"--[a-z-]+", example)), name
    for words in (["--help"], ["help"], ["connection", "-h"], ["help", "datasource"]):
        assert "\nExample:\n  sheaf " in sheaf.run(*words).out
    assert not sheaf.home.exists()


def test_the_manual_has_every_command(sheaf):
    manual = (ROOT / "docs/reference/commands.md").read_text()
    assert [name for name in command_names(sheaf) if f"`{name}" not in manual] == []


def test_the_settings_page_is_current(sheaf):
    page = (ROOT / "docs/reference/settings.md").read_text()
    assert sheaf.run("settings").out == page, "run: build/bin/sheaf settings > docs/reference/settings.md"
    assert all(f"| `{setting['name']}` |" in page for setting in sheaf.run("settings", "--json").lines)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sheaf ref", ["refresh"]),
        ("sheaf connection l", ["list", "login"]),
        ("sheaf --home here datasource add stock --date-o", ["--date-order"]),
        ("sheaf read sto", []),
    ],
)
def test_completion_in_bash(sheaf, typed, offered):
    press_tab = f'COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}; _sheaf; echo "${{COMPREPLY[@]}}"'
    script = sheaf.run("completion").out + press_tab
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == offered


def test_version(sheaf):
    assert re.fullmatch(r"sheaf \d+\.\d+\.\d+\n", sheaf.run("--version").out)


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "Commands:"),
        (["connection"], "Usage: sheaf connection COMMAND"),
        (["raed", "a.csv"], 'Did you mean "read"?'),
        (["list"], 'Did you mean "connection list" or "datasource list" or '),
        (["datasource", "export"], 'Did you mean "export" or "contract export"?'),
        (["a.csv"], "run `sheaf read a.csv`"),
        (["read", "a.csv", "--out", "b.csv"], 'Did you mean "--output"?'),
        (["read", "a.csv", "--json=1"], "--json takes no value"),
        (["datasource", "lst"], 'Did you mean "list"?'),
        (["read", "a.csv", "--date_order", "dmy"], 'Did you mean "--date-order"?'),
        (["read", "a.csv", "--date-order", "dym"], 'Did you mean "dmy"?'),
        (["read", "a.csv", "--to", "json"], 'Did you mean "jsonl"?'),
        (["read", "a.csv", "--sheet"], "--sheet needs a value"),
        (["read", "a.csv", "--sheet", "a", "--sheet", "b"], "--sheet is given more than once"),
        (["read", "a.csv", "--column-types", "code"], "KEY=VALUE"),
        (["read", "a.csv", "--overrides", "{path: *.csv}"], "quotes around a value that starts with *"),
        (["read", "a.csv", "--raw=perhaps"], "--raw takes no value"),
        (["read", "a.csv", "-o", "out.txt"], "does not say which format"),
        (["read"], "For example: sheaf read"),
        (["cells", "a.csv", "b.csv"], "takes FILE, and was given 2 arguments"),
        (["export", "stock", "--version", "last"], "--version takes a whole number"),
        (["dump", "--home", ""], "--home is empty"),
    ],
)
def test_wrong_usage_is_status_2_and_says_what_to_do(sheaf, words, said):
    sheaf.write("a.csv", "a\n1\n")
    result = sheaf.run(*words, status=2)
    assert said in result.err
    assert result.out == ""


def test_a_failure_under_json_is_also_a_line_of_json(sheaf):
    report = sheaf.run("datasource", "show", "missing", "--json", status=1).json
    assert report["status"] == "failed"
    assert "missing" in report["findings"][0]["message"]


def test_values_reach_the_command_as_typed(sheaf):
    sheaf.write("[2026].csv", "a,b,c\n-,[x],1\n2,3,\n")
    sheaf.write("--odd.csv", "a\n1\n")
    result = sheaf.run("read", "--null-values", "-", "--null-values=[x]", "--sheet=", "[2026].csv", "--header", "1")
    assert result.out == "a,b,c\n,,1\n2,3,\n"
    assert sheaf.run("read", "--", "--odd.csv").out == "a\n1\n"


def test_where_the_home_folder_is(sheaf):
    sheaf.run("--home", "first", "dump")
    sheaf.run("connection", "list", "--home=second")
    sheaf.run("dump", env={"SHEAF_HOME": "", "XDG_DATA_HOME": str(sheaf.folder / "data")})
    sheaf.run("dump", env={"SHEAF_HOME": ""})
    assert not sheaf.home.exists()
    for name in ("first", "second", "data/sheaf", ".local/share/sheaf"):
        assert stat.S_IMODE((sheaf.folder / name).stat().st_mode) == 0o700


def start_long_output(sheaf):
    """A `read` that has filled its pipe and is waiting for the reader."""
    sheaf.write("long.csv", "n,code\n" + "1234567,8\n" * 100_000 + "1,x\n")
    (sheaf.folder / "tmp").mkdir()
    process = sheaf.start("read", "long.csv", env={"TMPDIR": "tmp"})
    assert process.stdout.readline() == b"n,code\n"
    assert process.stdout.readline() == b"1234567,8\n"
    return process


def test_a_closed_pipe_ends_quietly_and_keeps_the_warnings(sheaf):
    with start_long_output(sheaf) as process:
        process.stdout.close()
        said = process.stderr.read().decode()
        assert process.wait(60) == 0
    assert said.startswith("warning: long.csv")
    assert "error" not in said
    assert list((sheaf.folder / "tmp").iterdir()) == []


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_is_status_130_and_leaves_no_files(sheaf, number):
    with start_long_output(sheaf) as process:
        process.send_signal(number)
        assert process.wait(60) == 130
        assert b"interrupted" in process.stderr.read()
    assert list((sheaf.folder / "tmp").iterdir()) == []


def test_a_full_disk_on_standard_output_is_an_error(sheaf):
    sheaf.write("a.csv", "a\n1\n")
    with open("/dev/full", "wb") as full, sheaf.start("read", "a.csv", stdout=full) as process:
        assert b"Free some space" in process.stderr.read()
        assert process.wait(60) == 1
