// node tests/browser/screenshots.mjs FOLDER [PATTERN]: a picture of each screen, in both themes and at two widths.
import { administration, screensOf, tabsOf, visit } from "./screens.mjs";
import { openStage } from "./stage.mjs";

const TALLEST = 10_000;
const [folder, pattern = ""] = process.argv.slice(2);

/** How much of the open dialog, or else of the page, is below the window. Grids scroll by themselves. */
function hiddenHeight() {
  const parts = document.querySelector("dialog") ? "dialog, .dialog-body" : "html, .page, .page-body";
  return Math.max(...[...document.querySelectorAll(parts)].map((part) => part.scrollHeight - part.clientHeight));
}

/** The app scrolls within the window, so a picture of the whole page takes a window that is as tall. */
async function fitWindow(page, width) {
  for (let height = 900, hidden = 1; hidden > 0 && height < TALLEST; height += hidden) {
    await page.setViewportSize({ width, height });
    hidden = await page.evaluate(hiddenHeight);
  }
}

async function capture(person, screens) {
  for (const screen of screens.filter(([name]) => name.match(pattern))) {
    await visit(person, screen);
    for (const width of [390, 1440]) {
      await fitWindow(person.page, width);
      for (const colorScheme of ["dark", "light"]) {
        await person.page.emulateMedia({ colorScheme });
        await person.page.screenshot({ path: `${folder}/${screen[0]}.${width}.${colorScheme}.png` });
      }
    }
  }
  await person.close();
}

async function fillAdministration({ api }, name) {
  await api("POST", "/users", { name });
  await api("POST", "/groups", { name, members: ["ada", name] });
  await api("POST", "/grants", { folder: "Operations", capability: "EDIT", group: name });
  await api("POST", "/tokens", { name, user: name, expires: "90d" });
  await api("POST", "/channels", { name, settings: { type: "webhook", url: "http://127.0.0.1:9/unused" } });
}

const empty = await openStage("--empty");
await capture(await empty.newPage(), [["welcome", empty.setupLink]]);
const bare = [
  ["explore", "/"],
  ["new-datasource", "/new-datasource"],
  ["sql", "/sql"],
  ["unknown", "/datasources/gone"],
  ...administration,
];
await capture(
  await empty.adminPage(),
  bare.map(([name, address]) => [`empty-${name}`, address]),
);
await capture(await empty.newPage(), [["sign-in", "/"]]);
await empty.close();

const restored = await openStage("--restored", "--sso");
await capture(await restored.adminPage(), [["restored", "/"]]);
await capture(await restored.newPage(), [["sign-in-sso", "/"]]);
await restored.close();

const full = await openStage();
const ada = await full.adminPage();
await fillAdministration(ada, "Maria Antonietta della Rovere di Montefeltro (group controlling)");
await capture(ada, [
  ...screensOf(full),
  ...tabsOf("empty", "Sales/forecast"),
  ...tabsOf("long", full.longName),
  ...tabsOf("odd", `Samples/${full.markup}`),
]);
await full.close();
