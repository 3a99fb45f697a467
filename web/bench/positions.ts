// The values at which a slider can rest.
import type { FormulaParameter } from "../../wasm/api/types.ts";

const USUAL_STOPS = 100;
const STOPS_A_DECADE = 20;

export interface Track {
  /** Positions are the whole numbers from 0 to this. */
  readonly last: number;
  readonly valueAt: (position: number) => number;
  /** The nearest, also for a value beyond the range. */
  readonly positionOf: (value: number) => number;
}

/** NaN for anything but a finite number. Text from a document may have a typographic minus. */
export function readNumber(text: string): number {
  const value = text.trim() ? Number(text.replaceAll("−", "-")) : Number.NaN;
  return Number.isFinite(value) ? value : Number.NaN;
}

/** `place` maps values onto a line, along which the stops are `stride` apart. */
function evenly(
  { min, max }: FormulaParameter,
  stride: number,
  place: (value: number) => number,
  valueFrom: (place: number) => number,
): Track {
  // The tolerance keeps a range that is a whole number of strides from gaining one more.
  const last = max > min ? Math.max(1, Math.ceil((place(max) - place(min)) / stride - 1e-9)) : 0;
  const within = (value: number) => Math.max(min, Math.min(max, value));
  function valueAt(position: number): number {
    if (position <= 0 || position >= last) {
      return position <= 0 ? min : max;
    }
    return within(valueFrom(place(min) + position * stride));
  }
  const positionOf = (value: number) =>
    value >= max ? last : Math.round((place(within(value)) - place(min)) / stride) || 0;
  return { last, valueAt, positionOf };
}

/** Values print short, since a formula reads a parameter as the decimal that it prints as. */
export function trackOf(parameter: FormulaParameter): Track {
  const { min, max, step, scale } = parameter;
  const tidy = (value: number, digits: number) => Number(value.toPrecision(digits));
  if (scale === "linear") {
    const stride = step ?? 10 ** Math.floor(Math.log10((max - min) / USUAL_STOPS));
    // Rounding to the stride's own size also clears what is left where terms cancel.
    const decimals = Math.max(0, Math.min(100, 6 - Math.floor(Math.log10(stride))));
    return evenly(parameter, stride, Number, (value) => Number(value.toFixed(decimals)));
  }
  if ([min, max].every((end) => Number.isInteger(Math.log2(end)))) {
    return evenly(parameter, 1, Math.log2, (exponent) => 2 ** exponent);
  }
  return evenly(parameter, 1 / STOPS_A_DECADE, Math.log10, (exponent) =>
    step ? tidy(Math.round(10 ** exponent / step) * step, 12) : tidy(10 ** exponent, 2),
  );
}
