import { useQuery } from "@tanstack/react-query";
import { FileDown, Pencil, Plus, ShieldCheck, Sparkles, X } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/changes";
import { api, apiAddress } from "../../api/client";
import { useDeclarations } from "../../api/lists";
import { FIXED, question } from "../../api/queries";
import type { Declarations, Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { capitalized } from "../../lib/format";
import { useDraft } from "../../lib/useDraft";
import { Badge } from "../../ui/Badge";
import { Button, IconButton } from "../../ui/Button";
import { DiscardButton } from "../../ui/Form";
import { Section } from "../../ui/Page";
import { Empty, Problem } from "../../ui/States";
import { Table } from "../../ui/Table";
import { toast } from "../../ui/Toasts";
import { itemsOf, takeOver, type TabProps } from "./edit";
import { RuleDialog } from "./RuleDialog";

const RESULTS = {
  passed: <Badge tone="good">Holds</Badge>,
  broken: <Badge tone="bad">Broken</Badge>,
  unchecked: <Badge>Not checked</Badge>,
};

/** For as long as the server has not worded it. */
function roughly({ rules }: Declarations, rule: Values): string {
  const parts = Object.entries(rule).filter(([key]) => key !== "rule" && key !== "severity");
  return `${rules.find(({ name }) => name === rule.rule)?.title}: ${parts.map(([key, value]) => `${key} ${value}`).join(", ")}`;
}

export function ContractTab({ datasource }: TabProps) {
  const { name, version } = datasource;
  const declarations = useDeclarations();
  const canEdit = datasource.can.includes("edit");
  const draft = useDraft(`contract ${datasource.id}`, itemsOf(datasource, "contract"));
  const rules = draft.value;
  // A dialog's result goes into the rules as they were when it opened, whatever the page has loaded since.
  const [edited, setEdited] = useState<{ rule?: Values; onDone: (rule: Values) => void }>();
  const edit = (index: number) =>
    setEdited({ rule: rules[index], onDone: (rule) => draft.set(rules.toSpliced(index, 1, rule)) });
  const check = useQuery(
    question(
      "post",
      "/datasources/{name}/contract/check",
      { path: datasource, body: draft.isDrafted ? { rules } : {} },
      { ...FIXED, given: [version, rules], enabled: version !== null && rules.length > 0 },
    ),
  );
  const propose = useChange(
    () => api("post", "/datasources/{name}/contract/propose", { path: { name }, exact: true }),
    ({ contract }) => draft.set(contract),
  );
  const save = useChange(
    async (seen: Values[], { consent }) => {
      if (consent.take_over) await takeOver(name);
      await api("put", "/datasources/{name}/contract", { path: { name }, body: { rules, expected: seen } });
    },
    () => {
      draft.discard();
      toast("Contract saved");
    },
    ["take_over"],
  );
  const add = canEdit && (
    <Button icon={Plus} onClick={() => edit(rules.length)}>
      Add a rule
    </Button>
  );

  return (
    <div className="stack roomy">
      {draft.isDrafted && (
        <div className="card tinted row wrap">
          <p className="grow">
            <strong>This is a draft.</strong> Once saved, it applies from the next refresh.
          </p>
          <DiscardButton form={draft} save={save} />
          <Button kind="primary" busy={save.isPending} onClick={() => save.mutate(draft.seen)}>
            Save contract
          </Button>
        </div>
      )}
      <Problem error={save.error ?? propose.error ?? check.error} />
      {rules.length === 0 ? (
        <Empty
          icon={ShieldCheck}
          title="No contract"
          actions={
            canEdit && (
              <>
                {add}
                {version !== null && (
                  <Button kind="primary" icon={Sparkles} busy={propose.isPending} onClick={() => propose.mutate()}>
                    Propose a contract
                  </Button>
                )}
              </>
            )
          }
        >
          A contract lists what must be true of the table. A version that breaks it is refused, and the last good one
          stays.
        </Empty>
      ) : (
        <Section
          title="Rules"
          note={rules.length}
          actions={
            <>
              {!draft.isDrafted && (
                <a
                  className="button quiet"
                  href={apiAddress(`/datasources/${encodeURIComponent(name)}/contract/odcs`)}
                  download
                >
                  <FileDown />
                  Export as ODCS
                </a>
              )}
              {add}
            </>
          }
        >
          <Table
            label="Rules"
            items={rules}
            columns={[
              {
                title: "Rule",
                className: "wrapped",
                cell: (rule, index) =>
                  capitalized(check.data?.rules[index]?.description ?? roughly(declarations, rule)),
              },
              {
                title: "If broken",
                className: "even muted no-phone",
                cell: ({ severity }) => (severity === "warning" ? "Warn" : "Refuse"),
              },
              {
                title: "Today",
                className: "even",
                cell: (_, index) => (check.isFetching ? "…" : RESULTS[check.data?.rules[index]?.status ?? "unchecked"]),
              },
              canEdit && {
                title: "Actions",
                untitled: true,
                cell: (_, index) => (
                  <div className="row">
                    <IconButton icon={Pencil} label={`Edit rule ${index + 1}`} onClick={() => edit(index)} />
                    <IconButton
                      icon={X}
                      label={`Remove rule ${index + 1}`}
                      onClick={() => draft.set(rules.toSpliced(index, 1))}
                    />
                  </div>
                ),
              },
            ]}
          />
          <Findings findings={check.data?.findings ?? []} />
        </Section>
      )}
      {edited && <RuleDialog datasource={datasource} {...edited} onClose={() => setEdited(undefined)} />}
    </div>
  );
}
