import { KeyRound, LogIn, PlugZap, Plus, ScanSearch } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/changes";
import { api } from "../../api/client";
import { useDatasources, useDeclarations, useFoldersWith } from "../../api/lists";
import { useGet } from "../../api/queries";
import type { Connection, ConnectionType } from "../../api/types";
import { SubjectContext } from "../../findings/ActionFixes";
import { connectionPage, setParameters, usePageName, useParameters, withQuery } from "../../lib/address";
import { folderOf, lastPart } from "../../lib/names";
import { useTyped } from "../../lib/useTyped";
import { fieldsOf, typeOf } from "../../settings/declared";
import { editBetween, guarded, valuesOf } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { Button, LinkButton } from "../../ui/Button";
import { Form, SaveChanges } from "../../ui/Form";
import { Menu } from "../../ui/Menu";
import { useMoveAndDelete } from "../../ui/MoveAndDelete";
import { Page, Section } from "../../ui/Page";
import { LoadedPage, NotFound, Problem } from "../../ui/States";
import { Time } from "../../ui/Time";
import { toast } from "../../ui/Toasts";
import { DatasourceTable } from "../explore/DatasourceTable";
import { authorize, DeviceCodeDialog } from "./Authorize";
import { ConnectionFields } from "./ConnectionFields";
import { SetupGuide } from "./SetupGuide";
import { TestResult } from "./TestResult";

const test = () => setParameters({ test: Date.now() });

interface ViewProps {
  connection: Connection;
  type: ConnectionType;
}

function EditForm({ connection, type }: ViewProps) {
  const { settings: saved, secrets } = connection;
  // A finding's fix can lead here with values for the user to look over and save.
  const form = useTyped(saved, history.state?.proposed && { ...saved, ...history.state.proposed });
  const values = form.value;
  const settings = fieldsOf(type.settings, values);
  const edit = editBetween(valuesOf(settings, form.seen), valuesOf(settings, values));
  const isChanged = Object.keys(edit).length > 0;
  const canEdit = connection.can.includes("edit");
  const save = useChange(
    () => api("patch", "/connections/{name}", { path: connection, body: guarded(form.seen, edit) }),
    () => {
      form.discard();
      toast("Connection saved");
      test();
    },
  );
  return (
    <div className="beside">
      <Form onSubmit={save.mutate}>
        <fieldset className="form" disabled={!canEdit}>
          <ConnectionFields type={type} values={values} onChange={form.set} secrets={secrets} />
        </fieldset>
        <Problem error={save.error} />
        {canEdit && (
          <div className="row">
            <SaveChanges form={form} save={save} isChanged={isChanged} />
          </div>
        )}
      </Form>
      {canEdit && <SetupGuide type={type} values={values} />}
    </div>
  );
}

function Authorization({ state: { authorized, by, at } }: { state: NonNullable<Connection["authorization"]> }) {
  if (!authorized) return <span className="bad">Not authorized: it reads nothing until someone signs in.</span>;
  return (
    <span>
      Authorized{by && ` by ${by}`} {at && <Time at={at} />}
    </span>
  );
}

function ConnectionView({ connection, type }: ViewProps) {
  const { name, can, authorization } = connection;
  const folder = folderOf(name);
  const attempt = useParameters().get("test");
  const datasources = (useDatasources().data ?? []).filter((datasource) =>
    connection.datasources.includes(datasource.name),
  );
  const canRead = useFoldersWith("EDIT").length > 0 && can.includes("use") && type.sources.length > 0;
  const canAuthorize = authorization !== undefined && can.includes("edit");
  // A new attempt means that the code has been entered.
  const [codeAskedAt, setCodeAskedAt] = useState<string | null>();
  const signIn = useChange(() => authorize(name));
  const { items, dialog } = useMoveAndDelete({
    name,
    pageOf: connectionPage,
    capability: "CONNECT",
    move: (to) => api("patch", "/connections/{name}", { path: connection, body: { name: to } }),
    remove: () => api("delete", "/connections/{name}", { path: connection }),
    warning:
      "Its stored secret is erased. Your files are not touched, and a connection that datasources use is not deleted.",
  });
  return (
    <Page
      title={lastPart(name)}
      folder={folder}
      badge={<Badge>{type.title}</Badge>}
      summary={authorization && <Authorization state={authorization} />}
      actions={
        <>
          {canAuthorize && (
            <Button icon={LogIn} busy={signIn.isPending} onClick={() => signIn.mutate()}>
              Authorize
            </Button>
          )}
          {can.includes("test") && (
            <Button icon={PlugZap} onClick={test}>
              Test connection
            </Button>
          )}
          {canRead && (
            <LinkButton icon={ScanSearch} href={withQuery("/discover", { folder, connection: name })}>
              Discover tables
            </LinkButton>
          )}
          {canRead && (
            <LinkButton kind="primary" icon={Plus} href={withQuery("/new-datasource", { folder, connection: name })}>
              New datasource
            </LinkButton>
          )}
          <Menu
            label="Connection actions"
            items={[
              canAuthorize && {
                label: "Authorize with a code",
                icon: KeyRound,
                onSelect: () => setCodeAskedAt(attempt),
              },
              ...(can.includes("move") ? items : []),
            ]}
          />
        </>
      }
    >
      <div className="stack loose roomy">
        <Problem error={signIn.error} />
        {attempt && can.includes("test") && (
          <TestResult connection={name} attempt={attempt} onCancel={() => setParameters({ test: "" })} />
        )}
        {datasources.length > 0 && (
          <Section title="Datasources">
            <DatasourceTable label="Datasources" datasources={datasources} folder="" />
          </Section>
        )}
        <EditForm key={JSON.stringify(history.state?.proposed)} connection={connection} type={type} />
      </div>
      {dialog}
      {codeAskedAt === attempt && <DeviceCodeDialog connection={name} onClose={() => setCodeAskedAt(undefined)} />}
    </Page>
  );
}

export function ConnectionPage() {
  const declarations = useDeclarations();
  return (
    <LoadedPage query={useGet("/connections/{name}", { path: { name: usePageName() } })}>
      {(connection) => {
        const type = typeOf(declarations, connection.type);
        return (
          <SubjectContext value={{ connection: connection.name }}>
            {type ? <ConnectionView connection={connection} type={type} /> : <NotFound />}
          </SubjectContext>
        );
      }}
    </LoadedPage>
  );
}
