// What is computed once, together or later must be what is computed alone and at once.
import { expect, test } from "vitest";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { createEngine } from "../../wasm/api/index.ts";
import type { Comparison, Outcome, Progress, Tensor } from "../../wasm/api/types.ts";
import { float32Tensor, normalValues, weights } from "../bench/workloads.ts";
import { type Graph, ints, node, onnx, tensor } from "../fixtures/onnx.ts";
import { engine } from "./results.ts";

function accepted<Result>(outcome: Outcome<Result>): Result {
  return outcome.ok ? outcome : expect.unreachable(outcome.diagnostics[0]?.message);
}

const count = (shape: readonly number[]) => shape.reduce((all, extent) => all * extent, 1);
const random = (shape: readonly number[], deviation = 1) =>
  float32Tensor(shape, normalValues(count(shape), deviation));
const axis = (value: number) => ({ attributes: { axis: value } });

function sampleOf({ dtype, data }: Tensor, shape: number[], place: number, samples: number) {
  const size = data.length / samples;
  return { dtype, shape, data: data.slice(place * size, (place + 1) * size) };
}

/** Each mixes elements along its first axis somewhere, where samples must not meet. */
const NETWORKS: Record<string, Graph & { shape: number[] }> = {
  convolutions: {
    shape: [1, 2, 6, 6],
    initializers: { f: weights([3, 2, 3, 3], 0.3, 1), w: weights([12, 4], 0.3, 2) },
    nodes: [
      node("c = Conv x f"),
      node("r = Relu c"),
      node("p = MaxPool r", { attributes: { kernel_shape: [2, 2], strides: [2, 2] } }),
      node("v = Flatten p"),
      node("s = Gemm v w"),
      node("y = Softmax s"),
    ],
  },
  attention: {
    shape: [3, 4],
    initializers: { w: weights([4, 4], 0.5, 1), gain: weights([4], 1, 2) },
    nodes: [
      node("n = LayerNormalization x gain"),
      node("q = MatMul n w"),
      node("k = Transpose x"),
      node("s = MatMul q k"),
      node("a = Softmax s", axis(0)),
      node("m = MatMul a x"),
      node("j = Concat m w", axis(0)),
      node("y = MatMul j w"),
    ],
  },
  vectors: {
    shape: [3],
    initializers: { w: weights([3, 3], 1, 1), zero: ints([0]), one: ints([1]) },
    nodes: [
      node("h = MatMul x w"),
      node("g = MatMul w h"),
      node("d = MatMul g h"),
      node("first = Slice g zero one"),
      node("mean = ReduceMean g"),
      node("e = Add first mean"),
      node("t = Mul e d"),
      node("y = Sub x t"),
    ],
  },
};
const PLANS = ["declared", "float16", "fp8", "mxfp4", "bfloat16,round=stochastic"];

test.each(Object.entries(NETWORKS))("%s: a sample gives the same bits among others", (_, graph) => {
  const { shape } = graph;
  const model = engine.load(onnx({ ...graph, inputs: { x: shape } }));
  // As many as an extent, so that a confusion of axes would still fit.
  const samples = 3;
  const all = random([samples, ...shape]);
  for (const plan of PLANS) {
    const together = accepted(model.run({ inputs: [all], plan }));
    const alone = Array.from({ length: samples }, (_, place) =>
      accepted(model.run({ inputs: [sampleOf(all, shape, place, samples)], plan })),
    );
    const words = ({ outputs: [output] }: typeof together) => (output ? engine.words(output) : []);
    expect(words(together), plan).toEqual(alone.flatMap(words));
    expect(new Set(together.flags), plan).toEqual(new Set(alone.flatMap(({ flags }) => flags)));
  }
});

test("the statistics of many samples count each one, in weights too", () => {
  const { shape, ...graph } = NETWORKS.attention ?? expect.unreachable();
  const model = engine.load(onnx({ ...graph, inputs: { x: shape } }));
  const all = random([5, ...shape]);
  const countsFor = (input: Tensor) => {
    const { plans } = accepted(model.compare({ inputs: [input], plans: ["fp8"] }));
    return plans[0]?.nodes.flatMap(({ range, operandRange }) => [
      range?.count,
      operandRange?.count,
    ]);
  };
  const ofOne = countsFor(sampleOf(all, shape, 0, 5));
  expect(countsFor(all)).toEqual(ofOne?.map((each) => each && 5 * each));
});

test("a sample that stops one plan is named, and the other plans go on", () => {
  const model = engine.load(
    onnx({
      inputs: { x: [1, 2] },
      initializers: { w: tensor([[1], [1]]) },
      nodes: [node("e = Exp x"), node("y = MatMul e w")],
    }),
  );
  // NVFP4 has no scale for the infinity that exp(200) is in float32.
  const inputs = [float32Tensor([4, 2], Float32Array.of(0, 1, 1, 0, 200, 0, 1, 1))];
  const stopping = "declared,operands=nvfp4";
  for (const measureNodes of [true, false]) {
    const { plans } = accepted(
      model.compare({ inputs, plans: [stopping, "float64"], measureNodes }),
    );
    expect(plans.map(({ verdict }) => verdict)).toEqual(["refused", "within"]);
  }
  expect(model.run({ inputs, plan: stopping })).toMatchObject({
    diagnostics: [{ message: expect.stringContaining("in sample 2") }],
  });
});

