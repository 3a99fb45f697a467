// A lesson's text: a paragraph to a line, `code` in backticks, and live values in braces.

/** `{s in float16}` or `{s in float16, 2 digits}`: an expression's value in one column. */
export interface Quote {
  readonly expression: string;
  /** A column's title, or a plan. */
  readonly column: string;
  readonly digits: number | null;
}

export type Piece =
  | { readonly kind: "text" | "code"; readonly text: string }
  | { readonly kind: "quote"; readonly quote: Quote };

const MARKUP = /(`[^`]+`|\{[^{}]{1,500}\})/;
const QUOTE = /^\{(.+?) in (.+?)(?:, *([1-9]) digits?)? *\}$/;

/** Splitting leaves the markup at the odd places. */
function pieceOf(text: string, place: number): Piece {
  if (place % 2 === 0) {
    return { kind: "text", text };
  }
  const [, expression, column, digits] = QUOTE.exec(text) ?? [];
  if (expression && column) {
    const quote = { expression, column: column.trim(), digits: digits ? Number(digits) : null };
    return { kind: "quote", quote };
  }
  return text.startsWith("`") ? { kind: "code", text: text.slice(1, -1) } : { kind: "text", text };
}

export function paragraphsOf(text: string): Piece[][] {
  return text
    .split(/[\r\n]+/)
    .filter((line) => line.trim())
    .map((line) => line.split(MARKUP).map(pieceOf));
}

export function quotesOf(paragraphs: readonly Piece[][]): Quote[] {
  return paragraphs.flat().flatMap((piece) => (piece.kind === "quote" ? [piece.quote] : []));
}
