import { insertCompletionText, type Completion, type CompletionContext } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { cache, question } from "../../api/queries";
import { folderOf } from "../../lib/names";
import { quoted, tablesIn, type SqlTable } from "../../lib/sqlNames";

async function columnsOf({ name }: SqlTable) {
  const datasource = cache.fetchQuery(question("get", "/datasources/{name}", { path: { name } }));
  // A table that has just gone only offers nothing.
  return (await datasource.catch(() => undefined))?.columns ?? [];
}

/** Offers tables after FROM and JOIN, and elsewhere the columns of the tables that the SQL names. */
export async function completeNames(context: CompletionContext, tables: SqlTable[]) {
  const { state, pos } = context;
  const node = syntaxTree(state).resolveInner(pos, -1);
  if (/String|Comment|Number/.test(node.name)) return null;
  const inQuotes = node.name === "QuotedIdentifier";
  const start = inQuotes ? node.from : (context.matchBefore(/[\w\u00c0-\uffff]*/)?.from ?? pos);
  const before = state.sliceDoc(0, start);
  const wantsTable = /\b(from|join)\s+$/i.test(before);
  if (start === pos && !context.explicit && !wantsTable && !before.endsWith(".")) return null;

  const option = (label: string, detail: string): Completion => ({
    label,
    detail,
    boost: 50,
    apply(view, _option, _from, to) {
      const end = inQuotes && view.state.sliceDoc(to, to + 1) === '"' ? to + 1 : to;
      view.dispatch(insertCompletionText(view.state, quoted(label), start, end));
    },
  });
  const columns = wantsTable ? [] : await Promise.all(tablesIn(state.doc.toString(), tables).map(columnsOf));
  return {
    from: inQuotes ? start + 1 : start,
    options: wantsTable
      ? tables.map(({ name, short }) => option(short, name === short ? "" : folderOf(name)))
      : columns.flat().map(({ name, type }) => option(name, type)),
    validFor: /^\w*$/,
  };
}
