import { useState } from "react";

/** A form's state. It follows `saved` until the user types; from then on `seen` is what they started from. */
export function useTyped<T>(saved: T, proposed?: T) {
  const [typed, setTyped] = useState(proposed === undefined ? undefined : { seen: saved, value: proposed as T });
  const { seen, value } = typed ?? { seen: saved, value: saved };
  return { seen, value, set: (next: T) => setTyped({ seen, value: next }), discard: () => setTyped(undefined) };
}
