// What a selection on the sheet can be made into, as changes of the ordinary reading settings.
import type { SheetCell, Values } from "../../api/types";
import { suggestedName } from "../../lib/names";
import { range } from "../../lib/range";
import { isMap, listOf, textAt } from "../../settings/values";

/** Rows count from 1 and columns from 0, as the server gives them. `whole` is set for whole rows or columns. */
export interface Selection {
  top: number;
  bottom: number;
  left: number;
  right: number;
  whole?: "rows" | "columns";
}

interface Edit {
  label: string;
  values: Values;
}

// The settings that pointing changes. A proposal replaces them, and is bound by all the others.
const POINTED = [
  "transpose",
  "header",
  "header_at",
  "header_rows",
  "stop_at",
  "stop_at_gap",
  "cells",
  "sections",
  "unpivot",
  "total_labels",
  "skip_labels",
  "fill_down",
];

export const withoutLayout = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([name]) => !POINTED.includes(name)));

export function columnLetters(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : columnLetters(Math.floor(column / 26) - 1) + last;
}

/** "B3:D4" as a selection. */
export function parseRange(text: string): Selection {
  const corners = [...text.toUpperCase().matchAll(/([A-Z]+)(\d*)/g)].map(([, letters = "", row]) => ({
    row: Number(row) || 1,
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  }));
  const [first = { row: 1, column: 0 }, last = first] = corners;
  return { top: first.row, bottom: last.row, left: first.column, right: last.column };
}

const listAt = (values: Values, name: string) => listOf(values[name]).map(String);
const isLabel = ({ text, number }: SheetCell) => !number && !text.includes("*") && !/^\d{4}-\d\d-\d\d/.test(text);
const sameText = (one: string, other: string) => one.trim().toLowerCase() === other.trim().toLowerCase();

/** The sheet as the layout sees it: within `range`, and turned by `transpose`. */
class TurnedSheet {
  readonly values: Values;
  readonly cells: SheetCell[];
  readonly selection: Selection;

  constructor(cells: SheetCell[], values: Values, { top, bottom, left, right, whole }: Selection) {
    const corner = parseRange(textAt(values, "range"));
    const isTurned = String(values.transpose) === "true";
    const place = (row: number, column: number) =>
      isTurned
        ? { row: column - corner.left + 1, column: row - corner.top }
        : { row: row - corner.top + 1, column: column - corner.left };
    const [first, last] = [place(top, left), place(bottom, right)];
    this.values = values;
    this.cells = cells
      .map((cell) => ({ ...cell, ...place(cell.row, cell.column) }))
      .filter(({ row, column }) => row > 0 && column >= 0)
      .toSorted((one, other) => one.row - other.row || one.column - other.column);
    this.selection = {
      top: first.row,
      bottom: last.row,
      left: first.column,
      right: last.column,
      whole: whole && ((whole === "rows") !== isTurned ? "rows" : "columns"),
    };
  }

  row = (number: number) => this.cells.filter(({ row }) => row === number);
  headerOf = (number: number) => this.cells.filter(({ column, role }) => column === number && role === "header");
  rowLabel = (number: number) => this.row(number).find(isLabel)?.text.trim();

  /** A label still finds the column when others come before it. */
  columnName(number: number): string {
    const [only, ...more] = this.headerOf(number);
    const isUnique = (text: string) =>
      this.cells.filter((cell) => cell.role === "header" && sameText(cell.text, text)).length === 1;
    return only && more.length === 0 && isLabel(only) && isUnique(only.text)
      ? only.text.trim()
      : `column_${number + 1}`;
  }

  get unpivot() {
    return isMap(this.values.unpivot) ? this.values.unpivot : undefined;
  }

  get headerRows() {
    return Number(this.values.header_rows) || 1;
  }
}

/** One name for each row of the header. */
const levelNames = (names: string[], count: number) =>
  range(1, count + 1).map((level) => names[level - 1] ?? (level === 1 ? "name" : `name_${level}`));

function asHeader(sheet: TurnedSheet): Values {
  const { top, bottom } = sheet.selection;
  const isAbove = (text: string) => sheet.cells.some((cell) => cell.row < top && sameText(cell.text, text));
  const label = sheet.row(top).find((cell) => isLabel(cell) && !isAbove(cell.text));
  const height = bottom - top + 1;
  const { unpivot } = sheet;
  return {
    header_at: label?.text.trim(),
    header: label ? undefined : String(top),
    header_rows: height > 1 ? height : undefined,
    unpivot: unpivot && !unpivot.split ? { ...unpivot, names: levelNames(listAt(unpivot, "names"), height) } : unpivot,
  };
}

/** A label is a total, or is left out, or neither. */
function listed(values: Values, labels: string[], setting?: "total_labels" | "skip_labels"): Values {
  const others = (name: string) => listAt(values, name).filter((old) => !labels.some((label) => sameText(old, label)));
  const lists = { total_labels: others("total_labels"), skip_labels: others("skip_labels") };
  return setting ? { ...lists, [setting]: [...lists[setting], ...labels] } : lists;
}

