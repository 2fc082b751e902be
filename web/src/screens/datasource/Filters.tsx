import { ListFilter, X } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import type { Datasource } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Options, SelectField, TextField } from "../../ui/Field";

const TESTS = {
  contains: "contains",
  equal: "is",
  not_equal: "is not",
  greater: "is more than",
  at_least: "is at least",
  less: "is less than",
  at_most: "is at most",
  empty: "is empty",
  not_empty: "is not empty",
};

interface Filter {
  column: string;
  is: keyof typeof TESTS;
  value?: string;
}

interface FiltersProps {
  datasource: Datasource;
  filters: Filter[];
  onChange: (filters: Filter[]) => void;
}

/** The filters that an address holds. One that was edited by hand may hold anything. */
export function parseFilters(text: string | null): Filter[] {
  try {
    return (JSON.parse(text ?? "[]") as Filter[]).map(({ column, is, value }) => ({
      column: String(column),
      is,
      value: value && String(value),
    }));
  } catch {
    return [];
  }
}

function FilterDialog({
  datasource: { name, columns },
  filters,
  onChange,
  onClose,
}: FiltersProps & { onClose: () => void }) {
  const [column, setColumn] = useState(columns[0]?.name ?? "");
  const [chosen, setChosen] = useState<Filter["is"]>();
  const [value, setValue] = useState("");
  const type = columns.find((item) => item.name === column)?.type;
  const is = chosen ?? (type === "text" ? "contains" : "equal");
  const takesValue = !is.endsWith("empty");
  const next = [...filters, { column, is, ...(takesValue && { value }) }];
  // Asking first keeps the dialog open if the value does not suit the column.
  const send = () =>
    api("get", "/datasources/{name}/rows", { path: { name }, query: { filters: JSON.stringify(next), limit: 1 } });
  return (
    <FormDialog title="Filter rows" action="Apply" send={send} onDone={() => onChange(next)} onClose={onClose}>
      <SelectField label="Column" value={column} onChange={setColumn}>
        <Options of={columns.map((item) => item.name)} />
      </SelectField>
      <SelectField label="Test" value={is} onChange={(test) => setChosen(test as Filter["is"])}>
        <Options of={Object.entries(TESTS)} />
      </SelectField>
      {takesValue && (
        <TextField
          label="Value"
          required
          placeholder={type?.match(/^(date|timestamp)/) ? "2026-03-31" : undefined}
          value={value}
          onChange={setValue}
        />
      )}
    </FormDialog>
  );
}

export function Filters(props: FiltersProps) {
  const { filters, onChange } = props;
  const [isAdding, setAdding] = useState(false);
  return (
    <>
      <Button icon={ListFilter} onClick={() => setAdding(true)}>
        Filter
      </Button>
      {filters.map(({ column, is, value }, index) => (
        <span key={index} className="chip">
          <span className="truncate">
            <strong>{column}</strong> {TESTS[is]} <strong>{value}</strong>
          </span>
          <IconButton
            icon={X}
            label={`Remove the filter on ${column}`}
            onClick={() => onChange(filters.toSpliced(index, 1))}
          />
        </span>
      ))}
      {isAdding && <FilterDialog {...props} onClose={() => setAdding(false)} />}
    </>
  );
}
