// Above every page, from a restore until an administrator resumes schedules and deliveries.
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { api } from "../api/client";
import { useSelf } from "../api/lists";
import { useGet } from "../api/queries";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";

export function RestoreBanner() {
  const { administrator } = useSelf();
  const [isAsking, setAsking] = useState(false);
  const isWaiting = useGet("/restore").data?.waiting;
  if (!isWaiting) return null;
  return (
    <div className="banner warning">
      <TriangleAlert className="warn" />
      <span className="grow" role="status">
        <strong>Restored from a backup.</strong> Schedules and deliveries wait until an administrator resumes them.
      </span>
      {administrator && <Button onClick={() => setAsking(true)}>Resume…</Button>}
      {isAsking && (
        <FormDialog
          title="Resume schedules and deliveries"
          action="Resume"
          send={() => api("post", "/restore/resume")}
          onClose={() => setAsking(false)}
        >
          <p>Stop the original installation first. This one then replaces the tables and files that it delivered.</p>
        </FormDialog>
      )}
    </div>
  );
}
