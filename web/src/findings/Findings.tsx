import { useQuery } from "@tanstack/react-query";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";
import { use, type ReactNode } from "react";
import { DECLARATIONS, SelfContext } from "../api/lists";
import type { Finding } from "../api/types";
import { labelsOf } from "../settings/declared";
import { ActionFixes } from "./ActionFixes";
import { piecesOf, placeOf, sentenceOf } from "./wording";

const LOOKS = {
  error: { Icon: CircleAlert, tone: "bad" },
  warning: { Icon: TriangleAlert, tone: "warn" },
  notice: { Icon: Info, tone: "muted" },
};

const NO_LABELS = new Map<string, string>();

/** A text of the server's, with each setting that it names called by the label of its field. */
export function Prose({ text }: { text: string }) {
  const labels = useQuery({ ...DECLARATIONS, select: labelsOf, enabled: use(SelfContext) !== null }).data;
  return piecesOf(text, labels ?? NO_LABELS).map((piece, index) => {
    if (piece.kind === "code") return <code key={index}>{piece.text}</code>;
    return piece.kind === "field" ? `“${piece.text}”` : piece.text;
  });
}

export function Notice({ severity, children }: { severity: Finding["severity"]; children: ReactNode }) {
  const { Icon, tone } = LOOKS[severity];
  return (
    <div className={`finding ${severity}`}>
      <Icon className={tone} role="img" aria-hidden={false} aria-label={severity} />
      <div className="grow">{children}</div>
    </div>
  );
}

export function Findings({
  findings,
  more,
}: {
  findings: readonly Finding[];
  more?: (finding: Finding, index: number) => ReactNode;
}) {
  if (findings.length === 0) return null;
  return (
    <div className="stack tight">
      {findings.map((finding, index) => (
        <Notice key={index} severity={finding.severity}>
          <p>
            <strong>
              <Prose text={sentenceOf(finding)} />
            </strong>
          </p>
          {placeOf(finding) && <p className="muted small">{placeOf(finding)}</p>}
          {finding.remedy && (
            <p>
              <Prose text={finding.remedy} />
            </p>
          )}
          {more?.(finding, index)}
          {finding.fixes?.some(({ scope }) => scope === "action") && <ActionFixes finding={finding} />}
        </Notice>
      ))}
    </div>
  );
}
