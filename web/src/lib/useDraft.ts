import { useState } from "react";
import { useSelf } from "../api/lists";

/** As useTyped(), but it outlives a reload, or a visit to another page, until it is discarded. Never for secrets. */
export function useDraft<T>(name: string, initial: T) {
  const key = JSON.stringify(["typed", useSelf().name, name]);
  const [draft, setDraft] = useState<{ seen: T; value: T } | null>(() =>
    JSON.parse(sessionStorage.getItem(key) ?? "null"),
  );
  const { seen, value } = draft ?? { seen: initial, value: initial };
  return {
    seen,
    value,
    isDrafted: draft !== null,
    set(next: T) {
      sessionStorage.setItem(key, JSON.stringify({ seen, value: next }));
      setDraft({ seen, value: next });
    },
    discard() {
      sessionStorage.removeItem(key);
      setDraft(null);
    },
  };
}

/** Names this step of the browser's history. A reload or Back comes to the same step, and a link to a new one. */
function visitName(): string {
  const visit: string = history.state?.visit ?? `${Date.now()} ${Math.random()}`;
  // Not through the router's own replaceState(), which would draw the page again while it is being drawn.
  History.prototype.replaceState.call(history, { ...history.state, visit }, "");
  return visit;
}

/** The draft of a form for something new. Starting the form again gives an empty one. */
export function useVisitDraft<T>(name: string, initial: T) {
  const [visit] = useState(visitName);
  return useDraft(`${name} ${visit}`, initial);
}
