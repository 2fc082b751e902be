// What must hold on any page.
import assert from "node:assert/strict";
import { screensOf, visit } from "./screens.mjs";
import { adminTest, stage } from "./shared.mjs";
import { fromWeb, pageOf } from "./stage.mjs";

/** What a phone's user could not read or reach. Tables, grids and graphs may scroll sideways within their frames. */
function crampedParts() {
  const isShown = (element) =>
    element.checkVisibility() && !element.closest(".table-frame, .grid, .sheet, .layout-sheet, .lineage, .skip");
  const isOutside = (element) => element.getBoundingClientRect().right > innerWidth + 1;
  const isSqueezed = (element) => {
    const { width } = element.getBoundingClientRect();
    return width < Math.min(100, 4 * element.innerText.length);
  };
  const all = (selector) => [...document.querySelectorAll(selector)].filter(isShown);
  return [...all("button, a, input, select, h1, p").filter(isOutside), ...all("h1, p").filter(isSqueezed)].map(
    (element) => element.outerHTML.slice(0, 120),
  );
}

// A flag, a command or a setting's name in YAML means nothing to someone who has only the browser.
const FOR_TERMINALS = /(^|\s)--[a-z]|\bsheaf [a-z]+|\b(key|certificate)_file\b/;

adminTest("Every screen passes axe-core in both themes, fits a phone, and names no flag", async (person) => {
  const { page } = person;
  await page.addInitScript({ path: fromWeb.resolve("axe-core/axe.min.js") });
  const found = [];
  async function examine(name) {
    for (const [colorScheme, width, runOnly] of [
      ["dark", 390, ["color-contrast", "scrollable-region-focusable", "link-name", "button-name"]],
      ["light", 1440],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      const { violations } = await page.evaluate(
        (runOnly) => axe.run({ runOnly, resultTypes: ["violations"] }),
        runOnly,
      );
      for (const { id, nodes } of violations) found.push(`${name}, ${colorScheme}: ${id} at ${nodes[0].html}`);
      for (const part of await page.evaluate(crampedParts)) found.push(`${name}, ${width} pixels: no room for ${part}`);
    }
    const text = await page.locator("body").textContent();
    if (FOR_TERMINALS.test(text)) found.push(`${name}: says ${text.substr(text.search(FOR_TERMINALS), 60)}`);
  }
  for (const screen of screensOf(stage)) {
    await visit(person, screen);
    await examine(screen[0]);
  }
  await page.context().clearCookies();
  await visit(person, ["", "/"]);
  await examine("sign-in");
  assert.deepEqual(found, []);
});

adminTest("No field's help speaks of the command line", async ({ api }) => {
  const { connection_types, channel_types, rules, sources, destination } = await api("GET", "/settings");
  const settings = [...connection_types, ...channel_types, ...rules, ...sources]
    .flatMap(({ settings, discovery = [] }) => [...settings, ...discovery])
    .concat(destination)
    .filter(({ shown }) => shown !== "apart");
  assert.ok(settings.length > 100);
  assert.deepEqual(
    settings.map(({ help }) => help).filter((help) => FOR_TERMINALS.test(help)),
    [],
  );
});

adminTest("Cells, file names and column names that hold HTML or script show as text", async (person) => {
  const { page, link, heading, cell, tab, button, field, settled } = person;
  const { markup, script } = stage;
  async function shows(...texts) {
    await settled();
    const shown = await page.getByRole("main").innerText();
    for (const text of texts) assert.ok(shown.includes(text), `${text} in ${shown}`);
    assert.equal(await page.locator("main :is(img, b, script)").count(), 0);
  }
  await page.goto("/");
  await link(markup).click();
  await heading(markup).waitFor();
  await cell(script).waitFor();
  await shows(`odd/${markup}.csv`, "9007199254740993");
  await page.getByRole("columnheader", { name: markup }).waitFor();
  await tab("Columns").click();
  await page.getByRole("cell", { name: markup, exact: true }).waitFor();
  await shows(script);
  await tab("Files").click();
  await shows(`odd/${markup}.csv`);

  await page.goto(pageOf("datasources", stage.longName));
  await page.getByRole("cell", { name: script }).waitFor();
  await shows(markup);

  await page.goto("/new-datasource?connection=Operations/inbox");
  await button("Browse").click();
  await button("odd").click();
  await page.getByRole("button", { name: markup }).click();
  await field("Name").fill("odd");
  await button("Preview").click();
  await cell(script).waitFor();
  await shows(markup, "9007199254740993");
});

adminTest("Reloading or going back keeps the search, the tab and a half-filled form", async (person) => {
  const { page, link, field, tab, region, heading } = person;
  await page.goto("/");
  await field("Search").fill("month-end");
  await link("stock_counts").click();
  await tab("Runs").click();
  await link("Refresh 2").click();
  await page.reload();
  await region("Files").getByText("stock/napoli.xlsx").waitFor();
  await page.goBack();
  await heading("Rows over time").waitFor();
  await page.goBack();
  await page.goBack();
  assert.equal(await field("Search").inputValue(), "month-end");
  await link("stock_counts").waitFor();
  assert.equal(await link("returns").count(), 0);

  await page.goto("/new-datasource?connection=Operations/inbox");
  await field("Path").fill("stock/*.xlsx");
  await page.reload();
  assert.equal(await field("Path").inputValue(), "stock/*.xlsx");
});

adminTest(
  "A page says so when the server does not answer, and recovers",
  async ({ page, tab, button, heading, see }) => {
    await page.goto("/datasources/Operations/stock_counts");
    await tab("Runs").waitFor();
    await page.route("**/runs?*", (route) => route.abort(), { times: 1 });
    await tab("Runs").click();
    await see("server did not answer");

    await button("Try again").click();
    await heading("Rows over time").waitFor();
  },
);
