// Whatever goes wrong or takes long, the page says so and offers a way on.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { adminTest, stage } from "./shared.mjs";
import { addTable, writeInbox } from "./tables.mjs";

const lines = (count, lineOf) => Array.from({ length: count }, (_, index) => `${lineOf(index)}\n`).join("");

/** Presses the button once the request is under way, and waits until the browser has given the request up. */
async function abortWith({ page, button }, start, route, label) {
  await Promise.all([page.waitForRequest(route), button(start).click()]);
  await Promise.all([
    page.waitForEvent("requestfailed", (request) => route.test(request.url())),
    button(label).click(),
  ]);
}

adminTest("In SQL, Enter starts a line and Tab completes; a query is stopped", async (ada) => {
  const { page, button, see, sqlEditor: editor } = ada;
  async function typeUntilOffered(text, offer) {
    await page.keyboard.type(text);
    await page.getByRole("option", { name: offer }).waitFor();
    // The editor ignores keys that come just as its list opens.
    await page.waitForTimeout(150);
  }
  await page.goto("/sql");
  await editor.click();
  await typeUntilOffered("from returns o", /^order\s*text/);
  await page.keyboard.press("Enter");
  await typeUntilOffered("join stock_c", /^stock_counts/);
  await page.keyboard.press("Tab");
  assert.equal(await editor.innerText(), "from returns o\njoin stock_counts");

  await page.goto(`/sql?sql=${encodeURIComponent("select sum(sqrt(range)) from range(400000000)")}`);
  await abortWith(ada, "Run", /\/query$/, "Stop");
  await see("The query was stopped");
  assert.ok(await button("Run").isEnabled());
});

adminTest("A folder's link in Path opens that folder; a pasted secret may end in a space", async (ada) => {
  const { page, button, field, heading, see } = ada;
  await page.goto("/new-connection?type=sharepoint");
  await field("Name").fill("linked");
  await field("URL").fill(stage.sharepoint.url);
  await field("Tenant ID").fill(stage.sharepoint.tenant_id);
  await field("Client ID").fill(stage.sharepoint.client_id);
  await field("Client secret").fill(`${stage.sharepoint.client_secret} `);
  await button("Save & test connection").click();
  await heading("The connection works").waitFor();

  await page.goto("/new-datasource?connection=linked");
  await field("Path").fill(stage.folderLink);
  await button("All .xlsx files here").click();
  assert.equal(await field("Path").inputValue(), "Finance/*.xlsx");
  await field("Path").fill(`${new URL(stage.folderLink).origin}/sites/Other/Documents/Finance`);
  await see("leads to nothing that this connection reaches");
});

adminTest("The test of a connection or a channel is cancelled", async (ada) => {
  const { page, act, region, api } = ada;
  const sockets = [];
  const silent = createServer((socket) => sockets.push(socket.on("error", () => {})));
  await once(silent.listen(0, "127.0.0.1").unref(), "listening");
  const { port } = silent.address();
  await api("POST", "/connections", {
    name: "silent",
    settings: { type: "sftp", host: "127.0.0.1", port, user: "u", password: "p" },
  });
  await page.goto("/connections/silent");
  await abortWith(ada, "Test connection", /\/test$/, "Cancel");
  await region("Test").waitFor({ state: "detached" });

  await api("POST", "/channels", { name: "silent", settings: { type: "webhook", url: `http://127.0.0.1:${port}/` } });
  await page.goto("/admin/channels");
  await act("silent", "Send a test");
  await abortWith(ada, "Send", /\/test$/, "Cancel");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  silent.close();
  for (const socket of sockets) socket.destroy();
  await api("DELETE", "/channels/silent");
});

adminTest("A failed download and a failed sign-out say so", async ({ page, button, menuItem, heading }) => {
  await page.goto("/datasources/Samples/tall");
  await button("Download").click();
  await menuItem("All rows as Excel").click();
  await heading("The download failed").waitFor();
  assert.match(await page.getByRole("dialog").innerText(), /1,048,57\d/);
  await button("Close").click();

  await page.route("**/api/v1/session", (route) => route.abort());
  await button("Account of ada").click();
  await menuItem("Sign out").click();
  await heading("You are still signed in").waitFor();
});

adminTest("Create & import is pressed again after its reply was lost", async ({ page, button, field, see }) => {
  await page.goto("/new-datasource?connection=Operations/inbox");
  await field("Path").fill("returns.csv");
  await field("Name").fill("retried");
  const loseReply = (route) => route.fetch().then(() => route.abort());
  await page.route("**/api/v1/datasources", loseReply, { times: 1 });
  await button("Create & import").click();
  await see("server did not answer");
  await button("Create & import").click();
  await see("Version 1 · 2 rows");

  await page.goto("/new-datasource?connection=Operations/inbox");
  await field("Path").fill("returns.csv");
  await field("Name").fill("retried");
  await button("Create & import").click();
  await see("There is already a datasource");
});

