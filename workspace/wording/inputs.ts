// What the command line and the page both say about a model's inputs.
import type { InputReport } from "../../wasm/api/types.ts";
import { counted } from "./counts.ts";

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
