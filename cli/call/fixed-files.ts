// What a search leaves at `-o`.
import { extname } from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { createEngine } from "../../wasm/api/index.ts";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { writeWhole } from "./files.ts";
import { describeSaved, savedAsJson, saveOnnx } from "./onnx-files.ts";
import { accepted, type Subject } from "./subject.ts";

interface Written {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly json?: object;
  readonly lines: readonly string[];
}

/** A name with no ending, such as that of a pipe, gets the plan. */
function kindOf(output: string): "onnx" | "stablehlo" | "plan" {
  switch (extname(output).toLowerCase()) {
    case ".onnx":
      return "onnx";
    case ".mlir":
      return "stablehlo";
    case ".json":
    case "":
      return "plan";
    default:
      throw new ArgumentError(
        `cannot tell what to write to ${output}: end the name in .onnx or .mlir for the model, or in .json for the plan`,
      );
  }
}

/** What the file cannot hold is better refused before the search than after it. */
export function requireWritable(subject: Subject, output: string, plans: readonly string[]): void {
  const { engine, model, given } = subject;
  const kind = kindOf(output);
  const { keep } = engine.parsePlan(subject.plan);
  for (const plan of plans) {
    if (kind === "onnx") {
      accepted(model.exportOnnx({ ...given, plan, keep, dryRun: true }), subject);
    } else if (kind === "stablehlo") {
      accepted(model.convert({ ...given, plan, keep, to: kind }), subject);
    }
  }
}

async function writeStableHlo(
  { model, given }: Subject,
  plan: string,
  output: string,
): Promise<Written> {
  const converted = model.convert({ ...given, plan, to: "stablehlo" });
  if (!converted.ok) {
    return { ...converted, lines: [`${output} was not written.`] };
  }
  await writeWhole(output, converted.text);
  return { ok: true, diagnostics: [], lines: [`Wrote ${output}`] };
}

/** It opens an engine of its own, since that of the search may have been interrupted. */
export async function writeFix(
  plan: string,
  output: string,
  reopen: () => Promise<Subject>,
): Promise<Written> {
  const kind = kindOf(output);
  if (kind === "plan") {
    await writeWhole(output, `${(await createEngine()).parsePlan(plan).json}\n`);
    return { ok: true, diagnostics: [], lines: [`Wrote ${output}`] };
  }
  if (kind === "stablehlo") {
    return writeStableHlo(await reopen(), plan, output);
  }
  // A refusal does not end the command, which still has the fix to tell.
  const saved = await saveOnnx(await reopen(), plan, output);
  return saved.ok
    ? { ...saved, json: savedAsJson(saved), lines: describeSaved(saved) }
    : { ...saved, lines: [`${output} was not written.`] };
}
