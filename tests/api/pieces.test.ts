// With a tiny cache, small models are cut into many pieces. The judge is an engine that holds them
// whole, and so takes none of those paths.
import { describe, expect, test } from "vitest";
import { createEngine, type Model, type RunOptions } from "../../wasm/api/index.ts";
import { bareLayer } from "../fixtures/artifacts.ts";
import { floatBytes, type Graph, ints, message, node, onnx, TYPES } from "../fixtures/onnx.ts";
import { file, safetensors } from "../fixtures/tensors.ts";
import { accepted, engine } from "./results.ts";

/** A piece has 16 and 256 words. */
const CRAMPED = await Promise.all([1024, 16_384].map((cacheBytes) => createEngine({ cacheBytes })));

const countOf = (shape: readonly number[]) => shape.reduce((count, extent) => count * extent, 1);

/** `last` takes the place of the last numbers, which lie in a piece of their own. */
function numbers(shape: readonly number[], ...last: number[]): Buffer {
  const size = countOf(shape) - last.length;
  const usual = Array.from({ length: size }, (_, at) => Math.sin(at * at + 1) * 2 ** -(at % 7));
  return floatBytes([...usual, ...last]);
}

function stored(shape: readonly number[], type: number, bytes: Uint8Array, field = 9): Buffer {
  return message(...shape.map((extent) => [1, extent] as const), [2, type], [field, bytes]);
}

const weight = (shape: readonly number[], ...last: number[]) =>
  stored(shape, TYPES.float, numbers(shape, ...last));

const bytesOf = (count: number) => Uint8Array.from({ length: count }, (_, at) => at * at + 3);
const IDS = { ids: { type: TYPES.int64, shape: [2, 3] } };
const LOWEST = -3.4028234663852886e38;
const INT4 = 22;

const product = (...last: number[]): Graph => ({
  inputs: { x: [5, 70] },
  initializers: { w: weight([70, 45], ...last) },
  nodes: [node("y = MatMul x w")],
});

const GRAPHS: Record<string, Graph> = {
  "a product whose terms lie apart": product(),
  "one with a weight that overflows, and one that vanishes": product(1e-30, 7e4),
  "one with the lowest number": product(LOWEST),
  "one with a NaN and an infinity": product(NaN, Infinity),
  "one whose terms lie side by side": {
    inputs: { x: [3, 70] },
    initializers: { w: weight([45, 70]), b: stored([45], TYPES.float, numbers([45]), 4) },
    nodes: [node("y = Gemm x w b", { attributes: { transB: 1 } })],
  },
  "weights on the left, and in a batch": {
    inputs: { x: [40, 3] },
    initializers: { v: weight([33, 40]), w: weight([4, 9, 33]) },
    nodes: [node("h = MatMul v x"), node("y = MatMul w h")],
  },
  "a head that is the embedding transposed": {
    inputs: IDS,
    initializers: { table: weight([90, 36]) },
    nodes: [node("w = Transpose table"), node("x = Gather table ids"), node("y = MatMul x w")],
  },
  "an embedding that is the head transposed": {
    inputs: IDS,
    initializers: { w: weight([36, 90]) },
    nodes: [node("table = Transpose w"), node("x = Gather table ids"), node("y = MatMul x w")],
  },
  "packed integers with a scale for each block": {
    inputs: { x: [2, 96] },
    initializers: { q: stored([96, 45], INT4, bytesOf((96 * 45) / 2)), s: weight([6, 45]) },
    nodes: [
      node("w = DequantizeLinear q s", { attributes: { axis: 0, block_size: 16 } }),
      node("y = MatMul x w"),
    ],
  },
  "a product of integers": {
    inputs: { x: { type: TYPES.uint8, shape: [3, 70] } },
    initializers: { w: stored([70, 45], TYPES.int8, bytesOf(70 * 45)) },
    nodes: [node("y = MatMulInteger x w")],
  },
  "a weight that is joined, rearranged and cast, and is an output too": {
    inputs: { x: [2, 60] },
    initializers: { a: weight([30, 40]), shape: ints([60, 40]) },
    nodes: [
      node("b = Constant", { attributes: { value: weight([30, 40], 1e6) } }),
      node("c = Concat a b", { attributes: { axis: 1 } }),
      node("t = Transpose c"),
      node("r = Reshape t shape"),
      node("half = Cast r", { attributes: { to: TYPES.half } }),
      node("w = Cast half", { attributes: { to: TYPES.float } }),
      node("unread = Exp w"),
      node("y = MatMul x w"),
    ],
    outputs: ["y", "half"],
  },
  "a convolution": {
    inputs: { x: [1, 12, 5, 5] },
    initializers: { w: weight([20, 6, 3, 3]), b: weight([20]) },
    nodes: [node("y = Conv x w b", { attributes: { group: 2 } })],
  },
};

