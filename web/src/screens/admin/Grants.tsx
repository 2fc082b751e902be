import { ShieldCheck, UserRound, UsersRound } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useFoldersWith } from "../../api/lists";
import { useGet, useList } from "../../api/queries";
import type { Capability, Grant } from "../../api/types";
import { capitalized } from "../../lib/format";
import { Badge } from "../../ui/Badge";
import { FormDialog } from "../../ui/Dialog";
import { Options, SelectField } from "../../ui/Field";
import { FolderField } from "../../ui/NameFields";
import { Problem } from "../../ui/States";
import { Listing, removal, type Closing } from "./Listing";

const CAPABILITIES: Record<Capability, string> = {
  VIEW: "See datasources and their runs; read, query and download rows.",
  RUN: "View, and also refresh and schedule. That takes Connect on the connection’s folder too.",
  EDIT: "Run, and also create, change, roll back and delete datasources and contracts.",
  CONNECT: "Create connections, and read all that the connections here can reach. It does not include View.",
  MANAGE: "Edit and Connect, and also grant, change any connection, and arrange subfolders.",
};

const wordFor = (capability: string) => capitalized(capability.toLowerCase());
const holderOf = (grant: Grant) => grant.user ?? grant.group ?? "";
const placeOf = ({ folder }: Grant) => folder || "Top level";

function NewGrant(closing: Closing) {
  const grantees = useGet("/grantees");
  const folders = useFoldersWith("MANAGE");
  const [folder, setFolder] = useState(folders[0] ?? "");
  const [capability, setCapability] = useState<Capability>("VIEW");
  // As JSON, since a user and a group can have one name.
  const [holder, setHolder] = useState("");
  const options = (kind: string, names: string[] = []) =>
    names.length > 0 && (
      <optgroup label={capitalized(`${kind}s`)}>
        <Options of={names.map((name) => [JSON.stringify({ [kind]: name }), name])} />
      </optgroup>
    );
  const send = () => api("post", "/grants", { body: { folder, capability, ...JSON.parse(holder) } });
  return (
    <FormDialog title="New grant" action="Grant" send={send} {...closing}>
      <Problem error={grantees.error} />
      <SelectField label="User or group" required value={holder} onChange={setHolder}>
        <option value="">Choose…</option>
        {options("group", grantees.data?.groups)}
        {options("user", grantees.data?.users)}
      </SelectField>
      <FolderField folders={folders} value={folder} onChange={setFolder} />
      <SelectField
        label="Capability"
        help={CAPABILITIES[capability]}
        value={capability}
        onChange={(value) => setCapability(value as Capability)}
      >
        <Options of={Object.keys(CAPABILITIES).map((value) => [value, wordFor(value)])} />
      </SelectField>
    </FormDialog>
  );
}

function Holder({ grant }: { grant: Grant }) {
  const Icon = grant.group ? UsersRound : UserRound;
  return (
    <span className="row" title={holderOf(grant)}>
      <Icon className="muted" role="img" aria-hidden={false} aria-label={grant.group ? "group" : "user"} />
      <strong className="truncate">{holderOf(grant)}</strong>
    </span>
  );
}

export function Grants() {
  const nameOf = (grant: Grant) => `${wordFor(grant.capability)} on ${placeOf(grant)} for ${holderOf(grant)}`;
  return (
    <Listing
      label="Grants"
      about="A grant lets a user or a group do something in a folder and all below it."
      empty={{ icon: ShieldCheck, title: "No grants yet" }}
      query={useList("/grants")}
      nameOf={nameOf}
      columns={[
        { title: "Who", className: "even capped", cell: (grant) => <Holder grant={grant} /> },
        { title: "Capability", className: "even", cell: ({ capability }) => <Badge>{wordFor(capability)}</Badge> },
        { title: "Folder", className: "fill", cell: placeOf },
      ]}
      add={{ label: "New grant", dialog: (closing) => <NewGrant {...closing} /> }}
      actionsOf={(grant) => [
        removal(
          "Revoke",
          nameOf(grant),
          () => api("delete", "/grants/{id}", { path: grant }),
          "It takes effect at once. Schedules and flows that depend on it switch themselves off.",
        ),
      ]}
    />
  );
}
