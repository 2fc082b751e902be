// Every screen, for the accessibility test and for screenshots: its name, its address, and any steps to take there.
import { pageOf } from "./stage.mjs";

const TABS = [
  "rows",
  "columns",
  "files",
  "runs",
  "changes",
  "contract",
  "schedule",
  "destinations",
  "lineage",
  "settings",
];
const ADMINISTRATION = ["users", "groups", "grants", "tokens", "channels", "audit"];

export const tabsOf = (label, name) =>
  TABS.map((tab) => [`${label}-${tab}`, `${pageOf("datasources", name)}?tab=${tab}`]);

export const administration = ADMINISTRATION.map((tab) => [`admin-${tab}`, `/admin/${tab}`]);

const click =
  (name) =>
  ({ button }) =>
    button(name).click();

export function screensOf({ longName, markup, uploads }) {
  const stock = pageOf("datasources", "Operations/stock_counts");
  const reading = "/new-datasource?connection=Operations/inbox";
  async function checkFiles({ field, button }) {
    await field("Path").fill("stock/*.xlsx");
    await button("Check files").click();
  }
  async function chooseFile({ field, cell }) {
    await field("Name").fill("open_orders");
    await field("File").setInputFiles(uploads.first);
    await cell("A1").waitFor();
  }
  async function openLayout({ page, field, button, see }) {
    await field("Path").fill("closing/*/*.xlsx");
    await field("Name").fill("results");
    await button("Layout…").click();
    await see("The totals agree");
    await page.getByRole("rowheader", { name: "15", exact: true }).first().click();
    await page.getByRole("grid", { name: "The table" }).getByRole("row").nth(3).getByRole("gridcell").nth(3).hover();
  }
  async function showOrigin({ cell, button, see }) {
    await cell("4100 Services").click();
    await button("Show its cell").click();
    await see("as it is now");
  }
  return [
    ["explore", "/"],
    ["go-to", "/folders/Operations", ({ page }) => page.keyboard.press("Control+k")],
    ["new-connection", "/new-connection"],
    ["new-sharepoint", "/new-connection?type=sharepoint", ({ field }) => field("Sign in with").selectOption("user")],
    ["new-drive", "/new-connection?type=google_drive"],
    ["new-lists", "/new-connection?type=sharepoint_lists"],
    ["google-connection", "/connections/Sales/targets"],
    ["long-connection", pageOf("connections", longName), click("Test connection")],
    ["new-datasource", "/new-datasource"],
    ["browse", reading, click("Browse")],
    ["preview", reading, checkFiles],
    ["discover", `/discover?connection=${encodeURIComponent(longName)}`, click("Discover")],
    ["upload", "/new-datasource?upload=true", chooseFile],
    ["layout", reading, openLayout],
    ["submissions", "/datasources/Samples/packs?tab=submissions"],
    ["submission", "/datasources/Samples/packs?tab=submissions", click("UK01 2026-03: received")],
    ["origin", "/datasources/Samples/packs", showOrigin],
    ...tabsOf("stock", "Operations/stock_counts"),
    ["encoding", "/datasources/Sales/towns", click("Choose the encoding…")],
    ["filter", stock, click("Filter")],
    ["use", stock, click("Use this table")],
    ["rule", `${stock}?tab=contract`, click("Add a rule")],
    ["warning", "/datasources/Sales/returns?tab=runs&run=1"],
    ["long-finding", pageOf("datasources", longName)],
    ["markup-rows", pageOf("datasources", `Samples/${markup}`), click("Datasource actions")],
    [
      "sql",
      `/sql?sql=${encodeURIComponent("SELECT * FROM stock_counts")}`,
      ({ page }) => page.getByRole("button", { name: /^Run/ }).click(),
    ],
    ...administration,
  ];
}

export async function visit(person, [, address, steps]) {
  await person.page.goto(address);
  await person.settled();
  if (!steps) return;
  await steps(person);
  await person.settled();
}
