// Requests that change something, and the findings that their replies bring.
import { useMutation } from "@tanstack/react-query";
import { useRef, useSyncExternalStore } from "react";
import { ApiError, hasStatus, listeners } from "./client";
import { reloadAll } from "./queries";
import type { Finding, Report } from "./types";

/** What a finding's fix can add to a refused request, to have it carried out all the same. */
export interface Consent {
  accept?: boolean;
  full?: boolean;
  repoint?: boolean;
  take_over?: boolean;
}

export interface Attempt {
  consent: Consent;
  signal: AbortSignal;
}

/** For each refusal, how to send its request again. `Problem` makes the buttons from this. */
export const repeats = new WeakMap<Error, { takes: (keyof Consent)[]; send: (consent: Consent) => void }>();

let gathered: Finding[] = [];
let shown = { page: "", findings: gathered };
const watchers = new Set<() => void>();

function showFindings(findings: Finding[]) {
  shown = { page: location.pathname, findings };
  for (const watcher of watchers) watcher();
}

function watch(watcher: () => void) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}

// The Schedule tab lists the next times itself.
listeners.onFindings = (findings) => void gathered.push(...findings.filter(({ code }) => code !== "next_firings"));

/** The findings of the last change, and the page that the user was on when it was done. */
export const useReplyFindings = () => useSyncExternalStore(watch, () => shown);
export const dismissReplyFindings = () => showFindings([]);

/** For a run that the request waited for. Its reply is a good one even if the run failed. */
export function requireSuccess({ status, findings }: Report): void {
  if (status !== "succeeded" && status !== "unchanged") throw new ApiError(422, findings);
  listeners.onFindings(findings);
}

/**
 * A request that changes something. It counts as done once the page shows the change.
 * `takes` names the parts of the attempt's consent that `send` passes on to the server.
 */
export function useChange<Input = void, Output = unknown>(
  send: (input: Input, attempt: Attempt) => Promise<Output>,
  onDone?: (output: Output, input: Input) => void,
  takes: (keyof Consent)[] = [],
) {
  const running = useRef<AbortController>(null);
  const mutation = useMutation({
    mutationFn: async ({ input, consent }: { input: Input; consent: Consent }) => {
      running.current = new AbortController();
      try {
        const output = await send(input, { consent, signal: running.current.signal });
        await reloadAll();
        return output;
      } finally {
        showFindings(gathered);
        gathered = [];
      }
    },
    onError(error, { input, consent }): Promise<void> | undefined {
      repeats.set(error, { takes, send: (more) => mutation.mutate({ input, consent: { ...consent, ...more } }) });
      // After a conflict the page shows what the other person did.
      return hasStatus(error, 409) ? reloadAll() : undefined;
    },
    onSuccess: (output, { input }) => onDone?.(output, input),
  });
  return {
    mutate: (input: Input) => mutation.mutate({ input, consent: {} }),
    /** Stops waiting, and aborts those requests that were given the attempt's signal. */
    cancel() {
      running.current?.abort();
      mutation.reset();
    },
    input: mutation.variables?.input,
    error: mutation.error,
    isPending: mutation.isPending,
    isSuccess: mutation.isSuccess,
  };
}
