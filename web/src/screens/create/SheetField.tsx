import type { Setting } from "../../api/types";
import { capitalized } from "../../lib/format";
import { Options, SelectField } from "../../ui/Field";

interface SheetProps {
  setting: Setting;
  sheets: { name: string; hidden: boolean }[];
  value: string;
  onChange: (sheet: string) => void;
}

export function SheetField({ setting, sheets, ...field }: SheetProps) {
  const isOffered = ["", ...setting.options.map(({ value }) => value), ...sheets.map(({ name }) => name)].includes(
    field.value,
  );
  return (
    <SelectField label={setting.label} {...field}>
      <option value="">{capitalized(setting.default)}</option>
      <Options of={sheets.map(({ name, hidden }) => [name, hidden ? `${name} (hidden)` : name])} />
      <Options of={setting.options.map(({ value, label }) => [value, label])} />
      {!isOffered && <option>{field.value}</option>}
    </SelectField>
  );
}
