"""`apply` and `dump`."""

import pytest
import yaml

FILE = """\
connections:
  - {name: inbox, type: folder, root: ./inbox}
  - name: Operations/sharepoint
    type: sharepoint
    url: https://acme.sharepoint.com/sites/Operations
    tenant_id: acme.onmicrosoft.com
    client_id: 0b1f6c1e-5a52-4f0e-9d3a-7c2e8f4b6a10
    client_secret: ${SECRET}
datasources:
  - name: Operations/Tables/stock
    connection: inbox
    path: stock_*.csv
    column_types: {value: "decimal(12,2)"}
"""
SECRET = "s3cret~value.that-stays_hidden"


@pytest.fixture
def apply(sheaf):
    """Applies a file that lies in another folder than the current one."""
    sheaf.write("work/inbox/stock_1.csv", "code,value\nA,1.50\n")

    def run(text, *flags, secret=SECRET, **options):
        sheaf.write("work/sheaf.yaml", text)
        return sheaf.run("apply", "work/sheaf.yaml", *flags, env={"SECRET": secret}, **options)

    return run


def statuses(result):
    return [line["status"] for line in result.lines]


def declared(sheaf):
    return yaml.safe_load(sheaf.run("dump").out)


def test_creates_then_changes_nothing_then_updates(sheaf, apply):
    assert statuses(apply(FILE, "--json")) == ["created"] * 3
    assert sheaf.run("datasource", "list", "--json").json["status"] == "new"
    assert statuses(apply(FILE, "--json")) == ["unchanged"] * 3
    assert apply(FILE + "    header: auto\n", secret="rotated").out.splitlines() == [
        "connection inbox: unchanged",
        "connection Operations/sharepoint: updated (client_secret)",
        "datasource Operations/Tables/stock: updated (header)",
    ]
    assert sheaf.refresh("stock")["rows"] == 1


def test_what_the_file_leaves_out_is_not_deleted(sheaf, apply):
    apply(FILE)
    apply("connections:\ndatasources:\n  - {name: other, connection: inbox, path: a.csv}\n")
    assert [len(entries) for entries in declared(sheaf).values()] == [2, 2]


def test_a_dry_run_saves_nothing(sheaf, apply):
    assert apply(FILE, "--dry-run").out.count("would be created") == 3
    assert declared(sheaf) == {"connections": [], "datasources": []}


def test_all_or_nothing_with_every_mistake_and_its_line(sheaf, apply):
    apply(FILE)
    before = declared(sheaf)
    wrong = FILE.replace("./inbox", ".") + (
        "  - name: second\n    connection: inbox\n    path: a.csv\n    date_ordr: dmy\n"
        "  - name: third\n    connection: inbox\n    totals_row: delete\n    path: a.csv\n"
        "  - name: fourth\n    connection: inbox\n    path: a.csv\n"
        "    overrides:\n      - path: b*\n        encodng: x\n"
    )
    said = apply(wrong, status=2).err
    assert 'work/sheaf.yaml: line 17, datasource "second": there is no setting "date_ordr"' in said
    assert 'Did you mean "date_order"?' in said
    assert 'line 20, datasource "third": the setting totals_row cannot be "delete"' in said
    assert 'line 27, datasource "fourth"' in said
    assert declared(sheaf) == before


def test_a_wrong_connection_is_not_blamed_on_its_datasources(apply):
    findings = apply(FILE.replace("root:", "rot:"), "--json", status=2).json["findings"]
    assert [(found["code"], found["message"][:7]) for found in findings] == [("unknown_setting", "line 2,")]


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "it declares nothing"),
        ("conections: []\n", 'Did you mean "connections"?'),
        ("connections:\n  name: inbox\n", "line 1: connections is not a list"),
        ("connections:\n  - type: folder\n", "line 2, connection: the setting name is missing"),
        ("connections:\n  - {name: a, type: foldr}\n", 'Did you mean "folder"?'),
        ("connections:\n  - {name: a, root: .}\n", "the setting type is missing"),
        (FILE + "    path: other.csv\n", 'line 14: "path" is given twice'),
        (FILE + "  - {name: operations/tables/STOCK, connection: inbox, path: a.csv}\n", "an entry above has the same"),
        (FILE + "    exclude: *.bak\n", "line 14: this is not valid YAML"),
        (FILE + "    description: ${NOT_SET}\n", "line 14: the environment variable NOT_SET is not set"),
        (FILE + "    description: ${a b}\n", "write $${"),
        (FILE + "---\nconnections: []\n", "a second document"),
        ((FILE + "    description: città\n").encode("latin-1"), "line 14: this text is not UTF-8"),
        ("a: &a [*a]\n", "too deeply nested"),
        (BOMB, "too large"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_wrong_file_is_explained(apply, text, said):
    result = apply(text, status=2)
    assert said in result.err
    assert SECRET not in result.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(sheaf, apply, encoding):
    apply((FILE + "    description: città\n").replace("\n", "\r\n").encode(encoding))
    assert declared(sheaf)["datasources"][0]["description"] == "città"


def test_values_stay_as_typed_and_anchors_work(sheaf, apply):
    more = "    <<: &usual {sheet: 007, null_values: [NA, NULL, null, no], header: 3}\n    header: 2\n"
    apply(FILE + more + "  - {<<: *usual, name: copy, connection: inbox, path: a.csv}\n")
    copy, stock = declared(sheaf)["datasources"]
    assert (copy["sheet"], copy["null_values"], copy["header"]) == ("007", ["NA", "NULL", "null", "no"], "3")
    assert (stock["sheet"], stock["header"]) == ("007", "2")


def test_a_source_changes_only_with_repoint(sheaf, apply):
    apply(FILE)
    sheaf.refresh("stock")
    sheaf.write("work/inbox/new.csv", "code,value\nB,2\nC,3\n")
    moved = FILE.replace("stock_*.csv", "new.csv")
    assert "--repoint" in apply(moved, status=1).err
    assert "updated (path)" in apply(moved, "--repoint").out
    report = sheaf.refresh("stock")
    assert (report["version"], report["rows"]) == (2, 2)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_dump_round_trips_without_secrets(sheaf, apply, flags):
    awkward = [
        "007",
        "no",
        "null",
        "~",
        " padded ",
        "a: b # c",
        "*star",
        "two\nlines\n",
        "\x1b",
        "é😀",
        "1:30",
        "'\"\\",
    ]
    more = {
        "null_values": awkward,
        "rename": {text: f"n{n}" for n, text in enumerate(awkward[:3])},
        "allow_empty": True,
    }
    apply(
        FILE
        + "    description: $${KEPT} and $$${TOO} $5\n"
        + "".join(f"    {line}\n" for line in yaml.safe_dump(more).splitlines())
    )
    assert (
        sheaf.run("datasource", "show", "stock", "--json").json["settings"]["description"] == "${KEPT} and $${TOO} $5"
    )
    dump = sheaf.run("dump", *flags).out
    assert "secret" not in dump and SECRET not in dump
    assert yaml.safe_load(dump)["datasources"][0]["null_values"] == awkward
    assert statuses(sheaf.run("apply", "-", "--json", stdin=dump)) == ["unchanged"] * 3
    assert "the secret client_secret is missing" in sheaf.run("apply", "-", "--home", "new", stdin=dump, status=2).err
