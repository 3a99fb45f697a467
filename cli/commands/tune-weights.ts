import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { WeightTuneOptions, WeightTuning } from "../../wasm/api/types.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { describeProgress } from "../../workspace/wording/weight-formats.ts";
import { type Answer, Refused } from "../call/answer.ts";
import { requireWritable, writeFix } from "../call/fixed-files.ts";
import { unlessInterrupted } from "../call/interruption.ts";
import { type MeasureFlags, measuresOf } from "../call/measures.ts";
import { readReference } from "../call/reference.ts";
import { accepted, openSubjectToRun, type Subject, type SubjectOptions } from "../call/subject.ts";
import { describePlan } from "../report/plans.ts";
import { progressBar } from "../report/progress.ts";
import { describeInputLines } from "../report/run.ts";
import { inSnakeCase } from "../report/snake-case.ts";
import { describeWeightTuning } from "../report/weight-formats.ts";

export interface TuneCommandOptions extends SubjectOptions, MeasureFlags {
  readonly seed: number;
  readonly reference: string;
  readonly budget?: number;
  readonly weights?: readonly string[];
  readonly maxSize?: number;
  readonly output?: string;
}

/** After Ctrl-C, the best answer so far is tried on all the samples, by what `reopen` gives. */
async function search(
  subject: Subject,
  request: Omit<WeightTuneOptions, "onProgress">,
  reopen: () => Promise<Subject>,
): Promise<WeightTuning> {
  const bar = progressBar(process.stderr);
  let latest: WeightTuning | undefined;
  function onProgress(soFar: WeightTuning) {
    latest = soFar;
    bar.draw(soFar.trials / soFar.expectedTrials, `${describeProgress(soFar)} Ctrl-C ends it`);
  }
  bar.draw(0, "running the reference");
  const outcome = unlessInterrupted(() => subject.model.tuneWeights({ ...request, onProgress }));
  bar.clear();
  if (outcome) {
    return accepted(outcome, subject);
  }
  if (!latest) {
    const message = "the search was interrupted before its first run";
    throw new Refused(subject.files, [plainError("interrupted", message)]);
  }
  if (latest.plan === null || latest.limit === null || latest.heldBackSamples === 0) {
    return latest;
  }
  const { model } = await reopen();
  const verdictOnly = { plans: [latest.plan], findCauses: false, measureNodes: false };
  const { plans } = accepted(model.compare({ ...request, ...verdictOnly }), subject);
  return plans.every(({ withinLimit }) => withinLimit)
    ? latest
    : { ...latest, result: "unfinished", best: null, plan: null, weightBytes: null };
}

const planOf = (format: string) => `declared,compute=float32,weights=${format},products=weighted`;

export async function tuneWeights(path: string, options: TuneCommandOptions): Promise<Answer> {
  const { weights: formats, maxSize: maxBytes, budget, output } = options;
  if (formats === undefined) {
    throw new ArgumentError("--max-size needs --weights, such as --weights int4,int8,float16");
  }
  const open = () => openSubjectToRun(path, options);
  const subject = await open();
  const { engine, files, model, given, plan } = subject;
  const reference = readReference(engine, options.reference).options;
  const limits = { ...measuresOf(options), maxBytes, budget };
  const request = { ...given, ...reference, ...limits, plan, formats };
  if (output) {
    requireWritable(subject, output, [plan, ...formats.map(planOf)]);
  }
  const tuning = await search(subject, request, open);

  const written = tuning.plan && output ? await writeFix(tuning.plan, output, open) : undefined;
  const { diagnostics: _, passed, ...results } = tuning;
  const ok = written?.ok ?? passed;
  const remarks = [...model.analysisRemarks, ...tuning.diagnostics];
  return {
    ok,
    about: { files, diagnostics: [...(written?.diagnostics ?? []), ...remarks] },
    json: () => ({ ...inSnakeCase({ ...results, ok }), ...written?.json }),
    text: () => [
      `Plan:   ${describePlan(engine, plan)}`,
      ...describeInputLines(subject, tuning, options.seed),
      ...describeWeightTuning(tuning),
      ...(written?.lines ?? []),
    ],
  };
}
