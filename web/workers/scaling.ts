import type { Engine, Input, InputOptions, InputReport, Model } from "../../wasm/api/types.ts";
import type { Scale } from "../state/workbench.ts";

/** The same inputs with one multiplied by a power of two. Null if there is no such float input. */
export function scaledInputs(
  engine: Engine,
  model: Model,
  options: InputOptions,
  { inputs: summaries }: InputReport,
  scale: Scale,
): Input[] | null {
  const inputs: Input[] = [];
  let isScaled = false;
  // The seed makes up the other random inputs again, and fetching each would be slow.
  const needed = summaries.filter(
    ({ name, source }) => name === scale.input || source !== "random",
  );
  for (const { name } of needed) {
    const value = model.nodeValue(name, options);
    if (!value.ok) {
      return null;
    }
    let { tensor } = value;
    if (name === scale.input && engine.formatOf(tensor.dtype)) {
      tensor = engine.timesPowerOfTwo(tensor, scale.exponent);
      isScaled = true;
    }
    inputs.push({ ...tensor, name: String(name) });
  }
  return isScaled ? inputs : null;
}
