// Widths in pixels. They come from the types, so that they hold still as rows scroll by.
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { Bench } from "../bench/useBench.ts";

/** A little over its width on a screen that does not round glyphs to whole pixels, as a phone's. */
const CHARACTER = 7.55;
const PADDING = 25;
/** The usual columns and a fix fit a window of 1280 pixels. */
const NARROWEST_COLUMN = 100;
/** A lesson's headings hold its verdicts. */
const NARROWEST_OF_LESSON = 142;

export function textWidth(characters: number): number {
  return Math.ceil(characters * CHARACTER + PADDING);
}

export function columnWidth(tensor: Tensor | undefined, { isFormula, state }: Bench): number {
  const wordBytes = tensor ? tensor.data.length / Math.max(1, elementCount(tensor.shape)) : 0;
  // A byte takes under 2.5 decimal digits. The rest is for the sign, the point and the exponent.
  return Math.max(
    state.work.study ? NARROWEST_OF_LESSON : NARROWEST_COLUMN,
    // A formula shows nine digits, even of a narrow format.
    textWidth(Math.max(wordBytes * 2.5 + 3, isFormula ? 15 : 0)),
  );
}
