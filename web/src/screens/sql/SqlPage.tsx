import { Play, Square, Workflow } from "lucide-react";
import { lazy, Suspense, useMemo, useRef, useState } from "react";
import { useDatasources, useFoldersWith } from "../../api/lists";
import { useGet } from "../../api/queries";
import type { Datasource } from "../../api/types";
import { useParameters } from "../../lib/address";
import { shortcut } from "../../lib/format";
import { folderOf, lastPart } from "../../lib/names";
import { sqlTables } from "../../lib/sqlNames";
import { useDraft } from "../../lib/useDraft";
import { textAt } from "../../settings/values";
import { Button, Spinner } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { Loaded, LoadedPage, NotFound } from "../../ui/States";
import type { EditorHandle } from "./Editor";
import { Results, useSqlQuery } from "./Results";
import { ChangeFlowDialog, NewFlowDialog } from "./SaveFlow";
import { TableList } from "./TableList";

const Editor = lazy(() => import("./Editor"));

function Workbench({ initial, flow }: { initial: string; flow?: Datasource }) {
  // What was typed is kept apart for each flow, and for each text that one can start from.
  const draft = useDraft(JSON.stringify(["sql", flow?.id, flow ? "" : initial]), initial);
  const sql = draft.value;
  const editor = useRef<EditorHandle>(null);
  const datasources = useDatasources();
  const inputs = flow?.settings.inputs as Record<string, string> | undefined;
  const tables = useMemo(() => {
    const all = datasources.data ?? [];
    const imported = new Set(all.filter(({ version }) => version).map(({ name }) => name));
    return sqlTables(
      all.map(({ name }) => name),
      inputs,
    ).filter(({ name }) => imported.has(name));
  }, [datasources.data, inputs]);
  const renamed = Object.entries(inputs ?? {}).map(([table, name]) => `${table} stands for ${name}`);
  const query = useSqlQuery();
  const [discards, setDiscards] = useState(0);
  const [isSaving, setSaving] = useState(false);
  const canCreate = useFoldersWith("EDIT").length > 0;
  const isBlank = sql.trim() === "";
  const run = () => !isBlank && !query.isPending && query.mutate({ sql, inputs });
  const saving = { sql, onSaved: draft.discard, onClose: () => setSaving(false) };

  return (
    <Page
      title={flow ? `SQL of ${lastPart(flow.name)}` : "SQL"}
      folder={flow && folderOf(flow.name)}
      summary={renamed.length > 0 && <p>In this flow, {renamed.join(", and ")}.</p>}
      flush
      actions={
        <>
          {flow && draft.isDrafted && (
            <Button
              onClick={() => {
                draft.discard();
                setDiscards(discards + 1);
              }}
            >
              Discard
            </Button>
          )}
          {(flow ? flow.can.includes("edit_reading") : canCreate) && (
            <Button icon={Workflow} disabled={isBlank} onClick={() => setSaving(true)}>
              {flow ? "Save the flow" : "Save as a flow"}
            </Button>
          )}
          {query.isPending ? (
            <Button icon={Square} onClick={query.stop}>
              Stop
              <Spinner />
            </Button>
          ) : (
            <Button kind="primary" icon={Play} title={shortcut("Enter")} disabled={isBlank} onClick={run}>
              Run
            </Button>
          )}
        </>
      }
    >
      <div className="sql">
        <div className="sql-work">
          <div className="sql-editor">
            <Suspense>
              <Editor
                key={`${discards} ${draft.seen}`}
                ref={editor}
                initial={sql}
                tables={tables}
                onChange={draft.set}
                onRun={run}
              />
            </Suspense>
          </div>
          <Results query={query} />
        </div>
        <aside className="sql-tables" aria-label="Tables">
          <Loaded query={datasources}>
            {() => <TableList tables={tables} onPick={(text) => editor.current?.insert(text)} />}
          </Loaded>
        </aside>
      </div>
      {isSaving &&
        (flow ? <ChangeFlowDialog flow={flow} seen={draft.seen} {...saving} /> : <NewFlowDialog {...saving} />)}
    </Page>
  );
}

function FlowWorkbench({ name }: { name: string }) {
  const query = useGet("/datasources/{name}", { path: { name } });
  return (
    <LoadedPage query={query}>
      {(flow) =>
        flow.kind === "flow" ? (
          <Workbench key={flow.id} initial={textAt(flow.settings, "sql")} flow={flow} />
        ) : (
          <NotFound />
        )
      }
    </LoadedPage>
  );
}

/** `?sql=` gives the text to start from, `?flow=` a flow to edit, and `?folder=` where a new flow goes. */
export function SqlPage() {
  const parameters = useParameters();
  const [flow, initial] = [parameters.get("flow"), parameters.get("sql") ?? ""];
  return flow ? <FlowWorkbench key={flow} name={flow} /> : <Workbench key={initial} initial={initial} />;
}
