import jpeg from "jpeg-js";
import { expect, test } from "vitest";
import { exif, ids, type PngForm, patternPng, png } from "../fixtures/media.ts";
import { TYPES } from "../fixtures/onnx.ts";
import { type Inputs, make, refusalOf } from "./support.ts";

const bytes = (...shape: (number | string)[]) => ({ x: { type: TYPES.uint8, shape } });
const ANY_SIZE = { pixel_values: ["b", 3, "h", "w"] };
const near = (values: readonly number[], digits = 5) =>
  values.map((value) => expect.closeTo(value, digits));

async function pixelsOf(file: Uint8Array): Promise<number[][]> {
  const { values } = await make(
    bytes(1, "h", "w", 3),
    { "a.png": file },
    { picture: { size: "none" } },
  );
  return (values.x as number[][][][]).flat(2);
}

// The green of `Image.resize((3, 5), filter)`, from Pillow 13.
test.each([
  ["nearest", [90, 238, 130, 198, 118, 38, 50, 254, 202, 50, 254, 202, 158, 134, 110]],
  ["lanczos", [119, 145, 97, 145, 133, 130, 157, 141, 169, 135, 147, 162, 122, 133, 143]],
  ["bilinear", [114, 144, 106, 147, 134, 131, 148, 145, 155, 134, 152, 159, 130, 134, 138]],
  ["bicubic", [114, 145, 102, 150, 131, 132, 153, 142, 162, 133, 151, 164, 127, 133, 140]],
  ["box", [109, 153, 112, 156, 118, 144, 140, 169, 177, 140, 169, 177, 123, 134, 145]],
  ["hamming", [107, 151, 113, 167, 125, 135, 150, 144, 158, 127, 163, 172, 142, 134, 126]],
])("the %s filter gives Pillow's bytes", async (filter, green) => {
  const { values } = await make(
    bytes(1, 3, 5, 3),
    { "a.png": patternPng(11, 4) },
    { picture: { filter } },
  );
  expect((values.x as number[][][][])[0]?.[1]?.flat()).toEqual(green);
});

test.each<[string, number[], PngForm]>([
  ["grey", [0, 255], { type: 0 }],
  ["grey with alpha", [0, 9, 255, 0], { type: 4 }],
  ["one bit", [0b01000000], { type: 0, depth: 1 }],
  ["16 bits", [0, 200, 255, 7], { type: 0, depth: 16 }],
  ["alpha", [0, 0, 0, 128, 255, 255, 255, 0], { type: 6 }],
  [
    "a palette",
    [0x10],
    { type: 3, depth: 4, chunks: { PLTE: [255, 255, 255, 0, 0, 0], tRNS: [0] } },
  ],
])("a PNG with %s becomes colours", async (_, row, form) => {
  expect(await pixelsOf(png(2, [row], form))).toEqual([
    [0, 0, 0],
    [255, 255, 255],
  ]);
});

// What is stored as 1 2 3 above 4 5 6, as EXIF says to show it.
test.each([
  ...["123456", "321654", "654321", "456123", "142536", "415263", "635241", "362514"].entries(),
])("EXIF orientation %i + 1 is followed", async (place, shown) => {
  const file = png(
    3,
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
    { type: 0, chunks: { eXIf: exif(place + 1) } },
  );
  expect((await pixelsOf(file)).map(([red]) => red).join("")).toBe(shown);
});

test("a JPEG is turned upright, whatever it is called", async () => {
  // Its left half is black, and so its top once it is turned.
  const data = Buffer.from(Array.from({ length: 16 * 8 * 4 }, (_, at) => (at % 64 < 32 ? 0 : 255)));
  const picture = {
    width: 16,
    height: 8,
    data,
    exifBuffer: Buffer.concat([Buffer.from("Exif\0\0"), exif(6)]),
  };
  const reds = (await pixelsOf(jpeg.encode(picture, 100).data)).map(([red = 0]) =>
    Math.round(red / 255),
  );
  expect(reds).toEqual([...Array(64).fill(0), ...Array(64).fill(1)]);
});

test("a ConvNeXt config gives the values of transformers' processor", async () => {
  const config = {
    feature_extractor_type: "ConvNextFeatureExtractor",
    size: 2,
    crop_pct: 0.5,
    resample: 3,
    image_mean: [0.1, 0.2, 0.3],
    image_std: [0.5, 0.25, 2],
  };
  const made = await make(ANY_SIZE, {
    "preprocessor_config.json": config,
    "a.png": patternPng(11, 4),
  });
  expect(made.floats("pixel_values")).toEqual(
    near([
      -0.035294, 0.309804, 0.976471, 1.376471, 0.360784, 1.05098, 2.384314, 3.184314, 0.09902,
      0.185294, -0.15, -0.05,
    ]),
  );
});

