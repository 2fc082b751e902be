import type { Datasource } from "../../api/types";
import { lastPart } from "../../lib/names";
import { FormDialog } from "../../ui/Dialog";
import { toast } from "../../ui/Toasts";
import { takeOver, type TabProps } from "./edit";

export const canTakeOver = ({ author, can, kind }: Datasource, user: string) =>
  user !== author && (can.includes("edit") || (can.includes("refresh") && kind === "import"));

export function TakeOverDialog({ datasource: { name, author }, onClose }: TabProps & { onClose: () => void }) {
  return (
    <FormDialog
      title={`Take over ${lastPart(name)}?`}
      action="Take over"
      send={() => takeOver(name)}
      onDone={() => toast("You are now its author")}
      onClose={onClose}
    >
      <p>
        Its schedule, SQL and contract will act with your rights instead of its author’s ({author ?? "a removed user"}).
        Everyone who can view it will see the results.
      </p>
    </FormDialog>
  );
}
