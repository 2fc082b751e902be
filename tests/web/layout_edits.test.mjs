import assert from "node:assert/strict";
import { test } from "node:test";
import { columnLetters, editsFor, parseRange } from "../../web/src/screens/layout/edits.ts";
import { filled } from "../../web/src/settings/values.ts";

const ROLES = { h: "header", l: "label", v: "value", x: "left_out" };

/** Each cell is the first letter of its role, a colon and its text. */
const sheet = (...rows) =>
  rows.flatMap((cells, index) =>
    cells.map((given, column) => ({
      cell: columnLetters(column) + (index + 1),
      row: index + 1,
      column,
      text: given.slice(2),
      number: /^\d+$/.test(given.slice(2)),
      role: ROLES[given[0]],
    })),
  );
const REPORT = sheet(
  ["x:Unit:", "x:kg"],
  ["h:item", "h:Jan", "h:Feb"],
  ["v:bolt", "v:3", "v:4"],
  ["v:Sum", "v:3", "v:4"],
);

function edit(label, range, whole, values = {}, cells = REPORT) {
  const found = editsFor(cells, values, { ...parseRange(range), whole }).find((each) => each.label === label);
  return found && filled(found.values);
}

test("Columns are named as a spreadsheet names them", () => {
  assert.deepEqual([0, 25, 26, 701, 702].map(columnLetters), ["A", "Z", "AA", "ZZ", "AAA"]);
  assert.deepEqual(parseRange("b3:AA10"), { top: 3, bottom: 10, left: 1, right: 26 });
});

test("A header is found by its label, and unpivot gets a name for each of its rows", () => {
  assert.deepEqual(edit("Header", "A2:C3", "rows", { header: "1", unpivot: { keep: ["item"], names: ["month"] } }), {
    header_at: "item",
    header_rows: 2,
    unpivot: { keep: ["item"], names: ["month", "name_2"] },
  });
});

test("Unpivoting lists the columns that stay, so that a new month needs no change", () => {
  const expected = { unpivot: { names: ["name"], keep: ["item"] } };
  assert.deepEqual(edit("Unpivot", "B1:C4", "columns"), expected);
  assert.deepEqual(edit("Keep, and unpivot the others", "A2"), expected);
});

test("A row is a total, or is left out, or is data", () => {
  assert.deepEqual(edit("Total", "A4", "rows", { skip_labels: ["sum"] }), { total_labels: ["Sum"] });
  assert.deepEqual(edit("Data", "A4", "rows", { total_labels: ["Sum"] }), {});
  assert.equal(edit("Total", "A1", "rows"), undefined);
});

test("A title cell is found by the label beside it", () => {
  assert.deepEqual(edit("Use as a column", "B1"), { cells: { unit: { right_of: "Unit:" } } });
  assert.equal(edit("Use as a column", "B3"), undefined);
});

test("On a sheet that is turned, a column is a row", () => {
  const turned = sheet(["x:item", "x:bolt"], ["x:qty", "x:3"]);
  assert.deepEqual(edit("Header", "A1:A2", "columns", { transpose: true }, turned), {
    transpose: true,
    header_at: "item",
  });
});
