// Signing a user's account in to a connection: by a visit to the service's own page, or by a code.
import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "../../api/client";
import { FIXED, question, reloadAll } from "../../api/queries";
import { connectionPage, navigate } from "../../lib/address";
import { LinkButton, Spinner } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Copyable } from "../../ui/Field";
import { Page } from "../../ui/Page";
import { Loaded, Loading, Problem } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { redirectAddress } from "./SetupGuide";

// A sign-in's code works only once.
const ONCE = { ...FIXED, gcTime: 0 };

export async function authorize(connection: string) {
  const body = { redirect_uri: redirectAddress() };
  location.assign((await api("post", "/connections/{name}/login", { path: { name: connection }, body })).address);
}

/** Once a sign-in is complete, shows its connection being tested. */
function useSignIn({ data, error }: UseQueryResult<{ connection: string }>) {
  useEffect(() => {
    if (!data) return;
    void reloadAll();
    toast("Your account is authorized");
    navigate(connectionPage(data.connection, { test: Date.now() }), { replace: true });
  }, [data]);
  return error;
}

/** A sign-in that began at 127.0.0.1 comes back to localhost, where the browser has no session. */
export const isStrayRedirect = () =>
  location.protocol === "http:" && location.hostname === "localhost" && location.pathname === "/authorized";

export function BackToSession() {
  useEffect(() => location.replace(location.href.replace("localhost", "127.0.0.1")), []);
  return null;
}

/** Where the service sends the browser back to. */
export function AuthorizedPage() {
  const error = useSignIn(useQuery(question("post", "/login", { body: { query: location.search.slice(1) } }, ONCE)));
  return (
    <Page title="Authorize" folder="">
      {error ? (
        <div className="form narrow">
          <Problem error={error} />
          <LinkButton href="/">Back to Explore</LinkButton>
        </div>
      ) : (
        <Loading />
      )}
    </Page>
  );
}

function Waiting({ ticket }: { ticket: string }) {
  const error = useSignIn(useQuery(question("post", "/device-login", { body: { ticket } }, ONCE)));
  return error ? (
    <Problem error={error} />
  ) : (
    <p className="row muted" role="status">
      <Spinner />
      Waiting for you to sign in
    </p>
  );
}

export function DeviceCodeDialog({ connection, onClose }: { connection: string; onClose: () => void }) {
  const code = useQuery(question("post", "/connections/{name}/device-login", { path: { name: connection } }, ONCE));
  return (
    <Dialog title="Authorize with a code" onClose={onClose}>
      <Loaded query={code}>
        {({ page, user_code, ticket }) => (
          <>
            <p>
              On any device, open{" "}
              <a href={page} target="_blank" rel="noreferrer">
                {page}
              </a>{" "}
              and enter this code.
            </p>
            <Copyable text={user_code} label="the code" />
            <Waiting ticket={ticket} />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
