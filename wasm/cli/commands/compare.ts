import { remarksOnAnalysis } from "../../wording/inputs.ts";
import type { Answer } from "../answer.ts";
import { type ComparisonFlags, describeComparison } from "../report/comparison.ts";
import { progressBar } from "../report/progress.ts";
import { inSnakeCase } from "../report/snake-case.ts";
import { accepted, type InputFlags, openSubject, readInput, readPlan } from "../subject.ts";

interface CompareCommandOptions extends InputFlags, ComparisonFlags {
  readonly seed: number;
  readonly plan?: readonly string[];
  readonly keep?: readonly string[];
  readonly reference: string;
  readonly maxError?: number;
  readonly observed?: readonly string[];
  readonly labels?: string;
}

export async function compare(path: string, options: CompareCommandOptions): Promise<Answer> {
  const { plan, keep, maxError, labels, ...flags } = options;
  const inputs = [...(options.inputs ?? []), ...(labels ? [`labels=${labels}`] : [])];
  const observed = options.observed?.map(readInput) ?? [];
  const plans = plan?.map(readPlan);
  const opened = await openSubject(path, { ...flags, inputs, plan: options.reference });
  const subject = { ...opened, files: [...opened.files, ...observed] };
  const { model, given, plan: reference } = subject;

  const bar = progressBar(process.stderr);
  const outcome = model.compare({
    ...given,
    plans,
    keep,
    reference,
    maxError,
    observed,
    onProgress: ({ plan: place, done }) =>
      bar.draw(done, place === null ? "running" : `finding the cause in plan ${place + 1}`),
  });
  bar.clear();
  const comparison = accepted(outcome, subject);
  const { diagnostics: _, ...results } = comparison;
  return {
    ok: maxError === undefined || comparison.plans.every(({ withinLimit }) => withinLimit),
    about: { files: subject.files, diagnostics: remarksOnAnalysis(model.diagnostics, comparison) },
    json: () => inSnakeCase({ ...results, outputNames: model.outputNames }),
    text: () => describeComparison(opened, comparison, options),
  };
}
