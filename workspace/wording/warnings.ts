import type { Cause, Diagnostic, NodeSummary, PlanComparison } from "../../wasm/api/types.ts";

const WARNING_OF: Partial<Record<Cause["kind"], string>> = {
  overflow: "constant-overflows",
  underflow: "constant-vanishes",
  invalid: "margin-vanishes",
};

/** A constant that does not fit has a warning. If it is also the cause, that tells the same and more. */
export function warningsBesideCause(
  { cause, warnings }: PlanComparison,
  nodes: readonly NodeSummary[],
): Diagnostic[] {
  // The warning of a node that has weights is about one of those, which the cause does not name.
  const blamed = nodes.find(({ name, weights }) => name === cause?.name && weights.length === 0);
  const repeated = cause && WARNING_OF[cause.kind];
  return warnings.filter(({ node, code }) => node !== blamed?.name || code !== repeated);
}
