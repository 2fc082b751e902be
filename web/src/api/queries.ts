// The one cache of the API's answers. Every answer on show is asked for again every few seconds, unless it is FIXED.
import { QueryClient, queryOptions, useQuery, type Query, type UseQueryOptions } from "@tanstack/react-query";
import { api, listeners, type Arguments, type Input, type Method, type Reply, type Route } from "./client";

const LIVE_MILLISECONDS = 3000;

/** How long each answer last took, by the hash of its key. */
const durations = new Map<string, number>();

// A slow answer is asked for less often, so that an open page takes only a small share of the server.
function livePause(query: Query): number | false {
  const hasOnlyFailed = query.state.error && query.state.data === undefined;
  if (query.isStatic() || hasOnlyFailed) return false;
  return Math.min(30_000, Math.max(LIVE_MILLISECONDS, 20 * (durations.get(query.queryHash) ?? 0)));
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: { staleTime: 2000, refetchInterval: livePause, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

const starts = new WeakMap<Query, number>();
cache.getQueryCache().subscribe((event) => {
  const query: Query = event.query;
  if (event.type === "removed") durations.delete(query.queryHash);
  if (event.type !== "updated") return;
  if (event.action.type === "fetch") starts.set(query, Date.now());
  if (event.action.type === "success") durations.set(query.queryHash, Date.now() - (starts.get(query) ?? Date.now()));
});

// The session has ended: asking who is signed in brings up the sign-in page. Asking from there would empty its form.
listeners.onUnauthorized = (route) => {
  if (route !== "/me") void cache.invalidateQueries({ queryKey: ["/me"], predicate: ({ state }) => !state.error });
};

/** For an answer that cannot change while its key stays the same, or that is too dear to ask for unbidden. */
export const FIXED = { staleTime: "static" } as const;

/** Asks again for all that is on show, and forgets what is not, so that no page opens on what was true before. */
export function reloadAll() {
  cache.removeQueries({ type: "inactive", predicate: ({ gcTime }) => gcTime !== Infinity });
  return cache.invalidateQueries();
}

/** A name can pass to another datasource, so what is kept about one goes under its ID. Pass the datasource as `path`. */
export type Keyed<M extends Method, R extends Route<M>> = Input<M, R> &
  (R extends `/datasources/{name}/${string}` ? { path: { id: string } } : unknown);

export function keyOf(route: string, input: object = {}, ...more: unknown[]): unknown[] {
  const { path = {}, ...rest } = input as { path?: object };
  const subject = Object.entries(path).filter(([part]) => part === "id" || route.includes(`{${part}}`));
  return [route, Object.fromEntries(subject), rest, ...more];
}

type Options<T> = Omit<UseQueryOptions<T, Error, T, unknown[]>, "queryKey" | "queryFn"> & {
  /** Whatever else the answer depends on, such as the table's version. */
  given?: unknown;
};

/** A request that changes nothing, for useQuery() or useQueries(). */
export function question<M extends Method, R extends Route<M>>(
  method: M,
  route: R,
  ...[input, { given, ...options } = {}]: Arguments<Keyed<M, R>, [options?: Options<Reply<M, R>>]>
) {
  return queryOptions<Reply<M, R>, Error, Reply<M, R>, unknown[]>({
    queryKey: keyOf(route, input, method, given),
    queryFn: ({ signal }) => api(method, route, ...([{ ...input, signal }] as Arguments<Input<M, R>>)),
    ...options,
  });
}

export function useGet<R extends Route<"get">>(
  route: R,
  ...rest: Arguments<Keyed<"get", R>, [options?: Options<Reply<"get", R>>]>
) {
  return useQuery(question<"get", R>("get", route, ...rest));
}

type Page<Item> = { items: Item[]; next_offset: number | null };
type ItemOf<R extends Route<"get">> = Reply<"get", R> extends Page<infer Item> ? Item : never;
type ListRoute = { [R in Route<"get">]: Reply<"get", R> extends Page<unknown> ? R : never }[Route<"get">];

/** Every item of a paged list. */
export function useList<R extends ListRoute>(
  route: R,
  ...[input, { given, ...options } = {}]: Arguments<Keyed<"get", R>, [options?: Options<ItemOf<R>[]>]>
) {
  return useQuery<ItemOf<R>[], Error, ItemOf<R>[], unknown[]>({
    queryKey: keyOf(route, input, "all", given),
    queryFn: async ({ signal }) => {
      let items: ItemOf<R>[] = [];
      for (let offset: number | null = 0; offset !== null;) {
        const query = { ...(input as { query?: object } | undefined)?.query, offset, limit: 10_000 };
        const next = [{ ...input, query, signal }] as unknown as Arguments<Input<"get", R>>;
        const page = (await api<"get", R>("get", route, ...next)) as Page<ItemOf<R>>;
        items = items.concat(page.items);
        offset = page.next_offset;
      }
      return items;
    },
    ...options,
  });
}
