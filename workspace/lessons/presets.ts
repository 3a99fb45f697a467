// ulpscope stores plans in full, but a lesson or a link that was written by hand may name a preset.
// Its bits must never change, so there these three keep the meaning that they had in version 1.
// core/precision/presets.cpp does the same for plan files.
import type { PlanParts } from "../../wasm/api/types.ts";

const STORED_PRESETS = new Map([
  ["fp8", "bfloat16,compute=float32,operands=float8_e4m3fn,scale=tensor,saturate"],
  ["mxfp8", "bfloat16,compute=float32,operands=mxfp8"],
  ["nvfp4", "bfloat16,compute=float32,operands=nvfp4"],
]);

function spelledOut<Holder extends { readonly plan: string }>(holder: Holder): Holder {
  // A plan is read with no regard to spaces, letter case and empty settings.
  const [base = "", ...settings] = holder.plan.replace(/\s/g, "").split(",").filter(Boolean);
  const preset = STORED_PRESETS.get(base.toLowerCase());
  return preset ? { ...holder, plan: [preset, ...settings].join(",") } : holder;
}

export function withStoredPresets<Column extends PlanParts>(column: Column): Column {
  return { ...spelledOut(column), nodes: column.nodes.map(spelledOut) };
}
