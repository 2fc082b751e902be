// Creating something so that the button can be pressed again after a network cut.
import { holdsAll } from "../settings/values";
import { api, ApiError } from "./client";
import type { Values } from "./types";

/** The requests to create something that were sent from this page, and either worked or got no reply. */
const sent = new Set<string>();

/** A refusal because of the name does not count if it is our own earlier request that took the name. */
export async function createOnce(list: "/datasources" | "/connections", name: string, settings: Values) {
  const request = JSON.stringify([list, name, settings]);
  try {
    await api("post", list, { body: { name, settings } });
    sent.add(request);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // A gateway's error says no more than silence about what the server did.
    if (error.status === 0 || error.status > 500) sent.add(request);
    if (error.findings[0]?.code !== "name_taken" || !sent.has(request)) throw error;
    const existing = await api("get", `${list}/{name}`, { path: { name } });
    const unseen = "secrets" in existing ? ["type", ...existing.secrets] : [];
    if (!holdsAll(existing.settings, settings, unseen)) throw error;
  }
}
