// What a screen shows when it has nothing, is waiting, or has failed.
import type { UseQueryResult } from "@tanstack/react-query";
import { SearchX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { repeats } from "../api/changes";
import { ApiError, hasStatus } from "../api/client";
import type { Finding } from "../api/types";
import { Findings, Notice } from "../findings/Findings";
import { repeatFixes } from "../findings/wording";
import { Button, LinkButton } from "./Button";

export function Empty({
  icon: Icon,
  title,
  actions,
  children,
}: {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      {children && <p className="muted">{children}</p>}
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

export function NotFound() {
  return (
    <Empty icon={SearchX} title="There is nothing here" actions={<LinkButton href="/">Back to Explore</LinkButton>}>
      It may have been moved or deleted, or you may not have access to it.
    </Empty>
  );
}

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Problem({ error, retry }: { error: Error | null; retry?: () => void }) {
  if (!error) return null;
  const repeat = repeats.get(error);
  const buttonsOf = (finding: Finding) => (
    <div className="finding-help">
      <div className="row wrap">
        {repeatFixes(finding, repeat?.takes ?? []).map(({ label, settings }) => (
          <Button key={label} onClick={() => repeat?.send(settings)}>
            {label}
          </Button>
        ))}
      </div>
    </div>
  );
  return (
    <div className="stack tight" role="alert">
      {error instanceof ApiError ? (
        <Findings findings={error.findings} more={buttonsOf} />
      ) : (
        <Notice severity="error">{error.message}</Notice>
      )}
      {retry && (
        <div>
          <Button onClick={retry}>Try again</Button>
        </div>
      )}
    </div>
  );
}

/** Shows `children` once the answer is there. */
export function Loaded<T>({ query, children }: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Problem error={query.error} retry={() => void query.refetch()} /> : <Loading />;
}

/** The same for the subject of a whole page, which may be gone. */
export function LoadedPage<T>(props: { query: UseQueryResult<T>; children: (data: T) => ReactNode }) {
  return hasStatus(props.query.error, 404) ? <NotFound /> : <Loaded {...props} />;
}
