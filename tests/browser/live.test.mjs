// What a page says is true now, and is about the thing that it names.
import assert from "node:assert/strict";
import { adminTest, stage } from "./shared.mjs";
import { PASSWORD } from "./stage.mjs";
import { addTable, refresh } from "./tables.mjs";

adminTest("Runs and versions appear by themselves, and an open rollback keeps its version", async (ada) => {
  const { page, link, tab, button, heading, see, api } = ada;
  const rewrite = await addTable(ada, "ticking", "n\n1\n");
  await page.goto("/datasources/ticking?tab=runs");
  await link("Refresh 1").waitFor();
  await rewrite("n\n1\n2\n");
  await link("Refresh 2").waitFor();

  await tab("Changes").click();
  await button("Roll back to version 1").click();
  await rewrite("n\n1\n2\n3\n");
  await page.getByText("Roll back to version 2", { exact: true }).waitFor();
  await heading("Roll back to version 1?").waitFor();
  await button("Roll back").click();
  await see("Version 4 · 1 row");
  assert.deepEqual(
    (await api("GET", "/datasources/ticking/rows")).rows.map(([n]) => n),
    ["1"],
  );
});

adminTest("A second failure shows its own cause and cells", async (ada) => {
  const { page, link, see } = ada;
  const rewrite = await addTable(ada, "faulty", "n\n1\n", { column_types: { n: "int64" } });
  await rewrite("n\nfirst\n");
  await page.goto("/datasources/faulty");
  await link("See why").click();
  const marked = page.getByRole("group", { name: "The cells in the file" }).locator("[aria-current]");
  await marked.getByText("first").waitFor();
  await rewrite("n\nsecond\n");
  await marked.getByText("second").waitFor();
  assert.doesNotMatch(await page.getByRole("main").innerText(), /first/);

  await page.goto("/datasources/faulty?tab=runs&run=2");
  await see(/The last refresh failed.*second/);
});

adminTest("A datasource that takes over a name shows nothing of the old one", async (ada) => {
  const { page, tab, cell, api } = ada;
  await addTable(ada, "reborn", "n\nformer\n");
  await page.goto("/datasources/reborn");
  await cell("former").waitFor();
  await tab("Columns").click();
  await page.getByRole("cell", { name: "former", exact: true }).first().waitFor();
  await api("DELETE", "/datasources/reborn");
  await addTable(ada, "reborn", "n\nlatter\n");
  await page.getByRole("cell", { name: "latter", exact: true }).first().waitFor();
  await tab("Rows").click();
  await cell("latter").waitFor();
});

adminTest("A form that is begun again is empty", async ({ page, link, field, tile }) => {
  async function begin() {
    await link("New datasource").click();
    await tile("inbox").click();
    await page.getByText("More settings").click();
  }
  await page.goto("/");
  await begin();
  await field("Range").fill("A1:B2");
  await page.getByText("More settings (set: Range)").waitFor();
  await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Explore" }).click();
  await begin();
  assert.equal(await field("Range").inputValue(), "");
});

adminTest("A date stands for its whole day, in a filter and in the audit log", async (ada) => {
  const { page, button, field, see } = ada;
  const times = ["13 23:59:59", "14 00:00:00", "14 09:30:10", "14 23:59:59", "15 00:00:00"];
  await addTable(ada, "moments", `at\n${times.map((time) => `2026-02-${time}\n`).join("")}`);
  for (const [test, count] of [
    ["is", 3],
    ["is at most", 4],
  ]) {
    await page.goto("/datasources/moments");
    await button("Filter").click();
    await field("Test").selectOption(test);
    await field("Value").fill("2026-02-14");
    await button("Apply").click();
    await see(`${count} of 5 rows`);
  }
  const inTokyo = await stage.adminPage({ timezoneId: "Asia/Tokyo" });
  const asked = inTokyo.page.waitForRequest(/\/api\/v1\/audit/);
  await inTokyo.page.goto("/admin/audit?since=2026-02-14");
  assert.equal(new URL((await asked).url()).searchParams.get("since"), "2026-02-13T15:00:00.000Z");
  await inTokyo.page.getByRole("table", { name: "Audit log" }).waitFor();
  await inTokyo.close();
});

