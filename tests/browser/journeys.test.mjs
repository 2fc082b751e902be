// What people come to do, by clicking.
import assert from "node:assert/strict";
import { adminTest, stage } from "./shared.mjs";
import { PASSWORD } from "./stage.mjs";

async function startConnection({ page, link, tile, field }, type, name) {
  await page.goto("/");
  await link("New connection").click();
  await tile(type).click();
  await field("Name").fill(name);
}

async function fillApplication({ field }, url) {
  await field("URL").fill(url);
  await field("Tenant ID").fill(stage.sharepoint.tenant_id);
  await field("Client ID").fill(stage.sharepoint.client_id);
}

const headersOf = async (grid) =>
  (await grid.getByRole("columnheader").allInnerTexts()).slice(1).map((text) => text.replace(/\s+/, " "));

adminTest("SharePoint: connect, test, check the files, import, see the rows, schedule", async (person) => {
  const { page, button, link, field, region, heading, cell, tab, see, api } = person;
  await startConnection(person, "SharePoint", "operations");
  await see("Sites.Selected");
  await fillApplication(person, stage.sharepoint.url);
  await field("Client secret").fill("not the secret");
  await button("Save & test connection").click();
  await heading("The test failed").waitFor();
  assert.match(await region("Test").innerText(), /secret/);

  await field("Client secret").fill(stage.sharepoint.client_secret);
  await button("Save changes").click();
  await heading("The connection works").waitFor();
  const tested = page.waitForResponse(/\/test$/);
  await button("Test connection").click();
  await tested;
  await heading("The connection works").waitFor();
  assert.match(await region("Test").innerText(), /Token\s+passed[^]*Site\s+passed[^]*Library\s+passed/);

  await link("New datasource").click();
  await button("Browse").click();
  await button("Stock").click();
  await button("2026").click();
  await button("All .xlsx files here").click();
  assert.equal(await field("Path").inputValue(), "Stock/2026/*.xlsx");
  await field("Name").fill("depot_counts");
  await button("Check files").click();
  await region("Files").getByText("Stock/2026/count_napoli.xlsx").waitFor();
  assert.deepEqual((await field("Sheet").locator("option").allInnerTexts()).slice(1, 4), [
    "Read me",
    "Count",
    "Lists (hidden)",
  ]);
  await field("Sheet").selectOption("Count");
  await cell("00120").waitFor();
  await button("Create & import").click();
  await see("Version 1 · 120 rows");
  await cell("Olive oil").waitFor();

  await tab("Schedule").click();
  await field("Refresh").selectOption("Every weekday");
  await field("At").fill("06:30");
  await see("At 06:30, Monday through Friday (Europe/Rome)");
  await button("Save schedule").click();
  await region("Next refreshes").waitFor();
  assert.equal(await region("Next refreshes").getByRole("listitem").filter({ hasText: "06:30" }).count(), 5);
  assert.equal((await api("GET", "/datasources/depot_counts")).settings.schedule, "30 6 * * 1-5");
});

adminTest("Google: paste a key, see the email, pick spreadsheet and tab, preview, import", async (person) => {
  const { page, button, link, field, heading, cell, see } = person;
  await startConnection(person, "Google Sheets", "sales_sheets");
  await field("Key").fill(stage.googleKey);
  await page.getByText(JSON.parse(stage.googleKey).client_email, { exact: true }).waitFor();
  await button("Save & test connection").click();
  await heading("The connection works").waitFor();

  await link("New datasource").click();
  await button("Browse").click();
  await page.getByRole("button", { name: "Targets 2026" }).click();
  await field("Tab").selectOption("By agent");
  await button("Preview").click();
  await cell("0042").waitFor();
  assert.deepEqual(await headersOf(page.getByRole("grid")), [
    "agent text",
    "month date",
    "target float64",
    "confirmed boolean",
  ]);
  await button("Create & import").click();
  await heading("targets_2026").waitFor();
  await see("Version 1 · 2 rows");
  await cell("18000.5").waitFor();
  assert.ok(await cell("2026-01-01").evaluate((date) => date.scrollWidth <= date.clientWidth), "the date is cut short");
});

adminTest("A Microsoft account: authorize, paste a folder link, discover, import two", async (person) => {
  const { page, button, link, field, heading, see, api } = person;
  await startConnection(person, "SharePoint", "finance");
  await field("Sign in with").selectOption("A Microsoft account");
  await see(`${stage.address.replace("127.0.0.1", "localhost")}/authorized`);
  await fillApplication(person, stage.folderLink);
  await button("Save & authorize").click();
  await heading("The connection works").waitFor();

  await link("Discover tables").click();
  await button("Discover").click();
  await field("Budget_Revenue").check();
  await field("Budget_Costs").check();
  await button("Import 2 tables").click();
  for (const name of ["Budget_Revenue", "Budget_Costs"]) {
    await page
      .getByRole("row")
      .filter({ has: link(name) })
      .getByText("Healthy")
      .waitFor();
  }
  assert.deepEqual((await api("GET", "/connections/finance")).datasources.sort(), ["Budget_Costs", "Budget_Revenue"]);
});

adminTest("A title above the header: the finding draws the cells, and its button cures it", async (person) => {
  const { page, button, link, field, tile, cell, see, api } = person;
  const { name: _, ...settings } = stage.sharepoint;
  await api("POST", "/connections", { name: "purchasing", settings });
  await page.goto("/");
  await link("New datasource").click();
  await tile("purchasing").click();
  await field("Path").fill("Prices/list.xlsx");
  await button("Create & import").click();

  await see("looks like a title");
  const sheet = page.getByRole("group", { name: "The cells in the file" });
  assert.equal(await sheet.locator("[aria-current]").innerText(), "Price list 2026");
  assert.match(await sheet.getByRole("row").nth(3).innerText(), /^3\s+code\s+price/);
  assert.match(await link("Open the file").getAttribute("href"), /^https:\/\/.*list\.xlsx/);
  await button('Use the row with "code" as the header').click();
  await see("Version 1 · 2 rows");
  await cell("B2").waitFor();
  assert.equal((await api("GET", "/datasources/list")).settings.header_at, "code");
});

