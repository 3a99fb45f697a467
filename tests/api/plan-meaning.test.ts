import { describe, expect, test } from "vitest";
import { bools, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, numbersOf } from "./results.ts";

const HALF = "float16,compute=float32";
const FLOAT32_MAX = (2 - 2 ** -23) * 2 ** 127;
const BFLOAT16_MAX = (2 - 2 ** -7) * 2 ** 127;
const FLOAT16_MAX = 65504;

function outputOf(source: string | Uint8Array, plan?: string, given?: object, keep?: string[]) {
  const inputs = given ? [file("inputs.json", JSON.stringify(given))] : [];
  const { outputs } = accepted(
    engine.load(source).run({ inputs, ...(plan && { plan }), keep: keep ?? [] }),
  );
  // The shortest decimal of a narrow number is not the number itself.
  return engine.decimals(outputs[0] ?? expect.unreachable(), { exact: true }).map(Number);
}

function constantModule(type: string, values: string, resultType = type) {
  return `func.func @main() -> tensor<2x${resultType}> {
    %c = stablehlo.constant dense<[${values}]> : tensor<2x${type}>
    %r = stablehlo.convert %c : (tensor<2x${type}>) -> tensor<2x${resultType}>
    return %r : tensor<2x${resultType}>
  }`;
}

describe("a constant at the end of its type's range", () => {
  const ends = constantModule("f32", "0xFF7FFFFF, 0x7F7FFFFF");

  test.each([
    [HALF, FLOAT16_MAX],
    ["float16,round=up", FLOAT16_MAX],
    ["bfloat16", BFLOAT16_MAX],
    ["e4m3", 448],
    ["declared", FLOAT32_MAX],
    ["float64", FLOAT32_MAX],
  ])("under %s is ±%d", (plan, largest) => {
    expect(outputOf(ends, plan)).toEqual([-largest, largest]);
  });

  test.each([ends, constantModule("f16", "0xFBFF, 1.0")])(
    "is no error and no overflow: %#",
    (text) => {
      const plans = [HALF, "bfloat16", "declared"];
      const comparison = accepted(engine.load(text).compare({ plans }));
      expect(comparison.plans).toMatchObject(
        plans.map(() => ({ relativeError: 0, cause: null, warnings: [] })),
      );
    },
  );

  test("is the only one: its neighbour overflows, and so does a cast in the file", () => {
    const neighbour = constantModule("f32", "0xFF7FFFFE, 0xFF7FFFFF");
    expect(outputOf(neighbour, HALF)).toEqual([-Infinity, -FLOAT16_MAX]);
    const narrowed = constantModule("f32", "0xFF7FFFFF, 1.0", "f16");
    expect(outputOf(narrowed, "declared,compute=float32")).toEqual([-Infinity, 1]);
  });

  test("is known where it is written in a wider type and cast", () => {
    const cast = constantModule("f64", `${-FLOAT32_MAX}, 1.0`, "f32");
    expect(outputOf(cast, HALF)).toEqual([-FLOAT16_MAX, 1]);
  });

  test("grows with the plan in a 16-bit file, but is a plain weight in an 8-bit one", () => {
    const half = constantModule("f16", "0xFBFF, 1.0");
    expect(outputOf(half, "bfloat16")).toEqual([-BFLOAT16_MAX, 1]);
    expect(outputOf(half, "declared,compute=float32", undefined, ["%c"])).toEqual([-65504, 1]);
    expect(outputOf(constantModule("f8E4M3FN", "448.0, 1.0", "f32"), HALF)).toEqual([448, 1]);
  });

  test("is the same in a formula", () => {
    const formula = "softmax((1 - array([1, 1, 0])) * -3.4028234663852886e38)";
    expect(outputOf(formula, HALF)).toEqual([0.5, 0.5, 0]);
  });

  const filled = onnx({
    initializers: { shape: tensor([2], TYPES.int64) },
    nodes: [node("y = ConstantOfShape shape", { attributes: { value: tensor([-FLOAT32_MAX]) } })],
  });
  test("fills a ConstantOfShape", () => {
    expect(outputOf(filled, HALF)).toEqual([-FLOAT16_MAX, -FLOAT16_MAX]);
  });

  const maskedRow = onnx({
    inputs: { x: [1, 2] },
    initializers: {
      w: tensor([
        [1, 0],
        [0, 1],
      ]),
      allowed: bools([0, 0]),
      low: tensor(-FLOAT32_MAX),
    },
    nodes: [node("s = MatMul x w"), node("m = Where allowed s low"), node("y = Softmax m")],
  });
  test.each([
    [HALF, []],
    [HALF, ["low"]],
    [HALF, ["low", "m"]],
    ["autocast-float16", []],
    ["autocast-bfloat16", []],
    ["fp8", []],
  ])("leaves a fully masked row uniform under %s, keeping %j", (plan, keep) => {
    expect(outputOf(maskedRow, plan, { x: [[1, 2]] }, keep)).toEqual([0.5, 0.5]);
  });
});

function productModule(operands: string, result: string, length: number) {
  const vector = `tensor<${length}x${operands}>`;
  return `func.func @main(%x: ${vector}, %y: ${vector}) -> tensor<${result}> {
    %p = stablehlo.dot_general %x, %y, contracting_dims = [0] x [0] : (${vector}, ${vector}) -> tensor<${result}>
    return %p : tensor<${result}>
  }`;
}

