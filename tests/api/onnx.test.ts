import { expect, test } from "vitest";
import { ArgumentError } from "../../wasm/api/index.ts";
import * as fixtures from "../fixtures/onnx.ts";
import { ints, message, node, onnx, TYPES, tensor, weightedSum } from "../fixtures/onnx.ts";
import { file, npy, zip } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, nested } from "./results.ts";

const json = (value: unknown) => [file("inputs.json", JSON.stringify(value))];

test("a node has its own name, or else its first output's, and no two are alike", () => {
  const nodes = [
    node("a = Neg x", { name: "x" }),
    node("b = Add a w"),
    node("c = Neg b", { name: "x" }),
  ];
  // Old files list their weights among the inputs.
  const model = engine.load(
    onnx({ inputs: { x: [], w: [] }, initializers: { w: tensor(1) }, nodes }),
  );
  expect(model.nodes.map(({ name }) => name)).toEqual(["x", "x#2", "w", "b", "x#3"]);
  expect(model).toMatchObject({ inputs: ["x"], outputs: ["x#3"], outputNames: ["c"] });
});

test("nodes may come in any order, but not in a cycle", () => {
  const load = (first: string) =>
    engine.load(
      onnx({ inputs: { x: [] }, nodes: [node("y = Neg t"), node(first)], outputs: ["y"] }),
    );
  expect(nested(accepted(load("t = Abs x").run({ inputs: json(-3) })).outputs[0])).toBe(-3);
  expect(load("t = Abs y").diagnostics).toMatchObject([{ code: "invalid-parent" }]);
});

test("unsupported operators are listed at once, with counts", () => {
  const nodes = [
    node("a = StringSplit x"),
    node("b = StringSplit a"),
    node("c = ZipMap b", { domain: "ai.onnx.ml" }),
  ];
  const model = engine.load(onnx({ inputs: { x: [1] }, nodes }));
  expect(model.status).toBe("unsupported");
  expect(model.diagnostics).toMatchObject([
    {
      code: "unsupported",
      node: "a",
      fix: expect.not.stringMatching(/cut|without/),
      message: expect.stringContaining("StringSplit (2 nodes) and ai.onnx.ml.ZipMap (1 node)"),
    },
  ]);
});

test("an open extent comes from the inputs, or from the options, and a batch is else 1", () => {
  const model = engine.load(weightedSum(["batch", 3]));
  const dimensions = { batch: 8 };
  expect(model.dimensions).toEqual(["batch"]);
  expect(accepted(model.run({ dimensions })).outputs[0]?.shape).toEqual([8]);
  expect(accepted(model.run())).toMatchObject({
    outputs: [{ shape: [1] }],
    diagnostics: [{ code: "assumed-extent", severity: "note" }, { code: "made-up-inputs" }],
  });
  expect(
    accepted(
      model.run({
        dimensions,
        inputs: json([
          [1, 2, 3],
          [0, 0, 1],
        ]),
      }),
    ),
  ).toMatchObject({
    outputs: [{ shape: [2] }],
    samples: 1,
    diagnostics: [{ code: "assumed-extent", severity: "warning" }],
  });
  expect(() => model.run({ dimensions: { bach: 8 } })).toThrow(ArgumentError);
});

test("a model that does not fit extents of 1 is valid, and waits for them", () => {
  const model = engine.load(weightedSum([""]));
  expect(model).toMatchObject({ status: "valid", diagnostics: [{ code: "awaits-inputs" }] });
  expect(model.run({ dimensions: { "x:0": 3 } }).ok).toBe(true);
});

test("shapes are computed at their declared types under any plan", () => {
  // In float8, 0.7 would be 0.6875 and the size 6, and 1000 would be NaN.
  const nodes = [node("s = Div top bottom"), node("y = Resize x  s")];
  const initializers = { top: tensor([700]), bottom: tensor([1000]) };
  const model = engine.load(onnx({ inputs: { x: [10] }, initializers, nodes }));
  const run = accepted(model.run({ plan: "float8_e4m3fn", generate: ["ones"] }));
  expect(run).toMatchObject({ outputs: [{ shape: [7] }], flags: [] });
});