adminTest("An upload: a contract refuses a bad version; a good one is compared and rolled back", async (person) => {
  const { page, button, link, field, tile, tab, region, cell, see, api } = person;
  async function upload(file) {
    await button("Upload a new version").click();
    await field("File").setInputFiles(file);
    await button("Upload").click();
  }
  await page.goto("/");
  await link("New datasource").click();
  await tile("Upload a file").click();
  await field("File").setInputFiles(stage.uploads.first);
  await button("Upload & import").click();
  await see("Version 1 · 3 rows");

  await tab("Contract").click();
  await button("Propose a contract").click();
  await region("Rules").getByText("Holds").first().waitFor();
  await button("Save contract").click();
  await see("Contract saved");

  await upload(stage.uploads.bad);
  await see("The new data was refused. Version 1 stays.");
  await link("See why").click();
  await region("Findings").getByText("quantity").first().waitFor();

  await upload(stage.uploads.good);
  await see("Version 2 · 4 rows");
  await tab("Changes").click();
  assert.match(await region("Added rows").innerText(), /B2\s+25[^]*D4\s+15/);
  assert.match(await region("Removed rows").innerText(), /B2\s+20/);
  await button("Roll back to version 1").click();
  await button("Roll back").click();
  await see("Version 3 · 3 rows");
  await tab("Rows").click();
  await cell("20").waitFor();
  assert.deepEqual(
    (await api("GET", "/datasources/orders/rows")).rows.map((row) => row[1]),
    ["10", "20", "30"],
  );
});

adminTest("A user with only VIEW sees no connection, and no action that they cannot take", async ({ api }) => {
  await api("POST", "/users", { name: "vera", password: PASSWORD });
  for (const folder of ["Operations", "Sales"])
    await api("POST", "/grants", { folder, capability: "VIEW", user: "vera" });
  const { page, button, link, field, tab, region, see, settled, close } = await stage.newPage();
  const refused = [];
  const buttons = () => page.getByRole("main").getByRole("button").allInnerTexts();

  await page.goto("/");
  await field("Name").fill("vera");
  await field("Password").fill("a wrong password");
  await button("Sign in").click();
  await page.getByRole("alert").waitFor();
  await field("Password").fill(PASSWORD);
  await button("Sign in").click();
  await link("stock_counts").waitFor();
  page.on("response", (reply) => reply.status() >= 400 && refused.push(reply.url()));
  assert.equal(await region("Connections").count(), 0);
  assert.doesNotMatch(await page.locator("body").innerText(), /New |inbox|Samples/);
  assert.deepEqual(await buttons(), []);

  await link("stock_counts").click();
  await tab("Rows").waitFor();
  const tabs = await page.getByRole("navigation", { name: "Sections" }).getByRole("link").allInnerTexts();
  assert.deepEqual(tabs, [
    "Rows",
    "Columns",
    "Files",
    "Runs",
    "Changes",
    "Contract",
    "Schedule",
    "Destinations",
    "Lineage",
  ]);
  for (const name of tabs) {
    await tab(name).click();
    await tab(name).and(page.locator("[aria-current]")).waitFor();
    await settled();
    const reading = { Rows: ["Filter", "Download", "Use this table"], Changes: ["Show more"] };
    assert.deepEqual(await buttons(), reading[name] ?? [], name);
    assert.doesNotMatch(await page.locator("body").innerText(), /inbox/, name);
  }
  await page.goto("/datasources/Sales/returns");
  await link("See why").click();
  await region("Findings").waitFor();
  assert.deepEqual(await buttons(), []);
  assert.deepEqual(refused, []);

  await page.goto("/connections/Operations/inbox");
  await see("There is nothing here");
  await button("Account of vera").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await button("Sign in").waitFor();
  await close();
});

adminTest("Google Drive: connect, test, browse, import", async (person) => {
  const { button, link, field, heading, see } = person;
  await startConnection(person, "Google Drive", "depots");
  await field("URL").fill(stage.driveLink);
  await field("Key").fill(stage.googleKey);
  await button("Save & test connection").click();
  await heading("The connection works").waitFor();
  await link("New datasource").click();
  await button("Browse").click();
  await button("Counts").click();
  await button("All .xlsx files here").click();
  await field("Name").fill("drive_counts");
  await button("Create & import").click();
  await see("Version 1 · 120 rows");
});

adminTest("SharePoint Lists: connect, test, browse, preview, import, and use the table", async (person) => {
  const { page, button, link, field, heading, cell, see } = person;
  await startConnection(person, "SharePoint Lists", "operations_lists");
  await fillApplication(person, stage.sharepoint.url);
  await field("Client secret").fill(stage.sharepoint.client_secret);
  await button("Save & test connection").click();
  await heading("The connection works").waitFor();
  await link("New datasource").click();
  await button("Browse").click();
  await page.getByRole("button", { name: /^Site visits/ }).click();
  await button("Preview").click();
  await cell("2026-03-31").waitFor();
  await button("Create & import").click();
  await see("Version 1 · 1 row");
  await button("Use this table").click();
  await see('{"Visited on", type date}');
  await field("Tool").selectOption("DuckDB");
  await see("/datasources/site_visits/rows.parquet");
});
