import { keepPreviousData } from "@tanstack/react-query";
import { Files } from "lucide-react";
import { useState } from "react";
import { requireSuccess } from "../../api/changes";
import { api } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import type { RunDetails } from "../../api/types";
import { formatInstant, formatNumber } from "../../lib/format";
import { matches } from "../../lib/names";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { SearchBox } from "../../ui/Field";
import { Section } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/States";
import { isGood } from "../../ui/Status";
import { Table } from "../../ui/Table";
import type { TabProps } from "./edit";

const MOST_SHOWN = 200;

export function ForgetDialog({ datasource, file, onClose }: { datasource: string; file: string; onClose: () => void }) {
  return (
    <FormDialog
      title="Forget this file?"
      action="Forget"
      danger
      send={({ consent: { accept } }) =>
        api("post", "/datasources/{name}/forget", { path: { name: datasource }, body: { file, accept } }).then(
          requireSuccess,
        )
      }
      takes={["accept"]}
      onClose={onClose}
    >
      <p>
        The rows that were kept from <strong>{file}</strong> leave the table, in a new version.
      </p>
    </FormDialog>
  );
}

export function UsedFiles({ files, onForget }: { files: RunDetails["used_files"]; onForget?: (file: string) => void }) {
  const [search, setSearch] = useState("");
  const found = files.filter(({ file }) => matches(file, search));
  const note =
    formatNumber(found.length) + (found.length > MOST_SHOWN ? `, of which the first ${MOST_SHOWN} are shown` : "");
  return (
    <Section
      title="Files"
      note={note}
      actions={files.length > 10 && <SearchBox label="Search files" value={search} onChange={setSearch} />}
    >
      <Table
        label="Files"
        items={found.slice(0, MOST_SHOWN)}
        columns={[
          { title: "File", className: "wrapped", cell: ({ file }) => file },
          {
            title: "Modified",
            className: "muted",
            cell: ({ modified_at }) => (Date.parse(modified_at) > 0 ? formatInstant(modified_at) : "–"),
          },
          onForget !== undefined && {
            title: "Forget",
            untitled: true,
            cell: ({ file }) => (
              <Button kind="quiet" aria-label={`Forget ${file}`} onClick={() => onForget(file)}>
                Forget
              </Button>
            ),
          },
        ]}
      />
    </Section>
  );
}

const NONE = (
  <Empty icon={Files} title="No files on record">
    The next refresh lists the files that make up the table.
  </Empty>
);

function FilesOfRun({ datasource: { id, name, can, settings }, run }: TabProps & { run: number }) {
  const details = useGet(
    "/datasources/{name}/runs/{run}",
    { path: { id, name, run } },
    { placeholderData: keepPreviousData },
  );
  const [forgotten, setForgotten] = useState<string>();
  const keepsRows = String(settings.mode).startsWith("append");
  return (
    <>
      <Loaded query={details}>
        {({ used_files }) =>
          used_files.length === 0 ? (
            NONE
          ) : (
            <UsedFiles files={used_files} onForget={keepsRows && can.includes("edit") ? setForgotten : undefined} />
          )
        }
      </Loaded>
      {forgotten && <ForgetDialog datasource={name} file={forgotten} onClose={() => setForgotten(undefined)} />}
    </>
  );
}

export function FilesTab({ datasource }: TabProps) {
  const runs = useList("/datasources/{name}/runs", { path: datasource });
  return (
    <Loaded query={runs}>
      {(items) => {
        const last = items.find(isGood);
        return last ? <FilesOfRun datasource={datasource} run={last.run} /> : NONE;
      }}
    </Loaded>
  );
}
