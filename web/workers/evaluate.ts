import { proxy } from "comlink";
import type {
  Comparison,
  Diagnostic,
  ObservedComparison,
  Outcome,
  PlanComparison,
} from "../../wasm/api/types.ts";
import { isAtFault } from "../../workspace/wording/verdicts.ts";
import { type Column, columnOf, REFERENCE_PLAN } from "../state/columns.ts";
import type { HeldFile } from "../state/workbench.ts";
import type { Connection } from "./connection.ts";
import { crashRefusal } from "./failures.ts";
import { bytesPerWorker, share } from "./lanes.ts";
import { type Run, runOf } from "./runs.ts";
import type { ComparisonRequest, Service } from "./service.ts";
import { isSameModel, isSameSubject, type Report, type Subject } from "./session.ts";

/** Work that is expected to take longer than this waits for the user's word. */
const PATIENCE_SECONDS = 120;

const REMARKS = ["narrow-weights", "reference-not-finite", "unused-data"];

/** With what a comparison says of it and of the inputs, beyond what the report does. */
type Reference = Comparison["reference"] & { readonly remarks: readonly Diagnostic[] };
type Runner = Connection<Service>;

export type ColumnResult = Outcome<
  PlanComparison & { readonly reference: Reference; readonly isCauseSought: boolean }
>;

export type Activity =
  /** The keys of the runs that are under way. */
  | { readonly stage: "run" | "cause"; readonly keys: readonly string[] }
  | { readonly stage: "observed" | "finished" }
  | { readonly stage: "asking"; readonly seconds: number };

/** What is known so far about a subject. */
export interface Evaluation {
  readonly subject: Subject;
  readonly limit: number | null;
  readonly report: Report;
  readonly reference: Reference | null;
  /** By the key of the run. A column that has not finished is absent. */
  readonly columns: ReadonlyMap<string, ColumnResult>;
  /** Whether the model holds outputs of its own to compare with. */
  readonly holdsOutputs: boolean;
  readonly observed: Outcome<ObservedComparison> | null;
  readonly activity: Activity;
}

export interface Workers {
  readonly runners: readonly [Runner, ...Runner[]];
  /** For all of them together. The first runs whatever it needs. */
  readonly budgetBytes: number;
}

export interface Job {
  readonly subject: Subject;
  /** Null stands for the model's defaults. */
  readonly columns: readonly Column[] | null;
  readonly limit: number | null;
  readonly observed: readonly HeldFile[];
  readonly seeksCauses: boolean;
  readonly mayTakeLong: boolean;
  /** Spares the work that an earlier job did on the same model. */
  readonly earlier: Evaluation | null;
  /** From 0 to 1, within the current stage. */
  readonly onProgress: (done: number) => void;
  /** Is told whenever something begins or ends. */
  readonly onStep: (evaluation: Evaluation) => void;
}

export function canRun(report: Report): boolean {
  return report.prepared !== null;
}

/** What is known before any column runs. */
async function begin(runner: Runner, job: Job, signal: AbortSignal) {
  const { subject, limit, earlier } = job;
  const known = earlier && isSameSubject(earlier.subject, subject) ? earlier : null;
  const report = known?.report ?? (await runner.call((core) => core.check(subject), signal));
  const columns = canRun(report) ? (job.columns ?? report.defaultPlans.map(columnOf)) : [];
  const runs = columns.map((column) => runOf(subject, column));
  // A key holds the run's parameters, so a column that overrides a slider outlasts its move.
  const mayReuse = earlier?.limit === limit && isSameModel(earlier.subject, subject);
  const reusable = [...(mayReuse ? earlier.columns : [])].filter(
    ([key, result]) => result.ok && runs.some((run) => run.key === key),
  );
  const evaluation: Evaluation = {
    subject,
    limit,
    report,
    reference: known?.reference ?? null,
    columns: new Map(reusable),
    holdsOutputs: known?.holdsOutputs ?? false,
    observed: null,
    activity: { stage: "finished" },
  };
  return { runs, evaluation };
}

function referenceOf({ reference, diagnostics }: Comparison): Reference {
  return { ...reference, remarks: diagnostics.filter(({ code }) => REMARKS.includes(code)) };
}

