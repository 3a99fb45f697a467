// Which plan, if any, accounts for outputs that were observed on a device.
import type { ObservedComparison } from "../../wasm/api/types.ts";
import { errorText } from "./figures.ts";

/** Two runs that round alike but sum in other orders lie about 1.4 of their errors apart. */
const ERRORS_APART = 3;
/** A few last places of float32, by which two maths libraries differ. */
const ALWAYS_NEAR = 1e-6;
/** Unrelated outputs of one size are 1.4 apart, so from here on a plan's own error is no excuse. */
const NEVER_NEAR = 0.5;

export interface Candidate {
  readonly name: string;
  /** Against the reference. */
  readonly relativeError: number;
}

/** `plans` are those that the distances are from. */
export function describeMatch(
  { distances }: Pick<ObservedComparison, "distances">,
  plans: readonly Candidate[],
): string {
  const ranked = plans
    .map((plan, place) => ({ ...plan, distance: distances[place] ?? Infinity }))
    .filter(({ distance }) => distance < Infinity)
    .toSorted((left, right) => left.distance - right.distance);
  const match = ranked.find(
    ({ distance, relativeError }) =>
      distance < NEVER_NEAR && distance <= Math.max(ERRORS_APART * relativeError, ALWAYS_NEAR),
  );
  const [nearest] = ranked;
  if (!nearest) {
    return "No plan matches these outputs: none has its NaNs and infinities in the same places.";
  }
  const at = `at a distance of ${errorText((match ?? nearest).distance)}`;
  if (match) {
    const others =
      match.distance > nearest.distance ? "Of the plans that err this much, these" : "These";
    return `${others} outputs are closest to ${match.name}, ${at}.`;
  }
  return nearest.distance < NEVER_NEAR
    ? `No plan matches these outputs. The nearest, ${nearest.name}, is ${at}, but is itself off by only ${errorText(nearest.relativeError)}. Try a coarser plan or a narrower accumulator.`
    : `No plan matches these outputs: even the nearest is ${at}. Check that they come from this model and these inputs, in the same layout.`;
}
