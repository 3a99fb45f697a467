import { expect, test } from "vitest";
import type { InputOptions } from "../../wasm/api/types.ts";
import { type Graph, ints, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { engine } from "./results.ts";

const ids = (...shape: (number | string)[]) => ({ type: TYPES.int64, shape });

function sizesOf(graph: Graph, options: InputOptions = {}) {
  const run = engine.load(onnx(graph)).run(options);
  return run.ok ? Object.fromEntries(run.dimensions.map(({ name, size }) => [name, size])) : run;
}

/** A model that runs at any sizes. */
function taking(inputs: NonNullable<Graph["inputs"]>): Graph {
  return { inputs, nodes: [node(`y = Identity ${Object.keys(inputs)[0]}`)] };
}

test.each<[NonNullable<Graph["inputs"]>, Record<string, number>]>([
  [{ images: ["n", 3, "h", "w"] }, { n: 1, h: 224, w: 224 }],
  [{ x: [1, "", "", 3] }, { "x:1": 224, "x:2": 224 }],
  [{ pixel_values: ["b", "c", "h", "w"] }, { b: 1, c: 3, h: 224, w: 224 }],
  [{ sample: [1, 4, "h", "w"] }, { h: 64, w: 64 }],
  [{ input_values: ["b", "t"] }, { b: 1, t: 16000 }],
  [{ x: ["seq", "batch", 8] }, { seq: 16, batch: 1 }],
  [
    { tokens: ids("s0", "s1"), attention_mask: ids("s2", "s3") },
    { s0: 1, s1: 16, s2: 1, s3: 16 },
  ],
  [
    { x: [1, "s"], y2: [1, "2*s + 1"] },
    { s: 16, "2*s + 1": 33 },
  ],
])("sizes suit what an axis seems to be: %j", (inputs, sizes) => {
  expect(sizesOf(taking(inputs))).toEqual(sizes);
});

test.each(["past + new", "total_length", "s9"])(
  "a mask of length %s spans cache and tokens",
  (all) => {
    const decoder = taking({
      input_ids: ids(1, "new"),
      attention_mask: ids(1, all),
      "past_key_values.0.key": [1, 2, "past", 4],
    });
    expect(sizesOf(decoder)).toEqual({ new: 16, past: 0, [all]: 16 });
    expect(sizesOf(decoder, { dimensions: { new: 3, past: 5 } })).toMatchObject({ [all]: 8 });
  },
);

test("other sizes are tried until the model runs", () => {
  // 224 is no multiple of 64.
  const tiles = {
    inputs: { x: [1, 1, "h", 1] },
    initializers: { shape: ints([-1, 64]) },
    nodes: [node("y = Reshape x shape")],
  };
  expect(sizesOf(tiles)).toEqual({ h: 256 });

  const eightPositions = {
    inputs: { x: ids("length") },
    initializers: { table: tensor([0, 1, 2, 3, 4, 5, 6, 7]), zero: ints(0), one: ints(1) },
    nodes: [
      node("shape = Shape x"),
      node("n = Gather shape zero"),
      node("positions = Range zero n one"),
      node("y = Gather table positions"),
    ],
  };
  expect(sizesOf(eightPositions)).toEqual({ length: 8 });
});

test("otherDimensions replaces the choice, and the result says what was assumed", () => {
  const model = engine.load(onnx(taking({ x: ["n", 3, "h", "w"] })));
  expect(model.prepare({ dimensions: { w: 5 }, otherDimensions: 1 })).toMatchObject({
    inputs: [{ shape: [1, 3, 1, 5] }],
    assumedDimensions: ["n", "h"],
  });
  expect(model.declaredInputs[0]?.axes?.slice(0, 2)).toEqual([
    { size: null, dimension: "n" },
    { size: 3, dimension: null },
  ]);
});
