import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleX } from "lucide-react";
import { api } from "../../api/client";
import { FIXED, reloadAll } from "../../api/queries";
import { Findings } from "../../findings/Findings";
import { capitalized } from "../../lib/format";
import { Button, Spinner } from "../../ui/Button";
import { Problem } from "../../ui/States";

interface TestProps {
  connection: string;
  attempt: string;
  /** It must stop showing this, which aborts the request. */
  onCancel: () => void;
}

/** Tests the connection, once for each `attempt`. */
export function TestResult({ connection: name, attempt, onCancel }: TestProps) {
  const { data, error } = useQuery({
    queryKey: ["test", name, attempt],
    // A test can pin a host key, which is a setting.
    queryFn: ({ signal }) =>
      api("post", "/connections/{name}/test", { path: { name }, signal }).finally(() => void reloadAll()),
    ...FIXED,
  });
  if (error) return <Problem error={error} />;
  return (
    <section className="card stack tight" aria-label="Test" aria-live="polite">
      <div className="row">
        {!data && <Spinner />}
        <h2 className="grow">
          {!data ? "Testing the connection" : data.status === "succeeded" ? "The connection works" : "The test failed"}
        </h2>
        {!data && <Button onClick={onCancel}>Cancel</Button>}
      </div>
      {data && (
        <>
          <ol className="steps">
            {data.steps.map(({ name, passed, detail }) => (
              <li key={name}>
                {passed ? <CircleCheck className="good" /> : <CircleX className="bad" />}
                <strong>
                  {capitalized(name)}
                  <span className="unseen">{passed ? " passed" : " failed"}</span>
                </strong>
                <span className="muted">{detail}</span>
              </li>
            ))}
          </ol>
          <Findings findings={data.findings} />
        </>
      )}
    </section>
  );
}
