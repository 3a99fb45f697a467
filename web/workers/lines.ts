// A vector as the points of a line. These figures are for the eye, and are taken in float64.
import type { Engine, Tensor } from "../../wasm/api/types.ts";
import { difference, numbersOf } from "./elements.ts";

/** More than a screen has pixels across. */
const MOST_STRETCHES = 1000;

export type Point = readonly [element: number, value: number];

/** Of a line of errors. */
export function isExact(points: readonly Point[]): boolean {
  return points.every(([, error]) => error === 0);
}

/** A long vector keeps the ends and the extremes of each stretch, so that no spike is lost. */
export function thinned(values: Float64Array): Point[] {
  const length = Math.ceil(values.length / MOST_STRETCHES);
  const points: Point[] = [];
  for (let start = 0; start < values.length; start += length) {
    const stretch = values.subarray(start, start + length);
    const finite = stretch.filter(Number.isFinite);
    const places = [
      0,
      stretch.indexOf(finite.reduce((least, value) => Math.min(least, value), Infinity)),
      stretch.indexOf(finite.reduce((most, value) => Math.max(most, value), -Infinity)),
      stretch.findIndex((value) => !Number.isFinite(value)),
      stretch.length - 1,
    ];
    const kept = [...new Set(places)].filter((place) => place >= 0).toSorted((a, b) => a - b);
    points.push(...kept.map((place): Point => [start + place, stretch[place] ?? Number.NaN]));
  }
  return points;
}

/** With a reference, the line is of each element's distance from it. */
export function lineOf(engine: Engine, tensor: Tensor, reference?: Tensor): Point[] {
  const values = numbersOf(engine, tensor);
  if (!reference) {
    return thinned(values);
  }
  const expected = numbersOf(engine, reference);
  return thinned(
    values.map((value, index) => Math.abs(difference(value, expected[index] ?? Number.NaN))),
  );
}
