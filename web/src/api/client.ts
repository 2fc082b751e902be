// The one way to the API. Every call is checked against schema.d.ts, which `make` generates from the server's routes.
import createClient from "openapi-fetch";
import { withQuery, type Query } from "../lib/address";
import type { paths } from "./schema";
import type { Finding } from "./types";

export type Method = "get" | "post" | "put" | "patch" | "delete";

/** The routes that have this method. */
export type Route<M extends Method> = {
  [R in keyof paths]: paths[R][M] extends { responses: object } ? R : never;
}[keyof paths];

type Operation<M extends Method, R extends keyof paths> = NonNullable<paths[R][M]>;
type Content<T> = T extends { content: { "application/json": infer Json } }
  ? Json
  : T extends { content: object }
    ? Blob
    : undefined;
type Body<O> = O extends { requestBody: infer B }
  ? { body: Content<B> }
  : O extends { requestBody?: infer B }
    ? { body?: Content<B> }
    : never;

export type Reply<M extends Method, R extends keyof paths> =
  Operation<M, R> extends { responses: infer All } ? Content<All[keyof All & number]> : never;

export type Input<M extends Method, R extends keyof paths> = (Operation<M, R> extends { parameters: infer P }
  ? Pick<P, keyof P & ("path" | "query")>
  : never) &
  Body<Operation<M, R>> & {
    signal?: AbortSignal;
    /** Numbers that JavaScript would round or respell arrive as text. */
    exact?: boolean;
  };

/** The input can be left out if nothing in it is required. */
export type Arguments<I, Rest extends unknown[] = []> =
  Record<never, never> extends I ? [input?: I, ...Rest] : [input: I, ...Rest];

export class ApiError extends Error {
  /** 0 if no reply came. The request may have been carried out all the same. */
  readonly status: number;
  readonly findings: Finding[];

  constructor(status: number, findings: Finding[]) {
    super(findings[0]?.message);
    this.status = status;
    this.findings = findings;
  }
}

export const hasStatus = (error: unknown, status: number) => error instanceof ApiError && error.status === status;

function plainError(status: number, message: string): ApiError {
  const remedy = "Try again in a moment. If it goes on, tell your administrator.";
  return new ApiError(status, [{ severity: "error", code: "server_unreachable", message, remedy }]);
}

const BASE = "/api/v1";

export const apiAddress = (path: string, query?: Query) => withQuery(BASE + path, query);

/** What the app does about any reply, whichever screen asked. */
export const listeners: { onUnauthorized: (route: string) => void; onFindings: (findings: Finding[]) => void } = {
  onUnauthorized: () => {},
  onFindings: () => {},
};

const client = createClient<paths>({
  baseUrl: BASE,
  querySerializer: (query) => withQuery("", query as Query),
  bodySerializer: (body: unknown) => (body instanceof Blob ? body : JSON.stringify(body)),
});

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && context?.source && context.source !== String(value) ? context.source : value;
}

/** Sends a request and gives its reply: JSON, or a Blob for a file. A refusal is thrown as an ApiError. */
export async function api<M extends Method, R extends Route<M>>(
  method: M,
  route: R,
  ...[input]: Arguments<Input<M, R>>
): Promise<Reply<M, R>> {
  const { path, query, body, signal, exact } = (input ?? {}) as Input<Method, keyof paths> & { body?: unknown };
  const headers = body instanceof Blob ? { "Content-Type": "application/octet-stream" } : {};
  // The signature above has checked the route and its input, which TypeScript cannot see for every route at once.
  const init = { params: { path, query }, body, signal, headers, parseAs: "blob" as const };
  const { data, error, response } = await client
    .request(method as "get", route as "/me", init as { parseAs: "blob" })
    .catch((failure: unknown) => {
      throw signal?.aborted ? failure : plainError(0, "Sheaf's server did not answer.");
    });
  const type = response.headers.get("Content-Type") ?? "";
  if (!response.ok) {
    if (response.status === 401) listeners.onUnauthorized(route);
    throw error && type.includes("problem+json")
      ? new ApiError(response.status, error.findings)
      : plainError(response.status, `The server answered with status ${response.status}.`);
  }
  const isJson = data && /^application\/json\b/.test(type);
  const reply = isJson ? JSON.parse(await data.text(), exact ? keepDigits : undefined) : data;
  // Every save replies with a Change, whose findings must reach the user whichever form sent it.
  if (isJson && "changed" in reply) listeners.onFindings(reply.findings);
  return reply;
}
