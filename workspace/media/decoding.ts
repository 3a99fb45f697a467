// From a PNG or JPEG file to upright pixels.
import { bytesOf, damaged, formatOf, type MediaFile, Unusable } from "./files.ts";

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** Row by row, with a byte for red, green and blue in each pixel, or one for grey. */
export interface Pixels extends Size {
  readonly colours: number;
  readonly data: Uint8Array;
}

const MOST_MEGAPIXELS = 100;
const ORIENTATION_TAG = 0x0112;

/** From EXIF data, which is laid out as a TIFF file. 1 is upright, and so is whatever cannot be read. */
function orientationIn(exif: Uint8Array): number {
  const view = new DataView(exif.buffer, exif.byteOffset, exif.length);
  const isLittle = exif[0] === "I".charCodeAt(0);
  const directory = exif.length >= 8 ? view.getUint32(4, isLittle) : exif.length;
  const count = directory + 2 <= exif.length ? view.getUint16(directory, isLittle) : 0;
  const end = Math.min(directory + 2 + 12 * count, exif.length);
  for (let entry = directory + 2; entry + 12 <= end; entry += 12) {
    if (view.getUint16(entry, isLittle) === ORIENTATION_TAG) {
      return view.getUint16(entry + 8, isLittle);
    }
  }
  return 1;
}

/** EXIF's orientations 2 to 8 are the mirrorings and quarter turns. */
function upright(pixels: Pixels, orientation: number): Pixels {
  if (orientation < 2 || orientation > 8) {
    return pixels;
  }
  const isTurned = orientation > 4;
  const flipsX = [2, 3, 7, 8].includes(orientation);
  const flipsY = [3, 4, 6, 7].includes(orientation);
  const [width, height] = isTurned ? [pixels.height, pixels.width] : [pixels.width, pixels.height];
  const data = new Uint8Array(pixels.data.length);
  for (let y = 0; y < pixels.height; y++) {
    const row = flipsY ? pixels.height - 1 - y : y;
    for (let x = 0; x < pixels.width; x++) {
      const column = flipsX ? pixels.width - 1 - x : x;
      const to = 3 * (isTurned ? column * width + row : row * width + column);
      for (let colour = 0; colour < 3; colour++) {
        data[to + colour] = pixels.data[3 * (y * pixels.width + x) + colour] ?? 0;
      }
    }
  }
  return { width, height, colours: 3, data };
}

async function decodeJpeg(bytes: Uint8Array): Promise<Pixels> {
  const { default: jpeg } = await import("jpeg-js");
  const limits = { maxResolutionInMP: MOST_MEGAPIXELS, maxMemoryUsageInMB: 2048 };
  const decoded = jpeg.decode(bytes, { useTArray: true, formatAsRGBA: false, ...limits });
  // The library's types leave this out. It begins with the last byte of the mark "Exif\0\0".
  const { exifBuffer } = decoded as { exifBuffer?: Uint8Array };
  return upright(
    { ...decoded, colours: 3 },
    exifBuffer ? orientationIn(exifBuffer.subarray(1)) : 1,
  );
}

/** The library passes over this chunk. */
function exifOfPng(bytes: Uint8Array): Uint8Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 8; at + 8 <= bytes.length; at += 12 + view.getUint32(at)) {
    if (String.fromCharCode(...bytes.subarray(at + 4, at + 8)) === "eXIf") {
      return bytes.subarray(at + 8, at + 8 + view.getUint32(at));
    }
  }
  return new Uint8Array();
}

/** Alpha is dropped, as by Pillow's `convert("RGB")`, and 16 bits give their upper 8. */
async function decodePng(bytes: Uint8Array): Promise<Pixels> {
  const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (header.getUint32(16) * header.getUint32(20) > MOST_MEGAPIXELS * 1e6) {
    throw new Error(`it has more than ${MOST_MEGAPIXELS} megapixels`);
  }
  // The library would scramble such a picture without a word.
  if (header.getUint8(24) < 8 && header.getUint8(28) === 1) {
    throw new Error("it is interlaced with fewer than 8 bits, so save it without interlacing");
  }
  const { decode, convertIndexedToRgb } = await import("fast-png");
  const png = decode(bytes, { checkCrc: true });
  const { width, height, depth } = png;
  const levels = 2 ** depth;
  const greys =
    depth < 8
      ? Array.from({ length: levels }, (_, level) => [(255 * level) / (levels - 1)])
      : undefined;
  // A picture in true colour may carry a palette too, as a suggestion.
  const palette = png.channels === 1 ? (png.palette ?? greys) : undefined;
  const values = palette ? convertIndexedToRgb({ ...png, palette }) : png.data;
  const channels = values.length / (width * height);
  const data = new Uint8Array(3 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let colour = 0; colour < 3; colour++) {
      const value = values[pixel * channels + (channels < 3 ? 0 : colour)] ?? 0;
      data[3 * pixel + colour] = depth === 16 ? value >> 8 : value;
    }
  }
  return upright({ width, height, colours: 3, data }, orientationIn(exifOfPng(bytes)));
}

export async function decodePicture(file: MediaFile): Promise<Pixels> {
  const bytes = await bytesOf(file);
  const format = formatOf(bytes);
  if (format !== "png" && format !== "jpeg") {
    throw new Unusable("unknown-format", "it is neither a PNG nor a JPEG picture", {
      file: file.path,
      fix: "save it as one of those",
    });
  }
  try {
    const pixels = await (format === "png" ? decodePng(bytes) : decodeJpeg(bytes));
    if (pixels.data.length === 0) {
      throw new Error("it has no pixels");
    }
    return pixels;
  } catch (error) {
    throw damaged(file, `a ${format.toUpperCase()} picture`, error);
  }
}
