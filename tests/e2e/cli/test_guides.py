"""The commands of the README, the tutorial and the guides run as they are written."""

import datetime as dt

import pytest
from deltalake import DeltaTable
from manual import follow_page
from program import PROGRAM, ROOT, read_parquet
from receivers import Webhook
from workbooks import xlsx

pytestmark = pytest.mark.embedded


@pytest.fixture
def follow(sheaf):
    (sheaf.folder / "examples").symlink_to(ROOT / "examples")
    (sheaf.folder / "bin").mkdir()
    (sheaf.folder / "bin/sheaf").symlink_to(PROGRAM)

    def run(page, **variables):
        path = f"{sheaf.folder / 'bin'}:{sheaf.env['PATH']}"
        return follow_page(ROOT / page, sheaf.folder, sheaf.env | variables | {"PATH": path})

    return run


def test_the_readme(sheaf, follow):
    follow("README.md")
    assert sum(read_parquet(sheaf.folder / "report.parquet")["amount"].to_pylist()) == 610 + 560


def test_the_tutorial(sheaf, follow):
    follow("docs/tutorial.md")
    assert sheaf.table("stock").num_rows == 7


def test_sharepoint_files(graph, follow):
    counts = {"modena_2026-01": (1200, 85), "modena_2026-02": (950, 60), "napoli_2026-01": (2400, 150)}
    for name, (flour, oil) in counts.items():
        rows = [["code", "quantity"], ["00123", flour], ["00480", oil]]
        graph.library.put(f"Stock/2026/count_{name}.xlsx", xlsx({"Count": rows}))
    access = graph.connection()
    names = {"SITE": "url", "TENANT_ID": "tenant_id", "CLIENT_ID": "client_id", "CLIENT_SECRET": "client_secret"}
    follow("docs/guides/sharepoint-files.md", **{name: access[setting] for name, setting in names.items()})
    assert len(graph.seen("download")) == len(counts)


def test_read_a_report(follow):
    assert "cell D7" in follow("docs/guides/read-a-report.md")


def test_google_sheet(sheaf, google, follow):
    book, month = google.add_spreadsheet("Targets"), dt.date(2026, 1, 1)
    book.add_tab("By agent", [["agent", "month", "target"], ["0042", month, 18000], ["0107", month, 24000]])
    sheaf.write("reader-key.json", google.connection()["key"])
    follow("docs/guides/google-sheet.md", SHEET=f"https://docs.google.com/spreadsheets/d/{book.id}/edit")


def test_missing_submissions(follow):
    with Webhook() as hook:
        follow("docs/guides/missing-submissions.md", WEBHOOK=hook.url)
    assert [message["event"] for message in hook.messages] == ["test"]


def test_power_bi(sheaf, follow):
    follow("docs/guides/power-bi.md")
    assert (sheaf.folder / "outbox/stock.xlsx").exists()
    assert [read_parquet(path).num_rows for path in DeltaTable(sheaf.folder / "outbox/tables/stock").file_uris()] == [7]


def test_team_server(sheaf, follow):
    follow("docs/guides/team-server.md", PASSWORD="correct horse battery")
    assert (sheaf.folder / "monday/backup.json").exists()


def test_every_guide_has_its_test():
    guides = [page.stem.replace("-", "_") for page in (ROOT / "docs/guides").iterdir()]
    assert [guide for guide in guides if f"test_{guide}" not in globals()] == []
