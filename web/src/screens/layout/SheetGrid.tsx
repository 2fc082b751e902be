// A sheet as its file has it, with each cell's role. Cells, rows and columns are selected as in a spreadsheet.
import { useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from "react";
import type { SheetCell } from "../../api/types";
import { range } from "../../lib/range";
import { columnLetters, parseRange, type Selection } from "./edits";
import { ROLES } from "./roles";

interface Point {
  row: number;
  column: number;
}

interface SheetProps {
  cells: SheetCell[];
  merges: string[];
  /** The names of the cells to light, the main one first. */
  lit: string[];
  selection?: Selection;
  onSelect: (selection: Selection) => void;
}

const nameOf = ({ row, column }: Point) => columnLetters(column) + row;
const holds = ({ top, bottom, left, right }: Selection, { row, column }: Point) =>
  row >= top && row <= bottom && column >= left && column <= right;

export function SheetGrid({ cells, merges, lit, selection, onSelect }: SheetProps) {
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const [anchor, setAnchor] = useState<Point>({ row: 1, column: 0 });
  const [cursor, setCursor] = useState<Point>();
  const byName = useMemo(() => new Map(cells.map((cell) => [cell.cell, cell])), [cells]);
  const areas = useMemo(() => merges.map(parseRange), [merges]);
  const height = Math.max(1, ...cells.map(({ row }) => row));
  const width = Math.max(1, ...cells.map(({ column }) => column + 1));
  const columns = range(0, width);

  const areaOf = (point: Point) => areas.find((area) => holds(area, point));
  const shownAt = (point: Point) => {
    const area = areaOf(point);
    return nameOf(area ? { row: area.top, column: area.left } : point);
  };
  const inView = lit[0] ?? (cursor && shownAt(cursor));
  useEffect(() => {
    const [cell, box] = [document.getElementById(`${id}${inView}`)?.getBoundingClientRect(), frame.current];
    if (!cell || !box) return;
    // Not scrollIntoView(), which would also move the page from under the pointer.
    const { top, bottom, left, right } = box.getBoundingClientRect();
    const shift = (before: number, after: number) => Math.min(0, before) || Math.max(0, after);
    box.scrollBy(
      shift(cell.left - left - 44, cell.right - right + 16),
      shift(cell.top - top - 28, cell.bottom - bottom + 16),
    );
  }, [id, inView]);

  function select(to: Point, extending: boolean, whole?: Selection["whole"]) {
    const from = extending ? anchor : to;
    setAnchor(from);
    setCursor(to);
    onSelect({
      top: whole === "columns" ? 1 : Math.min(from.row, to.row),
      bottom: whole === "columns" ? height : Math.max(from.row, to.row),
      left: whole === "rows" ? 0 : Math.min(from.column, to.column),
      right: whole === "rows" ? width - 1 : Math.max(from.column, to.column),
      whole,
    });
  }

  const pointing = (point: Point, whole?: Selection["whole"]) => ({
    onMouseDown: (event: MouseEvent) => select(point, event.shiftKey, whole),
    onMouseEnter: (event: MouseEvent) => event.buttons === 1 && selection && select(point, true, selection.whole),
  });

  function onKeyDown(event: KeyboardEvent) {
    const { row, column } = cursor ?? anchor;
    const { top, bottom, left, right } = areaOf({ row, column }) ?? {
      top: row,
      bottom: row,
      left: column,
      right: column,
    };
    const moves: Record<string, Point> = {
      ArrowUp: { row: Math.max(1, top - 1), column },
      ArrowDown: { row: Math.min(height, bottom + 1), column },
      ArrowLeft: { row, column: Math.max(0, left - 1) },
      ArrowRight: { row, column: Math.min(width - 1, right + 1) },
      Home: { row, column: 0 },
      End: { row, column: width - 1 },
    };
    const move = moves[event.key];
    if (move) select(cursor ? move : anchor, event.shiftKey, event.shiftKey ? selection?.whole : undefined);
    else if (event.key === " ") select({ row, column }, true, event.ctrlKey ? "columns" : "rows");
    else return;
    event.preventDefault();
  }

  function drawCell(point: Point) {
    const name = nameOf(point);
    if (shownAt(point) !== name) return null;
    const [cell, area] = [byName.get(name), areaOf(point)];
    const classes = [cell && `role-${cell.role}`, cell?.number && "number", cell?.bold && "bold", area && "merged"];
    return (
      <td
        key={name}
        id={id + name}
        role="gridcell"
        className={classes.filter(Boolean).join(" ")}
        rowSpan={area && Math.min(area.bottom, height) - area.top + 1}
        colSpan={area && Math.min(area.right, width - 1) - area.left + 1}
        style={cell?.indent ? { textIndent: `${cell.indent}em` } : undefined}
        title={cell && `${name}: ${ROLES[cell.role]}`}
        aria-selected={selection !== undefined && holds(selection, point)}
        data-lit={lit[0] === name ? "value" : lit.includes(name) ? "header" : undefined}
        {...pointing(point)}
      >
        {cell?.text}
      </td>
    );
  }

  return (
    <div ref={frame} className="layout-sheet">
      <table
        role="grid"
        aria-label="The sheet"
        aria-multiselectable
        aria-activedescendant={cursor && id + shownAt(cursor)}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <thead>
          <tr>
            <td />
            {columns.map((column) => (
              <th key={column} scope="col" {...pointing({ row: 1, column }, "columns")}>
                {columnLetters(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {range(1, height + 1).map((row) => (
            <tr key={row}>
              <th scope="row" {...pointing({ row, column: 0 }, "rows")}>
                {row}
              </th>
              {columns.map((column) => drawCell({ row, column }))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
