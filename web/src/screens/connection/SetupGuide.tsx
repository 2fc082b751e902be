import type { ConnectionType, Values } from "../../api/types";
import { Prose } from "../../findings/Findings";
import { meets } from "../../settings/declared";
import { Copyable } from "../../ui/Field";

// Entra ID takes plain http only for the name localhost.
export const redirectAddress = () => `${location.origin.replace("http://127.0.0.1", "http://localhost")}/authorized`;

const REDIRECT = "{redirect}";

function Step({ text }: { text: string }) {
  const parts = text.replace(REDIRECT, "").split("**");
  return (
    <li>
      {parts.map((part, index) =>
        index % 2 ? <strong key={index}>{part}</strong> : <Prose key={index} text={part} />,
      )}
      {text.includes(REDIRECT) && <Copyable text={redirectAddress()} label="the redirect address" />}
    </li>
  );
}

/** What to do at the service before the connection can work, as its type declares it. */
export function SetupGuide({ type, values }: { type: ConnectionType; values: Values }) {
  const guide = type.guides.find(({ only_with }) => meets(only_with, type.settings, values));
  if (!guide) return null;
  return (
    <aside className="card tinted stack guide" aria-label={guide.title}>
      <h2>{guide.title}</h2>
      <ol>
        {guide.steps.map((step) => (
          <Step key={step} text={step} />
        ))}
      </ol>
      <p className="muted">{guide.note}</p>
    </aside>
  );
}
