// How single elements are put on show. These figures are for the eye: they are taken in float64,
// and no verdict rests on them.
import type { Engine, Tensor } from "../../wasm/api/types.ts";
import { ulpsText } from "../../workspace/wording/figures.ts";

export function numbersOf(engine: Engine, tensor: Tensor): Float64Array {
  if (!engine.formatOf(tensor.dtype)) {
    return Float64Array.from(engine.decimals(tensor), (text) => Number(text === "true" || text));
  }
  return new Float64Array(engine.cast(tensor, "float64").tensor.data.slice().buffer);
}

/** 0 where both are the same infinity or both NaN, and infinite for any other of those. */
export function difference(value: number, reference: number): number {
  if (value === reference || Object.is(value, reference)) {
    return 0;
  }
  return Number.isFinite(value - reference) ? value - reference : Infinity;
}

/** Each element's distance from the reference, in the last place that its format has there. */
export function ulpTexts(engine: Engine, tensor: Tensor, reference: Tensor): string[] {
  return Array.from(engine.ulps(tensor, reference), (ulps) => {
    if (!Number.isFinite(ulps)) {
      return Number.isNaN(ulps) ? "nan" : "inf";
    }
    return ulps === 0 ? "0" : `${ulps > 0 ? "+" : "-"}${ulpsText(Math.abs(ulps))}`;
  });
}

/** What underflows is small, so its absolute error would lose to that of any healthy element. */
export type Badness = "absolute" | "relative";

/** The worst first. A NaN or an infinity goes before any number, and then the larger reference. */
export function worstElements(
  engine: Engine,
  tensor: Tensor,
  reference: Tensor | null,
  badness: Badness,
  most: number,
): number[] {
  const values = numbersOf(engine, tensor);
  // The reference itself has none, and is at fault where it is largest or not finite.
  const references = reference ? numbersOf(engine, reference) : new Float64Array(values.length);
  const sizeAt = (element: number) => Math.abs(references[element] ?? 0) || 0;
  const errors = values.map((value, element) => {
    const error = Math.abs(difference(value, references[element] ?? Number.NaN));
    const isScaled = badness === "relative" && error < Infinity && sizeAt(element) > 0;
    return isScaled ? error / sizeAt(element) : error;
  });
  // Infinity less itself is NaN, which passes on to the next criterion as 0 does.
  const order = (left: number, right: number) =>
    (errors[right] ?? 0) - (errors[left] ?? 0) || sizeAt(right) - sizeAt(left) || left - right;
  // Millions of elements are not sorted: the candidates are cut back whenever they have doubled.
  let worst: number[] = [];
  let least: number | undefined;
  for (const element of errors.keys()) {
    if ((least === undefined || order(element, least) < 0) && worst.push(element) > 2 * most) {
      worst = worst.sort(order).slice(0, most);
      least = worst.at(-1);
    }
  }
  return worst.sort(order).slice(0, most);
}

export interface Heat {
  readonly width: number;
  readonly height: number;
  /** Row by row: the worst element under each square, and its error over the reference's RMS. */
  readonly squares: readonly { readonly element: number; readonly error: number }[];
}

const MOST_SQUARES_ACROSS = 64;

/** The last axis runs across and the others down. A long vector is wrapped. */
export function heatOf(engine: Engine, tensor: Tensor, reference: Tensor): Heat {
  const values = numbersOf(engine, tensor);
  const references = numbersOf(engine, reference);
  const extents = tensor.shape.filter((extent) => extent > 1);
  const wrapped = values.length <= 16 ? values.length : Math.ceil(Math.sqrt(values.length));
  const across = Math.max(1, extents.length > 1 ? (extents.at(-1) ?? 1) : wrapped);
  const down = Math.ceil(values.length / across);
  const width = Math.min(across, MOST_SQUARES_ACROSS);
  const height = Math.min(down, MOST_SQUARES_ACROSS);

  const finite = references.filter(Number.isFinite);
  const typical =
    Math.sqrt(finite.reduce((sum, value) => sum + value ** 2, 0) / finite.length) || 1;
  const squares: { element: number; error: number }[] = [];
  for (const [element, value] of values.entries()) {
    const error = Math.abs(difference(value, references[element] ?? Number.NaN)) / typical;
    const row = Math.floor((Math.floor(element / across) * height) / down);
    const place = row * width + Math.floor(((element % across) * width) / across);
    if (error > (squares[place]?.error ?? -1)) {
      squares[place] = { element, error };
    }
  }
  return { width, height, squares };
}

export interface Reading {
  readonly word: string;
  readonly decimal: string;
  readonly exact: string;
  /** For placing it on a line. */
  readonly position: number;
}

export interface WordReport extends Reading {
  /** The next numbers of the format, where it has any. */
  readonly below: Reading | null;
  readonly above: Reading | null;
}

export function read(engine: Engine, element: Tensor): Reading {
  const [word = ""] = engine.words(element);
  const [decimal = ""] = engine.decimals(element);
  const [exact = ""] = engine.decimals(element, { exact: true });
  return { word, decimal, exact, position: numbersOf(engine, element)[0] ?? Number.NaN };
}

/** Reads one element, with the bits in `flips` flipped. */
export function readWord(engine: Engine, element: Tensor, flips: bigint): WordReport {
  const word = BigInt(read(engine, element).word) ^ flips;
  const readAt = (bits: bigint) => read(engine, engine.tensor(element.dtype, [1], [bits]));
  const reading = readAt(word);
  const format = engine.formatOf(element.dtype);
  if (!format || Number.isNaN(reading.position)) {
    return { ...reading, below: null, above: null };
  }
  // Magnitudes are in the order of their words, so neighbours are one word apart.
  const sign = 1n << BigInt(format.exponent_bits + format.fraction_bits);
  const rank = word >= sign ? sign - word : word;
  const neighbour = (next: bigint) => {
    const found = -sign < next && next < sign ? readAt(next < 0n ? sign - next : next) : null;
    return found && !Number.isNaN(found.position) ? found : null;
  };
  return { ...reading, below: neighbour(rank - 1n), above: neighbour(rank + 1n) };
}
