// Settings between the form and the API.
import type { Setting, Values } from "../api/types";

export const textAt = (values: Values, name: string) => String(values[name] ?? "");

export const listOf = (value: unknown): unknown[] => [value ?? []].flat();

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

function changedEntries(before: Values, after: Values): string[] {
  return Object.keys({ ...before, ...after }).filter(
    (key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]),
  );
}

const entriesOf = (map: unknown, keys: string[]): Values =>
  Object.fromEntries(keys.map((key) => [key, (isMap(map) ? map[key] : undefined) ?? ""]));

/** Only what differs between `seen` and `form`: null takes a setting away, and an empty text a map's entry. */
export function editBetween(seen: Values, form: Values): Values {
  const wanted = filled(form);
  return Object.fromEntries(
    changedEntries(seen, wanted).map((name) => {
      const [before, after] = [seen[name] ?? {}, wanted[name] ?? {}];
      if (!isMap(before) || !isMap(after)) return [name, wanted[name] ?? null];
      return [name, entriesOf(after, changedEntries(before, after))];
    }),
  );
}

/** The values after an edit, as the server would apply it: a map's entries join those that are there. */
export function withEdit(values: Values, edit: Values): Values {
  const merged = Object.entries(edit).map(([name, value]) => {
    const held = values[name];
    return [name, isMap(held) && isMap(value) ? { ...held, ...value } : value];
  });
  return { ...values, ...Object.fromEntries(merged) };
}

/** An edit, with what the user saw of the same settings. The server refuses it if someone has changed those since. */
export function guarded(seen: Values, settings: Values) {
  const expected = Object.entries(settings).map(([name, value]) => [
    name,
    isMap(value) ? entriesOf(seen[name], Object.keys(value)) : (seen[name] ?? null),
  ]);
  return { settings, expected: Object.fromEntries(expected) as Values };
}

const asText = (value: unknown): unknown =>
  isMap(value)
    ? Object.entries(value).map(asText).toSorted()
    : Array.isArray(value)
      ? value.map(asText)
      : String(value).trim();

/** Whether `saved` has each of the `sent` values, but for those `unseen`. A form sends numbers as text. */
export const holdsAll = (saved: Values, sent: Values, unseen: string[] = []) =>
  Object.keys(sent).every(
    (name) => unseen.includes(name) || JSON.stringify(asText(saved[name])) === JSON.stringify(asText(sent[name])),
  );

/** A secret that is pasted often brings a space or a line's end with it. One that is typed is left as it is. */
export const withoutPastedSpace = (before: string, after: string) =>
  Math.abs(after.length - before.length) === 1 && (after.startsWith(before) || before.startsWith(after))
    ? after
    : after.trim();

export const only = (settings: Setting[], names: string[]) =>
  names.flatMap((name) => settings.filter((setting) => setting.name === name));

export const without = (settings: Setting[], names: string[]) => settings.filter(({ name }) => !names.includes(name));

/** Those of the values that belong to the settings. */
export const valuesOf = (settings: Setting[], values: Values): Values =>
  Object.fromEntries(settings.filter(({ name }) => name in values).map(({ name }) => [name, values[name]]));
