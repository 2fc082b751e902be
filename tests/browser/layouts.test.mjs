// Reports become tables by choosing and pointing.
import assert from "node:assert/strict";
import { adminTest, stage } from "./shared.mjs";

const NEW = "/new-datasource?connection=Operations/inbox";

function editorOf({ page }) {
  const [sheet, table] = ["The sheet", "The table"].map((name) => page.getByRole("grid", { name }));
  const names = async () => (await table.getByRole("columnheader").locator("strong").allInnerTexts()).join();
  return {
    sheet,
    table,
    at: (name) => sheet.locator(`[title^="${name}:"]`),
    column: (name) => sheet.getByRole("columnheader", { name, exact: true }),
    async hasColumns(expected) {
      for (let turn = 0; turn < 300 && (await names()) !== expected; turn++) await page.waitForTimeout(100);
      assert.equal(await names(), expected);
    },
  };
}

adminTest("A folder of packs becomes a reconciled table without a setting being typed", async (person) => {
  const { page, button, see, tab, cell, api } = person;
  const { sheet, table, at } = editorOf(person);
  await page.goto(NEW);
  await button("Browse").click();
  await button("closing").click();
  await button("All files in these folders").click();
  await button("Layout…").click();
  await see("The totals agree");
  await see("Holds on 7 other files");
  assert.ok(await page.getByRole("radio", { name: /^Proposal 1/ }).isChecked());
  const roles = await Promise.all(["A5", "A7", "A8", "B8", "B10", "B3"].map((name) => at(name).getAttribute("title")));
  assert.deepEqual(roles, [
    "A5: Header",
    "A7: Section",
    "A8: Label",
    "B8: Value",
    "B10: Checked total",
    "B3: Title cell",
  ]);
  assert.equal(await at("B5").getAttribute("colspan"), "2");

  // The last value of the second row is January's budget for the first account.
  await table.focus();
  for (const key of ["ArrowDown", "ArrowDown", "End"]) await page.keyboard.press(key);
  await sheet.locator('[data-lit="value"][title^="C8:"]').waitFor();
  const headers = await sheet.locator('[data-lit="header"]').allInnerTexts();
  assert.ok(headers.includes("Budget") && headers.some((text) => text.startsWith("2026-01")), String(headers));

  await button("Use this layout").click();
  await button("Create & import").click();
  await see("Version 1 · 420 rows");
  const sum = (name) => api("POST", "/query", { sql: `SELECT round(sum(amount), 2), count(*) FROM ${name}` });
  assert.deepEqual((await sum("closing")).rows, (await sum("packs")).rows);

  await cell("4100 Services").click();
  await button("Show its cell").click();
  await see("PL_DE01_2026-01.xlsx, sheet “CC10 Sales”, cell A9");
  assert.equal(await page.getByRole("dialog").locator("td[aria-current]").innerText(), "4100 Services");
  await button("Close").click();

  await tab("Submissions").click();
  await button("ES01 2026-03: missing").waitFor();
  await button("DE01 2026-02: received").click();
  await see("closing/2026-02/PL_DE01_2026-02.xlsx");
});

adminTest("A wrong proposal is corrected by pointing, and again later by keyboard", async (person) => {
  const { page, button, field, see, tab, api } = person;
  const { sheet, at, column, hasColumns } = editorOf(person);
  await page.goto(NEW);
  await field("Path").fill("scores.csv");
  await button("Layout…").click();
  // It takes the team's number for a score.
  await hasColumns("season,team,name,value");
  await column("B").click();
  await button("Keep").click();
  await hasColumns("season,team,number,name,value");
  await at("B2").click();
  await button("Not a column").click();
  await hasColumns("team,number,name,value");
  await button("Undo").click();
  await hasColumns("season,team,number,name,value");
  await button("Use this layout").click();
  await button("Create & import").click();
  await see("Version 1 · 9 rows");

  await tab("Settings").click();
  await button("Layout…").click();
  await sheet.focus();
  for (let row = 0; row < 7; row++) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Space");
  await button("Stop here").press("Enter");
  await see("6 rows from this sheet");
  await button("Use this layout").press("Enter");
  await button("Save changes").click();
  await see("Saved.");
  const { settings } = await api("GET", "/datasources/scores");
  assert.deepEqual([settings.stop_at, settings.unpivot.keep], ["Hares", ["team", "number"]]);
});

adminTest("An upload has a preview, a sheet picker and a layout before it is saved", async (person) => {
  const { page, button, field, see, cell } = person;
  await page.goto("/new-datasource?upload=true");
  await field("File").setInputFiles(`${stage.inbox}/closing/2026-02/PL_UK01_2026-02.xlsx`);
  await field("Sheet").and(page.locator("select")).selectOption("CC20 Works");
  await button("Layout…").click();
  await see("The totals agree");
  await button("Use this layout").click();
  await cell("4000 Goods").waitFor();
  await button("Upload & import").click();
  await see("Version 1 · 28 rows");
  await button("Refresh").click();
  await see("Nothing has changed");
});

adminTest("Discover proposes a layout, and lets it be changed", async ({ page, button, field, see, api }) => {
  await page.goto("/discover?connection=Operations/inbox");
  await field("Path").fill("closing/2026-01");
  await field("Pattern").fill("*DE01*");
  await button("Discover").click();
  const row = page.getByRole("row").filter({ hasText: "CC10 Sales" });
  await row.getByText(/period, scenario, amount/).waitFor();
  await row.getByRole("button", { name: "Layout…" }).click();
  await page.locator('[title^="A9:"]').click();
  await button("Stop here").click();
  await see("2 rows from this sheet");
  await button("Use this layout").click();
  await row.getByRole("checkbox").check();
  await button("Import 1 table").click();
  await page.waitForURL(/\/$/);
  assert.equal((await api("GET", "/datasources/PL_DE01_2026_01_CC10_Sales")).settings.stop_at, "4100 Services");
});

adminTest("A preview and a layout do not mind a name that is taken, or none", async (person) => {
  const { page, button, field, cell, see } = person;
  const { at } = editorOf(person);
  await page.goto(`${NEW}&folder=Sales`);
  await field("Path").fill("returns.csv");
  assert.equal(await field("Name").inputValue(), "returns");
  await button("Preview").click();
  await cell("K7").waitFor();
  await button("Layout…").click();
  await at("A2").waitFor();
  await button("Cancel").click();
  await button("Create & import").click();
  await see("There is already a datasource");

  await page.goto("/new-datasource?upload=true");
  await field("Name").fill(" ");
  await field("File").setInputFiles(stage.uploads.first);
  await cell("A1").waitFor();
});

async function openPacks({ page, field, button, see }) {
  await page.goto(NEW);
  await field("Path").fill("closing/*/*.xlsx");
  await button("Layout…").click();
  await see("The totals agree");
}

adminTest("The values of an unpivoted table are in view", async (person) => {
  const { table } = editorOf(person);
  await openPacks(person);
  const values = await table.getByRole("columnheader", { name: "amount" }).boundingBox();
  const frame = await table.boundingBox();
  assert.ok(values.x > frame.x && values.x + values.width <= frame.x + frame.width + 1);
});

adminTest("Enter in the layout editor does not send the form behind it", async (person) => {
  const { page, field, button, settled } = person;
  const sent = [];
  page.on("request", (request) => request.url().endsWith("/datasources") && sent.push(request.method()));
  await openPacks(person);
  await field("Swap rows and columns").press("Enter");
  await settled();
  assert.deepEqual(sent, []);
  assert.ok(await button("Use this layout").isVisible());
});
