import { extname } from "node:path";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Run, TensorFileFormat } from "../../wasm/api/types.ts";
import { remarksOn } from "../../workspace/wording/inputs.ts";
import type { Answer } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { accepted, openSubjectToRun, type Subject, type SubjectOptions } from "../call/subject.ts";
import { describeRun } from "../report/run.ts";

interface RunCommandOptions extends SubjectOptions {
  readonly seed: number;
  readonly output?: string;
}

const OUTPUT_FORMATS: readonly TensorFileFormat[] = ["npz", "safetensors", "json"];

function formatOf(path: string): TensorFileFormat {
  const format = OUTPUT_FORMATS.find((name) => extname(path).toLowerCase() === `.${name}`);
  if (!format) {
    throw new ArgumentError(`the name ${path} must end in .npz, .safetensors or .json`);
  }
  return format;
}

function namedOutputs({ model }: Subject, { outputs }: Run) {
  return outputs.map((tensor, index) => ({ ...tensor, name: model.outputNames[index] }));
}

export async function run(path: string, options: RunCommandOptions): Promise<Answer> {
  const { output } = options;
  const format = output === undefined ? undefined : formatOf(output);
  const subject = await openSubjectToRun(path, options);
  const { engine, files, model, given, plan } = subject;
  const result = accepted(model.run({ ...given, plan }), subject);
  if (output && format) {
    await writeWhole(output, engine.writeTensors(namedOutputs(subject, result), format));
  }
  return {
    ok: true,
    about: { files, diagnostics: remarksOn(model.diagnostics, result) },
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
      output_names: model.outputNames,
      flags: result.flags,
      node_flags: result.nodeFlags,
    }),
    text: () => describeRun(subject, result, options),
  };
}
