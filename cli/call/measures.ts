// What the options say that plans are held to.
import type { MeasureOptions } from "../../wasm/api/types.ts";
import { hasTaskLimit } from "../../workspace/wording/measures.ts";

type Limits = Pick<MeasureOptions, "maxError" | "maxKl" | "minAgreement" | "minCosine">;

export interface MeasureFlags extends Limits {
  readonly outputKind?: MeasureOptions["outputKinds"];
}

export function measuresOf(flags: MeasureFlags): Limits & Pick<MeasureOptions, "outputKinds"> {
  const { maxError, maxKl, minAgreement, minCosine, outputKind } = flags;
  return { maxError, maxKl, minAgreement, minCosine, outputKinds: outputKind };
}

export function hasLimit(flags: MeasureFlags): boolean {
  return flags.maxError !== undefined || hasTaskLimit(flags);
}
