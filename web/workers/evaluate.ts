// Which worker does what, and in which order. Every column gets its verdict first. Causes follow,
// and then the nodes of the columns that somebody looks at.
import { proxy } from "comlink";
import type { Comparison, Outcome, TaskMeasures } from "../../wasm/api/types.ts";
import { isAtFault } from "../../workspace/wording/verdicts.ts";
import { type Column, columnOf, REFERENCE_PLAN } from "../state/columns.ts";
import type { HeldFile } from "../state/workbench.ts";
import type { Connection } from "./connection.ts";
import {
  type Activity,
  canRun,
  type Depth,
  type Evaluation,
  lacksNodes,
  referenceOf,
  type Stage,
  withColumn,
} from "./evaluation.ts";
import { crashRefusal } from "./failures.ts";
import { bytesPerWorker, share } from "./lanes.ts";
import { type Run, runOf } from "./runs.ts";
import type { ComparisonRequest, Service } from "./service.ts";
import { isSameModel, isSameSubject, type Subject } from "./session.ts";
import { Tally } from "./tally.ts";

/** Work that is expected to take longer than this waits for the user's word. */
const PATIENCE_SECONDS = 120;
// These two are of one plan's run, and measuring its nodes takes about five times as long.
/** Up to this, nodes are measured along with the verdict, since a second call would be no gain. */
const INSTANT_SECONDS = 0.005;
/** Up to this, the nodes of every column are measured unasked. */
const BRIEF_SECONDS = 0.3;
/** The time of the reference's run, in those of a plan. */
const REFERENCE_WEIGHT = 2;
/** The time of the search for a cause, in those of measuring its column. */
const CAUSE_WEIGHT = 6;
/** The values are drawn before nodes take the processor, and have the page drawn again. */
const DRAWING_MILLISECONDS = 100;

const VERDICT: Depth = { measureNodes: false, findCauses: false };
const NODES: Depth = { measureNodes: true, findCauses: false };
const CAUSE: Depth = { measureNodes: true, findCauses: true };

type Runner = Connection<Service>;
type Listener = (done: number) => void;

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
  readonly measures?: TaskMeasures;
  readonly observed: readonly HeldFile[];
  readonly seeksCauses: boolean;
  /** The keys of the runs whose nodes somebody wants to see. */
  readonly watched: readonly string[];
  readonly mayTakeLong: boolean;
  /** Spares the work that an earlier job did on the same model. */
  readonly earlier: Evaluation | null;
  /** From 0 to 1, within the current stage. */
  readonly onProgress: Listener;
  /** Is told whenever something begins or ends. */
  readonly onStep: (evaluation: Evaluation) => void;
}

/** What is known before any column runs. */
async function begin(runner: Runner, job: Job, signal: AbortSignal) {
  const { subject, limit, measures, earlier } = job;
  const known = earlier && isSameSubject(earlier.subject, subject) ? earlier : null;
  const report = known?.report ?? (await runner.call((core) => core.check(subject), signal));
  const columns = canRun(report) ? (job.columns ?? report.defaultPlans.map(columnOf)) : [];
  const runs = columns.map((column) => runOf(subject, column));
  const areMeasuresSame = earlier?.measures === measures;
  // A key holds the run's parameters, so a column that overrides a slider outlasts its move.
  const mayReuse =
    earlier?.limit === limit && areMeasuresSame && isSameModel(earlier.subject, subject);
  const reusable = [...(mayReuse ? earlier.columns : [])].filter(
    ([key, result]) => result.ok && runs.some((run) => run.key === key),
  );
  const evaluation: Evaluation = {
    subject,
    limit,
    measures,
    report,
    reference: (areMeasuresSame && known?.reference) || null,
    referenceRun: known?.referenceRun ?? null,
    columns: new Map(reusable),
    holdsOutputs: known?.holdsOutputs ?? false,
    observed: null,
    activity: { stage: "finished" },
  };
  return { runs, evaluation };
}

/** As many runners as the budget holds. The others give back their memory. */
function lanesFor({ runners, budgetBytes }: Workers, { subject, report }: Evaluation): Runner[] {
  const count = Math.max(1, Math.floor(budgetBytes / bytesPerWorker(subject, report)));
  for (const spare of runners.slice(count)) {
    spare.release();
  }
  return runners.slice(0, count);
}

