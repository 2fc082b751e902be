import { acceptCompletion, autocompletion, moveCompletionSelection } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { keywordCompletionSource, SQLDialect } from "@codemirror/lang-sql";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useImperativeHandle, useRef, useState, type Ref } from "react";
import type { SqlTable } from "../../lib/sqlNames";
import { completeNames } from "./completion";
import { editorLook } from "./editorLook";

// Only what a SELECT takes: the usual lists would colour and offer "name", "value" and "month".
const DUCKDB = SQLDialect.define({
  keywords:
    "all and anti as asc asof between by case cast cross desc distinct else end except exclude exists filter from full " +
    "group having ilike in inner intersect interval is join left like limit not nulls offset on or order outer over " +
    "partition pivot qualify recursive right select semi then union unpivot using values when where window with",
});

const acceptSelectedOrFirst = (view: EditorView) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

export interface EditorHandle {
  insert: (text: string) => void;
}

interface EditorProps {
  ref: Ref<EditorHandle>;
  initial: string;
  tables: SqlTable[];
  onChange: (sql: string) => void;
  onRun: () => void;
}

export default function Editor({ ref, initial, tables, onChange, onRun }: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [doc] = useState(initial);
  const latest = useEffectEvent(() => ({ tables, onChange, onRun }));

  useImperativeHandle(ref, () => ({
    insert(text) {
      view.current?.dispatch(view.current.state.replaceSelection(text));
      view.current?.focus();
    },
  }));

  useEffect(() => {
    // In a shadow root CodeMirror needs no <style> element, which the content security policy would refuse.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: "open" });
    const run = () => {
      latest().onRun();
      return true;
    };
    const editor = new EditorView({
      doc,
      root,
      parent: root,
      selection: { anchor: doc.length },
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run },
          { key: "Tab", run: acceptSelectedOrFirst },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        history(),
        lineNumbers(),
        placeholder("select * from …"),
        DUCKDB.language,
        autocompletion({
          icons: false,
          // Enter starts a new line unless the user has picked a name with the arrow keys.
          selectOnOpen: false,
          override: [(context) => completeNames(context, latest().tables), keywordCompletionSource(DUCKDB)],
        }),
        editorLook,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "SQL", tabindex: "0" }),
        EditorView.updateListener.of((update) => update.docChanged && latest().onChange(update.state.doc.toString())),
      ],
    });
    view.current = editor;
    editor.focus();
    return () => editor.destroy();
  }, [doc]);

  return <div ref={host} className="sql-host" />;
}
