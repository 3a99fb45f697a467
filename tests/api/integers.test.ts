// Quantising to integers and to NF4: the bits, the spellings, and where they can be saved.
import { InferenceSession, Tensor } from "onnxruntime-web";
import { describe, expect, test } from "vitest";
import { flat, node, onnx, tensor } from "../fixtures/onnx.ts";
import {
  identity,
  inPieces,
  type Matrix,
  mxint8,
  NF4_LEVELS,
  nf4,
  type Quantiser,
  symmetric,
  unevenMatrix,
  withZeroPoint,
} from "../fixtures/quantising.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const inputOf = (x: Matrix) => [
  engine.tensorFromDecimals("float32", [x.length, x[0]?.length ?? 0], flat(x).map(String)),
];

function layer(weights: Matrix, rows = weights.length) {
  const nodes = [node("y = MatMul x w", { name: "layer" })];
  return onnx({
    inputs: { x: [rows, weights.length] },
    initializers: { w: tensor(weights) },
    nodes,
  });
}

function outputOf(file: Uint8Array | string, x: Matrix, plan: string): number[] {
  const { outputs } = accepted(engine.load(file).run({ inputs: inputOf(x), plan }));
  return numbersOf(outputs[0]).map(Math.fround);
}

/** The identity picks out the weights as the product reads them. */
const read = (weights: Matrix, settings: string) =>
  outputOf(layer(weights), identity(weights.length), `declared,weights=${settings}`);
const readLine = (values: readonly number[], settings: string) =>
  read(
    values.map((value) => [value]),
    settings,
  );

const WEIGHTS = unevenMatrix(70, 5);

describe("weights", () => {
  test.each<[string, number, number, Quantiser]>([
    ["int8", 70, 1, symmetric(8)],
    ["int5", 70, 1, symmetric(5)],
    ["int4", 32, 1, symmetric(4)],
    ["int2", 32, 1, symmetric(2)],
    ["int16,scale=tensor", 70, 5, symmetric(16)],
    ["int3,scale=group:7", 7, 1, symmetric(3)],
    ["int4,scale=group:9000000000", 70, 1, symmetric(4)],
    ["int6,scale=tile:3", 3, 3, symmetric(6)],
    ["int8,zero_point", 70, 1, withZeroPoint(8)],
    ["int4,zero_point,scale=group:16", 16, 1, withZeroPoint(4)],
    ["int4,scale=tile:4,zero_point", 4, 4, withZeroPoint(4)],
    ["uint16,scale=tensor", 70, 5, withZeroPoint(16)],
    ["nf4", 64, 1, nf4],
    ["nf4,scale=channel", 70, 1, nf4],
    ["mxint8", 32, 1, mxint8],
  ])("in %s have the bits of the definition", (settings, height, width, quantiser) => {
    expect(read(WEIGHTS, settings)).toEqual(flat(inPieces(WEIGHTS, height, width, quantiser)));
  });

  test("round ties to even, or as the plan says", () => {
    const line = [7, 0.5, 1.5, 2.5, -2.5, -3.25];
    expect(readLine(line, "int4")).toEqual([7, 0, 2, 2, -2, -3]);
    expect(readLine(line, "int4,round=away")).toEqual([7, 1, 2, 3, -3, -3]);
    expect(readLine(line, "int4,round=zero")).toEqual([7, 0, 1, 2, -2, -3]);
    expect(readLine(line, "int4,round=down")).toEqual([7, -0, 1, 2, -3, -4]);
    const drawn = readLine([7, ...Array(199).fill(-0.25)], "int4,scale=channel,round=stochastic");
    expect(new Set(drawn)).toEqual(new Set([7, 0, -1]));
    expect(drawn.filter((x) => x === -1).length / 199).toBeCloseTo(0.25, 0.7);
  });

  test("are clipped to all the integers by a fixed scale, but to -127 in MXINT8", () => {
    expect(readLine([100, -100, 1], "int4,scale=0.5")).toEqual([3.5, -4, 1]);
    expect(readLine([100, -100, 1], "int4,scale=0.5,zero_point=3")).toEqual([6, -1.5, 1]);
    expect(readLine([1.999, -1.999], "mxint8")).toEqual([127 / 64, -127 / 64]);
    expect(readLine([1.999, -1.999], "mxint8,scale=up")).toEqual([2, -2]);
  });

  test("that are NF4's levels stay as they are", () => {
    expect(readLine(NF4_LEVELS, "nf4")).toEqual(NF4_LEVELS);
  });

  test.each(["int8", "int8,zero_point", "nf4", "mxint8"])(
    "in %s keep zeros, and hide no infinity or NaN",
    (settings) => {
      expect(readLine([0, 0], settings)).toEqual([0, 0]);
      for (const poison of [Infinity, Number.NaN]) {
        expect(readLine([1, poison], settings).filter(Number.isFinite)).toEqual([]);
      }
    },
  );

  test("follow a plan by layer, and are spared in a kept node", () => {
    const x = identity(70);
    const rule = { name: "layer", plan: "declared,weights=int3" };
    const plan = { format: "ulpscope.plan.v1", plan: "declared,weights=int8", nodes: [rule] };
    expect(outputOf(layer(WEIGHTS), x, JSON.stringify(plan))).toEqual(read(WEIGHTS, "int3"));
    const kept = JSON.stringify({ ...plan, keep: ["layer"] });
    expect(outputOf(layer(WEIGHTS), x, kept)).toEqual(flat(WEIGHTS));
  });
});

