import { Eye } from "lucide-react";
import type { Preview, Value } from "../../api/types";
import { Findings, Notice, Prose } from "../../findings/Findings";
import { countOf, formatBytes, formatNumber } from "../../lib/format";
import { Spinner } from "../../ui/Button";
import { Fold } from "../../ui/Field";
import { FramedGrid } from "../../ui/grid/FramedGrid";
import { Section } from "../../ui/Page";
import { Empty, Problem } from "../../ui/States";
import { Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { FormFixes, type FixTarget } from "./FormFixes";
import type { usePreview } from "./usePreview";

const MOST_FILES = 200;

function Result({ preview }: { preview: Preview }) {
  const { expansions, files, files_read, columns, first_rows } = preview;
  const sampled = files_read < files.length ? `, from the first ${files_read} files` : "";
  return (
    <>
      {files.length > 0 && (
        <Section
          title="Files"
          note={
            files.length > MOST_FILES
              ? `the first ${MOST_FILES} of ${formatNumber(files.length)}`
              : formatNumber(files.length)
          }
        >
          <Table
            label="Files"
            short
            items={files.slice(0, MOST_FILES)}
            columns={[
              { title: "File", className: "fill", cell: ({ path }) => path },
              { title: "Size", className: "number muted", cell: ({ size }) => formatBytes(size) },
              { title: "Modified", className: "muted", cell: ({ modified_at }) => <Time at={modified_at} /> },
            ]}
          />
        </Section>
      )}
      {expansions.length > 1 && (
        <Fold title={`The path stands for ${countOf(expansions.length, "path")}`} open>
          <Table
            label="Paths"
            short
            items={expansions}
            columns={[{ title: "Path", className: "fill", cell: (path) => path }]}
          />
        </Fold>
      )}
      {columns.length > 0 && (
        <Section title="First rows" note={countOf(columns.length, "column") + sampled}>
          <FramedGrid
            label="First rows"
            columns={columns}
            rows={first_rows.map((row) => columns.map(({ name }) => row[name] as Value))}
          />
        </Section>
      )}
    </>
  );
}

export function PreviewPanel({
  preview: { query: preview, isOutdated, proved },
  fixes,
}: {
  preview: ReturnType<typeof usePreview>;
  /** The form that a finding's fix fills in. */
  fixes: FixTarget;
}) {
  if (preview.isFetching)
    return (
      <div className="card tinted">
        <div className="empty" role="status">
          <Spinner />
          <p className="muted">Reading the first rows</p>
        </div>
      </div>
    );
  if (preview.error) return <Problem error={preview.error} />;
  if (!preview.data) {
    return (
      <div className="card tinted">
        <Empty icon={Eye} title="See it before you import it">
          A preview shows the first rows with their types, read just as the import will read them. It saves nothing.
        </Empty>
      </div>
    );
  }
  return (
    <div className="stack">
      {isOutdated && <Notice severity="notice">The settings have changed since this preview.</Notice>}
      <Findings findings={preview.data.findings} more={(finding) => <FormFixes finding={finding} {...fixes} />} />
      {Object.entries(proved).map(([name, value]) => (
        <Notice key={name} severity="notice">
          <Prose
            text={`What was read proves ${name}: ${JSON.stringify(value)}. It will be saved, for later files that prove nothing.`}
          />
        </Notice>
      ))}
      {"files" in preview.data && <Result preview={preview.data} />}
    </div>
  );
}
