// From pictures to a model's input.
import type { DeclaredInput } from "../../wasm/api/types.ts";
import { declaredType } from "../wording/dimensions.ts";
import type { Configs } from "./configs.ts";
import { decodePicture, type Pixels, type Size } from "./decoding.ts";
import { type Batch, type Feed, isCalled } from "./feed.ts";
import { baseName, type MediaFile, Unusable } from "./files.ts";
import type { PictureChoices } from "./picture-choices.ts";
import { statedSettings } from "./picture-configs.ts";
import { type Frame, frameOf, pictureInputOf } from "./picture-inputs.ts";
import {
  IMAGENET,
  type PictureSettings,
  parseChoices,
  sizeText,
  spellSettings,
  UNNORMALISED,
} from "./picture-settings.ts";
import { cropped, inGrey, resized } from "./resizing.ts";

const USUAL_SIDE = 224;

/** Most colour models from PyTorch were trained on ImageNet's statistics, and the others on 0 to 1. */
function usualSettings({ isFloat }: DeclaredInput, frame: Frame): PictureSettings {
  const { layout, colours, width = USUAL_SIDE, height = USUAL_SIDE } = frame;
  return {
    size: { width, height },
    crop: null,
    filter: "bilinear",
    layout,
    channels: colours === 1 ? "grey" : "rgb",
    scale: isFloat ? 1 / 255 : 1,
    ...(isFloat && colours === 3 && layout === "nchw" ? IMAGENET : UNNORMALISED),
  };
}

/** A model may be exported at another size than its config states. A crop keeps its share. */
function fittedToModel(settings: PictureSettings, { width, height }: Frame): PictureSettings {
  const { size, crop } = settings;
  if (!width || !height || sizeText(crop ?? size) === sizeText({ width, height })) {
    return settings;
  }
  if (crop && size && "shorter" in size && width === height) {
    return {
      ...settings,
      size: { shorter: Math.round((size.shorter * width) / crop.width) },
      crop: { width, height },
    };
  }
  return { ...settings, size: { width, height }, crop: null };
}

function withChoices(
  settings: PictureSettings,
  chosen: Partial<PictureSettings>,
  { width, height }: Frame,
): PictureSettings {
  const merged = { ...settings, ...chosen };
  // A new size for a model that fixes its own can only mean that the rest is to be cropped.
  const needsCrop =
    width &&
    height &&
    !merged.crop &&
    !("crop" in chosen) &&
    sizeText(merged.size) !== sizeText({ width, height });
  const forGrey = (values: readonly number[]) =>
    merged.channels === "grey"
      ? [values.reduce((sum, value) => sum + value, 0) / values.length]
      : values;
  return {
    ...merged,
    crop: needsCrop ? { width, height } : merged.crop,
    mean: forGrey(merged.mean),
    std: forGrey(merged.std),
  };
}

function sizeFor(picture: Size, size: PictureSettings["size"]): Size {
  if (!size || !("shorter" in size)) {
    return size ?? picture;
  }
  const [short, long] = [
    Math.min(picture.width, picture.height),
    Math.max(picture.width, picture.height),
  ];
  const exact = Math.min(size.shorter, ((size.longerAtMost ?? Infinity) * short) / long);
  const [shorter, longer] = [Math.max(Math.round(exact), 1), Math.trunc((exact * long) / short)];
  return picture.width <= picture.height
    ? { width: shorter, height: longer }
    : { width: longer, height: shorter };
}

function shaped(feed: Feed, picture: Pixels, settings: PictureSettings): Pixels {
  const { crop, filter, channels, roundsMarginToEven } = settings;
  const size = sizeFor(picture, settings.size);
  for (const { width, height } of [size, crop ?? size, { ...size, height: picture.height }]) {
    feed.checkSize(1, [height, width]);
  }
  const whole = resized(channels === "grey" ? inGrey(picture) : picture, size, filter);
  const half = (margin: number) =>
    Math.floor(margin / 2) + Number(roundsMarginToEven === true && margin % 4 === 3);
  return crop
    ? cropped(whole, half(whole.width - crop.width), half(whole.height - crop.height), crop)
    : whole;
}

/** Each step rounds to float32, as in NumPy. What `size` has beyond the picture is 0. */
function valuesOf(pixels: Pixels, size: Size, settings: PictureSettings): Float32Array {
  const { layout, channels, scale, mean, std } = settings;
  const { width, height, colours, data } = pixels;
  const values = new Float32Array(size.width * size.height * colours);
  const [pixelStep, colourStep] = layout === "nchw" ? [1, size.width * size.height] : [colours, 1];
  for (let colour = 0; colour < colours; colour++) {
    const source = channels === "bgr" ? 2 - colour : colour;
    const [offset = 0, divisor = 1] = [mean, std].map((list) =>
      Math.fround(list[colour % list.length] ?? 0),
    );
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const scaled = Math.fround((data[(y * width + x) * colours + source] ?? 0) * scale);
        values[(y * size.width + x) * pixelStep + colour * colourStep] =
          Math.fround(scaled - offset) / divisor;
      }
    }
  }
  return values;
}

