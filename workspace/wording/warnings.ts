import type { Diagnostic, PlanComparison } from "../../wasm/api/types.ts";

export function warningsBesideCause({
  cause,
  warnings,
  repeatedWarning,
}: PlanComparison): Diagnostic[] {
  return warnings.filter(({ node, code }) => node !== cause?.name || code !== repeatedWarning);
}
