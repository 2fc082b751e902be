import { Pencil, Plus, Send, X } from "lucide-react";
import { useState } from "react";
import type { Attempt } from "../../api/changes";
import { useConnections, useDeclarations, useVisibleName } from "../../api/lists";
import type { Connection, Declarations, Values } from "../../api/types";
import { Findings } from "../../findings/Findings";
import { isSameTarget } from "../../lib/names";
import { typeOf } from "../../settings/declared";
import { SettingFields } from "../../settings/SettingsForm";
import { filled, only, valuesOf } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { Button, IconButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Section } from "../../ui/Page";
import { Empty, Problem } from "../../ui/States";
import { RunStatus } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { EDIT_TAKES, editDatasource, itemsOf, useEdit, type TabProps } from "./edit";

interface DestinationProps extends TabProps {
  /** The number of destinations stands for a new one. */
  index: number;
  writable: Connection[];
  onClose: () => void;
}

/** The table or the path, as it is declared. */
function targetOf({ connection_types }: Declarations, destination: Values): string {
  return String(connection_types.map(({ destination_keys: [key = ""] }) => destination[key]).find(Boolean));
}

function DestinationDialog({ datasource, index, writable, onClose }: DestinationProps) {
  // The page may load a newer list while this is open, in which `index` is another destination.
  const [destinations] = useState(itemsOf(datasource, "destinations"));
  const [values, setValues] = useState<Values>(destinations[index] ?? { connection: writable[0]?.name });
  const declarations = useDeclarations();
  const connection = writable.find(({ name }) => name === values.connection);
  const keys = typeOf(declarations, connection?.type ?? "")?.destination_keys ?? Object.keys(values);
  const settings = only(declarations.destination, [...new Set(["connection", ...keys])]);
  const send = ({ consent }: Attempt) =>
    editDatasource(
      datasource.name,
      { destinations },
      {
        destinations: destinations.toSpliced(index, 1, filled(valuesOf(settings, values))),
      },
      consent,
    );
  return (
    <FormDialog title="Destination" action="Save" send={send} takes={EDIT_TAKES} onClose={onClose}>
      <SettingFields
        settings={settings}
        values={values}
        onChange={setValues}
        picks={{ connections: writable.map(({ name }) => name) }}
      />
    </FormDialog>
  );
}

export function DestinationsTab({ datasource }: TabProps) {
  const destinations = itemsOf(datasource, "destinations");
  const deliveries = datasource.last_run?.deliveries ?? [];
  const declarations = useDeclarations();
  const writable = (useConnections().data ?? []).filter(
    (connection) => connection.can.includes("use") && connection.writable,
  );
  const visibleName = useVisibleName();
  const canEdit = datasource.can.includes("edit");
  const [edited, setEdited] = useState<number>();
  const remove = useEdit(datasource, "Destination removed");
  const add = canEdit && writable.length > 0 && (
    <Button icon={Plus} onClick={() => setEdited(destinations.length)}>
      Add a destination
    </Button>
  );

  function lastDelivery(destination: Values, index: number) {
    const declared = targetOf(declarations, destination);
    const delivery = deliveries.length === destinations.length ? deliveries[index] : undefined;
    return delivery && delivery.connection === destination.connection && isSameTarget(declared, delivery.target) ? (
      <RunStatus status={delivery.status} />
    ) : (
      <Badge>None</Badge>
    );
  }

  return (
    <div className="stack roomy">
      <Problem error={remove.error} />
      {destinations.length === 0 ? (
        <Empty icon={Send} title="No destinations" actions={add}>
          Each new version can also be sent to a table in a database, or written as a file.
          {canEdit && !add && " That takes a connection that may be written to."}
        </Empty>
      ) : (
        <Section title="Destinations" note="Each new version is sent to these" actions={add}>
          <Table
            label="Destinations"
            items={destinations}
            columns={[
              { title: "Target", className: "fill", cell: (item) => targetOf(declarations, item) },
              {
                title: "Connection",
                className: "capped muted no-phone",
                cell: ({ connection }) => visibleName(connection) || "–",
              },
              { title: "In the last run", className: "even", cell: lastDelivery },
              canEdit && {
                title: "Actions",
                untitled: true,
                cell: (_, index) => (
                  <div className="row">
                    {add && (
                      <IconButton
                        icon={Pencil}
                        label={`Edit destination ${index + 1}`}
                        onClick={() => setEdited(index)}
                      />
                    )}
                    <IconButton
                      icon={X}
                      label={`Remove destination ${index + 1}`}
                      disabled={remove.isPending}
                      onClick={() => remove.mutate({ destinations: destinations.toSpliced(index, 1) })}
                    />
                  </div>
                ),
              },
            ]}
          />
          <Findings findings={deliveries.flatMap(({ findings }) => findings)} />
        </Section>
      )}
      {edited !== undefined && (
        <DestinationDialog
          datasource={datasource}
          index={edited}
          writable={writable}
          onClose={() => setEdited(undefined)}
        />
      )}
    </div>
  );
}
