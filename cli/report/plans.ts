import type { Engine } from "../../wasm/api/types.ts";
import { planText } from "../../workspace/wording/plans.ts";

/** A plan from a file is JSON, which would fill the terminal. `--json` has it whole. */
export function describePlan(engine: Engine, plan: string): string {
  return planText(engine.parsePlan(plan).parts);
}
