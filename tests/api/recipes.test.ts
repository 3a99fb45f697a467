// Presets, calibration, and the quantisers that a file has of its own.
import { describe, expect, test } from "vitest";
import { planText } from "../../wasm/api/plans.ts";
import { flat, type Nested, node, onnx, shapeOf, TYPES, tensor } from "../fixtures/onnx.ts";
import { identity, unevenMatrix } from "../fixtures/quantising.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const inputsOf = (...all: Nested[]) =>
  all.map((x) => engine.tensorFromDecimals("float32", shapeOf(x), flat(x).map(String)));

function run(file: Uint8Array, plan: string, ...inputs: Nested[]): number[] {
  return numbersOf(
    accepted(engine.load(file).run({ inputs: inputsOf(...inputs), plan })).outputs[0],
  );
}

const planFile = (fields: object) => JSON.stringify({ format: "ulpscope.plan.v1", ...fields });

const ATTENTION = onnx({
  inputs: { x: [1, 4, 8] },
  initializers: { w: tensor(unevenMatrix(8, 8)) },
  nodes: [
    node("q = MatMul x w", { name: "projection" }),
    node("k = Transpose q", { attributes: { perm: [0, 2, 1] } }),
    node("y = MatMul q k", { name: "scores" }),
  ],
});
const TOKENS = [unevenMatrix(4, 8)];

test("each preset is spelled in full, and known by that", () => {
  for (const { name, title } of engine.presets()) {
    expect(title).toBe(name);
  }
});

describe("Transformer Engine's recipes", () => {
  test.each(["fp8", "mxfp8", "nvfp4"])("%s leaves attention's products alone", (preset) => {
    const everywhere = engine.parsePlan(`${preset},products=all`).plan;
    const nodes = [{ name: "scores", plan: "bfloat16,compute=float32" }];
    const found = run(ATTENTION, preset, TOKENS);
    expect(found).toEqual(run(ATTENTION, planFile({ plan: everywhere, nodes }), TOKENS));
    expect(found).not.toEqual(run(ATTENTION, everywhere, TOKENS));
  });

  test("keys that are given as an input are no weight, but a matrix is", () => {
    const product = (shape: number[]) =>
      onnx({ inputs: { x: [1, 4, 8], k: shape }, nodes: [node("y = MatMul x k")] });
    const matrix = unevenMatrix(8, 3);
    const plain = run(product([8, 3]), "bfloat16,compute=float32", TOKENS, matrix);
    expect(run(product([1, 8, 3]), "fp8", TOKENS, [matrix])).toEqual(plain);
    expect(run(product([8, 3]), "fp8", TOKENS, matrix)).not.toEqual(plain);
  });

  const read = (weights: number[][], plan: string) => {
    const size = weights.length;
    const nodes = [node("y = MatMul x w")];
    const file = onnx({ inputs: { x: [size, size] }, initializers: { w: tensor(weights) }, nodes });
    return run(file, plan, identity(size));
  };

  test("mxfp8 rounds its scales up, and so clips nothing", () => {
    expect(read([[500]], "mxfp8")).toEqual([512]);
    expect(read([[500]], "mxfp8,scale=down")).toEqual([448]);
  });

  test("nvfp4 shares a weight's scale among 16 outputs", () => {
    const lost = (plan: string) =>
      read([[96, ...Array(19).fill(1)]], plan).filter((weight) => weight === 0).length;
    expect([lost("nvfp4"), lost("nvfp4,scale=group:16")]).toEqual([15, 0]);
  });
});

