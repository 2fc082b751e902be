import { Check, ChevronRight, Copy, Search } from "lucide-react";
import { useId, useState, type ComponentProps, type ReactNode } from "react";
import { IconButton } from "./Button";

interface Labelled {
  label: string;
  help?: ReactNode;
}

type Controlled<Tag extends "input" | "select" | "textarea", Value = string> = Labelled &
  Omit<ComponentProps<Tag>, "value" | "onChange"> & { value: Value; onChange: (value: Value) => void };

/** A label and a line of help around any control. */
export function Field({
  label,
  help,
  children,
}: Labelled & { children: (link: { id: string; "aria-describedby"?: string }) => ReactNode }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": help ? `${id}-help` : undefined })}
      {help && (
        <p className="field-help" id={`${id}-help`}>
          {help}
        </p>
      )}
    </div>
  );
}

export function TextField({ label, help, onChange, ...rest }: Controlled<"input">) {
  return (
    <Field label={label} help={help}>
      {(link) => (
        <input
          className="input"
          autoComplete="off"
          spellCheck={false}
          {...link}
          {...rest}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

export function TextAreaField({ label, help, onChange, ...rest }: Controlled<"textarea">) {
  return (
    <Field label={label} help={help}>
      {(link) => (
        <textarea className="input" rows={3} {...link} {...rest} onChange={(event) => onChange(event.target.value)} />
      )}
    </Field>
  );
}

/** Each is a value and its label, or a text that is both. */
export function Options({ of }: { of: (string | [string | number, string])[] }) {
  return of.map((option) => {
    const [value, label] = typeof option === "string" ? [option, option] : option;
    return (
      <option key={value} value={value}>
        {label}
      </option>
    );
  });
}

/** Its children are the options. */
export function SelectField({ label, help, onChange, ...rest }: Controlled<"select">) {
  return (
    <Field label={label} help={help}>
      {(link) => <select className="input" {...link} {...rest} onChange={(event) => onChange(event.target.value)} />}
    </Field>
  );
}

export function CheckField({ label, help, value, onChange, ...rest }: Controlled<"input", boolean>) {
  return (
    <div className="field">
      <label className="check">
        <input type="checkbox" checked={value} {...rest} onChange={(event) => onChange(event.target.checked)} />
        <span className="truncate">{label}</span>
      </label>
      {help && <p className="field-help">{help}</p>}
    </div>
  );
}

export function SearchBox({ label, onChange, ...rest }: Omit<Controlled<"input">, "help">) {
  return (
    <div className="search">
      <Search />
      <input
        className="input"
        type="search"
        autoComplete="off"
        aria-label={label}
        placeholder={label}
        {...rest}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

/** Text to take elsewhere, such as an address or a token. */
export function Copyable({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  return (
    <div className="copy">
      <span className="mono grow">{text}</span>
      {/* Browsers offer the clipboard only over https and on localhost. */}
      {isSecureContext && (
        <IconButton
          icon={copied ? Check : Copy}
          label={`Copy ${label}`}
          onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true))}
          onBlur={() => setCopied(false)}
        />
      )}
    </div>
  );
}

export function Fold({ title, open, children }: { title: ReactNode; open?: boolean; children: ReactNode }) {
  const [startsOpen] = useState(open);
  return (
    <details className="fold" open={startsOpen}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
