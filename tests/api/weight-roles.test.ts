// Which argument of a module `weights=` takes for a weight, and plans that find none.
import { describe, expect, test } from "vitest";
import { given, model, SCORES } from "../fixtures/damage.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const INT2 = "declared,weights=int2,scale=tensor";
/** Two bits leave -1, 0 and 1 times the largest magnitude, so this becomes the identity. */
const ROUGH = [
  [1, 0.25],
  [0.25, 1],
];
const IDENTITY = [
  [1, 0],
  [0, 1],
];
/** Quantising this would show too. */
const DATA = [
  [8, 1],
  [2, 3],
];

type Arguments = Readonly<Record<string, number[] | number[][] | number[][][]>>;

function shapeOf(value: unknown): number[] {
  return Array.isArray(value) ? [value.length, ...shapeOf(value[0])] : [];
}

function moduleOf(texts: readonly string[], values: Arguments, initializers = {}) {
  const shapes = Object.entries(values).map(([name, value]) => [name, shapeOf(value)]);
  const nodes = texts.map((text) => node(text));
  return {
    loaded: engine.load(onnx({ inputs: Object.fromEntries(shapes), nodes, initializers })),
    inputs: [file("in.json", JSON.stringify(values))],
  };
}

function outputOf(texts: readonly string[], values: Arguments, plan: string): number[] {
  const { loaded, inputs } = moduleOf(texts, values);
  return numbersOf(accepted(loaded.run({ inputs, plan })).outputs[0]);
}

const LAYER = ["h = Relu x", "y = MatMul w h"];

describe("an argument that is the first operand", () => {
  test.each<[string, string[], Arguments]>([
    ["a vector", ["h = Add x x", "y = MatMul w h"], { x: [8, 1], w: ROUGH }],
    ["an activation", LAYER, { x: DATA, w: ROUGH }],
    [
      "the input of the first of two layers",
      ["a = MatMul w x", "h = Relu a", "y = MatMul v h"],
      { x: DATA, w: ROUGH, v: IDENTITY },
    ],
    [
      "a hidden layer, and in the backward pass",
      [...LAYER, "t = Transpose w", "back = MatMul t y"],
      { x: DATA, w: ROUGH },
    ],
  ])("is the weight when it multiplies %s", (_, texts, values) => {
    const expected = outputOf(texts, { ...values, w: IDENTITY }, "declared");
    expect(outputOf(texts, values, INT2)).toEqual(expected);
  });

  test.each<[string, string[], Arguments]>([
    ["a masked weight", ["m = Mul w w", "y = MatMul x m"], { x: DATA, w: IDENTITY }],
    ["any matrix, being a vector", ["m = Tanh w", "y = MatMul x m"], { x: [8, 1], w: IDENTITY }],
    [
      "a rounded weight in the first of two layers",
      ["m = Round w", "a = MatMul x m", "y = MatMul a w"],
      { x: DATA, w: IDENTITY },
    ],
    ["a function of itself", ["k = Relu x", "y = MatMul x k"], { x: DATA }],
    ["keys, head by head", ["k = Relu w", "y = MatMul x k"], { x: [DATA, DATA], w: [DATA, DATA] }],
    [
      "a gradient, in the backward pass",
      ["a = MatMul x w", "g = Relu a", "t = Transpose x", "y = MatMul t g"],
      { x: DATA, w: IDENTITY },
    ],
  ])("is data when it multiplies %s", (_, texts, values) => {
    expect(outputOf(texts, values, INT2)).toEqual(outputOf(texts, values, "declared"));
  });

  test("is data in a model that stores its weights", () => {
    const texts = ["a = MatMul x w", "h = Relu a", "y = MatMul links h"];
    const { loaded, inputs } = moduleOf(texts, { x: DATA, links: ROUGH }, { w: tensor(IDENTITY) });
    const [y] = accepted(loaded.run({ inputs, plan: INT2 })).outputs;
    expect(numbersOf(y)).toEqual([8.5, 1.75, 4, 3.25]);
  });

  test("keeps its bits under a plan that 0.1.0 could store, which is then not approved", () => {
    // e4m3 steps by 1/8 from 1.
    const values = { x: [1], w: [[1.03125]] };
    const plan = "declared,weights=float8_e4m3fn";
    expect(outputOf(LAYER, values, plan)).toEqual([1.03125]);
    expect(outputOf(LAYER, values, `${plan},products=weighted`)).toEqual([1]);
    const { loaded, inputs } = moduleOf(LAYER, values);
    expect(accepted(loaded.compare({ inputs, plans: [plan] })).plans[0]).toMatchObject({
      verdict: "unquantised",
      warnings: [{ code: "not-quantised", fix: "add products=weighted" }],
    });
  });
});

describe("a quantisation that reaches no product", () => {
  const inputs = given(SCORES);
  const plain = engine.load(model([40, 4], ["y = Relu x"]));
  const square = engine.load(model([40, 4], ["h = Relu x", "t = Transpose h", "y = MatMul t h"]));

  test.each([
    [plain, "declared,operands=int8"],
    [square, "declared,weights=int8"],
    [square, "declared,operands=int8,products=weighted"],
  ])("is no approval: %#", (loaded, plan) => {
    expect(accepted(loaded.compare({ inputs, plans: [plan] })).plans[0]).toMatchObject({
      verdict: "unquantised",
      withinLimit: false,
      warnings: [{ code: "not-quantised", severity: "warning" }],
    });
    expect(firstError(loaded.tune({ inputs, plan }))?.code).toBe("not-quantised");
    expect(loaded.check({ inputs, plan }).diagnostics[0]?.code).toBe("not-quantised");
  });

  test("fails neither the default columns nor a plan that keeps its one product", () => {
    const verdicts = accepted(plain.compare({ inputs })).plans.map(({ verdict }) => verdict);
    expect(verdicts).toEqual(Array(4).fill("within"));
    const kept = square.compare({ inputs, plans: ["declared,operands=int8"], keep: ["y"] });
    expect(accepted(kept).plans[0]?.verdict).toBe("within");
  });
});
