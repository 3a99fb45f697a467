// Operators, on values whose results follow from its definition with pencil and paper.
import { expect, test } from "vitest";
import type { Attribute, Nested } from "../fixtures/onnx.ts";
import { bools, flat, ints, onnx, shapeOf, TYPES, tensor } from "../fixtures/onnx.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

/** Plain numbers are float32, and null is an input that is left out. */
type Operand = Nested | Uint8Array | null;
type Settings = Record<string, Attribute>;
/** An operator may have its opset after it, as in "Softmax-11". Several results have names. */
type Case = [op: string, operands: Operand[], want: Nested | Record<string, Nested>, Settings?];

function run(operator: string, operands: Operand[], outputs: string[], attributes?: Settings) {
  const [op = "", opset = "23"] = operator.split("-");
  const inputs = operands.map((operand, index) => (operand === null ? "" : `in${index}`));
  const stored = operands.flatMap((operand, index) =>
    operand === null
      ? []
      : [[inputs[index], operand instanceof Uint8Array ? operand : tensor(operand)]],
  );
  const nodes = [{ op, inputs, outputs, attributes }];
  const initializers = Object.fromEntries(stored);
  return engine.load(onnx({ nodes, initializers, opset: Number(opset) })).run();
}

const float = (value: number) => ({ float: value });
const bytes = (values: Nested) => tensor(values, TYPES.uint8);
/** One sample with one channel. */
const line = (...values: number[]) => [[values]];
const { E, LN2, PI } = Math;
const EXACT = { epsilon: float(0) };
const INT64 = { kind: "integer", signed: true, width: 64 } as const;
const LN3 = Math.log(3);
const LARGEST = 3.4028235e38;
/** One head of tokens with one feature each. */
const head = (...values: number[]) => [[values.map((value) => [value])]];
/** With equal scores, each query gets the mean of the values that it sees. */
const EVEN = [head(0, 0, 0), head(0, 0, 0), head(2, 4, 12)];
/** Under a cap of 2, the scores become 0 and 2 tanh(ln 2) = 1.2. */
const CAPPED = [head(1), head(0, 2 * LN2), head(4, 8), [-Infinity, 1]];
const CACHES = { keys: head(0, 2 * LN2), values: head(4, 8) };

/** Counts the 1-gram 2, and the 2-gram 1 2 with up to two items between. */
const BIGRAMS = {
  pool_int64s: [2, 1, 2],
  ngram_counts: [0, 1],
  ngram_indexes: [0, 1],
  min_gram_length: 1,
  max_gram_length: 2,
  max_skip_count: 2,
};

// biome-ignore format: a case to a line
const GRID = [[1, 2, 3], [4, 5, 6]];

