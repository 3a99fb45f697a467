// What the command line and the page both say about the steps of one element.
import type { Explanation } from "../../wasm/api/types.ts";
import { grouped } from "./counts.ts";

/** A sentence on the first step that overflows, divides by zero or is invalid. */
export function describeFailure({ steps, failedStep }: Explanation): string | null {
  const step = failedStep === null ? undefined : steps[failedStep];
  if (!step) {
    return null;
  }
  const { operation, operands, result, flags, term } = step;
  const call = `${operation}(${operands.map(({ decimal }) => decimal).join(", ")})`;
  const place = term === null ? "" : ` at term ${grouped(term)} of a sum`;
  const other = flags.includes("invalid") ? "is invalid" : "divides by zero";
  const fault = flags.includes("overflow") ? `overflows ${result.typeName}` : other;
  return `It fails${place}: ${call} ${fault}, and gives ${result.decimal}.`;
}

/** A NaN or an infinity comes first, since the failure then lies in the node that made it. */
export function operandsByConcern({ operands }: Explanation): Explanation["operands"] {
  const isNumber = (decimal: string) => Number.isFinite(Number(decimal));
  return operands.toSorted(
    (a, b) => Number(isNumber(a.value.decimal)) - Number(isNumber(b.value.decimal)),
  );
}
