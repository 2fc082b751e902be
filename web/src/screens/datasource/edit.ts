import { useChange, type Consent } from "../../api/changes";
import { api } from "../../api/client";
import type { Datasource, Values } from "../../api/types";
import { guarded } from "../../settings/values";
import { toast } from "../../ui/Toasts";

export interface TabProps {
  datasource: Datasource;
}

/** What an edit can be sent again with, after a refusal. */
export const EDIT_TAKES: (keyof Consent)[] = ["repoint", "take_over"];

/** `seen` is the settings that the user started from. */
export const editDatasource = (name: string, seen: Values, edit: Values, { repoint, take_over }: Consent = {}) =>
  api("patch", "/datasources/{name}", { path: { name }, body: { ...guarded(seen, edit), repoint, take_over } });

export const takeOver = (name: string) => editDatasource(name, {}, {}, { take_over: true });

/** Saves an edit, and says so. */
export const useEdit = ({ name, settings }: Datasource, saved: string) =>
  useChange(
    (edit: Values, { consent }) => editDatasource(name, settings, edit, consent),
    () => toast(saved),
    EDIT_TAKES,
  );

/** The items of a setting that is a list. */
export const itemsOf = <Item = Values>({ settings }: Datasource, name: string) => (settings[name] ?? []) as Item[];
