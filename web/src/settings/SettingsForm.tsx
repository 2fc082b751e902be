// Forms made from the server's declarations: a new setting needs no change here.
import { Plus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useDeclarations } from "../api/lists";
import type { Setting, Values } from "../api/types";
import { Button, IconButton } from "../ui/Button";
import { CheckField, Fold, SelectField, TextAreaField, TextField } from "../ui/Field";
import { Prose } from "../ui/Findings";
import { isMap, labelOf, only, without } from "./values";

interface FormProps {
  settings: Setting[];
  values: Values;
  onChange: (values: Values) => void;
  /** The names of the secrets that are stored. Left empty, they stay. */
  secrets?: string[];
  /** For some settings, the values to choose among, such as a table's columns. */
  choices?: Record<string, string[]>;
}

interface FieldProps {
  setting: Setting;
  value: unknown;
  onChange: (value: unknown) => void;
}

// Texts of several lines.
const LONG_TEXTS = ["key", "certificate", "private_key", "sql"];

const listOf = (value: unknown): unknown[] => [value ?? []].flat();

function Group({ setting, children }: { setting: Setting; children: ReactNode }) {
  return (
    <fieldset className="field">
      <legend>{labelOf(setting.name)}</legend>
      {children}
      <p className="field-help">
        <Prose text={setting.help} />
      </p>
    </fieldset>
  );
}

function CheckList({ setting, value, onChange }: FieldProps) {
  const chosen = listOf(value).map(String);
  return (
    <Group setting={setting}>
      <div className="checks">
        {[...new Set([...setting.choices, ...chosen])].map((choice) => (
          <CheckField
            key={choice}
            label={choice}
            value={chosen.includes(choice)}
            onChange={(on) => onChange(on ? [...chosen, choice] : chosen.filter((item) => item !== choice))}
          />
        ))}
      </div>
    </Group>
  );
}

