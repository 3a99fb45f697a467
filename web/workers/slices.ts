import type { Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";

/** A copy, because posting a view to a worker would send all of the buffer behind it. */
export function elementsOf({ dtype, shape, data }: Tensor, start: number, end: number): Tensor {
  const wordBytes = data.length / Math.max(1, elementCount(shape));
  const part = data.slice(start * wordBytes, end * wordBytes);
  return { dtype, shape: [wordBytes === 0 ? 0 : part.length / wordBytes], data: part };
}

/** As a vector, in this order. */
export function elementsAt({ dtype, shape, data }: Tensor, elements: readonly number[]): Tensor {
  const wordBytes = data.length / Math.max(1, elementCount(shape));
  const picked = new Uint8Array(elements.length * wordBytes);
  for (const [place, element] of elements.entries()) {
    picked.set(data.subarray(element * wordBytes, (element + 1) * wordBytes), place * wordBytes);
  }
  return { dtype, shape: [elements.length], data: picked };
}
