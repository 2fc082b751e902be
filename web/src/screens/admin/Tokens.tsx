import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api } from "../../api/client";
import { useSelf } from "../../api/lists";
import { useList } from "../../api/queries";
import type { Token } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { CheckField, Copyable, Options, SelectField, TextField } from "../../ui/Field";
import { Time } from "../../ui/Time";
import { Listing, removal, type Closing } from "./Listing";

const LIFETIMES = { "7d": "In 7 days", "30d": "In 30 days", "90d": "In 90 days", "365d": "In a year", "": "Never" };

function NewToken({ onMade, ...closing }: { onMade: (secret: string) => void } & Closing) {
  const self = useSelf();
  const users = useList("/users", {}, { enabled: self.administrator }).data;
  const [name, setName] = useState("");
  const [user, setUser] = useState(self.name);
  const [expires, setExpires] = useState("90d");
  const [readOnly, setReadOnly] = useState(true);
  const body = { name, user, read_only: readOnly, expires: expires || undefined };
  return (
    <FormDialog
      title="New API token"
      action="Create"
      send={() => api("post", "/tokens", { body })}
      onDone={({ token }) => onMade(token)}
      {...closing}
    >
      <TextField label="Name" placeholder="What it is for" required value={name} onChange={setName} />
      {self.administrator && (
        <SelectField label="Acts as" value={user} onChange={setUser}>
          <Options of={(users ?? [self]).map((choice) => choice.name)} />
        </SelectField>
      )}
      <SelectField label="Expires" value={expires} onChange={setExpires}>
        <Options of={Object.entries(LIFETIMES)} />
      </SelectField>
      <CheckField label="Read-only" help="It can change and run nothing." value={readOnly} onChange={setReadOnly} />
    </FormDialog>
  );
}

function Secret({ secret, onClose }: { secret: string } & Closing) {
  return (
    <Dialog title="Copy your token" onClose={onClose}>
      <p>It is shown only this once.</p>
      <Copyable label="the token" text={secret} />
      <p className="muted">
        In Excel or Power BI, choose Basic and give it as the password, with any user name. Other programs send{" "}
        <code>Authorization: Bearer</code> and the token.
      </p>
      <div className="row end">
        <Button kind="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}

function Expiry({ token: { expires_at: at, user_disabled } }: { token: Token }) {
  if (user_disabled) return <Badge tone="bad">User disabled</Badge>;
  if (!at) return "never";
  return Date.parse(at) < Date.now() ? <Badge tone="bad">Expired</Badge> : <Time at={at} />;
}

export function Tokens() {
  const { administrator } = useSelf();
  const [secret, setSecret] = useState("");
  return (
    <>
      <Listing
        label="API tokens"
        about="A token lets Excel, Power BI or a script act with its user’s rights."
        empty={{ icon: KeyRound, title: "No tokens yet" }}
        query={useList("/tokens")}
        nameOf={({ name, user }) => (administrator ? `${name} of ${user}` : name)}
        columns={[
          { title: "Name", className: "fill strong", cell: ({ name }) => name },
          administrator && { title: "Acts as", className: "even capped", cell: ({ user }) => user },
          {
            title: "Access",
            className: "no-phone",
            cell: ({ read_only }) => <Badge>{read_only ? "Read-only" : "Full"}</Badge>,
          },
          { title: "Created", className: "even muted wide-only", cell: ({ created_at }) => <Time at={created_at} /> },
          { title: "Expires", className: "even muted", cell: (token) => <Expiry token={token} /> },
        ]}
        add={{ label: "New token", dialog: (closing) => <NewToken onMade={setSecret} {...closing} /> }}
        actionsOf={({ id, name }) => [
          removal(
            "Revoke",
            name,
            () => api("delete", "/tokens/{id}", { path: { id } }),
            "Whatever uses it loses its access at once.",
          ),
        ]}
      />
      {secret && <Secret secret={secret} onClose={() => setSecret("")} />}
    </>
  );
}