class Evaluator {
  evaluation: Evaluation;
  readonly #lanes: readonly Runner[];
  readonly #job: Job;
  readonly #signal: AbortSignal;
  /** Those that hold the reference's run, which may be large, and need not be sent it again. */
  readonly #informed = new Set<Runner>();

  constructor(evaluation: Evaluation, lanes: readonly Runner[], job: Job, signal: AbortSignal) {
    this.evaluation = evaluation;
    this.#lanes = lanes;
    this.#job = job;
    this.#signal = signal;
  }

  announce(activity: Activity): void {
    this.#job.onStep({ ...this.evaluation, activity });
  }

  async #call<Result>(
    runner: Runner,
    work: (core: Service, listener: Listener) => Promise<Outcome<Result>>,
    onProgress: Listener,
  ): Promise<Outcome<Result>> {
    const listener = proxy((done: number) => onProgress(done));
    try {
      return await runner.call((core) => work(core, listener), this.#signal);
    } catch (error) {
      this.#signal.throwIfAborted();
      this.#informed.delete(runner);
      return crashRefusal(error);
    }
  }

  compare(
    runner: Runner,
    subject: Subject,
    change: Partial<ComparisonRequest>,
    onProgress = this.#job.onProgress,
  ): Promise<Outcome<Comparison>> {
    const known = subject === this.#job.subject ? this.evaluation.referenceRun : null;
    const referenceRun = this.#informed.has(runner) ? null : known;
    // A worker holds one subject at a time.
    this.#informed[known ? "add" : "delete"](runner);
    const { limit, measures } = this.#job;
    const request = {
      ...VERDICT,
      plans: [],
      limit,
      measures,
      observed: [],
      referenceRun,
      ...change,
    };
    const work = (core: Service, listener: Listener) => core.compare(subject, request, listener);
    return this.#call(runner, work, onProgress);
  }

  #tally(stage: Stage, weight: number): Tally {
    return new Tally(weight, this.#job.onProgress, (keys) => this.announce({ stage, keys }));
  }

  async #enter(runner: Runner, run: Run, depth: Depth, onProgress: Listener): Promise<void> {
    const request = { ...depth, plans: [run.plan] };
    const outcome = await this.compare(runner, run.subject, request, onProgress);
    this.evaluation = withColumn(this.evaluation, run, outcome, depth);
  }

  /** One call for each run. */
  runAll(stage: Stage, runs: readonly Run[], depth: Depth): Promise<void> {
    const tally = this.#tally(stage, runs.length);
    return share(this.#lanes, runs, (run, runner) =>
      tally.count(run.key, 1, (onProgress) => this.#enter(runner, run, depth, onProgress)),
    );
  }

  /** A column's nodes are on show while its cause is sought, by the worker that has them. */
  seekCauses(runs: readonly Run[]): Promise<void> {
    const unmeasured = runs.filter(({ key }) => lacksNodes(this.evaluation, key));
    const tally = this.#tally("cause", runs.length * CAUSE_WEIGHT + unmeasured.length);
    return share(this.#lanes, runs, async (run, runner) => {
      if (unmeasured.includes(run)) {
        await tally.count(run.key, 1, (tell) => this.#enter(runner, run, NODES, tell));
      }
      await tally.count(run.key, CAUSE_WEIGHT, (tell) => this.#enter(runner, run, CAUSE, tell));
    });
  }

  /** The first lane runs the reference, while the others run plans that are judged once it has. */
  async runWithReference(runs: readonly Run[]): Promise<void> {
    const { subject } = this.#job;
    const tally = this.#tally("run", runs.length + REFERENCE_WEIGHT);
    let reference: Promise<void> | undefined;
    const judgements: Promise<unknown>[] = [];

    const runReference = async (runner: Runner, onProgress: Listener) => {
      const work = (core: Service, listener: Listener) => core.runReference(subject, listener);
      const outcome = await this.#call(runner, work, onProgress);
      // If it fails, each column meets the fault again, and shows it.
      this.evaluation = { ...this.evaluation, referenceRun: outcome.ok ? outcome : null };
      this.#informed.add(runner);
      reference = undefined;
    };
    const runAhead = (runner: Runner, run: Run, judgeable: Promise<void>) => {
      const work = (core: Service, listener: Listener) => core.runPlan(subject, run.plan, listener);
      return new Promise<unknown>((free, fail) => {
        const judged = tally.count(run.key, 1, async (onProgress) => {
          free(await this.#call(runner, work, onProgress));
          await judgeable;
          await this.#enter(runner, run, VERDICT, () => {});
        });
        judgements.push(judged.catch(fail));
      });
    };

    await share(this.#lanes, [null, ...runs], async (run, runner) => {
      if (!run) {
        reference = tally.count(REFERENCE_PLAN, REFERENCE_WEIGHT, (tell) =>
          runReference(runner, tell),
        );
        await reference;
      } else if (reference && !run.hasOwnReference) {
        await runAhead(runner, run, reference);
      } else {
        await tally.count(run.key, 1, (tell) => this.#enter(runner, run, VERDICT, tell));
      }
    });
    await Promise.all(judgements);
    this.#signal.throwIfAborted();
  }

  async compareObserved(runner: Runner, runs: readonly Run[]): Promise<void> {
    const { subject, observed } = this.#job;
    this.announce({ stage: "observed" });
    const plans = runs.map(({ plan }) => plan);
    const outcome = await this.compare(runner, subject, { plans, observed });
    const found = outcome.ok
      ? outcome.observed && { ok: true as const, ...outcome.observed }
      : outcome;
    this.evaluation = { ...this.evaluation, observed: found };
  }

  lacksCause({ key }: Run): boolean {
    const result = this.evaluation.columns.get(key);
    if (!result?.ok || result.depth.findCauses) {
      return false;
    }
    // A verdict says what has changed, but only the search says whose rounding changed it.
    return result.verdict === "diverged" || (isAtFault(result) && !result.cause);
  }

  /** A warning of an overflow needs the nodes too. */
  isWanted({ key }: Run): boolean {
    const result = this.evaluation.columns.get(key);
    return this.#job.watched.includes(key) || (result?.ok === true && result.mayOverflow === true);
  }
}

/** Rejects once `signal` is aborted. */
export async function evaluate(
  workers: Workers,
  job: Job,
  signal: AbortSignal,
): Promise<Evaluation> {
  const [first] = workers.runners;
  const { runs, evaluation: start } = await begin(first, job, signal);
  const { prepared } = start.report;
  const lanes = lanesFor(workers, start);
  if (!prepared) {
    return start;
  }
  const distinct = [...new Map(runs.map((run) => [run.key, run])).values()];
  const waiting = distinct.filter(({ key }) => !start.columns.has(key));
  const runSeconds = prepared.effort.seconds;
  const weight = waiting.length + (start.reference ? 0 : REFERENCE_WEIGHT);
  const seconds = Math.ceil(weight / lanes.length) * runSeconds;
  if (seconds > PATIENCE_SECONDS && !job.mayTakeLong) {
    return { ...start, activity: { stage: "asking", seconds } };
  }

  const evaluator = new Evaluator(start, lanes, job, signal);
  const isInstant = runSeconds <= INSTANT_SECONDS;
  if (isInstant || start.referenceRun || waiting.length === 0) {
    await evaluator.runAll("run", waiting, isInstant ? NODES : VERDICT);
  } else {
    await evaluator.runWithReference(waiting);
  }
  if (!evaluator.evaluation.reference && waiting.every((run) => run.hasOwnReference)) {
    // The reference is reported beside a column, so with no such column it needs a call of its own.
    evaluator.announce({ stage: "run", keys: [REFERENCE_PLAN] });
    const outcome = await evaluator.compare(first, job.subject, {});
    const reference = outcome.ok ? referenceOf(outcome) : null;
    evaluator.evaluation = { ...evaluator.evaluation, reference };
  }
  if (job.observed.length > 0 || evaluator.evaluation.holdsOutputs) {
    await evaluator.compareObserved(first, runs);
  }
  const unexplained = distinct.filter((run) => job.seeksCauses && evaluator.lacksCause(run));
  await evaluator.seekCauses(unexplained);
  const unmeasured = distinct
    .filter(({ key }) => lacksNodes(evaluator.evaluation, key))
    .filter((run) => runSeconds <= BRIEF_SECONDS || evaluator.isWanted(run));
  if (unmeasured.length > 0) {
    evaluator.announce({ stage: "nodes", keys: [] });
    await new Promise((resolve) => setTimeout(resolve, DRAWING_MILLISECONDS));
    signal.throwIfAborted();
  }
  await evaluator.runAll("nodes", unmeasured, NODES);
  return evaluator.evaluation;
}
