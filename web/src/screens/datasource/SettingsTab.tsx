import { SquareTerminal } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/changes";
import { useConnections, useDeclarations } from "../../api/lists";
import type { Values } from "../../api/types";
import { withQuery } from "../../lib/address";
import { useTyped } from "../../lib/useTyped";
import { fieldsOf, hasLayout, sourceNamed, sourcesOf } from "../../settings/declared";
import { SettingsForm } from "../../settings/SettingsForm";
import { editBetween, only, textAt, valuesOf } from "../../settings/values";
import { LinkButton } from "../../ui/Button";
import { CheckField } from "../../ui/Field";
import { Form, SaveChanges } from "../../ui/Form";
import { Section } from "../../ui/Page";
import { Problem } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { LayoutEditor } from "../layout/LayoutEditor";
import { EDIT_TAKES, editDatasource, type TabProps } from "./edit";

function SettingsEditor({ datasource: { name, source, settings: saved, columns, can } }: TabProps) {
  const declarations = useDeclarations();
  const connections = (useConnections().data ?? []).filter(
    (connection) =>
      sourcesOf(declarations, connection).some((other) => other.name === source) && connection.can.includes("use"),
  );
  const all = fieldsOf(sourceNamed(declarations, source)?.settings ?? []);
  const settings = can.includes("edit_reading") ? all : only(all, ["description"]);
  const form = useTyped(saved);
  const [repoint, setRepoint] = useState(false);
  const edit = editBetween(valuesOf(settings, form.seen), valuesOf(settings, form.value));
  const isChanged = Object.keys(edit).length > 0;
  const moved = settings.filter((setting) => setting.source && setting.name in edit).map((setting) => setting.label);
  const save = useChange(
    (changes: Values, { consent }) =>
      editDatasource(name, form.seen, changes, { repoint: moved.length > 0 && repoint, ...consent }),
    () => {
      form.discard();
      setRepoint(false);
      toast("Saved. It applies from the next refresh.");
    },
    EDIT_TAKES,
  );
  const picks = {
    connections: connections.map((connection) => connection.name),
    columns: columns.map((column) => column.name),
  };
  return (
    <Form onSubmit={() => save.mutate(edit)}>
      {hasLayout(settings) && can.includes("read_source") && (
        <LayoutEditor trial={{ name, existing: true, settings: {} }} values={form.value} onChange={form.set} />
      )}
      <SettingsForm
        settings={settings}
        wanted={["description"]}
        values={form.value}
        onChange={form.set}
        picks={picks}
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
      <div className="form-foot row">
        <SaveChanges form={form} save={save} isChanged={isChanged} />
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
