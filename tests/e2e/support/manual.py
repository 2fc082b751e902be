"""Runs a page of the manual as a reader would."""

import re
import subprocess

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEXT_BLOCK = "--- next block ---"


def follow_page(page, folder, env):
    """Runs the `sh` blocks in one shell. A `text` block holds lines that the block before it must print."""
    script, shown = ["exec 2>&1", "set -eo pipefail"], []
    for language, body in BLOCK.findall(page.read_text()):
        if language == "sh":
            failing = r"if \1; then exit 90; else test $? = 1; fi"
            script += [re.sub(r"^(.*\S) +# fails$", failing, body, flags=re.MULTILINE), f"echo '{NEXT_BLOCK}'"]
            shown.append([])
        elif language == "text":
            shown[-1] += [line.strip() for line in body.splitlines() if line]
    assert shown, f"{page.name} has no commands"
    done = subprocess.run(["bash", "-c", "\n".join(script)], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    for output, lines in zip(done.stdout.split(NEXT_BLOCK)[:-1], shown, strict=True):
        printed = [line.strip() for line in output.splitlines()]
        assert [line for line in lines if line not in printed] == [], output
    return done.stdout