describe("calibration", () => {
  const file = onnx({
    inputs: { x: [1, 2] },
    initializers: { w: tensor(identity(2)) },
    nodes: [node("y = MatMul x w", { name: "layer" })],
  });
  const model = engine.load(file);
  const SAMPLES = [[[-0.5, 1]], [[0.25, 63.25]]];
  const calibrate = (plan: string) =>
    accepted(model.calibrate({ inputs: inputsOf(SAMPLES), plan }));

  test("fixes a scale from all the samples, which then clips", () => {
    const { plan, parts } = calibrate("w8a8");
    expect(parts.ranges).toEqual([{ name: "layer", least: -0.5, greatest: 63.25 }]);
    // The step is 63.75 / 255.
    expect(run(file, plan, [[0.3, 0.9]])).toEqual([0.25, 1]);
    expect(run(file, plan, [[-9, 100]])).toEqual([-0.5, 63.25]);
    expect(engine.parsePlan(planText(parts)).plan).toBe(plan);
  });

  test.each(["w8a8", "declared,operands=int8", "declared,operands=e4m3,scale=tensor"])(
    "under %s, what is clipped is the cause, and is saved with the model",
    (spelling) => {
      const { plan } = calibrate(spelling);
      const inputs = inputsOf([[1, 1000]]);
      expect(run(file, plan, [[1, 1000]])[1]).toBeCloseTo(63.25, 4);
      const [column] = accepted(model.compare({ inputs, plans: [plan] })).plans;
      expect(column?.cause).toMatchObject({ kind: "overflow", name: "layer" });
      for (const to of ["artifact", "stablehlo"] as const) {
        const saved = Buffer.from(accepted(model.convert({ to, plan })).text);
        expect(run(saved, "declared", [[1, 1000]])).toEqual(run(file, plan, [[1, 1000]]));
      }
    },
  );

  test("on one sample gives that sample the bits of scales by tensor, in attention too", () => {
    const plan = "declared,operands=int6,scale=tensor,zero_point";
    const product = onnx({
      inputs: { a: [4, 8] },
      nodes: [
        node("b = Exp a"),
        node("k = Transpose b"),
        node("y = MatMul a k", { name: "scores" }),
      ],
    });
    const fixed = accepted(engine.load(product).calibrate({ inputs: inputsOf(...TOKENS), plan }));
    expect(fixed.parts.ranges).toHaveLength(2);
    expect(run(product, fixed.plan, ...TOKENS)).toEqual(run(product, plan, ...TOKENS));
  });

  test("leaves no scale in a token file, which must tell nothing of the data", () => {
    const { text } = accepted(model.convert({ to: "tokens", plan: calibrate("w8a8").plan }));
    expect(text).toContain('"scaling": "tensor"');
    expect(text).not.toMatch(/"scale"|zero_point/);
  });

  test("needs real samples, a scale to fix, and ranges that make sense", () => {
    expect(firstError(model.calibrate({ plan: "w8a8" }))?.message).toMatch(/real samples/);
    expect(() => calibrate("w4a16")).toThrow(/no scale to fix/);
    const withRange = (range: object) => planFile({ plan: "w8a8", ranges: [range] });
    expect(() => engine.parsePlan(withRange({ name: "layer", least: 2, greatest: 1 }))).toThrow(
      /line 1.*not below/,
    );
    expect(() => run(file, withRange({ name: "layr", least: 0, greatest: 1 }), [[1, 1]])).toThrow(
      /no node called "layr"/,
    );
  });
});

describe("a file's own quantiser", () => {
  const pair = (from: string, to: string, step: string) => [
    node(`${to}q = QuantizeLinear ${from} ${step} zero`, { name: step }),
    node(`${to} = DequantizeLinear ${to}q ${step} zero`),
  ];
  const file = onnx({
    inputs: { x: [3] },
    initializers: { fine: tensor(1 / 64), coarse: tensor(4), zero: tensor(0, TYPES.int8) },
    nodes: [...pair("x", "a", "fine"), node("b = Neg a"), ...pair("b", "y", "coarse")].map(
      (step) => (step.name ? { ...step, name: `Q_${step.name}` } : step),
    ),
  });
  const x = [0.5, 1.01, -1.5];

  test("is the cause, and the fix leaves that pair out", () => {
    const options = { inputs: inputsOf(x), maxError: 0.01 };
    const model = engine.load(file);
    const [column] = accepted(model.compare({ ...options, plans: ["declared"] })).plans;
    expect(column?.cause?.message).toMatch(/Q_coarse.* in steps of 4/);
    const fix = accepted(model.tune({ ...options, plan: "declared" }));
    expect(fix).toMatchObject({ result: "minimal", keep: ["Q_coarse.unquantised"] });
    expect(fix.message).toMatch(/^Leaving out 1 of 2 quantise-dequantise pairs takes/);
    // Two steps in float32, and a zero point in int8.
    expect(fix.weightBytes).toBe(4 + 4 + 1);
    expect(run(file, fix.plan, x)).toEqual([-0.5, -65 / 64, 1.5]);
    expect(accepted(model.compare({ ...options, plans: [fix.plan] })).plans[0]?.verdict).toBe(
      "within",
    );
  });

  test("still rounds if only its node is kept, as in the plans that people have stored", () => {
    expect(run(file, planFile({ plan: "declared", keep: ["Q_coarse"] }), x)).toEqual([0, 0, 0]);
  });
});
