import { useState } from "react";
import { api } from "../../api/client";
import { useDatasources, useDeclarations } from "../../api/lists";
import type { Values } from "../../api/types";
import { SettingFields } from "../../settings/SettingsForm";
import { filled, textAt, valuesOf, without } from "../../settings/values";
import { FormDialog } from "../../ui/Dialog";
import { Options, SelectField } from "../../ui/Field";
import type { TabProps } from "./edit";

interface RuleProps extends TabProps {
  /** None for a new one. */
  rule?: Values;
  onDone: (rule: Values) => void;
  onClose: () => void;
}

export function RuleDialog({ datasource: { name, version, columns }, rule, onDone, onClose }: RuleProps) {
  const { rules } = useDeclarations();
  const [values, setValues] = useState<Values>(rule ?? { rule: "not_null" });
  const settings = rules.find((kind) => kind.name === values.rule)?.settings ?? [];
  const result = filled(valuesOf(settings, values));
  const picks = {
    columns: columns.map((column) => column.name),
    datasources: (useDatasources().data ?? []).map((other) => other.name),
  };
  // Checking it says at once if it cannot be meant.
  const send = async () =>
    version && api("post", "/datasources/{name}/contract/check", { path: { name }, body: { rules: [result] } });
  return (
    <FormDialog
      title={rule ? "Edit rule" : "Add a rule"}
      action={rule ? "Done" : "Add"}
      send={send}
      onDone={() => onDone(result)}
      onClose={onClose}
    >
      <SelectField
        label="Rule"
        value={textAt(values, "rule")}
        onChange={(kind) => setValues({ ...values, rule: kind })}
      >
        <Options of={rules.map((kind) => [kind.name, kind.title])} />
      </SelectField>
      <SettingFields settings={without(settings, ["rule"])} values={values} onChange={setValues} picks={picks} />
    </FormDialog>
  );
}
