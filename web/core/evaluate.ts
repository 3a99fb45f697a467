import { proxy } from "comlink";
import type { Comparison, ObservedComparison, PlanComparison } from "../../wasm/api/comparison.ts";
import type { Outcome } from "../../wasm/api/types.ts";
import { plainError } from "../../wasm/wording/model.ts";
import { REFERENCE_PLAN } from "../state/columns.ts";
import type { HeldFile } from "../state/workbench.ts";
import type { Connection } from "./connection.ts";
import { secondsPerColumn } from "./estimate.ts";
import type { ComparisonRequest, Service } from "./service.ts";
import { isSameSubject, type Report, type Subject } from "./session.ts";

/** Work that is expected to take longer than this waits for the user's word. */
const PATIENCE_SECONDS = 120;

export type ColumnResult = Outcome<PlanComparison & { readonly isCauseSought: boolean }>;

export type Activity =
  | { readonly stage: "run" | "cause"; readonly plan: string }
  | { readonly stage: "observed" | "finished" }
  | { readonly stage: "asking"; readonly seconds: number };

/** What is known so far about a subject. */
export interface Evaluation {
  readonly subject: Subject;
  readonly limit: number | null;
  readonly report: Report;
  readonly reference: Comparison["reference"] | null;
  /** By plan. A column that has not finished is absent. */
  readonly columns: ReadonlyMap<string, ColumnResult>;
  /** Whether the model holds outputs of its own to compare with. */
  readonly holdsOutputs: boolean;
  readonly observed: Outcome<ObservedComparison> | null;
  /** What comes next. */
  readonly activity: Activity;
}

export interface Job {
  readonly subject: Subject;
  /** Null stands for the model's defaults. */
  readonly plans: readonly string[] | null;
  readonly limit: number | null;
  readonly observed: readonly HeldFile[];
  readonly mayTakeLong: boolean;
  /** Spares the work that an earlier job did on the same subject. */
  readonly earlier: Evaluation | null;
  /** From 0 to 1, within the current activity. */
  readonly onProgress: (done: number) => void;
}

export function canRun(report: Report): boolean {
  return report.prepared !== null;
}

export function describeCrash(error: unknown): string {
  const reason = error instanceof Error ? error.message : String(error);
  return /memory|alloc/i.test(reason)
    ? "The core ran out of memory, and has been restarted. Try a smaller batch."
    : `The core stopped, and has been restarted: ${reason}`;
}

/** What is known before any column runs. */
async function begin(runner: Connection<Service>, job: Job, signal: AbortSignal) {
  const { subject, limit, earlier } = job;
  const known = earlier && isSameSubject(earlier.subject, subject) ? earlier : null;
  const report = known?.report ?? (await runner.call((core) => core.check(subject), signal));
  const plans = canRun(report) ? (job.plans ?? report.defaultPlans) : [];
  const reusable = known?.limit === limit ? [...known.columns] : [];
  const evaluation: Evaluation = {
    subject,
    limit,
    report,
    reference: known?.reference ?? null,
    columns: new Map(reusable.filter(([plan, result]) => result.ok && plans.includes(plan))),
    holdsOutputs: known?.holdsOutputs ?? false,
    observed: null,
    activity: { stage: "finished" },
  };
  return { plans, evaluation };
}

function withColumn(
  evaluation: Evaluation,
  plan: string,
  outcome: Outcome<Comparison>,
  isCauseSought: boolean,
): Evaluation {
  const columns = new Map(evaluation.columns);
  const earlier = columns.get(plan);
  if (!outcome.ok) {
    // A search that fails leaves the verdict standing.
    const { diagnostics } = outcome;
    const result = earlier?.ok
      ? { ...earlier, isCauseSought, warnings: [...diagnostics, ...earlier.warnings] }
      : outcome;
    return { ...evaluation, columns: columns.set(plan, result) };
  }
  for (const comparison of outcome.plans) {
    columns.set(plan, { ok: true, ...comparison, isCauseSought });
  }
  const reference = evaluation.reference ?? outcome.reference;
  return { ...evaluation, columns, reference, holdsOutputs: outcome.observed !== null };
}

/**
 * Yields before each step and at the end, and rejects once `signal` is aborted. Every column gets
 * its verdict before any gets its cause, which takes far longer.
 */
export async function* evaluate(
  runner: Connection<Service>,
  job: Job,
  signal: AbortSignal,
): AsyncGenerator<Evaluation> {
  const { subject, limit, observed } = job;
  let { plans, evaluation } = await begin(runner, job, signal);

  async function compare(change: Partial<ComparisonRequest>): Promise<Outcome<Comparison>> {
    const request = { plans, limit, findCauses: false, observed: [], ...change };
    const listener = proxy((done: number) => job.onProgress(done));
    try {
      return await runner.call((core) => core.compare(subject, request, listener), signal);
    } catch (error) {
      signal.throwIfAborted();
      return { ok: false, diagnostics: [plainError("crash", describeCrash(error))] };
    }
  }

  const { nodes, prepared } = evaluation.report;
  const waiting = plans.filter((plan) => !evaluation.columns.has(plan));
  const seconds = waiting.length * secondsPerColumn(nodes, prepared?.samples ?? 0);
  if (seconds > PATIENCE_SECONDS && !job.mayTakeLong) {
    yield { ...evaluation, activity: { stage: "asking", seconds } };
    return;
  }

  for (const plan of waiting) {
    yield { ...evaluation, activity: { stage: "run", plan } };
    evaluation = withColumn(evaluation, plan, await compare({ plans: [plan] }), false);
  }
  if (prepared && plans.length === 0 && !evaluation.reference) {
    // The reference runs beside each column, so with none it needs a run of its own.
    yield { ...evaluation, activity: { stage: "run", plan: REFERENCE_PLAN } };
    const outcome = await compare({ plans: [REFERENCE_PLAN] });
    evaluation = { ...evaluation, reference: outcome.ok ? outcome.reference : null };
  }
  if (prepared && (observed.length > 0 || evaluation.holdsOutputs)) {
    yield { ...evaluation, activity: { stage: "observed" } };
    const outcome = await compare({ observed });
    const found = outcome.ok
      ? outcome.observed && { ok: true as const, ...outcome.observed }
      : outcome;
    evaluation = { ...evaluation, observed: found };
  }
  for (const plan of plans) {
    const result = evaluation.columns.get(plan);
    if (result?.ok && !result.withinLimit && !result.cause && !result.isCauseSought) {
      yield { ...evaluation, activity: { stage: "cause", plan } };
      const outcome = await compare({ plans: [plan], findCauses: true });
      evaluation = withColumn(evaluation, plan, outcome, true);
    }
  }
  yield evaluation;
}
