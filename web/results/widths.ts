// Widths in pixels. They come from the types, so that they hold still as rows scroll by.
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";

/** A little over its width on a screen that does not round glyphs to whole pixels, as a phone's. */
const CHARACTER = 7.55;
const PADDING = 25;
/** The usual columns and a fix fit a window of 1440 pixels, and two columns fit a phone. */
const NARROWEST_COLUMN = 148;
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
