import { useState } from "react";
import { createOnce } from "../../api/create";
import { startRefresh } from "../../api/jobs";
import { useSelf } from "../../api/lists";
import type { Datasource } from "../../api/types";
import { datasourcePage, navigate, useParameters } from "../../lib/address";
import { inFolder, lastPart } from "../../lib/names";
import { FormDialog } from "../../ui/Dialog";
import { TextField } from "../../ui/Field";
import { useName } from "../../ui/NameFields";
import { editDatasource } from "../datasource/edit";

interface SaveProps {
  sql: string;
  onSaved: () => void;
  onClose: () => void;
}

async function startRun(name: string, onSaved: () => void) {
  await startRefresh(name);
  onSaved();
  navigate(datasourcePage(name));
}

export function NewFlowDialog({ sql, onSaved, onClose }: SaveProps) {
  const { name, fields } = useName("EDIT", inFolder(useParameters().get("folder") ?? "", ""));
  const [description, setDescription] = useState("");
  async function send() {
    await createOnce("/datasources", name, { sql, ...(description && { description }) });
    await startRun(name, onSaved);
  }
  return (
    <FormDialog title="Save as a flow" action="Create & run" send={send} onClose={onClose}>
      <p className="muted">
        A flow keeps the result as a table, and makes it again whenever a table that it reads changes. Anyone who can
        view its folder sees its rows.
      </p>
      {fields}
      <TextField label="Description" spellCheck value={description} onChange={setDescription} />
    </FormDialog>
  );
}

/** `seen` is the SQL that the user started from. */
export function ChangeFlowDialog({
  flow: { name, author },
  seen,
  sql,
  onSaved,
  onClose,
}: SaveProps & { flow: Datasource; seen: string }) {
  const takesOver = useSelf().name !== author;
  async function send() {
    await editDatasource(name, { sql: seen }, { sql }, { take_over: takesOver });
    await startRun(name, onSaved);
  }
  return (
    <FormDialog
      title={`Change ${lastPart(name)}?`}
      action={takesOver ? "Take over, save & run" : "Save & run"}
      send={send}
      onClose={onClose}
    >
      <p>
        It runs now with this SQL, as do the flows that read it.
        {takesOver && ` From then on it runs with your rights instead of those of ${author ?? "a removed user"}.`}
      </p>
    </FormDialog>
  );
}
