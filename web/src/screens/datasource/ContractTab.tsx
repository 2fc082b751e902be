import { useQuery } from "@tanstack/react-query";
import { FileDown, Pencil, Plus, ShieldCheck, Sparkles, X } from "lucide-react";
import { useState } from "react";
import { api, apiAddress, datasourcePath, useChange } from "../../api/client";
import type { ContractCheck, Values } from "../../api/types";
import { capitalized } from "../../lib/format";
import { useDraft } from "../../lib/useDraft";
import { textAt } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { Button, IconButton } from "../../ui/Button";
import { Findings } from "../../ui/Findings";
import { Section } from "../../ui/Page";
import { Empty, Problem } from "../../ui/States";
import { Table } from "../../ui/Table";
import { toast } from "../../ui/Toasts";
import { itemsOf, type TabProps } from "./edit";
import { RuleDialog, titleOfRule } from "./RuleDialog";

const RESULTS = {
  passed: <Badge tone="good">Holds</Badge>,
  broken: <Badge tone="bad">Broken</Badge>,
  unchecked: <Badge>Not checked</Badge>,
};

/** For as long as the server has not worded it. */
function roughly(rule: Values): string {
  const parts = Object.entries(rule).filter(([key]) => key !== "rule" && key !== "severity");
  return `${titleOfRule(textAt(rule, "rule"))}: ${parts.map(([key, value]) => `${key} ${value}`).join(", ")}`;
}

export function ContractTab({ datasource }: TabProps) {
  const { name, version } = datasource;
  const path = `${datasourcePath(name)}/contract`;
  const canEdit = datasource.can.includes("edit");
  const draft = useDraft(`contract ${name}`, itemsOf(datasource, "contract"));
  const rules = draft.value;
  // A dialog's result goes into the rules as they were when it opened, whatever the page has loaded since.
  const [edited, setEdited] = useState<{ rule?: Values; onDone: (rule: Values) => void }>();
  const edit = (index: number) =>
    setEdited({ rule: rules[index], onDone: (rule) => draft.set(rules.toSpliced(index, 1, rule)) });
  const check = useQuery({
    queryKey: [path, version, rules],
    queryFn: ({ signal }) =>
      api<ContractCheck>("POST", `${path}/check`, { body: draft.isDrafted ? { rules } : {}, signal }),
    enabled: version !== null && rules.length > 0,
    staleTime: "static",
  });
  const propose = useChange(
    () => api<{ contract: Values[] }>("POST", `${path}/propose`, { exact: true }),
    ({ contract }) => draft.set(contract),
  );
  const save = useChange(
    () => api("PUT", path, { body: { rules, expected: draft.seen } }),
    () => {
      draft.discard();
      toast("Contract saved");
    },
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
          <Button
            onClick={() => {
              draft.discard();
              save.reset();
            }}
          >
            Discard
          </Button>
          <Button kind="primary" busy={save.isPending} onClick={() => save.mutate()}>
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
                <a className="button quiet" href={apiAddress(`${path}/odcs`)} download>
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
                className: "fill",
                cell: (rule, index) => capitalized(check.data?.rules[index]?.description ?? roughly(rule)),
              },
              {
                title: "If broken",
                className: "even muted",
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
