import { expect, test } from "vitest";
import { node, onnx, TYPES } from "../fixtures/onnx.ts";
import { file, npy } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, nested } from "./results.ts";

const F32 = "tensor<f32>";

/** Halves its argument until that is at most 1. `step` gives %more from the count so far, %n. */
const halving = (name: string, step: string) => `
func.func @${name}(%x: ${F32}) -> ${F32} {
  %zero = stablehlo.constant dense<0.0> : ${F32}
  %half = stablehlo.constant dense<0.5> : ${F32}
  %one = stablehlo.constant dense<1.0> : ${F32}
  %r:2 = stablehlo.while(%v = %x, %n = %zero) : ${F32}, ${F32}
  cond {
    %c = stablehlo.compare GT, %v, %one : (${F32}, ${F32}) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    %w = stablehlo.multiply %v, %half : ${F32}
    ${step}
    stablehlo.return %w, %more : ${F32}, ${F32}
  }
  return %r#1 : ${F32}
}`;

const COUNT = `%more = stablehlo.add %n, %one : ${F32}`;
const batch = (values: readonly number[]) => [file("x.npy", npy(values))];

test("each sample of a batch makes its own number of iterations", () => {
  const { outputs } = accepted(
    engine.load(halving("main", COUNT)).run({ inputs: batch([4, 1, 30, 3]) }),
  );
  expect(nested(outputs[0])).toEqual([2, 0, 5, 2]);
});

test("and so in a loop inside a loop", () => {
  const addInnerCount = `%k = func.call @inner(%v) : (${F32}) -> ${F32}
    %more = stablehlo.add %n, %k : ${F32}`;
  const model = engine.load(halving("main", addInnerCount) + halving("inner", COUNT));
  const { outputs } = accepted(model.run({ inputs: batch([2, 16, 1, 8]) }));
  expect(nested(outputs[0])).toEqual([1, 4 + 3 + 2 + 1, 0, 3 + 2 + 1]);
});

test("a plan makes each sample's declared iterations, although it rounds 4.001 to 4", () => {
  const model = engine.load(halving("main", COUNT));
  const { plans } = accepted(model.compare({ inputs: batch([2, 4.001]), plans: ["bfloat16"] }));
  expect(nested(plans[0]?.outputs[0]?.tensor)).toEqual([1, 3]);
});

test("an iteration that a sample does not make raises no flag for it", () => {
  const divide = `%gap = stablehlo.subtract %v, %one : ${F32}
    %more = stablehlo.divide %one, %gap : ${F32}`;
  const { flags } = accepted(engine.load(halving("main", divide)).run({ inputs: batch([3, 1]) }));
  expect(flags).toEqual([]);
});

test("a sample whose loop never ends is named", () => {
  const outcome = engine.load(halving("main", COUNT)).run({ inputs: batch([2, Infinity]) });
  expect(firstError(outcome)?.message).toMatch(/10000 iterations.*in sample 1/);
});

test("a stopped run names the call, the iteration and the sample", () => {
  // 12 is halved to 1.5 in iteration 2, and nvfp4 has no scale for the infinity that follows.
  const step = `%pole = stablehlo.constant dense<1.5> : ${F32}
    %gap = stablehlo.subtract %w, %pole : ${F32}
    %more = func.call @square(%gap) : (${F32}) -> ${F32}`;
  const square = `func.func private @square(%gap: ${F32}) -> ${F32} {
    %ones = stablehlo.constant dense<1.0> : tensor<16xf32>
    %gaps = stablehlo.broadcast_in_dim %gap, dims = [] : (${F32}) -> tensor<16xf32>
    %v = stablehlo.divide %ones, %gaps : tensor<16xf32>
    %p = stablehlo.dot_general %v, %v, contracting_dims = [0] x [0]
      : (tensor<16xf32>, tensor<16xf32>) -> ${F32}
    return %p : ${F32}
  }`;
  const model = engine.load(halving("main", step) + square);
  const outcome = model.run({ inputs: batch([16, 12]), plan: "float32,operands=nvfp4" });
  expect(firstError(outcome)).toMatchObject({
    node: "@square/%p",
    message: expect.stringContaining("(in the call %more, in iteration 2 of %r) (in sample 1)"),
  });
});

test("an integer input may give each sample of an ONNX model its own shape", () => {
  const inputs = { shape: { type: TYPES.int64, shape: [1] } };
  const model = engine.load(onnx({ inputs, nodes: [node("y = ConstantOfShape shape")] }));
  const compare = (sizes: string) => model.compare({ inputs: [file("shape.json", sizes)] });
  expect(accepted(compare("[[2], [2]]")).reference.outputs[0]?.tensor.shape).toEqual([2, 2]);
  expect(accepted(compare("[[2], [3]]"))).toMatchObject({
    reference: { outputs: [{ tensor: { shape: [2, 3] } }] },
    diagnostics: [{ message: expect.stringContaining("the shapes [2] and [3]") }],
  });
});
