// Someone else saves while a form is open, and taking a datasource over.
import assert from "node:assert/strict";
import { adminTest } from "./shared.mjs";

async function create({ api }, name, settings) {
  const path = `/datasources/${name}`;
  await api("POST", "/datasources", {
    name,
    settings: settings.sql ? settings : { connection: "Operations/inbox", path: "returns.csv", ...settings },
  });
  return {
    path,
    saved: async () => (await api("GET", path)).settings,
    editElsewhere: (edit) => api("PATCH", path, { settings: edit }),
  };
}

/** Presses a button, and gives the status of the change that it sends. */
async function save({ page, button, settled }, label) {
  const [reply] = await Promise.all([
    page.waitForResponse((response) => ["PATCH", "PUT"].includes(response.request().method())),
    button(label).click(),
  ]);
  await settled();
  return reply.status();
}

adminTest("A settings form keeps what others saved, and refuses to overwrite it", async (ada) => {
  const { page, field, button, see } = ada;
  const { path, saved, editElsewhere } = await create(ada, "contested", { rename: { order: "id" } });
  await page.goto(`${path}?tab=settings`);
  await button("Remove order").click();
  await editElsewhere({ description: "Bo's words", rename: { returned_on: "day" } });
  assert.equal(await save(ada, "Save changes"), 200);
  assert.deepEqual([(await saved()).description, (await saved()).rename], ["Bo's words", { returned_on: "day" }]);

  await field("Description").fill("Ada's words");
  await editElsewhere({ description: "Bo's second thoughts" });
  assert.equal(await save(ada, "Save changes"), 409);
  await see("Someone else has changed");
  assert.equal(await field("Description").inputValue(), "Ada's words");
  await button("Discard").click();
  assert.equal(await field("Description").inputValue(), "Bo's second thoughts");
});

adminTest("A stale contract, schedule or SQL is refused, even after a reload", async (ada) => {
  const { page, field, button, tab } = ada;
  const [rule, theirs] = ["not_null", "unique"].map((kind) => ({ rule: kind, column: "n" }));
  const { path, saved, editElsewhere } = await create(ada, "disputed", { sql: "select 1 as n", contract: [rule] });
  await page.goto(`${path}?tab=contract`);
  await button("Remove rule 1").click();
  await editElsewhere({ contract: [rule, theirs] });
  await page.reload();
  assert.equal(await save(ada, "Save contract"), 409);

  await tab("Schedule").click();
  await field("Refresh").selectOption("day");
  await editElsewhere({ schedule: "0 7 1 1 *" });
  assert.equal(await save(ada, "Save schedule"), 409);

  await page.goto("/sql?flow=disputed");
  // Typing over coloured text makes Chromium add a style of its own, which the page's policy blocks and reports.
  await ada.sqlEditor.press("Control+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText("select 2 as n");
  await editElsewhere({ sql: "select 3 as n" });
  await page.reload();
  await button("Save the flow").click();
  assert.equal(await save(ada, "Save & run"), 409);
  const { contract, schedule, sql } = await saved();
  assert.deepEqual([contract.length, schedule, sql], [2, "0 7 1 1 *", "select 3 as n"]);
});

adminTest("Renaming a user and ticking a member undo nothing that was done meanwhile", async (ada) => {
  const { page, field, act, tab, api } = ada;
  for (const name of ["luca", "mia"]) await api("POST", "/users", { name });
  await api("POST", "/groups", { name: "Auditors", members: ["luca"] });
  await page.goto("/admin");
  await act("luca", "Edit");
  await api("PATCH", "/users/luca", { disabled: true });
  await field("Name").fill("luca.b");
  assert.equal(await save(ada, "Save"), 200);
  assert.equal((await api("GET", "/users/luca.b")).disabled, true);

  await tab("Groups").click();
  await act("Auditors", "Edit members");
  await api("PATCH", "/groups/Auditors", { remove: ["luca.b"] });
  await field("mia").check();
  assert.equal(await save(ada, "Save"), 200);
  assert.deepEqual((await api("GET", "/groups/Auditors")).members, ["mia"]);
  for (const path of ["/groups/Auditors", "/users/luca.b", "/users/mia"]) await api("DELETE", path);
});

adminTest("A datasource shows its author, and is taken over", async (ada) => {
  const { page, button, menuItem, see } = ada;
  await page.goto("/datasources/Samples/wide");
  await see("Author: command line");
  await button("Datasource actions").click();
  await menuItem("Take over").click();
  assert.equal(await save(ada, "Take over"), 200);
  await see("Author: ada");
});
