import { KeyRound, Pencil, UserRound } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useSelf } from "../../api/lists";
import { useList } from "../../api/queries";
import type { User } from "../../api/types";
import { editBetween, guarded } from "../../settings/values";
import { Badge } from "../../ui/Badge";
import { FormDialog } from "../../ui/Dialog";
import { CheckField, TextField } from "../../ui/Field";
import { Time } from "../../ui/Time";
import { toast } from "../../ui/Toasts";
import { Listing, removal, type Closing } from "./Listing";

const PASSWORD = { type: "password", autoComplete: "new-password", minLength: 8 };
const ADMINISTRATOR = { label: "Administrator", help: "May do everything, in every folder." };

function NewUser(closing: Closing) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const [administrator, setAdministrator] = useState(false);
  const send = () => api("post", "/users", { body: { name, password: password || undefined, administrator } });
  return (
    <FormDialog title="New user" action="Create" send={send} {...closing}>
      <TextField label="Name" required value={name} onChange={setName} />
      <TextField
        label="Password"
        help="At least 8 characters. Leave it empty for a program that only uses tokens."
        {...PASSWORD}
        value={password}
        onChange={setPassword}
      />
      <CheckField {...ADMINISTRATOR} value={administrator} onChange={setAdministrator} />
    </FormDialog>
  );
}

function EditUser({ user, ...closing }: { user: User } & Closing) {
  const [name, setName] = useState(user.name);
  const [administrator, setAdministrator] = useState(user.administrator);
  const [disabled, setDisabled] = useState(user.disabled);
  function send() {
    const seen = { name: user.name, administrator: user.administrator, disabled: user.disabled };
    const { settings, expected } = guarded(seen, editBetween(seen, { name, administrator, disabled }));
    return api("patch", "/users/{name}", { path: user, body: { ...settings, expected } });
  }
  return (
    <FormDialog title={`Edit ${user.name}`} action="Save" send={send} {...closing}>
      <TextField label="Name" required value={name} onChange={setName} />
      <CheckField {...ADMINISTRATOR} value={administrator} onChange={setAdministrator} />
      <CheckField
        label="Disabled"
        help="Stops their sign-ins, tokens and schedules. Their grants stay."
        value={disabled}
        onChange={setDisabled}
      />
    </FormDialog>
  );
}

function ResetPassword({ user, ...closing }: { user: User } & Closing) {
  const [password, setPassword] = useState("");
  return (
    <FormDialog
      title={`Reset the password of ${user.name}`}
      action="Reset"
      send={() => api("put", "/users/{name}/password", { path: user, body: { password } })}
      onDone={() => toast("The password is changed")}
      {...closing}
    >
      <TextField
        label="New password"
        help="At least 8 characters. They are signed out everywhere."
        required
        {...PASSWORD}
        value={password}
        onChange={setPassword}
      />
    </FormDialog>
  );
}

function Role({ user }: { user: User }) {
  if (user.disabled) return <Badge tone="warn">Disabled</Badge>;
  return user.administrator ? <Badge tone="accent">Administrator</Badge> : <Badge>Member</Badge>;
}

export function Users() {
  const self = useSelf();
  return (
    <Listing
      label="Users"
      about="A member sees nothing until they, or a group of theirs, get a grant."
      empty={{ icon: UserRound, title: "No users yet" }}
      query={useList("/users")}
      nameOf={({ name }) => name}
      columns={[
        { title: "Name", className: "fill strong", cell: ({ name }) => name },
        { title: "Groups", className: "even capped muted no-phone", cell: ({ groups }) => groups.join(", ") || "–" },
        {
          title: "Signs in",
          className: "even muted wide-only",
          cell: ({ sso }) => (sso ? "Single sign-on" : "Directly"),
        },
        { title: "Role", className: "even", cell: (user) => <Role user={user} /> },
        { title: "Added", className: "even muted wide-only", cell: ({ created_at }) => <Time at={created_at} /> },
      ]}
      add={{ label: "New user", dialog: (closing) => <NewUser {...closing} /> }}
      actionsOf={(user) => [
        { label: "Edit", icon: Pencil, dialog: (closing) => <EditUser user={user} {...closing} /> },
        user.name !== self.name && {
          label: "Reset password",
          icon: KeyRound,
          dialog: (closing) => <ResetPassword user={user} {...closing} />,
        },
        user.name !== self.name &&
          removal(
            "Delete",
            user.name,
            () => api("delete", "/users/{name}", { path: user }),
            "Their grants and tokens go too. What they made stays, but schedules and flows that ran with their rights stop.",
          ),
      ]}
    />
  );
}
