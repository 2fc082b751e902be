// The SQL screen.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { adminTest, stage } from "./shared.mjs";

// Not by fill(): Chromium styles text that replaces a selection, and logs that the content security policy refused it.
async function retype(editor, text) {
  await editor.press("Control+a");
  await editor.press("Backspace");
  await editor.pressSequentially(text);
}

/** Types the start of a name, and takes it from the list that opens. */
async function complete(page, start, name) {
  await page.keyboard.type(start);
  await page.getByRole("option", { name }).click();
}

adminTest("A query is completed, run, downloaded, saved as a flow and then changed", async (person) => {
  const { page, button, link, menuItem, field, cell, heading, tab, see, api, sqlEditor: editor } = person;
  await page.goto("/sql");
  await editor.click();
  await complete(page, "from stock_c", /^stock_counts/);
  await complete(page, " select dep", /^depot/);
  await page.keyboard.type(", count(*) as lines group by 1 order by 1");
  await page.reload();
  assert.equal(await editor.innerText(), "from stock_counts select depot, count(*) as lines group by 1 order by 1");
  await editor.press("Control+Enter");
  await see("3 rows");
  await cell("Napoli").waitFor();

  await button("Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), menuItem("All rows as CSV").click()]);
  const saved = (await readFile(await download.path(), "utf8")).trim().split(/\r?\n/);
  assert.deepEqual(saved, ["depot,lines", "Modena,58", "Napoli,60", "Torino,60"]);

  await button("Save as a flow").click();
  await field("Name").fill("lines_by_depot");
  await field("Folder").selectOption("Samples");
  await button("Create & run").click();
  await heading("lines_by_depot").waitFor();
  await cell("Torino").waitFor();

  await tab("Settings").click();
  await page.getByRole("main").getByRole("link", { name: /SQL/ }).click();
  await editor.press("Control+End");
  await page.keyboard.type(" limit 1");
  await button("Save the flow").click();
  await button("Save & run").click();
  await see("Version 2 · 1 row");
  await link("SQL").click();
  await button("lines_by_depot").click();
  assert.equal(await editor.innerText(), "lines_by_depot");
  await api("DELETE", "/datasources/lines_by_depot");
});

adminTest("SQL says what is wrong, quotes awkward names, and tells when rows are left out", async (person) => {
  const { page, button, cell, see, sqlEditor: editor } = person;
  await page.goto(`/sql?sql=${encodeURIComponent("select nonesuch from returns")}`);
  await button("Run").click();
  await page.getByRole("alert").getByText("nonesuch").first().waitFor();

  await retype(editor, "from returns ");
  await complete(page, "select ord", /^order\s*text/);
  assert.equal(await editor.innerText(), 'from returns select "order"');

  await retype(editor, "");
  await complete(page, 'from "<img', stage.markup);
  await button("Run").click();
  await cell(stage.script).waitFor();
  await cell("9007199254740993").waitFor();

  await retype(editor, "from range(5000)");
  await button("Run").click();
  await see("The first 1,000 rows");
});
