// What stands against the table's health, whichever run found it.
import { Check } from "lucide-react";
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
    <div className="stack roomy">
      <RunFindings datasource={datasource} findings={problems} />
    </div>
  );
}
