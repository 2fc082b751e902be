import { ArrowDown, ArrowUp } from "lucide-react";
import {
  memo,
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from "react";
import type { Column, Value } from "../../api/types";
import { formatNumber } from "../../lib/format";
import { range } from "../../lib/range";
import { columnEdges, HEADER_HEIGHT, isNumeric, ROW_HEIGHT, textOf } from "./layout";
import { useRowScroll } from "./useRowScroll";

interface GridProps {
  label: string;
  columns: readonly Column[];
  /** All the rows, or with `paged` the first ones. They decide how wide the columns are. */
  rows: readonly Value[][];
  paged?: {
    total: number;
    /** Nothing for a row that is still on its way. */
    rowAt: (index: number) => Value[] | undefined;
    onShow: (first: number, last: number) => void;
  };
  sort?: { column: string; descending: boolean; onSort: (column: string) => void };
  /** Under this name the scroll position is kept. */
  place?: string;
  /** Stands for the sort and filters. When it changes, the grid goes back to its first row. */
  order?: string;
  /** If the columns do not all fit, it starts at the last. */
  fromEnd?: boolean;
  /** Told of the value under the mouse or the cursor. */
  onPoint?: (row: number, column: number) => void;
  /** What can be done with the selected value. */
  help?: (row: number, column: Column) => ReactNode;
}

/** Row -1 is the header. */
interface Cursor {
  row: number;
  column: number;
}

interface RowProps {
  index: number;
  top: number;
  values: Value[] | undefined;
  columns: readonly Column[];
  edges: number[];
  first: number;
  end: number;
  cursorColumn?: number;
  cursorId: string;
  onPoint: (cursor: Cursor) => void;
}

const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));
const spanOf = (edges: number[], column: number) => {
  const left = edges[column] ?? 0;
  return { left, width: (edges[column + 1] ?? left) - left };
};

const Row = memo(function Row({
  index,
  top,
  values,
  columns,
  edges,
  first,
  end,
  cursorColumn,
  cursorId,
  onPoint,
}: RowProps) {
  return (
    <div className={values ? "grid-row" : "grid-row waiting"} role="row" aria-rowindex={index + 2} style={{ top }}>
      <div className="grid-number" role="rowheader" aria-colindex={1} style={{ width: edges[0] }}>
        {formatNumber(index + 1)}
      </div>
      {columns.slice(first, end).map((column, offset) => {
        const at = first + offset;
        return (
          <div
            key={at}
            id={at === cursorColumn ? cursorId : undefined}
            className={isNumeric(column) ? "grid-cell number" : "grid-cell"}
            role="gridcell"
            aria-colindex={at + 2}
            style={spanOf(edges, at)}
            onMouseDown={() => onPoint({ row: index, column: at })}
          >
            {textOf(values?.[at])}
          </div>
        );
      })}
    </div>
  );
});

