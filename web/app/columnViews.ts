import type {
  NodeComparison,
  OutputComparison,
  PlanComparison,
} from "../../wasm/api/comparison.ts";
import type { BinaryFormat, Diagnostic, NodeName } from "../../wasm/api/types.ts";
import { counted } from "../../wasm/wording/counts.ts";
import { formatOf } from "../common/formats.ts";
import type { Evaluation } from "../core/evaluate.ts";
import type { PlanFacts } from "../core/plans.ts";
import { type Column, planText, REFERENCE_PLAN } from "../state/columns.ts";
import type { HeldFile } from "../state/workbench.ts";

const COLOURS = 6;

/** A column as every panel shows it. */
export interface ColumnView {
  readonly kind: "reference" | "plan" | "observed";
  readonly key: string;
  /** The reference is at 0. */
  readonly place: number;
  /** What the core is given to run it. Observed outputs have none. */
  readonly plan: string | null;
  readonly title: string;
  readonly description: string;
  readonly format: BinaryFormat | null;
  readonly colour: string;
  /** Null until it has run. */
  readonly outputs: readonly OutputComparison[] | null;
  readonly comparison: PlanComparison | null;
  readonly statistics: ReadonlyMap<NodeName, NodeComparison>;
  /** Why it has no result. */
  readonly failure: readonly Diagnostic[];
}

const BLANK = { colour: "var(--muted)", comparison: null, statistics: new Map(), failure: [] };

function titleOf(
  column: Column,
  columns: readonly Column[],
  facts: ReadonlyMap<string, PlanFacts>,
) {
  const short = ({ plan }: Column) => facts.get(plan)?.title ?? plan.replace(/,.*/, "");
  const isShared = columns.some(
    (other) => other.plan !== column.plan && short(other) === short(column),
  );
  const title = isShared ? column.plan.replaceAll(",", ", ") : short(column);
  const apart = column.nodes.length + column.keep.length;
  return apart > 0 ? `${title} + ${counted(apart, "node")}` : title;
}

export function viewColumns(
  columns: readonly Column[],
  facts: ReadonlyMap<string, PlanFacts>,
  observedFiles: readonly HeldFile[],
  evaluation: Evaluation | null,
): ColumnView[] {
  const reference: ColumnView = {
    ...BLANK,
    kind: "reference",
    key: "reference",
    place: 0,
    plan: REFERENCE_PLAN,
    title: REFERENCE_PLAN,
    description: "the reference",
    format: formatOf(REFERENCE_PLAN),
    outputs: evaluation?.reference?.outputs ?? null,
  };
  const planned = columns.map((column, index): ColumnView => {
    const plan = planText(column);
    const result = evaluation?.columns.get(plan);
    const comparison = result?.ok ? result : null;
    const dtype = comparison?.outputs[0]?.tensor.dtype;
    return {
      kind: "plan",
      key: plan,
      place: index + 1,
      plan,
      title: titleOf(column, columns, facts),
      description: facts.get(column.plan)?.description ?? "",
      format: facts.get(column.plan)?.format ?? (dtype ? formatOf(dtype) : null),
      colour: `var(--column-${index % COLOURS})`,
      outputs: comparison?.outputs ?? null,
      comparison,
      statistics: new Map(comparison?.nodes.map((node) => [node.name, node])),
      failure: result?.ok === false ? result.diagnostics : [],
    };
  });
  const outcome = evaluation?.observed;
  const observed: ColumnView = {
    ...BLANK,
    kind: "observed",
    key: "observed",
    place: columns.length + 1,
    plan: null,
    title: "observed",
    description: observedFiles.map(({ name }) => name).join(", ") || "stored in the model",
    format: null,
    outputs: outcome?.ok ? outcome.outputs : null,
    failure: outcome?.ok === false ? outcome.diagnostics : [],
  };
  return [reference, ...planned, ...(outcome || observedFiles.length > 0 ? [observed] : [])];
}

/** The column that is furthest past its limit, or nearest to it. */
export function worstColumn(views: readonly ColumnView[]): ColumnView | undefined {
  const badness = ({ comparison }: ColumnView) =>
    comparison ? comparison.relativeError / Math.max(comparison.limit, Number.MIN_VALUE) : -1;
  return views
    .filter(({ kind }) => kind === "plan")
    .reduce<ColumnView | undefined>(
      (worst, view) => (!worst || badness(view) > badness(worst) ? view : worst),
      undefined,
    );
}
