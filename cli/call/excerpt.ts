import stringWidth from "string-width";
import { harmless } from "../../workspace/wording/harmless.ts";

/** In UTF-16 code units. An exporter may put a whole model on one line. */
const WINDOW = 100;
const CONTEXT_BEFORE = 40;

/** Moves an offset back where it would split a surrogate pair. */
function wholeCharacter(line: string, offset: number): number {
  return /[\udc00-\udfff]/.test(line.charAt(offset)) ? offset - 1 : offset;
}

/**
 * The part of a line around a fault, and the carets to print beneath it.
 * `start` and `end` are offsets into the line.
 */
export function excerpt(line: string, start: number, end: number): [string, string] {
  const lastWindow = Math.max(0, line.length - WINDOW);
  const from = wholeCharacter(line, Math.min(Math.max(0, start - CONTEXT_BEFORE), lastWindow));
  const to = wholeCharacter(line, Math.min(line.length, from + WINDOW + 1));
  const markedEnd = Math.min(Math.max(start, end), to);

  const before = (from > 0 ? "..." : "") + harmless(line.slice(from, start));
  const marked = harmless(line.slice(start, markedEnd));
  const after = harmless(line.slice(markedEnd, to)) + (to < line.length ? "..." : "");
  const carets = "^".repeat(Math.max(1, stringWidth(marked)));
  return [before + marked + after, " ".repeat(stringWidth(before)) + carets];
}
