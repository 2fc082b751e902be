import { useTrial } from "../../api/jobs";
import type { Report, Stopped } from "../../api/types";
import { countOf } from "../../lib/format";
import { Dialog } from "../../ui/Dialog";
import { Loaded } from "../../ui/States";
import type { TabProps } from "./edit";
import { RunFindings } from "./RunFindings";

function verdictOf(report: Report | Stopped): string {
  const { status } = report;
  if (status === "succeeded") return `A refresh would publish ${countOf(report.rows, "row")}.`;
  if (status === "unchanged") return "A refresh would leave the table as it is.";
  return status === "cancelled"
    ? "The check was cancelled."
    : `A refresh would ${status === "refused" ? "be refused" : "fail"}.`;
}

/** Reads as a refresh would, and changes nothing. */
export function CheckDialog({ datasource, onClose }: TabProps & { onClose: () => void }) {
  const check = useTrial("/datasources/{name}/check", { path: datasource, body: {} }, datasource.settings);
  return (
    <Dialog title="Check" size="wide" onClose={onClose}>
      <Loaded query={check}>
        {(report) => (
          <>
            <p>{verdictOf(report)}</p>
            <RunFindings datasource={datasource} findings={report.findings} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
