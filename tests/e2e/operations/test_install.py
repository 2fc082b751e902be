"""What `make install` lays out works when it is moved, with nothing from the environment that built it."""

import re
import subprocess
import sys

import pytest
from manual import follow_page
from program import ROOT


@pytest.mark.embedded
def test_a_moved_installation_refreshes_and_runs_sql_with_its_own_libraries(sheaf):
    subprocess.run([sys.executable, "-m", "package", sheaf.folder / "first"], cwd=ROOT, check=True)
    moved = (sheaf.folder / "first").rename(sheaf.folder / "moved here")
    link = sheaf.folder / "linked"
    link.symlink_to(moved / "bin/sheaf")
    sheaf.write("files/codes.csv", "code,quantity\n007,2\n042,3\n")
    sheaf.apply(
        [{"name": "files", "type": "folder", "root": "files"}],
        [{"name": "codes", "connection": "files", "path": "*.csv"}],
    )

    def run(*words):
        env = sheaf.env | {"PATH": "", "LD_DEBUG": "libs"}
        return subprocess.run([link, *words], env=env, check=True, capture_output=True, text=True)

    run("refresh", "codes")
    query = run("query", "select min(code) as code, sum(quantity)::int as total from codes", "--to", "csv")
    assert query.stdout.split() == ["code,total", "007,5"]
    loaded = re.findall(r"calling init: (.*)", query.stderr)
    assert any("libduckdb" in path for path in loaded)
    assert [path for path in loaded if not path.startswith((str(moved), "/lib", "/usr/lib"))] == []
    for package in ("libarrow", "libduckdb", "openssl", "cli11"):
        assert any((moved / "share/doc/sheaf/licences" / package).iterdir())

    empty = sheaf.folder / "tutorial"
    empty.mkdir()
    follow_page(moved / "share/doc/sheaf/docs/tutorial.md", empty, sheaf.env | {"PATH": f"{moved}/bin:/usr/bin:/bin"})
    assert (moved / "share/doc/sheaf/examples/report.csv").exists()
