import type { NodeComparison } from "../../wasm/api/types.ts";
import { counted, grouped } from "../../workspace/wording/counts.ts";

const HARMS = [
  { field: "overflowed", one: "overflows", many: "overflow" },
  { field: "saturated", one: "saturates", many: "saturate" },
  { field: "zeroed", one: "becomes 0", many: "become 0" },
  { field: "subnormal", one: "is subnormal", many: "are subnormal" },
] as const;

/** How a node's values fare in the range of the column with this title. */
export function describeUse({ range, exponents }: NodeComparison, title: string): string {
  if (!range || exponents.counts.length === 0) {
    return `In ${title}, every value is zero, infinite or NaN`;
  }
  const harms = HARMS.filter(({ field }) => range[field] > 0).map(
    ({ field, one, many }) => `${grouped(range[field])} ${range[field] === 1 ? one : many}`,
  );
  const outcome = harms.join(", ") || "none is out of range";
  return `Of ${counted(range.count, "value")} in ${title}, ${outcome}`;
}