/** The mask may have a size of its own, since the model resizes it anyway. */
function fillMask(
  feed: Feed,
  mask: DeclaredInput,
  batch: Batch,
  pictures: readonly Size[],
  size: Size,
): void {
  const height = mask.axes?.at(-2)?.size ?? size.height;
  const width = mask.axes?.at(-1)?.size ?? size.width;
  const rows = pictures.map((own) =>
    new Uint8Array(width * height).map((_, place) =>
      Number(
        Math.floor(place / width) * size.height < own.height * height &&
          (place % width) * size.width < own.width * width,
      ),
    ),
  );
  feed.fill(mask, batch, [height, width], rows);
}

function checkFit(input: DeclaredInput, frame: Frame, { width, height, colours }: Pixels): void {
  const hasOtherColours =
    frame.colours !== colours && input.axes?.some(({ size }) => size === frame.colours);
  if ((frame.width ?? width) !== width || (frame.height ?? height) !== height || hasOtherColours) {
    const made = `${sizeText({ width, height })} ${colours === 1 ? "in grey" : "in colour"}`;
    throw new Unusable(
      "argument-mismatch",
      `these settings make pictures of ${made}, but ${input.name} is ${declaredType(input)}`,
    );
  }
}

async function settle(
  feed: Feed,
  configs: Configs,
  input: DeclaredInput,
  frame: Frame,
  chosen: Partial<PictureSettings>,
) {
  const stated = await statedSettings(configs);
  const usual = usualSettings(input, frame);
  // A model that takes bytes scales them itself.
  const unscaled = input.isFloat ? {} : { scale: 1, ...UNNORMALISED };
  const configured = { ...usual, ...stated?.settings, ...unscaled };
  const fitted = fittedToModel(configured, frame);
  const settings = withChoices(fitted, chosen, frame);
  const spelled = Object.entries(spellSettings(settings)).map(([key, value]) => `${key}=${value}`);
  const changes = [
    fitted !== configured && ", at the model's own size",
    Object.keys(chosen).length > 0 && ", with your changes",
  ];
  const basis = stated
    ? `as ${baseName(stated.path)} says`
    : "by a guess, since no preprocessor_config.json came with the model";
  const isGuess = !stated && Object.keys(chosen).length === 0;
  feed.note(
    `pictures are prepared ${basis}${changes.filter(Boolean).join("")}: ${spelled.join(" ")}`,
    isGuess ? "warning" : "note",
    isGuess ? "guessed-picture" : undefined,
  );
  if (stated && stated.ignored.length > 0) {
    feed.note(
      `${stated.ignored.join(" and ")} in ${baseName(stated.path)} cannot be followed, so the pictures may differ from the model's usual ones`,
      "warning",
    );
  }
  return settings;
}

/** Each picture is a sample. */
export async function feedPictures(
  feed: Feed,
  configs: Configs,
  files: readonly MediaFile[],
  choices: PictureChoices,
  name?: string,
) {
  const chosen = parseChoices(choices);
  const input = feed.target(name, pictureInputOf(feed), "a picture");
  const frame = frameOf(feed, input, chosen.layout);
  if (!frame) {
    const laid = chosen.layout ? ` laid out as ${chosen.layout}` : "";
    throw new Unusable(
      "argument-mismatch",
      `${input.name} is ${declaredType(input)}, which is no picture${laid}`,
    );
  }
  const settings = await settle(feed, configs, input, frame, chosen);
  const mask = feed.open.find((open) => isCalled(open, /pixel_mask/));
  const pictures: Pixels[] = [];
  for (const file of files) {
    const pixels = shaped(feed, await decodePicture(file), settings);
    checkFit(input, frame, pixels);
    feed.checkSize(files.length, [pixels.colours, pixels.height, pixels.width]);
    pictures.push(pixels);
  }
  const size = {
    width: Math.max(...pictures.map(({ width }) => width)),
    height: Math.max(...pictures.map(({ height }) => height)),
  };
  if (pictures.some((picture) => sizeText(picture) !== sizeText(size))) {
    const hidden = mask
      ? `which ${mask.name} hides`
      : "which the model sees, and its outputs count";
    feed.note(
      `pictures differ in size, and are padded to ${sizeText(size)} with zeros, ${hidden}`,
      mask ? "note" : "warning",
    );
  }
  const shape = frame.shape(size.height, size.width, pictures[0]?.colours ?? 3);
  const batch = feed.batchFor(input, shape.length, files.length);
  feed.checkSize(files.length, shape);
  feed.fill(
    input,
    batch,
    shape,
    pictures.map((pixels) => valuesOf(pixels, size, settings)),
  );
  if (mask) {
    fillMask(feed, mask, batch, pictures, size);
  }
  return { batch, choices: spellSettings(settings) };
}
