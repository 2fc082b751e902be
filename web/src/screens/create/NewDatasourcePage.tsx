import { FileUp, Plus, Workflow } from "lucide-react";
import { connectionPath, useGet } from "../../api/client";
import { useConnections, useFoldersWith } from "../../api/lists";
import type { Connection } from "../../api/types";
import { useParameters, withQuery } from "../../lib/address";
import { lookOf, reachOf } from "../../lib/connectionTypes";
import { lastPart } from "../../lib/names";
import { Page, Section } from "../../ui/Page";
import { Loaded, LoadedPage } from "../../ui/States";
import { Tile } from "../../ui/Tile";
import { ImportForm } from "./ImportForm";
import { UploadForm } from "./UploadForm";

function SourceChoice({ folder }: { folder: string }) {
  const connections = useConnections();
  const canConnect = useFoldersWith("CONNECT").length > 0;
  return (
    <Page title="New datasource" folder={folder} summary="Where do the rows come from?">
      <div className="stack loose">
        {canConnect && (
          <Section title="Through a connection" note="Refreshed by hand or on a schedule">
            <Loaded query={connections}>
              {(items) => (
                <div className="tiles large">
                  {items
                    .filter((item) => item.readable && item.can.includes("use"))
                    .map((item) => (
                      <Tile
                        key={item.name}
                        href={withQuery("/new-datasource", { folder, connection: item.name })}
                        icon={lookOf(item.type).Icon}
                        title={lastPart(item.name)}
                      >
                        {reachOf(item)}
                      </Tile>
                    ))}
                  <Tile href={withQuery("/new-connection", { folder })} icon={Plus} title="New connection">
                    SharePoint, OneDrive, Google Sheets and more
                  </Tile>
                </div>
              )}
            </Loaded>
          </Section>
        )}
        <Section title="Without a connection">
          <div className="tiles large">
            <Tile href={withQuery("/new-datasource", { folder, upload: true })} icon={FileUp} title="Upload a file">
              A workbook or a CSV file from your computer
            </Tile>
            <Tile href={withQuery("/sql", { folder })} icon={Workflow} title="Flow from SQL">
              A table computed from others, which follows them as they change
            </Tile>
          </div>
        </Section>
      </div>
    </Page>
  );
}

function Import({ connection, folder }: { connection: string; folder: string }) {
  const query = useGet<Connection>(connectionPath(connection));
  return <LoadedPage query={query}>{(loaded) => <ImportForm connection={loaded} folder={folder} />}</LoadedPage>;
}

export function NewDatasourcePage() {
  const parameters = useParameters();
  const [folder, connection] = [parameters.get("folder") ?? "", parameters.get("connection")];
  if (connection) return <Import key={connection} connection={connection} folder={folder} />;
  return parameters.has("upload") ? <UploadForm folder={folder} /> : <SourceChoice folder={folder} />;
}
