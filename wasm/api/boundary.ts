// What every call into the core needs. Arguments are checked here because an error that Embind
// throws in the middle of a call would leak what the core had allocated by then.
import type { Guarded } from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkFileSize } from "./limits.ts";
import type { Tensor } from "./types.ts";

export function unwrap<Value>(result: Guarded<Value>): Value {
  if ("value" in result) {
    return result.value;
  }
  switch (result.thrown) {
    case "argument":
      throw new ArgumentError(result.message);
    case "memory":
      throw new RangeError(result.message);
    case "internal":
      throw new Error(`a fault in ulpscope itself: ${result.message}`);
  }
}

export function toBytes(source: string | Uint8Array): Uint8Array {
  const bytes = typeof source === "string" ? new TextEncoder().encode(source) : source;
  if (!(bytes instanceof Uint8Array)) {
    throw new ArgumentError("a file is given as a string or a Uint8Array");
  }
  checkFileSize("the file", bytes.length);
  return bytes;
}

export function checkedText(text: string, what: string): string {
  if (typeof text !== "string") {
    throw new ArgumentError(`${what} must be a string`);
  }
  return text;
}

export function checkedTensor(tensor: Tensor): Tensor {
  if (!(tensor?.data instanceof Uint8Array && Array.isArray(tensor.shape))) {
    throw new ArgumentError("a tensor has a dtype, a shape, and its data in a Uint8Array");
  }
  return tensor;
}

export function checkedNatural(value: number, what: string, most: number): number {
  if (!Number.isInteger(value) || value < 0 || value > most) {
    throw new ArgumentError(`${what} must be a whole number from 0 to ${most}, not ${value}`);
  }
  return value;
}
