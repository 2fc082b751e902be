// The sheet beside the table that it gives. Choosing a proposal or pointing at cells changes the ordinary settings.
import { LayoutPanelTop, Undo2 } from "lucide-react";
import { useState } from "react";
import { useTrial } from "../../api/jobs";
import type { Finding, Layout, SheetPreview, Trial, Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { countOf } from "../../lib/format";
import { filled } from "../../settings/values";
import { Button, Spinner } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { CheckField, Options } from "../../ui/Field";
import { Grid } from "../../ui/grid/Grid";
import { Loading, Problem } from "../../ui/States";
import { FormFixes } from "../create/FormFixes";
import { editsFor, withoutLayout, type Selection } from "./edits";
import { ProposalCards } from "./ProposalCards";
import { ROLES } from "./roles";
import { SheetGrid } from "./SheetGrid";
import { Verdicts } from "./Verdicts";

interface EditorProps {
  /** What the server needs besides the settings that are being edited. Its own settings go with them. */
  trial: Trial;
  values: Values;
  onChange: (values: Values) => void;
}

const same = (one: Values, other: Values) =>
  JSON.stringify(Object.entries(filled(one)).toSorted()) === JSON.stringify(Object.entries(filled(other)).toSorted());

function Choice({
  label,
  value,
  options,
  onChange,
}: {
  label: string;
  value: string;
  options: string[];
  onChange: (value: string) => void;
}) {
  if (options.length < 2) return null;
  return (
    <select className="input" aria-label={label} value={value} onChange={({ target }) => onChange(target.value)}>
      <Options of={options} />
    </select>
  );
}

function Editor({ trial, values: given, onChange, onClose }: EditorProps & { onClose: () => void }) {
  const bodyOf = (chosen: Values) => ({ ...trial, settings: { ...trial.settings, ...filled(chosen) } });
  const base = withoutLayout(given);
  const proposals = useTrial("/previews/layouts", { body: bodyOf(base) });
  const layouts = proposals.data && "layouts" in proposals.data ? proposals.data.layouts : [];
  const valuesOf = (layout: Layout) => ({ ...base, ...layout.settings });

  // Settings that have no layout yet start from the first proposal.
  const [steps, setSteps] = useState<Values[]>([]);
  const awaitsProposal = same(base, given) && !trial.existing;
  const values = steps.at(-1) ?? (awaitsProposal && layouts[0] ? valuesOf(layouts[0]) : given);
  const change = (next: Values) => setSteps([...steps, next]);

  const [place, setPlace] = useState<{ file?: string; sheet?: string }>({});
  const answer = useTrial(
    "/previews/sheet",
    awaitsProposal && proposals.isPending ? undefined : { body: { ...bodyOf(values), ...place } },
  );
  // The last sheet stays on show while the next is read, and when the settings cannot be meant.
  const [view, setView] = useState<SheetPreview>();
  if (answer.data && "cells" in answer.data && answer.data !== view) setView(answer.data);
  const isCurrent = view !== undefined && view === answer.data;

  const [selection, setSelection] = useState<Selection>();
  const [lit, setLit] = useState<string[]>([]);
  const edits = view && selection ? editsFor(view.cells, values, selection) : [];
  const failing = isCurrent ? view.others.flatMap(({ findings }) => findings).slice(0, 1) : [];
  const findings = [...(answer.data?.findings ?? []), ...failing].filter(({ severity }) => severity !== "notice");
  const help = (finding: Finding) => <FormFixes finding={finding} values={values} onChange={change} />;
  const takesSeveral = String(values.sheet).includes("*");

  return (
    <Dialog title="Layout" size="full" onClose={onClose}>
      <ProposalCards
        layouts={layouts}
        isChosen={(layout) => same(valuesOf(layout), values)}
        onChoose={(layout) => change(valuesOf(layout))}
      />
      <Problem error={answer.error} />
      {findings.length > 0 && (
        <div className="layout-findings" tabIndex={0} role="group" aria-label="Findings">
          <Findings findings={findings} more={help} />
        </div>
      )}
      {view ? (
        <div className="layout-panes">
          <section className="layout-pane" aria-label="Sheet">
            <div className="row wrap">
              <h3 className="grow">Sheet</h3>
              <Choice label="File" value={view.file} options={view.files} onChange={(file) => setPlace({ file })} />
              <Choice
                label="Sheet"
                value={view.sheet}
                options={takesSeveral ? view.sheets_read : view.sheets.map(({ name }) => name)}
                onChange={(sheet) => (takesSeveral ? setPlace({ ...place, sheet }) : change({ ...values, sheet }))}
              />
            </div>
            <SheetGrid cells={view.cells} merges={view.merges} {...{ lit, selection }} onSelect={setSelection} />
            <div className="row wrap" role="group" aria-label="Make the selection">
              {edits.map((edit) => (
                <Button key={edit.label} disabled={answer.isFetching} onClick={() => change(edit.values)}>
                  {edit.label}
                </Button>
              ))}
              {edits.length === 0 && (
                <span className="muted small">
                  Select rows, columns or a cell to say what they are. Space selects a row, and Ctrl+Space a column.
                </span>
              )}
            </div>
            <ul className="layout-legend small" aria-label="Roles">
              {Object.entries(ROLES).map(([role, words]) => (
                <li key={role} className={`role-${role}`}>
                  {words}
                </li>
              ))}
            </ul>
          </section>
          <section className="layout-pane" aria-label="Table">
            <div className="row">
              <h3>Table</h3>
              <span className="muted grow">
                {countOf(view.row_count, "row")} from {view.has_more ? "the start of this sheet" : "this sheet"}
              </span>
              {answer.isFetching && <Spinner />}
            </div>
            <div className="grid-box" onMouseLeave={() => setLit([])}>
              <Grid
                label="The table"
                columns={view.columns}
                rows={view.rows}
                // Unpivoting puts the values last.
                fromEnd={"unpivot" in filled(values)}
                onPoint={(row, column) => {
                  const origin = view.origins[row]?.[column];
                  setLit(origin ? [origin.cell, ...origin.headers] : []);
                }}
              />
            </div>
          </section>
        </div>
      ) : (
        !answer.data && !answer.error && <Loading />
      )}
      <div className="row wrap">
        {isCurrent ? <Verdicts view={view} /> : <span className="grow" />}
        <CheckField
          label="Swap rows and columns"
          value={String(values.transpose) === "true"}
          onChange={(transpose) => change({ ...withoutLayout(values), transpose: transpose || undefined })}
        />
        <Button kind="quiet" icon={Undo2} disabled={steps.length === 0} onClick={() => setSteps(steps.slice(0, -1))}>
          Undo
        </Button>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          kind="primary"
          disabled={!isCurrent}
          onClick={() => {
            onChange(filled(values));
            onClose();
          }}
        >
          Use this layout
        </Button>
      </div>
    </Dialog>
  );
}

/** The button that opens the editor. */
export function LayoutEditor({ disabled, ...props }: EditorProps & { disabled?: boolean }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={LayoutPanelTop} disabled={disabled} onClick={() => setOpen(true)}>
        Layout…
      </Button>
      {isOpen && <Editor {...props} onClose={() => setOpen(false)} />}
    </>
  );
}