/** `masked` overflows float16 to no effect. With `loud`, the output is lost. */
const OVERFLOWS = `x = array([1, 2, 300])
masked = exp(-(x * x))
loud = param(1, 1, 1000)
y = x * loud / loud + masked`;

const withoutNodes = (comparison: Comparison) => ({
  ...comparison,
  plans: comparison.plans.map((plan) => ({ ...plan, nodes: [] })),
});

test.each([1, 1000])("leaving nodes out changes no verdict, cause or warning: %d", (loud) => {
  const model = engine.load(OVERFLOWS);
  const options = { parameters: { loud }, plans: ["float32", "float16", "e4m3,saturate"] };
  const whole = accepted(model.compare(options));
  expect(whole.plans[1]?.cause?.kind).toBe(loud > 1 ? "overflow" : undefined);
  expect(whole.plans[1]?.warnings.map(({ code }) => code)).toContain("other-overflow");
  expect(model.compare({ ...options, measureNodes: false })).toEqual(withoutNodes(whole));
});

test("a weight that stays in its file is counted beside the run as it is before one", async () => {
  const values = Array.from({ length: 64 }, (_, row) => [1e-9, 1e5, row, 1, 2, 3, 4, 5]);
  const initializers = { w: tensor(values), unused: tensor(values) };
  const nodes = [node("other = Neg unused"), node("y = MatMul x w")];
  const file = onnx({ inputs: { x: [1, 64] }, initializers, nodes });
  const options = {
    plans: ["float16"],
    measureNodes: false,
    findCauses: false,
    findOverflows: false,
  };
  const inPieces = (await createEngine({ cacheBytes: 1024 })).load(file);
  const { diagnostics: warnings } = accepted(engine.load(file).checkPlan({ plan: "float16" }));
  expect(warnings.map(({ code }) => code)).toContain("constant-vanishes");
  expect(accepted(inPieces.compare(options)).plans[0]?.warnings).toEqual(warnings);
});

test("nodes are measured only for a plan whose findings need them", () => {
  const model = engine.load(OVERFLOWS);
  function stagesOf(plan: string, findOverflows = true) {
    const stages = new Set<string>();
    const onProgress = ({ stage }: Progress) => void stages.add(stage);
    const options = { plans: [plan], measureNodes: false, findOverflows, onProgress };
    return [accepted(model.compare(options)).plans[0]?.mayOverflow, ...stages];
  }
  expect(stagesOf("float32")).toEqual([undefined, "run"]);
  expect(stagesOf("float16")).toEqual([undefined, "run", "nodes"]);
  expect(stagesOf("float16", false)).toEqual([true, "run"]);
});

const CLASSIFIER = onnx({
  inputs: { x: [1, 8] },
  initializers: { w: weights([8, 5], 1, 1) },
  nodes: [node("s = MatMul x w"), node("y = ArgMax s", axis(1))],
});

test("a study runs nothing twice, and another can take its reference over", () => {
  const model = engine.load(CLASSIFIER);
  const options = { inputs: [random([300, 8])] };
  const asked = { plans: ["bfloat16", "e4m3"], measureNodes: false, findCauses: false };
  const expected = accepted(model.compare({ ...options, ...asked }));
  expect(expected.plans[1]?.outputs[0]?.decisions?.nearTies).toBeGreaterThan(0);
  const referenceRun = structuredClone(accepted(model.study(options).runReference()));

  const study = model.study(options);
  expect(study.runPlans(asked)).toEqual({ ok: true, count: 2 });
  expect(study.runPlans({ plans: ["e4m3", "float16"] })).toEqual({ ok: true, count: 1 });
  const onProgress = () => expect.unreachable("something ran");
  expect(study.compare({ ...asked, referenceRun, onProgress })).toEqual(expected);

  const other = model.study({ inputs: [random([3, 8])] });
  expect(() => other.compare({ referenceRun })).toThrow(ArgumentError);
  expect(study.compare(asked)).toEqual(expected);
});

test("a search for a fix can start from what a comparison has found", () => {
  const model = engine.load(OVERFLOWS);
  const options = { parameters: { loud: 1000 }, plan: "float16" };
  const study = model.study(options);
  const cause = accepted(study.compare({ plans: ["float16"] })).plans[0]?.cause;
  const lead = { suspects: [cause?.name ?? ""], referenceRun: accepted(study.runReference()) };
  expect(model.tune({ ...options, ...lead })).toEqual(model.tune(options));
  expect(() => model.tune({ ...options, suspects: ["absent"] })).toThrow(ArgumentError);
});

test("a study whose listener stopped it gives the whole answer later", () => {
  const model = engine.load(CLASSIFIER);
  const options = { inputs: [random([600, 8])] };
  const expected = model.compare(options);
  const study = model.study(options);
  function onProgress({ done }: Progress) {
    if (done > 0.6) {
      throw new Error("enough");
    }
  }
  expect(() => study.compare({ onProgress })).toThrow("enough");
  expect(study.compare()).toEqual(expected);
});
