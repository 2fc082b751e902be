import { useQueries } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { FIXED, question } from "../../api/queries";
import type { Profile } from "../../api/types";
import { countOf, formatNumber } from "../../lib/format";
import { useTyped } from "../../lib/useTyped";
import { Button, IconButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { TextAreaField } from "../../ui/Field";
import { Problem } from "../../ui/States";
import { Table } from "../../ui/Table";
import { editDatasource, type TabProps } from "./edit";

const PAGE_COLUMNS = 50;

function Histogram({ profile: { bars } }: { profile: Profile }) {
  const most = Math.max(...bars.map(({ count }) => count));
  const words = bars.map(({ from, to, count }) =>
    count > 0 ? `${from === to ? from : `${from} to ${to}`}: ${countOf(count, "row")}` : "",
  );
  return (
    <div className="histogram" role="img" aria-label={words.filter(Boolean).join("; ") || "No values"}>
      {bars.map(({ count }, index) => (
        <span key={index} title={words[index]}>
          <span style={{ height: count > 0 ? 2 + (20 * count) / most : 0 }} />
        </span>
      ))}
    </div>
  );
}

/** Never rounded to none or all. */
function share(part: number, whole: number): string {
  const percent = (100 * part) / whole;
  if (part === 0) return "0%";
  return percent < 1 ? "<1%" : percent > 99 && part < whole ? ">99%" : `${Math.round(percent)}%`;
}

function DescriptionDialog({
  datasource,
  column,
  saved,
  onClose,
}: {
  datasource: string;
  column: string;
  saved: string;
  onClose: () => void;
}) {
  const { seen, value: text, set: setText } = useTyped(saved);
  return (
    <FormDialog
      title={column}
      action="Save"
      send={() =>
        editDatasource(
          datasource,
          { column_descriptions: { [column]: seen } },
          { column_descriptions: { [column]: text } },
        )
      }
      onClose={onClose}
    >
      <TextAreaField label="Description" value={text} onChange={setText} />
    </FormDialog>
  );
}

export function ColumnsTab({ datasource }: TabProps) {
  const { name, version, rows, columns, settings, can } = datasource;
  const [pageCount, setPageCount] = useState(1);
  const [described, setDescribed] = useState<string>();
  const pages = useQueries({
    queries: Array.from({ length: pageCount }, (_, page) =>
      question(
        "get",
        "/datasources/{name}/profile",
        { path: datasource, query: { offset: page * PAGE_COLUMNS, limit: PAGE_COLUMNS } },
        { ...FIXED, given: version },
      ),
    ),
  });
  const failed = pages.find(({ error }) => error);
  const descriptions = new Map(Object.entries((settings.column_descriptions ?? {}) as Record<string, string>));
  const shown = columns.slice(0, pageCount * PAGE_COLUMNS).map((column, index) => ({
    ...column,
    description: descriptions.get(column.name),
    profile: pages[Math.floor(index / PAGE_COLUMNS)]?.data?.items[index % PAGE_COLUMNS],
  }));
  return (
    <div className="stack">
      {failed && <Problem error={failed.error} retry={() => void failed.refetch()} />}
      <Table
        label="Columns"
        items={shown}
        columns={[
          {
            title: "Column",
            className: "fill",
            cell: (column) => (
              <>
                <div className="truncate" title={column.name}>
                  <strong>{column.name}</strong>
                </div>
                <div className="truncate muted small" title={column.description}>
                  {column.description}
                </div>
              </>
            ),
          },
          { title: "Type", className: "muted", cell: ({ type }) => type },
          {
            title: "Empty",
            className: "number",
            cell: ({ profile }) => (profile ? share(profile.nulls, rows ?? 0) : "…"),
          },
          {
            title: "Distinct",
            className: "number no-phone",
            cell: ({ profile }) => (profile ? formatNumber(profile.distinct) : "…"),
          },
          { title: "Least", className: "capped muted wide-only", cell: ({ profile }) => String(profile?.min ?? "") },
          { title: "Greatest", className: "capped muted wide-only", cell: ({ profile }) => String(profile?.max ?? "") },
          {
            title: "Spread",
            className: "even no-phone",
            cell: ({ profile }) => profile && <Histogram profile={profile} />,
          },
          can.includes("edit") && {
            title: "Describe",
            untitled: true,
            cell: (column) => (
              <IconButton icon={Pencil} label={`Describe ${column.name}`} onClick={() => setDescribed(column.name)} />
            ),
          },
        ]}
      />
      {shown.length < columns.length && (
        <div>
          <Button onClick={() => setPageCount(pageCount + 1)}>Show more ({columns.length - shown.length})</Button>
        </div>
      )}
      {described !== undefined && (
        <DescriptionDialog
          datasource={name}
          column={described}
          saved={descriptions.get(described) ?? ""}
          onClose={() => setDescribed(undefined)}
        />
      )}
    </div>
  );
}
