import type { LucideIcon } from "lucide-react";
import { Link } from "wouter";
import { useRefreshes } from "../../api/jobs";
import type { DatasourceSummary } from "../../api/types";
import { datasourcePage } from "../../lib/address";
import { formatNumber } from "../../lib/format";
import { folderOf, lastPart } from "../../lib/names";
import { DatasourceStatus, KIND_ICONS, RunStatus } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { Time } from "../../ui/Time";

/** A name that leads to its page, and where it lies below `folder`. */
export function NameCell({
  icon: Icon,
  name,
  folder,
  href,
}: {
  icon: LucideIcon;
  name: string;
  folder: string;
  href: string;
}) {
  return (
    <div className="row name-cell" title={name}>
      <Icon className="muted" />
      <Link className="row-link truncate" href={href}>
        {lastPart(name)}
      </Link>
      <span className="muted small truncate">{folderOf(name).slice(folder ? folder.length + 1 : 0)}</span>
    </div>
  );
}

function NextRefresh({ datasource: { schedule, kind } }: { datasource: DatasourceSummary }) {
  if (schedule) return schedule.state === "on" ? <Time at={schedule.next[0]} /> : schedule.state;
  return { flow: "with its inputs", upload: "on upload", import: "by hand" }[kind];
}

export function DatasourceTable({
  label,
  datasources,
  folder,
}: {
  label: string;
  datasources: DatasourceSummary[];
  folder: string;
}) {
  const running = new Map(
    useRefreshes().jobs.map((job) => [job.datasource, <RunStatus key={job.id} status={job.status} />]),
  );
  return (
    <Table
      label={label}
      items={datasources}
      itemKey={({ name }) => name}
      columns={[
        {
          title: "Name",
          className: "fill",
          cell: ({ name, kind }) => (
            <NameCell icon={KIND_ICONS[kind]} name={name} folder={folder} href={datasourcePage(name)} />
          ),
        },
        {
          title: "State",
          className: "even",
          cell: (datasource) => running.get(datasource.name) ?? <DatasourceStatus datasource={datasource} />,
        },
        {
          title: "Rows",
          className: "even number no-phone",
          cell: ({ rows }) => (rows === null ? "–" : formatNumber(rows)),
        },
        {
          title: "Last refresh",
          className: "even muted no-phone",
          cell: ({ last_refresh }) => <Time at={last_refresh} />,
        },
        {
          title: "Next refresh",
          className: "even muted no-phone",
          cell: (datasource) => <NextRefresh datasource={datasource} />,
        },
      ]}
    />
  );
}
