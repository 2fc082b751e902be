import type { ConnectionType, Values } from "../../api/types";
import { Notice } from "../../findings/Findings";
import { takenValue } from "../../settings/declared";
import { SettingsForm } from "../../settings/SettingsForm";
import { Copyable } from "../../ui/Field";

interface FieldsProps {
  type: ConnectionType;
  values: Values;
  onChange: (values: Values) => void;
  secrets?: string[];
}

export function ConnectionFields({ type: { settings }, ...form }: FieldsProps) {
  const secrets = settings.filter(({ secret }) => secret).map(({ name }) => name);
  const taken = settings.filter((setting) => takenValue(setting, form.values));
  return (
    <>
      <SettingsForm {...form} settings={settings} wanted={secrets} />
      {taken.map((setting) => (
        <Notice key={setting.name} severity="notice">
          <div className="stack tight">
            <p>
              <strong>{setting.help}</strong>
            </p>
            <Copyable text={takenValue(setting, form.values)} label={`the ${setting.label.toLowerCase()}`} />
          </div>
        </Notice>
      ))}
    </>
  );
}