function withColumn(
  evaluation: Evaluation,
  { key, hasOwnReference }: Run,
  outcome: Outcome<Comparison>,
  isCauseSought: boolean,
): Evaluation {
  const columns = new Map(evaluation.columns);
  const earlier = columns.get(key);
  if (!outcome.ok) {
    // A search that fails leaves the verdict standing.
    const { diagnostics } = outcome;
    const result = earlier?.ok
      ? { ...earlier, isCauseSought, warnings: [...diagnostics, ...earlier.warnings] }
      : outcome;
    return { ...evaluation, columns: columns.set(key, result) };
  }
  const own = referenceOf(outcome);
  const shared = evaluation.reference ?? (hasOwnReference ? null : own);
  const reference = (!hasOwnReference && shared) || own;
  for (const comparison of outcome.plans) {
    columns.set(key, { ok: true, ...comparison, reference, isCauseSought });
  }
  return { ...evaluation, columns, reference: shared, holdsOutputs: outcome.observed !== null };
}

function lacksCause(result: ColumnResult | undefined): boolean {
  return result?.ok === true && isAtFault(result) && !result.cause && !result.isCauseSought;
}

/** As many runners as the budget holds. The others give back their memory. */
function lanesFor({ runners, budgetBytes }: Workers, { subject, report }: Evaluation): Runner[] {
  const count = Math.max(1, Math.floor(budgetBytes / bytesPerWorker(subject, report)));
  for (const spare of runners.slice(count)) {
    spare.release();
  }
  return runners.slice(0, count);
}

/**
 * Rejects once `signal` is aborted. Every column gets its verdict before any gets its cause, which
 * takes far longer.
 */
export async function evaluate(
  workers: Workers,
  job: Job,
  signal: AbortSignal,
): Promise<Evaluation> {
  const { subject, limit, observed } = job;
  const [first] = workers.runners;
  let { runs, evaluation } = await begin(first, job, signal);
  const lanes = lanesFor(workers, evaluation);
  const distinct = [...new Map(runs.map((run) => [run.key, run])).values()];
  const announce = (activity: Activity) => job.onStep({ ...evaluation, activity });

  async function compare(
    runner: Runner,
    compared: Subject,
    change: Partial<ComparisonRequest>,
    onProgress = job.onProgress,
  ): Promise<Outcome<Comparison>> {
    const request = { plans: [], limit, findCauses: false, observed: [], ...change };
    const listener = proxy((done: number) => onProgress(done));
    try {
      return await runner.call((core) => core.compare(compared, request, listener), signal);
    } catch (error) {
      signal.throwIfAborted();
      return crashRefusal(error);
    }
  }

  function runAll(stage: "run" | "cause", wanted: readonly Run[]): Promise<void> {
    const findCauses = stage === "cause";
    const underWay = new Set<string>();
    const shares = new Map<string, number>();
    return share(lanes, wanted, async (run, runner) => {
      function advance(done: number) {
        const all = [...shares.set(run.key, done).values()];
        job.onProgress(all.reduce((sum, part) => sum + part) / wanted.length);
      }
      announce({ stage, keys: [...underWay.add(run.key)] });
      const request = { plans: [run.plan], findCauses };
      const outcome = await compare(runner, run.subject, request, advance);
      evaluation = withColumn(evaluation, run, outcome, findCauses);
      advance(1);
      underWay.delete(run.key);
      if (underWay.size > 0) {
        announce({ stage, keys: [...underWay] });
      }
    });
  }

  const { prepared } = evaluation.report;
  const waiting = distinct.filter(({ key }) => !evaluation.columns.has(key));
  const rounds = Math.ceil(waiting.length / lanes.length);
  const seconds = rounds * (prepared?.effort.seconds ?? 0);
  if (seconds > PATIENCE_SECONDS && !job.mayTakeLong) {
    return { ...evaluation, activity: { stage: "asking", seconds } };
  }

  await runAll("run", waiting);
  if (prepared && !evaluation.reference && waiting.every((run) => run.hasOwnReference)) {
    // The reference runs beside a column, so with no such column it needs a run of its own.
    announce({ stage: "run", keys: [REFERENCE_PLAN] });
    const outcome = await compare(first, subject, { plans: [REFERENCE_PLAN] });
    evaluation = { ...evaluation, reference: outcome.ok ? referenceOf(outcome) : null };
  }
  if (prepared && (observed.length > 0 || evaluation.holdsOutputs)) {
    announce({ stage: "observed" });
    const plans = runs.map(({ plan }) => plan);
    const outcome = await compare(first, subject, { plans, observed });
    const found = outcome.ok
      ? outcome.observed && { ok: true as const, ...outcome.observed }
      : outcome;
    evaluation = { ...evaluation, observed: found };
  }
  if (job.seeksCauses) {
    const unexplained = distinct.filter(({ key }) => lacksCause(evaluation.columns.get(key)));
    await runAll("cause", unexplained);
  }
  return evaluation;
}
