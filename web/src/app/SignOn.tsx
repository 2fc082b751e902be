// Single sign-on: the button that leaves for the provider, and the page that the provider sends the browser back to.
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "../api/client";
import { FIXED, question } from "../api/queries";
import { Button } from "../ui/Button";
import { Loading, Problem } from "../ui/States";

export function SignOnButton({ label }: { label: string }) {
  const begin = useMutation({
    mutationFn: async () => {
      const return_to = location.pathname === "/setup" ? "/" : location.pathname + location.search;
      location.assign((await api("post", "/sso", { body: { return_to } })).address);
    },
  });
  return (
    <>
      <Button kind="primary" busy={begin.isPending} onClick={() => begin.mutate()}>
        Sign in with {label}
      </Button>
      <Problem error={begin.error} />
    </>
  );
}

export function SignedOn() {
  const { data, error } = useQuery(
    question("post", "/sso/session", { body: { query: location.search.slice(1) } }, FIXED),
  );
  useEffect(() => {
    if (data) location.replace(data.return_to);
  }, [data]);
  if (!error) return <Loading />;
  return (
    <>
      <Problem error={error} />
      <Button onClick={() => location.replace("/")}>Back to Sheaf</Button>
    </>
  );
}
