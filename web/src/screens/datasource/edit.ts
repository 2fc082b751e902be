import { api, datasourcePath, useChange } from "../../api/client";
import type { Change, Datasource, Values } from "../../api/types";
import { guarded } from "../../settings/values";
import { toast } from "../../ui/Toasts";

export interface TabProps {
  datasource: Datasource;
}

/** `seen` is the settings that the user started from. */
export const editDatasource = (
  name: string,
  seen: Values,
  edit: Values,
  options: { repoint?: boolean; take_over?: boolean } = {},
) => api<Change>("PATCH", datasourcePath(name), { body: { ...guarded(seen, edit), ...options } });

/** Saves an edit, and says so. */
export const useEdit = ({ name, settings }: Datasource, saved: string) =>
  useChange(
    (edit: Values) => editDatasource(name, settings, edit),
    () => toast(saved),
  );

/** The items of a setting that is a list. */
export const itemsOf = <Item = Values>({ settings }: Datasource, name: string) => (settings[name] ?? []) as Item[];
