import fs from "node:fs";
import { expect, test } from "vitest";
import { echo, patternPng, png, TOKENIZER, textModel } from "../fixtures/media.ts";
import { npy, npz } from "../fixtures/tensors.ts";
import { unpackedByHand } from "../sharing/support.ts";
import { folderWith } from "./harness.ts";

const REPOSITORY = {
  "onnx/model_fp16.onnx": textModel(2),
  "onnx/model.onnx": textModel(),
  "onnx/model_q4.onnx": textModel(3),
  "tokenizer.json": TOKENIZER,
  "config.json": "{}",
  "vocab.txt": "the\ncat\n",
  "README.md": "# A model",
  "figure.png": patternPng(2, 2),
  "model.safetensors": "never read",
  "pytorch_model.bin": "never read",
  ".DS_Store": "\0",
};

const floatsOf = ({ bits }: { bits: string[] }) => [
  ...new Float32Array(Uint32Array.from(bits, Number).buffer),
];

test("a download cache's folder of links runs on a sample sentence, in its widest model", () => {
  const blobs = Object.values(REPOSITORY).map((content, place) => [`blobs/${place}`, content]);
  const folder = folderWith(Object.fromEntries(blobs));
  fs.mkdirSync(folder.path("snapshots/a/onnx"), { recursive: true });
  for (const [place, name] of [...Object.keys(REPOSITORY), "broken.txt"].entries()) {
    fs.symlinkSync(folder.path(`blobs/${place}`), folder.path(`snapshots/a/${name}`));
  }
  expect(folder.callForJson("run", ".")).toMatchObject({
    input_source: "given",
    diagnostics: [
      {
        file: "snapshots/a/onnx/model.onnx",
        fix: expect.stringMatching(/model_fp16.onnx, .*model_q4/),
      },
      { code: "sample-text", fix: expect.stringContaining("--text") },
    ],
  });
  // One of its files finds the tokenizer too.
  const { outputs } = folder.callForJson(
    "run",
    "snapshots/a/onnx/model_fp16.onnx",
    "--text",
    "Cat",
  );
  expect(floatsOf(outputs[0])).toEqual([4, 10, 6]);
  expect(folder.callForJson("run", ".", "--dim", "length=3").input_source).toBe("random");
});

test("a verdict on lines passes over their padding, and over nothing else", () => {
  const folder = folderWith({
    ...REPOSITORY,
    "a.txt": "the cat sat\r\ncat\r\n",
    "b.txt": "the cat sat\nmat",
  });
  const verdictOn = (file: string) =>
    folder.callForJson("compare", ".", "--inputs", file, "--plan", "float16").plans[0].verdict;
  expect([verdictOn("a.txt"), verdictOn("b.txt")]).toEqual(["within", "not-finite"]);
});

test("a link holds the tensors and the sizes chosen, and no text or file name", () => {
  const folder = folderWith({
    ...REPOSITORY,
    "secret.txt": "the walrus\ncat",
    "other/m.onnx": echo([1, "n"]),
  });
  const shared = (...args: string[]) => unpackedByHand(folder.callForJson("link", ...args).url);
  const whole = shared(".", "--inputs", "secret.txt");
  expect(whole).toContain("ulpscope.padding");
  for (const text of [whole, shared(".", "--inputs", "secret.txt", "--structure")]) {
    expect(text).not.toMatch(/secret|walrus|tokenizer/);
  }
  expect(shared("other/m.onnx")).toContain('"dimensions":{"n":16}');
});

test("a folder of pictures or of arrays is the samples of one input, in natural order", () => {
  const grey = (value: number) => png(1, [[value]], { type: 0 });
  const folder = folderWith({
    "m.onnx": echo([1, 1, 1, 1]),
    "photos/10.png": grey(10),
    "photos/2.PNG": grey(2),
    "photos/3.webp": "",
    "photos/._2.PNG": "",
    "arrays/10.npy": npy([[[10]]]),
    "arrays/2.npy": npy([[[2]]]),
    "a.npz": npz({ x: [[[[2]]]] }),
    "b.npz": npz({ x: [[[[10]]]] }),
  });
  for (const args of [
    ["photos", "--picture", "scale=1"],
    ["x=arrays"],
    ["a.npz", "--inputs", "b.npz"],
  ]) {
    const { samples, outputs } = folder.callForJson("run", "m.onnx", "--inputs", ...args);
    expect([samples, outputs[0].shape, floatsOf(outputs[0])]).toEqual([2, [2, 1, 1, 1], [2, 10]]);
  }
  expect(folder.call("check", "m.onnx", "--inputs", "photos").stderr).toMatch(
    /3.webp is left out.*by a guess.*--picture/s,
  );
});

test("a folder with no model, and a setting with nothing to set, are usage errors", () => {
  const folder = folderWith({ "weights/model.safetensors": "", "m.onnx": echo([1]) });
  expect(folder.call("check", "weights")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("export the model"),
  });
  expect(folder.call("run", "m.onnx", "--picture", "size=2").status).toBe(2);
});

test("check shows each open dimension with its inputs and axes", () => {
  const folder = folderWith({ "m.onnx": textModel() });
  expect(folder.call("check", "m.onnx").stdout).toContain(
    "length = 16 (chosen): axis 1 of input_ids, attention_mask",
  );
  expect(folder.callForJson("check", "m.onnx", "--dim", "batch=2").dimensions[0]).toEqual({
    name: "batch",
    size: 2,
    assumed: false,
    uses: [
      { input: "input_ids", axis: 0 },
      { input: "attention_mask", axis: 0 },
    ],
  });
});
