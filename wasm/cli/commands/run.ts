import { NO_INPUTS_GIVEN } from "../../wording/model.ts";
import type { Answer } from "../answer.ts";
import { describeRun } from "../report/run.ts";
import { openSubject, type SubjectOptions } from "../subject.ts";

export interface RunCommandOptions extends SubjectOptions {
  readonly seed: number;
}

export async function run(path: string, options: RunCommandOptions): Promise<Answer> {
  const subject = await openSubject(path, options);
  const { engine, file, model, inputs, plan } = subject;
  const result = model.run({ inputs, plan, seed: options.seed });
  if (!result.ok) {
    const mayBeMadeUp = model.status === "runnable" && model.inputs.length > 0 && !inputs;
    return {
      ok: false,
      about: { file, diagnostics: result.diagnostics },
      text: () => (mayBeMadeUp ? [NO_INPUTS_GIVEN] : []),
    };
  }
  return {
    ok: true,
    about: { file, diagnostics: model.diagnostics },
    json: () => ({
      plan,
      input_source: result.inputSource,
      outputs: result.outputs.map((tensor) => ({
        dtype: tensor.dtype,
        shape: tensor.shape,
        bits: engine.words(tensor),
      })),
      flags: result.flags,
      node_flags: result.nodeFlags,
    }),
    text: () => describeRun(subject, result, options),
  };
}
