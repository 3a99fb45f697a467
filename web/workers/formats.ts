import type { BinaryFormat, ElementType, Tensor } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";

/** The exponent and fraction bits of the types that a tensor gives by name. */
const NAMED = {
  float16: [5, 10],
  bfloat16: [8, 7],
  float32: [8, 23],
  float64: [11, 52],
  float128: [15, 112],
} as const;

export function usualBias(exponentBits: number): number {
  return 2 ** (exponentBits - 1) - 1;
}

/** Null for integers and booleans. */
export function formatOf(dtype: ElementType): BinaryFormat | null {
  if (typeof dtype !== "string") {
    return dtype.kind === "binary" ? dtype : null;
  }
  if (dtype === "bool") {
    return null;
  }
  const [exponent_bits, fraction_bits] = NAMED[dtype];
  const bias = usualBias(exponent_bits);
  return { kind: "binary", exponent_bits, fraction_bits, bias, encoding: "ieee" };
}

/** The powers of two at which a format's subnormals start, its normals start, and it ends. */
export function exponentRange({ exponent_bits, fraction_bits, bias, encoding }: BinaryFormat) {
  const normal = 1 - bias;
  const end = 2 ** exponent_bits - bias - (encoding === "ieee" ? 1 : 0);
  return { subnormal: normal - fraction_bits, normal, end };
}

/** A copy, because posting a view to a worker would send all of the buffer behind it. */
export function elementsOf({ dtype, shape, data }: Tensor, start: number, end: number): Tensor {
  const wordBytes = data.length / Math.max(1, elementCount(shape));
  const part = data.slice(start * wordBytes, end * wordBytes);
  return { dtype, shape: [wordBytes === 0 ? 0 : part.length / wordBytes], data: part };
}
