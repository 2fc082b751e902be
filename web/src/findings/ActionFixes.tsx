// The fixes that ask for something else to be done first, as buttons. Only what the user may do is offered.
import { createContext, use, useState } from "react";
import { useChange } from "../api/changes";
import { startRefresh } from "../api/jobs";
import { useConnections, useDatasources } from "../api/lists";
import type { Finding, Fix } from "../api/types";
import { connectionPage, datasourcePage, navigate } from "../lib/address";
import { authorize } from "../screens/connection/Authorize";
import { ForgetDialog } from "../screens/datasource/FilesTab";
import { textAt } from "../settings/values";
import { Button } from "../ui/Button";
import { Problem } from "../ui/States";

/** What the page is about. A fix that names no datasource or connection means these. */
export const SubjectContext = createContext<{ datasource?: string; connection?: string | null }>({});

export function ActionFixes({ finding }: { finding: Finding }) {
  const subject = use(SubjectContext);
  const [datasources, connections] = [useDatasources().data, useConnections().data];
  const [forgotten, setForgotten] = useState<{ datasource: string; file: string }>();
  const change = useChange((send: () => Promise<unknown>) => send());

  function stepOf({ action, settings }: Fix): (() => void) | undefined {
    const datasource = datasources?.find(({ name }) => name === (settings.name ?? subject.datasource));
    const connection = connections?.find(({ name }) => name === (settings.name ?? subject.connection));
    const file = textAt(settings, "file") || finding.file;
    if (action === "refresh" && datasource?.can.includes("refresh"))
      return () => change.mutate(() => startRefresh(datasource.name, { full: settings.full === true }));
    if (action === "datasource forget" && datasource?.can.includes("edit") && file)
      return () => setForgotten({ datasource: datasource.name, file });
    if (action === "upload" && datasource?.can.includes("edit"))
      return () => navigate(datasourcePage(datasource.name, { upload: true }));
    if (action === "connection test" && connection?.can.includes("test"))
      return () => navigate(connectionPage(connection.name, { test: Date.now() }));
    if (action === "connection login" && connection?.can.includes("edit"))
      return () => change.mutate(() => authorize(connection.name));
    if (action === "connection edit" && connection?.can.includes("edit"))
      return () => navigate(connectionPage(connection.name), { state: { proposed: { ...settings, name: undefined } } });
    return undefined;
  }

  return (
    <div className="finding-help">
      <fieldset className="row wrap" disabled={change.isPending}>
        {finding.fixes?.map((fix) => {
          const step = stepOf(fix);
          return (
            step && (
              <Button key={fix.label} onClick={step}>
                {fix.label}
              </Button>
            )
          );
        })}
      </fieldset>
      <Problem error={change.error} />
      {forgotten && <ForgetDialog {...forgotten} onClose={() => setForgotten(undefined)} />}
    </div>
  );
}
