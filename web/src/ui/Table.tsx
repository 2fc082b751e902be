import type { ReactNode } from "react";

export interface TableColumn<Item> {
  title: string;
  /** Any of: "fill" (takes the spare room), "wrapped" (the same, and breaks its lines), "even", "capped", "tightly", "number", "strong", "muted", "wide-only", "no-phone". */
  className?: string;
  /** The title is only for screen readers. */
  untitled?: boolean;
  cell: (item: Item, index: number) => ReactNode;
}

interface TableProps<Item> {
  label: string;
  /** Past a few rows it scrolls. */
  short?: boolean;
  items: readonly Item[];
  itemKey?: (item: Item) => string | number;
  columns: (TableColumn<Item> | false)[];
}

/** A list of things. A link with the class "row-link" makes its whole row clickable. */
export function Table<Item>({ label, short, items, itemKey, columns }: TableProps<Item>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <div className={short ? "table-frame short" : "table-frame"} tabIndex={0} role="group" aria-label={label}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, className, untitled }, index) => (
              <th key={index} scope="col" className={className}>
                {untitled ? <span className="unseen">{title}</span> : title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, row) => (
            <tr key={itemKey?.(item) ?? row}>
              {shown.map(({ className, cell }, index) => {
                const content = cell(item, row);
                return (
                  <td key={index} className={className} title={typeof content === "string" ? content : undefined}>
                    {content}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
