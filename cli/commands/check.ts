import type { Diagnostic, Model, ModelStatus } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { remarksOn } from "../../workspace/wording/inputs.ts";
import { MEANING_OF_VERIFIED, STATUS_NAMES, tally } from "../../workspace/wording/model.ts";
import type { Answer } from "../call/answer.ts";
import { accepted, openSubject, type Subject, type SubjectOptions } from "../call/subject.ts";

interface Verdict {
  readonly status: ModelStatus;
  readonly diagnostics: readonly Diagnostic[];
}

function describeVerdict(path: string, model: Model, { status, diagnostics }: Verdict): string[] {
  const verdict = `${path}: ${STATUS_NAMES[status]}`;
  if (status === "invalid") {
    return [`${verdict} (${tally(diagnostics)})`];
  }
  const facts = [`${counted(model.nodes.length, "node")} verified`, tally(diagnostics)];
  return [`${verdict} (${facts.filter(Boolean).join(", ")})`, MEANING_OF_VERIFIED];
}

function checkWithInputs(subject: Subject): Verdict {
  const { model, given } = subject;
  const report = accepted(model.prepare(given), subject);
  return { status: "runnable", diagnostics: remarksOn(model.diagnostics, report) };
}

function withPlanWarnings(subject: Subject, { status, diagnostics }: Verdict): Verdict {
  const { model, given, plan } = subject;
  const warnings = accepted(model.checkPlan({ ...given, plan }), subject).diagnostics;
  return { status, diagnostics: [...warnings, ...diagnostics] };
}

export async function check(path: string, options: SubjectOptions): Promise<Answer> {
  const subject = await openSubject(path, options);
  const { files, model } = subject;
  const hasInputs = [options.inputs, options.dim, options.set].some((given) => given !== undefined);
  const plain = hasInputs && model.status !== "invalid" ? checkWithInputs(subject) : model;
  const hasPlan = subject.plan !== "declared" && model.status !== "invalid";
  const verdict = hasPlan ? withPlanWarnings(subject, plain) : plain;
  return {
    ok: verdict.status !== "invalid",
    about: { files, diagnostics: verdict.diagnostics },
    json: () => ({ status: verdict.status }),
    text: () => describeVerdict(path, model, verdict),
  };
}
