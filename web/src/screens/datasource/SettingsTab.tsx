import { SquareTerminal } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/client";
import { useConnections, useDeclarations } from "../../api/lists";
import { withQuery } from "../../lib/address";
import { useTyped } from "../../lib/useTyped";
import { SettingsForm } from "../../settings/SettingsForm";
import { settingsOfSource } from "../../settings/sources";
import { editBetween, labelOf, only, textAt, valuesOf } from "../../settings/values";
import { Button, LinkButton } from "../../ui/Button";
import { CheckField } from "../../ui/Field";
import { Findings } from "../../ui/Findings";
import { Form } from "../../ui/Form";
import { Section } from "../../ui/Page";
import { Problem } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { editDatasource, type TabProps } from "./edit";

function SettingsEditor({ datasource: { name, kind, settings: saved, columns, can } }: TabProps) {
  const declarations = useDeclarations();
  const connections = (useConnections().data ?? []).filter(
    (connection) => connection.readable && connection.can.includes("use"),
  );
  const all = [
    ...(kind === "import" ? only(declarations.datasource, ["connection"]) : []),
    ...settingsOfSource(declarations, kind !== "import" ? kind : saved.spreadsheet ? "google" : "files"),
  ];
  const settings = can.includes("edit_reading") ? all : only(all, ["description"]);
  const form = useTyped(saved);
  const [repoint, setRepoint] = useState(false);
  const edit = editBetween(valuesOf(settings, form.seen), valuesOf(settings, form.value));
  const isChanged = Object.keys(edit).length > 0;
  const moved = settings
    .filter((setting) => setting.source && setting.name in edit)
    .map((setting) => labelOf(setting.name));
  const save = useChange(
    () => editDatasource(name, form.seen, edit, { repoint: moved.length > 0 && repoint }),
    () => {
      form.discard();
      setRepoint(false);
      toast("Saved. It applies from the next refresh.");
    },
  );
  const choices = {
    connection: connections.map((connection) => connection.name),
    keys: columns.map((column) => column.name),
  };
  return (
    <Form onSubmit={save.mutate}>
      <SettingsForm
        settings={settings}
        common={["description", "connection", "path", "spreadsheet", "sheet", "tab", "header"]}
        values={form.value}
        onChange={form.set}
        choices={choices}
      />
      {moved.length > 0 && (
        <CheckField
          label="Point this datasource at another source"
          required
          help={`You changed ${moved.join(", ")}. The history is kept, and everything is read again.`}
          value={repoint}
          onChange={setRepoint}
        />
      )}
      <Problem error={save.error} />
      <Findings findings={save.data?.findings ?? []} />
      <div className="form-foot row">
        <Button type="submit" kind="primary" busy={save.isPending} disabled={!isChanged}>
          Save changes
        </Button>
        {isChanged && (
          <Button
            onClick={() => {
              form.discard();
              save.reset();
            }}
          >
            Discard
          </Button>
        )}
      </div>
    </Form>
  );
}

export function SettingsTab({ datasource }: TabProps) {
  const { name, kind, settings, can } = datasource;
  const editSql = can.includes("edit_reading") && (
    <LinkButton icon={SquareTerminal} href={withQuery("/sql", { flow: name })}>
      Edit the SQL
    </LinkButton>
  );
  return (
    <div className="beside">
      <div className="stack loose">
        {kind === "flow" && (
          <Section title="SQL" actions={editSql}>
            <pre>{textAt(settings, "sql")}</pre>
          </Section>
        )}
        <SettingsEditor datasource={datasource} />
      </div>
    </div>
  );
}
