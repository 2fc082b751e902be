// The one line under a datasource's tabs that says what is going on, or what has gone wrong.
import { CircleAlert, TriangleAlert } from "lucide-react";
import { useChange } from "../../api/changes";
import { cancelJob } from "../../api/jobs";
import type { Datasource, Job } from "../../api/types";
import { Prose } from "../../findings/Findings";
import { sentenceOf } from "../../findings/wording";
import { datasourcePage } from "../../lib/address";
import { capitalized, countOf } from "../../lib/format";
import { Button, LinkButton, Spinner } from "../../ui/Button";
import { isAlarming } from "../../ui/Status";
import type { TabProps } from "./edit";

export function Progress({ job: { id, status, progress }, canCancel }: { job: Job; canCancel: boolean }) {
  const cancel = useChange(() => cancelJob(id));
  return (
    <div className="banner" role="status">
      <Spinner />
      <span className="truncate grow">
        {cancel.error?.message ??
          capitalized(progress?.label || (status === "queued" ? "waiting for its turn" : "starting"))}
      </span>
      <progress
        aria-label="Progress"
        max={progress?.total || undefined}
        value={progress?.total ? progress.done : undefined}
      />
      {canCancel && (
        <Button busy={cancel.isPending || cancel.isSuccess} onClick={() => cancel.mutate()}>
          Cancel
        </Button>
      )}
    </div>
  );
}

function headline({ health, version, warnings }: Datasource) {
  const stays = version === null ? "" : ` Version ${version} stays.`;
  return {
    schedule_off: "The schedule cannot fire.",
    failing: `The last refresh failed.${stays}`,
    refused: `The new data was refused.${stays}`,
    undelivered: "A destination lacks this version.",
    input_failing: "An input is failing.",
    overdue: "This table is overdue.",
    paused: "This table does not refresh by itself for now.",
    warning: `This table has ${countOf(warnings, "warning")}.`,
    new: undefined,
    healthy: undefined,
  }[health];
}

export function Trouble({ datasource }: TabProps) {
  const title = headline(datasource);
  const [first] = datasource.problems;
  if (!title) return null;
  const isError = isAlarming(datasource);
  return (
    <div className={`banner ${isError ? "error" : "warning"}`} role="status">
      {isError ? <CircleAlert className="bad" /> : <TriangleAlert className="warn" />}
      <span className="truncate grow">
        <strong>{title}</strong> {first && <Prose text={sentenceOf(first)} />}
      </span>
      <LinkButton href={datasourcePage(datasource.name, { tab: "problems" })}>See why</LinkButton>
    </div>
  );
}
