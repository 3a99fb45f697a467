import type { AlignedBlock, Engine, SumMatches } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import { blockLines, describeBlock } from "../../workspace/wording/devices.ts";
import { errorText } from "../../workspace/wording/figures.ts";
import { describePlan } from "./plans.ts";
import { table } from "./table.ts";

const MATCHES_SHOWN = 5;

export function drawBlock(block: AlignedBlock): string[] {
  const lines = blockLines(block);
  const width = Math.max(...lines.map(({ label }) => label.length));
  const drawn = lines.map(
    ({ label, sign, kept, cut, value }) =>
      `  ${label.padStart(width)}  ${sign}${kept}${cut ? "|" : " "}${cut}  ${value}`,
  );
  return ["", describeBlock(block), ...drawn];
}

/** Null stands for a search that would have been too long to make unasked. */
export function listMatches(engine: Engine, found: SumMatches | null): string[] {
  if (!found) {
    return ["", "--match-sums says which devices and orders of summing give the observed outputs."];
  }
  const rows = found.matches
    .slice(0, MATCHES_SHOWN)
    .map((match) => [
      match.names,
      grouped(match.equal),
      errorText(match.distance),
      match.candidates[0] ? describePlan(engine, match.candidates[0].plan) : "",
    ]);
  const lines = rows.length > 0 ? table([["sums", "equal", "distance", "plan"], ...rows]) : [];
  return ["", `Observed sums: ${found.message}`, ...lines.map((line) => `  ${line}`)];
}
