import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Outcome, Sensitivity } from "../../wasm/api/types.ts";
import type { MeasureName } from "../../workspace/wording/measures.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { timeLeft } from "../../workspace/wording/time-left.ts";
import { type Answer, Refused } from "../call/answer.ts";
import { unlessInterrupted } from "../call/interruption.ts";
import { type MeasureFlags, measuresOf } from "../call/measures.ts";
import { readReference } from "../call/reference.ts";
import { accepted, openSubject, type SubjectOptions } from "../call/subject.ts";
import { describePlan } from "../report/plans.ts";
import { progressBar } from "../report/progress.ts";
import { describeInputLines } from "../report/run.ts";
import { describeRanking } from "../report/sensitivity.ts";
import { inSnakeCase } from "../report/snake-case.ts";

interface SensitivityCommandOptions extends SubjectOptions, MeasureFlags {
  readonly seed: number;
  readonly reference: string;
  readonly by?: MeasureName;
  readonly labels?: string;
  readonly depth?: number;
  readonly top: number;
}

/** After Ctrl-C, the answer is the ranking so far, if there is one. */
function withProgress(
  rank: (onProgress: (soFar: Sensitivity) => void) => Outcome<Sensitivity>,
): Outcome<Sensitivity> | undefined {
  const bar = progressBar(process.stderr);
  let latest: Sensitivity | undefined;
  let startedAt: number | undefined;
  function onProgress(soFar: Sensitivity) {
    latest = soFar;
    startedAt ??= performance.now();
    const { layers, layerCount } = soFar;
    const done = layers.length / layerCount;
    const left = timeLeft(done, (performance.now() - startedAt) / 1000);
    bar.draw(
      done,
      [`layer ${layers.length + 1} of ${layerCount}`, left].filter(Boolean).join(", "),
    );
  }
  bar.draw(0, "running the reference and the whole plan");
  try {
    return unlessInterrupted(() => rank(onProgress)) ?? (latest && { ok: true, ...latest });
  } finally {
    bar.clear();
  }
}

export async function sensitivity(
  path: string,
  options: SensitivityCommandOptions,
): Promise<Answer> {
  const { by, depth, labels } = options;
  if (options.plan === undefined) {
    throw new ArgumentError("sensitivity needs a --plan, such as declared,weights=int4");
  }
  const inputs = [...(options.inputs ?? []), ...(labels ? [`labels=${labels}`] : [])];
  const subject = await openSubject(path, { ...options, inputs });
  const { engine, files, model, given, plan } = subject;
  const reference = readReference(engine, options.reference);
  const request = { ...given, ...reference.options, ...measuresOf(options), plan, by, depth };
  const outcome = withProgress((onProgress) => model.sensitivity({ ...request, onProgress }));
  if (!outcome) {
    const message = "the ranking was interrupted before its first layer";
    throw new Refused(files, [plainError("interrupted", message)]);
  }
  const ranking = accepted(outcome, subject);
  const { diagnostics: _, ...results } = ranking;
  const ok = ranking.layers.length === ranking.layerCount;
  return {
    ok,
    about: { files, diagnostics: [...model.analysisRemarks, ...ranking.diagnostics] },
    json: () => inSnakeCase({ ...results, ok }),
    text: () => [
      `Plan:   ${describePlan(engine, plan)}`,
      ...describeInputLines(subject, ranking, options.seed),
      `Reference: ${reference.name}`,
      "",
      ...describeRanking(ranking, options.top),
    ],
  };
}
