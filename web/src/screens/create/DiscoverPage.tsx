import { useQuery } from "@tanstack/react-query";
import { ScanSearch } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/changes";
import { createOnce } from "../../api/create";
import { startRefresh } from "../../api/jobs";
import { useDeclarations, useFoldersWith } from "../../api/lists";
import { FIXED, question, useGet } from "../../api/queries";
import type { Connection, Discovery, Proposal, Setting, Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { folderPage, navigate, useParameters } from "../../lib/address";
import { countOf } from "../../lib/format";
import { lastPart } from "../../lib/names";
import { hasLayout, settingThatPicks, sourcesOf } from "../../settings/declared";
import { SettingsForm } from "../../settings/SettingsForm";
import { filled, textAt } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { FolderField } from "../../ui/NameFields";
import { Page, Section } from "../../ui/Page";
import { Empty, Loaded, LoadedPage, Problem } from "../../ui/States";
import { Table } from "../../ui/Table";
import { LayoutEditor } from "../layout/LayoutEditor";
import { trialName } from "./usePreview";

interface ProposalsProps {
  discovery: Discovery;
  into: string;
  /** Those of the connection's source. */
  settings: Setting[];
}

function Proposals({ discovery: { tables, findings }, into, settings }: ProposalsProps) {
  const [chosen, setChosen] = useState<string[]>([]);
  // If one is refused, those before it stand.
  const [created, setCreated] = useState<string[]>([]);
  const [edited, setEdited] = useState<Record<string, Values>>({});
  const settingsOf = ({ name, datasource }: Proposal) => edited[name] ?? filled({ ...datasource, name: undefined });
  const isNew = ({ name, state }: Proposal) => state === "new" && !created.includes(name);
  const offered = tables.filter(isNew);
  const wanted = offered.filter(({ name }) => chosen.includes(name));
  const importAll = useChange(async () => {
    for (const table of wanted) {
      const { name } = table;
      await createOnce("/datasources", name, settingsOf(table));
      await startRefresh(name);
      setCreated((names) => [...names, name]);
    }
    navigate(folderPage(into));
  });

  const checkbox = (table: Proposal) => (
    <label className="check" title={table.name}>
      <input
        type="checkbox"
        disabled={!isNew(table)}
        checked={wanted.includes(table)}
        onChange={({ target }) =>
          setChosen(target.checked ? [...chosen, table.name] : chosen.filter((name) => name !== table.name))
        }
      />
      <strong>{lastPart(table.name)}</strong>
    </label>
  );
  function origin({ datasource }: Proposal) {
    const [place, sheet] = [settingThatPicks(settings, "places"), settingThatPicks(settings, "sheets", "tabs")];
    const sheetName = textAt(datasource, sheet?.name ?? "");
    return [textAt(datasource, place?.name ?? ""), sheetName && `${sheet?.label.toLowerCase()} “${sheetName}”`]
      .filter(Boolean)
      .join(" · ");
  }
  const summary = (table: Proposal) => (
    <div className="proposal">
      {checkbox(table)}
      <p className="small">{origin(table)}</p>
      <p className="muted small clamped">
        {table.name in edited ? "With the layout that you chose" : table.columns.map(({ name }) => name).join(", ")}
      </p>
      {isNew(table) && hasLayout(settings) && (
        <LayoutEditor
          trial={{ name: trialName(into), settings: {} }}
          values={settingsOf(table)}
          onChange={(next) => setEdited({ ...edited, [table.name]: next })}
        />
      )}
    </div>
  );
  const state = (table: Proposal) =>
    isNew(table) ? (
      <Badge tone="accent">New</Badge>
    ) : table.state === "changed" ? (
      <Badge tone="warn">{countOf(table.new_columns.length, "new column")}</Badge>
    ) : (
      <Badge>Imported</Badge>
    );

  return (
    <div className="stack">
      <Findings findings={findings} />
      <Problem error={importAll.error} />
      {tables.length > 0 && (
        <Section
          title="Tables"
          note={`${tables.length} found`}
          actions={
            <>
              <Button
                kind="quiet"
                disabled={offered.length === 0}
                onClick={() => setChosen(wanted.length > 0 ? [] : offered.map(({ name }) => name))}
              >
                {wanted.length > 0 ? "Select none" : "Select all"}
              </Button>
              <Button
                kind="primary"
                disabled={wanted.length === 0}
                busy={importAll.isPending}
                onClick={() => importAll.mutate()}
              >
                Import {countOf(wanted.length, "table")}
              </Button>
            </>
          }
        >
          <Table
            label="Tables"
            items={tables}
            itemKey={({ name }) => name}
            columns={[
              { title: "Table", className: "wrapped", cell: summary },
              { title: "Files", className: "number no-phone", cell: ({ files }) => files },
              { title: "State", cell: state },
            ]}
          />
        </Section>
      )}
    </div>
  );
}

function DiscoverForm({ connection, folder }: { connection: Connection; folder: string }) {
  const { settings = [], discovery = [] } = sourcesOf(useDeclarations(), connection)[0] ?? {};
  const folders = useFoldersWith("EDIT");
  const [values, setValues] = useState<Values>(() => {
    // A choice that must be made starts at the first that the form offers.
    const choices = discovery.filter(({ required }) => required).map(({ name, options }) => [name, options[0]?.value]);
    return { ...Object.fromEntries(choices), into: folder };
  });
  const into = folders.find((name) => name === values.into) ?? folders[0] ?? "";
  const [search, setSearch] = useState<{ settings: Values; at: number }>();
  const found = useQuery(
    question(
      "post",
      "/connections/{name}/discover",
      { path: { name: connection.name }, body: { settings: search?.settings } },
      { ...FIXED, given: search?.at, enabled: search !== undefined },
    ),
  );
  return (
    <Page
      title="Discover tables"
      folder={folder}
      summary={<span className="truncate">Through the connection {lastPart(connection.name)}</span>}
    >
      <div className="beside result">
        <Form onSubmit={() => setSearch({ settings: filled({ ...values, into }), at: Date.now() })}>
          <FolderField folders={folders} value={into} onChange={(next) => setValues({ ...values, into: next })} />
          <SettingsForm settings={discovery} values={values} onChange={setValues} />
          <Button type="submit" kind={search ? undefined : "primary"} icon={ScanSearch} busy={found.isFetching}>
            Discover
          </Button>
        </Form>
        {search ? (
          <Loaded query={found}>
            {(result) => (
              <Proposals
                key={search.at}
                discovery={result}
                settings={settings}
                into={textAt(search.settings, "into")}
              />
            )}
          </Loaded>
        ) : (
          <div className="card tinted">
            <Empty icon={ScanSearch} title="Let Sheaf find the tables">
              It reads a sample of what is there and proposes a datasource for every table. You choose which to import.
            </Empty>
          </div>
        )}
      </div>
    </Page>
  );
}

export function DiscoverPage() {
  const parameters = useParameters();
  const connection = useGet("/connections/{name}", { path: { name: parameters.get("connection") ?? "" } });
  return (
    <LoadedPage query={connection}>
      {(loaded) => <DiscoverForm connection={loaded} folder={parameters.get("folder") ?? ""} />}
    </LoadedPage>
  );
}
