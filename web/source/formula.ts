// Colours, indentation and completion for formulas. The core has the parser and the names.
import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  moveCompletionSelection,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { indentService, indentUnit, StreamLanguage } from "@codemirror/language";
import { type EditorView, keymap } from "@codemirror/view";
import type { FormulaName } from "../../wasm/api/types.ts";
import { assistant } from "../workers/workers.ts";
import { tokenAt } from "./tokens.ts";

const INDENT = "    ";
const ASSIGNED = /^[ \t]*(?:([A-Za-z_]\w*)[ \t]*=(?!=)|for[ \t]+([A-Za-z_]\w*))/gm;
const ICONS = { function: "function", format: "type", constant: "constant", keyword: "keyword" };

const colours = StreamLanguage.define({
  token: tokenAt([
    [/^#.*/, "comment"],
    [/^(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/i, "number"],
    [/^(?:for|in|import|as|True|False|None)\b/, "keyword"],
    [/^(?:b?f(?:loat|p)?\d+\w*|e\d+m\d+\w*|tf32|half)(?=\()/, "typeName"],
    [/^\w+(?=\()/, "string"],
    [/^\w+/, null],
  ]),
  languageData: { commentTokens: { line: "#" } },
});

/** A new line is indented as the one before it, and further after a colon. */
const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  const opensLoop = /:\s*(?:#.*)?$/.test(text) && /^\s*for\b/.test(text);
  return context.lineIndent(position, -1) + (opensLoop ? INDENT.length : 0);
});

function completionOf({ name, kind, signature, description }: FormulaName): Completion {
  return {
    label: name,
    type: ICONS[kind],
    detail: signature?.slice(name.length),
    info: description,
  };
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const word = context.matchBefore(/[\w]*/);
  const isName = /^[A-Za-z_]/.test(word?.text ?? "") || (context.explicit && !word?.text);
  if (!word || !isName || context.matchBefore(/#.*/)) {
    return null;
  }
  const above = context.state.sliceDoc(0, context.state.doc.lineAt(context.pos).from);
  const variables = new Set(
    [...above.matchAll(ASSIGNED)].map(([, set, counter]) => set ?? counter),
  );
  const names = await assistant.call((core) => core.formulaNames());
  const options = [
    ...[...variables].map((label = "") => ({ label, type: "variable", boost: 1 })),
    ...names.filter(({ name }) => !variables.has(name)).map(completionOf),
  ];
  return { from: word.from, options, validFor: /^\w*$/ };
}

/** Takes the chosen name, or else the first. With no list open, the key does what it would have. */
function acceptFirst(view: EditorView): boolean {
  const isChosen = selectedCompletion(view.state) !== null || moveCompletionSelection(true)(view);
  return isChosen && acceptCompletion(view);
}

export const formulaLanguage = [
  colours,
  indentUnit.of(INDENT),
  indentation,
  // With nothing chosen at first, Enter after `y = x` ends the line and does not complete `x`.
  autocompletion({ override: [complete], selectOnOpen: false, interactionDelay: 0 }),
  keymap.of([{ key: "Tab", run: acceptFirst }]),
];