adminTest("A flow's editor reads the table that the flow reads, after that is renamed", async (ada) => {
  const { page, button, cell, see, api } = ada;
  await addTable(ada, "bound", "n\nmeant\n");
  await api("POST", "/datasources", { name: "binding", settings: { sql: "select n from bound" } });
  await api("POST", "/datasources/bound/move", { to: "bound_2025" });
  await addTable(ada, "impostor", "n\nother\n");
  await api("POST", "/datasources/impostor/move", { to: "bound" });
  await page.goto("/sql?flow=binding");
  await see("bound stands for bound_2025");
  await ada.sqlEditor.press("Control+End");
  await page.keyboard.type(" limit 5");
  await button("Run").click();
  await cell("meant").waitFor();
  await button("Save the flow").click();
  await button("Save & run").click();
  await see("Version 1 · 1 row");
  await cell("meant").waitFor();
});

adminTest("A save's findings are shown, and a schedule that cannot fire is taken over", async (ada) => {
  const { page, button, field, region, see, api } = ada;
  await api("POST", "/users", { name: "otto", password: PASSWORD });
  await api("POST", "/grants", { folder: "", capability: "MANAGE", user: "otto" });
  const otto = await stage.newPage();
  await otto.api("POST", "/session", { name: "otto", password: PASSWORD });
  await addTable(otto, "orphaned", "n\n1\n", { schedule: "0 7 1 1 *" });
  await otto.close();
  await api("PATCH", "/users/otto", { disabled: true });

  await page.goto("/datasources/orphaned?tab=settings");
  await field("Description").fill("Otto's table");
  await button("Save changes").click();
  await page
    .getByRole("status", { name: "About your change" })
    .getByText(/schedule/)
    .first()
    .waitFor();

  await page.goto("/datasources/orphaned?tab=schedule");
  await region("Why it cannot fire").waitFor();
  assert.equal(await region("Next refreshes").count(), 0);
  await button("Take over…").click();
  await button("Take over").click();
  await region("Next refreshes").waitFor();
  await see("Author: ada");
  await api("DELETE", "/users/otto");
});

adminTest("Once a spreadsheet is shared, its error goes and its tabs come", async ({ page, field, button }) => {
  await page.goto("/new-datasource?connection=Sales/targets");
  await field("Spreadsheet").fill(stage.unshared);
  await page.getByRole("alert").getByText(/share/i).first().waitFor();
  await stage.shareSpreadsheet();
  await button("Preview").click();
  await field("Tab").selectOption("Bonuses");
  assert.equal(await page.getByRole("alert").count(), 0);
});

adminTest("A connection and a token show their true state", async (ada) => {
  const { page, button, link, region, see, api } = ada;
  const { url, tenant_id, client_id } = stage.sharepoint;
  await api("POST", "/connections", {
    name: "personal",
    settings: { type: "sharepoint", auth: "user", url, tenant_id, client_id },
  });
  await page.goto("/connections/personal");
  await see("Not authorized");
  await button("Authorize").click();
  await see("Authorized by ada");

  await api("POST", "/connections", {
    name: "outbox",
    settings: { type: "folder", root: stage.inbox, allow_write: true },
  });
  await addTable(ada, "sent", "n\n1\n", { destinations: [{ connection: "outbox", path: "/published/sent.csv" }] });
  await page.goto("/connections/outbox");
  await link("sent").click();
  await link("Destinations").click();
  await region("Destinations").getByText("Succeeded").waitFor();

  await api("POST", "/users", { name: "robot" });
  await api("POST", "/tokens", { name: "nightly", user: "robot" });
  await api("PATCH", "/users/robot", { disabled: true });
  await page.goto("/admin/tokens");
  await page.getByRole("row", { name: "nightly" }).getByText("User disabled").waitFor();
  await api("DELETE", "/users/robot");
});

adminTest("A page says when it has lost the server, and catches up", async (ada) => {
  const { page, see } = ada;
  await addTable(ada, "cut_off", "n\n1\n");
  await page.goto("/datasources/cut_off");
  await see("Version 1");
  await page.route("**/api/**", (route) => route.abort());
  await see("Out of touch with the server");
  await refresh(ada, "cut_off");
  await page.unroute("**/api/**");
  await page.getByText("Out of touch with the server").waitFor({ state: "detached" });
});
