// A point of the curve as a column.
import type { PlanParts, SizePoint, WeightTuning } from "../../wasm/api/types.ts";
import { bytesText, soleFormat } from "../../workspace/wording/weight-formats.ts";
import type { Bench } from "../bench/useBench.ts";
import { type Column, columnKey } from "../state/columns.ts";

/** A point's plan has a rule for each weight, and so is always in the JSON form. */
function partsOf(point: SizePoint): PlanParts {
  const { plan, nodes }: PlanParts = JSON.parse(point.plan);
  return { plan, nodes, keep: [] };
}

export function isShown({ active, columns }: Bench, point: SizePoint): boolean {
  const column = columns[(active?.place ?? 0) - 1];
  return column !== undefined && columnKey(column) === columnKey(partsOf(point));
}

/** Selects its column, which is added unless it is there. */
export function showPoint(bench: Bench, tuning: WeightTuning, point: SizePoint): void {
  const title = `${soleFormat(tuning, point) ?? "mixed"}, ${bytesText(point.weightBytes)}`;
  const column: Column = { ...partsOf(point), title };
  const twin = bench.columns.map(columnKey).indexOf(columnKey(column));
  if (twin >= 0) {
    bench.select({ column: twin + 1 });
  } else {
    const columns = [...bench.columns, column];
    bench.dispatch({ type: "setColumns", columns, selected: columns.length });
  }
  bench.select({ node: null });
  bench.setView({ tab: "graph" });
}
