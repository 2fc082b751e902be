import { Folder, FolderPlus, Plug, Plus, SearchX, Table2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../../api/client";
import { useConnections, useDatasources, useDeclarations, useFolders, useFoldersWith } from "../../api/lists";
import type { Connection, DatasourceSummary } from "../../api/types";
import { connectionPage, folderPage, setParameters, usePageName, useParameters, withQuery } from "../../lib/address";
import { formatNumber } from "../../lib/format";
import { folderOf, inFolder, isWithin, lastPart, matches } from "../../lib/names";
import { reachOf, typeOf } from "../../settings/declared";
import { Button, LinkButton } from "../../ui/Button";
import { iconOf } from "../../ui/connectionIcon";
import { FormDialog } from "../../ui/Dialog";
import { SearchBox } from "../../ui/Field";
import { Menu } from "../../ui/Menu";
import { useMoveAndDelete } from "../../ui/MoveAndDelete";
import { useName } from "../../ui/NameFields";
import { Page, Section } from "../../ui/Page";
import { Empty, Loaded, NotFound } from "../../ui/States";
import { isAlarming, needsAttention } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { DatasourceTable, NameCell } from "./DatasourceTable";

const PAGE_SIZE = 200;

function NewFolderDialog({ parent, onClose }: { parent: string; onClose: () => void }) {
  const { name, fields } = useName("MANAGE", inFolder(parent, ""));
  return (
    <FormDialog
      title="New folder"
      action="Create"
      send={() => api("post", "/folders", { body: { name } })}
      onClose={onClose}
    >
      {fields}
    </FormDialog>
  );
}

function FolderMenu({ folder }: { folder: string }) {
  const managed = useFoldersWith("MANAGE");
  const [isAdding, setAdding] = useState(false);
  const { items, dialog } = useMoveAndDelete({
    name: folder,
    pageOf: folderPage,
    capability: "MANAGE",
    move: (to) => api("post", "/folders/{name}/move", { path: { name: folder }, body: { to } }),
    remove: () => api("delete", "/folders/{name}", { path: { name: folder } }),
    warning:
      "Its grants and empty subfolders go with it. A folder that holds a connection or a datasource is not deleted.",
  });
  return (
    <>
      <Menu
        label="Folder actions"
        items={[
          managed.includes(folder) && { label: "New folder", icon: FolderPlus, onSelect: () => setAdding(true) },
          ...(folder && managed.includes(folderOf(folder)) ? items : []),
        ]}
      />
      {dialog}
      {isAdding && <NewFolderDialog parent={folder} onClose={() => setAdding(false)} />}
    </>
  );
}

function NewButtons({ folder }: { folder: string }) {
  const isHere = (name: string) => name === folder || isWithin(name, folder);
  const canConnect = useFoldersWith("CONNECT").some(isHere);
  const canEdit = useFoldersWith("EDIT").some(isHere);
  return (
    <>
      {canConnect && (
        <LinkButton icon={Plug} href={withQuery("/new-connection", { folder })}>
          New connection
        </LinkButton>
      )}
      {canEdit && (
        <LinkButton kind="primary" icon={Plus} href={withQuery("/new-datasource", { folder })}>
          New datasource
        </LinkButton>
      )}
    </>
  );
}

function ConnectionTable({ connections, folder }: { connections: Connection[]; folder: string }) {
  const declarations = useDeclarations();
  return (
    <Table
      label="Connections"
      items={connections}
      itemKey={({ name }) => name}
      columns={[
        {
          title: "Name",
          className: "fill",
          cell: ({ name, type }) => (
            <NameCell
              icon={iconOf(typeOf(declarations, type))}
              name={name}
              folder={folder}
              href={connectionPage(name)}
            />
          ),
        },
        { title: "Reaches", className: "muted capped no-phone", cell: (item) => reachOf(declarations, item) },
        { title: "Type", className: "even muted", cell: ({ type }) => typeOf(declarations, type)?.title },
        {
          title: "Datasources",
          className: "even number no-phone",
          cell: ({ datasources }) => formatNumber(datasources.length),
        },
      ]}
    />
  );
}

interface ContentsProps {
  folder: string;
  search: string;
  all: { datasources: DatasourceSummary[]; connections: Connection[] };
}

function Contents({ folder, search, all }: ContentsProps) {
  const most = Number(useParameters().get("most") ?? PAGE_SIZE);
  const canCreate = useFoldersWith("EDIT").length > 0;
  const folders = (useFolders().data ?? []).filter(
    ({ name }) => name && (search ? isWithin(name, folder) && matches(name, search) : folderOf(name) === folder),
  );
  const connections = all.connections.filter(({ name }) => isWithin(name, folder) && matches(name, search));
  const datasources = all.datasources.filter(
    ({ name, description }) => isWithin(name, folder) && matches(`${name} ${description}`, search),
  );
  const troubled = [
    ...datasources.filter(isAlarming),
    ...datasources.filter((item) => !isAlarming(item) && needsAttention(item)),
  ];
  const calm = datasources.filter((item) => !needsAttention(item));

  if (search && folders.length + connections.length + datasources.length === 0) {
    return (
      <Empty icon={SearchX} title="Nothing matches">
        No name or description here holds “{search}”.
      </Empty>
    );
  }
  return (
    <div className="stack loose">
      {troubled.length > 0 && (
        <Section title="Needs attention" note={formatNumber(troubled.length)}>
          <DatasourceTable label="Needs attention" datasources={troubled} folder={folder} />
        </Section>
      )}
      {folders.length > 0 && (
        <Section title="Folders">
          <div className="tiles">
            {folders.map(({ name }) => (
              <Link key={name} className="tile" href={folderPage(name)} title={name}>
                <Folder />
                <div className="grow">
                  <div className="truncate">
                    <strong>{lastPart(name)}</strong>
                  </div>
                  {folderOf(name) !== folder && <div className="truncate muted small">in {folderOf(name)}</div>}
                </div>
                <span className="muted small">
                  {all.datasources.filter((item) => isWithin(item.name, name)).length || ""}
                </span>
              </Link>
            ))}
          </div>
        </Section>
      )}
      {calm.length > 0 && (
        <Section title="Datasources" note={formatNumber(calm.length)}>
          <DatasourceTable label="Datasources" datasources={calm.slice(0, most)} folder={folder} />
          {calm.length > most && (
            <div>
              <Button onClick={() => setParameters({ most: most + PAGE_SIZE })}>Show more</Button>
            </div>
          )}
        </Section>
      )}
      {datasources.length === 0 && !search && (
        <Empty icon={Table2} title="No datasources yet" actions={<NewButtons folder={folder} />}>
          {canCreate
            ? "A datasource keeps spreadsheets as one typed table, and keeps it current. Connect SharePoint or Google Sheets, or upload a file."
            : "Tables that are shared with you appear here. An administrator can give you access to a folder."}
        </Empty>
      )}
      {connections.length > 0 && (
        <Section title="Connections" note={formatNumber(connections.length)}>
          <ConnectionTable connections={connections} folder={folder} />
        </Section>
      )}
    </div>
  );
}

export function ExplorePage() {
  const folder = usePageName();
  const search = useParameters().get("search") ?? "";
  const [folders, datasources, connections] = [useFolders(), useDatasources(), useConnections()];
  if (folder && folders.data?.every(({ name }) => name !== folder)) return <NotFound />;
  return (
    <Page
      title={lastPart(folder) || "Explore"}
      folder={folder ? folderOf(folder) : undefined}
      actions={
        <>
          <SearchBox label="Search" value={search} onChange={(text) => setParameters({ search: text })} />
          <NewButtons folder={folder} />
          <FolderMenu folder={folder} />
        </>
      }
    >
      <Loaded query={datasources}>
        {(datasources) => (
          <Loaded query={connections}>
            {(connections) => <Contents folder={folder} search={search} all={{ datasources, connections }} />}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}
