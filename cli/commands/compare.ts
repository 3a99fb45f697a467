import type { StudyCompareOptions } from "../../wasm/api/types.ts";
import { BRIEF_MATCH_SECONDS } from "../../workspace/wording/devices.ts";
import type { Answer } from "../call/answer.ts";
import { readInput } from "../call/inputs.ts";
import { measuresOf } from "../call/measures.ts";
import { readReference } from "../call/reference.ts";
import {
  accepted,
  openSubject,
  type PlansOptions,
  readPlan,
  type Subject,
} from "../call/subject.ts";
import { type ComparisonFlags, describeComparison } from "../report/comparison.ts";
import { listMatches } from "../report/devices.ts";
import { describeNextTokens } from "../report/next-tokens.ts";
import { progressBar } from "../report/progress.ts";
import { inSnakeCase } from "../report/snake-case.ts";
import { compareInThreads } from "../threads/team.ts";

interface CompareCommandOptions extends PlansOptions, ComparisonFlags {
  readonly seed: number;
  readonly reference: string;
  readonly observed?: readonly string[];
  readonly causes: boolean;
  readonly matchSums?: boolean;
  readonly labels?: string;
  readonly json?: boolean;
}

/** It takes some tens of runs, so for a slow model it has to be asked for. */
function matchSums(subject: Subject, options: StudyCompareOptions, isAsked = false) {
  const { model, given } = subject;
  if (!isAsked && accepted(model.prepare(given), subject).effort.seconds > BRIEF_MATCH_SECONDS) {
    return null;
  }
  const bar = progressBar(process.stderr);
  const onProgress = ({ done }: { done: number }) => bar.draw(done, "trying devices and orders");
  try {
    const outcome = model.study(given).matchSums({ ...options, onProgress });
    const { message, matches, count, tried } = accepted(outcome, subject);
    return { message, matches, count, tried };
  } finally {
    bar.clear();
  }
}

export async function compare(path: string, options: CompareCommandOptions): Promise<Answer> {
  const { plan, keep, labels, ...flags } = options;
  const inputs = [...(options.inputs ?? []), ...(labels ? [`labels=${labels}`] : [])];
  const observed = options.observed?.map(readInput) ?? [];
  const plans = plan?.map(readPlan);
  const opened = await openSubject(path, { ...flags, inputs });
  const subject = { ...opened, files: [...opened.files, ...observed] };
  const { engine, model, given } = subject;
  const reference = readReference(engine, options.reference);

  const outcome = await compareInThreads(
    subject,
    { ...given, ...reference.options },
    plans ?? model.defaultPlans,
    {
      ...measuresOf(options),
      keep,
      observed,
      findCauses: options.causes,
      measureNodes: (options.json === true && options.causes) || (options.nodes ?? 0) > 0,
    },
    progressBar(process.stderr),
  );
  const comparison = accepted(outcome, subject);
  const { diagnostics: _, passed: ok, ...results } = comparison;
  const seeksMatch = observed.length > 0 || options.matchSums;
  const matches = seeksMatch
    ? matchSums(subject, { plans, keep, observed }, options.matchSums)
    : null;
  const nextTokens = options.json ? [] : await describeNextTokens(opened, comparison);
  return {
    ok,
    about: {
      files: subject.files,
      diagnostics: [...model.analysisRemarks, ...comparison.diagnostics],
    },
    json: () =>
      inSnakeCase({ ...results, ok, outputNames: model.outputNames, sumMatches: matches }),
    text: () => [
      ...describeComparison(opened, comparison, reference.name, options, nextTokens),
      ...(seeksMatch ? listMatches(opened.engine, matches) : []),
    ],
  };
}
