import { isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { foldEffect } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { offsetOf, type Place, toMarks } from "../bench/marks.ts";
import { changeBetween } from "./changes.ts";
import { extensions } from "./extensions.ts";
import { formulaLanguage } from "./formula.ts";
import { stablehlo } from "./stablehlo.ts";
import { weightRanges } from "./weights.ts";

interface EditorProps {
  /** A text other than the one last typed replaces it, as a step that can be undone. */
  readonly text: string;
  readonly isFormula?: boolean;
  readonly label: string;
  /** Undefined while a check is awaited. The old marks then move along with the edits. */
  readonly diagnostics?: readonly Diagnostic[];
  /** The cursor goes there whenever this changes. */
  readonly destination?: Place | null;
  /** Without it, the text cannot be changed. */
  readonly onEdit?: (text: string) => void;
}

function languageOf(text: string, isFormula: boolean) {
  if (isFormula) {
    return formulaLanguage;
  }
  return text.trimStart().startsWith("{") ? json() : stablehlo;
}

const language = new Compartment();

export function Editor(props: EditorProps) {
  const { text, isFormula = false, label, diagnostics, destination, onEdit } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const visited = useRef<Place>(null);
  const [doc] = useState(text);
  const held = useRef(text);
  const reportEdit = useEffectEvent((typed: string) => {
    held.current = typed;
    onEdit?.(typed);
  });
  const isReadOnly = onEdit === undefined;

  useEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((change) => change.annotation(Transaction.remote))) {
        reportEdit(state.doc.toString());
      }
    });
    // A listing reads best with a node to a line.
    const manner = isReadOnly ? EditorState.readOnly.of(true) : EditorView.lineWrapping;
    const attributes = EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });
    const editor = new EditorView({
      doc,
      extensions: [extensions, language.of([]), listener, attributes, manner],
    });
    parent.current?.append(editor.dom);
    view.current = editor;
    return () => editor.destroy();
  }, [doc, label, isReadOnly]);

  useEffect(() => {
    const editor = view.current;
    const folds = editor && !isFormula ? weightRanges(editor.state.doc.toString()) : [];
    const reconfigure = language.reconfigure(languageOf(doc, isFormula));
    editor?.dispatch({ effects: [reconfigure, ...folds.map((range) => foldEffect.of(range))] });
  }, [doc, isFormula]);

  // Before the browser can deliver another key, which would make `text` an old one.
  useLayoutEffect(() => {
    const editor = view.current;
    if (editor && text !== held.current) {
      held.current = text;
      editor.dispatch({
        changes: changeBetween(editor.state.doc.toString(), text),
        annotations: [Transaction.remote.of(true), isolateHistory.of("full")],
      });
    }
  }, [text]);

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