test.each<[string, object, object, Inputs?]>([
  [
    "preprocessor_config.json",
    { size: 8, do_normalize: true },
    { size: "8x8", crop: "none", filter: "bilinear", mean: "0.5" },
  ],
  [
    "preprocessor_config.json",
    { feature_extractor_type: "CLIPFeatureExtractor", size: 8, crop_size: 6 },
    { size: "8", crop: "6x6", filter: "bicubic" },
  ],
  [
    "preprocessor_config.json",
    { image_processor_type: "MobileViTImageProcessor", size: { height: 4, width: 6 } },
    { size: "6x4", channels: "bgr", mean: "0" },
  ],
  [
    "processor_config.json",
    { image_processor: { size: 8, rescale_factor: 0.5 } },
    { scale: "1/2" },
  ],
  [
    "config.json",
    { pretrained_cfg: { input_size: [3, 8, 8], crop_pct: 0.7 } },
    { size: "11", crop: "8x8" },
  ],
  [
    "config.json",
    { pretrained_cfg: { input_size: [3, 8, 8], crop_pct: 0.5 } },
    { size: "8", crop: "4x4" },
    { x: [1, 3, 4, 4] },
  ],
])("%s with %j is followed", async (name, config, picture, inputs = ANY_SIZE) => {
  expect(await make(inputs, { [name]: config, "a.png": patternPng(11, 4) })).toMatchObject({
    picture,
  });
});

test("a detector's pictures keep their proportions, and are padded under its mask", async () => {
  const config = {
    image_processor_type: "DetrImageProcessor",
    size: { shortest_edge: 2, longest_edge: 3 },
  };
  const files = {
    "preprocessor_config.json": config,
    "a.png": patternPng(12, 4),
    "b.png": patternPng(4, 4),
  };
  const made = await make({ ...ANY_SIZE, pixel_mask: ids("b", "h", "w") }, files);
  expect(made.values.pixel_mask).toEqual([
    [
      [
        [1, 1, 1],
        [0, 0, 0],
      ],
    ],
    [
      [
        [1, 1, 0],
        [1, 1, 0],
      ],
    ],
  ]);
  expect(made.floats("pixel_values").slice(3, 6)).toEqual([0, 0, 0]);
});

test("a step that is not taken is named", async () => {
  const files = {
    "preprocessor_config.json": { size: 4, do_thumbnail: true },
    "a.png": patternPng(4, 4),
  };
  expect((await make(ANY_SIZE, files)).said).toContain("warning: do_thumbnail");
});

test("with no config the guess is shown, and each part of it can be changed", async () => {
  const files = { "a.png": png(1, [[255, 51, 0]]) };
  const guessed = await make({ x: [1, 3, 1, 1] }, files);
  expect(guessed.floats("x")).toEqual(near([0.515 / 0.229, -0.256 / 0.224, -0.406 / 0.225]));
  expect(guessed.said).toMatch(
    /^warning: .*size=1x1 .*layout=nchw channels=rgb scale=1\/255 mean=0.485/,
  );

  const picture = { channels: "BGR", scale: "1", mean: "[1, 2, 3]", std: "2" };
  expect((await make({ x: [1, 3, 1, 1] }, files, { picture })).floats("x")).toEqual([
    -0.5, 24.5, 126,
  ]);
});

test.each([[[1, 1, 8, 8]], [[1, 8, 8, 1]], [[1, 8, 8]], [[1, 64]]])(
  "a model of the shape %j gets grey",
  async (shape) => {
    const made = await make(
      { x: shape },
      { "a.png": png(1, [[255, 0, 0]]), "b.png": png(1, [[0, 0, 0]]) },
    );
    expect(made.samples).toBe(2);
    expect(made.floats("x")).toEqual(near([...Array(64).fill(76 / 255), ...Array(64).fill(0)]));
  },
);

test.each<[Uint8Array, object, object]>([
  [patternPng(9, 9).subarray(0, 90), {}, { code: "damaged-file", file: "a.png" }],
  [Buffer.from("RIFF....WEBP"), {}, { code: "unknown-format", file: "a.png" }],
  [png(2 ** 30, [[0]]), {}, { message: expect.stringContaining("megapixels") }],
  [patternPng(2, 2), { size: "99999x99999" }, { code: "limit-exceeded" }],
  [patternPng(2, 2), { crop: "3x3" }, { code: "argument-mismatch" }],
  [patternPng(2, 2), { channels: "grey" }, { code: "argument-mismatch" }],
  [patternPng(2, 2), { std: "0" }, { code: "wrong-call" }],
  [patternPng(2, 2), { sise: "2" }, { code: "wrong-call" }],
])("what cannot be used is refused with its cause: case %#", async (file, picture, fault) => {
  expect(await refusalOf({ x: [1, 3, 4, 4] }, { "a.png": file }, { picture })).toMatchObject(fault);
});
