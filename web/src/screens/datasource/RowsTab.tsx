import { keepPreviousData, useQueries } from "@tanstack/react-query";
import { Link2, SearchX, SquareTerminal, Table2 } from "lucide-react";
import { useCallback, useState } from "react";
import { api } from "../../api/client";
import { FIXED, question, useGet } from "../../api/queries";
import type { Rows } from "../../api/types";
import { setParameters, useParameters, withQuery } from "../../lib/address";
import { countOf, formatNumber } from "../../lib/format";
import { lastPart } from "../../lib/names";
import { quoted } from "../../lib/sqlNames";
import { useSettled } from "../../lib/useSettled";
import { Button, LinkButton } from "../../ui/Button";
import { DownloadMenu, type RowSet } from "../../ui/DownloadMenu";
import { Grid } from "../../ui/grid/Grid";
import { Empty, Loaded, Problem } from "../../ui/States";
import type { TabProps } from "./edit";
import { Filters, parseFilters } from "./Filters";
import { UseDialog } from "./UseDialog";
import { ValueOrigin } from "./ValueOrigin";

const PAGE_ROWS = 100;
// A version's rows never change. Pages that were scrolled past are soon let go.
const PAGE_OPTIONS = { ...FIXED, gcTime: 10_000 };

/** Which rows the tab shows, and in what order. */
interface View {
  version?: number;
  sort?: string;
  descending: boolean;
  filters?: string;
}

function PagedGrid({ datasource, query, first }: TabProps & { query: View; first: Rows }) {
  const [middle, setMiddle] = useState(0);
  const onShow = useCallback(
    (top: number, bottom: number) => setMiddle(Math.floor((top + bottom) / 2 / PAGE_ROWS)),
    [],
  );
  const settled = useSettled(middle, 50);
  const numbers = [settled, settled + 1, settled - 1].filter((page) => page > 0 && page * PAGE_ROWS < first.total);
  const pages = useQueries({
    queries: numbers.map((page) =>
      question(
        "get",
        "/datasources/{name}/rows",
        { path: datasource, query: { ...query, limit: PAGE_ROWS, offset: page * PAGE_ROWS } },
        PAGE_OPTIONS,
      ),
    ),
  });
  const rowAt = (index: number) =>
    (index < PAGE_ROWS ? first : pages[numbers.indexOf(Math.floor(index / PAGE_ROWS))]?.data)?.rows[index % PAGE_ROWS];
  const failed = pages.find(({ error }) => error);
  const sort = { column: query.sort ?? "", descending: query.descending };

  // Ascending, descending, then as the table has them.
  function onSort(column: string) {
    const isSame = column === sort.column;
    setParameters({ sort: isSame && sort.descending ? "" : column, descending: isSame && !sort.descending });
  }

  return (
    <>
      {failed && <Problem error={failed.error} retry={() => void failed.refetch()} />}
      <Grid
        label="Rows"
        columns={first.columns}
        rows={first.rows}
        paged={{ total: first.total, rowAt, onShow }}
        sort={{ ...sort, onSort }}
        place={datasource.id}
        help={(offset, { name }) =>
          datasource.kind !== "flow" && (
            <ValueOrigin datasource={datasource} query={{ ...query, offset, column: name }} />
          )
        }
        order={JSON.stringify([sort, query.filters])}
      />
    </>
  );
}

function Downloads({ datasource, view }: TabProps & { view: View }) {
  const { name } = datasource;
  const rowSet = (label: string, query: Partial<View>): RowSet => ({
    label,
    fetch: (format, signal) =>
      api("get", "/datasources/{name}/rows.{format}", { path: { name, format }, query, signal }),
  });
  const [isUsing, setUsing] = useState(false);
  return (
    <>
      <DownloadMenu
        name={lastPart(name)}
        sets={[...(view.filters ? [rowSet("Filtered rows", view)] : []), rowSet("All rows", { version: view.version })]}
      />
      <Button icon={Link2} onClick={() => setUsing(true)}>
        Use this table
      </Button>
      {isUsing && <UseDialog datasource={datasource} onClose={() => setUsing(false)} />}
    </>
  );
}

export function RowsTab({ datasource }: TabProps) {
  const { name, version, rows } = datasource;
  const parameters = useParameters();
  const filters = parseFilters(parameters.get("filters"));
  const query = {
    version: version ?? undefined,
    sort: parameters.get("sort") ?? undefined,
    descending: parameters.has("descending"),
    filters: parameters.get("filters") ?? undefined,
  };
  const first = useGet(
    "/datasources/{name}/rows",
    { path: datasource, query: { ...query, limit: PAGE_ROWS } },
    { ...PAGE_OPTIONS, placeholderData: keepPreviousData },
  );
  const total = first.data?.total;
  return (
    <>
      <div className="toolbar">
        <Filters
          datasource={datasource}
          filters={filters}
          onChange={(next) => setParameters({ filters: next.length > 0 && JSON.stringify(next) })}
        />
        {query.sort && (
          <Button kind="quiet" onClick={() => setParameters({ sort: "", descending: false })}>
            Clear sort
          </Button>
        )}
        <span className="muted grow nowrap" role="status">
          {first.isPlaceholderData
            ? "Loading…"
            : filters.length > 0 && total !== undefined && `${formatNumber(total)} of ${countOf(rows ?? 0, "row")}`}
        </span>
        <LinkButton
          kind="quiet"
          icon={SquareTerminal}
          href={withQuery("/sql", { sql: `SELECT * FROM ${quoted(name)}` })}
        >
          Query
        </LinkButton>
        <Downloads datasource={datasource} view={query} />
      </div>
      <Loaded query={first}>
        {(page) => {
          if (page.total > 0) return <PagedGrid datasource={datasource} query={query} first={page} />;
          return filters.length > 0 ? (
            <Empty icon={SearchX} title="No row passes these filters" />
          ) : (
            <Empty icon={Table2} title="This table has no rows" />
          );
        }}
      </Loaded>
    </>
  );
}
