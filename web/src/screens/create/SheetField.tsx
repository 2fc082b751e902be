import type { Setting } from "../../api/types";
import { capitalized } from "../../lib/format";
import { SelectField } from "../../ui/Field";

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
      {sheets.map(({ name, hidden }) => (
        <option key={name} value={name}>
          {hidden ? `${name} (hidden)` : name}
        </option>
      ))}
      {setting.options.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
      {!isOffered && <option>{field.value}</option>}
    </SelectField>
  );
}
