// Datasources and columns as SQL spells them.
import { lastPart } from "./names";

// DuckDB's keywords that cannot stand as a name.
const RESERVED = new Set(
  `all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check collate
  collation column concurrently constraint create cross default deferrable desc describe distinct do else end except
  false fetch for foreign freeze from full glob group having ilike in initially inner intersect into is isnull join
  lambda lateral leading left like limit natural not notnull null offset on only or order outer overlaps pivot
  pivot_longer pivot_wider placing positional primary qualify references returning right select semi show similar some
  summarize symmetric table tablesample then to trailing true union unique unpack unpivot using variadic verbose when
  where window with`.split(/\s+/),
);

const doubled = (name: string) => name.replaceAll('"', '""');

export const quoted = (name: string) =>
  /^[a-z_]\w*$/i.test(name) && !RESERVED.has(name.toLowerCase()) ? name : `"${doubled(name)}"`;

export interface SqlTable {
  /** The datasource's whole name. */
  name: string;
  /** The last part, where no other datasource has it. */
  short: string;
}

/** `inputs` is a flow's: the names in its SQL that stand for another datasource than the one now called so. */
export function sqlTables(names: string[], inputs: Record<string, string> = {}): SqlTable[] {
  const alike = Map.groupBy(names, (name) => lastPart(name).toLowerCase());
  const taken = Object.keys(inputs).map((short) => short.toLowerCase());
  const isFree = (short: string) => !taken.includes(short.toLowerCase());
  const shortOf = (name: string) =>
    alike.get(lastPart(name).toLowerCase())?.length === 1 && isFree(lastPart(name)) ? lastPart(name) : name;
  return [
    ...Object.entries(inputs).map(([short, name]) => ({ name, short })),
    ...names.map((name) => ({ name, short: shortOf(name) })).filter(({ short }) => isFree(short)),
  ];
}

/** The tables whose names stand in the SQL. */
export function tablesIn(sql: string, tables: SqlTable[]): SqlTable[] {
  const words = new Set(sql.toLowerCase().match(/"(?:[^"]|"")*"|[\p{L}\p{N}_]+/gu));
  const isThere = (name: string) => words.has(name) || words.has(`"${doubled(name)}"`);
  return tables.filter(({ name, short }) => isThere(name.toLowerCase()) || isThere(short.toLowerCase()));
}
