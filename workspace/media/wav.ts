// From a WAV file to one channel of samples from -1 to 1.
import { bytesOf, damaged, formatOf, type MediaFile, Unusable } from "./files.ts";

export interface Sound {
  /** In hertz. */
  readonly rate: number;
  readonly samples: Float32Array;
}

const [INTEGERS, FLOATS, EXTENSIBLE] = [1, 3, 0xfffe];
export const RATES = { least: 1000, most: 768_000 } as const;

type Reader = (view: DataView, at: number) => number;

/** By format and bytes. Only 8-bit samples have no sign. */
const READERS: Record<number, Record<number, Reader>> = {
  [INTEGERS]: {
    1: (view, at) => (view.getUint8(at) - 128) / 2 ** 7,
    2: (view, at) => view.getInt16(at, true) / 2 ** 15,
    3: (view, at) => (view.getInt16(at + 1, true) * 256 + view.getUint8(at)) / 2 ** 23,
    4: (view, at) => view.getInt32(at, true) / 2 ** 31,
  },
  [FLOATS]: {
    4: (view, at) => view.getFloat32(at, true),
    8: (view, at) => view.getFloat64(at, true),
  },
};

/** A recorder that streams leaves the size of the data at 0, or at its greatest. */
function findChunk(bytes: Uint8Array, name: string): DataView {
  const whole = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 12; at + 8 <= bytes.length; ) {
    const size = whole.getUint32(at + 4, true);
    if (String.fromCharCode(...bytes.subarray(at, at + 4)) === name) {
      const left = bytes.length - at - 8;
      return new DataView(bytes.buffer, bytes.byteOffset + at + 8, Math.min(size || left, left));
    }
    at += 8 + size + (size % 2);
  }
  throw new Error(`it has no "${name.trim()}" chunk`);
}

function parseWav(
  bytes: Uint8Array,
  mostSeconds: (rate: number) => number,
): Sound & { readonly seconds: number } {
  const [header, data] = [findChunk(bytes, "fmt "), findChunk(bytes, "data")];
  const format = header.getUint16(header.getUint16(0, true) === EXTENSIBLE ? 24 : 0, true);
  const [channels, rate] = [header.getUint16(2, true), header.getUint32(4, true)];
  const width = Math.ceil(header.getUint16(14, true) / 8);
  const read = READERS[format]?.[width];
  if (!read) {
    throw new Error("it is compressed, so save it as PCM");
  }
  const frames = channels > 0 ? Math.floor(data.byteLength / (width * channels)) : 0;
  if (frames === 0 || rate < RATES.least || rate > RATES.most) {
    throw new Error(frames === 0 ? "it has no samples" : `its rate is ${rate} Hz`);
  }
  const samples = new Float32Array(Math.min(frames, Math.ceil(mostSeconds(rate) * rate))).map(
    (_, frame) => {
      let sum = 0;
      for (let channel = 0; channel < channels; channel++) {
        sum += read(data, (frame * channels + channel) * width);
      }
      return sum / channels;
    },
  );
  return { rate, samples, seconds: frames / rate };
}

/** The mean of the channels, for as long as is wanted. `seconds` is the length of the whole. */
export async function decodeWav(file: MediaFile, mostSeconds: (rate: number) => number) {
  const bytes = await bytesOf(file);
  if (formatOf(bytes) !== "wav") {
    throw new Unusable("unknown-format", "it is not a WAV file", {
      file: file.path,
      fix: "convert it to one, such as with ffmpeg",
    });
  }
  try {
    return parseWav(bytes, mostSeconds);
  } catch (error) {
    throw damaged(file, "a WAV file", error);
  }
}
