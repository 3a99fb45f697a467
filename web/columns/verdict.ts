import type { Distance } from "../../wasm/api/types.ts";

export interface Verdict {
  readonly headline: string;
  readonly detail: string;
  readonly isBad: boolean;
}

/** Words for a distance that the core measured. */
export function describeDistance(distance: Distance | null): Verdict {
  if (!distance) {
    return { headline: "Not compared", detail: "no float64 result", isBad: false };
  }
  const { finite, relativeError } = distance;
  if (!Number.isFinite(relativeError)) {
    const headline = finite ? "0 digits" : "NaN or ∞";
    return { headline, detail: "error ∞", isBad: true };
  }
  const detail = `error ${relativeError === 0 ? 0 : relativeError.toExponential(1)}`;
  if (!finite) {
    return { headline: "NaN or ∞", detail: `as in float64, else ${detail}`, isBad: true };
  }
  if (relativeError === 0) {
    return { headline: "Same values", detail, isBad: false };
  }
  const digits = Math.max(0, -Math.log10(relativeError));
  return { headline: `${digits.toFixed(1)} digits`, detail, isBad: digits < 1 };
}
