import type { Diagnostic as Mark } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { details } from "../../workspace/wording/model.ts";

/** A diagnostic or a node. */
export interface Place {
  readonly line: number | null;
  readonly column: number | null;
}

/** The nearest offset that the text has, or null where there is no place. */
export function offsetOf(text: Text, { line, column }: Place): number | null {
  if (line === null) {
    return null;
  }
  const { from, to } = text.line(Math.min(line, text.lines));
  return Math.min(from + (column ?? 1) - 1, to);
}

export function toMarks(text: Text, diagnostics: readonly Diagnostic[]): Mark[] {
  return diagnostics.flatMap((diagnostic) => {
    const from = offsetOf(text, diagnostic);
    if (from === null || diagnostic.file !== null) {
      return [];
    }
    const end = offsetOf(text, { line: diagnostic.endLine, column: diagnostic.endColumn });
    const lines = details(diagnostic).map((detail) => `${detail.heading}: ${detail.text}`);
    return {
      from,
      to: Math.max(from, end ?? from),
      severity: diagnostic.severity === "note" ? "info" : diagnostic.severity,
      message: [diagnostic.message, ...lines].join("\n"),
    };
  });
}
