// Settings between the form and the API.
import type { Setting, Values } from "../api/types";
import { capitalized } from "../lib/format";

const WORDS: Record<string, string> = {
  id: "ID",
  url: "URL",
  sql: "SQL",
  smtp: "SMTP",
  tls: "TLS",
  sslmode: "SSL mode",
  auth: "sign in with",
};

/** "tenant_id" is labelled "Tenant ID", so that a finding's remedy leads to its field. */
export const labelOf = (name: string) =>
  capitalized(
    name
      .split("_")
      .map((word) => WORDS[word] ?? word)
      .join(" "),
  );

export const textAt = (values: Values, name: string) => String(values[name] ?? "");

export const isMap = (value: unknown): value is Values =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const isBlank = (value: unknown) =>
  value === undefined ||
  value === null ||
  value === "" ||
  (typeof value === "object" && Object.keys(value).length === 0);

function tidy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(tidy).filter((item) => !isBlank(item));
  return isMap(value) ? filled(value) : value;
}

/** Without the fields and lines that were left empty. */
export function filled(values: Values): Values {
  const entries = Object.entries(values).map(([name, value]) => [name, tidy(value)] as const);
  return Object.fromEntries(entries.filter(([name, value]) => name !== "" && !isBlank(value)));
}

/** The edit that turns `saved` into `form`: null takes a setting away, and an empty text a map's entry. */
export function editBetween(saved: Values, form: Values): Values {
  const wanted = filled(form);
  const names = Object.keys({ ...saved, ...wanted }).filter(
    (name) => JSON.stringify(saved[name]) !== JSON.stringify(wanted[name]),
  );
  return Object.fromEntries(
    names.map((name) => {
      const [before, after] = [saved[name], wanted[name] ?? null];
      if (!isMap(before) || !isMap(after)) return [name, after];
      return [name, { ...Object.fromEntries(Object.keys(before).map((key) => [key, ""])), ...after }];
    }),
  );
}

export const only = (settings: Setting[], names: string[]) =>
  names.flatMap((name) => settings.filter((setting) => setting.name === name));

export const without = (settings: Setting[], names: string[]) => settings.filter(({ name }) => !names.includes(name));

/** Those of the values that belong to the settings. */
export const valuesOf = (settings: Setting[], values: Values): Values =>
  Object.fromEntries(settings.filter(({ name }) => name in values).map(({ name }) => [name, values[name]]));
