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
