// The pages shown before anyone has signed in.
import { useMutation } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "../api/client";
import { cache, useGet } from "../api/queries";
import { navigate } from "../lib/address";
import { Button } from "../ui/Button";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Loaded, Problem } from "../ui/States";
import logo from "./logo.svg";
import { SignOnButton } from "./SignOn";

export function Brand() {
  return (
    <div className="brand">
      <img src={logo} alt="" width={22} height={22} />
      <span className="nav-label">Sheaf</span>
    </div>
  );
}

export function Gate({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className="gate">
      <title>{`${title} · Sheaf`}</title>
      <div className="card stack">
        <Brand />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

/** With the `secret` of the one-time link, it creates the first administrator. */
function Credentials({ secret, isOnlyWay = true }: { secret?: string; isOnlyWay?: boolean }) {
  const [name, setName] = useState("");
  const [password, setPassword] = useState("");
  const enter = useMutation({
    mutationFn: async () => {
      if (secret) await api("post", "/setup", { body: { secret, name, password } });
      else await api("post", "/session", { body: { name, password } });
      if (location.pathname === "/setup") navigate("/", { replace: true });
      // Whoever was here before may have seen other things.
      await cache.resetQueries();
    },
  });
  return (
    <Form onSubmit={enter.mutate}>
      <TextField label="Name" required autoFocus={isOnlyWay} autoComplete="username" value={name} onChange={setName} />
      <TextField
        label="Password"
        type="password"
        required
        autoComplete={secret ? "new-password" : "current-password"}
        value={password}
        onChange={setPassword}
      />
      <Problem error={enter.error} />
      <Button type="submit" kind={isOnlyWay ? "primary" : undefined} busy={enter.isPending}>
        {secret ? "Create administrator" : "Sign in"}
      </Button>
    </Form>
  );
}

export function SignIn() {
  const setup = useGet("/setup");
  const secret = location.pathname === "/setup" ? location.hash.slice(1) : "";
  return (
    <Gate title={setup.data?.needed ? "Welcome" : "Sign in"}>
      <Loaded query={setup}>
        {({ needed, passwords, sso }) => {
          if (sso && !(needed && secret))
            return (
              <>
                <SignOnButton label={sso} />
                {passwords && <p className="muted">Or with a password of Sheaf’s own:</p>}
                {passwords && <Credentials isOnlyWay={false} />}
              </>
            );
          if (!needed) return <Credentials />;
          if (!secret)
            return (
              <p className="muted">
                Nobody has an account yet. Open the link that <code>sheaf serve</code> printed when it started.
              </p>
            );
          return (
            <>
              <p className="muted">
                Choose a name and a password for the first administrator, who can then add everyone else.
              </p>
              <Credentials secret={secret} />
            </>
          );
        }}
      </Loaded>
    </Gate>
  );
}
