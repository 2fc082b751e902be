import { Check, Minus, X } from "lucide-react";
import type { SheetPreview } from "../../api/types";
import { countOf } from "../../lib/format";
import { Badge } from "../../ui/Badge";

const TOTALS = {
  agree: ["good", Check, "The totals agree"],
  disagree: ["bad", X, "A total does not agree"],
  none: ["muted", Minus, "No totals to check"],
} as const;

/** Whether the totals agree, and whether the layout holds on the other files. */
export function Verdicts({ view: { totals, others, files } }: { view: SheetPreview }) {
  const [tone, Icon, words] = TOTALS[totals];
  const failing = others.filter(({ findings }) => findings.length > 0).length;
  const tried = countOf(others.length, "other file") + (others.length < files.length - 1 ? " tried" : "");
  return (
    <div className="row wrap grow lead" role="status">
      <Badge tone={tone}>
        <Icon />
        {words}
      </Badge>
      {others.length > 0 && (
        <Badge tone={failing > 0 ? "bad" : "good"}>
          {failing > 0 ? <X /> : <Check />}
          {failing > 0 ? `Fails on ${failing} of ${tried}` : `Holds on ${tried}`}
        </Badge>
      )}
    </div>
  );
}
