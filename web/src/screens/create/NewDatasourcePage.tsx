import { FileUp, Plus, Workflow } from "lucide-react";
import { useConnections, useDeclarations, useFoldersWith } from "../../api/lists";
import { useGet } from "../../api/queries";
import { SubjectContext } from "../../findings/ActionFixes";
import { useParameters, withQuery } from "../../lib/address";
import { lastPart } from "../../lib/names";
import { reachOf, settingThatPicks, sourcesOf, typeOf } from "../../settings/declared";
import { iconOf } from "../../ui/connectionIcon";
import { Page, Section } from "../../ui/Page";
import { Loaded, LoadedPage, NotFound } from "../../ui/States";
import { Tile } from "../../ui/Tile";
import { ImportForm } from "./ImportForm";
import { UploadForm } from "./UploadForm";

function SourceChoice({ folder }: { folder: string }) {
  const declarations = useDeclarations();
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
                    .filter((item) => sourcesOf(declarations, item)[0] && item.can.includes("use"))
                    .map((item) => (
                      <Tile
                        key={item.name}
                        href={withQuery("/new-datasource", { folder, connection: item.name })}
                        icon={iconOf(typeOf(declarations, item.type))}
                        title={lastPart(item.name)}
                      >
                        {reachOf(declarations, item)}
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

function Import({ name, folder }: { name: string; folder: string }) {
  const declarations = useDeclarations();
  return (
    <LoadedPage query={useGet("/connections/{name}", { path: { name } })}>
      {(connection) => {
        const settings = sourcesOf(declarations, connection)[0]?.settings ?? [];
        const placeSetting = settingThatPicks(settings, "places");
        return (
          <SubjectContext value={{ connection: connection.name }}>
            {placeSetting ? <ImportForm {...{ connection, folder, settings, placeSetting }} /> : <NotFound />}
          </SubjectContext>
        );
      }}
    </LoadedPage>
  );
}

export function NewDatasourcePage() {
  const parameters = useParameters();
  const [folder, connection] = [parameters.get("folder") ?? "", parameters.get("connection")];
  if (connection) return <Import key={connection} name={connection} folder={folder} />;
  return parameters.has("upload") ? <UploadForm folder={folder} /> : <SourceChoice folder={folder} />;
}
