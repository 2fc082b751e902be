// A run's findings, each with what can be done about it from here.
import { useQuery } from "@tanstack/react-query";
import { BellOff, Grid3x3, Languages, Wand } from "lucide-react";
import { useState } from "react";
import { useChange, type Consent } from "../../api/changes";
import { startRefresh } from "../../api/jobs";
import { FIXED, question } from "../../api/queries";
import type { Datasource, Finding, Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { repeatFixes } from "../../findings/wording";
import { datasourcePage, navigate } from "../../lib/address";
import { Button } from "../../ui/Button";
import { Problem } from "../../ui/States";
import { EDIT_TAKES, editDatasource, itemsOf } from "./edit";
import { EncodingDialog, encodingFixOf } from "./EncodingDialog";
import { SourceCells } from "./SourceCells";

const AT_ONCE = 10;

interface Cure {
  edit?: Values;
  refresh?: Consent;
}

function Help({ datasource, finding, isFirst }: { datasource: Datasource; finding: Finding; isFirst: boolean }) {
  const { name, can } = datasource;
  const { severity, code, file, cell, column } = finding;
  const canFix = can.includes("edit_reading");
  const encodingFix = canFix && can.includes("read_source") ? encodingFixOf(finding) : undefined;
  const hasCells = can.includes("read_source") && cell !== undefined && !encodingFix;
  const [showsCells, setShowsCells] = useState(isFirst && severity === "error");
  const [isPicking, setPicking] = useState(false);
  const edits = useQuery(
    question(
      "post",
      "/datasources/{name}/fixes",
      { path: datasource, body: { finding } },
      { ...FIXED, given: datasource.settings, enabled: canFix },
    ),
  );
  const repeats = repeatFixes(
    finding,
    can.includes("refresh") ? ["full", ...(can.includes("edit") ? ["accept"] : [])] : [],
  );

  async function apply({ edit, refresh }: Cure, consent?: Consent) {
    if (edit) await editDatasource(name, datasource.settings, edit, consent);
    await startRefresh(name, refresh);
    navigate(datasourcePage(name));
  }
  const cure = useChange((chosen: Cure, { consent }) => apply(chosen, consent), undefined, EDIT_TAKES);
  const silence = () =>
    cure.mutate({ edit: { accept_findings: [...itemsOf(datasource, "accept_findings"), { code, file, column }] } });

  return (
    <div className="finding-help">
      {hasCells && showsCells && <SourceCells datasource={datasource} place={finding} />}
      <fieldset className="row wrap" disabled={cure.isPending}>
        {encodingFix && (
          <Button kind="primary" icon={Languages} onClick={() => setPicking(true)}>
            Choose the encoding…
          </Button>
        )}
        {edits.data?.fixes.map(({ label, settings }, index) => (
          <Button
            key={label}
            kind={index === 0 && severity === "error" && !encodingFix ? "primary" : undefined}
            icon={Wand}
            onClick={() => cure.mutate({ edit: settings })}
          >
            {label}
          </Button>
        ))}
        {repeats.map(({ label, settings }) => (
          <Button key={label} onClick={() => cure.mutate({ refresh: settings })}>
            {label}
          </Button>
        ))}
        {hasCells && !showsCells && (
          <Button icon={Grid3x3} onClick={() => setShowsCells(true)}>
            Show the cells
          </Button>
        )}
        {canFix && severity === "warning" && datasource.kind !== "flow" && (
          <Button kind="quiet" icon={BellOff} onClick={silence}>
            Stop warning of this
          </Button>
        )}
      </fieldset>
      <Problem error={cure.error ?? edits.error} />
      {isPicking && encodingFix && (
        <EncodingDialog
          {...{ datasource, finding }}
          fix={encodingFix}
          apply={(edit) => apply({ edit })}
          onClose={() => setPicking(false)}
        />
      )}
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
