// Widths in pixels. They come from the types, so that they hold still as rows scroll by.
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../wasm/wording/shapes.ts";

const CHARACTER = 7.5;
const PADDING = 25;
const NARROWEST_COLUMN = 158;
/** A formula's columns have shorter headings, and a lesson leaves them less room. */
const NARROWEST_OF_FORMULA = 142;

export function textWidth(characters: number): number {
  return Math.ceil(characters * CHARACTER + PADDING);
}

export function columnWidth(tensor: Tensor | undefined, isFormula: boolean): number {
  const wordBytes = tensor ? tensor.data.length / Math.max(1, elementCount(tensor.shape)) : 0;
  // A byte takes under 2.5 decimal digits. The rest is for the sign, the point and the exponent.
  return Math.max(
    isFormula ? NARROWEST_OF_FORMULA : NARROWEST_COLUMN,
    textWidth(wordBytes * 2.5 + 3),
  );
}
