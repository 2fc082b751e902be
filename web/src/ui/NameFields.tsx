import { useState } from "react";
import { useFoldersWith } from "../api/lists";
import type { Capability } from "../api/types";
import { folderOf, inFolder, lastPart } from "../lib/names";
import { Options, SelectField, TextField } from "./Field";

/** The name and folder of something new or moved. The folders on offer are those where the user has `capability`. */
export function useName(capability: Capability, initial: string, suggestion = "") {
  const folders = useFoldersWith(capability);
  const [typed, setTyped] = useState(lastPart(initial) || undefined);
  const [chosen, setFolder] = useState(folderOf(initial));
  const folder = folders.includes(chosen) ? chosen : (folders[0] ?? "");
  const last = typed ?? suggestion;
  return {
    name: inFolder(folder, last.trim()),
    folder,
    fields: (
      <div className="fields">
        <TextField label="Name" required value={last} onChange={setTyped} />
        <FolderField folders={folders} value={folder} onChange={setFolder} />
      </div>
    ),
  };
}

export function FolderField({
  folders,
  ...field
}: {
  folders: string[];
  value: string;
  onChange: (folder: string) => void;
}) {
  return (
    <SelectField label="Folder" {...field}>
      <Options of={folders.map((name) => [name, name || "Top level"])} />
    </SelectField>
  );
}
