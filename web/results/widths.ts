// Widths in pixels. They come from the types, so that they hold still as rows scroll by.
import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../wasm/wording/shapes.ts";

const CHARACTER = 7.5;
const PADDING = 25;
const NARROWEST_COLUMN = 156;
/** A plan's name has larger letters, and a button beside it. */
const NAME_CHARACTER = 8.5;
const NAME_PADDING = 44;

export function textWidth(characters: number): number {
  return Math.ceil(characters * CHARACTER + PADDING);
}

export function columnWidth(plan: string, tensor: Tensor | undefined): number {
  const wordBytes = tensor ? tensor.data.length / Math.max(1, elementCount(tensor.shape)) : 0;
  const nameWidth = Math.ceil(plan.length * NAME_CHARACTER + NAME_PADDING);
  // A byte takes under 2.5 decimal digits. The rest is for the sign, the point and the exponent.
  return Math.max(NARROWEST_COLUMN, textWidth(wordBytes * 2.5 + 5), nameWidth);
}
