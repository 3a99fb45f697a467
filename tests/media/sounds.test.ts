import { expect, test } from "vitest";
import { ids, type WavForm, wav } from "../fixtures/media.ts";
import { make, refusalOf } from "./support.ts";

const WAVEFORM = { input_values: ["b", "t"] };

function tone(hertz: number, rate: number, length: number): Float32Array {
  return new Float32Array(length).map((_, place) => Math.sin((2 * Math.PI * hertz * place) / rate));
}

test.each<[WavForm, ArrayBufferView]>([
  [{ format: 1, bits: 8 }, Uint8Array.of(0, 192)],
  [{ format: 1, bits: 16 }, Int16Array.of(-32768, 16384)],
  [{ format: 1, bits: 24 }, Uint8Array.of(0, 0, 0x80, 0, 0, 0x40)],
  [{ format: 1, bits: 32, isExtensible: true }, Int32Array.of(-(2 ** 31), 2 ** 30)],
  [{ isExtensible: true }, Float32Array.of(-1, 0.5)],
  [{ bits: 64 }, Float64Array.of(-1, 0.5)],
  [{ channels: 2 }, Float32Array.of(-1, -1, 0.25, 0.75)],
])("a WAV file of %j is read", async (form, data) => {
  expect((await make(WAVEFORM, { "a.wav": wav(data, form) })).floats("input_values")).toEqual([
    -1, 0.5,
  ]);
});

test.each([44100, 8000])("sound at %i Hz is resampled to the config's rate", async (rate) => {
  const files = {
    "preprocessor_config.json": { sampling_rate: 16000 },
    "a.wav": wav(tone(1000, rate, rate / 10), { rate }),
  };
  const wanted = [...tone(1000, 16000, 1600).slice(200, -200)].map((value) =>
    expect.closeTo(value, 3),
  );
  expect((await make(WAVEFORM, files)).floats("input_values").slice(200, -200)).toEqual(wanted);
});

test("what the new rate cannot hold is filtered out", async () => {
  const made = await make(
    WAVEFORM,
    { "a.wav": wav(tone(10000, 48000, 4800), { rate: 48000 }) },
    { sampleRate: 16000 },
  );
  expect(Math.max(...made.floats("input_values").slice(200, -200))).toBeLessThan(1e-3);
});

test("each recording is normalised before it is padded", async () => {
  const files = {
    "preprocessor_config.json": { do_normalize: true, sampling_rate: 16000 },
    "a.wav": wav(Float32Array.of(0, 1)),
    "b.wav": wav(Float32Array.of(1, 1, -1, -1)),
  };
  const made = await make({ ...WAVEFORM, attention_mask: ids("b", "t") }, files);
  expect(made.floats("input_values")).toEqual(
    [-1, 1, 0, 0, 1, 1, -1, -1].map((value) => expect.closeTo(value, 5)),
  );
  expect(made.values.attention_mask).toEqual([[[1, 1, 0, 0]], [[1, 1, 1, 1]]]);
});

test("a fixed length cuts, and a rate that no config states is a guess", async () => {
  const made = await make({ x: [1, 160, 1] }, { "a.wav": wav(tone(1, 8000, 900), { rate: 8000 }) });
  expect(made).toMatchObject({ shapes: { x: [1, 160, 1] }, sampleRate: 8000 });
  expect(made.said).toMatch(
    /warning: a.wav is cut to the first 0.02 seconds\nwarning: .*file's own rate/,
  );
});

test("Whisper gets the features of transformers' extractor", async () => {
  const chirp = new Float32Array(1600).map(
    (_, place) => 0.5 * Math.sin((2 * Math.PI * (440 + place / 2) * place) / 16000),
  );
  const features = (
    await make({ input_features: ["b", 80, 3000] }, { "a.wav": wav(chirp) })
  ).floats("input_features");
  const known = [
    [0, 0, 0.98222],
    [12, 0, 1.0143],
    [20, 2, 1.33475],
    [32, 5, 1.33019],
    [40, 9, 1.0357],
    [79, 10, 0.11256],
    [40, 2999, -0.63409],
  ] as const;
  for (const [band, frame, value] of known) {
    expect(features[band * 3000 + frame]).toBeCloseTo(value, 4);
  }
});

test("other features, and files with no PCM, are refused", async () => {
  const sound = { "a.wav": wav(Float32Array.of(0)) };
  const config = { "preprocessor_config.json": { feature_extractor_type: "ASTFeatureExtractor" } };
  expect(
    (await refusalOf({ input_values: ["b", 1024, 128] }, { ...sound, ...config }))?.message,
  ).toMatch(/float32 \[b, 1024, 128\], so it takes the features of ASTFeatureExtractor/);
  for (const file of [
    wav(Uint8Array.of(1), { format: 7, bits: 8 }),
    wav(Uint8Array.of()),
    sound["a.wav"].subarray(0, 30),
  ]) {
    expect(await refusalOf(WAVEFORM, { "a.wav": file })).toMatchObject({
      code: "damaged-file",
      file: "a.wav",
    });
  }
});
