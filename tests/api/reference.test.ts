import { expect, test } from "vitest";
import { createEngine } from "../../dist/api/index.js";
import { given, model, quantised, rows } from "../fixtures/damage.ts";
import { node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();

function declared(bytes, values, options = {}) {
  const request = { inputs: values ? given(values) : [], plans: ["declared"], maxError: 0.01 };
  return succeeded(engine.load(bytes).compare({ ...request, ...options }));
}

const numbers = ({ tensor }) => engine.decimals(tensor).map(Number);

test.each([
  ["underflow", 2, [0.5, 0.25, 0.75, 0.125], /int8 in steps of 2: 4 of 4 values become zero/],
  ["overflow", 0.125, [1, 2, 64, 3], /1 of 4 values is clipped, the largest 64/],
  ["precision", 1, [1.25, 2.25, 3.25, 4.25], /rounds to int8 in steps of 1, and/],
])("the reference passes through a quantiser, whose fault is %s", (kind, step, values, message) => {
  const { reference, plans } = declared(quantised(step, 3), values);
  expect(numbers(reference.outputs[0])).toEqual(values);
  expect(plans[0].cause).toMatchObject({
    kind,
    name: "q",
    message: expect.stringMatching(message),
  });
});

/** x + x, through uint8. ONNX Runtime's quantiser signs its files as "onnx.quantize". */
function unsigned({ step = 1 / 32, value = "a", zero = " zero", producer = "onnx.quantize" }) {
  const initializers = { step: tensor(step), zero: tensor(0, TYPES.uint8) };
  const texts = [
    ...(value === "x" ? [] : [`${value} = Add x x`]),
    `q = QuantizeLinear ${value} step${zero}`,
    `y = DequantizeLinear q step${zero}`,
  ];
  return model([4], texts, { initializers, producer });
}

const referenceOf = (bytes) => numbers(declared(bytes, [-1, 0.25, 2, 8]).reference.outputs[0]);

test("a ReLU or a ReLU6 that was folded into a quantiser's range stays in the reference", () => {
  expect(referenceOf(unsigned({}))).toEqual([0, 0.5, 4, 16]);
  expect(referenceOf(succeeded(engine.stripModel(unsigned({}))).bytes)).toEqual([0, 0.5, 4, 16]);
  expect(referenceOf(unsigned({ value: "/net.1/Relu_output_0", producer: "other" }))[0]).toBe(0);
  expect(referenceOf(unsigned({ step: 6 / 255 }))).toEqual(
    [0, 0.5, 4, 6].map((x) => expect.closeTo(x, 5)),
  );
  // No activation comes before the first quantiser.
  expect(referenceOf(unsigned({ value: "x" }))[0]).toBe(-1);
});

test.each([
  { producer: "pytorch" },
  { producer: "pytorch", value: "/net.1/LeakyRelu_output_0" },
  { zero: "" },
  { value: "/net.0/Add_output_0" },
])("with no sign of a folded ReLU, clipping at zero is the quantiser's fault: %j", (signs) => {
  expect(referenceOf(unsigned(signs))).toEqual([-2, 0.5, 4, 16]);
  expect(declared(unsigned(signs), [-1, 0.25, 2, 3]).plans[0]).toMatchObject({
    verdict: "over",
    cause: { name: "q" },
  });
});

test("it passes through a dynamic quantiser and its integer product", () => {
  const dynamic = onnx({
    inputs: { x: [1, 2] },
    initializers: { w: tensor([[0], [100]], TYPES.int8) },
    nodes: [
      node("q step zero = DynamicQuantizeLinear x", { name: "q" }),
      node("steps = MatMulInteger q w zero"),
      node("real = Cast steps", { attributes: { to: TYPES.float } }),
      node("y = Mul real step"),
    ],
  });
  const { reference, plans, diagnostics } = declared(dynamic, [[510, 0.5]]);
  expect(numbers(reference.outputs[0])).toEqual([50]);
  expect(plans[0]).toMatchObject({ relativeError: 1, cause: { kind: "underflow", name: "q" } });
  expect(diagnostics).toMatchObject([{ code: "narrow-weights", severity: "warning" }]);
});

test("it passes through reduce_precision, unless it is asked for the file as declared", () => {
  const text = `func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
    %y = stablehlo.reduce_precision %x, format = e8m1 : tensor<1xf32>
    return %y : tensor<1xf32> }`;
  expect(declared(text, [1.125]).plans[0].relativeError).toBeCloseTo(1 / 9);
  expect(declared(text, [1.125], { reference: "declared" }).plans[0].relativeError).toBe(0);
  const value = (asReference) =>
    numbers(
      engine.load(text).nodeValue("%y", { inputs: given([1.125]), plan: "float64", asReference }),
    );
  expect([value(true), value(false)]).toEqual([[1.125], [1]]);
});

test("a formula's casts are its mathematics, and stay", () => {
  expect(numbers(declared("y = bfloat16(257)").reference.outputs[0])).toEqual([256]);
});

const PRODUCT = model([1, 2], ["y = MatMul x w"], { initializers: { w: tensor([[1], [1]]) } });

test.each(["artifact", "stablehlo"])(
  "a program saved as %s is not measured against itself",
  (to) => {
    // e4m3 has 16 and 18, and nothing between.
    const plan = "float32,operands=e4m3";
    const { text } = succeeded(engine.load(PRODUCT).convert({ to, plan }));
    expect(declared(text, [[16.75, 0]]).plans[0]).toMatchObject({
      relativeError: expect.closeTo(0.75 / 16.75, 6),
      withinLimit: false,
    });
  },
);

test.each([
  ["trained in float32", (x) => x, false],
  [
    "trained in bfloat16",
    (x) => Math.round(128 * x) / 128 / 2 ** Math.floor((1e6 * x * x) % 3),
    false,
  ],
  ["quantised and widened again", (x) => Math.round(7 * x) / 7, true],
])("weights that were %s are told by their values", (_, store, isNarrow) => {
  const values = rows(64, (i) => Array.from({ length: 64 }, (_, k) => store(Math.sin(64 * i + k))));
  const layer = model([1, 64], ["y = MatMul x w"], { initializers: { w: tensor(values) } });
  expect(declared(layer).diagnostics.some(({ code }) => code === "narrow-weights")).toBe(isNarrow);
});

test("another file can be the reference, and shows what stored weights have lost", () => {
  const original = model([1, 2], ["y = MatMul x w"], {
    initializers: { w: tensor([[1.125], [1]]) },
  });
  const referenceModel = { file: original };
  expect(declared(PRODUCT, [[8, 0]], { referenceModel }).plans[0]).toMatchObject({
    relativeError: expect.closeTo(1 / 9, 9),
    cause: { kind: "weights", name: null },
  });
  // Random inputs are the same for both.
  expect(declared(PRODUCT, null, { referenceModel: { file: PRODUCT } }).plans[0].withinLimit).toBe(
    true,
  );
  const fix = engine.load(PRODUCT).tune({ inputs: given([[8, 0]]), plan: "fp16", referenceModel });
  expect(fix.result).toBe("impossible");
});

test.each([
  ["other inputs", onnx({ inputs: { a: [2], b: [2] }, nodes: [node("y = Add a b")] })],
  ["other output shapes", model([1, 2], ["y = Identity x"])],
])("a reference model with %s is refused", (words, file) => {
  expect(engine.load(PRODUCT).compare({ referenceModel: { file } })).toMatchObject({
    ok: false,
    diagnostics: [{ code: "reference-mismatch", message: expect.stringContaining(words) }],
  });
});
