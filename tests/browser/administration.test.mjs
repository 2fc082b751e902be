// The Administration screen.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { adminTest, stage } from "./shared.mjs";
import { openStage, PASSWORD } from "./stage.mjs";

/** Presses the open dialog's button, and waits until the dialog has gone. */
async function confirm({ page }, name) {
  const button = page.getByRole("dialog").getByRole("button", { name, exact: true });
  await button.click();
  await button.waitFor({ state: "detached" });
}

adminTest("A user gets a folder through a group, makes a token, and loses both; the audit log tells", async (ada) => {
  const { page, button, field, tab } = ada;
  const name = "<b>Bruno & #1?";
  await page.goto("/admin");
  await button("New user").click();
  await field("Name").fill(name);
  await field("Password").fill("a first password");
  await confirm(ada, "Create");
  await ada.act(name, "Reset password");
  await field("New password").fill(PASSWORD);
  await confirm(ada, "Reset");
  await tab("Groups").click();
  await button("New group").click();
  await field("Name").fill("Depot staff");
  await field(name).check();
  await confirm(ada, "Create");
  await tab("Grants").click();
  await button("New grant").click();
  await field("User or group").selectOption({ label: "Depot staff" });
  await field("Folder").selectOption("Operations");
  await confirm(ada, "Grant");

  const bruno = await stage.newPage();
  await bruno.api("POST", "/session", { name, password: PASSWORD });
  await bruno.page.goto("/admin");
  await bruno.button("New token").click();
  await bruno.field("Name").fill("Power BI");
  await confirm(bruno, "Create");
  const token = await bruno.page.getByText(/^sheaf_/).innerText();
  await confirm(bruno, "Done");
  assert.deepEqual(await bruno.page.locator(".tabs a").allInnerTexts(), ["API tokens"]);
  await bruno.close();
  const headers = { Authorization: `Bearer ${token}` };
  const reading = async () =>
    (await fetch(`${stage.address}/api/v1/datasources/stock_counts/rows`, { headers })).status;
  assert.equal(await reading(), 200);

  await ada.act("View on Operations for Depot staff", "Revoke");
  await confirm(ada, "Revoke");
  assert.equal(await reading(), 404);
  await tab("API tokens").click();
  await ada.act(`Power BI of ${name}`, "Revoke");
  await confirm(ada, "Revoke");
  assert.equal(await reading(), 401);

  await tab("Users").click();
  await ada.act("ada", "Edit");
  await field("Administrator").uncheck();
  await button("Save").click();
  await page.getByRole("alert").getByText("administrator").first().waitFor();
  await confirm(ada, "Cancel");
  await ada.act(name, "Delete");
  await confirm(ada, "Delete");

  await tab("Audit log").click();
  await field("Kind").selectOption("user");
  await field("Subject").fill(name);
  await field("Since").fill("2026-01-01");
  await page.reload();
  await ada.settled();
  const actions = await page.getByRole("cell", { name: /^\w+\.\w+$/ }).allInnerTexts();
  assert.deepEqual(actions, ["user.delete", "user.password", "user.create"]);
});

adminTest("A webhook channel is added and tested, and an email channel is changed", async (ada) => {
  const { page, button, field, api } = ada;
  const received = [];
  const hook = createServer(async (request, reply) => {
    received.push(await text(request));
    reply.end();
  });
  await once(hook.listen(0, "127.0.0.1").unref(), "listening");
  await page.goto("/admin/channels");
  await button("New channel").click();
  await field("Name").fill("Data team");
  await field("URL").fill(`http://127.0.0.1:${hook.address().port}/hook`);
  await confirm(ada, "Create");
  await ada.act("Data team", "Send a test");
  await confirm(ada, "Send");
  hook.close();
  assert.equal(received.length, 1);
  assert.match(received[0], /test/i);

  await button("New channel").click();
  await field("Name").fill("Mail");
  await field("Type").selectOption("email");
  await field("Host").fill("127.0.0.1");
  await field("From").fill("sheaf@acme.example");
  await field("To").fill("ida@acme.example");
  await confirm(ada, "Create");
  await ada.act("Mail", "Edit");
  await field("Port").fill("2525");
  await confirm(ada, "Save");
  const { settings } = (await api("GET", "/channels")).items.find(({ name }) => name === "Mail");
  assert.deepEqual(settings, { host: "127.0.0.1", port: 2525, from: "sheaf@acme.example", to: ["ida@acme.example"] });
  for (const name of ["Data team", "Mail"]) {
    await ada.act(name, "Delete");
    await confirm(ada, "Delete");
  }
});

test("After a restore, an administrator resumes schedules and deliveries from the banner", async (context) => {
  const restored = await openStage("--restored");
  context.after(() => restored.close());
  const ada = await restored.adminPage();
  await ada.page.goto("/");
  await ada.button("Resume…").click();
  await confirm(ada, "Resume");
  await ada.page.getByText("Restored from a backup.").waitFor({ state: "detached" });
  assert.equal((await ada.api("GET", "/restore")).waiting, false);
  await ada.close();
});

test("Single sign-on leads to the page that was asked for, with the groups that were mapped", async (context) => {
  const site = await openStage("--empty", "--sso");
  context.after(() => site.close());
  const ada = await site.adminPage();
  await ada.page.goto("/admin/groups");
  await ada.button("New group").click();
  await ada.field("Name").fill("Finance");
  await ada.field("Groups or roles in single sign-on").fill("sales; finance");
  await confirm(ada, "Create");

  const { page, button, api, close } = await site.newPage();
  await page.goto("/admin/tokens");
  await button("Sign in with single sign-on").click();
  await page.locator("[name=login]").fill("ida+finance");
  await page.locator("[name=password]").fill("any");
  await button("Sign-in").click();
  await button("Continue").click();
  await button("New token").waitFor();
  assert.deepEqual((await api("GET", "/me")).groups, ["Finance"]);
  await close();

  await ada.page.goto("/admin/audit?action=session");
  await ada.see("by single sign-on");
  const download = ada.page.waitForEvent("download");
  await ada.button("Download").click();
  await ada.menuItem("These entries as CSV").click();
  assert.match(await text(await (await download).createReadStream()), /,ida,session.create,/);
  await ada.close();
});
