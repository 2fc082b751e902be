import { CircleDashed } from "lucide-react";
import type { ComponentType } from "react";
import { Link } from "wouter";
import { useChange } from "../../api/changes";
import { startRefresh, useRefreshes, useUnstartedFindings } from "../../api/jobs";
import { useVisibleName } from "../../api/lists";
import { useGet } from "../../api/queries";
import { SubjectContext } from "../../findings/ActionFixes";
import { Findings } from "../../findings/Findings";
import { connectionPage, datasourcePage, usePageName, useParameters } from "../../lib/address";
import { capitalized, countOf } from "../../lib/format";
import { folderOf, lastPart } from "../../lib/names";
import { Page } from "../../ui/Page";
import { Empty, LoadedPage, Loading, Problem } from "../../ui/States";
import { DatasourceStatus, RunStatus } from "../../ui/Status";
import { Time } from "../../ui/Time";
import { Actions } from "./Actions";
import { Progress, Trouble } from "./Banner";
import { ChangesTab } from "./ChangesTab";
import { ColumnsTab } from "./ColumnsTab";
import { ContractTab } from "./ContractTab";
import { DestinationsTab } from "./DestinationsTab";
import type { TabProps } from "./edit";
import { FilesTab } from "./FilesTab";
import { LineageTab } from "./LineageTab";
import { ProblemsTab } from "./ProblemsTab";
import { RowsTab } from "./RowsTab";
import { RunFindings } from "./RunFindings";
import { RunsTab } from "./RunsTab";
import { ScheduleTab } from "./ScheduleTab";
import { SettingsTab } from "./SettingsTab";
import { SubmissionsTab } from "./SubmissionsTab";

const TABS: Record<string, ComponentType<TabProps>> = {
  rows: RowsTab,
  columns: ColumnsTab,
  files: FilesTab,
  submissions: SubmissionsTab,
  problems: ProblemsTab,
  runs: RunsTab,
  changes: ChangesTab,
  contract: ContractTab,
  schedule: ScheduleTab,
  destinations: DestinationsTab,
  lineage: LineageTab,
  settings: SettingsTab,
};

function Summary({ datasource: { version, rows, columns, last_refresh, connection, author, description } }: TabProps) {
  const through = useVisibleName()(connection);
  return (
    <>
      {version === null ? (
        <span>No version yet</span>
      ) : (
        <span>
          Version {version} · {countOf(rows ?? 0, "row")} · {countOf(columns.length, "column")}
        </span>
      )}
      {last_refresh && (
        <span>
          Refreshed <Time at={last_refresh} />
        </span>
      )}
      {through && (
        <Link className="truncate" href={connectionPage(through)}>
          Through {lastPart(through)}
        </Link>
      )}
      <span className="truncate" title="Its schedule, SQL and contract act with this user’s rights">
        Author: {author ?? "a removed user"}
      </span>
      {description && (
        <span className="truncate" title={description}>
          {description}
        </span>
      )}
    </>
  );
}

/** In place of the rows, until there is a version. */
function NoVersion({ datasource, isRunning }: TabProps & { isRunning: boolean }) {
  const findings = datasource.last_run?.findings ?? [];
  if (isRunning) return <Loading />;
  if (findings.length > 0)
    return (
      <div className="stack roomy">
        <RunFindings datasource={datasource} findings={findings} />
      </div>
    );
  return (
    <Empty icon={CircleDashed} title="Not imported yet">
      The rows appear here after the first refresh.
    </Empty>
  );
}

function DatasourceView({ datasource }: TabProps) {
  const { name, kind, version, can } = datasource;
  const parameters = useParameters();
  const job = useRefreshes().jobs.find((item) => item.datasource === name);
  const unstarted = useUnstartedFindings(datasource);
  const refresh = useChange((full: boolean) => startRefresh(name, { full }));
  const tabs = Object.keys(TABS).filter(
    (tab) =>
      !(tab === "files" && kind === "flow") &&
      (tab !== "submissions" || "variables" in datasource.settings) &&
      !(tab === "settings" && !can.includes("edit")) &&
      (tab !== "problems" || datasource.problems.length > 0 || parameters.get("tab") === tab),
  );
  const tab = tabs.find((item) => item === parameters.get("tab")) ?? "rows";
  const lacksVersion = version === null && (tab === "rows" || tab === "columns");
  const showsLastRun = Number(parameters.get("run")) === datasource.last_run?.run;
  const Tab = TABS[tab] ?? RowsTab;
  return (
    <Page
      title={lastPart(name)}
      folder={folderOf(name)}
      badge={job ? <RunStatus status={job.status} /> : <DatasourceStatus datasource={datasource} />}
      summary={<Summary datasource={datasource} />}
      actions={
        <Actions datasource={datasource} isBusy={job !== undefined || refresh.isPending} onRefresh={refresh.mutate} />
      }
      tabs={tabs.map((item) => ({
        label: capitalized(item),
        href: datasourcePage(name, { tab: item !== "rows" && item }),
        current: item === tab,
      }))}
      banner={
        <>
          <Problem error={refresh.error} />
          <Findings findings={unstarted} />
          {job ? (
            <Progress key={job.id} job={job} canCancel={can.includes("refresh")} />
          ) : (
            !lacksVersion && tab !== "problems" && !showsLastRun && <Trouble datasource={datasource} />
          )}
        </>
      }
      flush={tab === "rows" && !lacksVersion}
    >
      {lacksVersion ? (
        <NoVersion datasource={datasource} isRunning={job !== undefined} />
      ) : (
        <Tab datasource={datasource} />
      )}
    </Page>
  );
}

export function DatasourcePage() {
  return (
    <LoadedPage query={useGet("/datasources/{name}", { path: { name: usePageName() } })}>
      {(datasource) => (
        <SubjectContext value={{ datasource: datasource.name, connection: datasource.connection }}>
          <DatasourceView key={datasource.id} datasource={datasource} />
        </SubjectContext>
      )}
    </LoadedPage>
  );
}
