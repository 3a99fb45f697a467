import { json } from "@codemirror/lang-json";
import { foldEffect } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { extensions } from "./extensions.ts";
import { offsetOf, type Place, toMarks } from "./marks.ts";
import { stablehlo } from "./stablehlo.ts";
import { weightRanges } from "./weights.ts";

interface EditorProps {
  /** Read once. Another text needs another `key`. */
  readonly initialText: string;
  readonly label: string;
  /** Undefined while a check is awaited. The old marks then move along with the edits. */
  readonly diagnostics?: readonly Diagnostic[];
  /** The cursor goes there whenever this changes. */
  readonly destination?: Place | null;
  /** Without it, the text cannot be changed. */
  readonly onEdit?: (text: string) => void;
}

export function Editor({ initialText, label, diagnostics, destination, onEdit }: EditorProps) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const visited = useRef<Place>(null);
  const [doc] = useState(initialText);
  const reportEdit = useEffectEvent((text: string) => onEdit?.(text));
  const isReadOnly = onEdit === undefined;

  useEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) {
        reportEdit(state.doc.toString());
      }
    });
    // A listing reads best with a node to a line.
    const manner = isReadOnly ? EditorState.readOnly.of(true) : EditorView.lineWrapping;
    const language = doc.trimStart().startsWith("{") ? json() : stablehlo;
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const editor = new EditorView({
      doc,
      extensions: [extensions, language, listener, attributes, manner],
    });
    editor.dispatch({
      effects: weightRanges(editor.state.doc.toString()).map((range) => foldEffect.of(range)),
    });
    parent.current?.append(editor.dom);
    view.current = editor;
    return () => editor.destroy();
  }, [doc, label, isReadOnly]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !diagnostics) {
      return;
    }
    const marks = toMarks(editor.state.doc, diagnostics);
    editor.dispatch(setDiagnostics(editor.state, marks));
    // A file that was just opened shows its first error, but someone typing is left in peace.
    if (marks[0]?.severity === "error" && !editor.hasFocus) {
      editor.dispatch({ effects: EditorView.scrollIntoView(marks[0].from, { yMargin: 120 }) });
    }
  }, [diagnostics]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !destination || destination === visited.current) {
      return;
    }
    visited.current = destination;
    const anchor = offsetOf(editor.state.doc, destination) ?? 0;
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    editor.dispatch({ selection: { anchor }, effects });
    editor.focus();
  }, [destination]);

  return <div ref={parent} className="stacked" />;
}
