// What the sections of Administration share: a list that can be searched, added to, and acted on row by row.
import type { UseQueryResult } from "@tanstack/react-query";
import { Plus, SearchX, Trash2, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { setParameters, useParameters } from "../../lib/address";
import { matches } from "../../lib/names";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { SearchBox } from "../../ui/Field";
import { Menu, type MenuItem } from "../../ui/Menu";
import { Empty, Loaded } from "../../ui/States";
import { Table, type TableColumn } from "../../ui/Table";

export interface Closing {
  onClose: () => void;
}

/** A menu item, and the dialog that it opens. */
export interface Action extends Omit<MenuItem, "onSelect"> {
  dialog: (closing: Closing) => ReactNode;
}

interface ListingProps<Item> {
  label: string;
  about: string;
  empty: { icon: LucideIcon; title: string };
  query: UseQueryResult<Item[]>;
  /** What a row is called. Searches look here. */
  nameOf: (item: Item) => string;
  columns: (TableColumn<Item> | false)[];
  add: Omit<Action, "icon">;
  actionsOf: (item: Item) => (Action | false)[];
}

export function removal(label: string, subject: string, send: () => Promise<unknown>, warning: string): Action {
  return {
    label,
    icon: Trash2,
    danger: true,
    dialog: (closing) => (
      <FormDialog title={`${label} ${subject}?`} action={label} danger send={send} {...closing}>
        <p>{warning}</p>
      </FormDialog>
    ),
  };
}

export function Listing<Item>({ label, about, empty, query, nameOf, columns, add, actionsOf }: ListingProps<Item>) {
  const search = useParameters().get("search") ?? "";
  const [open, setOpen] = useState<Pick<Action, "dialog">>();
  const addButton = (
    <Button kind="primary" icon={Plus} onClick={() => setOpen(add)}>
      {add.label}
    </Button>
  );
  const menuOf = (item: Item) => (
    <Menu
      label={`Actions for ${nameOf(item)}`}
      items={actionsOf(item).map((action) => action && { ...action, onSelect: () => setOpen(action) })}
    />
  );

  function content(items: Item[]) {
    if (items.length === 0) {
      return (
        <Empty {...empty} actions={addButton}>
          {about}
        </Empty>
      );
    }
    const found = items.filter((item) => matches(nameOf(item), search));
    return (
      <div className="stack">
        <div className="row wrap">
          <p className="muted grow lead">{about}</p>
          <SearchBox label="Search" value={search} onChange={(text) => setParameters({ search: text })} />
          {addButton}
        </div>
        {found.length === 0 ? (
          <Empty icon={SearchX} title="Nothing matches" />
        ) : (
          <Table
            label={label}
            items={found}
            columns={[...columns, { title: "Actions", untitled: true, cell: menuOf }]}
          />
        )}
      </div>
    );
  }

  return (
    <>
      <Loaded query={query}>{content}</Loaded>
      {open?.dialog({ onClose: () => setOpen(undefined) })}
    </>
  );
}
