import { KeyRound, LogIn, PlugZap, Plus, ScanSearch } from "lucide-react";
import { useState } from "react";
import { api, connectionPath, useChange, useGet } from "../../api/client";
import { useDatasources, useFoldersWith } from "../../api/lists";
import type { Connection } from "../../api/types";
import { connectionPage, setParameters, usePageName, useParameters, withQuery } from "../../lib/address";
import { lookOf } from "../../lib/connectionTypes";
import { folderOf, lastPart } from "../../lib/names";
import { useTyped } from "../../lib/useTyped";
import { editBetween, guarded, textAt, valuesOf } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { Button, LinkButton } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Menu } from "../../ui/Menu";
import { useMoveAndDelete } from "../../ui/MoveAndDelete";
import { Page, Section } from "../../ui/Page";
import { LoadedPage, Problem } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { DatasourceTable } from "../explore/DatasourceTable";
import { authorize, DeviceCodeDialog } from "./Authorize";
import { ConnectionFields, useConnectionSettings } from "./ConnectionFields";
import { SetupGuide } from "./SetupGuide";
import { TestResult } from "./TestResult";

const test = () => setParameters({ test: Date.now() });

function EditForm({ connection }: { connection: Connection }) {
  const { name, type, settings: saved, secrets } = connection;
  const form = useTyped(saved);
  const values = form.value;
  const settings = useConnectionSettings(type, values);
  const edit = editBetween(valuesOf(settings, form.seen), valuesOf(settings, values));
  const isChanged = Object.keys(edit).length > 0;
  const canEdit = connection.can.includes("edit");
  const save = useChange(
    () => api("PATCH", connectionPath(name), { body: guarded(form.seen, edit) }),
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
            <Button type="submit" kind="primary" busy={save.isPending} disabled={!isChanged}>
              Save changes
            </Button>
            {isChanged && (
              <Button
                onClick={() => {
                  form.discard();
                  save.reset();
                }}
              >
                Discard
              </Button>
            )}
          </div>
        )}
      </Form>
      {canEdit && <SetupGuide type={type} auth={textAt(values, "auth")} />}
    </div>
  );
}

function ConnectionView({ connection }: { connection: Connection }) {
  const { name, type, can } = connection;
  const folder = folderOf(name);
  const attempt = useParameters().get("test");
  const datasources = (useDatasources().data ?? []).filter((datasource) => datasource.connection === name);
  const canRead = useFoldersWith("EDIT").length > 0 && can.includes("use") && connection.readable;
  const canAuthorize = connection.settings.auth === "user" && can.includes("edit");
  // A new attempt means that the code has been entered.
  const [codeAskedAt, setCodeAskedAt] = useState<string | null>();
  const signIn = useChange(() => authorize(name));
  const { items, dialog } = useMoveAndDelete({
    name,
    path: connectionPath(name),
    pageOf: connectionPage,
    capability: "CONNECT",
    move: (to) => api("PATCH", connectionPath(name), { body: { name: to } }),
    warning:
      "Its stored secret is erased. Your files are not touched, and a connection that datasources use is not deleted.",
  });
  return (
    <Page
      title={lastPart(name)}
      folder={folder}
      badge={<Badge>{lookOf(type).title}</Badge>}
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
        {attempt && can.includes("test") && <TestResult connection={name} attempt={attempt} />}
        {datasources.length > 0 && (
          <Section title="Datasources">
            <DatasourceTable label="Datasources" datasources={datasources} folder="" />
          </Section>
        )}
        <EditForm connection={connection} />
      </div>
      {dialog}
      {codeAskedAt === attempt && <DeviceCodeDialog connection={name} onClose={() => setCodeAskedAt(undefined)} />}
    </Page>
  );
}

export function ConnectionPage() {
  const connection = useGet<Connection>(connectionPath(usePageName()));
  return <LoadedPage query={connection}>{(loaded) => <ConnectionView connection={loaded} />}</LoadedPage>;
}
