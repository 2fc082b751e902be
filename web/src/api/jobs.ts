// Long work: runs, which the whole app follows, and trials, which only the screen that asked for one waits for.
import { useQuery } from "@tanstack/react-query";
import { lastPart } from "../lib/names";
import { toast } from "../ui/Toasts";
import type { Consent } from "./changes";
import { api, type Arguments, type Input, type Reply, type Route } from "./client";
import { cache, FIXED, keyOf, type Keyed } from "./queries";
import type { Datasource, Finding, Job, Values } from "./types";

/** The refreshes last known to wait or run, and whether this page asked for each. */
const followed = new Map<string, boolean>();

const unstartedKey = ({ id, last_run }: Datasource) => ["unstarted", id, last_run?.id];

async function announce(id: string) {
  const { datasource: name, status, report } = await api("get", "/jobs/{id}", { path: { id } });
  if (!report) return;
  if (status === "succeeded" && "version" in report) toast(`${lastPart(name)} is now at version ${report.version}`);
  if (status === "unchanged") toast(`Nothing has changed in ${lastPart(name)}`);
  if ("run" in report) return;
  cache.setQueryData(unstartedKey(await api("get", "/datasources/{name}", { path: { name } })), report.findings);
}

async function pollRefreshes(): Promise<Job[]> {
  const before = [...followed];
  const { items } = await api("get", "/jobs", { query: { limit: 10_000 } });
  const refreshes = items.filter(({ action }) => action === "refresh");
  const ended = before.filter(([id]) => refreshes.every((job) => job.id !== id) && followed.delete(id));
  for (const { id } of refreshes) followed.set(id, followed.get(id) ?? false);
  if (ended.length > 0) {
    await cache.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "refreshes" });
    // A datasource may have been deleted since, and then there is nothing to announce.
    await Promise.allSettled(ended.filter(([, isOurs]) => isOurs).map(([id]) => announce(id)));
  }
  return refreshes;
}

/** The refreshes that wait or run. When one ends, all that is on show is loaded again at once. */
export function useRefreshes() {
  const refetchInterval = () => (followed.size > 0 ? 400 : 3000);
  const { data = [], error } = useQuery({ queryKey: ["refreshes"], queryFn: pollRefreshes, refetchInterval });
  return { jobs: data, error };
}

/** Why the refresh that this page last asked for could not even start. Such a refresh leaves no run. */
export const useUnstartedFindings = (datasource: Datasource) =>
  useQuery<Finding[]>({ queryKey: unstartedKey(datasource), enabled: false }).data ?? [];

function follow(job: Job) {
  followed.set(job.id, true);
  cache.setQueriesData({ queryKey: ["unstarted"] }, []);
}

export async function startRefresh(name: string, { full, accept }: Consent = {}) {
  follow(await api("post", "/datasources/{name}/refresh", { path: { name }, body: { full, accept } }));
}

export async function startUpload(name: string, file: File, settings: Values = {}, signal?: AbortSignal) {
  const query = { file: file.name, settings: JSON.stringify(settings) };
  follow(await api("put", "/datasources/{name}/upload", { path: { name }, query, body: file, signal }));
}

export const cancelJob = (id: string) => api("post", "/jobs/{id}/cancel", { path: { id } });

type TrialRoute = { [R in Route<"post">]: Reply<"post", R> extends Job ? R : never }[Route<"post">];
type ReportOf<R extends TrialRoute> = Reply<"post", R> extends { report?: infer Report } ? Report : never;

/**
 * The report of work that changes nothing. It starts once there is an input, and is cancelled once nobody waits for it.
 * A change of `attempt` asks again.
 */
export function useTrial<R extends TrialRoute>(route: R, input: Keyed<"post", R> | undefined, attempt?: unknown) {
  return useQuery({
    queryKey: keyOf(route, input, attempt),
    enabled: input !== undefined,
    ...FIXED,
    gcTime: 0,
    queryFn: async ({ signal }) => {
      let job = (await api<"post", R>("post", route, ...([input] as Arguments<Input<"post", R>>))) as Job;
      for (let wait = 80; !job.report; wait = Math.min(1000, wait * 1.3)) {
        if (signal.aborted) {
          await cancelJob(job.id);
          throw signal.reason;
        }
        await new Promise((resume) => setTimeout(resume, wait));
        job = await api("get", "/jobs/{id}", { path: { id: job.id }, exact: true });
      }
      // It is the job that the route replied with, now finished.
      return job.report as ReportOf<R>;
    },
  });
}
