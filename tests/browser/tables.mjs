// Datasources that a test makes for itself, through the API, from files of its own.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stage } from "./shared.mjs";

export function writeInbox(path, content) {
  mkdirSync(dirname(`${stage.inbox}/${path}`), { recursive: true });
  writeFileSync(`${stage.inbox}/${path}`, content);
}

/** A refresh that no page has asked for, as a scheduled one is. */
export async function refresh({ api }, name) {
  let job = await api("POST", `/datasources/${encodeURIComponent(name)}/refresh`, {});
  while (!job.report) job = await sleep(30).then(() => api("GET", `/jobs/${job.id}`));
  return job.report;
}

/** Makes the datasource `name` over one CSV file, and gives a function that rewrites the file and refreshes. */
export async function addTable(person, name, text, settings = {}) {
  const path = `own/${name}.csv`;
  async function rewrite(content) {
    writeInbox(path, content);
    return refresh(person, name);
  }
  await person.api("POST", "/datasources", {
    name,
    settings: { connection: "Operations/inbox", path, settle_seconds: 0, ...settings },
  });
  await rewrite(text);
  return rewrite;
}
