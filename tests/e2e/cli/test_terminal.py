"""What a person at a terminal gets, and a pipe does not."""

import re
import signal
import termios

from terminal import Terminal, as_seen
from workbooks import xlsx

SHAREPOINT = ["--type", "sharepoint", "--url", "https://acme.sharepoint.com/sites/Ops", "--tenant-id", "acme.example"]
SHAREPOINT += ["--client-id", "0b1f6c1e-5a52-4f0e-9d3a-7c2e8f4b6a10"]


def test_a_table_with_types_lined_up_by_display_width(sheaf):
    sheaf.write("a.csv", "city,n\n東京,1\nCittà,20\n")
    assert as_seen(Terminal(sheaf, "read", "a.csv").finish()).splitlines() == [
        "city       n",
        "text   int64",
        "東京       1",
        "Città     20",
        "",
        "2 rows, 2 columns.",
    ]


def test_a_large_table_says_what_is_not_shown(sheaf):
    sheaf.write("a.csv", "n,note,other\n" + "".join(f"{n},{'x' * 70},{'y' * 30}\n" for n in range(1000)))
    seen = as_seen(Terminal(sheaf, "read", "a.csv", columns=60).finish())
    assert f"   39  {'x' * 39}…\n\n" in seen
    assert "1,000 rows, 3 columns. The first 40 rows are shown. No room for other." in seen


def test_colour_unless_no_color_is_set(sheaf):
    sheaf.write("a.csv", "a\n1\n2\nx\n")
    coloured = Terminal(sheaf, "read", "a.csv").finish()
    assert "\x1b[1ma" in coloured
    assert "\x1b[1;33mwarning\x1b[0m: a.csv" in coloured
    assert not re.search(r"\x1b\[[0-9;]*m", Terminal(sheaf, "read", "a.csv", env={"NO_COLOR": "1"}).finish())
    piped = sheaf.run("read", "a.csv", "--to", "table")
    assert "\x1b" not in piped.out + piped.err


def test_control_characters_are_shown_escaped(sheaf):
    text = "\x1b[2J\x07\x9b\u202e"
    sheaf.write(f"a{text}.xlsx", xlsx([["n", f"name{text}"], [1, 1], [2, 2], [3, text]]))
    for words in (["read", "*.xlsx"], ["read", "*.xlsx", "--to", "csv"], ["cells", f"a{text}.xlsx"], ["cells", text]):
        shown = Terminal(sheaf, *words).finish(status=1 if words[1] == text else 0)
        assert r"\x1b[2J\x07\u009b\u202e" in shown
        assert not re.search(r"\x1b\[2J|[\x07\x9b\u202e]", shown)


def test_progress_is_shown_and_wiped(sheaf):
    for n in range(3):
        sheaf.write(f"in/{n}.csv", f"a\n{n}\n")
    shown = Terminal(sheaf, "read", "in/*.csv", "-o", "out.parquet").finish()
    assert "[--------------------] file 1 of 3" in shown
    assert "saving" in shown
    assert as_seen(shown) == "Wrote 3 rows and 1 column to out.parquet.\n"
    assert sheaf.run("read", "in/*.csv", "-o", "out.parquet").err == ""


def test_binary_formats_are_kept_off_the_screen(sheaf):
    assert "Give -o FILE" in Terminal(sheaf, "read", "a.csv", "--to", "parquet").finish(status=2)


def test_a_secret_is_asked_for_and_not_shown(sheaf):
    shown = Terminal(sheaf, "connection", "add", "ops", *SHAREPOINT).answer("client_secret", "first~typed").finish()
    assert "first~typed" not in shown
    assert "Next: sheaf connection test ops" in shown

    def edit(answer, *flags):
        return Terminal(sheaf, "connection", "edit", "ops", *flags).answer("client_secret", answer).finish()

    assert "ops: unchanged" in edit("first~typed", "--ask-secret")
    assert "ops: unchanged" in edit("", "--ask-secret")
    assert "ops: updated (tenant_id, client_secret)" in edit("second~typed", "--tenant-id", "other.example")


def test_an_interrupted_prompt_saves_nothing_and_gives_the_echo_back(sheaf):
    terminal = Terminal(sheaf, "connection", "add", "ops", *SHAREPOINT).wait_for("client_secret")
    assert not termios.tcgetattr(terminal.screen)[3] & termios.ECHO
    terminal.process.send_signal(signal.SIGINT)
    assert termios.tcgetattr(terminal.wait_for("interrupted").screen)[3] & termios.ECHO
    terminal.finish(status=130)
    assert sheaf.run("connection", "list", "--json").lines == []


def test_removing_a_table_is_confirmed(sheaf):
    sheaf.write("in/a.csv", "a\n1\n")
    datasources = [{"name": name, "connection": "in", "path": "a.csv"} for name in ("one", "two")]
    sheaf.apply([{"name": "in", "type": "folder", "root": "in"}], datasources)
    sheaf.run("refresh", "--all")
    Terminal(sheaf, "datasource", "remove", "one").answer("its 1 row and its history? [y/N]", "").finish(status=1)
    assert sheaf.table("one").num_rows == 1
    Terminal(sheaf, "datasource", "remove", "one").answer("[y/N]", "y").finish()
    Terminal(sheaf, "datasource", "remove", "two", "--yes").finish()
    assert sheaf.run("datasource", "list", "--json").lines == []
