import { useMutation } from "@tanstack/react-query";
import { KeyRound, Link2, LogOut, SunMoon } from "lucide-react";
import { useState } from "react";
import { api, hasStatus } from "../api/client";
import { useSelf } from "../api/lists";
import { useGet } from "../api/queries";
import { Dialog, FormDialog } from "../ui/Dialog";
import { TextField } from "../ui/Field";
import { Menu } from "../ui/Menu";
import { Problem } from "../ui/States";
import { toast } from "../ui/Toasts";
import { switchTheme } from "./theme";

function PasswordDialog({ onClose }: { onClose: () => void }) {
  const [current, setCurrent] = useState("");
  const [password, setPassword] = useState("");
  return (
    <FormDialog
      title="Change password"
      action="Change password"
      send={() => api("put", "/me/password", { body: { current, password } })}
      onDone={() => toast("Password changed")}
      onClose={onClose}
    >
      <TextField
        label="Current password"
        type="password"
        required
        autoComplete="current-password"
        value={current}
        onChange={setCurrent}
      />
      <TextField
        label="New password"
        type="password"
        required
        autoComplete="new-password"
        value={password}
        onChange={setPassword}
      />
    </FormDialog>
  );
}

async function endSession() {
  await api("delete", "/session").catch((error: unknown) => {
    // That status means that the session had already ended.
    if (!hasStatus(error, 401)) throw error;
  });
  // Loading the page anew leaves nothing of this user's in memory.
  location.assign("/");
}

export function AccountMenu() {
  const { name, sso: isLinked } = useSelf();
  const { passwords = true, sso } = useGet("/setup").data ?? {};
  const link = useMutation({ mutationFn: async () => location.assign((await api("post", "/me/sso")).address) });
  const [isChanging, setChanging] = useState(false);
  const signOut = useMutation({ mutationFn: endSession });
  return (
    <>
      <Menu
        label={`Account of ${name}`}
        className="nav-item account"
        items={[
          { label: "Switch theme", icon: SunMoon, onSelect: switchTheme },
          passwords && { label: "Change password", icon: KeyRound, onSelect: () => setChanging(true) },
          Boolean(sso) && !isLinked && { label: `Link to ${sso}`, icon: Link2, onSelect: () => link.mutate() },
          { label: "Sign out", icon: LogOut, onSelect: () => signOut.mutate() },
        ]}
      >
        <span className="avatar" data-initial={[...name][0]} aria-hidden />
        <span className="truncate nav-label">{name}</span>
      </Menu>
      {signOut.error && (
        <Dialog title="You are still signed in" onClose={signOut.reset}>
          <Problem error={signOut.error} retry={() => signOut.mutate()} />
        </Dialog>
      )}
      {link.error && (
        <Dialog title="The account was not linked" onClose={link.reset}>
          <Problem error={link.error} />
        </Dialog>
      )}
      {isChanging && <PasswordDialog onClose={() => setChanging(false)} />}
    </>
  );
}
