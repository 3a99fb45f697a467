// What a quoted value in a lesson's text stands for.
import type { Engine } from "../../wasm/api/types.ts";
import { withStoredPresets } from "./presets.ts";
import type { Setup } from "./steps.ts";

/** By the title that the page shows. Any other name is taken as a plan. */
export function columnCalled(
  engine: Engine,
  { columns }: Setup,
  name: string,
): Setup["columns"][number] {
  const isName = (title: string) => title.toLowerCase() === name.toLowerCase();
  return (
    columns.find(({ title, plan }) => isName(title ?? plan)) ??
    columns.find(({ plan }) => isName(engine.parsePlan(plan).title)) ??
    withStoredPresets({ plan: name, nodes: [], keep: [] })
  );
}

/** With the expression as its last output. Left unnamed, a kept node is not rounded again. */
export function quotingFormula({ formula }: Setup, expression: string): string {
  return `${formula}\noutput((${expression}))`;
}
