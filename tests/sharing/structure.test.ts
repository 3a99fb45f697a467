// Two models that differ only in what was trained or given must have one and the same skeleton.
import { expect, test } from "vitest";
import type { InputOptions } from "../../wasm/api/types.ts";
import { accepted, engine, numbersOf } from "../api/results.ts";
import { bools, type Graph, ints, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";

function skeletonOf(model: string | Uint8Array, options: InputOptions = {}): string {
  return accepted(engine.load(model).convert({ ...options, to: "tokens" })).text;
}

const onVector = (initializers: Graph["initializers"], ...nodes: string[]) =>
  onnx({ inputs: { x: [4] }, initializers, nodes: nodes.map((text) => node(text)) });

const moduleOf = (body: string) =>
  `func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {\n${body}\nreturn %y : tensor<4xf32>\n}`;

/** Each is given 2, and then 3. */
const MODELS: Record<string, (value: number) => string | Uint8Array> = {
  "a bias of one element": (value) => onVector({ b: tensor([value]) }, "y = Add x b"),
  "a scalar parameter": (value) => onVector({ "head.t": tensor(value) }, "y = Mul x head.t"),
  "a trained scalar with no name": (value) => onVector({ t: tensor(value / 7) }, "y = Mul x t"),
  "a weight that is all one value": (value) =>
    onVector({ w: tensor(Array(4).fill(value)) }, "y = Mul x w"),
  "a quantised weight, its scale and its zero point": (value) =>
    onVector(
      {
        q: tensor([value, 7, 8, 9], TYPES.int8),
        scale: tensor(1 / value),
        zero: tensor(value - 2, TYPES.int8),
      },
      "w = DequantizeLinear q scale zero",
      "y = Mul x w",
    ),
  "a table of indices": (value) => onVector({ i: ints([value, 0, 1]) }, "y = Gather x i"),
  "a pruning mask": (value) =>
    onVector({ m: bools([value - 2, 1, 0, 1]), z: tensor(0) }, "y = Where m x z"),
  "a scalar in StableHLO": (value) =>
    moduleOf(`%w = stablehlo.constant dense<${value}.625> : tensor<4xf32>
      %y = stablehlo.add %x, %w : tensor<4xf32>`),
  "a scalar in a region": (value) =>
    moduleOf(`%y = "stablehlo.map"(%x) ({ ^bb0(%a: tensor<f32>):
      %w = stablehlo.constant dense<${value}.625> : tensor<f32>
      %b = stablehlo.add %a, %w : tensor<f32>
      stablehlo.return %b : tensor<f32>
    }) {dimensions = array<i64: 0>} : (tensor<4xf32>) -> tensor<4xf32>`),
  "a literal of a formula": (value) => `y = [${value}.625] * 0.5`,
};

test.each(Object.entries(MODELS))("%s is erased, and the skeleton runs", (_, model) => {
  const skeleton = skeletonOf(model(2));
  expect(skeletonOf(model(3))).toBe(skeleton);
  expect(skeletonOf(skeleton)).toBe(skeleton);
  const [output] = accepted(engine.load(skeleton).run()).outputs;
  expect(numbersOf(output).every(Number.isFinite)).toBe(true);
});

test("an integer input that the graph was lowered for is erased", () => {
  const model = onnx({
    inputs: { x: [4], end: { type: TYPES.int64, shape: [1] } },
    initializers: { start: ints([0]) },
    nodes: [node("y = Slice x start end")],
  });
  const given = (end: number) => ({
    inputs: [{ name: "end", path: "end.json", bytes: Buffer.from(`[${end}]`) }],
  });
  expect(skeletonOf(model, given(4242))).toBe(skeletonOf(model, given(9)));
});

test("a model with nothing trained computes the same from its skeleton", () => {
  const below = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(column <= row)));
  const model = onnx({
    inputs: { x: [4, 4] },
    initializers: {
      epsilon: tensor([1e-5]),
      power: tensor([5]),
      root: tensor(Math.SQRT2),
      blocked: tensor(-1e9),
      causal: bools(below),
      positions: ints([0, 1, 2]),
      last: ints(3),
      scales: tensor([1.5]),
    },
    nodes: [
      node("p = Pow x power"),
      node("a = Add p epsilon"),
      node("b = Div a root"),
      node("c = LeakyRelu b", { attributes: { alpha: { float: 0.37 } } }),
      node("d = Where causal c blocked"),
      node("e = Gather d last"),
      node("f = Gather e positions"),
      node("y = Resize f  scales", { attributes: { mode: "linear" } }),
    ],
  });
  const skeleton = skeletonOf(model);
  expect(skeleton).not.toContain("null");
  expect(skeletonOf(skeleton)).toBe(skeleton);
  const outputsOf = (source: string | Uint8Array) => accepted(engine.load(source).run()).outputs;
  expect(outputsOf(skeleton)).toEqual(outputsOf(model));
});
