// What plans do inside ONNX's operators, and what they leave alone.
import { expect, test } from "vitest";
import { type Attribute, ints, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { Draws } from "../fixtures/peer.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

type Stored = Record<string, Uint8Array>;

/** One node, whose input `x` has this shape and is random unless it is given. */
function modelOf(
  call: string,
  shape: number[],
  initializers: Stored = {},
  attributes: Record<string, Attribute> = {},
) {
  const nodes = [node(`y = ${call}`, { attributes })];
  return engine.load(onnx({ inputs: { x: shape }, initializers, nodes, opset: 29 }));
}

function resultOf(model: ReturnType<typeof modelOf>, plan: string, x?: Uint8Array): number[] {
  const inputs = x && [{ path: "x.pb", bytes: x }];
  const [y] = accepted(model.run({ plan, inputs })).outputs;
  return numbersOf(y && engine.cast(y, "float64").tensor);
}

const draws = new Draws(1);
const PRODUCTS = {
  Einsum: modelOf("Einsum x w", [4, 64], { w: draws.floats([8, 64]) }, { equation: "bi,oi->bo" }),
  DeformConv: modelOf("DeformConv x w offsets", [1, 16, 4, 4], {
    w: draws.floats([2, 16, 2, 2]),
    offsets: draws.floats([1, 8, 3, 3]),
  }),
  DFT: modelOf("DFT x", [1, 64, 1]),
};

test.each(Object.entries(PRODUCTS))("the product in %s obeys a plan's settings", (op, model) => {
  const under = (plan: string) => resultOf(model, plan);
  expect(under("float32,operands=e4m3")).not.toEqual(under("float32"));
  expect(under("bfloat16,accumulate=float32")).not.toEqual(under("bfloat16"));
  // The tables of a transform are no weights of the model's.
  const hasWeights = under("float32,weights=e4m3").join() !== under("float32").join();
  expect(hasWeights).toBe(op !== "DFT");
  const kept = accepted(model.run({ plan: "float32,operands=e4m3", keep: ["y"] })).outputs;
  expect(kept).toEqual(accepted(model.run({ plan: "float32" })).outputs);
});

// biome-ignore format: a case to a line
const EXTREMES: [op: string, x: number[], want: number[], Record<string, Attribute>?][] = [
  ["Softplus", [60_000, -9], [60_000, Math.log1p(Math.exp(-9))]],
  ["Mish", [60_000, -60_000], [60_000, 0]],
  ["Elu", [60_000, -(2 ** -12)], [60_000, -(2 ** -12)]],
  ["Celu", [60_000, -20], [60_000, -1]],
  ["Swish", [60_000, -60_000], [60_000, 0]],
  ["ReduceLogSumExp", [1000, 1000], [1000 + Math.LN2]],
  ["LogCumSumExp", [-1000, -1000, 1000], [-1000, Math.LN2 - 1000, 1000]],
  ["LogSoftmax", [0, -9], [-Math.log1p(Math.exp(-9)), -9]],
  ["ReduceL2", [3000, 4000], [5000]],
  ["ReduceL2", [3 * 2 ** -14, 4 * 2 ** -14], [5 * 2 ** -14]],
  ["LpNormalization", [3000, 4000], [0.6, 0.8]],
  ["LRN", [2000], [2000 / 401 ** 0.75], { size: 1 }],
];

test.each(EXTREMES)("%s of %j stays accurate in float16", (...[op, x, want, attributes]) => {
  const rows = op === "LRN" ? [x] : x;
  const model = modelOf(`${op} x`, op === "LRN" ? [1, 1] : [x.length], {}, attributes);
  const { outputs, flags } = accepted(
    model.run({ plan: "float16", inputs: [{ path: "x.pb", bytes: tensor(rows) }] }),
  );
  expect(flags).not.toContain("overflow");
  const errors = numbersOf(outputs[0]).map(
    (y, i) => Math.abs(y - Number(want[i])) / (Math.abs(Number(want[i])) || 1),
  );
  expect(errors).toHaveLength(want.length);
  expect(Math.max(...errors)).toBeLessThan(3e-3);
});

test("a plan does not move the pixels that GridSample and RoiAlign read", () => {
  // bfloat16 holds neither 1,001 nor the position 750.25.
  const x = tensor([[[Array.from({ length: 1001 }, (_, pixel) => (pixel === 750 ? 8 : 0))]]]);
  const grid = modelOf("GridSample x grid", [1, 1, 1, 1001], { grid: tensor([[[[0.5, 0]]]]) });
  const stored = { box: tensor([[748, 0, 752, 1]]), batch: ints([0]) };
  const box = modelOf("RoiAlign x box batch", [1, 1, 1, 1001], stored, { output_width: 4 });
  for (const plan of ["bfloat16", "bfloat16,round=stochastic"]) {
    expect(resultOf(grid, plan, x)).toEqual([6]);
    expect(resultOf(box, plan, x)).toEqual([0, 0, 8, 0]);
  }
});

test.each([1024, 1030, 521])("a transform of %i points is the plain sum", (length) => {
  const signal = Array.from({ length }, () => draws.whole(-9, 9));
  const x = tensor([signal.map((value) => [value])]);
  const spectrum = resultOf(modelOf("DFT x", [1, length, 1]), "float64", x);
  for (const frequency of [0, 1, 37, length - 2]) {
    const angle = (-2 * Math.PI * frequency) / length;
    const parts = [Math.cos, Math.sin].map((wave) =>
      signal.reduce((sum, value, place) => sum + value * wave(angle * place), 0),
    );
    const near = parts.map((part) => expect.closeTo(part, 7));
    expect(spectrum.slice(2 * frequency, 2 * frequency + 2)).toEqual(near);
  }
});

test("a window is rounded once", () => {
  const model = modelOf("HannWindow size", [1], { size: ints(1000) });
  const [exact] = accepted(model.run({ plan: "float64" })).outputs;
  const [narrow] = accepted(model.run({ plan: "bfloat16" })).outputs;
  expect(narrow?.data).toEqual(exact && engine.cast(exact, "bfloat16").tensor.data);
});

const meanOf = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

// biome-ignore format: a case to a line
const NOISES: [op: string, mean: number, variance: number, Record<string, Attribute>][] = [
  ["RandomNormalLike x", 3, 4, { mean: { float: 3 }, scale: { float: 2 } }],
  ["RandomNormal", 0, 1, { shape: [20_000], seed: { float: 7 } }],
  ["RandomUniformLike x", 0.5, 1 / 12, {}],
  ["RandomUniform", 1, 3, { shape: [20_000], low: { float: -2 }, high: { float: 4 } }],
  ["Bernoulli quarters", 0.25, 3 / 16, {}],
  ["Multinomial logits", 1.5, 3 / 4, { sample_size: 20_000, dtype: TYPES.float }],
];

test.each(NOISES)("%s draws the same noise under every plan", (op, mean, variance, attributes) => {
  const stored = {
    quarters: tensor(Array.from({ length: 20_000 }, () => 0.25)),
    logits: tensor([[0, -Infinity, Math.log(3)]]),
  };
  const model = modelOf(op, [20_000], stored, attributes);
  const noise = resultOf(model, "float64");
  expect(meanOf(noise)).toBeCloseTo(mean, 1);
  expect(meanOf(noise.map((value) => (value - mean) ** 2)) / variance).toBeCloseTo(1, 1);
  const gaps = resultOf(model, "float16").map((value, i) => Math.abs(value - Number(noise[i])));
  // A few classes may change, since the running totals are the plan's.
  expect(meanOf(gaps)).toBeLessThan(2e-3);
});

test("two random nodes with no seed draw different noise", () => {
  const nodes = [
    node("a = RandomNormalLike x"),
    node("b = RandomNormalLike x"),
    node("y = Sub a b"),
  ];
  const model = engine.load(onnx({ inputs: { x: [4] }, nodes }));
  expect(resultOf(model, "float32")).not.toContain(0);
});

test.each([
  ["GatherElements table x", [1]],
  ["ScatterElements table x one", [1]],
  ["ScatterND table x one", [1, 1]],
  ["NegativeLogLikelihoodLoss row x", [1]],
  ["ReverseSequence column x", [1]],
  ["RoiAlign image box x", [1]],
])("an index out of range stops %s at its node", (call, shape) => {
  const initializers = {
    table: tensor([1, 2]),
    one: tensor([1]),
    row: tensor([[1, 2]]),
    column: tensor([[1], [2]]),
    image: tensor([[[[1]]]]),
    box: tensor([[0, 0, 1, 1]]),
  };
  const inputs = { x: { type: TYPES.int64, shape } };
  const model = engine.load(onnx({ inputs, initializers, nodes: [node(`y = ${call}`)] }));
  const x = { path: "x.pb", bytes: ints(shape.length > 1 ? [[7]] : [7]) };
  expect(firstError(model.run({ inputs: [x] }))).toMatchObject({
    node: "y",
    code: "domain-error",
    message: expect.stringContaining("the index 7 is out of range"),
  });
});

test.each([
  ["Asin x", "float32"],
  ["Asinh x", "float16"],
  ["ReduceL2 x", "float32"],
  ["PRelu x x", "float16"],
  ["DFT x", "float16"],
])("under autocast, %s of a product is %s", (call, type) => {
  const nodes = [node("x = MatMul a a"), node(`y = ${call}`)];
  const model = engine.load(onnx({ inputs: { a: [2, 2] }, nodes }));
  expect(accepted(model.run({ plan: "autocast-float16" })).outputs[0]?.dtype).toBe(type);
});

const SAMPLED = modelOf("GridSample x grid", [1, 2, 3, 3], { grid: draws.floats([1, 2, 2, 2]) });

test.each(["artifact", "stablehlo"] as const)("a saved %s keeps a plan's bits", (to) => {
  for (const model of [SAMPLED, ...Object.values(PRODUCTS), modelOf("RandomNormalLike x", [9])]) {
    const shape = model.nodes[0]?.shape ?? [];
    const x = new Draws(2).floats(shape);
    const { text } = accepted(model.convert({ to, plan: "bfloat16" }));
    expect(resultOf(engine.load(text), "declared", x)).toEqual(resultOf(model, "bfloat16", x));
  }
});

test("an element that was sampled can be explained", () => {
  const explanation = accepted(SAMPLED.explain("y", 0, { plan: "float16" }));
  expect(JSON.stringify(explanation)).toContain('"multiply"');
});
