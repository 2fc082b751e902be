import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { useGet } from "../../api/queries";
import { matches } from "../../lib/names";
import { quoted, type SqlTable } from "../../lib/sqlNames";
import { IconButton } from "../../ui/Button";
import { SearchBox } from "../../ui/Field";
import { Loaded } from "../../ui/States";

const MOST_SHOWN = 200;

interface Picking {
  /** Gets a name as SQL spells it. */
  onPick: (text: string) => void;
}

function ColumnList({ table, onPick }: { table: SqlTable } & Picking) {
  return (
    <Loaded query={useGet("/datasources/{name}", { path: { name: table.name } })}>
      {({ columns }) => (
        <ul className="sql-columns">
          {columns.map(({ name, type }) => (
            <li key={name}>
              <button type="button" className="sql-name" title={name} onClick={() => onPick(quoted(name))}>
                <span className="truncate grow">{name}</span>
                <span className="muted small">{type}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
    </Loaded>
  );
}

function TableItem({ table, onPick }: { table: SqlTable } & Picking) {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <div className="sql-table">
        <IconButton
          icon={isOpen ? ChevronDown : ChevronRight}
          label={`Columns of ${table.short}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
        <button type="button" className="sql-name" title={table.name} onClick={() => onPick(quoted(table.short))}>
          <strong className="truncate">{table.short}</strong>
        </button>
      </div>
      {isOpen && <ColumnList table={table} onPick={onPick} />}
    </li>
  );
}

export function TableList({ tables, onPick }: { tables: SqlTable[] } & Picking) {
  const [search, setSearch] = useState("");
  const found = tables.filter(({ name }) => matches(name, search));
  return (
    <>
      <SearchBox label="Find a table" value={search} onChange={setSearch} />
      <ul className="sql-table-list">
        {found.slice(0, MOST_SHOWN).map((table) => (
          <TableItem key={table.short} table={table} onPick={onPick} />
        ))}
      </ul>
      {found.length === 0 && <p className="muted">{search ? "No table matches." : "There are no tables yet."}</p>}
      {found.length > MOST_SHOWN && <p className="muted">There are more: search for them.</p>}
    </>
  );
}
