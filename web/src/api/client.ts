// The one way to the API, and the one cache of its answers.
import { QueryClient, useMutation, useQuery, type UseQueryOptions } from "@tanstack/react-query";
import { withQuery, type Query } from "../lib/address";
import type { Finding, Page } from "./types";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly findings: Finding[],
  ) {
    super(findings[0]?.message);
  }
}

function plainError(status: number, message: string): ApiError {
  const remedy = "Try again in a moment. If it goes on, tell your administrator.";
  return new ApiError(status, [{ severity: "error", code: "server_unreachable", message, remedy }]);
}

export const apiAddress = (path: string, query?: Query) => withQuery(`/api/v1${path}`, query);

export const pathTo = (list: string, name: string) => `${list}/${encodeURIComponent(name)}`;
export const datasourcePath = (name: string) => pathTo("/datasources", name);
export const connectionPath = (name: string) => pathTo("/connections", name);
export const folderPath = (name: string) => pathTo("/folders", name);

interface Options {
  query?: Query;
  /** Sent as JSON; a file is sent as it is. */
  body?: unknown;
  signal?: AbortSignal;
  /** Numbers that JavaScript would round or respell arrive as text. */
  exact?: boolean;
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && context?.source && context.source !== String(value) ? context.source : value;
}

/** A good reply, whose body is yet to be read. */
export async function request(method: string, path: string, { query, body, signal }: Options): Promise<Response> {
  const isFile = body instanceof Blob;
  const response = await fetch(apiAddress(path, query), {
    method,
    signal,
    headers: body === undefined ? {} : { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile || body === undefined ? body : JSON.stringify(body),
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : plainError(0, "Sheaf's server did not answer.");
  });
  if (response.ok) return response;

  // The session has ended: asking who is signed in brings up the sign-in page. Asking from there would empty its form.
  if (response.status === 401 && path !== "/me") {
    void cache.invalidateQueries({ queryKey: ["/me"], predicate: ({ state }) => !state.error });
  }
  if (!response.headers.get("Content-Type")?.includes("problem+json")) {
    throw plainError(response.status, `The server answered with status ${response.status}.`);
  }
  throw new ApiError(response.status, ((await response.json()) as { findings: Finding[] }).findings);
}

export async function api<T = unknown>(method: string, path: string, options: Options = {}): Promise<T> {
  const text = await (await request(method, path, options)).text();
  return (text ? JSON.parse(text, options.exact ? keepDigits : undefined) : undefined) as T;
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: { staleTime: 5000, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

type GetOptions<T> = Omit<UseQueryOptions<T>, "queryKey" | "queryFn">;

export function useGet<T>(path: string, query?: Query, options?: GetOptions<T>) {
  return useQuery<T>({
    queryKey: [path, query],
    queryFn: ({ signal }) => api<T>("GET", path, { query, signal }),
    ...options,
  });
}

/** Every item of a paged list. */
export function useList<Item>(path: string, query?: Query, options?: GetOptions<Item[]>) {
  return useQuery<Item[]>({
    queryKey: [path, query, "all"],
    queryFn: async ({ signal }) => {
      let items: Item[] = [];
      for (let offset: number | null = 0; offset !== null;) {
        const page: Page<Item> = await api("GET", path, { query: { ...query, offset, limit: 10_000 }, signal });
        items = items.concat(page.items);
        offset = page.next_offset;
      }
      return items;
    },
    ...options,
  });
}

/** Asks again for all that is on show, but for answers that cannot change (`staleTime: "static"`). */
export const reloadAll = () => cache.invalidateQueries();

/** A request that changes something. It counts as done once the page shows the change. */
export function useChange<Input = void, Output = unknown>(
  send: (input: Input) => Promise<Output>,
  onDone?: (output: Output, input: Input) => void,
) {
  return useMutation({
    mutationFn: async (input: Input) => {
      const output = await send(input);
      await reloadAll();
      return output;
    },
    // After a conflict the page shows what the other person did.
    onError: (error) => (error instanceof ApiError && error.status === 409 ? reloadAll() : undefined),
    onSuccess: (output, input) => onDone?.(output, input),
  });
}
