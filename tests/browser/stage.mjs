// Starts stage.py and Chromium, and gives pages that fail on a script error, a blocked load or a pop-up.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const TESTS = `${import.meta.dirname}/..`;
export const PASSWORD = "correct horse battery";
export const fromWeb = createRequire(`${TESTS}/../web/package.json`);

/** Shorter ways to find things by what a person sees. */
function onPage(page) {
  const exactly = (role) => (name) => page.getByRole(role, { name, exact: true });
  return {
    page,
    button: exactly("button"),
    link: exactly("link"),
    heading: exactly("heading"),
    region: exactly("region"),
    menuItem: exactly("menuitem"),
    cell: (name) => page.getByRole("gridcell", { name, exact: true }).first(),
    field: (label) => page.getByLabel(label, { exact: true }).and(page.locator("input, select, textarea")),
    tab: (name) => page.getByRole("navigation", { name: "Sections" }).getByRole("link", { name, exact: true }),
    tile: (name) =>
      page
        .getByRole("main")
        .getByRole("link")
        .filter({ has: exactly("heading")(name) }),
    sqlEditor: exactly("textbox")("SQL"),
    async act(subject, action) {
      await exactly("button")(`Actions for ${subject}`).click();
      await exactly("menuitem")(action).click();
    },
    see: (text) => page.getByText(text).first().waitFor(),
  };
}

/** Gives the browser the app from a folder, so that a change to it can be tried without linking the program again. */
function serveFrom(page, address, folder) {
  const isOfApp = ({ origin, pathname }) => origin === address && !pathname.startsWith("/api/");
  return page.route(isOfApp, (route) => {
    const { pathname } = new URL(route.request().url());
    const path = folder + (pathname.startsWith("/assets/") ? pathname : "/index.html");
    // A redirect is not routed, so the page that it leads to is the program's own, and asks for the program's assets.
    return existsSync(path) ? route.fulfill({ path }) : route.continue();
  });
}

export async function openStage(...flags) {
  const python = spawn("python", [`${import.meta.dirname}/stage.py`, ...flags], {
    env: { ...process.env, PYTHONPATH: `${TESTS}:${TESTS}/e2e/support` },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(python, "exit");
  const lines = createInterface(python.stdout)[Symbol.asyncIterator]();
  const { value: line } = await lines.next();
  assert.ok(line, "stage.py did not start");
  const facts = JSON.parse(line);
  const browser = await fromWeb("playwright-core").chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    ],
  });

  async function newPage(options = {}) {
    const page = await browser.newPage({
      baseURL: facts.address,
      viewport: { width: 1440, height: 900 },
      reducedMotion: "reduce",
      ...options,
    });
    page.setDefaultTimeout(Number(process.env.STEP_TIMEOUT_MS ?? 60_000));
    if (process.env.WEB_DIST) await serveFrom(page, facts.address, process.env.WEB_DIST);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.stack));
    page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
    page.on("dialog", (dialog) => faults.push(`a pop-up: ${dialog.message()}`) && dialog.dismiss());
    async function api(method, path, data) {
      const reply = await page.request.fetch(`/api/v1${path}`, { method, data });
      assert.ok(reply.ok(), await reply.text());
      return reply.status() === 204 ? undefined : reply.json();
    }
    async function close() {
      await page.close();
      assert.deepEqual(faults, []);
    }
    const waiting = new Set();
    page.on("request", (request) => waiting.add(request));
    for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => waiting.delete(request));
    page.on("domcontentloaded", () => waiting.clear());
    /** Waits until the page has all that it asked for, and has drawn it. */
    async function settled() {
      do {
        await page.locator("main").waitFor();
        await page.locator(".loading, .spin, .waiting").first().waitFor({ state: "detached" });
        await page.waitForTimeout(100);
      } while (waiting.size > 0);
    }
    return { ...onPage(page), api, settled, close };
  }

  let storageState;
  return {
    ...facts,
    newPage,
    async shareSpreadsheet() {
      python.stdin.write("\n");
      await lines.next();
    },
    /** A page of the administrator ada. The first call creates her, through the link that the server printed. */
    async adminPage(options) {
      if (!storageState) {
        const { page, field, button, heading, close } = await newPage();
        await page.goto(facts.setupLink);
        await field("Name").fill("ada");
        await field("Password").fill(PASSWORD);
        await button("Create administrator").click();
        await heading("Explore").waitFor();
        storageState = await page.context().storageState();
        await close();
      }
      return newPage({ storageState, ...options });
    },
    async close() {
      await browser.close();
      python.stdin.end();
      assert.deepEqual(await exit, [0, null]);
    },
  };
}

export const pageOf = (kind, name) => `/${kind}/${name.split("/").map(encodeURIComponent).join("/")}`;
