import { useState } from "react";
import { useTrial } from "../../api/jobs";
import type { Preview, Trial, Values } from "../../api/types";
import { inFolder } from "../../lib/names";

/** A trial needs a free name, but only its folder matters. So it does not take the form's, which may be empty or taken. */
export const trialName = (folder: string) => inFolder(folder, "(not saved yet)");

/** The preview of a form's settings, which runs when `run` is called. `current` is what the form would send now. */
export function usePreview(current: Trial) {
  const [asked, setAsked] = useState<{ body: Trial; at: number }>();
  const query = useTrial("/previews", asked && { body: asked.body }, asked?.at);
  const result = query.data && "sheets" in query.data ? query.data : undefined;
  // The sheets stay on offer while another preview runs.
  const [sheets, setSheets] = useState<Preview["sheets"]>([]);
  if (result && result.sheets !== sheets) setSheets(result.sheets);
  const isOutdated = JSON.stringify(asked?.body.settings) !== JSON.stringify(current.settings);
  const proved: Values = result && !isOutdated ? result.proved : {};
  return {
    query,
    sheets,
    isOutdated,
    proved,
    hasRun: asked !== undefined,
    run: (body: Trial) => setAsked({ body, at: Date.now() }),
  };
}
