import {
  Ban,
  Check,
  CircleDashed,
  CircleSlash,
  Clock,
  Equal,
  FileUp,
  LoaderCircle,
  Pause,
  Table2,
  TriangleAlert,
  Workflow,
  X,
  type LucideIcon,
} from "lucide-react";
import type { DatasourceSummary, Job } from "../api/types";
import { countOf } from "../lib/format";
import { Badge, type Tone } from "./Badge";

export const KIND_ICONS = { import: Table2, upload: FileUp, flow: Workflow };

type Status = Job["status"];

const LOOKS: Record<Status, [string, Tone, LucideIcon]> = {
  queued: ["Waiting", "accent", Clock],
  running: ["Running", "accent", LoaderCircle],
  succeeded: ["Succeeded", "good", Check],
  unchanged: ["Unchanged", "muted", Equal],
  failed: ["Failed", "bad", X],
  refused: ["Refused", "bad", Ban],
  cancelled: ["Cancelled", "muted", CircleSlash],
};

export function RunStatus({ status }: { status: Status }) {
  const [label, tone, Icon] = LOOKS[status];
  return (
    <Badge tone={tone}>
      <Icon className={status === "running" ? "spin" : undefined} />
      {label}
    </Badge>
  );
}

export const isGood = ({ status }: { status: Status }) => status === "succeeded" || status === "unchanged";

const HEALTH_LOOKS: Record<DatasourceSummary["health"], [string, Tone, LucideIcon]> = {
  schedule_off: ["Schedule off", "bad", Clock],
  failing: ["Failed", "bad", X],
  refused: ["Refused", "bad", Ban],
  undelivered: ["Not delivered", "bad", X],
  input_failing: ["Input failing", "bad", Workflow],
  overdue: ["Overdue", "bad", Clock],
  paused: ["Paused", "warn", Pause],
  warning: ["Warning", "warn", TriangleAlert],
  new: ["Not imported", "muted", CircleDashed],
  healthy: ["Healthy", "good", Check],
};

/** Its table is not being kept current. */
export const isAlarming = ({ health }: DatasourceSummary) => HEALTH_LOOKS[health][1] === "bad";

export const needsAttention = ({ health }: DatasourceSummary) => health !== "healthy" && health !== "new";

export function DatasourceStatus({ datasource: { health, warnings } }: { datasource: DatasourceSummary }) {
  const [label, tone, Icon] = HEALTH_LOOKS[health];
  return (
    <Badge tone={tone}>
      <Icon />
      {health === "warning" ? countOf(warnings, "warning") : label}
    </Badge>
  );
}