function labelEdits({ values }: TurnedSheet, labels: string[]): [string, Values][] {
  if (labels.length === 0) return [];
  const isIn = (name: string) => labels.some((label) => listAt(values, name).some((old) => sameText(old, label)));
  const edits: [string, Values][] = [];
  if (!isIn("total_labels")) edits.push(["Total", listed(values, labels, "total_labels")]);
  if (!isIn("skip_labels")) edits.push(["Leave out", listed(values, labels, "skip_labels")]);
  if (isIn("total_labels") || isIn("skip_labels")) edits.push(["Data", listed(values, labels)]);
  return edits;
}

function rowEdits(sheet: TurnedSheet): [string, Values][] {
  const { top, bottom } = sheet.selection;
  const edits: [string, Values][] = bottom - top < 10 && sheet.row(top).length > 0 ? [["Header", asHeader(sheet)]] : [];
  const headerEnd = sheet.cells.find(({ role }) => role === "header")?.row ?? 0;
  const label = sheet.rowLabel(top);
  if (top < headerEnd + (headerEnd && sheet.headerRows) || !label) return edits;

  const sections = listAt(sheet.values, "sections");
  if (sheet.row(top).some(({ role }) => role === "section")) {
    edits.push(["Not a section", { sections: sections.slice(0, -1) }]);
  } else if (top === bottom) {
    const name = ["section", "subsection"][sections.length] ?? `section_${sections.length + 1}`;
    edits.push(["Section", { sections: [...sections, name] }]);
  }
  const labels = range(top, bottom + 1).flatMap((row) => sheet.rowLabel(row) ?? []);
  edits.push(...labelEdits(sheet, labels));
  const stopsHere = sameText(textAt(sheet.values, "stop_at"), label);
  edits.push([
    stopsHere ? "Do not stop here" : "Stop here",
    { stop_at: stopsHere ? undefined : label, stop_at_gap: undefined },
  ]);
  return edits;
}

function columnEdits(sheet: TurnedSheet): [string, Values][] {
  const { left, right } = sheet.selection;
  const { unpivot, cells } = sheet;
  const isChosen = (column: number) => column >= left && column <= right;
  const columnsOf = (test: (cell: SheetCell) => boolean) =>
    [...new Set(cells.filter(test).map(({ column }) => column))].toSorted((one, other) => one - other);
  const used = columnsOf(({ role }) => role === "label" || role === "value");
  const kept = unpivot ? columnsOf(({ role }) => role === "label") : used;
  const keeping = (columns: number[]): Values => ({
    unpivot:
      used.every((column) => columns.includes(column)) && columns.length > 0
        ? undefined
        : {
            names: levelNames([], sheet.headerRows),
            ...unpivot,
            columns: undefined,
            keep: columns.map((column) => sheet.columnName(column)),
          },
  });

  const edits: [string, Values][] = [];
  const chosen = used.filter(isChosen);
  if (!unpivot && chosen.length > 0) edits.push(["Keep, and unpivot the others", keeping(chosen)]);
  if (unpivot && chosen.some((column) => !kept.includes(column))) {
    edits.push(["Keep", keeping(used.filter((column) => isChosen(column) || kept.includes(column)))]);
  }
  if (kept.some(isChosen) && !kept.every(isChosen)) {
    edits.push(["Unpivot", keeping(kept.filter((column) => !isChosen(column)))]);
  }
  const labels = range(left, right + 1).flatMap((column) => sheet.headerOf(column).find(isLabel)?.text.trim() ?? []);
  // Under a header of several rows, "Actual" names many columns, so only the top row's labels will do.
  const top = cells.find(({ role }) => role === "header")?.row;
  const own = labels.filter((label) => sheet.row(top ?? 0).some(({ text }) => sameText(text, label)));
  return [...edits, ...labelEdits(sheet, own)];
}

/** For a cell outside the table, such as the one beside "Currency:". */
function titleEdits(cells: SheetCell[], values: Values, { top, left }: Selection): [string, Values][] {
  const row = cells.filter((cell) => cell.row === top);
  const cell = row.find(({ column }) => column === left);
  if (!cell || (cell.role !== "left_out" && cell.role !== "none" && cell.role !== "title")) return [];
  const label =
    /^[^:]+:(?=.)/.exec(cell.text)?.[0] ?? row.findLast((other) => other.column < left && isLabel(other))?.text.trim();
  const where = label ? { right_of: label } : cell.cell;
  const taken = Object.entries(isMap(values.cells) ? values.cells : {});
  const others = taken.filter(([, other]) => JSON.stringify(other) !== JSON.stringify(where));
  if (others.length < taken.length) return [["Not a column", { cells: Object.fromEntries(others) }]];
  const name = suggestedName(label ?? "") || `title_${cell.cell.toLowerCase()}`;
  return cell.role === "title" ? [] : [["Use as a column", { cells: { ...Object.fromEntries(taken), [name]: where } }]];
}

export function editsFor(cells: SheetCell[], values: Values, selection: Selection): Edit[] {
  const sheet = new TurnedSheet(cells, values, selection);
  const { top, bottom, left, right, whole } = sheet.selection;
  const isInHeader = sheet.row(top).some(({ role }) => role === "header");
  const isOneCell = !whole && top === bottom && left === right;
  const edits =
    whole === "columns" || (!whole && isInHeader)
      ? columnEdits(sheet)
      : [...(isOneCell ? titleEdits(cells, values, selection) : []), ...rowEdits(sheet)];
  return edits.map(([label, changes]) => ({ label, values: { ...values, ...changes } }));
}
