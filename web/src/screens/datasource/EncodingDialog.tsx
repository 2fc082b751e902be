import { useState } from "react";
import { api } from "../../api/client";
import { useDeclarations } from "../../api/lists";
import type { Finding, Fix, Values } from "../../api/types";
import { textAt } from "../../settings/values";
import { FormDialog } from "../../ui/Dialog";
import { Options, SelectField } from "../../ui/Field";
import type { TabProps } from "./edit";
import { SourceCells } from "./SourceCells";

export const encodingFixOf = ({ fixes = [] }: Finding) => fixes.find(({ settings }) => "encoding" in settings);

interface EncodingProps extends TabProps {
  finding: Finding;
  fix: Fix;
  /** Gets the edit that sets the chosen encoding. */
  apply: (edit: Values) => Promise<unknown>;
  onClose: () => void;
}

/** Shows a file's text in one encoding after another, until it reads right. */
export function EncodingDialog({ datasource, finding, fix, apply, onClose }: EncodingProps) {
  const likeliest = textAt(fix.settings, "encoding");
  const [encoding, setEncoding] = useState(likeliest);
  const options = useDeclarations().reading.find(({ name }) => name === "encoding")?.options ?? [];
  async function send() {
    // The server knows whether it takes a setting for the whole table, or for this file alone.
    const body = { finding: { ...finding, fixes: [{ ...fix, settings: { encoding } }] } };
    const { fixes } = await api("post", "/datasources/{name}/fixes", { path: datasource, body });
    await apply(fixes[0]?.settings ?? {});
  }
  return (
    <FormDialog title="Choose the encoding" size="wide" action="Use it and refresh" send={send} onClose={onClose}>
      <SelectField
        label="Encoding"
        help="Choose the one in which the accents look right."
        value={encoding}
        onChange={setEncoding}
      >
        {options.every(({ value }) => value !== likeliest) && <option>{likeliest}</option>}
        <Options of={options.map(({ value, label }) => [value, `${label} (${value})`])} />
      </SelectField>
      <SourceCells datasource={datasource} place={finding} encoding={encoding} />
    </FormDialog>
  );
}
