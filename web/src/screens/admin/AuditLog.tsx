import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { ScrollText } from "lucide-react";
import { api } from "../../api/client";
import type { AuditEntry } from "../../api/types";
import { setParameters, useParameters } from "../../lib/address";
import { formatInstant, startOfLocalDay } from "../../lib/format";
import { Button } from "../../ui/Button";
import { DownloadMenu } from "../../ui/DownloadMenu";
import { Options, SelectField, TextField } from "../../ui/Field";
import { Empty, Loading, Problem } from "../../ui/States";
import { Table } from "../../ui/Table";

const KINDS = {
  export: "Exports",
  datasource: "Datasources",
  query: "Queries",
  connection: "Connections",
  folder: "Folders",
  session: "Sign-ins",
  user: "Users",
  group: "Groups",
  grant: "Grants",
  token: "Tokens",
  channel: "Channels",
};

function subjectOf({ object, objects }: AuditEntry) {
  const names = objects.map(({ name }) => name);
  const isRenamed = names.some((name) => name !== "" && !object.includes(name));
  return isRenamed ? `${names.join(", ")} (then ${object})` : object;
}

function Entries({ entries }: { entries: AuditEntry[] }) {
  if (entries.length === 0) {
    return (
      <Empty icon={ScrollText} title="No entries match">
        A user or a subject has to be given by its whole name.
      </Empty>
    );
  }
  return (
    <Table
      label="Audit log"
      items={entries}
      itemKey={({ number }) => number}
      columns={[
        { title: "When", className: "muted", cell: ({ at }) => formatInstant(at) },
        { title: "User", className: "capped tightly", cell: ({ actor }) => actor },
        { title: "Action", className: "mono", cell: ({ action }) => action },
        { title: "Subject", className: "capped tightly", cell: subjectOf },
        { title: "Detail", className: "fill muted", cell: ({ detail }) => detail },
      ]}
    />
  );
}

export function AuditLog() {
  const parameters = useParameters();
  const field = (name: string) => ({
    value: parameters.get(name) ?? "",
    onChange: (value: string) => setParameters({ [name]: value }),
  });
  const [actor, action, object] = ["actor", "action", "object"].map((name) => field(name).value);
  // The entries show the user's own time, so that is the day that they mean.
  const filter = { actor, action, object, since: startOfLocalDay(field("since").value) };
  const log = useInfiniteQuery({
    queryKey: ["/audit", filter],
    queryFn: ({ pageParam, signal }) =>
      api("get", "/audit", {
        query: { ...filter, before: pageParam },
        signal,
      }),
    initialPageParam: undefined as number | undefined,
    getNextPageParam: (page) => page.next_before,
    placeholderData: keepPreviousData,
    staleTime: 0,
  });
  return (
    <div className="stack">
      <div className="audit-filters">
        <TextField label="User" placeholder="Anyone" {...field("actor")} />
        <SelectField label="Kind" {...field("action")}>
          <option value="">Everything</option>
          <Options of={Object.entries(KINDS)} />
        </SelectField>
        <TextField label="Subject" placeholder="Anything" {...field("object")} />
        <TextField label="Since" type="date" {...field("since")} />
      </div>
      <div>
        <DownloadMenu
          name="audit"
          sets={[
            {
              label: "These entries",
              fetch: (format, signal) => api("get", "/audit.{format}", { path: { format }, query: filter, signal }),
            },
          ]}
        />
      </div>
      {log.data && <Entries entries={log.data.pages.flatMap(({ items }) => items)} />}
      {log.isPending && <Loading />}
      <Problem error={log.error} retry={() => void log.refetch()} />
      {log.hasNextPage && (
        <div>
          <Button busy={log.isFetchingNextPage} onClick={() => void log.fetchNextPage()}>
            Show older entries
          </Button>
        </div>
      )}
    </div>
  );
}
