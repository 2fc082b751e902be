import { Pencil, Plus, Send, X } from "lucide-react";
import { useState } from "react";
import { useConnections, useDeclarations, useVisibleName } from "../../api/lists";
import type { Connection, Values } from "../../api/types";
import { SettingFields } from "../../settings/SettingsForm";
import { filled, only, valuesOf } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { Button, IconButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Findings } from "../../ui/Findings";
import { Section } from "../../ui/Page";
import { Empty, Problem } from "../../ui/States";
import { RunStatus } from "../../ui/Status";
import { Table } from "../../ui/Table";
import { editDatasource, itemsOf, useEdit, type TabProps } from "./edit";

interface DestinationProps extends TabProps {
  /** The number of destinations stands for a new one. */
  index: number;
  writable: Connection[];
  onClose: () => void;
}

function DestinationDialog({ datasource, index, writable, onClose }: DestinationProps) {
  // The page may load a newer list while this is open, in which `index` is another destination.
  const [destinations] = useState(itemsOf(datasource, "destinations"));
  const [values, setValues] = useState<Values>(destinations[index] ?? { connection: writable[0]?.name });
  const isDatabase = writable.find(({ name }) => name === values.connection)?.type === "postgres";
  const settings = only(useDeclarations().destination, [
    "connection",
    ...(isDatabase ? ["table", "overwrite"] : ["path", "raw"]),
  ]);
  const send = () =>
    editDatasource(
      datasource.name,
      { destinations },
      {
        destinations: destinations.toSpliced(index, 1, filled(valuesOf(settings, values))),
      },
    );
  return (
    <FormDialog title="Destination" action="Save" send={send} onClose={onClose}>
      <SettingFields
        settings={settings}
        values={values}
        onChange={setValues}
        choices={{ connection: writable.map(({ name }) => name) }}
      />
    </FormDialog>
  );
}

export function DestinationsTab({ datasource }: TabProps) {
  const destinations = itemsOf(datasource, "destinations");
  const deliveries = datasource.last_run?.deliveries ?? [];
  const writable = (useConnections().data ?? []).filter(
    ({ type, settings, can }) => can.includes("use") && (type === "postgres" || settings.allow_write),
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

  // A delivery names its target with the placeholders filled in.
  function lastDelivery({ connection, table, path }: Values, index: number) {
    const isSame = (target: string) => target === (table ?? path) || String(path).includes("{");
    const delivery = deliveries.length === destinations.length ? deliveries[index] : undefined;
    return delivery && delivery.connection === connection && isSame(delivery.target) ? (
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
          Each new version can also be sent to a PostgreSQL table, or written as a file.
          {canEdit && !add && " That takes a PostgreSQL connection, or one with Allow write turned on."}
        </Empty>
      ) : (
        <Section title="Destinations" note="Each new version is sent to these" actions={add}>
          <Table
            label="Destinations"
            items={destinations}
            columns={[
              { title: "Target", className: "fill", cell: ({ table, path }) => String(table ?? path) },
              {
                title: "Connection",
                className: "capped muted",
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
