import { basename } from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Diagnostic } from "../../wasm/api/types.ts";
import type { ComparisonExport, PlanExport } from "../../workspace/exporting/kinds.ts";
import { nodeTable } from "../../workspace/exporting/node-table.ts";
import { exportPlanned } from "../../workspace/exporting/planned.ts";
import { markdownReport } from "../../workspace/exporting/report.ts";
import { describeInputs } from "../../workspace/wording/inputs.ts";
import type { Answer } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { readInput } from "../call/inputs.ts";
import { hasLimit, measuresOf } from "../call/measures.ts";
import { describeSaved, savedAsJson, saveOnnx } from "../call/onnx-files.ts";
import { readReference } from "../call/reference.ts";
import {
  accepted,
  openSubject,
  openSubjectToRun,
  type PlansOptions,
  readPlan,
  type Subject,
} from "../call/subject.ts";

interface ExportCommandOptions extends PlansOptions {
  readonly to: "onnx" | PlanExport | ComparisonExport;
  readonly output: string;
  readonly seed: number;
  readonly reference: string;
  readonly observed?: readonly string[];
  readonly labels?: string;
}

interface Exported {
  readonly subject: Subject;
  readonly text: string;
  readonly diagnostics: readonly Diagnostic[];
}

function onlyPlan({ plan = [], to }: ExportCommandOptions): string | undefined {
  if (plan.length > 1) {
    throw new ArgumentError(`--to ${to} takes one plan`);
  }
  return plan[0];
}

async function exportOnnx(path: string, options: ExportCommandOptions): Promise<Answer> {
  const { output } = options;
  if (hasLimit(options)) {
    throw new ArgumentError(
      "--to onnx writes the plan whatever its error. To hold the file to a limit, write it with tune -o",
    );
  }
  const subject = await openSubjectToRun(path, { ...options, plan: onlyPlan(options) });
  const saved = accepted(await saveOnnx(subject, subject.plan, output), subject);
  return {
    ok: true,
    about: { files: subject.files, diagnostics: saved.diagnostics },
    json: () => ({ output, ...savedAsJson(saved) }),
    text: () => describeSaved(saved),
  };
}

async function exportOnePlan(
  path: string,
  to: PlanExport,
  options: ExportCommandOptions,
): Promise<Exported> {
  const subject = await openSubject(path, {
    ...options,
    plan: onlyPlan(options),
    rewritesPlan: to === "plan",
  });
  const { engine, model, given, plan } = subject;
  return { subject, ...accepted(exportPlanned(engine, model, to, { ...given, plan }), subject) };
}

function withoutFolders(files: Subject["files"]) {
  return (remark: Diagnostic): Diagnostic => ({
    ...remark,
    message: files.reduce(
      (text, { path }) => text.replaceAll(path, () => basename(path)),
      remark.message,
    ),
  });
}

async function exportComparison(path: string, options: ExportCommandOptions): Promise<Exported> {
  const { keep, labels, ...flags } = options;
  const inputs = [...(options.inputs ?? []), ...(labels ? [`labels=${labels}`] : [])];
  const observed = options.observed?.map(readInput) ?? [];
  const plans = options.plan?.map(readPlan);
  const opened = await openSubject(path, { ...flags, inputs, plan: undefined });
  const { engine, model, files, given } = opened;
  const subject = { ...opened, files: [...files, ...observed] };
  const reference = readReference(engine, options.reference);
  const { nodes } = accepted(model.prepare(given), subject);
  const comparison = accepted(
    model.compare({
      ...given,
      ...reference.options,
      ...measuresOf(options),
      plans,
      keep,
      observed,
    }),
    subject,
  );
  const compared = comparison.plans.map((plan) => ({ comparison: plan, parameters: options.set }));
  // A report is for others to read, so it does not tell where the files lay.
  const paths = files.slice(1).map((file) => basename(file.path));
  const report = {
    name: basename(files[0]?.path ?? path),
    nodes,
    outputNames: model.outputNames,
    inputs: comparison.inputs,
    inputSource: describeInputs(comparison, paths, options.seed),
    reference: reference.name,
    referenceOutputs: comparison.reference.outputs,
    remarks: comparison.diagnostics.map(withoutFolders(subject.files)),
    plans: compared.map((one) => ({ ...one, parts: engine.parsePlan(one.comparison.plan).parts })),
    observed: comparison.observed && { comparison: comparison.observed },
  };
  const text = options.to === "csv" ? nodeTable(nodes, compared) : markdownReport(report);
  return { subject, text, diagnostics: [...model.analysisRemarks, ...comparison.diagnostics] };
}

export async function exportFile(path: string, options: ExportCommandOptions): Promise<Answer> {
  const { to, output } = options;
  if (to === "onnx") {
    return exportOnnx(path, options);
  }
  const { subject, text, diagnostics } = await (to === "csv" || to === "report"
    ? exportComparison(path, options)
    : exportOnePlan(path, to, options));
  await writeWhole(output, text);
  return {
    ok: true,
    about: { files: subject.files, diagnostics },
    json: () => ({ output }),
    text: () => [`Wrote ${output} (${to})`],
  };
}