/** A table of any size, of which only the cells in view are drawn. It fills a flex column. */
export function Grid({ label, columns, rows, paged, sort, place, order, fromEnd, onPoint, help }: GridProps) {
  const total = paged?.total ?? rows.length;
  const rowAt = paged?.rowAt ?? ((index: number) => rows[index]);
  const scroller = useRef<HTMLDivElement>(null);
  const cursorId = useId();
  const [cursor, setCursor] = useState<Cursor>();
  const edges = useMemo(() => columnEdges(columns, rows.slice(0, 100), total), [columns, rows, total]);
  const { view, barHeight, scrollTo } = useRowScroll(scroller, HEADER_HEIGHT + total * ROW_HEIGHT, place, order);

  const firstRow = Math.floor(view.top / ROW_HEIGHT);
  // Rows keep their places while their group moves, so the browser lays out only the new ones.
  const origin = firstRow - (firstRow % 1000);
  const endRow = Math.min(total, Math.ceil((view.top + view.height - HEADER_HEIGHT) / ROW_HEIGHT));
  const first = Math.max(0, edges.findLastIndex((edge) => edge <= view.left) - 1);
  const end = Math.min(columns.length, edges.findLastIndex((edge) => edge < view.left + view.width) + 3);
  const onShow = paged?.onShow;
  useEffect(() => onShow?.(firstRow, Math.max(firstRow, endRow - 1)), [onShow, firstRow, endRow]);

  const fullWidth = edges.at(-1) ?? 0;
  useLayoutEffect(() => {
    if (fromEnd) scroller.current?.scrollTo({ left: fullWidth });
  }, [fromEnd, fullWidth, view.width]);

  const pointed = cursor && columns[cursor.column];
  const pointedText = cursor && cursor.row >= 0 ? textOf(rowAt(cursor.row)?.[cursor.column]) : "";
  const isCursorDrawn =
    cursor &&
    cursor.column >= first &&
    cursor.column < end &&
    (cursor.row < 0 || (cursor.row >= firstRow && cursor.row < endRow));

  const moveCursor = (row: number, column: number) =>
    setCursor({ row: clamp(row, -1, total - 1), column: clamp(column, 0, columns.length - 1) });

  // It waits for the layout, since the first cursor brings the line below the grid, which takes some of its height.
  const reveal = useEffectEvent(({ row, column }: Cursor, { clientWidth, clientHeight }: HTMLElement) => {
    const { left, width } = spanOf(edges, column);
    onPoint?.(row, column);
    scrollTo(
      clamp(view.left, left + width - clientWidth, left - (edges[0] ?? 0)),
      clamp(view.top, (row + 1) * ROW_HEIGHT + HEADER_HEIGHT - clientHeight, row * ROW_HEIGHT),
    );
  });
  useLayoutEffect(() => {
    if (cursor && scroller.current) reveal(cursor, scroller.current);
  }, [cursor]);

  function onMouseOver({ target }: MouseEvent) {
    const cell = (target as Element).closest("[role=gridcell]");
    if (cell) onPoint?.(Number(cell.parentElement?.ariaRowIndex) - 2, Number(cell.ariaColIndex) - 2);
  }

  function onKeyDown(event: KeyboardEvent) {
    const { row, column } = cursor ?? { row: firstRow - 1, column: 0 };
    const isFar = event.ctrlKey || event.metaKey;
    const step = isFar ? Infinity : 1;
    const page = Math.max(1, endRow - firstRow - 1);
    const moves: Record<string, [number, number]> = {
      ArrowUp: [row > 0 ? Math.max(0, row - step) : -1, column],
      ArrowDown: [row + step, column],
      ArrowLeft: [row, column - step],
      ArrowRight: [row, column + step],
      PageUp: [Math.max(0, row - page), column],
      PageDown: [row + page, column],
      Home: [isFar ? 0 : row, 0],
      End: [isFar ? total : row, columns.length],
    };
    const move = moves[event.key];
    if (move) moveCursor(...move);
    else if (event.key === "Enter" && pointed && row < 0) sort?.onSort(pointed.name);
    else if (event.key === "c" && isFar && isSecureContext) void navigator.clipboard.writeText(pointedText);
    else return;
    event.preventDefault();
  }

  return (
    <div className="grid-frame">
      <div
        ref={scroller}
        className="grid"
        role="grid"
        aria-label={label}
        aria-readonly
        aria-rowcount={total + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={isCursorDrawn ? cursorId : undefined}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onMouseOver={onPoint && onMouseOver}
      >
        <div className="grid-extent" style={{ width: fullWidth, height: barHeight }}>
          <div className="grid-window" style={{ height: Math.min(view.height, barHeight) }}>
            <div className="grid-row grid-header" role="row" aria-rowindex={1}>
              <div className="grid-number" role="columnheader" aria-colindex={1} style={{ width: edges[0] }}>
                <span className="unseen">Row</span>
              </div>
              {columns.slice(first, end).map((column, offset) => {
                const at = first + offset;
                const isSorted = sort?.column === column.name;
                return (
                  <div
                    key={at}
                    id={cursor?.row === -1 && cursor.column === at ? cursorId : undefined}
                    className={`grid-cell ${isNumeric(column) ? "number" : ""} ${sort ? "sortable" : ""}`}
                    role="columnheader"
                    aria-colindex={at + 2}
                    aria-sort={isSorted ? (sort.descending ? "descending" : "ascending") : undefined}
                    title={column.name}
                    style={spanOf(edges, at)}
                    onClick={() => sort?.onSort(column.name)}
                  >
                    <div className="row">
                      <strong className="truncate">{column.name}</strong>
                      {isSorted && (sort.descending ? <ArrowDown /> : <ArrowUp />)}
                    </div>
                    <div className="grid-type">{column.type}</div>
                  </div>
                );
              })}
            </div>
            <div className="grid-rows" role="rowgroup" style={{ translate: `0 ${origin * ROW_HEIGHT - view.top}px` }}>
              {range(firstRow, endRow).map((index) => (
                <Row
                  key={index}
                  {...{ index, columns, edges, first, end, cursorId }}
                  top={(index - origin) * ROW_HEIGHT}
                  values={rowAt(index)}
                  cursorColumn={cursor?.row === index ? cursor.column : undefined}
                  onPoint={setCursor}
                />
              ))}
            </div>
          </div>
        </div>
      </div>
      {pointed && cursor.row >= 0 && (
        <div className="grid-value" tabIndex={0} role="group" aria-label="The selected cell">
          <span className="muted truncate">
            {pointed.name}, row {formatNumber(cursor.row + 1)}
          </span>
          <span className="grow">{pointedText || <i className="muted">empty</i>}</span>
          {help?.(cursor.row, pointed)}
        </div>
      )}
    </div>
  );
}
