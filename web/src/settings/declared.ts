// Questions about the server's declarations. The app itself knows no type of connection and no kind of source.
import type { Connection, ConnectionType, Declarations, Setting, Source, Values } from "../api/types";
import { textAt } from "./values";

export const typeOf = ({ connection_types }: Declarations, type: string): ConnectionType | undefined =>
  connection_types.find(({ name }) => name === type);

export const sourceNamed = ({ sources }: Declarations, source: string | null | undefined): Source | undefined =>
  sources.find(({ name }) => name === source);

/** What datasources read through a connection, the usual one first. Nothing if it only takes deliveries. */
export const sourcesOf = (declarations: Declarations, { type }: Connection): Source[] =>
  (typeOf(declarations, type)?.sources ?? []).flatMap((name) => sourceNamed(declarations, name) ?? []);

/** Whether a source with these settings reads sheets, and so can have a layout. */
export const hasLayout = (settings: Setting[]) => settings.some(({ name }) => name === "unpivot");

/** Where a connection leads, in a few words. */
export const reachOf = (declarations: Declarations, { type, settings }: Connection) =>
  textAt(settings, typeOf(declarations, type)?.reaches ?? "").replace(/^https:\/\//, "");

/** The setting whose value is picked from one of these, such as the one that says where a source's rows are. */
export const settingThatPicks = (settings: Setting[], ...picks: Setting["picks"][]) =>
  settings.find((setting) => picks.includes(setting.picks));

/** Whether a form's values meet a condition such as "auth is user". No condition always holds. */
export function meets(condition: Setting["only_with"], settings: Setting[], values: Values): boolean {
  if (!condition) return true;
  const fallback = settings.find(({ name }) => name === condition.setting)?.default;
  return (textAt(values, condition.setting) || fallback) === condition.value;
}

/** The settings that a form with these values has a field for. */
export const fieldsOf = (settings: Setting[], values: Values = {}) =>
  settings.filter(({ shown, only_with }) => shown !== "apart" && meets(only_with, settings, values));

/** The value that Sheaf will take from the JSON text in another field, or else the one that it took before. */
export function takenValue({ name, taken_from }: Setting, values: Values): string {
  try {
    return taken_from ? textAt(JSON.parse(textAt(values, taken_from.setting)), taken_from.value) : "";
  } catch {
    return textAt(values, name);
  }
}

/** The label of every setting that any form has, by its name. */
export function labelsOf({ connection_types, channel_types, rules, sources, destination }: Declarations) {
  const all = [
    ...[...connection_types, ...channel_types, ...rules, ...sources].flatMap(({ settings }) => settings),
    ...sources.flatMap(({ discovery }) => discovery),
    ...destination,
  ];
  return new Map(all.map(({ name, label }) => [name, label]));
}
