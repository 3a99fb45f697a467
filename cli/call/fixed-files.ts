// What a search leaves at `-o`.
import { createEngine } from "../../wasm/api/index.ts";
import type { Diagnostic } from "../../wasm/api/types.ts";
import { writeWhole } from "./files.ts";
import { describeSaved, isOnnxName, savedAsJson, saveOnnx } from "./onnx-files.ts";
import type { Subject } from "./subject.ts";

interface Written {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly json?: object;
  readonly lines: readonly string[];
}

/** It opens an engine of its own, since that of the search may have been interrupted. */
export async function writeFix(
  plan: string,
  output: string,
  reopen: () => Promise<Subject>,
): Promise<Written> {
  if (!isOnnxName(output)) {
    await writeWhole(output, `${(await createEngine()).parsePlan(plan).json}\n`);
    return { ok: true, diagnostics: [], lines: [`Wrote ${output}`] };
  }
  // A refusal does not end the command, which still has the fix to tell.
  const saved = await saveOnnx(await reopen(), plan, output);
  return saved.ok
    ? { ...saved, json: savedAsJson(saved), lines: describeSaved(saved) }
    : { ...saved, lines: [`${output} was not written.`] };
}
