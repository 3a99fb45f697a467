// Fused and quantised operators under plans and beside the reference, and what is refused.
import { expect, test } from "vitest";
import { given } from "../fixtures/damage.ts";
import { float } from "../fixtures/fused-calls.ts";
import type { Attribute, Graph, Nested } from "../fixtures/onnx.ts";
import { ints, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { type Call, Draws, int32s, oneNode, stored } from "../fixtures/peer.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const bytes = (values: Nested) => tensor(values, TYPES.uint8);
const filled = (length: number, value: number) => Array.from({ length }, () => value);
const fused = (text: string, attributes: Record<string, Attribute> = {}) =>
  node(text, { domain: "com.microsoft", name: "fused", attributes });

function results(operator: string, call: Call, plan = "declared"): number[] {
  return numbersOf(accepted(engine.load(oneNode(operator, call)).run({ plan })).outputs[0]);
}

function compared(graph: Graph, values: Nested, plan = "declared") {
  const request = { inputs: given(values), plans: [plan], maxError: 0.01 };
  const { reference, plans, diagnostics } = accepted(engine.load(onnx(graph)).compare(request));
  return { reference: numbersOf(reference.outputs[0]?.tensor), plan: plans[0], diagnostics };
}

/** The weights are 0, then 1 and 0 in turn. Stored with a zero point of 8, low half first. */
const NIBBLES = {
  inputs: { x: [1, 16] },
  initializers: { w: bytes([[filled(8, 0x98)]]), scale: tensor([1]) },
};
const BLOCK = { K: 16, N: 1, block_size: 16 };

test("the reference passes through the quantiser inside DynamicQuantizeMatMul", () => {
  const { reference, plan } = compared(
    {
      inputs: { x: [1, 2] },
      initializers: { w: tensor([[0], [100]], TYPES.int8), scale: tensor(1) },
      nodes: [fused("y = DynamicQuantizeMatMul x w scale")],
    },
    [[510, 0.5]],
  );
  expect(reference).toEqual([50]);
  expect(plan).toMatchObject({ relativeError: 1, cause: { name: "fused" } });
});

test("it passes through the activations that MatMulNBits rounds at accuracy_level 4", () => {
  const values = [[1270, 1, ...filled(14, 0)]];
  const at = (level: number) =>
    compared(
      {
        ...NIBBLES,
        nodes: [fused("y = MatMulNBits x w scale", { ...BLOCK, accuracy_level: level })],
      },
      values,
    );
  expect(at(4)).toMatchObject({ reference: [expect.closeTo(1)], plan: { relativeError: 1 } });
  expect(at(0)).toMatchObject({ reference: [1], plan: { relativeError: 0 } });
});

test("it passes through a chain of QLinear operators with a pool of integers in it", () => {
  const { reference, plan } = compared(
    {
      inputs: { x: [1, 1, 4] },
      initializers: { one: tensor(1), zero: bytes(10), w: bytes([[[12]]]) },
      nodes: [
        node("q = QuantizeLinear x one zero"),
        node("doubled = QLinearConv q one zero w one zero one zero"),
        node("pooled = MaxPool doubled", { attributes: { kernel_shape: [2], strides: [2] } }),
        fused("sum = QLinearAdd pooled one zero pooled one zero one zero"),
        node("y = DequantizeLinear sum one zero"),
      ],
    },
    [[[0.125, 0.375, -40, -30]]],
  );
  expect(reference).toEqual([1.5, -120]);
  expect(plan?.withinLimit).toBe(false);
});

test("a QLinear product that clips its results is the cause", () => {
  const { plan } = compared(
    {
      inputs: { x: [1, 1] },
      initializers: { one: tensor(1), step: tensor(0.5), zero: bytes(10), w: bytes([[11, 20]]) },
      nodes: [
        node("q = QuantizeLinear x one zero"),
        node("p = QLinearMatMul q one zero w one zero step zero", { name: "product" }),
        node("y = DequantizeLinear p step zero"),
      ],
    },
    [[30]],
  );
  expect(plan?.cause).toMatchObject({
    kind: "overflow",
    name: "product",
    message: expect.stringMatching(/steps of 0.5: 1 of 2 values is clipped, the largest 300/),
  });
});

test.each<[string, Graph, string]>([
  ["MatMulNBits", { ...NIBBLES, nodes: [fused("y = MatMulNBits x w scale", BLOCK)] }, "uint4"],
  [
    "MatMulBnb4",
    {
      ...NIBBLES,
      initializers: { w: bytes(filled(8, 0x98)), scale: tensor([1]) },
      nodes: [fused("y = MatMulBnb4 x w scale", { ...BLOCK, quant_type: 1 })],
    },
    "uint4",
  ],
  [
    "an embedding",
    {
      inputs: { x: [1, 16] },
      initializers: { table: bytes([[1], [2]]), scale: tensor(1) },
      nodes: [
        node("ids = Cast x", { attributes: { to: TYPES.int64 } }),
        node("rows = Gather table ids"),
        node("y = DequantizeLinear rows scale"),
      ],
    },
    "uint8",
  ],
])("the narrow weights of %s are noticed", (_, graph, type) => {
  expect(compared(graph, [filled(16, 1)]).diagnostics).toMatchObject([
    {
      code: "narrow-weights",
      message: expect.stringContaining(`1 weight in as little as ${type}`),
    },
  ]);
});

test.each([
  ["declared", 8 * 1.25 * 257],
  // 257 rounds to 256, and 1.25 to 1.
  ["declared,operands=bfloat16", 8 * 1.25 * 256],
  ["declared,weights=e5m1", 8 * 257],
  // Each term of 321.25 rounds to 320, and the sums go 320, 640, 1024, 1280, 1536, 1792, 2048, 2560.
  ["declared,accumulate=e8m2", 2560],
])("the product inside MatMulNBits obeys %s", (plan, wanted) => {
  const initializers = { ...NIBBLES.initializers, scale: tensor([1.25]) };
  const model = onnx({
    ...NIBBLES,
    initializers,
    nodes: [fused("y = MatMulNBits x w scale", BLOCK)],
  });
  const { outputs } = accepted(engine.load(model).run({ inputs: given([filled(16, 257)]), plan }));
  expect(numbersOf(outputs[0])).toEqual([wanted]);
});

test("fused operators on float16 compute in float32", () => {
  const halves = (values: Nested) => tensor(values, TYPES.half);
  const [one, large, minusLarge] = [0x3c00, 0x7800, 0xf800];
  // Both the sum and its square are beyond float16.
  const row = halves([[[large, minusLarge]]]);
  const inputs = [row, row, halves([one, one])];
  expect(results("ms.SkipLayerNormalization", { inputs })).toEqual([1, -1]);
  expect(results("ms.SkipSimplifiedLayerNormalization", { inputs })).toEqual([1, -1]);
  const attention = { inputs: [row, row, halves([[[one, one]]])], attributes: { num_heads: 1 } };
  expect(results("ms.MultiHeadAttention", attention)).toEqual([1, 1]);
});

test("autocast keeps fused norms in float32, narrows attention, and leaves integer products", () => {
  const typeOf = (operator: string, call: Call) =>
    accepted(engine.load(oneNode(operator, call)).run({ plan: "autocast-float16" })).outputs[0]
      ?.dtype;
  const row = tensor([[[1, 2]]]);
  const attention = { inputs: [row, row, row], attributes: { num_heads: 1 } };
  expect(typeOf("ms.SkipLayerNormalization", { inputs: [row, row, tensor([1, 1])] })).toBe(
    "float32",
  );
  expect(typeOf("ms.MultiHeadAttention", attention)).toBe("float16");
  const product = { inputs: [row, bytes([[255], [255]]), tensor(1)] };
  expect(typeOf("ms.DynamicQuantizeMatMul", product)).toBe("float32");
});

test("MultiHeadAttention reads packed operands as it does separate ones", () => {
  // Two tokens, each with two heads of a query, a key and a value of one feature.
  const packed = [0, 1].map((token) =>
    [0, 1].map((head) => [1, 2, 3].map((part) => [Math.sin(part + 3 * head + 6 * token)])),
  );
  const part = (which: number) =>
    tensor([packed.map((heads) => heads.flatMap((head) => head[which] ?? []))]);
  const pairs = tensor([packed.map((heads) => heads.map((head) => head.slice(1)))]);
  const attend = (...inputs: Uint8Array[]) =>
    results("ms.MultiHeadAttention", { inputs, attributes: { num_heads: 2 } });
  expect(attend(tensor([packed]))).toEqual(attend(part(0), part(1), part(2)));
  expect(attend(part(0), pairs)).toEqual(attend(part(0), part(1), part(2)));
});

const draws = new Draws(1);

test("Attention takes its corner of a mask of four axes", () => {
  const operands = [draws.floats([1, 2, 4]), draws.floats([4, 6]), null];
  const attend = (mask: Uint8Array) =>
    results("ms.Attention", { inputs: [...operands, mask], attributes: { num_heads: 1 } });
  const whole = int32s([1, 1, 3, 3], [1, 0, 1, 0, 1, 0, 1, 1, 1]);
  expect(attend(whole)).toEqual(attend(int32s([1, 2, 2], [1, 0, 0, 1])));
});

const TOKEN = draws.floats([1, 1, 8]);
const CACHE = draws.floats([1, 1, 2, 8]);
const grouped = (last: number, attributes = {}, ...more: (Uint8Array | null)[]): Call => ({
  inputs: [TOKEN, TOKEN, TOKEN, CACHE, CACHE, int32s([1], [last]), int32s([], [3]), ...more],
  attributes: { num_heads: 1, kv_num_heads: 1, ...attributes },
});

test.each<[string, string, Call]>([
  ["sliding_window_cache", "ms.GroupQueryAttention", grouped(2, { sliding_window_cache: 1 })],
  ["quantised cache", "ms.GroupQueryAttention", grouped(2, { k_quant_type: "PER_TENSOR" })],
  ["q_norm_weight", "ms.GroupQueryAttention", grouped(2, {}, ...Array(7).fill(null), TOKEN)],
  [
    "do_rotary",
    "ms.Attention",
    { inputs: [TOKEN, draws.floats([8, 3])], attributes: { num_heads: 1, do_rotary: 1 } },
  ],
  ["not 3", "ms.MatMulNBits", { inputs: [TOKEN, bytes([1])], attributes: { ...BLOCK, bits: 3 } }],
  [
    "ScaledTanh",
    "ms.FusedGemm",
    { inputs: [tensor([[1]]), tensor([[1]])], attributes: { activation: "ScaledTanh" } },
  ],
  ["scale", "ms.RotaryEmbedding", { inputs: [TOKEN], attributes: { scale: float(2) } }],
])("%s in %s is called unsupported", (words, operator, call) => {
  expect(firstError(engine.load(oneNode(operator, call)).run())).toMatchObject({
    code: "unsupported",
    message: expect.stringContaining(words),
  });
});

test("LinearAttention corrects its state toward each value", () => {
  // The state goes to 0.5 × 4, decays to 1, and goes to 1 + 2 × 0.5 × (8 - 2 × 1).
  const column = (...values: number[]) => tensor([values.map((value) => [value])]);
  const gates = [column(0, -Math.LN2), column(0.5, 0.5)];
  const inputs = [column(1, 3), column(1, 2), column(4, 8), null, ...gates];
  const attributes = { q_num_heads: 1, kv_num_heads: 1 };
  expect(results("LinearAttention", { inputs, attributes })).toEqual([2, 21]);
});

test.each([-1, 3])("a seqlens_k of %i, outside the cache, stops the run", (last) => {
  const outcome = engine.load(oneNode("ms.GroupQueryAttention", grouped(last))).run();
  expect(firstError(outcome)?.code).toBe("domain-error");
});

const E8M0 = 24;
const SIZES = [0, 0.75, 1, 1.25, 1.5, 3, 1.5 * 2 ** 127, Number.NaN];

test.each<[Record<string, Attribute>, number[]]>([
  [{}, [-127, 0, 0, 1, 1, 2, 127, Number.NaN]],
  [{ round_mode: "down" }, [-127, -1, 0, 0, 0, 1, 127, Number.NaN]],
  [{ round_mode: "nearest", saturate: 0 }, [Number.NaN, 0, 0, 0, 1, 2, Number.NaN, Number.NaN]],
])("a Cast to float8e8m0 with %o gives powers of two", (settings, exponents) => {
  const nodes = [
    node("power = Cast x", { attributes: { to: E8M0, ...settings } }),
    node("y = Cast power", { attributes: { to: TYPES.float } }),
  ];
  const model = engine.load(onnx({ initializers: { x: tensor(SIZES) }, nodes, opset: 24 }));
  const got = numbersOf(accepted(model.run({ plan: "declared" })).outputs[0]);
  expect(got.map((power) => Math.log2(Math.fround(power)))).toEqual(exponents);
});

test("float8e8m0 serves as the scale of blocks, and the reference passes through a cast to it", () => {
  const scales = stored(E8M0, [1, 2], Uint8Array.of(126, 130));
  const attributes = { block_size: 2 };
  const codes = tensor([[1, 2, 3, -4]], TYPES.int8);
  expect(results("DequantizeLinear", { inputs: [codes, scales], attributes })).toEqual([
    0.5, 1, 24, -32,
  ]);
  const inputs = [tensor([[1, 2, 17, 33]]), scales];
  expect(results("QuantizeLinear", { inputs, attributes })).toEqual([2, 4, 2, 4]);
  const nodes = [node("power = CastLike x like"), node("y = CastLike power x")];
  const graph = { inputs: { x: [1] }, initializers: { like: scales }, nodes, opset: 24 };
  expect(compared(graph, [1.25])).toMatchObject({
    reference: [1.25],
    plan: { relativeError: 0.6 },
  });
});

test("6-bit floats are read from a stream of bits, and from a list", () => {
  const FLOAT6E2M3 = 27;
  const widened = (x: Uint8Array) =>
    results("Cast", { inputs: [x], attributes: { to: TYPES.float } });
  // The words 001000, 011111, 101000, 000001 and 010000.
  const stream = stored(
    FLOAT6E2M3,
    [5],
    Uint8Array.of(0b11001000, 0b10000111, 0b00000110, 0b010000),
  );
  expect(widened(stream)).toEqual([1, 7.5, -1, 0.125, 2]);
  expect(widened(tensor([8, 31, 40, 1, 16], FLOAT6E2M3))).toEqual([1, 7.5, -1, 0.125, 2]);
});

test("integer products beyond 16 bits are exact too, and wrap", () => {
  const inputs = [int32s([1, 2], [40_000, 65_536]), int32s([2, 2], [3, 0, 1, 32_768])];
  expect(results("MatMul", { inputs })).toEqual([185_536, -(2 ** 31)]);
});

test.each<[string, number[], number[]]>([
  // The scale is 0.5, and an offset is 1. Each block has its weights 0 and 16 worked out.
  ["q4_0", [0, 0x38, 0x3a, ...filled(15, 0)], [1, -2.5]],
  ["q4_1", [0, 0x38, 0, 0x3c, 0x3a, ...filled(15, 0)], [6, 2.5]],
  ["q5_0", [0, 0x38, 0, 0, 1, 0, 0x3a, ...filled(15, 0)], [-3, 1.5]],
  ["q8_0", [0, 0x38, 0xfd, ...filled(15, 0), 7, ...filled(15, 0)], [-1.5, 3.5]],
  ["mxfp4", [126, 0x7a, ...filled(15, 0)], [-0.5, 3]],
])("DequantizePacked reads a block of %s", (format, block, wanted) => {
  const attributes = { format: `gguf:${format}`, shape: [32], output_dtype: TYPES.float };
  const weights = results("DequantizePacked", { inputs: [bytes(block)], attributes });
  expect([weights[0], weights[16]]).toEqual(wanted);
});

test("Unpack undoes Pack", () => {
  const attributes = { radix: 3, group_size: 5 };
  const codes = [2, 1, 0, 0, 1, 2];
  expect(results("Pack", { inputs: [bytes(codes)], attributes })).toEqual([2 + 3 + 81, 2]);
  expect(results("Unpack", { inputs: [bytes([86, 2]), ints(6)], attributes })).toEqual(codes);
});
