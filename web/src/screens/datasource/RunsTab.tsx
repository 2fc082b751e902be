import { ArrowLeft, History } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useVisibleName } from "../../api/lists";
import { useGet, useList } from "../../api/queries";
import type { Outcome, Run, RunDetails } from "../../api/types";
import { Findings, Prose } from "../../findings/Findings";
import { sentenceOf } from "../../findings/wording";
import { datasourcePage, setParameters, useParameters } from "../../lib/address";
import { capitalized, countOf, formatDuration, formatInstant, formatNumber } from "../../lib/format";
import { Button, LinkButton } from "../../ui/Button";
import { Section } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/States";
import { isGood, RunStatus } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { CheckDialog } from "./CheckDialog";
import type { TabProps } from "./edit";
import { UsedFiles } from "./FilesTab";
import { RowsChart } from "./RowsChart";
import { RunFindings } from "./RunFindings";

const PAGE_RUNS = 50;

const durationOf = ({ started_at, finished_at }: Run) =>
  finished_at ? formatDuration(Date.parse(finished_at) - Date.parse(started_at)) : "–";

function filesInWords({ files: { matched, ...others } }: Outcome): string {
  const parts = Object.entries(others).flatMap(([state, count]) =>
    count > 0 ? `${formatNumber(count)} ${state}` : [],
  );
  return matched > 0 ? [countOf(matched, "file"), parts.join(", ")].filter(Boolean).join(": ") : "";
}

function RunView({ datasource, run }: TabProps & { run: RunDetails }) {
  const [isChecking, setChecking] = useState(false);
  const visibleName = useVisibleName();
  const facts = {
    Started: `${formatInstant(run.started_at)}, by ${run.actor}`,
    Took: durationOf(run),
    Table: isGood(run) && `Version ${run.version}, ${countOf(run.rows, "row")}`,
    Files: filesInWords(run),
  };
  return (
    <div className="stack loose roomy">
      <div className="stack">
        <div className="row">
          <h2 className="grow row">
            {capitalized(run.action)} {run.run}
            <RunStatus status={run.status} />
          </h2>
          <LinkButton kind="quiet" icon={ArrowLeft} href={datasourcePage(datasource.name, { tab: "runs" })}>
            All runs
          </LinkButton>
        </div>
        <dl className="facts">
          {Object.entries(facts).flatMap(([term, text]) =>
            text ? [<dt key={term}>{term}</dt>, <dd key={`${term} is`}>{text}</dd>] : [],
          )}
        </dl>
      </div>
      {run.findings.length + run.known_findings > 0 && (
        <Section title="Findings">
          {/* Those of an earlier run may no longer be true of the files or the settings. */}
          {run.run === datasource.last_run?.run ? (
            <RunFindings datasource={datasource} findings={run.findings} />
          ) : (
            <Findings findings={run.findings} />
          )}
          {run.known_findings > 0 && (
            <div className="row muted">
              {countOf(run.known_findings, "finding")} known from earlier runs.
              {datasource.can.includes("refresh") && (
                <Button onClick={() => setChecking(true)}>Show all findings</Button>
              )}
            </div>
          )}
        </Section>
      )}
      {run.deliveries && (
        <Section title="Deliveries">
          <Table
            label="Deliveries"
            items={run.deliveries}
            columns={[
              { title: "Target", className: "fill", cell: ({ target }) => target },
              {
                title: "Connection",
                className: "capped muted",
                cell: ({ connection }) => visibleName(connection) || "–",
              },
              { title: "State", cell: ({ status }) => <RunStatus status={status} /> },
            ]}
          />
          <Findings findings={run.deliveries.flatMap(({ findings }) => findings)} />
        </Section>
      )}
      {run.used_files.length > 0 && <UsedFiles files={run.used_files} />}
      {isChecking && <CheckDialog datasource={datasource} onClose={() => setChecking(false)} />}
    </div>
  );
}

function OneRun({ datasource, number }: TabProps & { number: number }) {
  const run = useGet("/datasources/{name}/runs/{run}", { path: { ...datasource, run: number } });
  return <Loaded query={run}>{(details) => <RunView datasource={datasource} run={details} />}</Loaded>;
}

function RunList({ name, runs }: { name: string; runs: Run[] }) {
  const most = Number(useParameters().get("most") ?? PAGE_RUNS);
  if (runs.length === 0)
    return (
      <Empty icon={History} title="No runs yet">
        Each refresh is listed here, with what it found.
      </Empty>
    );
  const points = runs
    .filter(isGood)
    .map(({ started_at, rows }) => ({ at: started_at, rows }))
    .toReversed();
  return (
    <div className="stack loose">
      {points.length > 1 && (
        <Section title="Rows over time">
          <RowsChart points={points} />
        </Section>
      )}
      <Section title="Runs" note={formatNumber(runs.length)}>
        <Table
          label="Runs"
          items={runs.slice(0, most)}
          itemKey={({ run }) => run}
          columns={[
            {
              title: "Run",
              cell: ({ run, action }) => (
                <Link className="row-link" href={datasourcePage(name, { tab: "runs", run })}>
                  {capitalized(action)} {run}
                </Link>
              ),
            },
            { title: "State", cell: ({ status }) => <RunStatus status={status} /> },
            {
              title: "Outcome",
              className: "fill muted no-phone",
              cell: (run) =>
                run.findings[0] && run.findings[0].severity !== "notice" ? (
                  <span title={sentenceOf(run.findings[0])}>
                    <Prose text={sentenceOf(run.findings[0])} />
                  </span>
                ) : (
                  filesInWords(run)
                ),
            },
            {
              title: "Rows",
              className: "number no-phone",
              cell: (run) => (isGood(run) ? formatNumber(run.rows) : "–"),
            },
            { title: "By", className: "capped muted wide-only", cell: ({ actor }) => actor },
            { title: "Took", className: "number muted wide-only", cell: durationOf },
            { title: "Started", className: "muted", cell: ({ started_at }) => <Time at={started_at} /> },
          ]}
        />
        {runs.length > most && (
          <div>
            <Button onClick={() => setParameters({ most: most + PAGE_RUNS })}>Show more</Button>
          </div>
        )}
      </Section>
    </div>
  );
}

function AllRuns({ datasource }: TabProps) {
  return (
    <Loaded query={useList("/datasources/{name}/runs", { path: datasource })}>
      {(runs) => <RunList name={datasource.name} runs={runs} />}
    </Loaded>
  );
}

export function RunsTab({ datasource }: TabProps) {
  const number = Number(useParameters().get("run"));
  return number ? <OneRun datasource={datasource} number={number} /> : <AllRuns datasource={datasource} />;
}
