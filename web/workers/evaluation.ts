// What is known so far about a subject, and how the answer to a comparison adds to that.
import type {
  Comparison,
  Diagnostic,
  ObservedComparison,
  Outcome,
  PlanComparison,
  ReferenceRun,
  TaskMeasures,
} from "../../wasm/api/types.ts";
import type { Run } from "./runs.ts";
import type { ComparisonRequest } from "./service.ts";
import type { Report, Subject } from "./session.ts";

const REMARKS = ["narrow-weights", "reference-not-finite", "unused-data"];

/** With what a comparison says of it and of the inputs, beyond what the report does. */
type Reference = Comparison["reference"] & { readonly remarks: readonly Diagnostic[] };

/** How far beyond its verdict a column has been looked into. */
export type Depth = Pick<ComparisonRequest, "measureNodes" | "findCauses">;

export type ColumnResult = Outcome<
  PlanComparison & { readonly reference: Reference; readonly depth: Depth }
>;

export type Stage = "run" | "cause" | "nodes";

export type Activity =
  /** The keys of the runs that are under way. */
  | { readonly stage: Stage; readonly keys: readonly string[] }
  | { readonly stage: "observed" | "finished" }
  | { readonly stage: "asking"; readonly seconds: number };

export interface Evaluation {
  readonly subject: Subject;
  readonly limit: number | null;
  readonly measures?: TaskMeasures;
  readonly report: Report;
  readonly reference: Reference | null;
  /** For any worker that is to judge a plan. A model that is quick to run does without. */
  readonly referenceRun: ReferenceRun | null;
  /** By the key of the run. A column that has no verdict yet is absent. */
  readonly columns: ReadonlyMap<string, ColumnResult>;
  /** Whether the model holds outputs of its own to compare with. */
  readonly holdsOutputs: boolean;
  readonly observed: Outcome<ObservedComparison> | null;
  readonly activity: Activity;
}

export function canRun(report: Report): boolean {
  return report.prepared !== null;
}

export function lacksNodes({ columns }: Evaluation, key: string): boolean {
  const result = columns.get(key);
  return result?.ok === true && !result.depth.measureNodes;
}

export function referenceOf({ reference, diagnostics }: Comparison): Reference {
  return { ...reference, remarks: diagnostics.filter(({ code }) => REMARKS.includes(code)) };
}

export function withColumn(
  evaluation: Evaluation,
  { key, hasOwnReference }: Run,
  outcome: Outcome<Comparison>,
  depth: Depth,
): Evaluation {
  const columns = new Map(evaluation.columns);
  const earlier = columns.get(key);
  if (!outcome.ok) {
    // A search that fails leaves the verdict standing.
    const { diagnostics } = outcome;
    const result = earlier?.ok
      ? {
          ...earlier,
          depth,
          warnings: [...diagnostics, ...earlier.warnings],
          warningsBesideCause: [...diagnostics, ...earlier.warningsBesideCause],
        }
      : outcome;
    return { ...evaluation, columns: columns.set(key, result) };
  }
  const own = referenceOf(outcome);
  const shared = evaluation.reference ?? (hasOwnReference ? null : own);
  const reference = (!hasOwnReference && shared) || own;
  for (const comparison of outcome.plans) {
    columns.set(key, { ok: true, ...comparison, reference, depth });
  }
  return { ...evaluation, columns, reference: shared, holdsOutputs: outcome.observed !== null };
}
