// What the command line and the page both say about a fix and an extract.
import type { Fix } from "../api/tuning.ts";
import { grouped } from "./counts.ts";
import { shareText } from "./figures.ts";

export const EXTRACT_HOLDS_DATA =
  "The extract contains your data: values of the model's weights, and of your inputs or what was computed from them.";

export function meetsLimit({ result }: Fix): boolean {
  return result === "minimal" || result === "sufficient";
}

/** Sentences on what a fix costs. */
export function describeCost(fix: Fix): string[] {
  const bytes = (count: number) => grouped(Math.ceil(count));
  const share = fix.keptMultiplyAdds / fix.multiplyAdds;
  const shown = share > 0 && share < 0.001 ? "Under 0.1%" : shareText(share);
  return [
    fix.weightBytes === fix.weightBytesBefore
      ? `Weights still take ${bytes(fix.weightBytes)} bytes.`
      : `Weights take ${bytes(fix.weightBytes)} bytes, and took ${bytes(fix.weightBytesBefore)}.`,
    ...(fix.multiplyAdds > 0 ? [`${shown} of the multiply-adds are in kept nodes.`] : []),
  ];
}
