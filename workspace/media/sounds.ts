// From recordings to a waveform, or to Whisper's features.
import type { DeclaredInput } from "../../wasm/api/types.ts";
import { grouped } from "../wording/counts.ts";
import { declaredType } from "../wording/dimensions.ts";
import { fillBeside } from "./companions.ts";
import type { Config, Configs } from "./configs.ts";
import { type Batch, type Feed, isCalled } from "./feed.ts";
import { baseName, type MediaFile, Unusable } from "./files.ts";
import { logMel, resampled, type Spectrogram, standardised } from "./signals.ts";
import { decodeWav, RATES } from "./wav.ts";

const MOST_SECONDS = 30;
const WHISPER = { rate: 16_000, bands: [80, 128], frames: 3000, window: 400, hop: 160 };
/** An axis of fixed size that is shorter holds features. */
const SHORTEST_WAVEFORM = 128;

/** The place of time, if all other axes are a batch or one channel. */
function timeAxisOf({ axes }: DeclaredInput): number | undefined {
  if (!axes || axes.length === 1) {
    return axes ? 0 : 1;
  }
  const long = axes.flatMap(({ size }, place) => (place > 0 && size !== 1 ? [place] : []));
  const [time] = long;
  const isLong = time !== undefined && (axes[time]?.size ?? Infinity) >= SHORTEST_WAVEFORM;
  return long.length === 1 && isLong && axes.length <= 3 ? time : undefined;
}

/** With `isSure`, only an input whose name says so. */
export function soundInputOf(feed: Feed, { isSure = false } = {}): DeclaredInput | undefined {
  const floats = feed.open.filter(
    (input) => input.isFloat && !isCalled(input, /mask|past|cache|length/),
  );
  const named = floats.find((input) =>
    isCalled(input, /input_values|input_features|audio|wav|speech|^mel/),
  );
  return named ?? (isSure ? undefined : floats.find((input) => timeAxisOf(input) !== undefined));
}

function extractorIn(config: Config): string | undefined {
  return config.text("feature_extractor_type");
}

function spectrogramFor(feed: Feed, input: DeclaredInput, config: Config): Spectrogram {
  const [, bands, frames] = (input.axes ?? []).map((axis) => feed.sizeOf(axis));
  const extractor = extractorIn(config);
  const hasWhispersShape = frames === WHISPER.frames && WHISPER.bands.includes(bands ?? 0);
  if (
    input.axes?.length !== 3 ||
    !(extractor ? extractor.startsWith("Whisper") : hasWhispersShape)
  ) {
    const features = extractor ? `the features of ${extractor}` : "features of some kind";
    throw new Unusable(
      "unsupported",
      `${input.name} is ${declaredType(input)}, so it takes ${features} and no waveform. Only Whisper's features can be made here`,
      {
        fix: "compute them with the model's own code, and save them with np.savez",
      },
    );
  }
  return {
    rate: config.number("sampling_rate") ?? WHISPER.rate,
    bands: bands ?? config.number("feature_size") ?? 80,
    frames: frames ?? config.number("nb_max_frames") ?? WHISPER.frames,
    window: config.number("n_fft") ?? WHISPER.window,
    hop: config.number("hop_length") ?? WHISPER.hop,
  };
}

/** All at one rate: the one `wanted`, or else the first file's. None has more than `most` samples. */
async function readClips(
  feed: Feed,
  files: readonly MediaFile[],
  wanted: number | undefined,
  most: number | undefined,
) {
  let rate = wanted;
  const clips: Float32Array[] = [];
  const cut: string[] = [];
  const lengthAt = (hertz: number) => most ?? MOST_SECONDS * hertz;
  for (const file of files) {
    // A little more is read, so that the filter meets no edge at the cut.
    const sound = await decodeWav(file, (own) => lengthAt(rate ?? own) / (rate ?? own) + 0.1);
    rate ??= sound.rate;
    const clip = resampled(sound, rate);
    feed.checkSize(files.length, [Math.min(clip.length, lengthAt(rate))]);
    clips.push(clip.subarray(0, lengthAt(rate)));
    cut.push(...(clip.length > lengthAt(rate) ? [baseName(file.path)] : []));
  }
  rate ??= WHISPER.rate;
  if (cut.length > 0) {
    const which = cut.length === 1 ? `${cut[0]} is` : `${grouped(cut.length)} recordings are`;
    feed.note(
      `${which} cut to the first ${Number((lengthAt(rate) / rate).toPrecision(3))} seconds`,
      "warning",
    );
  }
  return { rate, clips };
}

