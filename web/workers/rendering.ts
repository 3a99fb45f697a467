// Outputs as pictures, masks and sound. These are for the eye and the ear, and no verdict rests on them.
import type { Engine, Tensor } from "../../wasm/api/types.ts";
import { numbersOf } from "./elements.ts";

export interface Plane {
  /** A `picture` has grey or colours, `scores` one channel to a class, and `classes` their numbers. */
  readonly content: "picture" | "scores" | "classes";
  readonly width: number;
  readonly height: number;
  readonly channels: number;
  readonly isChannelsLast: boolean;
}

type Pixels = Uint8ClampedArray<ArrayBuffer>;
type Colour = readonly number[];

export interface Painted {
  /** RGBA. */
  readonly reference: Pixels;
  readonly value: Pixels;
  readonly difference: Pixels;
  /** Of a picture: the largest difference that is finite, over the reference's range. */
  readonly largest: number;
  /** How many pixels change their class, or in a picture are lost to a NaN or an infinity. */
  readonly changed: number;
}

const LOST: Colour = [255, 0, 255];

function paint(count: number, colourAt: (pixel: number) => Colour): Pixels {
  const pixels = new Uint8ClampedArray(4 * count).fill(255);
  for (let pixel = 0; pixel < count; pixel++) {
    pixels.set(colourAt(pixel), 4 * pixel);
  }
  return pixels;
}

function channelsAt(numbers: Float64Array, plane: Plane, pixel: number): number[] {
  const { width, height, channels, isChannelsLast } = plane;
  const [start, step] = isChannelsLast ? [pixel * channels, 1] : [pixel, width * height];
  return Array.from({ length: channels }, (_, channel) => numbers[start + channel * step] ?? 0);
}

/** From black through red to yellow, so that it is ordered by lightness too. */
function glow(share: number): Colour {
  return [510 * share, 510 * share - 255, 0];
}

/** Class 0 is usually the background. The golden angle keeps the others' hues apart. */
function colourOfClass(number: number): Colour {
  const wave = (phase: number) => 150 + 95 * Math.cos(number * 2.4 + phase);
  return number === 0 ? [24, 28, 36] : Number.isNaN(number) ? LOST : [0, 2.1, 4.2].map(wave);
}

function largestOf(numbers: Float64Array): number {
  return numbers.reduce(
    (most, one) => (Number.isFinite(one) ? Math.max(most, one) : most),
    -Infinity,
  );
}

function paintPictures(values: Float64Array, references: Float64Array, plane: Plane): Painted {
  const count = plane.width * plane.height;
  const least = -largestOf(references.map((number) => -number));
  const range = largestOf(references) - least || 1;
  const picture = (numbers: Float64Array) =>
    paint(count, (pixel) => {
      const levels = channelsAt(numbers, plane, pixel).map((one) => (255 * (one - least)) / range);
      const [red = 0, green = red, blue = red] = levels;
      return levels.every(Number.isFinite) ? [red, green, blue] : LOST;
    });
  const distances = values.map((value, at) =>
    Object.is(value, references[at]) ? 0 : Math.abs(value - (references[at] ?? 0)),
  );
  const worst = Float64Array.from({ length: count }, (_, pixel) =>
    Math.max(...channelsAt(distances, plane, pixel)),
  );
  const largest = Math.max(0, largestOf(worst));
  return {
    reference: picture(references),
    value: picture(values),
    difference: paint(count, (pixel) => {
      const distance = worst[pixel] ?? 0;
      return Number.isFinite(distance) ? glow(distance / (largest || 1)) : LOST;
    }),
    largest: largest / range,
    changed: worst.filter((distance) => !Number.isFinite(distance)).length,
  };
}

function paintMasks(values: Float64Array, references: Float64Array, plane: Plane): Painted {
  const count = plane.width * plane.height;
  const classesOf = (numbers: Float64Array) =>
    Array.from({ length: count }, (_, pixel) => {
      const scores = channelsAt(numbers, plane, pixel);
      const best = scores.reduce((most, score) => Math.max(most, score));
      return plane.content === "classes" || Number.isNaN(best) ? best : scores.indexOf(best);
    });
  const [own, wanted] = [classesOf(values), classesOf(references)];
  const isChanged = own.map((number, pixel) => !Object.is(number, wanted[pixel]));
  return {
    reference: paint(count, (pixel) => colourOfClass(wanted[pixel] ?? 0)),
    value: paint(count, (pixel) => colourOfClass(own[pixel] ?? 0)),
    difference: paint(count, (pixel) => glow(isChanged[pixel] ? 1 : 0)),
    largest: 0,
    changed: isChanged.filter(Boolean).length,
  };
}

/** Of one sample. Both pictures are drawn on the reference's scale. */
export function paintPlanes(engine: Engine, tensor: Tensor, reference: Tensor, plane: Plane) {
  const painter = plane.content === "picture" ? paintPictures : paintMasks;
  return painter(numbersOf(engine, tensor), numbersOf(engine, reference), plane);
}

export interface Wave {
  /** With silence for a NaN or an infinity. */
  readonly samples: Float32Array<ArrayBuffer>;
  /** The least and the greatest sample of each stretch. Both are NaN where one is not finite. */
  readonly envelope: readonly (readonly [number, number])[];
  readonly peak: number;
}

const STRETCHES = 800;

function waveOf(numbers: Float64Array): Wave {
  const count = Math.min(STRETCHES, numbers.length);
  const cut = (stretch: number) => Math.floor((stretch * numbers.length) / count);
  const envelope = Array.from({ length: count }, (_, stretch) => {
    const part = numbers.subarray(cut(stretch), cut(stretch + 1));
    return part.every(Number.isFinite)
      ? ([-largestOf(part.map((sample) => -sample)), largestOf(part)] as const)
      : ([Number.NaN, Number.NaN] as const);
  });
  const samples = Float32Array.from(numbers, (sample) => (Number.isFinite(sample) ? sample : 0));
  return { samples, envelope, peak: Math.max(0, largestOf(numbers.map(Math.abs))) };
}

/** Of one channel of one sample. */
export function wavesOf(engine: Engine, tensor: Tensor, reference: Tensor) {
  const [values, references] = [numbersOf(engine, tensor), numbersOf(engine, reference)];
  return {
    reference: waveOf(references),
    value: waveOf(values),
    difference: waveOf(values.map((value, at) => value - (references[at] ?? 0))),
  };
}
