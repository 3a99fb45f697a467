import type { Engine, Input, InputOptions, InputReport, Model } from "../../wasm/api/types.ts";
import { formatOf } from "../common/formats.ts";
import type { Scale } from "../state/workbench.ts";
import { numbersOf } from "./elements.ts";

/**
 * The same inputs with one multiplied by a power of two. That is exact in float64, and the core
 * rounds the product to the input's type. Null if the model has no such float input.
 */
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
    if (name === scale.input && formatOf(tensor.dtype)) {
      const products = numbersOf(engine, tensor).map((number) => number * 2 ** scale.exponent);
      const data = new Uint8Array(products.buffer);
      tensor = engine.cast({ dtype: "float64", shape: tensor.shape, data }, tensor.dtype).tensor;
      isScaled = true;
    }
    inputs.push({ ...tensor, name: String(name) });
  }
  return isScaled ? inputs : null;
}
