import type { PlanParts } from "../../wasm/api/types.ts";
import { counted } from "./counts.ts";

/** The nodes that it sets apart are only counted, since a fix may name hundreds. */
export function planText({ plan, keep, nodes }: PlanParts): string {
  const apart = keep.length + nodes.length;
  return apart > 0 ? `${plan} + ${counted(apart, "node")}` : plan;
}