function MapField({ setting, value, onChange }: FieldProps) {
  // As pairs, since two names can be the same while one is being typed.
  const [pairs, setPairs] = useState(() =>
    Object.entries(value ?? {}).map(([name, text]) => [name, String(text)] as const),
  );
  const label = labelOf(setting.name);
  function change(next: typeof pairs) {
    setPairs(next);
    onChange(Object.fromEntries(next));
  }
  return (
    <Group setting={setting}>
      {pairs.map(([name, text], index) => (
        <div key={index} className="row">
          <input
            className="input"
            aria-label={`${label}: name ${index + 1}`}
            placeholder="Name"
            required
            value={name}
            onChange={(event) => change(pairs.with(index, [event.target.value, text]))}
          />
          <input
            className="input"
            aria-label={`${label}: value ${index + 1}`}
            placeholder="Value"
            required
            value={text}
            onChange={(event) => change(pairs.with(index, [name, event.target.value]))}
          />
          <IconButton
            icon={X}
            label={`Remove ${name || "this line"}`}
            onClick={() => change(pairs.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button icon={Plus} aria-label={`Add to ${label}`} onClick={() => change([...pairs, ["", ""]])}>
        Add
      </Button>
    </Group>
  );
}

function parseMap(text: string): Values | undefined {
  try {
    const parsed: unknown = JSON.parse(text.trim() || "{}");
    return isMap(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** A map of maps or lists, as JSON. Text that is no map is passed on as it is, so that saving names the mistake. */
function ObjectField({ setting, value, onChange }: FieldProps) {
  const [text, setText] = useState(() => (isMap(value) ? JSON.stringify(value) : String(value ?? "")));
  return (
    <TextAreaField
      label={labelOf(setting.name)}
      help={<Prose text={`${setting.help} Write it as JSON, with double quotes around each text.`} />}
      className="input mono"
      rows={2}
      spellCheck={false}
      value={text}
      onChange={(typed) => {
        setText(typed);
        onChange(parseMap(typed) ?? typed);
      }}
    />
  );
}

const plainText = (name: string, required = false): Setting => ({
  name,
  required,
  type: "text",
  help: "",
  default: "",
  choices: [],
  secret: false,
  guards_secret: false,
  source: false,
});

function ItemsField({ setting, value, onChange }: FieldProps) {
  const { reading } = useDeclarations();
  const isOverrides = setting.name === "overrides";
  const settings = isOverrides
    ? [plainText("path", true), ...without(reading, ["overrides", "accept_findings"])]
    : [plainText("code", true), plainText("file"), plainText("column")];
  const items = listOf(value).map((item) => (typeof item === "string" ? { code: item } : (item as Values)));
  return (
    <Group setting={setting}>
      {items.map((item, index) => (
        <div key={`${index} of ${items.length}`} className="item-card">
          <div className="form grow">
            <SettingsForm
              settings={settings}
              common={isOverrides ? ["sheet", "header"] : ["file", "column"]}
              values={item}
              onChange={(next) => onChange(items.with(index, next))}
            />
          </div>
          <IconButton icon={X} label="Remove" onClick={() => onChange(items.toSpliced(index, 1))} />
        </div>
      ))}
      <Button icon={Plus} aria-label={`Add to ${labelOf(setting.name)}`} onClick={() => onChange([...items, {}])}>
        Add
      </Button>
    </Group>
  );
}

function SettingField({ isStored, ...props }: FieldProps & { isStored: boolean }) {
  const { setting, value, onChange } = props;
  const text = String(value ?? "");
  const shared = {
    label: labelOf(setting.name),
    help: setting.help && <Prose text={setting.help} />,
    required: setting.required && !isStored,
  };
  // After a semicolon comes the command line's default.
  const placeholder = isStored ? "Stored. Leave it empty to keep it." : setting.default.replace(/;.*sheaf read.*/, "");

  if (setting.type === "boolean")
    return <CheckField {...shared} value={(text || setting.default) === "true"} onChange={onChange} />;
  if (setting.type === "text_map") return <MapField {...props} />;
  if (setting.type === "object") return <ObjectField {...props} />;
  if (setting.type === "object_list") return <ItemsField {...props} />;
  if (setting.type === "text_list" || setting.type === "name_list") {
    if (setting.choices.length > 0) return <CheckList {...props} />;
    return (
      <TextAreaField
        {...shared}
        rows={2}
        placeholder="One on each line"
        value={listOf(value).join("\n")}
        onChange={(lines) => onChange(lines.split("\n"))}
      />
    );
  }
  if (setting.choices.length > 0) {
    const hasDefault = setting.choices.includes(setting.default);
    return (
      <SelectField {...shared} value={text || (hasDefault ? setting.default : "")} onChange={onChange}>
        {!hasDefault && <option value="">{setting.default}</option>}
        {[...new Set([...setting.choices, text])].filter(Boolean).map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </SelectField>
    );
  }
  if (LONG_TEXTS.includes(setting.name)) {
    return (
      <TextAreaField
        {...shared}
        className="input mono"
        rows={5}
        spellCheck={false}
        autoComplete="off"
        placeholder={placeholder}
        value={text}
        onChange={onChange}
      />
    );
  }
  const kind =
    setting.type === "integer"
      ? { type: "number", min: setting.least, max: setting.most }
      : setting.secret && { type: "password", autoComplete: "new-password" };
  return <TextField {...shared} {...kind} placeholder={placeholder} value={text} onChange={onChange} />;
}

export function SettingFields({ settings, values, onChange, secrets = [], choices = {} }: FormProps) {
  return settings.map((setting) => (
    <SettingField
      key={setting.name}
      setting={{ ...setting, choices: choices[setting.name] ?? setting.choices }}
      isStored={secrets.includes(setting.name)}
      value={values[setting.name]}
      onChange={(value) => onChange({ ...values, [setting.name]: value })}
    />
  ));
}

/** Shows the settings that are `common`, required or already set, and folds the rest away. */
export function SettingsForm({ common = [], settings, ...form }: FormProps & { common?: string[] }) {
  const [setAtFirst] = useState(() => Object.keys(form.values));
  const namesOf = (test: (setting: Setting) => boolean) => settings.filter(test).map(({ name }) => name);
  const shown = [
    ...new Set([
      ...namesOf(({ required }) => required),
      ...common,
      ...namesOf(({ name }) => setAtFirst.includes(name)),
    ]),
  ];
  const rare = without(settings, shown);
  return (
    <>
      <SettingFields {...form} settings={only(settings, shown)} />
      {rare.length > 0 && (
        <Fold title="More settings">
          <SettingFields {...form} settings={rare} />
        </Fold>
      )}
    </>
  );
}
