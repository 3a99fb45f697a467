// What the page and the command line can export. The page loads the writers only when asked.
import type { PlanComparison } from "../../wasm/api/types.ts";

/** These are of one plan, and take no run. */
export const PLAN_EXPORTS = ["plan", "artifact", "stablehlo", "block-list"] as const;
/** These are of any number of plans that have been compared. */
export const COMPARISON_EXPORTS = ["csv", "report"] as const;

export type PlanExport = (typeof PLAN_EXPORTS)[number];
export type ComparisonExport = (typeof COMPARISON_EXPORTS)[number];

export interface ComparedPlan {
  readonly comparison: PlanComparison;
  /** The formula's parameters that were set for this plan's run. */
  readonly parameters?: Readonly<Record<string, number | string>>;
  /** The output by which it is judged, where that has been chosen. */
  readonly output?: string | undefined;
}

/** "n=4096, rate=0.1", or nothing. */
export function parametersText({ parameters = {} }: Pick<ComparedPlan, "parameters">): string {
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${value}`)
    .join(", ");
}
