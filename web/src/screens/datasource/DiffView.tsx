import { Equal } from "lucide-react";
import type { ReactNode } from "react";
import type { Diff, DiffRow, Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { placeOf } from "../../findings/wording";
import { capitalized, formatNumber } from "../../lib/format";
import { Badge, type Tone } from "../../ui/Badge";
import { Section } from "../../ui/Page";
import { Empty } from "../../ui/States";
import { Table } from "../../ui/Table";

const MOST_COLUMNS = 50;
const TONES: Record<string, Tone> = { added: "good", removed: "bad" };

const changeBadge = ({ change }: { change: string }) => (
  <Badge tone={TONES[change] ?? "warn"}>{capitalized(change)}</Badge>
);
const firstOf = (shown: number, total: number) =>
  shown < total ? `the first ${formatNumber(shown)} of ${formatNumber(total)}` : undefined;
const keyInWords = (key: Values) => Object.values(key).join(", ");

interface RowListProps {
  title: string;
  rows: DiffRow[];
  total: number;
  more: ReactNode;
}

function RowList({ title, rows, total, more }: RowListProps) {
  if (!rows[0]) return null;
  const names = Object.keys(rows[0].values).slice(0, MOST_COLUMNS);
  return (
    <Section title={title} note={firstOf(rows.length, total)}>
      <Table
        label={title}
        items={rows}
        columns={[
          { title: "Row", className: "muted", cell: ({ row }) => row || "" },
          ...names.map((name) => ({
            title: name,
            className: "capped",
            cell: ({ values }: DiffRow) => String(values[name] ?? ""),
          })),
        ]}
      />
      {rows.length < total && <div>{more}</div>}
    </Section>
  );
}

/** `more` stands under each list that is cut short. */
export function DiffView({ diff, more }: { diff: Diff; more: ReactNode }) {
  const { rows, cells, columns, files, findings } = diff;
  const counts = {
    "Rows added": rows.added,
    "Rows removed": rows.removed,
    "Rows changed": rows.changed,
    "Columns changed": columns.length,
  };
  if (Object.values(counts).every((count) => Number(count) === 0) && files.length + findings.length === 0) {
    return <Empty icon={Equal} title="These versions hold the same rows" />;
  }
  return (
    <div className="stack loose">
      <dl className="figures">
        {Object.entries(counts).map(([term, count]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{formatNumber(count)}</dd>
          </div>
        ))}
      </dl>
      <Findings findings={findings} />
      {columns.length > 0 && (
        <Section title="Columns">
          <Table
            label="Columns"
            items={columns}
            columns={[
              { title: "Column", className: "fill", cell: ({ column }) => column },
              {
                title: "Type",
                className: "muted",
                cell: ({ old_type, new_type }) => [old_type, new_type].filter(Boolean).join(" → "),
              },
              { title: "Change", className: "even", cell: changeBadge },
            ]}
          />
        </Section>
      )}
      {cells.length > 0 && (
        <Section title="Changed cells" note={firstOf(cells.length, diff.cells_changed)}>
          <Table
            label="Changed cells"
            items={cells}
            columns={[
              { title: "Key", className: "capped", cell: ({ key }) => keyInWords(key) },
              { title: "Column", className: "capped", cell: ({ column }) => column },
              { title: "Was", className: "capped bad", cell: (cell) => String(cell.old ?? "–") },
              { title: "Is", className: "capped good", cell: (cell) => String(cell.new ?? "–") },
              { title: "Where", className: "fill muted", cell: placeOf },
            ]}
          />
          {cells.length < diff.cells_changed && <div>{more}</div>}
        </Section>
      )}
      <RowList title="Added rows" rows={diff.added_rows} total={rows.added} more={more} />
      <RowList title="Removed rows" rows={diff.removed_rows} total={rows.removed} more={more} />
      {files.length > 0 && (
        <Section title="Files">
          <Table
            label="Files"
            short
            items={files}
            columns={[
              {
                title: "File",
                className: "fill",
                cell: ({ file, old_file }) => (old_file ? `${old_file} → ${file}` : file),
              },
              { title: "Change", className: "even", cell: changeBadge },
            ]}
          />
        </Section>
      )}
    </div>
  );
}
