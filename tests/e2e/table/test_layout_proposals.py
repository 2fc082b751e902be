"""`sheaf layout`, --layout, and the layouts that refusals and discovery carry."""

import json

import pytest
from program import read_parquet, rows_of
from reporting_packs import pack
from table_cases import IN_FOLDER, read, write_files

TALL = "Stock report\n\nitem,2025,,2026,\n,Actual,Budget,Actual,Budget\nbolt,31,47,53,12\nnut,18,25,77,64\n"


def layouts(sheaf, *arguments):
    return sheaf.run("layout", *arguments, "--json").lines


def case(name, given, columns, first_row):
    return pytest.param(given, columns.split(","), first_row.split(","), id=name)


@pytest.mark.parametrize(
    ("given", "columns", "first_row"),
    [
        case("clean", "id,name,qty,price\n1,bolt,30,0.5\n2,nut,45,0.25\n", "id,name,qty,price", "1,bolt,30,0.5"),
        case("no header", "1.5,20\n2.5,31\n3.5,17\n", "column_1,column_2", "1.5,20"),
        case("years", "State,2010,2011,2012\nAL,47,48,..\nAK,7,8,9\n", "State,year,value", "AL,2010,47"),
        case("tall header", TALL, "item,year,scenario,amount", "bolt,2025,Actual,31"),
        case("no corner", ",Jan,Feb,Mar,YTD\nbolt,31,47,5,83\nnut,53,12,6,71\n", "label,period,value", "bolt,Jan,31"),
        case("from R", '"qty";"colour"\n"bolt";3;"red"\n"nut";5;"tan"\n', "label,qty,colour", "bolt,3,red"),
        case("numbered", "film,genre_1,genre_2,genre_3\nUp,a,b,\nIt,c,,\n", "film,name,value", "Up,genre_1,a"),
        case("grid of names", "id,qty_1,unit_1,qty_2,unit_2\na,3,kg,4,m\nb,5,l,6,m\n", "id,name,qty,unit", "a,1,3,kg"),
        case("headings", "item,qty\nTools,\nsaw,3\nfile,4\nParts,\nnut,5\n", "section,item,qty", "Tools,saw,3"),
        case("gaps", "shop,item,qty\nA,saw,3\n,file,4\nB,nut,5\n,bolt,9\n", "shop,item,qty", "A,saw,3"),
        case("on its side", "model,A,B,C\nprice,3,4,5\ncolour,red,blue,tan\n", "model,price,colour", "A,3,red"),
        case(
            "numbers as text", [["item", "qty"], ["bolt", "1,200"], ["nut", "x"], ["saw", "7"]], "item,qty", "bolt,1200"
        ),
    ],
)
def test_the_first_proposal(sheaf, given, columns, first_row):
    names = write_files(sheaf, given)
    first = layouts(sheaf, *names)[0]
    assert ([column["name"] for column in first["columns"]], first["rows"][0]) == (columns, first_row)
    # Its settings are all that it takes.
    table, findings = read(sheaf, names, **first["settings"])
    assert (table.column_names, table.num_rows) == (columns, first["row_count"])
    assert [finding for finding in findings if finding["severity"] != "notice"] == []


def test_a_clean_table_is_always_among_the_three(sheaf):
    sheaf.write("data.csv", "shop,item,2024,2025,2026\nA,saw,3,4,5\n,file,6,2,8\nB,nut,5,1,9\n,bolt,4,4,7\n")
    proposed = layouts(sheaf, "data.csv")
    assert len(proposed) == 3 and {} in [layout["settings"] for layout in proposed]
    assert layouts(sheaf, "data.csv") == proposed
    assert "no layout 4" in sheaf.run("read", "data.csv", "--layout", 4, status=1).err


@pytest.mark.parametrize(
    "text",
    [
        "item,qty\nbolt,3\nnut,5\nsaw,4\n\nStaff\nname,age\nAda,36\nBo,41\nCy,29\n",
        "item,qty,,name,age\nbolt,3,,Ada,36\nnut,5,,Bo,41\nsaw,4,,Cy,29\n",
    ],
    ids=["one under the other", "side by side"],
)
def test_each_table_on_a_sheet_gets_a_proposal(sheaf, text):
    sheaf.write("data.csv", text)
    assert [layout["rows"][-1] for layout in layouts(sheaf, "data.csv")[:2]] == [["saw", "4"], ["Cy", "29"]]


