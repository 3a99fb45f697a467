// A comparison that is long enough is shared among threads, each with an engine of its own.
import { once } from "node:events";
import os from "node:os";
import { Worker } from "node:worker_threads";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Comparison, Engine, Outcome, StudyOptions } from "../../wasm/api/types.ts";
import { bytesPerEngine } from "../../workspace/wording/memory.ts";
import { areAddressesCapped, bytesForEngines } from "../call/memory.ts";
import type { Subject } from "../call/subject.ts";
import type { ProgressBar } from "../report/progress.ts";
import { type Board, FINDINGS, type Part, type Settings, takeShare } from "./share.ts";

/** Of one plan's run. Below this, a thread would take longer to start than it saves. */
const LEAST_SECONDS = 0.1;
/** For all the threads together. The first takes whatever it needs. */
const BUDGET_BYTES = 1.4e9;
const REDRAW_MILLISECONDS = 200;
/** The time of the reference's run, in those of a plan. */
const REFERENCE_WEIGHT = 2;

export interface Brief {
  readonly loadedFrom: Subject["loadedFrom"];
  readonly options: StudyOptions;
  readonly board: Board;
  readonly sharesReference: boolean;
}

export type Answer = { readonly parts: readonly Part[] } | { readonly usageError: string };

function threadCount(subject: Subject, options: StudyOptions, taskCount: number): number {
  const {
    model,
    files,
    loadedFrom: [, companions = []],
  } = subject;
  const cores = areAddressesCapped() ? 1 : Math.min(os.availableParallelism(), taskCount);
  const prepared = cores > 1 ? model.prepare(options) : null;
  if (!prepared?.ok || prepared.effort.seconds < LEAST_SECONDS) {
    return 1;
  }
  const { file = "", companions: others = [] } = options.referenceModel ?? {};
  const sizes = [...files, ...companions, ...others].map(({ bytes }) => bytes.length);
  const fileBytes = sizes.reduce((sum, size) => sum + size, file.length);
  const budget = Math.min(BUDGET_BYTES, bytesForEngines());
  const room = Math.floor(budget / bytesPerEngine(fileBytes, prepared.effort));
  return Math.max(1, Math.min(cores, room));
}

/** Into at most this many runs of about the same length. */
function split(plans: readonly string[], count: number): string[][] {
  const length = Math.ceil(plans.length / count);
  return Array.from({ length: Math.ceil(plans.length / length) }, (_, place) =>
    plans.slice(place * length, (place + 1) * length),
  );
}

/** All that is not of a plan is the same in every part. */
function joined(engine: Engine, parts: readonly Part[]): Outcome<Comparison> {
  const outcomes = parts.toSorted(([a], [b]) => a - b).map(([, outcome]) => outcome);
  const comparisons = outcomes.filter((outcome) => outcome.ok);
  const [first] = comparisons;
  const refusal = outcomes.find((outcome) => !outcome.ok);
  if (refusal || !first) {
    return refusal ?? { ok: false, diagnostics: [] };
  }
  const plans = comparisons.flatMap((comparison) => comparison.plans);
  const distances = comparisons
    .flatMap(({ observed }) => observed?.distances ?? [])
    .map((distance, place) => ({ distance, relativeError: plans[place]?.relativeError ?? 0 }));
  return {
    ...first,
    passed: comparisons.every(({ passed }) => passed),
    plans,
    observed: first.observed && { ...first.observed, ...engine.matchObserved(distances) },
  };
}

async function partsOf(helper: Worker): Promise<readonly Part[]> {
  const [answer] = (await once(helper, "message")) as [Answer];
  if ("usageError" in answer) {
    throw new ArgumentError(answer.usageError);
  }
  return answer.parts;
}

function drawProgress(bar: ProgressBar, { done }: Board, ofReference: number | null): void {
  const sum = (shares: readonly number[]) => shares.reduce((all, share) => all + share, 0);
  const tasks = [...done];
  if (tasks.some((share) => share < FINDINGS)) {
    const weight = ofReference === null ? 0 : REFERENCE_WEIGHT;
    const ran = sum(tasks.map((share) => Math.min(share, 1))) + weight * (ofReference ?? 0);
    bar.draw(ran / (tasks.length + weight), "running");
  } else {
    bar.draw(sum(tasks) / tasks.length - FINDINGS, "finding causes and warnings");
  }
}

/** The result is the same, to the bit, for any number of threads. */
export async function compareInThreads(
  subject: Subject,
  options: StudyOptions,
  plans: readonly string[],
  settings: Settings,
  bar: ProgressBar,
): Promise<Outcome<Comparison>> {
  // To measure nodes, a thread needs the reference beside it, so it takes all its plans at once.
  const measures = settings.measureNodes !== false;
  const count = threadCount(subject, options, plans.length + (measures ? 0 : 1));
  const sharesReference = count > 1 && !measures;
  const tasks = split(plans, sharesReference ? plans.length : count);
  const board = {
    tasks,
    settings,
    next: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
    done: new Float64Array(new SharedArrayBuffer(tasks.length * Float64Array.BYTES_PER_ELEMENT)),
  };
  const { model, loadedFrom } = subject;
  const workerData: Brief = { loadedFrom, options, board, sharesReference };
  const helpers = Array.from(
    { length: count - 1 },
    () => new Worker(new URL("./helper.js", import.meta.url), { workerData }),
  );
  let ofReference = sharesReference ? 0 : null;
  const draw = () => drawProgress(bar, board, ofReference);
  const timer = setInterval(draw, REDRAW_MILLISECONDS);

  async function lead(): Promise<Part[]> {
    const study = model.study(options);
    if (!sharesReference) {
      return takeShare(study, board, null, draw);
    }
    const reference = study.runReference({
      onProgress({ done }) {
        ofReference = done;
        draw();
      },
    });
    for (const helper of helpers) {
      helper.postMessage(reference);
    }
    return takeShare(study, board, { peek: () => reference, wait: async () => reference }, draw);
  }

  try {
    return joined(subject.engine, (await Promise.all([...helpers.map(partsOf), lead()])).flat());
  } finally {
    clearInterval(timer);
    bar.clear();
    await Promise.all(helpers.map((helper) => helper.terminate()));
  }
}
