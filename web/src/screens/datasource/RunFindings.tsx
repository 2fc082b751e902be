// A run's findings, each with what can be done about it from here.
import { useQuery } from "@tanstack/react-query";
import { BellOff, Grid3x3, Wand } from "lucide-react";
import { useState } from "react";
import { api, datasourcePath, useChange } from "../../api/client";
import { startRefresh } from "../../api/jobs";
import type { Datasource, Finding, Fixes, Values } from "../../api/types";
import { datasourcePage, navigate } from "../../lib/address";
import { Button } from "../../ui/Button";
import { Findings } from "../../ui/Findings";
import { Problem } from "../../ui/States";
import { editDatasource, itemsOf } from "./edit";
import { ForgetDialog } from "./FilesTab";
import { SourceCells } from "./SourceCells";

const AT_ONCE = 10;

function Help({ datasource, finding, isFirst }: { datasource: Datasource; finding: Finding; isFirst: boolean }) {
  const { name, can, kind } = datasource;
  const { severity, code, file, cell, column, remedy } = finding;
  const hasCells = can.includes("read_source") && cell !== undefined;
  const canFix = can.includes("edit_reading") && kind !== "flow";
  const [showsCells, setShowsCells] = useState(isFirst && severity === "error");
  const [isForgetting, setForgetting] = useState(false);
  const path = `${datasourcePath(name)}/fixes`;
  const fixes = useQuery({
    queryKey: [path, finding, datasource.settings],
    queryFn: () => api<Fixes>("POST", path, { body: { finding } }),
    enabled: canFix,
    staleTime: "static",
  });
  const cure = useChange(async ({ settings, accept }: { settings?: Values; accept?: boolean }) => {
    if (settings) await editDatasource(name, datasource.settings, settings);
    await startRefresh(name, { accept });
    navigate(datasourcePage(name));
  });
  const silence = () =>
    cure.mutate({ settings: { accept_findings: [...itemsOf(datasource, "accept_findings"), { code, file, column }] } });

  return (
    <div className="finding-help">
      {hasCells && showsCells && <SourceCells datasource={name} finding={finding} />}
      <fieldset className="row wrap" disabled={cure.isPending}>
        {fixes.data?.fixes.map(({ label, settings }, index) => (
          <Button
            key={label}
            kind={index === 0 && severity === "error" ? "primary" : undefined}
            icon={Wand}
            onClick={() => cure.mutate({ settings })}
          >
            {label}
          </Button>
        ))}
        {can.includes("edit") && can.includes("refresh") && remedy.includes("--accept") && (
          <Button onClick={() => cure.mutate({ accept: true })}>Accept and refresh</Button>
        )}
        {can.includes("edit") && code === "file_vanished" && (
          <Button onClick={() => setForgetting(true)}>Forget this file</Button>
        )}
        {hasCells && !showsCells && (
          <Button icon={Grid3x3} onClick={() => setShowsCells(true)}>
            Show the cells
          </Button>
        )}
        {canFix && severity === "warning" && (
          <Button kind="quiet" icon={BellOff} onClick={silence}>
            Stop warning of this
          </Button>
        )}
      </fieldset>
      <Problem error={cure.error ?? fixes.error} />
      {isForgetting && file && <ForgetDialog datasource={name} file={file} onClose={() => setForgetting(false)} />}
    </div>
  );
}

export function RunFindings({ datasource, findings }: { datasource: Datasource; findings: Finding[] }) {
  const [most, setMost] = useState(AT_ONCE);
  return (
    <>
      <Findings
        findings={findings.slice(0, most)}
        more={(finding, index) => <Help datasource={datasource} finding={finding} isFirst={index === 0} />}
      />
      {findings.length > most && (
        <div>
          <Button onClick={() => setMost(most + AT_ONCE)}>Show more ({findings.length - most})</Button>
        </div>
      )}
    </>
  );
}