const PLANS = [
  "declared",
  "float64",
  "float16",
  "e4m3",
  "bfloat16,compute=float32",
  "float16,accumulate=float32,order=pairwise",
  "bfloat16,round=zero",
  "bfloat16,round=stochastic",
  "fp8",
  "float32,weights=e4m3,scale=tensor",
  "float32,weights=e4m3,scale=channel",
  "mxfp4",
  "nvfp4",
  "float32,weights=int4,zero_point,scale=channel",
  "float32,weights=int8,scale=tile:8",
  "float32,weights=nf4",
  "w4a16",
  "fp8,device=h100,promote=32",
  "mxfp8,device=b200",
];

/** An error of a node is a sum over its elements, which pieces add in another order. */
function toNineDigits(result: object): unknown {
  const round = (_: string, value: unknown) =>
    typeof value === "number" ? value.toPrecision(9) : value;
  return JSON.parse(JSON.stringify(result, round));
}

function expectAlike(load: (from: typeof engine) => Model, options: RunOptions = {}) {
  const whole = load(engine);
  const comparing = { ...options, plans: ["float16,compute=float32", "fp8"], maxError: 1e-5 };
  const runs = PLANS.map((plan) => whole.run({ ...options, plan }));
  const comparison = toNineDigits(accepted(whole.compare(comparing)));
  for (const cramped of CRAMPED) {
    const model = load(cramped);
    for (const [place, plan] of PLANS.entries()) {
      expect({ plan, ...model.run({ ...options, plan }) }).toEqual({ plan, ...runs[place] });
    }
    expect(toNineDigits(model.compare(comparing))).toEqual(comparison);
  }
}

describe("pieces change no bit, flag, warning or cause", () => {
  test.each(Object.entries(GRAPHS))("of %s", (_, graph) => {
    expectAlike((from) => from.load(onnx(graph)));
  });

  const entry = (shape: number[], start: number) => ({
    dtype: "F32",
    shape,
    data_offsets: [start, start + 4 * countOf(shape)],
  });

  test("of StableHLO whose weights are arguments", () => {
    const module = `func.func @main(%x: tensor<3x70xf32>, %w: tensor<70x45xbf16>) -> tensor<3x45xf32> {
      %h = stablehlo.convert %x : (tensor<3x70xf32>) -> tensor<3x70xbf16>
      %y = stablehlo.dot_general %h, %w, contracting_dims = [1] x [0] : (tensor<3x70xbf16>, tensor<70x45xbf16>) -> tensor<3x45xf32>
      return %y : tensor<3x45xf32>
    }`;
    const weights = safetensors({ w: entry([70, 45], 0) }, numbers([70, 45]));
    expectAlike((from) => from.load(module), { inputs: [file("w.safetensors", weights)] });
  });

  test("of an artifact whose weights are supplied", () => {
    const header = { "1.weight": entry([45, 70], 0), "1.bias": entry([45], 4 * 45 * 70) };
    const weights = file("w.safetensors", safetensors(header, numbers([45, 71], 1e-30)));
    expectAlike((from) => from.load(bareLayer(70, 45), [weights]));
  });
});

test("an element of a product in pieces is explained as any other", () => {
  const [whole, ...cut] = [engine, ...CRAMPED].map((from) =>
    from.load(onnx(product())).explain("y", 100, { plan: "fp8" }),
  );
  expect(cut).toEqual([whole, whole]);
  expect(whole?.ok).toBe(true);
});

test("a file that is damaged is refused alike", () => {
  const bytes = onnx(product());
  for (const length of [20, 200, 5000, bytes.length - 30, bytes.length - 1]) {
    const [whole, ...cut] = [engine, ...CRAMPED].map(
      (from) => from.load(bytes.subarray(0, length)).diagnostics,
    );
    expect(whole?.[0]?.code).toBe("damaged-file");
    expect(cut).toEqual([whole, whole]);
  }
});
