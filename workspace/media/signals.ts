// What is done to a waveform before a model sees it.
import { sinc } from "./resizing.ts";
import type { Sound } from "./wav.ts";

/** Of the filter, on each side, and where it cuts off as a share of the lower Nyquist frequency. */
const ZERO_CROSSINGS = 32;
const CUTOFF = 0.96;

/** By a sinc under a Hann window. New samples recur at a few offsets from the old, and share weights. */
export function resampled({ rate, samples }: Sound, wanted: number): Float32Array {
  if (rate === wanted) {
    return samples;
  }
  const band = CUTOFF * Math.min(wanted / rate, 1);
  const reach = Math.ceil(ZERO_CROSSINGS / band);
  const byPhase = new Map<number, Float64Array>();
  const weightsAt = (phase: number) =>
    new Float64Array(2 * reach).map((_, tap) => {
      const offset = tap - reach + 1 - phase / wanted;
      return band * sinc(band * offset) * Math.cos((Math.PI * offset) / (2 * reach)) ** 2;
    });
  return new Float32Array(Math.ceil((samples.length * wanted) / rate)).map((_, place) => {
    const phase = (place * rate) % wanted;
    const weights = byPhase.get(phase) ?? weightsAt(phase);
    byPhase.set(phase, weights);
    const first = (place * rate - phase) / wanted - reach + 1;
    let sum = 0;
    for (
      let tap = Math.max(-first, 0);
      tap < Math.min(weights.length, samples.length - first);
      tap++
    ) {
      sum += (weights[tap] ?? 0) * (samples[first + tap] ?? 0);
    }
    return sum;
  });
}

/** To mean 0 and variance 1, with wav2vec2's epsilon. */
export function standardised(samples: Float32Array): Float32Array {
  const mean = samples.reduce((sum, value) => sum + value, 0) / samples.length;
  const variance = samples.reduce((sum, value) => sum + (value - mean) ** 2, 0) / samples.length;
  return samples.map((value) => (value - mean) / Math.sqrt(variance + 1e-7));
}

export interface Spectrogram {
  readonly rate: number;
  readonly bands: number;
  readonly frames: number;
  /** In samples. */
  readonly window: number;
  readonly hop: number;
}

/** Slaney's scale is linear up to 15 mels at 1 kHz, and logarithmic above. */
const LOG_STEP = Math.log(6.4) / 27;
const HIGHEST_MEL = 15 + Math.log(8) / LOG_STEP;

/** For each band up to 8 kHz, a triangle of unit area over the bins. */
function melFilters({ rate, bands, window }: Spectrogram): Float64Array[] {
  const hertz = (edge: number) => {
    const mel = (HIGHEST_MEL * edge) / (bands + 1);
    return mel < 15 ? (200 * mel) / 3 : 1000 * Math.exp(LOG_STEP * (mel - 15));
  };
  return Array.from({ length: bands }, (_, band) => {
    const [low, peak, high] = [hertz(band), hertz(band + 1), hertz(band + 2)];
    return new Float64Array(Math.floor(window / 2) + 1).map((_, bin) => {
      const frequency = (bin * rate) / window;
      const height = Math.min((frequency - low) / (peak - low), (high - frequency) / (high - peak));
      return (2 * Math.max(height, 0)) / (high - low);
    });
  });
}

function dot(left: Float64Array, right: Float64Array): number {
  let sum = 0;
  for (let place = 0; place < left.length; place++) {
    sum += (left[place] ?? 0) * (right[place] ?? 0);
  }
  return sum;
}

/** Whisper's features, as [bands, frames]. Its window of 400 is short enough for a plain transform. */
export function logMel(samples: Float32Array, spectrogram: Spectrogram): Float32Array {
  const { bands, frames, window, hop } = spectrogram;
  const filters = melFilters(spectrogram);
  const turn = (2 * Math.PI) / window;
  const wave = (bin: number, shape: (angle: number) => number) =>
    new Float64Array(window).map(
      (_, tap) => (0.5 - 0.5 * Math.cos(turn * tap)) * shape(turn * bin * tap),
    );
  const waves = Array.from(
    { length: Math.floor(window / 2) + 1 },
    (_, bin) => [wave(bin, Math.cos), wave(bin, Math.sin)] as const,
  );
  // Frames are centred, with the sound mirrored at both ends of its padding.
  const last = frames * hop - 1;
  const sampleAt = (place: number) => samples[last - Math.abs(last - Math.abs(place))] ?? 0;
  const floor = -10;
  const levels = new Float32Array(bands * frames).fill(floor);
  for (let frame = 0; frame < frames; frame++) {
    const part = new Float64Array(window).map((_, tap) =>
      sampleAt(frame * hop + tap - Math.floor(window / 2)),
    );
    if (part.some((value) => value !== 0)) {
      const powers = Float64Array.from(
        waves,
        ([cosine, sine]) => dot(part, cosine) ** 2 + dot(part, sine) ** 2,
      );
      filters.forEach((filter, band) => {
        levels[band * frames + frame] = Math.max(Math.log10(dot(filter, powers)), floor);
      });
    }
  }
  const loudest = levels.reduce((most, level) => Math.max(most, level));
  return levels.map((level) => (Math.max(level, loudest - 8) + 4) / 4);
}
