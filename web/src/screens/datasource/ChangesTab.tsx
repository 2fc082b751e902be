import { GitCompare, Undo2 } from "lucide-react";
import { useState } from "react";
import { requireSuccess } from "../../api/changes";
import { api } from "../../api/client";
import { FIXED, useGet, useList } from "../../api/queries";
import type { Version } from "../../api/types";
import { setParameters, useParameters } from "../../lib/address";
import { countOf, formatInstant } from "../../lib/format";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { DiffView } from "./DiffView";
import type { TabProps } from "./edit";

// How many cells and rows of each kind are listed, at first and after each press of Show more.
const LIMITS = [50, 500, 2500, 10_000];

function RollbackDialog({
  datasource: { name, schedule },
  version,
  onClose,
}: TabProps & { version: number; onClose: () => void }) {
  async function rollBack() {
    requireSuccess(await api("post", "/datasources/{name}/rollback", { path: { name }, body: { version } }));
    toast(`Rolled back to the rows of version ${version}`);
    setParameters({ from: "", to: "" });
  }
  return (
    <FormDialog title={`Roll back to version ${version}?`} action="Roll back" send={rollBack} onClose={onClose}>
      <p>
        Its rows are published again, as a new version.
        {schedule && " The schedule pauses until someone refreshes by hand."}
      </p>
    </FormDialog>
  );
}

function Comparison({ datasource, versions }: TabProps & { versions: Version[] }) {
  const parameters = useParameters();
  // It is kept apart from `from`, which moves on when a new version comes.
  const [rollbackTarget, setRollbackTarget] = useState<number>();
  const chosen = (key: string) => versions.find(({ version }) => version === Number(parameters.get(key)))?.version;
  const to = chosen("to") ?? versions[0]?.version ?? 0;
  const from = chosen("from") ?? versions.find(({ version }) => version < to)?.version ?? to;
  const limit = LIMITS.find((each) => each === Number(parameters.get("most"))) ?? LIMITS[0] ?? 0;
  const more = LIMITS.find((each) => each > limit);
  const diff = useGet(
    "/datasources/{name}/diff",
    { path: datasource, query: { from, to, limit }, exact: true },
    {
      ...FIXED,
      given: datasource.settings.keys,
      placeholderData: (shown) => (shown?.from === from && shown.to === to ? shown : undefined),
    },
  );
  const choice = (key: string, label: string, value: number) => (
    <select
      className="input fit"
      aria-label={label}
      value={value}
      onChange={(event) => setParameters({ [key]: event.target.value })}
    >
      {versions.map(({ version, created_at, rows }) => (
        <option key={version} value={version}>
          Version {version} · {formatInstant(created_at)} · {countOf(rows, "row")}
        </option>
      ))}
    </select>
  );
  return (
    <div className="stack">
      <div className="row wrap">
        {choice("from", "Earlier version", from)}
        <span className="muted">to</span>
        {choice("to", "Later version", to)}
        <span className="grow" />
        {datasource.can.includes("edit") && from !== datasource.version && (
          <Button icon={Undo2} onClick={() => setRollbackTarget(from)}>
            Roll back to version {from}
          </Button>
        )}
      </div>
      <Loaded query={diff}>
        {(loaded) => (
          <DiffView
            diff={loaded}
            more={
              more && (
                <Button busy={diff.isFetching} onClick={() => setParameters({ most: more })}>
                  Show more
                </Button>
              )
            }
          />
        )}
      </Loaded>
      {!datasource.settings.keys && (
        <p className="muted small">
          A row that was edited counts as one removed and one added. Set Keys, under Settings, to see which cells
          changed.
        </p>
      )}
      {rollbackTarget && (
        <RollbackDialog datasource={datasource} version={rollbackTarget} onClose={() => setRollbackTarget(undefined)} />
      )}
    </div>
  );
}

export function ChangesTab({ datasource }: TabProps) {
  const versions = useList("/datasources/{name}/versions", { path: datasource });
  return (
    <Loaded query={versions}>
      {(items) =>
        items.length > 1 ? (
          <Comparison
            datasource={datasource}
            versions={items.toSorted((left, right) => right.version - left.version)}
          />
        ) : (
          <Empty icon={GitCompare} title="Nothing to compare yet">
            Once there is a second version, you can see here what changed, and roll it back.
          </Empty>
        )
      }
    </Loaded>
  );
}
