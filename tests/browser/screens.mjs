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

const choose =
  (menu, item) =>
  async ({ button, menuItem }) => {
    await button(menu).click();
    await menuItem(item).click();
  };

export function screensOf({ longName, markup, uploads, inbox }) {
  const stock = pageOf("datasources", "Operations/stock_counts");
  const packs = "/datasources/Samples/packs";
  const upload = "/new-datasource?upload=true";
  const reading = "/new-datasource?connection=Operations/inbox";
  async function checkFiles({ field, button }) {
    await field("Path").fill("stock/*.xlsx");
    await button("Check files").click();
  }
  async function chooseFile({ field, cell }) {
    await field("File").setInputFiles(uploads.first);
    await cell("A1").waitFor();
  }
  async function choosePack({ page, field }) {
    await field("File").setInputFiles(`${inbox}/closing/2026-02/PL_UK01_2026-02.xlsx`);
    await field("Sheet").and(page.locator("select")).selectOption("CC20 Works");
  }
  async function discoverPacks({ field, button }) {
    await field("Path").fill("closing/2026-01");
    await field("Pattern").fill("*ES01*");
    await button("Discover").click();
  }
  /** After the steps `before`, opens the layout editor, selects a part of the sheet, and points at a value. */
  const layout = (selector, before) => async (person) => {
    const { page, button, see } = person;
    await before?.(person);
    await button("Layout…").first().click();
    await see("The totals agree");
    await page.locator(`.layout-sheet ${selector}`).click();
    await page.getByRole("grid", { name: "The table" }).getByRole("row").nth(3).getByRole("gridcell").last().hover();
  };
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
    ["folder-connection", "/connections/Operations/inbox"],
    ["google-connection", "/connections/Sales/targets"],
    ["long-connection", pageOf("connections", longName), click("Test connection")],
    ["new-datasource", "/new-datasource"],
    ["browse", reading, click("Browse")],
    ["preview", reading, checkFiles],
    ["discover", `/discover?connection=${encodeURIComponent(longName)}`, click("Discover")],
    ["discover-packs", "/discover?connection=Operations/inbox", discoverPacks],
    ["upload", upload, chooseFile],
    ["upload-sheets", upload, choosePack],
    ["layout", reading, layout('th:text-is("15")', ({ field }) => field("Path").fill("closing/*/*.xlsx"))],
    ["layout-upload", upload, layout('th:text-is("B")', choosePack)],
    ["layout-discover", "/discover?connection=Operations/inbox", layout('[title^="B3:"]', discoverPacks)],
    ["layout-settings", `${packs}?tab=settings`, layout('[title^="A9:"]')],
    ["packs-settings", `${packs}?tab=settings`],
    ["submissions", `${packs}?tab=submissions`],
    ["submission", `${packs}?tab=submissions`, click("UK01 2026-03: received")],
    ["origin", packs, showOrigin],
    ...tabsOf("stock", "Operations/stock_counts"),
    ["encoding", "/datasources/Sales/towns", click("Choose the encoding…")],
    ["filter", stock, click("Filter")],
    ["use", stock, click("Use this table")],
    ["download", stock, click("Download")],
    ["take-over", stock, choose("Datasource actions", "Take over")],
    ["run", `${stock}?tab=runs&run=3`],
    ["problems", "/datasources/Sales/returns?tab=problems"],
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
    ["edit-user", "/admin/users", choose("Actions for ada", "Edit")],
    ["new-group", "/admin/groups", click("New group")],
    ["new-token", "/admin/tokens", click("New token")],
  ];
}

export async function visit(person, [, address, steps]) {
  await person.page.goto(address);
  await person.settled();
  if (!steps) return;
  await steps(person);
  await person.settled();
}
