// Which input takes a picture, and in what form.
import type { Axis, DeclaredInput } from "../../wasm/api/types.ts";
import { type Feed, isCalled } from "./feed.ts";
import type { PictureSettings } from "./picture-settings.ts";

type Layout = PictureSettings["layout"];

/** Sizes are undefined where the model leaves them open. */
export interface Frame {
  readonly layout: Layout;
  readonly colours: number;
  readonly width?: number;
  readonly height?: number;
  /** Of one sample. */
  readonly shape: (height: number, width: number, colours: number) => number[];
}

const ANY_AXES: readonly Axis[] = Array(4).fill({ size: null, dimension: null });

function isColours(axis: Axis | undefined): boolean {
  return axis?.size === 1 || axis?.size === 3;
}

/** A grey picture may have no axis for its colour, or be one row, as for MNIST. */
function greyFrame(feed: Feed, axes: readonly Axis[]): Frame | undefined {
  const [width, height] = [feed.sizeOf(axes.at(-1)), feed.sizeOf(axes.at(-2))];
  const side = Math.sqrt(width ?? 0);
  const grey = { layout: "nchw", colours: 1 } as const;
  if (axes.length === 3) {
    return { ...grey, width, height, shape: (rows, columns) => [rows, columns] };
  }
  const isRow = axes.length === 2 && side >= 8 && Number.isInteger(side);
  return isRow
    ? { ...grey, width: side, height: side, shape: (rows, columns) => [rows * columns] }
    : undefined;
}

export function frameOf(feed: Feed, input: DeclaredInput, chosen?: Layout): Frame | undefined {
  const axes = input.axes ?? ANY_AXES;
  const [first, last] = [axes.at(-3), axes.at(-1)];
  if (axes.length > 4 || (axes.length < 4 && first?.size !== 3 && !(first && isColours(last)))) {
    return greyFrame(feed, axes);
  }
  const layout =
    chosen ??
    (isColours(last) && first?.size !== 3 && (first?.size !== 1 || last?.size === 3)
      ? "nhwc"
      : "nchw");
  const [colours, height, width] = (layout === "nchw" ? [-3, -2, -1] : [-1, -3, -2]).map((place) =>
    feed.sizeOf(axes.at(place)),
  );
  if (colours !== undefined && colours !== 1 && colours !== 3) {
    return undefined;
  }
  const shape = (rows: number, columns: number, count: number) =>
    layout === "nchw" ? [count, rows, columns] : [rows, columns, count];
  return { layout, colours: colours ?? 3, width, height, shape };
}

/** With `isSure`, only an input that can hardly be anything else. */
export function pictureInputOf(feed: Feed, { isSure = false } = {}): DeclaredInput | undefined {
  const candidates = feed.open.filter(
    (input) =>
      (input.isFloat || input.typeName === "uint8") &&
      !isCalled(input, /mask|past|cache|features|hidden|input_values/) &&
      frameOf(feed, input),
  );
  const named = candidates.find((input) => isCalled(input, /pixel|image|img/));
  return (
    named ??
    candidates.find(({ axes }) => axes?.length === 4) ??
    (isSure ? undefined : candidates[0])
  );
}