test("a shape may be an argument, and a saved model then takes only that one", () => {
  const inputs = { x: [2], to: { type: TYPES.int64, shape: [2] } };
  const model = engine.load(onnx({ inputs, nodes: [node("y = Reshape x to")] }));
  const row = json({
    inputs: [
      [1, 2],
      [1, 2],
    ],
  });
  const column = json({
    inputs: [
      [1, 2],
      [2, 1],
    ],
  });
  expect(nested(accepted(model.run({ inputs: row })).outputs[0])).toEqual([[1, 2]]);
  expect(nested(accepted(model.run({ inputs: column })).outputs[0])).toEqual([[1], [2]]);

  const saved = engine.load(accepted(model.convert({ to: "artifact", inputs: row })).text);
  expect(saved.run({ inputs: row }).ok).toBe(true);
  expect(firstError(saved.run({ inputs: column }))?.code).toBe("argument-mismatch");
});

test.each([
  ["float_data", message([1, 2], [2, 1], [4, fixtures.floatBytes([1, -2])]), [1, -2]],
  ["packed int64_data", message([1, 2], [2, 7], [7, Buffer.of(5, 0x80, 1)]), [5, 128]],
  ["float16 words", tensor([0x3c00, 0xc000], TYPES.half), [1, -2]],
  ["negative int8", tensor([-128, 127], TYPES.int8), [-128, 127]],
  ["int4, low half first", message([1, 3], [2, 22], [9, Buffer.of(0xf1, 7)]), [1, -1, 7]],
  ["int64", ints([-1, 2 ** 40]), [-1, 2 ** 40]],
])("a tensor is read from %s", (_, bytes, want) => {
  expect(nested(accepted(engine.readTensors(bytes)).tensors[0])).toEqual(want);
});

test("external data is named when it is missing, and checked against its file's size", () => {
  const bytes = weightedSum([3], "parts/w.bin");
  expect(engine.load(bytes)).toMatchObject({
    externalFiles: ["parts/w.bin"],
    diagnostics: [{ code: "missing-file", message: expect.stringContaining("parts/w.bin") }],
  });
  const whole = engine.load(bytes, [file("w.bin", fixtures.EXTERNAL_WEIGHTS)]);
  expect(nested(accepted(whole.run({ inputs: json([1, 2, 3]) })).outputs[0])).toBe(321);
  const cut = engine.load(bytes, [file("w.bin", fixtures.EXTERNAL_WEIGHTS.subarray(1))]);
  expect(cut.diagnostics).toMatchObject([{ code: "damaged-file", node: "w" }]);
});

test.each(["../w", "a/../../w", "..\\w", "/w", "C:\\w"])("the path %s is refused", (path) => {
  const model = engine.load(weightedSum([3], path), [file(path, fixtures.EXTERNAL_WEIGHTS)]);
  expect(model).toMatchObject({ externalFiles: [], diagnostics: [{ code: "unsafe-path" }] });
});

test("a model that is cut short anywhere is said to be so", () => {
  const bytes = weightedSum([3]);
  for (let length = 2; length < bytes.length; ++length) {
    expect(engine.load(bytes.subarray(0, length)).diagnostics).toMatchObject([
      { message: "the ONNX file ends before it is complete" },
    ]);
  }
});

test.each([
  ["a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\nsize 9\n", "git lfs pull"],
  ["a PyTorch checkpoint", zip({ "model/data.pkl": Buffer.of(0x80, 2) }), "torch.onnx.export"],
  ["a Python pickle", Buffer.of(0x80, 4, 0x95), "torch.onnx.export"],
  ["a web page", "\n<!DOCTYPE html>\n<html>", "raw file"],
  ["a NumPy array", npy([1]), "inputs"],
])("%s is told apart from a model", (what, bytes, advice) => {
  expect(engine.load(bytes).diagnostics).toMatchObject([
    { message: expect.stringContaining(what), fix: expect.stringContaining(advice) },
  ]);
});