describe("with no plan", () => {
  const ones = { "%x": Array(1024).fill(1), "%y": Array(1024).fill(1) };
  const narrowProduct = productModule("bf16", "bf16", 1024);

  test("a 16-bit file sums in float32, and its declared plan and its artifact do not", () => {
    expect(outputOf(narrowProduct, undefined, ones)).toEqual([1024]);
    expect(outputOf(narrowProduct, "declared", ones)).toEqual([256]);
    const { text } = accepted(engine.load(narrowProduct).convert({ to: "artifact" }));
    const { outputs } = accepted(engine.load(text).run({ generate: ["ones"] }));
    expect(numbersOf(outputs[0])).toEqual([256]);
  });

  test("an explanation is of the value that the run gives", () => {
    const inputs = { x: { type: TYPES.half, shape: [4096] } };
    const model = engine.load(onnx({ inputs, nodes: [node("y = ReduceMean x")] }));
    const given = { generate: ["ones"] };
    expect(numbersOf(accepted(model.run(given)).outputs[0])).toEqual([1]);
    expect(accepted(model.explain("y", 0, given)).value.decimal).toBe("1");
  });

  test.each([
    ["f32", "f16", 1e5],
    ["f64", "f32", 2 ** 200],
  ])("operands of %s are not narrowed to the result's %s", (operands, result, large) => {
    const given = { "%x": [large, 1], "%y": [0, 200] };
    expect(outputOf(productModule(operands, result, 2), undefined, given)).toEqual([200]);
  });

  test("a float32 file runs as declared", () => {
    expect(engine.load(productModule("f32", "f32", 2)).defaultPlan).toBe("declared");
  });
});

describe("compute= means the same in a loop as outside it", () => {
  const start = "x = linspace(0.5, 40, 64)\nn = count_nonzero(ones(257))\n";
  test.each(["x = log2(x + 2)", "x = log2(x)", "x = x % -0.37", "x = x + n", "x = softplus(x)"])(
    "%s",
    (step) => {
      const plan = "bfloat16,compute=float32";
      expect(outputOf(`${start}for i in range(2):\n  ${step}\n`, plan)).toEqual(
        outputOf(`${start}${step}\n${step}\n`, plan),
      );
    },
  );

  test("each iteration's result is still stored", () => {
    const counting = "s = 256\nfor i in range(8):\n  s = s + 1\n";
    expect(outputOf(counting, "bfloat16,compute=float32")).toEqual([256]);
  });
});

describe("weights= rounds the weights alone", () => {
  // In e5m2, 9 becomes 8 and 17 becomes 16.
  const plan = "float32,weights=e5m2";

  test.each([
    ["x @ W", 17 * 8],
    ["W @ x", 17 * 8],
    ["x[None] @ W", 17 * 8],
    ["W @ (x[None] @ W)", 17 * 8 * 8],
    ["(x @ W) @ (x @ W)", (17 * 8) ** 2],
  ])("in the formula %s", (expression, expected) => {
    expect(outputOf(`x = array([17])\nW = array([[9]])\n${expression}`, plan)).toEqual([expected]);
  });

  test("in a call within a scan over stacked weights, whatever its first state", () => {
    const scan = (state: string) => `
      func.func @main(%x: tensor<1x1xf32>, %stack: tensor<2x1xf32>) -> tensor<1x1xf32> {
        %zero = stablehlo.constant dense<0> : tensor<i32>
        %one = stablehlo.constant dense<1> : tensor<i32>
        %filled = stablehlo.constant dense<2.0> : tensor<1x1xf32>
        %r:2 = stablehlo.while(%i = %zero, %h = ${state}) : tensor<i32>, tensor<1x1xf32> cond {
          %more = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        } do {
          %w = stablehlo.dynamic_slice %stack, %i, %zero, sizes = [1, 1] : (tensor<2x1xf32>, tensor<i32>, tensor<i32>) -> tensor<1x1xf32>
          %next = func.call @layer(%h, %w) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
          %j = stablehlo.add %i, %one : tensor<i32>
          stablehlo.return %j, %next : tensor<i32>, tensor<1x1xf32>
        }
        return %r#1 : tensor<1x1xf32>
      }
      func.func private @layer(%h: tensor<1x1xf32>, %w: tensor<1x1xf32>) -> tensor<1x1xf32> {
        %p = stablehlo.dot %h, %w : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
        return %p : tensor<1x1xf32>
      }`;
    const given = { "%x": [[17]], "%stack": [[9], [17]] };
    expect(outputOf(scan("%x"), plan, given)).toEqual([17 * 8 * 16]);
    expect(outputOf(scan("%filled"), plan, given)).toEqual([2 * 8 * 16]);
  });
});

// The types are those that tools/check-autocast.py finds in PyTorch 2.10.
test("autocast has upsampling and group_norm in float32, and the other norms narrow", () => {
  const model = onnx({
    inputs: { x: [1, 2, 2] },
    initializers: {
      w: tensor([
        [1, 2],
        [3, 5],
      ]),
      two: tensor([1, 2]),
      one: tensor([1]),
      scales: tensor([1, 1, 2]),
      groups: tensor([1, 1, 4], TYPES.int64),
      back: tensor([1, 2, 2], TYPES.int64),
    },
    nodes: [
      node("h = MatMul x w"),
      node("upsampled = Resize h  scales"),
      node("grouped = Reshape h groups"),
      node("normed = InstanceNormalization grouped one one"),
      node("group = Reshape normed back"),
      node("instance = InstanceNormalization h two two"),
      node("rms = RMSNormalization h two"),
      node("total = ReduceSum h", { attributes: { keepdims: 0 } }),
      node("shares = Div h total"),
    ],
    outputs: ["upsampled", "group", "instance", "rms", "total", "shares"],
  });
  const { outputs } = accepted(engine.load(model).run({ plan: "autocast-float16" }));
  expect(outputs.map(({ dtype }) => engine.typeName(dtype))).toEqual([
    "float32",
    "float32",
    "float16",
    "float16",
    "float32",
    "float16",
  ]);
});