def test_row_names_survive_the_header_being_completed(sheaf):
    for header in ["qty;colour", ";qty;colour"]:
        sheaf.write("data.csv", header + "\nbolt;3;red\nnut;5;tan\n")
        table, _ = read(sheaf, ["data.csv"], row_names=True, rename={"column_1": "item"})
        assert table.to_pylist()[0] == {"item": "bolt", "qty": 3, "colour": "red"}


def test_decimal_commas_are_not_taken_for_row_names(sheaf):
    sheaf.write("data.csv", "item,price\nbolt,3,50\nnut,5,25\n")
    assert "row_names" not in json.dumps(
        [line.get("settings") for line in sheaf.run("layout", "data.csv", "--json", status=1).lines]
    )


def test_given_settings_bind_the_proposals(sheaf):
    sheaf.write("data.csv", TALL)
    for layout in layouts(sheaf, "data.csv", "--header", 4, "--null-values", "47"):
        assert (layout["settings"]["header"], layout["settings"]["null_values"]) == ("4", ["47"])
        assert "2025" not in json.dumps(layout["columns"] + layout["rows"])


def test_files_that_no_layout_fits_are_refused(sheaf):
    sheaf.write("a.csv", "item,qty\nbolt,3\n")
    sheaf.write("b.csv", "item,qty\nnut,5,7\n")
    findings = sheaf.run("layout", "*.csv", "--json", status=1).json["findings"]
    assert [finding["code"] for finding in findings] == ["long_row", "no_layout"]


@pytest.fixture
def packs(sheaf):
    amounts = []
    for month in (1, 2):
        for entity in ("DE01", "UK01"):
            made = pack(entity, month)
            sheaf.write(f"in/2026-0{month}/PL_{entity}_2026-0{month}.xlsx", made.content)
            amounts += [(entity, *amount) for amount in made.amounts]
    return amounts


def amounts_in(table, entity):
    names = [entity, "_sheet", "section", "Account", "period", "scenario", "amount"]
    return [(row[0][:4], *row[1:]) for row in rows_of(table, *names)]


def test_packs_are_read_with_no_setting_typed(sheaf, packs):
    shown = sheaf.run("layout", "in").out
    assert "Layout 1: " in shown and "header_at: Account" in shown and "4000 Goods" in shown
    sheaf.run("read", "in", "--layout", 1, "-o", "out.parquet")
    assert amounts_in(read_parquet(sheaf.folder / "out.parquet"), "entity") == packs


def test_a_datasource_saves_the_settings_and_not_the_number(sheaf, packs):
    sheaf.apply([IN_FOLDER])
    sheaf.run("datasource", "add", "pl", "--connection", "inbox", "--path", "*/*.xlsx", "--layout", 1)
    declared = sheaf.run("dump").out
    assert "*/PL_{entity}_{month:yyyy-MM}*.xlsx" in declared and "Gross profit" in declared and "layout" not in declared
    sheaf.refresh("pl")
    assert amounts_in(sheaf.table("pl"), "_param_entity") == packs


def test_a_google_tab_gets_a_layout(sheaf, google):
    tab = google.add_spreadsheet("Budget").add_tab(
        "Plan", [["Plan"], [], ["item", "Jan", "Feb", "Mar"], ["bolt", 3, 5, 4]]
    )
    sheaf.apply([google.connection()])
    sheaf.run("datasource", "add", "plan", "--connection", "google", "--spreadsheet", tab.url, "--layout", 1)
    sheaf.refresh("plan")
    assert sheaf.table("plan").to_pydict() == {
        "item": ["bolt"] * 3,
        "period": ["Jan", "Feb", "Mar"],
        "value": [3, 5, 4],
    }


def test_a_refusal_for_shape_carries_the_layout(sheaf):
    sheaf.write("data.csv", TALL)
    _, (finding,) = read(sheaf, ["data.csv"])
    assert "laid out as a report" in finding["message"]
    table, _ = read(sheaf, ["data.csv"], **finding["fixes"][0]["settings"])
    assert (table.column_names, table.num_rows) == (["item", "year", "scenario", "amount"], 8)


def test_discovery_proposes_a_layout(sheaf):
    sheaf.write("in/stock/a.csv", TALL)
    sheaf.apply([IN_FOLDER])
    sheaf.run("discover", "inbox", "--format", "csv", "--apply")
    sheaf.refresh("stock")
    assert sheaf.table("stock")["amount"].to_pylist() == [31, 47, 53, 12, 18, 25, 77, 64]
