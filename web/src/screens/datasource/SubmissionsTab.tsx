// Who has sent what: a row for each sender, and a column for each period.
import { Check, Clock, Inbox, Minus, X, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { useGet } from "../../api/queries";
import type { Submission } from "../../api/types";
import { capitalized } from "../../lib/format";
import { Badge, type Tone } from "../../ui/Badge";
import { Dialog } from "../../ui/Dialog";
import { Empty, Loaded } from "../../ui/States";
import { Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import type { TabProps } from "./edit";
import { RunFindings } from "./RunFindings";
import { SourceCells } from "./SourceCells";

const STATES: Record<Submission["state"], [Tone, LucideIcon]> = {
  received: ["good", Check],
  stale: ["warn", Clock],
  refused: ["bad", X],
  missing: ["warn", Minus],
};

function Details({
  datasource,
  submission: { state, file, modified_at, finding },
}: TabProps & { submission: Submission }) {
  if (finding) return <RunFindings datasource={datasource} findings={[finding]} />;
  if (state === "missing")
    return <p>{file ? `The last refresh found no file at ${file}.` : "No file has come yet."}</p>;
  return (
    <>
      <p>
        <strong>{file}</strong>, modified <Time at={modified_at} />
      </p>
      {datasource.can.includes("read_source") && <SourceCells datasource={datasource} place={{ file }} />}
    </>
  );
}

export function SubmissionsTab({ datasource }: TabProps) {
  const grid = useGet(
    "/datasources/{name}/submissions",
    { path: datasource },
    { enabled: datasource.last_run !== null },
  );
  const [open, setOpen] = useState<{ title: string; submission: Submission }>();
  if (!datasource.last_run) return <Empty icon={Inbox} title="The grid appears after the first refresh" />;

  function cell(title: string, submission?: Submission | null) {
    if (!submission) return <span className="muted">Not expected</span>;
    const [tone, Icon] = STATES[submission.state];
    return (
      <div className="row">
        <button
          type="button"
          className="submission"
          aria-label={`${title}: ${submission.state}`}
          onClick={() => setOpen({ title, submission })}
        >
          <Badge tone={tone}>
            <Icon />
            {capitalized(submission.state)}
          </Badge>
        </button>
        <span className="muted small no-phone">{submission.modified_at && <Time at={submission.modified_at} />}</span>
      </div>
    );
  }

  return (
    <>
      <Loaded query={grid}>
        {({ sender_variables, periods, rows }) => (
          <Table
            label="Submissions"
            items={rows}
            columns={[
              {
                title: capitalized(sender_variables.join(", ")) || "Sender",
                className: "strong",
                cell: ({ sender }) => sender,
              },
              ...periods.map((period, index) => ({
                title: period,
                cell: ({ sender, cells }: (typeof rows)[number]) => cell(`${sender} ${period}`.trim(), cells[index]),
              })),
            ]}
          />
        )}
      </Loaded>
      {open && (
        <Dialog title={open.title} size="wide" onClose={() => setOpen(undefined)}>
          <Details datasource={datasource} submission={open.submission} />
        </Dialog>
      )}
    </>
  );
}
