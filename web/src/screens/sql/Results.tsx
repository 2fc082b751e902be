import { useMutation } from "@tanstack/react-query";
import { CircleStop, SquareTerminal } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, type Reply } from "../../api/client";
import type { Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { countOf, formatDuration } from "../../lib/format";
import { DownloadMenu, type RowSet } from "../../ui/DownloadMenu";
import { Grid } from "../../ui/grid/Grid";
import { Empty, Loading, Problem } from "../../ui/States";

const SHOWN_ROWS = 1000;

interface Statement {
  sql: string;
  inputs?: Values;
}

type Result = Reply<"post", "/query"> & { statement: Statement; milliseconds: number };

/** One query at a time. Stopping it, or leaving the page, aborts its request, and the server then ends it. */
export function useSqlQuery() {
  const running = useRef<AbortController>(null);
  const query = useMutation({
    mutationFn: async (statement: Statement): Promise<Result> => {
      const { signal } = (running.current = new AbortController());
      const start = performance.now();
      const answer = await api("post", "/query", { body: { ...statement, limit: SHOWN_ROWS }, signal });
      return { ...answer, statement, milliseconds: performance.now() - start };
    },
  });
  useEffect(() => () => running.current?.abort(), []);
  return { ...query, stop: () => running.current?.abort() };
}

function Answer({ result }: { result: Result }) {
  const { columns, rows, truncated, findings, statement, milliseconds } = result;
  const all: RowSet = {
    label: "All rows",
    fetch: (format, signal) => api("post", "/query.{format}", { path: { format }, body: statement, signal }),
  };
  return (
    <>
      <div className="toolbar">
        <span role="status" className="grow">
          <strong>{`${truncated ? "The first " : ""}${countOf(rows.length, "row")}`}</strong>
          <span className="muted">
            {` · ${formatDuration(milliseconds)}`}
            {truncated && " · A download or a flow gets them all"}
          </span>
        </span>
        <DownloadMenu name="query" sets={[all]} />
      </div>
      {findings.length > 0 && (
        <div className="sql-notes stack tight">
          <Findings findings={findings} />
        </div>
      )}
      <Grid label="Result" columns={columns} rows={rows} />
    </>
  );
}

export function Results({ query }: { query: ReturnType<typeof useSqlQuery> }) {
  if (query.data) return <Answer result={query.data} />;
  if (query.error?.name === "AbortError") return <Empty icon={CircleStop} title="The query was stopped" />;
  if (query.isIdle) {
    return (
      <Empty icon={SquareTerminal} title="Ask a question of your tables">
        Write one SELECT in DuckDB’s dialect, and run it. It reads the current version of each table, and changes
        nothing.
      </Empty>
    );
  }
  return <div className="sql-notes">{query.error ? <Problem error={query.error} /> : <Loading />}</div>;
}
