import { api, datasourcePath } from "../../api/client";
import { lastPart } from "../../lib/names";
import { FormDialog } from "../../ui/Dialog";
import { toast } from "../../ui/Toasts";
import type { TabProps } from "./edit";

export function TakeOverDialog({ datasource: { name, author }, onClose }: TabProps & { onClose: () => void }) {
  return (
    <FormDialog
      title={`Take over ${lastPart(name)}?`}
      action="Take over"
      send={() => api("PATCH", datasourcePath(name), { body: { take_over: true } })}
      onDone={() => toast("You are now its author")}
      onClose={onClose}
    >
      <p>
        Its schedule, SQL and contract will act with your rights instead of those of {author ?? "a removed user"}.
        Everyone who can view it will see what they read with your rights.
      </p>
    </FormDialog>
  );
}
