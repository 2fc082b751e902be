import { BellRing, Pencil, Send } from "lucide-react";
import { useState } from "react";
import { api, pathTo, useList } from "../../api/client";
import { useDeclarations } from "../../api/lists";
import type { Channel, Values } from "../../api/types";
import { capitalized, formatNumber } from "../../lib/format";
import { SettingFields } from "../../settings/SettingsForm";
import { editBetween, filled, guarded, only, valuesOf, without } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { FormDialog } from "../../ui/Dialog";
import { SelectField, TextField } from "../../ui/Field";
import { toast } from "../../ui/Toasts";
import { Listing, removal, type Closing } from "./Listing";

function ChannelDialog({ channel, ...closing }: { channel?: Channel } & Closing) {
  const declared = without(useDeclarations().channel, ["type"]);
  const [name, setName] = useState("");
  const [type, setType] = useState(channel?.type ?? "webhook");
  const [values, setValues] = useState<Values>(channel?.settings ?? {});
  const settings = (type === "webhook" ? only : without)(declared, ["url"]).map((setting) => ({
    ...setting,
    required: ["url", "host", "from", "to"].includes(setting.name),
  }));
  const send = () =>
    channel
      ? api("PATCH", pathTo("/channels", channel.name), {
          body: guarded(channel.settings ?? {}, editBetween(channel.settings ?? {}, values)),
        })
      : api("POST", "/channels", { body: { name, settings: { type, ...filled(valuesOf(settings, values)) } } });
  return (
    <FormDialog title={channel?.name ?? "New channel"} action={channel ? "Save" : "Create"} send={send} {...closing}>
      {!channel && (
        <div className="fields">
          <TextField label="Name" required value={name} onChange={setName} />
          <SelectField label="Type" value={type} onChange={(value) => setType(value as Channel["type"])}>
            <option value="webhook">Webhook (Slack, Teams)</option>
            <option value="email">Email</option>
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
      send={() => api("POST", `${pathTo("/channels", channel.name)}/test`)}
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
      query={useList<Channel>("/channels")}
      nameOf={({ name }) => name}
      columns={[
        { title: "Name", className: "even capped strong", cell: ({ name }) => name },
        { title: "Type", className: "even", cell: ({ type }) => capitalized(type) },
        { title: "Used by", className: "fill muted", cell: ({ datasources }) => datasources?.join(", ") || "–" },
        { title: "Messages", className: "even", cell: waitingIn },
      ]}
      add={{ label: "New channel", dialog: (closing) => <ChannelDialog {...closing} /> }}
      actionsOf={(channel) => [
        { label: "Send a test", icon: Send, dialog: (closing) => <TestDialog channel={channel} {...closing} /> },
        { label: "Edit", icon: Pencil, dialog: (closing) => <ChannelDialog channel={channel} {...closing} /> },
        removal(
          "Delete",
          channel.name,
          pathTo("/channels", channel.name),
          "Messages that still wait are dropped. A channel that a datasource uses is not deleted.",
        ),
      ]}
    />
  );
}
