import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  codeFolding,
  foldKeymap,
  HighlightStyle,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--muted)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.keyword, color: "var(--column-3)" },
  { tag: tags.typeName, color: "var(--caution)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--accent)" },
]);

// The page's variables carry both themes, so CodeMirror needs no dark theme of its own.
const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--monospace)", fontVariantLigatures: "none", lineHeight: 1.6 },
  ".cm-content": { caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": {
    background: "color-mix(in srgb, var(--accent) 7%, transparent)",
  },
  ".cm-lintRange-error": { backgroundColor: "var(--bad-surface)" },
  ".cm-lintRange-warning": { backgroundColor: "var(--caution-surface)" },
  ".cm-tooltip, .cm-panels": { background: "var(--raised)", color: "var(--text)" },
  ".cm-foldPlaceholder": {
    background: "var(--raised)",
    borderColor: "var(--strong-line)",
    color: "var(--muted)",
  },
  ".cm-tooltip-autocomplete > ul > li[aria-selected]": {
    background: "var(--text)",
    color: "var(--surface)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--monospace)" },
  ".cm-tooltip": { maxWidth: "360px" },
  ".cm-button, .cm-textfield": { background: "var(--surface)" },
});

/** Left to itself, Chromium styles such text inline, which the page's security policy forbids. */
const typingOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== "insertText" || !data || state.selection.main.empty || state.readOnly) {
      return false;
    }
    view.dispatch(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    return true;
  },
});

/** Tab is left unbound, so that it moves the focus on. */
export const extensions = [
  lineNumbers(),
  lintGutter(),
  highlightActiveLine(),
  highlightSpecialChars(),
  history(),
  bracketMatching(),
  syntaxHighlighting(colours),
  codeFolding({ placeholderText: "numbers…" }),
  theme,
  typingOverSelection,
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap, ...foldKeymap]),
];
