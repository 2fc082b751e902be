import { Pencil, UsersRound } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import type { Group } from "../../api/types";
import { formatNumber } from "../../lib/format";
import { FormDialog } from "../../ui/Dialog";
import { CheckField, TextField } from "../../ui/Field";
import { Loaded } from "../../ui/States";
import { Listing, removal, type Closing } from "./Listing";

const lacking = (names: string[], others: string[]) => names.filter((name) => !others.includes(name));

function GroupDialog({ group, ...closing }: { group?: Group } & Closing) {
  const users = useList("/users");
  const [name, setName] = useState("");
  const [members, setMembers] = useState(group?.members ?? []);
  const { sso } = useGet("/setup").data ?? {};
  const [mapped, setMapped] = useState(group?.sso_groups.join("; "));
  // Left out unless it was edited, so that someone else's change stands.
  const sso_groups = mapped === group?.sso_groups.join("; ") ? undefined : mapped?.split(";");
  const send = () =>
    group
      ? api("patch", "/groups/{name}", {
          path: group,
          body: { add: lacking(members, group.members), remove: lacking(group.members, members), sso_groups },
        })
      : api("post", "/groups", { body: { name, members, sso_groups } });
  return (
    <FormDialog title={group?.name ?? "New group"} action={group ? "Save" : "Create"} send={send} {...closing}>
      {!group && <TextField label="Name" required value={name} onChange={setName} />}
      {sso && (
        <TextField
          label="Groups or roles in single sign-on"
          help="Whoever signs in with one of these is a member. Put a semicolon between them. For Entra ID, give an app role or a group’s object ID."
          value={mapped ?? ""}
          onChange={setMapped}
        />
      )}
      <fieldset className="field">
        <legend>Members</legend>
        <Loaded query={users}>
          {(all) => (
            <div className="checks">
              {all.map((user) => (
                <CheckField
                  key={user.name}
                  label={user.name}
                  value={members.includes(user.name)}
                  onChange={(on) => setMembers(on ? [...members, user.name] : members.filter((m) => m !== user.name))}
                />
              ))}
            </div>
          )}
        </Loaded>
      </fieldset>
    </FormDialog>
  );
}

export function Groups() {
  return (
    <Listing
      label="Groups"
      about="A grant to a group goes to all its members."
      empty={{ icon: UsersRound, title: "No groups yet" }}
      query={useList("/groups")}
      nameOf={({ name }) => name}
      columns={[
        { title: "Name", className: "even capped strong", cell: ({ name }) => name },
        { title: "Members", className: "fill muted", cell: ({ members }) => members.join(", ") || "–" },
        { title: "Size", className: "number", cell: ({ members }) => formatNumber(members.length) },
      ]}
      add={{ label: "New group", dialog: (closing) => <GroupDialog {...closing} /> }}
      actionsOf={(group) => [
        { label: "Edit members", icon: Pencil, dialog: (closing) => <GroupDialog group={group} {...closing} /> },
        removal(
          "Delete",
          group.name,
          () => api("delete", "/groups/{name}", { path: group }),
          "Its members lose what was granted to the group.",
        ),
      ]}
    />
  );
}
