// How pictures are prepared, and between that and its text.
import type { Size } from "./decoding.ts";
import { Unusable } from "./files.ts";
import { PICTURE_SETTINGS, type PictureChoices, type PictureSetting } from "./picture-choices.ts";
import { FILTERS, type Filter } from "./resizing.ts";

/** The picture keeps its proportions. */
export interface Edges {
  readonly shorter: number;
  readonly longerAtMost?: number;
}

export interface PictureSettings {
  readonly size: Size | Edges | null;
  readonly crop: Size | null;
  readonly filter: Filter;
  readonly layout: "nchw" | "nhwc";
  readonly channels: "rgb" | "bgr" | "grey";
  readonly scale: number;
  readonly mean: readonly number[];
  readonly std: readonly number[];
  /** Where a crop's margin is odd, torchvision rounds its half to even, and transformers down. */
  readonly roundsMarginToEven?: boolean;
}

export const IMAGENET = { mean: [0.485, 0.456, 0.406], std: [0.229, 0.224, 0.225] } as const;
export const UNNORMALISED = { mean: [0], std: [1] } as const;

export function square(side: number): Size {
  return { width: side, height: side };
}

export function sizeText(size: Size | Edges | null): string {
  if (size && "shorter" in size) {
    return size.longerAtMost ? `${size.shorter}:${size.longerAtMost}` : String(size.shorter);
  }
  return size ? `${size.width}x${size.height}` : "none";
}

export function spellSettings(settings: PictureSettings): Required<PictureChoices> {
  const { size, crop, filter, layout, channels, scale, mean, std } = settings;
  const divisor = Math.round(1000 / scale) / 1000;
  return {
    size: sizeText(size),
    crop: sizeText(crop),
    filter,
    layout,
    channels,
    scale: divisor > 1 && 1 / divisor === scale ? `1/${divisor}` : String(scale),
    mean: mean.join(),
    std: std.join(),
  };
}

function parseSize(text: string): Size | null | undefined {
  const [, width, height] = /^([1-9]\d*) ?[x×*] ?([1-9]\d*)$/.exec(text) ?? [];
  if (width === undefined) {
    return text === "none" ? null : undefined;
  }
  return { width: Number(width), height: Number(height) };
}

function parseEdges(text: string): Edges | undefined {
  const [, shorter, longer] = /^([1-9]\d*)(?::([1-9]\d*))?$/.exec(text) ?? [];
  return shorter
    ? { shorter: Number(shorter), longerAtMost: Number(longer) || undefined }
    : undefined;
}

function parseNumber(text: string): number {
  const [dividend = Number.NaN, divisor = 1, ...more] = text
    .split("/")
    .map((part) => Number(part.trim() || Number.NaN));
  return more.length === 0 ? dividend / divisor : Number.NaN;
}

/** A list may be pasted from Python. */
function parseNumbers(text: string): number[] | undefined {
  const numbers = text
    .replace(/^[[(]|[\])]$/g, "")
    .trim()
    .split(/\s*,\s*|\s+/)
    .map(parseNumber);
  return [1, 3].includes(numbers.length) && numbers.every(Number.isFinite) ? numbers : undefined;
}

const PARSERS: { [Key in PictureSetting]: (text: string) => PictureSettings[Key] | undefined } = {
  size: (text) => parseEdges(text) ?? parseSize(text),
  crop: (text) => parseSize(/^\d+$/.test(text) ? `${text}x${text}` : text),
  filter: (text) => FILTERS.find((filter) => filter === text),
  layout: (text) => (["nchw", "nhwc"] as const).find((layout) => layout === text),
  channels: (text) =>
    (["rgb", "bgr", "grey"] as const).find((order) => order === text.replace("gray", "grey")),
  scale: (text) => [parseNumber(text)].find(Number.isFinite),
  mean: parseNumbers,
  std: (text) => [parseNumbers(text)].find((numbers) => !numbers?.includes(0)),
};

export function parseChoices(choices: PictureChoices): Partial<PictureSettings> {
  const keys = Object.keys(PICTURE_SETTINGS) as PictureSetting[];
  const entries = Object.entries(choices).map(([name, text]) => {
    const key = keys.find((known) => known === name);
    if (!key) {
      throw new Unusable(
        "wrong-call",
        `pictures have no setting "${name}", only ${keys.join(", ")}`,
      );
    }
    const value = PARSERS[key](String(text).trim().toLowerCase());
    if (value === undefined) {
      throw new Unusable(
        "wrong-call",
        `${key} cannot be "${text}". It is ${PICTURE_SETTINGS[key]}`,
      );
    }
    return [key, value];
  });
  return Object.fromEntries(entries);
}
