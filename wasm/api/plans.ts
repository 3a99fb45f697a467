import type { PlanParts } from "./types.ts";

/** Undoes `Plan.parts`. It needs no engine, so the page's own thread can call it. */
export function planText({ plan, nodes, keep, ranges }: PlanParts): string {
  const isPlain = nodes.length === 0 && keep.length === 0 && !ranges;
  return isPlain ? plan : JSON.stringify({ format: "ulpscope.plan.v1", plan, nodes, keep, ranges });
}
