import { FolderInput, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Capability, Change } from "../api/types";
import { folderPage, navigate } from "../lib/address";
import { folderOf, lastPart } from "../lib/names";
import { FormDialog } from "./Dialog";
import type { MenuItem } from "./Menu";
import { useName } from "./NameFields";
import { toast } from "./Toasts";

interface Thing {
  name: string;
  pageOf: (name: string) => string;
  /** What it takes to put it in a folder. */
  capability: Capability;
  move: (to: string) => Promise<Change>;
  remove: () => Promise<Change>;
  /** What deleting it means. */
  warning: string;
}

function MoveDialog({ thing, onClose }: { thing: Thing; onClose: () => void }) {
  const { name, fields } = useName(thing.capability, thing.name);
  return (
    <FormDialog
      title="Rename or move"
      action="Save"
      send={() => thing.move(name)}
      // The server has the last word on the name: one that ends with a slash is a folder to move into.
      onDone={({ datasource, connection, folder }) =>
        navigate(thing.pageOf(datasource ?? connection ?? folder ?? name), { replace: true })
      }
      onClose={onClose}
    >
      {fields}
    </FormDialog>
  );
}

/** Two menu items that a folder, a connection and a datasource share, and the dialog that one of them has opened. */
export function useMoveAndDelete(thing: Thing) {
  const [open, setOpen] = useState<"move" | "delete">();
  const onClose = () => setOpen(undefined);
  const items: MenuItem[] = [
    { label: "Rename or move", icon: FolderInput, onSelect: () => setOpen("move") },
    { label: "Delete", icon: Trash2, danger: true, onSelect: () => setOpen("delete") },
  ];
  function onDeleted() {
    navigate(folderPage(folderOf(thing.name)), { replace: true });
    toast(`Deleted ${lastPart(thing.name)}`);
  }
  const dialog =
    open === "move" ? (
      <MoveDialog thing={thing} onClose={onClose} />
    ) : (
      open && (
        <FormDialog
          title={`Delete ${lastPart(thing.name)}?`}
          action="Delete"
          danger
          send={thing.remove}
          onDone={onDeleted}
          onClose={onClose}
        >
          <p>{thing.warning}</p>
        </FormDialog>
      )
    );
  return { items, dialog };
}
