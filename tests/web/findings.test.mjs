import assert from "node:assert/strict";
import { test } from "node:test";
import { piecesOf, repeatFixes } from "../../web/src/findings/wording.ts";

const labels = new Map([["date_order", "Date order"]]);
const shown = (text) =>
  piecesOf(text, labels)
    .map(({ kind, text }) => (kind === "text" ? text : `<${kind} ${text}>`))
    .join("");

test("A setting is called by the label of its field", () => {
  assert.equal(shown("Set date_order: dmy, or `date_order`."), "Set <field Date order>: dmy, or <field Date order>.");
  assert.equal(shown("Check date_order."), "Check <field Date order>.");
  assert.equal(shown("Run `ssh-keygen -p`."), "Run <code ssh-keygen -p>.");
});

test("A user's own column or file is left as it is, though a setting has that name", () => {
  for (const text of ['the column "date_order"', "date_order.csv", "in/date_order", "my_date_order", "{date_order}"])
    assert.equal(shown(text), text);
});

test("Only those fixes are offered that the request can take", () => {
  const fix = (scope, settings) => ({ label: Object.keys(settings)[0], scope, settings });
  const finding = { fixes: [fix("request", { accept: true }), fix("request", { raw: true }), fix("action", {})] };
  assert.deepEqual(repeatFixes(finding, ["accept", "full"]), [finding.fixes[0]]);
  assert.deepEqual(repeatFixes({}, ["accept"]), []);
});
