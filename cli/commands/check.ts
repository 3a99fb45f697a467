import type { Diagnostic, InputReport, Model, ModelStatus } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { usesOf, usesOfDimension } from "../../workspace/wording/dimensions.ts";
import { remarksOn } from "../../workspace/wording/inputs.ts";
import {
  isRefused,
  MEANING_OF_VERIFIED,
  STATUS_NAMES,
  tally,
} from "../../workspace/wording/model.ts";
import type { Answer } from "../call/answer.ts";
import { accepted, openSubject, type Subject, type SubjectOptions } from "../call/subject.ts";

interface Verdict {
  readonly status: ModelStatus;
  readonly diagnostics: readonly Diagnostic[];
  /** What it was checked on, if that settled every dimension. */
  readonly report?: InputReport;
}

function dimensionsOf({ dimensions, declaredInputs }: Model, { report }: Verdict) {
  return dimensions.map((name) => ({
    name,
    size: report?.dimensions.find((dimension) => dimension.name === name)?.size ?? null,
    assumed: report?.assumedDimensions.includes(name) ?? false,
    uses: usesOf(declaredInputs, name),
  }));
}

function describeDimensions(model: Model, verdict: Verdict): string[] {
  const lines = dimensionsOf(model, verdict).map(({ name, size, assumed }) => {
    const setting = size === null ? name : `${name} = ${size}${assumed ? " (chosen)" : ""}`;
    return `  ${setting}: ${usesOfDimension(model.declaredInputs, name)}`;
  });
  return lines.length > 0 ? ["", "Dynamic dimensions, which --dim NAME=SIZE sets:", ...lines] : [];
}

function describeVerdict(path: string, model: Model, { status, diagnostics }: Verdict): string[] {
  const verdict = `${path}: ${STATUS_NAMES[status]}`;
  if (isRefused(status)) {
    return [`${verdict} (${tally(diagnostics)})`];
  }
  const facts = [`${counted(model.nodes.length, "node")} verified`, tally(diagnostics)];
  return [`${verdict} (${facts.filter(Boolean).join(", ")})`, MEANING_OF_VERIFIED];
}

function checkWithInputs(subject: Subject): Verdict {
  const { model, given } = subject;
  const report = accepted(model.prepare(given), subject);
  return { status: "runnable", diagnostics: remarksOn(model.diagnostics, report), report };
}

/** That no chosen sizes suit a model is no fault of the model. */
function checkAlone({ model }: Subject): Verdict {
  const { status, diagnostics, dimensions } = model;
  const report = dimensions.length > 0 ? model.prepare() : null;
  if (!report?.ok) {
    return { status, diagnostics };
  }
  const remarks = remarksOn(diagnostics, report).filter(({ code }) => code !== "made-up-inputs");
  return { status: "runnable", diagnostics: remarks, report };
}

function withPlanWarnings(subject: Subject, verdict: Verdict): Verdict {
  const { model, given, plan } = subject;
  const warnings = accepted(model.checkPlan({ ...given, plan }), subject).diagnostics;
  return { ...verdict, diagnostics: [...warnings, ...verdict.diagnostics] };
}

export async function check(path: string, options: SubjectOptions): Promise<Answer> {
  const subject = await openSubject(path, options);
  const { files, model } = subject;
  const hasInputs = files.length > 1 || options.dim !== undefined || options.set !== undefined;
  const plain =
    hasInputs && !isRefused(model.status) ? checkWithInputs(subject) : checkAlone(subject);
  const hasPlan = subject.plan !== "declared" && !isRefused(model.status);
  const verdict = hasPlan ? withPlanWarnings(subject, plain) : plain;
  return {
    ok: !isRefused(verdict.status),
    about: { files, diagnostics: verdict.diagnostics },
    json: () => ({ status: verdict.status, dimensions: dimensionsOf(model, verdict) }),
    text: () => [
      ...describeVerdict(files[0]?.path ?? path, model, verdict),
      ...describeDimensions(model, verdict),
    ],
  };
}