// biome-ignore format: a case to a line
const CASES: Case[] = [
  ["Abs", [[-2, 3]], [2, 3]],
  ["Neg", [[-2, 3]], [2, -3]],
  ["Sqrt", [[9, -1]], [3, Number.NaN]],
  ["Log", [[E, 0]], [1, -Infinity]],
  ["Exp", [LN2], 2],
  ["Sin", [PI / 6], 0.5],
  ["Cos", [PI / 3], 0.5],
  ["Tanh", [LN2], 0.6],
  ["Erf", [1], 0.8427008],
  ["Reciprocal", [4], 0.25],
  ["Add", [GRID, [10, 20, 30]], [[11, 22, 33], [14, 25, 36]]],
  ["Add-6", [GRID, [10, 20]], [[11, 12, 13], [24, 25, 26]], { broadcast: 1, axis: 0 }],
  ["Sub", [1, [3, 5]], [-2, -4]],
  ["Mul", [[[1], [2]], [3, 4]], [[3, 4], [6, 8]]],
  ["Div", [ints([-7, 7]), ints(2)], [-3, 3]],
  ["Pow", [[-2, 3], ints(3)], [-8, 27]],
  ["Pow", [ints(9), 0.5], 3],
  ["Sum", [1, [2, 3], 10], [13, 14]],
  ["Max", [[1, 5], 3, [4, 0]], [4, 5]],
  ["Min", [[1, 5], 3], [1, 3]],
  ["Equal", [[1, 2], 2], [0, 1]],
  ["Greater", [[1, 2, 3], 2], [0, 0, 1]],
  ["Less", [[1, 2, 3], 2], [1, 0, 0]],
  ["And", [bools([1, 1, 0]), bools([1, 0, 0])], [1, 0, 0]],
  ["Not", [bools([1, 0])], [0, 1]],
  ["IsNaN", [[Number.NaN, Infinity]], [1, 0]],
  ["Where", [bools([1, 0]), 7, [1, 2]], [7, 2]],
  ["Clip", [[-5, 5], null, 2], [-5, 2]],
  ["Clip", [[-Infinity, Infinity], 0], [0, LARGEST]],
  ["Clip", [[-Infinity, Infinity], null, 0], [-LARGEST, 0]],
  ["Clip-6", [[-Infinity, Infinity]], [-LARGEST, LARGEST]],
  ["Clip-6", [[-5, 5]], [-1, 5], { min: float(-1) }],
  ["Cast", [[-1.9, 1.9]], [-1, 1], { to: TYPES.int32 }],
  ["Cast", [[2, 1000]], [2, Number.NaN], { to: 17, saturate: 0 }],
  ["Cast", [[1000, Infinity]], [240, Number.NaN], { to: 18 }],
  ["Cast-24", [[1000, Infinity]], [240, 240], { to: 18 }],
  ["CastLike", [2049, tensor(0, TYPES.half)], 2048],

  ["Relu", [[-1, 2]], [0, 2]],
  ["LeakyRelu", [[-4, 2]], [-1, 2], { alpha: float(0.25) }],
  ["Sigmoid", [LN3], 0.75],
  ["HardSigmoid", [[-9, 1, 9]], [0, 0.7, 1]],
  ["HardSwish", [[1.5, 4]], [1.125, 4]],
  ["Gelu", [1], 0.8413447],
  ["Softmax", [[[[0], [LN3]]]], [[[1], [1]]]],
  ["Softmax-11", [[[[0], [LN3]]]], [[[0.25], [0.75]]]],
  ["LogSoftmax", [[1000, 1000]], [-LN2, -LN2]],

  ["Constant", [], [4, 5], { value_ints: [4, 5] }],
  ["ConstantOfShape", [ints([1, 2])], [[7, 7]], { value: tensor([7]) }],
  ["Range", [1, -0.25, -0.5], [1, 0.5, 0]],
  ["Shape", [GRID], [3], { start: -1 }],
  ["Identity", [GRID], GRID],
  ["Dropout", [[1, 2]], { kept: [1, 2], mask: [1, 1] }],
  ["Reshape", [GRID, ints([0, -1, 1])], [[[1], [2], [3]], [[4], [5], [6]]]],
  ["Flatten", [GRID], [[1, 2, 3, 4, 5, 6]], { axis: 0 }],
  ["Squeeze-11", [line(1, 2)], [[1, 2]], { axes: [-2] }],
  ["Unsqueeze", [[1, 2], ints([-1, 0])], [[[1], [2]]]],
  ["Transpose", [GRID], [[1, 4], [2, 5], [3, 6]]],
  ["Expand", [[[1], [2]], ints([2])], [[1, 1], [2, 2]]],
  ["Concat", [[1], [2, 3]], [1, 2, 3], { axis: -1 }],
  ["Split", [[1, 2, 3]], { long: [1, 2], short: [3] }, { num_outputs: 2 }],
  ["Split-11", [[1, 2, 3]], { short: [1], long: [2, 3] }, { split: [1, 2] }],
  ["DepthToSpace", [[[[[1]], [[2]], [[3]], [[4]]]]], [[[[1, 2], [3, 4]]]], { blocksize: 2 }],

  ["Slice", [[0, 1, 2, 3, 4], ints([99]), ints([-99]), null, ints([-2])], [4, 2, 0]],
  ["Slice-9", [GRID], [[2, 3], [5, 6]], { starts: [1], ends: [99], axes: [1] }],
  ["Gather", [GRID, ints([-1, 0])], [[3, 1], [6, 4]], { axis: 1 }],
  ["GatherND", [GRID, ints([[2], [-3]])], [3, 4], { batch_dims: 1 }],
  ["Pad-2", [[1, 2]], [9, 1], { pads: [1, -1], value: float(9) }],
  ["Pad", [[1, 2, 3], ints([2, 1])], [3, 2, 1, 2, 3, 2], { mode: "reflect" }],
  ["Pad", [[1, 2, 3], ints([1, 1])], [3, 1, 2, 3, 1], { mode: "wrap" }],
  ["Trilu", [GRID, ints(1)], [[1, 2, 0], [4, 5, 6]], { upper: 0 }],

  ["ReduceSum", [GRID, ints([1])], [[6], [15]]],
  ["ReduceSum", [GRID], GRID, { noop_with_empty_axes: 1 }],
  ["ReduceMean-13", [GRID], [2.5, 3.5, 4.5], { axes: [0], keepdims: 0 }],
  ["ReduceMax", [[]], [-Infinity]],
  ["ReduceMin", [GRID], 1, { keepdims: 0 }],
  ["ArgMax", [[3, 1, 3]], [0]],
  ["ArgMax", [[3, 1, 3]], [2], { select_last_index: 1 }],
  ["CumSum", [[1, 2, 3], ints(0)], [5, 3, 0], { exclusive: 1, reverse: 1 }],

  ["MatMul", [GRID, [1, 10, 100]], [321, 654]],
  ["Gemm", [[[1, 1, 1]], GRID, 1], [[15, 33]], { transB: 1, alpha: float(2), beta: float(3) }],
  ["MatMulInteger", [bytes([[255], [3]]), bytes([[255]]), bytes([0, 5])], [[65025], [-510]]],
  ["Conv", [line(1, 2, 3), line(1, 10), [5]], line(15, 26, 37), { auto_pad: "SAME_LOWER" }],
  ["Conv", [[[[1], [2]]], [[[3]], [[4]]]], [[[3], [8]]], { group: 2 }],
  ["ConvTranspose", [line(1, 2), line(1, 10, 100)], line(1, 10, 102, 20, 200), { strides: [2] }],
  ["MaxPool", [line(-3, -1, -2)], { best: line(-1, -2), at: line(1, 2) }, { kernel_shape: [2], strides: [2], ceil_mode: 1 }],
  ["AveragePool", [line(2, 4)], line(2, 3), { kernel_shape: [2], pads: [1, 0] }],
  ["AveragePool", [line(2, 4)], line(1, 4), { kernel_shape: [2], pads: [1, 0], strides: [2], ceil_mode: 1, count_include_pad: 1 }],
  ["GlobalAveragePool", [line(1, 2, 6)], line(3)],
  ["GlobalMaxPool", [line(1, 6, 2)], line(6)],

  ["BatchNormalization", [line(5), [3], [10], [1], [3]], line(16), { epsilon: float(1) }],
  ["GroupNormalization", [[[1, 5, 8, 2]], [1, 2, 3, 4], [0, 0, 0, 10]], [[-1, 2, 3, 6]], { ...EXACT, num_groups: 2 }],
  ["InstanceNormalization", [line(1, 5), [3], [10]], line(7, 13), EXACT],
  ["LayerNormalization", [[1, 5], [3, 4], [10, 0]], { y: [7, 4], mean: [3], inverse: [0.5] }, EXACT],
  ["RMSNormalization", [[1, 7], [5, 10]], [1, 14], EXACT],
  ["Attention", [[[[[1], [1]]]], [[[[0], [LN3]]]], [[[[4], [8]]]]], [[[[4], [7]]]], { is_causal: 1 }],
  ["Attention", CAPPED, { y: head(8), ...CACHES, scores: [[[[0, 1.2]]]] }, { softcap: float(2), qk_matmul_output_mode: 1 }],
  ["Attention", CAPPED, { y: head(8), ...CACHES, scores: [[[[-Infinity, 2.2]]]] }, { softcap: float(2), qk_matmul_output_mode: 2 }],
  ["Attention", [...EVEN, bools([[0, 0, 0], [1, 0, 1], [1, 1, 1]])], head(0, 7, 6)],
  ["Attention", [...EVEN, [-Infinity, 0, 0]], head(0, 4, 8), { is_causal: 1 }],
  ["Attention-24", [...EVEN, null, null, null, ints([2])], head(0, 2, 3), { is_causal: 1 }],
  ["Attention-25", EVEN, head(2, 3, 8), { is_causal: 1, left_window_size: 1 }],
  ["Attention-25", EVEN, head(3, 8, 12), { left_window_size: 0, right_window_size: 1 }],
  ["Attention-25", [head(0), head(0), head(12), null, head(0, 0), head(2, 4)], head(8), { left_window_size: 1 }],
  ["Gemm-29", [[[[1], [2]], [[3], [4]]], [[1], [10]], 100], [[[121]], [[143]]], { transA: 1 }],
  ["Gemm-29", [[1, 2], [[1], [10]]], [21], { transA: 1 }],
  ["Relu", [-1], 0, { __note: "left by a tool" }],
  ["MaxPool", [line(1, 2)], line(2, 2), { kernel_shape: [2], auto_pad: "SAME_UPPER", pads: [0, 1] }],

  ["Resize-10", [[1, 2], [1.5]], [1, 1, 2]],
  ["Resize-11", [[0, 4], [], [], ints([4])], [0, 1, 3, 4], { mode: "linear" }],
  ["Resize", [[0, 4], null, [1.5]], [0, 2, 4], { mode: "linear", coordinate_transformation_mode: "align_corners" }],
  ["Resize", [[0, 32, 32, 0], null, null, ints([1])], [38], { mode: "cubic" }],

  ["Resize", [bytes([0, 255]), null, null, ints([4])], [0, 64, 191, 255], { mode: "linear" }],
  ["Upsample-9", [[1, 2], [2]], [1, 1, 2, 2]],
  ["Upsample-7", [[0, 4]], [0, 2, 4, 4], { mode: "linear", scales: { floats: [2] } }],

  ["Mod-28", [[-7, 7, 1], [2, -2, -Infinity]], [1, -1, -Infinity]],
  ["IsInf", [[-Infinity, Infinity, Number.NaN, 1]], [1, 0, 0, 0], { detect_positive: 0 }],
  ["BitShift-28", [ints([-8, 8]), ints([1, 64])], [-4, 0], { direction: "RIGHT" }],
  ["BitCast-26", [2], 2 ** 30, { to: TYPES.int32 }],
  ["Shrink", [ints([-3, 0, 3])], [-1, 0, 1], { bias: float(1.5) }],
  ["PRelu-6", [[[[-1, 2], [-3, 4]]], [10, 100]], [[[-10, 2], [-300, 4]]]],
  ["SwiGLU-28", [LN3, 4], 3 * LN3],
  ["GeGLU-29", [1, 2], 1.6826895],
  ["CumProd-26", [[2, 3, 4], ints(0)], [12, 4, 1], { exclusive: 1, reverse: 1 }],
  ["ReduceL2", [ints([2, 3])], [3]],
  ["TopK", [[-0, 0, Number.NaN, -1], ints([3])], { best: [Number.NaN, 0, 0], at: [2, 0, 1] }],
  ["Size", [GRID], 6],
  ["Einsum", [GRID, [[1], [10]]], [41, 52, 63], { equation: "ij,ij->j" }],
  ["Det", [[[0, 1], [0, 2]]], 0],
  ["ScatterND", [GRID, ints([[-1], [1]]), [[7, 7, 7], [8, 8, 8]]], [[1, 2, 3], [8, 8, 8]]],
  ["ScatterElements-29", [ints([-1, 5]), ints([0, 0]), ints([-2, -1])], [-2, 5], { reduction: "mean" }],
  ["TensorScatter-24", [[[1, 2, 3]], [[8, 9]], ints([2])], [[9, 2, 8]], { axis: 1, mode: "circular" }],
  ["MaxUnpool", [line(5, 6), ints(line(1, 2))], line(0, 5, 6, 0), { kernel_shape: [2], strides: [2] }],
  ["GroupNormalization-18", [[[1, 5, 8, 2]], [1, 3], [0, 10]], [[-1, 1, 13, 7]], { ...EXACT, num_groups: 2 }],
  ["TfIdfVectorizer", [ints([1, 2, 9, 2])], [4, 1], { ...BIGRAMS, mode: "TFIDF", weights: { floats: [2, 0.5] } }],

  ["QuantizeLinear", [[1, 3, -99, 999], 2, bytes(10)], [10, 12, 0, 255]],
  ["DequantizeLinear", [bytes([0, 3]), [2, 4], bytes([1, 1])], [-2, 8], { axis: 0 }],
  ["DynamicQuantizeLinear", [[-10, 500]], { y: [0, 255], scale: 2, zero: 5 }],
];

