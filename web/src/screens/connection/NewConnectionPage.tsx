import { LogIn, PlugZap } from "lucide-react";
import { useState } from "react";
import { useChange } from "../../api/changes";
import { createOnce } from "../../api/create";
import { useDeclarations, useSelf } from "../../api/lists";
import type { ConnectionType, Values } from "../../api/types";
import { connectionPage, navigate, useParameters, withQuery } from "../../lib/address";
import { inFolder } from "../../lib/names";
import { fieldsOf, meets, typeOf } from "../../settings/declared";
import { filled, valuesOf } from "../../settings/values";
import { Button } from "../../ui/Button";
import { iconOf } from "../../ui/connectionIcon";
import { Form } from "../../ui/Form";
import { useName } from "../../ui/NameFields";
import { Page, Section } from "../../ui/Page";
import { Problem } from "../../ui/States";
import { Tile } from "../../ui/Tile";
import { authorize } from "./Authorize";
import { ConnectionFields } from "./ConnectionFields";
import { SetupGuide } from "./SetupGuide";

function TypeChoice({ folder }: { folder: string }) {
  const { administrator } = useSelf();
  const types = useDeclarations()
    .connection_types.filter(({ for_administrators }) => administrator || !for_administrators)
    .toSorted((left, right) => Number(left.for_administrators) - Number(right.for_administrators));
  return (
    <Page
      title="New connection"
      folder={folder}
      summary="A connection says how to reach the place where your spreadsheets are."
    >
      <Section title="Kinds of connection">
        <div className="tiles large">
          {types.map((type) => (
            <Tile
              key={type.name}
              href={withQuery("/new-connection", { folder, type: type.name })}
              icon={iconOf(type)}
              title={type.title}
            >
              {type.summary}
            </Tile>
          ))}
        </div>
      </Section>
    </Page>
  );
}

function NewConnectionForm({ folder, type }: { folder: string; type: ConnectionType }) {
  const { name, fields } = useName("CONNECT", inFolder(folder, ""), type.name);
  const [values, setValues] = useState<Values>({});
  const settings = fieldsOf(type.settings, values);
  const isForUser = type.login_with !== undefined && meets(type.login_with, type.settings, values);
  const create = useChange(async () => {
    await createOnce("/connections", name, { type: type.name, ...filled(valuesOf(settings, values)) });
    navigate(connectionPage(name, { test: !isForUser && Date.now() }), { replace: true });
    if (isForUser) await authorize(name);
  });
  return (
    <Page title={`New ${type.title} connection`} folder={folder}>
      <div className="beside">
        <Form onSubmit={create.mutate}>
          {fields}
          <ConnectionFields type={type} values={values} onChange={setValues} />
          <Problem error={create.error} />
          <Button type="submit" kind="primary" icon={isForUser ? LogIn : PlugZap} busy={create.isPending}>
            {isForUser ? "Save & authorize" : "Save & test connection"}
          </Button>
        </Form>
        <SetupGuide type={type} values={values} />
      </div>
    </Page>
  );
}

export function NewConnectionPage() {
  const parameters = useParameters();
  const folder = parameters.get("folder") ?? "";
  const type = typeOf(useDeclarations(), parameters.get("type") ?? "");
  return type ? <NewConnectionForm key={type.name} folder={folder} type={type} /> : <TypeChoice folder={folder} />;
}