test("w8a8 quantises activations as ONNX Runtime's DynamicQuantizeLinear does", async () => {
  const x = unevenMatrix(6, 40);
  const pair = [node("q s z = DynamicQuantizeLinear x"), node("y = DequantizeLinear q s z")];
  const session = await InferenceSession.create(
    onnx({ inputs: { x: [6, 40] }, nodes: pair, opset: 19 }),
  );
  const { y } = await session.run({ x: new Tensor(Float32Array.from(flat(x)), [6, 40]) });
  expect(outputOf(layer(identity(40), 6), x, "w8a8")).toEqual([...(y?.data ?? [])]);
});

describe("a saved model", () => {
  const x = unevenMatrix(3, 70);
  const file = layer(WEIGHTS, 3);

  test.each<[string, RegExp | null]>([
    ["w8a8", null],
    ["w8a16", null],
    ["float64,operands=int5,zero_point", null],
    ["declared,operands=int4,scale=0.25,zero_point=9", null],
    ["w4a16", /scale=group:128/],
    ["declared,weights=e4m3,scale=tile:4", /scale=tile:4/],
    ["declared,weights=nf4", /nf4/],
    ["declared,operands=mxint8", /block format/],
    ["nvfp4", /block format/],
  ])("gives the bits of %s, or names what StableHLO lacks", (plan, lack) => {
    const expected = outputOf(file, x, plan);
    const model = engine.load(file);
    const artifact = accepted(model.convert({ to: "artifact", plan }));
    expect(outputOf(artifact.text, x, "declared")).toEqual(expected);
    const written = model.convert({ to: "stablehlo", plan });
    if (lack) {
      expect(firstError(written)?.message).toMatch(lack);
    } else {
      expect(outputOf(accepted(written).text, x, "declared")).toEqual(expected);
    }
  });

  test("is refused if its quantisation makes no sense", () => {
    const { text } = accepted(engine.load(file).convert({ to: "artifact", plan: "w4a16" }));
    for (const broken of [
      text.replace('"group_size": 128', '"group_size": 0'),
      text.replace('"element": "uint4"', '"bias": 1'),
      text.replace('"element": "uint4"', '"element": "uint40"'),
    ]) {
      expect(engine.load(broken).status).toBe("invalid");
    }
  });
});

test("an explanation shows the rounding to an integer as one step", () => {
  const options = { inputs: inputOf([[1, 1]]), plan: "declared,weights=int4" };
  const { steps } = accepted(engine.load(layer([[7], [2.25]], 1)).explain("layer", 0, options));
  expect(steps.filter(({ operation }) => operation === "round").at(-1)).toMatchObject({
    operands: [{ decimal: "2.25" }],
    result: { decimal: "2", typeName: "int4" },
    rounding: { below: { decimal: "2" }, above: { decimal: "3" }, lossInUlps: -0.25 },
  });
});

describe("a spelling", () => {
  test.each([
    ["f32,weights=INT4", "weights=int4,scale=group:32"],
    ["f32,operands=uint8", "operands=int8,scale=channel,zero_point"],
    ["f32,zero_point,weights=int5", "weights=int5,scale=channel,zero_point"],
    [
      "f32,operands=int8,weights=int4,scale=tensor,zero_point",
      "operands=int8,scale=tensor,weights=int4,scale=tensor,zero_point",
    ],
    ["f32,operands=int8,weights=nf4", "operands=int8,scale=channel,weights=nf4,scale=group:64"],
    [
      "f32,weights=e4m3,bias=9,scale=group:8",
      "weights=e4m3,bias=9,encoding=finiteMaxNaN,scale=group:8",
    ],
  ])("%s is written out, and reads back", (typed, settings) => {
    const { plan } = engine.parsePlan(typed);
    expect(plan).toBe(`float32,${settings}`);
    expect(engine.parsePlan(plan).plan).toBe(plan);
  });

  test.each([
    ["int8", /declared,weights=int8/],
    ["f32,weights=int1", /from 2 to 16 bits/],
    ["f32,weights=int17", /from 2 to 16 bits/],
    ["f32,weights=int8,scale=none", /tensor, channel, group:N/],
    ["f32,weights=int8,scale=group:0", /group:N/],
    ["f32,weights=int8,scale=chanel", /Did you mean "f32,weights=int8,scale=channel"/],
    ["f32,weights=e4m3,zero_point", /follows integers/],
    ["f32,weights=mxint8,zero_point", /no zero point/],
    ["f32,weights=int8,zero_point=3", /only beside a fixed scale/],
    ["f32,weights=int8,scale=0.1,zero_point", /fixed too/],
    ["f32,weights=int4,scale=0.1,zero_point=16", /from 0 to 15/],
    ["f32,weights=nf4,scale=0.1", /group:N or tile:N/],
    ["f32,zero_point", /needs operands= or weights=/],
    ["f32,products=weighted", /needs operands= or weights=/],
  ])("%s is refused", (typed, message) => {
    expect(() => engine.parsePlan(typed)).toThrow(message);
  });

  test("has a scale and a zero point in the form for each quantisation", () => {
    const changes = { weight_scale: "group:64", weights: "int4", zero_point: "on" };
    const { text } = engine.editPlan("f16,operands=int8,scale=tensor,flush", changes);
    expect(text).toBe(
      "f16,operands=int8,zero_point,scale=tensor,flush,weights=int4,scale=group:64",
    );
    expect(engine.editPlan(text, { scale: "" }).text).toBe(
      "f16,weights=int4,scale=group:64,operands=int8,zero_point,flush",
    );
    expect(engine.editPlan(text, { operands: "" }).text).toBe(
      "f16,flush,weights=int4,scale=group:64",
    );
  });
});
