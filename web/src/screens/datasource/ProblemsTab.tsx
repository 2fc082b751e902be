// What stands against the table's health, whichever run found it.
import { Check } from "lucide-react";
import { Section } from "../../ui/Page";
import { Empty } from "../../ui/States";
import type { TabProps } from "./edit";
import { RunFindings } from "./RunFindings";

export function ProblemsTab({ datasource }: TabProps) {
  const { problems } = datasource;
  if (problems.length === 0)
    return (
      <Empty icon={Check} title="No problems">
        A warning or a failure stays here until it is cured or accepted.
      </Empty>
    );
  return (
    <Section title="Findings">
      <RunFindings datasource={datasource} findings={problems} />
    </Section>
  );
}