test.each(CASES)("%s (case %#)", (...[op, operands, want, attributes]) => {
  const results = typeof want === "number" || Array.isArray(want) ? { y: want as Nested } : want;
  const { outputs } = accepted(run(op, operands, Object.keys(results), attributes));
  Object.values(results).forEach((values, index) => {
    const near = flat(values).map((x) => (Number.isFinite(x) ? expect.closeTo(x, 5) : x));
    expect(outputs[index]?.shape).toEqual(shapeOf(values));
    expect(numbersOf(outputs[index])).toEqual(near);
  });
});

// biome-ignore format: a case to a line
const REFUSALS: [op: string, operands: Operand[], words: string, Settings?][] = [
  ["Add", [GRID, [1, 2]], "cannot broadcast [2, 3] against [2]"],
  ["Add", [1, ints(1)], "int64"],
  ["Add", [1], "lacks its input number 2"],
  ["Softmax", [GRID], "names axis 2 where there are 2 axes", { axis: 2 }],
  ["Reshape", [GRID, ints([4, -1])], "cannot make [2, 3] into [4, -1]"],
  ["Gather", [[1, 2], ints(2)], "reads index 2 of an axis of size 2"],
  ["Slice", [[1], ints([0]), ints([1]), null, ints([0])], "steps of 0"],
  ["Range", [0, 1, 0], "never reaches its limit"],
  ["Conv", [line(1), line(1, 1)], "cannot fit a window of [2]"],
  ["MaxPool", [line(1)], "from 1 to 2^31 in strides", { kernel_shape: [1], strides: [0] }],
  ["MaxPool", [line(1)], "lacks its attribute kernel_shape"],
  ["Pad", [[1], ints([1, 1])], 'but not "mirror"', { mode: "mirror" }],
  ["Cast", [1], "string is not supported", { to: 8 }],
  ["Dropout", [1, 0.5, bools(1)], "training mode"],
  ["Dropout-6", [1], "training mode"],
  ["BatchNormalization-6", [line(5), [3], [10], [1], [3]], "inference only"],
  ["Relu", [1], 'unknown attribute "slope"', { slope: float(0.5) }],
  ["Relu", [1, 2], "has no input number 2"],
  ["Relu-0", [1], "imports no opset"],
  ["Attention", EVEN, "in opsets 25 to 29, but the model's opset is 23", { left_window_size: 1 }],
  ["Attention-25", EVEN, "-1 or more", { left_window_size: -2 }],
  ["Attention", EVEN, "softcap of 0 or more", { softcap: float(-1) }],
  ["Attention", EVEN, "has q_num_heads 2", { q_num_heads: 2 }],
  ["Attention", [...EVEN, null, head(0)], "past_key and past_value together"],
  ["Conv", [line(1, 2), line(1)], "has the kernel_shape [2]", { kernel_shape: [2] }],
  ["Conv", [line(1, 2), line(1)], "auto_pad VALID means others", { auto_pad: "VALID", pads: [1, 1] }],
  ["Split", [[1, 2]], "has num_outputs 2, but 1 output", { num_outputs: 2 }],
  ["Constant", [], "needs one value", { value_int: 1, value_float: float(2) }],
  ["Resize", [[1], null, [2], ints([3])], "has both"],
  ["Gemm", [ints([[2]]), ints([[3]])], "whole alpha", { alpha: float(0.5) }],
  ["Einsum", [GRID], 'names the axes of [2, 3] as "ijk"', { equation: "ijk" }],
  ["Einsum", [GRID], "needs the dimension 2 on axis 1", { equation: "ii" }],
  ["Einsum", [GRID], "letters of its inputs, each once", { equation: "ij->k" }],
  ["TopK", [GRID, ints([4])], "cannot take 4 elements from axis 1"],
  ["GatherElements", [GRID, ints([[0, 0, 0, 0]])], "cannot index [2, 3] by [1, 4]"],
  ["ScatterND", [GRID, ints([[0]]), [[1, 2]]], "needs updates of the shape [1, 3]"],
  ["Det", [GRID], "needs square matrices"],
  ["STFT", [[[1, 2]], ints(1), null, ints(3)], "cannot fit a frame of 3"],
  ["RoiAlign", [[[GRID]], [[0, 0, 1e9, 1]], ints([0])], "more than 64 samples"],
  ["ConstantOfShape", [ints([2 ** 20, 2 ** 20])], "too large to run"],
];

