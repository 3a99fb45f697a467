// Resizing with the bytes that Pillow gives, since that is what models are trained on. A browser's
// canvas and the libraries for JavaScript have other filters.
import type { Pixels, Size } from "./decoding.ts";

/** In the order of Pillow's numbers, which configs use. */
export const FILTERS = ["nearest", "lanczos", "bilinear", "bicubic", "box", "hamming"] as const;
export type Filter = (typeof FILTERS)[number];

interface Kernel {
  readonly reach: number;
  readonly weight: (offset: number) => number;
}

export function sinc(x: number): number {
  return x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
}

/** Keys' cubic, with a = -0.5. */
function cubic(offset: number): number {
  const x = Math.abs(offset);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : -0.5 * (((x - 5) * x + 8) * x - 4);
}

const KERNELS: Record<Exclude<Filter, "nearest">, Kernel> = {
  box: { reach: 0.5, weight: () => 1 },
  bilinear: { reach: 1, weight: (x) => 1 - Math.abs(x) },
  hamming: { reach: 1, weight: (x) => sinc(x) * (0.54 + 0.46 * Math.cos(Math.PI * x)) },
  bicubic: { reach: 2, weight: cubic },
  lanczos: { reach: 3, weight: (x) => sinc(x) * sinc(x / 3) },
};

/** Weights are in fixed point. */
const FRACTION_BITS = 22;
const ONE = 2 ** FRACTION_BITS;

/** The old pixels that make one new one. In shrinking the kernel widens, so that nothing aliases. */
function tapsOf(place: number, from: number, to: number, filter: Filter) {
  const centre = (place + 0.5) * (from / to);
  if (filter === "nearest") {
    return { first: Math.floor(centre), weights: Int32Array.of(ONE) };
  }
  const { reach, weight } = KERNELS[filter];
  const stretch = Math.max(from / to, 1);
  const first = Math.max(Math.trunc(centre - reach * stretch + 0.5), 0);
  const end = Math.min(Math.trunc(centre + reach * stretch + 0.5), from);
  const exact = Array.from({ length: end - first }, (_, tap) =>
    weight((first + tap - centre + 0.5) / stretch),
  );
  const total = exact.reduce((sum, value) => sum + value, 0);
  const weights = Int32Array.from(
    exact,
    (value) => Math.sign(value) * Math.round(Math.abs(value / total) * ONE),
  );
  return { first, weights };
}

/** Resizes the middle axis of bytes that lie as [lines, from, inner]. */
function resizeAxis(
  data: Uint8Array,
  lines: number,
  from: number,
  to: number,
  filter: Filter,
): Uint8Array {
  if (from === to) {
    return data;
  }
  const inner = data.length / (lines * from);
  const taps = Array.from({ length: to }, (_, place) => tapsOf(place, from, to, filter));
  const result = new Uint8ClampedArray(lines * to * inner);
  let next = 0;
  for (let line = 0; line < lines; line++) {
    for (const { first, weights } of taps) {
      for (let offset = 0; offset < inner; offset++) {
        const start = (line * from + first) * inner + offset;
        let sum = ONE / 2;
        for (let tap = 0; tap < weights.length; tap++) {
          sum += (data[start + tap * inner] ?? 0) * (weights[tap] ?? 0);
        }
        result[next++] = sum >> FRACTION_BITS;
      }
    }
  }
  return new Uint8Array(result.buffer);
}

/** Across and then down, with bytes in between. */
export function resized(pixels: Pixels, { width, height }: Size, filter: Filter): Pixels {
  const across = resizeAxis(pixels.data, pixels.height, pixels.width, width, filter);
  return { ...pixels, width, height, data: resizeAxis(across, 1, pixels.height, height, filter) };
}

/** What lies outside the picture is black. */
export function cropped(
  pixels: Pixels,
  left: number,
  top: number,
  { width, height }: Size,
): Pixels {
  const { colours } = pixels;
  const data = new Uint8Array(width * height * colours);
  const [first, end] = [Math.max(left, 0), Math.min(left + width, pixels.width)];
  for (let y = Math.max(top, 0); y < Math.min(top + height, pixels.height); y++) {
    const row = pixels.data.subarray(
      (y * pixels.width + first) * colours,
      (y * pixels.width + end) * colours,
    );
    data.set(row, ((y - top) * width + first - left) * colours);
  }
  return { width, height, colours, data };
}

/** By the weights of ITU-R 601, in Pillow's fixed point. */
export function inGrey({ width, height, data }: Pixels): Pixels {
  const grey = new Uint8Array(width * height).map((_, pixel) => {
    const at = (colour: number) => data[3 * pixel + colour] ?? 0;
    return (19595 * at(0) + 38470 * at(1) + 7471 * at(2) + 0x8000) >> 16;
  });
  return { width, height, colours: 1, data: grey };
}