adminTest("Every changed cell can be listed, and filtered rows are downloaded", async (ada) => {
  const { page, button, menuItem, region } = ada;
  const table = (factor) => `id,n\n${lines(70, (id) => `${id},${factor * (id + 1)}`)}`;
  const rewrite = await addTable(ada, "many", table(1), { keys: ["id"], origin_columns: ["_row"] });
  await rewrite(table(100));
  await page.goto("/datasources/many?tab=changes");
  await button("Show more").click();
  await region("Changed cells").getByRole("cell", { name: "7000", exact: true }).waitFor();
  assert.equal(await button("Show more").count(), 0);

  const filters = encodeURIComponent(JSON.stringify([{ column: "n", is: "greater", value: "6800" }]));
  await page.goto(`/datasources/many?sort=n&descending=true&filters=${filters}`);
  await button("Download").click();
  const [download] = await Promise.all([page.waitForEvent("download"), menuItem("Filtered rows as CSV").click()]);
  assert.equal(download.suggestedFilename(), "many.csv");
  const rows = /^id,n,_row,_file,_file_modified_at\n69,7000,71,.*\n68,6900,70,.*\n$/;
  assert.match(await readFile(await download.path(), "utf8"), rows);
});

adminTest("Discover shows each table's whole name, file and sheet", async ({ page, button }) => {
  await page.goto(`/discover?connection=${encodeURIComponent(stage.longName)}`);
  await button("Discover").click();
  const row = page.getByRole("row", { name: "Budget_Revenue" });
  await row.getByText("Finance/Budget.xlsx · sheet “Revenue”").waitFor();
  await page.setViewportSize({ width: 390, height: 800 });
  const isCut = (cell) =>
    [cell, ...cell.querySelectorAll("strong")].some((part) => part.scrollWidth > part.clientWidth);
  assert.equal(await row.getByRole("cell").first().evaluate(isCut), false);
});

adminTest("Search finds a nested folder, and a name that ends in a slash moves into it", async (ada) => {
  const { page, button, field, menuItem, region, see, api } = ada;
  await api("POST", "/folders", { name: "Attic/Deep/Ledgers" });
  await page.goto("/?search=ledgers");
  await region("Folders").getByText("in Attic/Deep").waitFor();
  await addTable(ada, "wandering", "n\n1\n");
  await page.goto("/datasources/wandering");
  await button("Datasource actions").click();
  await menuItem("Rename or move").click();
  await field("Name").fill("Attic/");
  await button("Save").click();
  await page.waitForURL("**/datasources/Attic/wandering");
  await see("Version 1 · 1 row");
});

adminTest("A wrong encoding is put right by looking at the text", async (ada) => {
  const { page, button, field, cell, see, api } = ada;
  // In windows-1250 the last byte is č, and in windows-1252 it is è.
  const text = Buffer.concat([Buffer.from(`town\n${lines(30, () => "Brno")}Kova`), Buffer.from([0xe8, 10])]);
  await addTable(ada, "villages", text);
  await page.goto("/datasources/villages");
  await button("Choose the encoding…").click();
  await page.getByRole("cell", { name: "Kovaè" }).waitFor();
  await field("Encoding").selectOption("windows-1250");
  await page.getByRole("cell", { name: "Kovač" }).waitFor();
  await button("Use it and refresh").click();
  await see("Version 1 · 31 rows");
  await cell("Brno").waitFor();
  assert.equal((await api("GET", "/datasources/villages")).settings.encoding, "windows-1250");
});

adminTest("A preview's fix fills in the form, and a refusal's fix sends the request again", async (ada) => {
  const { page, button, field, cell, see } = ada;
  writeInbox("own/dates.csv", "day\n03/04/2026\n");
  await page.goto("/new-datasource?connection=Operations/inbox");
  await field("Path").fill("own/dates.csv");
  await button("Preview").click();
  await see("“Date order”");
  await button("Read the day first (31/12)").click();
  await cell("2026-04-03").waitFor();

  const rewrite = await addTable(ada, "strict", "a\n1\n", { schema_changes: "fail" });
  const { findings } = await rewrite("a,b\n1,2\n");
  await page.goto("/datasources/strict?tab=problems");
  await button(findings[0].fixes.find(({ settings }) => settings.accept).label).click();
  await see("Version 2 · 1 row");
});
