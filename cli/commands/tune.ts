import type { Fix, NodeSummary, TuneOptions } from "../../wasm/api/types.ts";
import { describeCost, keptNode } from "../../workspace/wording/fixes.ts";
import { plainError, whereabouts } from "../../workspace/wording/model.ts";
import { type Answer, Refused } from "../call/answer.ts";
import { requireWritable, writeFix } from "../call/fixed-files.ts";
import { unlessInterrupted } from "../call/interruption.ts";
import { measuresOf } from "../call/measures.ts";
import { readReference } from "../call/reference.ts";
import { accepted, openSubject, type Subject } from "../call/subject.ts";
import { describePlan } from "../report/plans.ts";
import { progressBar } from "../report/progress.ts";
import { describeInputLines } from "../report/run.ts";
import { inSnakeCase } from "../report/snake-case.ts";
import { type TuneCommandOptions, tuneWeights } from "./tune-weights.ts";

function describeFix(fix: Fix, summaries: readonly NodeSummary[]): string[] {
  const nodes = new Map(summaries.map((node) => [node.name, node]));
  const names = fix.keep.map((name) => {
    const node = keptNode(nodes, name);
    return node ? `  ${name} (${whereabouts(node)})` : `  ${name}`;
  });
  return ["", fix.message, ...(names.length > 0 ? ["", ...names, "", ...describeCost(fix)] : [])];
}

/** After Ctrl-C, the best answer so far is confirmed on a subject that `reopen` gives. */
async function search(
  subject: Subject,
  request: TuneOptions & { readonly budget: number },
  reopen: () => Promise<Subject>,
): Promise<Fix> {
  const bar = progressBar(process.stderr);
  let best: Fix | undefined;
  const outcome = unlessInterrupted(() =>
    subject.model.tune({
      ...request,
      onProgress({ trials, keep, soFar }) {
        best = soFar;
        const standing = keep ? `${keep.length} kept so far` : "looking for a fix";
        bar.draw(trials / request.budget, `${standing}; Ctrl-C takes the best so far`);
      },
    }),
  );
  bar.clear();
  if (outcome) {
    return accepted(outcome, subject);
  }
  if (!best) {
    const message = "the search was interrupted before its first trial";
    throw new Refused(subject.files, [plainError("interrupted", message)]);
  }
  if (!best.passed) {
    return best;
  }
  const { model } = await reopen();
  const confirmed = accepted(model.tune({ ...request, plan: best.plan, budget: 0 }), subject);
  return confirmed.passed
    ? { ...best, relativeError: confirmed.relativeError, damage: confirmed.damage }
    : confirmed;
}

export async function tune(path: string, options: TuneCommandOptions): Promise<Answer> {
  if (options.weights !== undefined || options.maxSize !== undefined) {
    return tuneWeights(path, options);
  }
  const { output } = options;
  const open = () => openSubject(path, { ...options, rewritesPlan: true });
  const subject = await open();
  const { engine, files, model, given, plan } = subject;
  const reference = readReference(engine, options.reference).options;
  if (output) {
    requireWritable(subject, output, [plan]);
  }
  // They are read now, since the search may leave the engine interrupted.
  const { nodes } = model;
  const { budget = model.defaultBudget } = options;
  const request = { ...given, ...reference, ...measuresOf(options), plan, budget };
  const fix = await search(subject, request, open);

  const { diagnostics: _, passed, ...results } = fix;
  const written = passed && output ? await writeFix(fix.plan, output, open) : undefined;
  const ok = written?.ok ?? passed;
  const diagnostics = [
    ...(written?.diagnostics ?? []),
    ...model.analysisRemarks,
    ...fix.diagnostics,
  ];
  return {
    ok,
    about: { files, diagnostics },
    json: () => ({ ...inSnakeCase({ ...results, ok }), ...written?.json }),
    text: () => [
      `Plan:   ${describePlan(engine, plan)}`,
      ...describeInputLines(subject, fix, options.seed),
      ...describeFix(fix, nodes),
      ...(written?.lines ?? []),
    ],
  };
}
