"""The part of the demo in which reports become a table."""

from reporting_packs import pack

from examples.demo.workspace import WORKSPACE, Terminal


def send_pack(entity: str, month: int, changes: dict[str, float] | None = None) -> None:
    folder = WORKSPACE / "inbox/closing"
    folder.mkdir(exist_ok=True)
    (folder / f"PL_{entity}_2026-{month:02}.xlsx").write_bytes(pack(entity, month, changes=changes).content)


def tour_of_layouts(terminal: Terminal) -> None:
    for entity in ("DE01", "UK01"):
        send_pack(entity, 2)
    terminal.say("Each company sends a report with title cells, months across, headings and totals. Sheaf proposes:")
    terminal.sheaf("layout 'inbox/closing/*.xlsx'")
    terminal.say("The first layout is saved as ordinary settings.")
    terminal.sheaf("datasource add Finance/Tables/closing --connection inbox --path 'closing/*.xlsx' --layout 1")
    terminal.sheaf("refresh closing")
    terminal.say("March's pack has two more columns, and someone has typed over a subtotal.")
    send_pack("DE01", 3, {"F10": 99_000})
    terminal.sheaf("refresh closing", status=1)
    terminal.say("Once that is corrected, March becomes more rows of the same table.")
    send_pack("DE01", 3)
    terminal.sheaf("refresh closing")
    terminal.sheaf(
        'query --to table "select period, scenario, round(sum(amount), 2) as result from closing'
        " where _param_entity = 'DE01' and _param_month = '2026-03-01' group by all order by all\""
    )
