import { useQuery } from "@tanstack/react-query";
import { Wand } from "lucide-react";
import { FIXED, question } from "../../api/queries";
import type { Finding, Values } from "../../api/types";
import { filled, withEdit } from "../../settings/values";
import { Button } from "../../ui/Button";

export interface FixTarget {
  values: Values;
  onChange: (values: Values) => void;
}

/** A finding's fixes as buttons that fill in a form. Nothing is saved. */
export function FormFixes({ finding, values, onChange }: FixTarget & { finding: Finding }) {
  const body = { finding, settings: filled(values) };
  // While a field holds what cannot be meant, there are no buttons. The next preview says what is wrong with it.
  const edits = useQuery(question("post", "/fixes", { body }, FIXED));
  return (
    <div className="finding-help">
      <div className="row wrap">
        {edits.data?.fixes.map(({ label, settings }) => (
          <Button key={label} icon={Wand} onClick={() => onChange(withEdit(values, settings))}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
}
