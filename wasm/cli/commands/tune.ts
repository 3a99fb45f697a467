import type { Fix } from "../../api/tuning.ts";
import { grouped } from "../../wording/counts.ts";
import { shareText } from "../../wording/figures.ts";
import { remarksOn } from "../../wording/inputs.ts";
import type { Answer } from "../answer.ts";
import { writeWhole } from "../files.ts";
import { progressBar } from "../report/progress.ts";
import { describeInputLines } from "../report/run.ts";
import { inSnakeCase } from "../report/snake-case.ts";
import { accepted, openSubject, readPlan, type SubjectOptions } from "../subject.ts";

export interface TuneCommandOptions extends SubjectOptions {
  readonly seed: number;
  readonly reference: string;
  readonly maxError?: number;
  readonly budget: number;
  readonly output?: string;
}

function describeCost(fix: Fix): string[] {
  const bytes = (count: number) => grouped(Math.ceil(count));
  const share = shareText(fix.keptMultiplyAdds / fix.multiplyAdds);
  return [
    `Weights take ${bytes(fix.weightBytes)} bytes, and took ${bytes(fix.weightBytesBefore)}.`,
    ...(fix.multiplyAdds > 0 ? [`${share} of the multiply-adds are in kept nodes.`] : []),
  ];
}

function describeFix(fix: Fix): string[] {
  const names = fix.keep.map((name) => `  ${name}`);
  return ["", fix.message, ...(names.length > 0 ? ["", ...names, "", ...describeCost(fix)] : [])];
}

export async function tune(path: string, options: TuneCommandOptions): Promise<Answer> {
  const { maxError, budget, output } = options;
  const reference = readPlan(options.reference);
  const subject = await openSubject(path, options);
  const { engine, files, model, given, plan } = subject;

  const bar = progressBar(process.stderr);
  const outcome = model.tune({
    ...given,
    plan,
    reference,
    maxError,
    budget,
    onProgress: ({ trials, keep }) =>
      bar.draw(trials / budget, keep ? `${keep.length} kept so far` : "looking for a fix"),
  });
  bar.clear();
  const fix = accepted(outcome, subject);
  const isMet = fix.result === "minimal" || fix.result === "sufficient";
  const written = isMet ? output : undefined;
  if (written) {
    await writeWhole(written, `${engine.parsePlan(fix.plan).json}\n`);
  }
  const { diagnostics: _, ...results } = fix;
  return {
    ok: isMet,
    about: { files, diagnostics: remarksOn(model.diagnostics, fix) },
    json: () => inSnakeCase({ ...results, ok: isMet }) as object,
    text: () => [
      `Plan:   ${plan}`,
      ...describeInputLines(subject, fix, options.seed),
      ...describeFix(fix),
      ...(written ? [`Wrote ${written}`] : []),
    ],
  };
}
