import { X } from "lucide-react";
import { usePathname } from "wouter/use-browser-location";
import { dismissReplyFindings, useReplyFindings } from "../api/changes";
import { IconButton } from "../ui/Button";
import { Findings } from "./Findings";

/** What the server had to say about the last change, whichever form made it. It stays until the next one. */
export function ReplyFindings() {
  const { page, findings } = useReplyFindings();
  if (usePathname() !== page || findings.length === 0) return null;
  return (
    <section className="reply" role="status" aria-label="About your change">
      <div className="grow">
        <Findings findings={findings} />
      </div>
      <IconButton icon={X} label="Dismiss" onClick={dismissReplyFindings} />
    </section>
  );
}
