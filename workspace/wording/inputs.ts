// What the command line and the page both say about a model's inputs.
import type { Diagnostic, InputReport } from "../../wasm/api/types.ts";
import { counted } from "./counts.ts";

/** These describe the model before it had inputs. */
const SUPERSEDED_CODES = ["awaits-inputs", "assumed-extent"];

/** What there is to say about a model that has been given its inputs. */
export function remarksOn(ofModel: readonly Diagnostic[], report: InputReport): Diagnostic[] {
  const lasting = ofModel.filter(({ code }) => !SUPERSEDED_CODES.includes(code));
  return [...lasting, ...report.diagnostics];
}

/** The same for a task that sets plans side by side, to which TorchLean's bits are no concern. */
export function remarksOnAnalysis(
  ofModel: readonly Diagnostic[],
  report: InputReport,
): Diagnostic[] {
  return remarksOn(ofModel, report).filter(({ code }) => !code.startsWith("torchlean-"));
}

/** Such as "from batch.npz, 100 samples". It reads on from the word "inputs". */
export function describeInputs(
  { inputSource, inputs, samples }: InputReport,
  paths: readonly string[],
  seed: number,
): string {
  const madeUp = inputs.filter(({ source }) => source === "random").length;
  const given = `from ${paths.join(", ")}`;
  const origin = {
    given,
    stored: "stored in the model",
    random: `random (seed ${seed})`,
    mixed: `${given}, with ${madeUp} of ${inputs.length} random (seed ${seed})`,
  }[inputSource];
  return samples > 1 ? `${origin}, ${counted(samples, "sample")}` : origin;
}