test.each(REFUSALS)(
  "%s is refused at its node (case %#)",
  (...[op, operands, words, attributes]) => {
    expect(firstError(run(op, operands, ["y"], attributes))).toMatchObject({
      node: "y",
      message: expect.stringContaining(words),
    });
  },
);

test("a query that sees no key is no invalid operation", () => {
  const { flags } = accepted(run("Attention", [...EVEN, bools([0, 0, 0])], ["y"]));
  expect(flags).not.toContain("invalid");
});

test("an opset that is newer than any known is refused", () => {
  expect(firstError(run("Relu-30", [1], ["y"]))).toMatchObject({
    code: "unsupported",
    message: expect.stringContaining("opset 30"),
  });
});

test.each([
  ["Gather", [1]],
  ["GatherND", [1, 1]],
])("an index out of range stops %s, also once it is an artifact", (op, shape) => {
  const model = engine.load(
    onnx({
      inputs: { index: { type: TYPES.int64, shape } },
      initializers: { table: tensor([10, 20, 30]) },
      nodes: [{ op, inputs: ["table", "index"], outputs: ["y"] }],
    }),
  );
  const at = (index: number) => ({
    inputs: [engine.tensorFromDecimals(INT64, shape, [`${index}`])],
  });
  const { text } = accepted(model.convert({ to: "artifact" }));
  for (const copy of [model, engine.load(text)]) {
    expect(numbersOf(accepted(copy.run(at(-3))).outputs[0])).toEqual([10]);
    for (const index of [3, -4]) {
      expect(firstError(copy.run(at(index)))).toMatchObject({
        code: "domain-error",
        message: `the index ${index} is out of range for dimension 0 of [3]`,
      });
    }
  }
  // StableHLO defines it as clamped, and so does an artifact that does not ask for the check.
  const clamping = [
    accepted(model.convert({ to: "stablehlo" })).text,
    text.replace(', "checks_bounds": true', ""),
  ];
  for (const source of clamping) {
    expect(numbersOf(accepted(engine.load(source).run(at(3))).outputs[0])).toEqual([30]);
  }
});
