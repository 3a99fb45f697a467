// A column as the thing to fix, to cut from or to export.
import type { NodeName, PlanParts } from "../../wasm/api/types.ts";
import { type Column, columnKey } from "../state/columns.ts";
import type { Lead, Target } from "../workers/exporting.ts";
import { measuresOn } from "../workers/measuring.ts";
import { listedOutputs, withFirst } from "./chosenOutputs.ts";
import type { ColumnView } from "./columnViews.ts";
import type { Bench } from "./useBench.ts";

export function columnBehind({ columns }: Bench, view: ColumnView | undefined): Column | undefined {
  return view?.kind === "plan" ? columns[view.place - 1] : undefined;
}

/** Null unless the view is of a plan, and the model has been checked. */
export function targetOf(bench: Bench, view: ColumnView | undefined): Target | null {
  const { report, columns, state } = bench;
  if (view?.kind !== "plan" || !view.subject || view.plan === null || !report) {
    return null;
  }
  const names = withFirst(report.outputNames, view.firstOutput);
  const listed = listedOutputs(report, columns);
  const showsAll = listed.length === names.length;
  const shown = names.filter((_, place) => listed.includes(place));
  return {
    ...measuresOn(shown, state.work.measures),
    subject: view.subject,
    plan: view.plan,
    maxError: state.work.limit ?? undefined,
    outputs: showsAll ? [] : shown,
  };
}

/** Nothing is known where the search is for some of the outputs alone. */
export function leadOf({ evaluation }: Bench, view: ColumnView, { outputs }: Target): Lead {
  const cause = view.comparison?.cause;
  if (outputs.length > 0) {
    return {};
  }
  // The runners-up of a node that is to blame are harmless beside it, but those of a NaN led to it.
  const others = cause && (cause.kind === "invalid" || cause.name === null) ? cause.runnersUp : [];
  const names = cause ? [cause.name, cause.showsIn, ...others.map(({ name }) => name)] : [];
  return {
    suspects: names.filter((name) => name !== null),
    referenceRun: (!view.hasOwnReference && evaluation?.referenceRun) || undefined,
  };
}

/** Whether the node gives or reads a float. A call does neither, since its body does the work. */
export function canBeKept({ statistics }: ColumnView, { nodes }: Bench, name: NodeName): boolean {
  const givesFloat = (other: NodeName) => Boolean(statistics.get(other)?.range);
  const parents = statistics.has(name) ? nodes.get(name)?.parents : [];
  return givesFloat(name) || Boolean(parents?.some(givesFloat));
}

/** Selects a column. Unless it is there, it is put beside `neighbour`, or else last. */
export function addBeside(bench: Bench, column: Column, neighbour?: Column): void {
  const keys = bench.columns.map(columnKey);
  const twin = keys.indexOf(columnKey(column));
  if (twin >= 0) {
    bench.select({ column: twin + 1, node: null });
    return;
  }
  // The neighbour may have been removed while a search ran.
  const place = (neighbour && keys.indexOf(columnKey(neighbour)) + 1) || keys.length;
  const columns = bench.columns.toSpliced(place, 0, column);
  bench.dispatch({ type: "setColumns", columns, selected: place + 1 });
  bench.select({ node: null });
}

/** Selects a column like `broken` that keeps these too. */
export function addKeeping(bench: Bench, broken: Column, names: readonly string[]): void {
  const title = broken.title ? { title: `${broken.title} + float32` } : {};
  addBeside(bench, { ...broken, ...title, keep: [...new Set([...broken.keep, ...names])] }, broken);
}

/** The same with the plan in which its device's sums are promoted. */
export function addPromoting(bench: Bench, broken: Column, promoted: PlanParts): void {
  const title = broken.title ? { title: `${broken.title}, promoted` } : {};
  addBeside(bench, { ...broken, ...title, ...promoted }, broken);
}