function fillWaveform(
  feed: Feed,
  input: DeclaredInput,
  time: number,
  clips: readonly Float32Array[],
): Batch {
  const ownLengths = clips.map(({ length }) => length);
  const length = feed.sizeOf(input.axes?.[time]) ?? Math.max(...ownLengths);
  const whole = (input.axes ?? [null, null]).map((_, place) => (place === time ? length : 1));
  const shape = whole.slice(time === 0 ? 0 : 1);
  const batch = feed.batchFor(input, shape.length, clips.length);
  feed.fill(input, batch, shape, clips);
  fillBeside(feed, { batch, length, ownLengths });
  if (feed.markPadding(batch, length, ownLengths)) {
    feed.note(`recordings are padded with zeros to ${grouped(length)} samples`);
  }
  return batch;
}

/** Each recording is a sample. `chosenRate` goes before the config's. */
export async function feedSounds(
  feed: Feed,
  configs: Configs,
  files: readonly MediaFile[],
  chosenRate?: number,
  name?: string,
) {
  const input = feed.target(name, soundInputOf(feed), "a waveform");
  const config = await configs.preprocessor("feature_extractor");
  const time = timeAxisOf(input);
  if (time === undefined) {
    const spectrogram = spectrogramFor(feed, input, config);
    const { rate, bands, frames, hop } = spectrogram;
    feed.checkSize(files.length, [bands, frames]);
    const { clips } = await readClips(feed, files, rate, frames * hop);
    const batch = feed.batchFor(input, 2, files.length);
    feed.fill(
      input,
      batch,
      [bands, frames],
      clips.map((clip) => logMel(clip, spectrogram)),
    );
    feed.note(
      `sound becomes Whisper's ${bands} log-mel bands at ${grouped(rate)} Hz, with silence up to ${(frames * hop) / rate} seconds`,
    );
    return { batch, rate: null };
  }
  const wanted = chosenRate ?? config.number("sampling_rate");
  if (
    wanted !== undefined &&
    !(Number.isInteger(wanted) && wanted >= RATES.least && wanted <= RATES.most)
  ) {
    throw new Unusable(
      "wrong-call",
      `the sampling rate must be a whole number from ${grouped(RATES.least)} to ${grouped(RATES.most)}, and not ${wanted}`,
    );
  }
  const { rate, clips } = await readClips(feed, files, wanted, feed.sizeOf(input.axes?.[time]));
  const normalises = config.flag("do_normalize") ?? extractorIn(config)?.startsWith("Wav2Vec2");
  const batch = fillWaveform(feed, input, time, normalises ? clips.map(standardised) : clips);
  for (const stated of feed.open.filter((open) => isCalled(open, /^(sr|sampl(e|ing)_rate)$/))) {
    feed.fillWith(
      stated,
      (stated.axes ?? []).map(() => 1),
      rate,
    );
  }
  const form = `sound is one channel at ${grouped(rate)} Hz, ${normalises ? "with mean 0 and variance 1" : "from -1 to 1"}`;
  const doubt =
    ". That is the file's own rate, since no preprocessor_config.json says which the model needs";
  if (wanted === undefined) {
    feed.note(form + doubt, "warning", "guessed-rate");
  } else {
    feed.note(form);
  }
  return { batch, rate };
}
