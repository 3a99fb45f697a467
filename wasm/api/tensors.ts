import type { Core } from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkedNatural, checkedTensor, checkedText, unwrap } from "./boundary.ts";
import type { ElementRange, Engine, Tensor } from "./types.ts";

const joinLines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join("");
const splitLines = (lines: string): string[] => lines.split("\n").slice(0, -1);

function wordText(word: bigint | number | string): string {
  if (typeof word === "number" && word > Number.MAX_SAFE_INTEGER) {
    throw new ArgumentError(
      `the bit pattern ${word} has lost bits as a number: give it as a bigint`,
    );
  }
  return String(word);
}

/** Only the elements asked for cross into the core. */
function partOf(tensor: Tensor, { start = 0, count }: ElementRange): Tensor {
  const total = checkedTensor(tensor).shape.reduce((product, extent) => product * extent, 1);
  const first = Math.min(checkedNatural(start, "start", Number.MAX_SAFE_INTEGER), total);
  const wanted = checkedNatural(count ?? total, "count", Number.MAX_SAFE_INTEGER);
  const length = Math.min(wanted, total - first);
  if (length === total) {
    return tensor;
  }
  const size = tensor.data.length / total;
  const data = tensor.data.subarray(first * size, (first + length) * size);
  return { dtype: tensor.dtype, shape: [length], data };
}

export function tensorMethods(core: Core) {
  return {
    typeName: (dtype) => unwrap(core.typeName(dtype)),
    formatOf: (dtype) => unwrap(core.formatOf(dtype)),
    formatRange: (dtype) => unwrap(core.formatRange(dtype)),
    tensor: (dtype, shape, words) =>
      unwrap(core.fromWords(dtype, shape, joinLines(Array.from(words, wordText)))),
    tensorFromDecimals: (dtype, shape, decimals) =>
      unwrap(core.fromDecimals(dtype, shape, joinLines(decimals))),
    words: (tensor, range = {}) => splitLines(unwrap(core.words(partOf(tensor, range)))),
    decimals: (tensor, options = {}) =>
      splitLines(unwrap(core.decimals(partOf(tensor, options), options.exact === true))),
    cast(tensor, dtype, rounding = "nearestEven") {
      checkedText(rounding, "the rounding");
      return unwrap(core.cast(checkedTensor(tensor), dtype, rounding));
    },
    distance: (tensor, reference) =>
      unwrap(core.distance(checkedTensor(tensor), checkedTensor(reference))),
    ulps(tensor, reference) {
      const errors = unwrap(core.ulps(checkedTensor(tensor), checkedTensor(reference)));
      return new Float64Array(errors.data.buffer);
    },
    timesPowerOfTwo(tensor, exponent) {
      checkedNatural(Math.abs(exponent), "the size of the exponent", 1000);
      return unwrap(core.timesPowerOfTwo(checkedTensor(tensor), exponent));
    },
  } satisfies Partial<Engine>;
}
