// Shapes, branches and counts that depend on values, and plans that change them.
import { expect, test } from "vitest";
import { type Graph, ints, node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { branch, HALVING, loop, THRESHOLD } from "../fixtures/onnx-flow.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, nested } from "./results.ts";

const json = (values: unknown) => [file("x.json", JSON.stringify(values))];
const load = (graph: Graph) => engine.load(onnx(graph));
const BF16 = "bfloat16,compute=float32";
const FP16 = "float16,compute=float32";

/** bfloat16 steps by 2 from 256, so 256.5 and 256.75 fall back to 256. */
const NEAR = json([0.5, 0.75, 8, -8]);

test("a plan that selects fewer elements is a finding, traced to the rounding that does it", () => {
  const comparison = engine.load(THRESHOLD).compare({ inputs: NEAR, plans: ["float16", BF16] });
  const [sound, changed] = accepted(comparison).plans;
  expect(sound?.verdict).toBe("within");
  expect(changed).toMatchObject({
    verdict: "diverged",
    withinLimit: false,
    cause: {
      kind: "diverged",
      name: "raised",
      showsIn: "places",
      change: { name: "places", decides: "count", expected: "3", found: "1", iterations: [] },
    },
  });
});

test("each run of one model follows its own sizes and values, whatever ran before", () => {
  const model = load({ inputs: { x: ["n"] }, nodes: [node("places = NonZero x")] });
  const samples = [
    [1, 0, 2],
    [0, 3, 0],
    [0, 3, 0],
    [0, 3],
    [1, 0, 2],
  ];
  for (const sample of samples) {
    const [places = expect.unreachable()] = accepted(model.run({ inputs: json(sample) })).outputs;
    expect(nested(places)).toEqual([sample.flatMap((value, place) => (value ? [place] : []))]);
  }
});

test("a shape that only two roundings together change is blamed on no node", () => {
  const model = load({
    inputs: { x: [] },
    initializers: { one: tensor(1), start: tensor(0, TYPES.int64), step: tensor(1, TYPES.int64) },
    nodes: [
      node("a = Add one x"),
      node("b = Sub one x"),
      node("gap = Sub a b"),
      node("whole = Ceil gap"),
      node("count = Cast whole", { attributes: { to: TYPES.int64 } }),
      node("y = Range start count step"),
    ],
  });
  // In bfloat16 both 1 + 2^-10 and 1 - 2^-10 are 1, and either alone leaves a gap.
  const { plans } = accepted(model.compare({ inputs: json(2 ** -10), plans: [BF16] }));
  expect(plans[0]?.verdict).toBe("diverged");
  expect(plans[0]?.cause?.message).toContain("No one node is to blame");
});

test("tune finds what to keep, and with that the count holds", () => {
  const model = engine.load(THRESHOLD);
  const { keep } = accepted(model.tune({ inputs: NEAR, plan: BF16 }));
  expect(keep).toEqual(["raised", "above"]);
  const { plans } = accepted(model.compare({ inputs: NEAR, plans: [BF16], keep }));
  expect(plans[0]?.verdict).toBe("within");
});

test("a run gives the plan's own shape, and warns of it", () => {
  const run = accepted(engine.load(THRESHOLD).run({ inputs: NEAR, plan: BF16 }));
  expect(nested(run.outputs[0])).toEqual([[2]]);
  expect(run.diagnostics).toMatchObject([
    { code: "diverged", severity: "warning", node: "places", expected: "3", found: "1" },
  ]);
});

test("the reference decides, also where the declared types differ from it", () => {
  // Float32 steps by 2^-15 at 256.
  const inputs = json([2 ** -20, 1, 1, -1]);
  const { reference, plans } = accepted(
    engine.load(THRESHOLD).compare({ inputs, plans: ["declared", "float64"] }),
  );
  expect(nested(reference.outputs[0]?.tensor)).toEqual([[0, 1, 2]]);
  expect(plans.map(({ verdict }) => verdict)).toEqual(["diverged", "within"]);
});

test("a plan that selects as many elements, but others, goes on with its own", () => {
  const model = load({
    inputs: { x: [3] },
    initializers: { level: tensor(1), other: tensor([0, 1.001, 0]) },
    nodes: [
      node("above = Greater x level"),
      node("same = Equal x other"),
      node("mask = Where same same above"),
      node("y = Compress x mask"),
    ],
  });
  // In bfloat16 the first falls to the level, and the second becomes equal to the other.
  const [plan] = accepted(model.compare({ inputs: json([1.002, 0.999, 5]), plans: [BF16] })).plans;
  expect(nested(plan?.outputs[0]?.tensor)).toEqual([1, 5]);
});

test("a length from rounded durations is followed through every node that it shapes", () => {
  const model = load({
    inputs: { durations: [2] },
    initializers: { zero: ints(0), one: ints(1), first: ints([0]) },
    nodes: [
      node("whole = Cast durations", { attributes: { to: TYPES.int64 } }),
      node("total = ReduceSum whole"),
      node("length = Squeeze total first"),
      node("steps = Range zero length one"),
      node("ones = Expand one total"),
      node("y = Add steps ones"),
    ],
  });
  const inputs = json([1.999, 1]);
  expect(nested(accepted(model.run({ inputs, plan: BF16 })).outputs[0])).toEqual([1, 2, 3]);
  expect(accepted(model.compare({ inputs, plans: [BF16] })).plans[0]?.cause).toMatchObject({
    name: "durations",
    change: { name: "steps", decides: "shape", expected: "2", found: "3" },
  });
});

test("a loop that ends early, or goes on, is told with both counts", () => {
  const changeOn = (x: number, plan: string) =>
    accepted(engine.load(HALVING).compare({ inputs: json(x), plans: [plan] })).plans[0]?.cause
      ?.change;
  expect(changeOn(4.001, BF16)).toMatchObject({ decides: "exit", expected: "3", found: "2" });
  // An infinity is never halved to 1.
  expect(changeOn(1e5, FP16)).toMatchObject({
    name: "rest",
    found: "more than 17",
    iterations: [{ loop: "rest", number: 17 }],
  });
});

const SIGNED: Graph = {
  inputs: { x: [] },
  initializers: { level: tensor(1) },
  nodes: [
    node("above = Greater x level"),
    branch(
      "y = If above",
      { nodes: [node("square = Mul x x"), node("root = Sqrt square")] },
      { nodes: [node("negated = Neg x")] },
    ),
  ],
};

test("a plan that takes the other branch is a finding, and a run takes that branch", () => {
  const options = { inputs: json(1.001), plan: BF16 };
  expect(nested(accepted(load(SIGNED).run(options)).outputs[0])).toBe(-1);
  const { plans } = accepted(load(SIGNED).compare({ inputs: options.inputs, plans: [BF16] }));
  expect(plans[0]?.cause?.change).toMatchObject({ name: "y", decides: "branch", found: "false" });
});

test("a fault in a branch that only a later sample takes is found, and fixed", () => {
  const inputs = json([0.5, 300]);
  const [plan] = accepted(load(SIGNED).compare({ inputs, plans: [FP16] })).plans;
  expect(plan?.cause).toMatchObject({ kind: "overflow", name: "square" });
  const { keep } = accepted(load(SIGNED).tune({ inputs, plan: FP16 }));
  expect(keep).toEqual(["square", "root"]);
  const { outputs } = accepted(load(SIGNED).run({ inputs, plan: FP16, keep }));
  expect(nested(outputs[0])).toEqual([-0.5, 300]);
});

test("samples of different shapes are each judged in their own, and joined with zeros", () => {
  const model = load({
    inputs: { x: [3] },
    initializers: { zero: tensor(0) },
    nodes: [node("mask = Greater x zero"), node("y = Compress x mask")],
  });
  const inputs = json([
    [1024, 2048, 4096],
    [-1, -1, -1],
    [-1, 1e-7, -1],
  ]);
  const { reference, plans } = accepted(model.compare({ inputs, plans: ["float32", FP16] }));
  expect(reference.outputs[0]?.tensor.shape).toEqual([3, 3]);
  expect(nested(plans[0]?.outputs[0]?.tensor)).toMatchObject([[1024, 2048, 4096], [0, 0, 0], {}]);
  // The small one is subnormal in float16, which the error of the whole would hide.
  expect(plans).toMatchObject([
    { verdict: "within" },
    { verdict: "over", damage: { kind: "sample", index: 2 } },
  ]);
});

test("a cause in a loop's body is named with its iteration", () => {
  const growing = loop("y = Loop count  x", {
    inputs: { v: [] },
    nodes: [node("grown = Mul v ten")],
    outputs: ["going", "grown"],
  });
  const initializers = { count: ints(8), ten: tensor(10) };
  const model = load({ inputs: { x: [] }, initializers, nodes: [growing] });
  expect(accepted(model.compare({ inputs: json(1), plans: [FP16] })).plans[0]?.cause).toMatchObject(
    {
      kind: "overflow",
      name: "grown",
      iterations: [{ loop: "y", number: 4 }],
    },
  );
});

test("a saved model keeps its guards", () => {
  const { text } = accepted(engine.load(THRESHOLD).convert({ inputs: NEAR, to: "artifact" }));
  const { plans } = accepted(engine.load(text).compare({ plans: ["declared", BF16] }));
  expect(plans.map(({ verdict }) => verdict)).toEqual(["within", "diverged"]);
});

test("calibration sees the branch of every sample", () => {
  const product = (name: string) => ({ nodes: [node(`${name} = MatMul x w`)] });
  const model = load({
    inputs: { x: [1] },
    initializers: { zero: tensor(0), w: tensor([[2]]) },
    nodes: [node("above = Greater x zero"), branch("y = If above", product("up"), product("down"))],
  });
  const { parts } = accepted(model.calibrate({ inputs: json([[3], [-5]]), plan: "w8a8" }));
  expect(parts.ranges).toEqual([
    { name: "down", least: -5, greatest: 0 },
    { name: "up", least: 0, greatest: 3 },
  ]);
});

test("the overlap of two boxes is rounded as the plan says", () => {
  // They share a third, and bfloat16's nearest to that is the threshold's upper neighbour.
  const boxes = [
    [0, 0, 1, 2],
    [0, 1, 1, 3],
  ];
  const model = load({
    initializers: {
      boxes: tensor([boxes]),
      scores: tensor([[[2, 1]]]),
      most: ints(2),
      overlap: tensor(170 / 512),
    },
    nodes: [node("y = NonMaxSuppression boxes scores most overlap")],
  });
  const kept = (plan: string) => accepted(model.run({ plan })).outputs[0]?.shape[0];
  expect([kept("bfloat16"), kept("bfloat16,round=down")]).toEqual([1, 2]);
});
