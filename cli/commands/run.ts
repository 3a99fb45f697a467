import { extname } from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { TensorFileFormat } from "../../wasm/api/types.ts";
import type { Answer } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { accepted, openSubjectToRun, type Subject, type SubjectOptions } from "../call/subject.ts";
import { type Computed, describeRun } from "../report/run.ts";

interface RunCommandOptions extends SubjectOptions {
  readonly seed: number;
  readonly output?: string;
  readonly node?: readonly string[];
}

const OUTPUT_FORMATS: readonly TensorFileFormat[] = ["npz", "safetensors", "json"];

function formatOf(path: string): TensorFileFormat {
  const format = OUTPUT_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`);
  if (!format) {
    throw new ArgumentError(`the name ${path} must end in .npz, .safetensors or .json`);
  }
  return format;
}

/** The outputs, or else the values of some nodes. Those run only as far as they need, with no flags. */
function compute(subject: Subject, nodes: readonly string[] | undefined): Computed {
  const { model, given, plan } = subject;
  if (!nodes) {
    return { ...accepted(model.run({ ...given, plan }), subject), names: model.outputNames };
  }
  const names = [...new Set(nodes)];
  const inputs = accepted(model.prepare(given), subject);
  const outputs = names.map(
    (name) => accepted(model.nodeValue(name, { ...given, plan }), subject).tensor,
  );
  return { ...inputs, outputs, names };
}

export async function run(path: string, options: RunCommandOptions): Promise<Answer> {
  const { output } = options;
  const format = output === undefined ? undefined : formatOf(output);
  const subject = await openSubjectToRun(path, options);
  const { engine, files, model, plan } = subject;
  const result = compute(subject, options.node);
  if (output && format) {
    const named = result.outputs.map((tensor, index) => ({ ...tensor, name: result.names[index] }));
    await writeWhole(output, engine.writeTensors(named, format));
  }
  return {
    ok: true,
    about: { files, diagnostics: [...model.runRemarks, ...result.diagnostics] },
    json: () => ({
      plan,
      input_source: result.inputSource,
      inputs: result.inputs.map(({ typeName, ...input }) => ({ ...input, type: typeName })),
      samples: result.samples,
      outputs: result.outputs.map((tensor) => ({
        dtype: tensor.dtype,
        shape: tensor.shape,
        bits: engine.words(tensor),
      })),
      output_names: result.names,
      flags: result.flags,
      node_flags: result.nodeFlags,
    }),
    text: () => describeRun(subject, result, options),
  };
}
