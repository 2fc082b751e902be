import type { Layout } from "../../api/types";
import { countOf } from "../../lib/format";

interface CardsProps {
  layouts: Layout[];
  isChosen: (layout: Layout) => boolean;
  onChoose: (layout: Layout) => void;
}

export function ProposalCards({ layouts, isChosen, onChoose }: CardsProps) {
  return (
    <div className="layout-cards" role="group" aria-label="Proposed layouts">
      {layouts.map((layout, index) => (
        <label key={index} className="layout-card" title={layout.description}>
          <span className="row">
            <input type="radio" name="layout" checked={isChosen(layout)} onChange={() => onChoose(layout)} />
            <strong className="grow">Proposal {index + 1}</strong>
            <span className="muted small nowrap">{countOf(layout.columns.length, "column")}</span>
          </span>
          <span className="small clamped">{layout.description}</span>
        </label>
      ))}
    </div>
  );
}
