import type { Diagnostic, PlanComparison } from "../../wasm/api/types.ts";

/** A constant that does not fit has a warning. If it is also the cause, that tells the same and more. */
export function warningsBesideCause({ cause, warnings }: PlanComparison): Diagnostic[] {
  return warnings.filter(({ message }) => !cause?.message.startsWith(message));
}
