import { BellRing, Pencil, Send } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useDeclarations } from "../../api/lists";
import { useList } from "../../api/queries";
import type { Channel, Values } from "../../api/types";
import { capitalized, formatNumber } from "../../lib/format";
import { SettingFields } from "../../settings/SettingsForm";
import { editBetween, filled, guarded, valuesOf } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { FormDialog } from "../../ui/Dialog";
import { Options, SelectField, TextField } from "../../ui/Field";
import { toast } from "../../ui/Toasts";
import { Listing, removal, type Closing } from "./Listing";

function ChannelDialog({ channel, ...closing }: { channel?: Channel } & Closing) {
  const types = useDeclarations().channel_types;
  const [name, setName] = useState("");
  const [type, setType] = useState(channel?.type ?? types[0]?.name);
  const [values, setValues] = useState<Values>(channel?.settings ?? {});
  const settings = types.find((each) => each.name === type)?.settings ?? [];
  const send = () =>
    channel
      ? api("patch", "/channels/{name}", {
          path: channel,
          body: guarded(channel.settings ?? {}, editBetween(channel.settings ?? {}, values)),
        })
      : api("post", "/channels", { body: { name, settings: { type, ...filled(valuesOf(settings, values)) } } });
  return (
    <FormDialog title={channel?.name ?? "New channel"} action={channel ? "Save" : "Create"} send={send} {...closing}>
      {!channel && (
        <div className="fields">
          <TextField label="Name" required value={name} onChange={setName} />
          <SelectField label="Type" value={type ?? ""} onChange={setType}>
            <Options of={types.map((each) => [each.name, each.title])} />
          </SelectField>
        </div>
      )}
      <SettingFields settings={settings} values={values} onChange={setValues} secrets={channel?.secrets} />
    </FormDialog>
  );
}

function TestDialog({ channel, ...closing }: { channel: Channel } & Closing) {
  return (
    <FormDialog
      title={`Test ${channel.name}`}
      action="Send"
      send={({ signal }) => api("post", "/channels/{name}/test", { path: channel, signal })}
      onDone={() => toast("The test message was delivered")}
      {...closing}
    >
      <p>Everyone who gets this channel’s messages will see a short test message.</p>
    </FormDialog>
  );
}

const waitingIn = ({ waiting }: Channel) =>
  waiting ? <Badge tone="warn">{formatNumber(waiting)} waiting</Badge> : <span className="muted">none waiting</span>;

export function Channels() {
  return (
    <Listing
      label="Channels"
      about="A channel tells people when a refresh fails or recovers. Each datasource picks its own."
      empty={{ icon: BellRing, title: "No notification channels yet" }}
      query={useList("/channels")}
      nameOf={({ name }) => name}
      columns={[
        { title: "Name", className: "even capped strong", cell: ({ name }) => name },
        { title: "Type", className: "even", cell: ({ type }) => capitalized(type) },
        {
          title: "Used by",
          className: "fill muted no-phone",
          cell: ({ datasources }) => datasources?.join(", ") || "–",
        },
        { title: "Messages", className: "even", cell: waitingIn },
      ]}
      add={{ label: "New channel", dialog: (closing) => <ChannelDialog {...closing} /> }}
      actionsOf={(channel) => [
        { label: "Send a test", icon: Send, dialog: (closing) => <TestDialog channel={channel} {...closing} /> },
        { label: "Edit", icon: Pencil, dialog: (closing) => <ChannelDialog channel={channel} {...closing} /> },
        removal(
          "Delete",
          channel.name,
          () => api("delete", "/channels/{name}", { path: channel }),
          "Messages that still wait are dropped. A channel that a datasource uses is not deleted.",
        ),
      ]}
    />
  );
}
