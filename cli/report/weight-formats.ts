import type { SizePoint, WeightTuning } from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import {
  amountText,
  bestPoint,
  bySize,
  bytesText,
  describeTuning,
  measureTitle,
  mixtureText,
} from "../../workspace/wording/weight-formats.ts";
import { table, withoutEmptyColumns } from "./table.ts";

function tableOfPoints(tuning: WeightTuning): string[] {
  const verdict = (point: SizePoint) => {
    if (point === bestPoint(tuning)) {
      return "chosen";
    }
    if (tuning.maxBytes !== null) {
      return point.weightBytes > tuning.maxBytes ? "too large" : "fits";
    }
    if (!point.withinLimit) {
      return "over the limit";
    }
    // One as small has missed the limit on the samples held back.
    return point.weightBytes < (tuning.weightBytes ?? 0) ? "too near the limit" : "within";
  };
  const rows = bySize(tuning).map((point) => [
    mixtureText(tuning, point),
    bytesText(point.weightBytes),
    amountText(tuning, point.amount),
    point.heldBack ? amountText(tuning, point.heldBack.amount) : "",
    verdict(point),
  ]);
  const headings = ["formats", "weights", measureTitle(tuning), "held back", ""];
  return table(withoutEmptyColumns([headings, ...rows]));
}

function tableOfWeights({ weights, formats }: WeightTuning, { choices }: SizePoint): string[] {
  const rows = weights.map(({ name, count, bytes }, place) => {
    const choice = choices[place] ?? 0;
    return [name, grouped(count), bytesText(bytes[choice] ?? 0), formats[choice] ?? ""];
  });
  return table([["weight", "numbers", "size", "format"], ...rows]);
}

export function describeWeightTuning(tuning: WeightTuning): string[] {
  const best = bestPoint(tuning);
  return [
    ...(best ? ["", ...tableOfWeights(tuning, best)] : []),
    ...(tuning.points.length > 0 ? ["", ...tableOfPoints(tuning)] : []),
    "",
    ...describeTuning(tuning),
  ];
}
