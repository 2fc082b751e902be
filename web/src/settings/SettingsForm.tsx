// Forms made from the server's declarations: a new setting needs no change here.
import { Plus, X } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
import type { Setting, Values } from "../api/types";
import { Prose } from "../findings/Findings";
import { Button, IconButton } from "../ui/Button";
import { CheckField, Fold, SelectField, TextAreaField, TextField } from "../ui/Field";
import { fieldsOf } from "./declared";
import { filled, isMap, listOf, withoutPastedSpace } from "./values";

interface FormProps {
  settings: Setting[];
  values: Values;
  onChange: (values: Values) => void;
  /** The names of the secrets that are stored. Left empty, they stay. */
  secrets?: string[];
  /** The values on offer to the settings that pick one, such as a table's columns. */
  picks?: Partial<Record<Setting["picks"], string[]>>;
}

interface FieldProps {
  setting: Setting;
  value: unknown;
  onChange: (value: unknown) => void;
}

function Group({ setting, children }: { setting: Setting; children: ReactNode }) {
  return (
    <fieldset className="field">
      <legend>{setting.label}</legend>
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

const pairsOf = (map: unknown) => Object.entries(map ?? {}).map(([name, text]) => [name, String(text)] as const);

function MapField({ setting, value, onChange }: FieldProps) {
  // As pairs, since two names can be the same while one is being typed.
  const [typed, setPairs] = useState(() => pairsOf(value));
  // The value also changes from outside, as when the form is discarded or a fix is applied.
  const pairs =
    JSON.stringify(pairsOf(Object.fromEntries(typed))) === JSON.stringify(pairsOf(value)) ? typed : pairsOf(value);
  const { label } = setting;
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
  const given = isMap(value) ? JSON.stringify(value) : String(value ?? "");
  const [typed, setText] = useState(given);
  const text = JSON.stringify(parseMap(typed)) === given ? typed : given;
  return (
    <TextAreaField
      label={setting.label}
      help={<Prose text={`${setting.help} Write it as JSON, with double quotes around each text.`} />}
      className="input mono"
      rows={2}
      spellCheck={false}
      value={text}
      onChange={(next) => {
        setText(next);
        onChange(parseMap(next) ?? next);
      }}
    />
  );
}

function ItemsField({ setting, value, onChange }: FieldProps) {
  const settings = setting.items ?? [];
  // An item that is only a text stands for its first setting.
  const items = listOf(value).map((item) => (isMap(item) ? item : { [settings[0]?.name ?? ""]: item }));
  return (
    <Group setting={setting}>
      {items.map((item, index) => (
        <div key={`${index} of ${items.length}`} className="item-card">
          <div className="form grow">
            <SettingsForm settings={settings} values={item} onChange={(next) => onChange(items.with(index, next))} />
          </div>
          <IconButton icon={X} label="Remove" onClick={() => onChange(items.toSpliced(index, 1))} />
        </div>
      ))}
      <Button icon={Plus} aria-label={`Add to ${setting.label}`} onClick={() => onChange([...items, {}])}>
        Add
      </Button>
    </Group>
  );
}

function SettingField({ isStored, ...props }: FieldProps & { isStored: boolean }) {
  const { setting, value, onChange } = props;
  const listId = useId();
  const text = String(value ?? "");
  const shared = {
    label: setting.label,
    help: setting.help && <Prose text={setting.help} />,
    required: setting.required && !isStored,
  };
  const placeholder = isStored ? "Stored. Leave it empty to keep it." : setting.default;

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
          <option key={choice} value={choice}>
            {setting.options.find((option) => option.value === choice)?.label ?? choice}
          </option>
        ))}
      </SelectField>
    );
  }
  if (setting.multiline) {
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
  if (setting.secret) {
    return (
      <TextField
        {...shared}
        type="password"
        autoComplete="new-password"
        placeholder={placeholder}
        value={text}
        onChange={(next) => onChange(withoutPastedSpace(text, next))}
      />
    );
  }
  const kind = setting.type === "integer" && { type: "number", min: setting.least, max: setting.most };
  const list = setting.options.length > 0 ? listId : undefined;
  return (
    <>
      <TextField {...shared} {...kind} list={list} placeholder={placeholder} value={text} onChange={onChange} />
      {list && (
        <datalist id={list}>
          {setting.options.map((option) => (
            <option key={option.value} {...option} />
          ))}
        </datalist>
      )}
    </>
  );
}

/** A field for each of the settings. */
export function SettingFields({ settings, values, onChange, secrets = [], picks = {} }: FormProps) {
  return settings.map((setting) => (
    <SettingField
      key={setting.name}
      setting={{ ...setting, choices: picks[setting.picks] ?? setting.choices }}
      isStored={secrets.includes(setting.name)}
      value={values[setting.name]}
      onChange={(value) => onChange({ ...values, [setting.name]: value })}
    />
  ));
}

/** Shows the settings that are usual, required, already set or `wanted`, and folds the rest away. */
export function SettingsForm({ wanted = [], settings, ...form }: FormProps & { wanted?: string[] }) {
  // A field stays where it is while the user types in it.
  const [setAtFirst] = useState(() => Object.keys(form.values));
  const fields = fieldsOf(settings, form.values);
  const isUsual = ({ name, shown, required }: Setting) => shown === "always" || required || wanted.includes(name);
  const rare = fields.filter((setting) => !isUsual(setting) && !setAtFirst.includes(setting.name));
  const others = fields.filter((setting) => !isUsual(setting) && !rare.includes(setting));
  const hidden = rare.filter(({ name }) => name in filled(form.values)).map(({ label }) => label);
  return (
    <>
      <SettingFields {...form} settings={[...fields.filter(isUsual), ...others]} />
      {rare.length > 0 && (
        <Fold title={hidden.length > 0 ? `More settings (set: ${hidden.join(", ")})` : "More settings"}>
          <SettingFields {...form} settings={rare} />
        </Fold>
      )}
    </>
  );
}
