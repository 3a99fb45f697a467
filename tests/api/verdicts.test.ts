import fc from "fast-check";
import { expect, test } from "vitest";
import { createEngine } from "../../dist/api/index.js";
import { cancelling, given, HALF, model, rows, SCORES } from "../fixtures/damage.ts";
import { node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { file, npy, npz } from "../fixtures/tensors.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();

function judged(bytes, values, options = {}) {
  const request = { inputs: given(values), plans: [HALF], maxError: 0.01, ...options };
  return succeeded(engine.load(bytes).compare(request)).plans[0];
}

/** Hidden damage misses the limit, has a cause, and is mended. */
function expectHidden(bytes, values, damage) {
  const plan = judged(bytes, values);
  expect(plan.relativeError).toBeLessThan(0.01);
  expect(plan).toMatchObject({
    verdict: "over",
    withinLimit: false,
    damage,
    cause: { name: "up" },
  });
  const fix = engine.load(bytes).tune({ inputs: given(values), plan: HALF, maxError: 0.01 });
  expect(fix).toMatchObject({ result: "minimal", keep: ["up", "down"] });
  expect(judged(bytes, values, { plans: [fix.plan] }).verdict).toBe("within");
}

test.each([1, "batch"])("one large sample hides no other, with a batch of %s", (batch) => {
  const values = rows(20, (i) => (i === 0 ? [4096, 2048, 1024, 8192] : [0.5, 0.25, 0.125, 0.125]));
  expectHidden(cancelling([batch, 4]), values, {
    kind: "sample",
    index: 1,
    error: expect.closeTo(1, 9),
  });
});

test("one small sample counts among many large ones", () => {
  const values = rows(20, (i) => Array(16).fill(i === 7 ? 0.5 : 4096));
  expectHidden(cancelling(["batch", 16]), values, { kind: "sample", index: 7, error: 1 });
});

test("a sample that underflows whole is not taken for one that is small by chance", () => {
  const values = rows(9, (i) => [1, 2, 3, 4].map((x) => (i === 8 ? x * 1e-9 : x)));
  expect(judged(model(["batch", 4], ["y = Identity x"]), values)).toMatchObject({
    damage: { kind: "sample", index: 8 },
    cause: { kind: "underflow" },
  });
});

test("boxes in pixels do not hide a channel of scores", () => {
  const values = [rows(16, (i) => [640 + 16 * i, 320, 160, 80, 0.5])];
  const damage = { kind: "channel", axis: 2, index: 4, error: expect.closeTo(1, 6) };
  expectHidden(cancelling([1, 16, 5]), values, damage);
});

test("a masked logit does not hide the scores", () => {
  // Each sample and each channel has its share of the mask.
  const mask = tensor(rows(40, (i) => [0, 1, 2, 3].map((k) => (k === (i + 1) % 4 ? -10000 : 0))));
  const masked = model([40, 4], ["up = Add x c", "down = Sub up c", "y = Add down mask"], {
    initializers: { c: tensor(16384), mask },
  });
  expectHidden(masked, SCORES, { kind: "scores" });
});

test.each([
  [[40, 4], SCORES],
  [
    [1, 4, 5, 8],
    [[0, 1, 2, 3].map((k) => rows(5, (y) => SCORES.slice(8 * y, 8 * y + 8).map((row) => row[k])))],
  ],
])("an offset does not hide the classes of %j", (shape, values) => {
  // Near 512 bfloat16 steps by 4, so all classes tie and the first wins.
  const offset = model(shape, ["y = Add x c"], { initializers: { c: tensor(512) } });
  expect(
    judged(offset, values, { plans: ["bf16,compute=f32"], maxError: undefined }),
  ).toMatchObject({
    verdict: "over",
    outputs: [{ decisions: { count: 40, changed: 30, nearTies: 0 }, topAgreement: 0.25 }],
    cause: { name: "y" },
  });
});

function argMax(shape, c) {
  const nodes = [
    node("up = Add x c", { name: "up" }),
    node("y = ArgMax up", { attributes: { axis: 1, keepdims: 0 } }),
  ];
  return onnx({ inputs: { x: shape }, initializers: { c: tensor(c) }, nodes });
}

test("class numbers are judged by agreement, and not as magnitudes", () => {
  const values = rows(10, () => [...Array(998).fill(-200), 0, 1]);
  expect(judged(argMax([10, 1000], 16384), values)).toMatchObject({
    relativeError: expect.closeTo(1 / 999, 9),
    damage: { kind: "decisions", error: 1 },
    verdict: "over",
    cause: { name: "up" },
  });
});

test("integers that come of a float are judged by agreement too", () => {
  const cast = onnx({
    inputs: { x: [4] },
    nodes: [node("y = Cast x", { attributes: { to: TYPES.int64 } })],
  });
  expect(judged(cast, [4096, 4097, 4098, 4100])).toMatchObject({
    verdict: "over",
    outputs: [{ decisions: { count: 4, changed: 2, nearTies: 0 } }],
  });
});

test.each([
  [{ maxError: 0.25 }, "within 0.25"],
  [{ maxError: 1e-9 }, "over 1e-9"],
  [{ maxError: Infinity }, "finite, with no limit"],
  [{ maxError: undefined, maxKl: 0.5 }, "within KL 0.5"],
  [{ maxError: undefined, minAgreement: 0.9 }, "under agreement 0.9"],
  [{ maxError: undefined, minCosine: 0.9999 }, "meets cosine 0.9999"],
])("under %j, the verdict reads %s", (limits, verdictText) => {
  const values = rows(8, () => [-3, 1, 1.0001, -2, -1]);
  const plan = judged(model([8, 5], ["y = Identity x"]), values, limits);
  expect(plan).toMatchObject({ verdictText, outputs: [{ verdictText }] });
});

test("each output has a verdict of its own, and changed decisions are told", () => {
  const bytes = model([8, 5], ["y = Identity x", "z = Sub x x"], { outputs: ["y", "z"] });
  const values = rows(8, () => [-3, 1, 1.0001, -2, -1]);
  const plan = judged(bytes, values, { maxError: 1e-9 });
  expect(plan.outputs.map(({ verdict }) => verdict)).toEqual(["over", "within"]);
  expect(plan.hiddenDamage).toBe("In `y`, 8 of 8 decisions change.");
});

test("a near tie that flips is no damage", () => {
  const values = rows(8, () => [-3, 1, 1.0001, -2, -1]);
  const quiet = { verdict: "within", outputs: [{ decisions: { changed: 8, nearTies: 8 } }] };
  expect(judged(model([8, 5], ["y = Identity x"]), values)).toMatchObject(quiet);
  expect(judged(model([8, 5], ["y = Softmax x"]), values)).toMatchObject(quiet);
  expect(judged(argMax([8, 5], 0), values)).toMatchObject(quiet);

  const above = model([4], ["y = Greater x c"], { initializers: { c: tensor(1) } });
  expect(judged(above, [1.0001, 3, -2, 5])).toMatchObject({
    verdict: "within",
    outputs: [{ decisions: { changed: 1, nearTies: 1 } }],
  });
});

test("a close runner-up excuses no choice of a class that was far behind", () => {
  // Beside 24,576 all the scores become equal, and the first wins.
  const values = rows(8, () => [-3, 1, 1.0001, -2, -1]);
  const wrong = { verdict: "over", outputs: [{ decisions: { changed: 8, nearTies: 0 } }] };
  expect(judged(argMax([8, 5], 24576), values)).toMatchObject(wrong);

  const best = onnx({
    inputs: { x: [8, 5] },
    initializers: { c: tensor(24576), k: tensor([1], TYPES.int64) },
    nodes: [node("up = Add x c"), node("top y = TopK up k")],
    outputs: ["y"],
  });
  expect(judged(best, values)).toMatchObject(wrong);
});

test("a sound layer raises no alarm, whatever its shape and scale", () => {
  const sizes = fc.integer({ min: 1, max: 24 });
  const tails = fc.constantFrom("Identity", "Relu", "Sigmoid", "Softmax", "Tanh");
  const layer = fc.tuple(sizes, sizes, fc.constantFrom(0.01, 1, 3), tails, fc.nat());
  fc.assert(
    fc.property(layer, ([batch, width, scale, tail, seed]) => {
      const weights = rows(16, (i) =>
        Array.from(
          { length: width },
          (_, k) => (scale * Math.sin(7 * i * i + 3 * k * k + i * k)) / 3,
        ),
      );
      const sound = model([8 + batch, 16], ["a = MatMul x w", `y = ${tail} a`], {
        initializers: { w: tensor(weights) },
      });
      const { plans } = succeeded(engine.load(sound).compare({ plans: [HALF], seed }));
      expect(plans[0].verdict).toBe("within");
    }),
    { seed: 14, numRuns: 60 },
  );
});

test("what is usual for a format is no approval", () => {
  // e2m1 has 1 and 1.5, and nothing between.
  const plan = judged(model([1, 1], ["y = Identity x"]), [[1.2]], {
    plans: ["e2m1"],
    maxError: undefined,
  });
  expect(plan).toMatchObject({ verdict: "usual", withinLimit: false, limit: 0.05, cause: null });
  expect(plan.relativeError).toBeCloseTo(0.2 / 1.2);
});

test("outputs that are not finite meet no limit, even where the reference has them too", () => {
  const log = model([2], ["y = Log x"]);
  expect(judged(log, [-1, -2])).toMatchObject({ verdict: "not-finite", withinLimit: false });
  const fix = engine.load(log).tune({ inputs: given([-1, -2]), plan: HALF, maxError: 0.01 });
  expect(fix.result).toBe("impossible");
});

test("observed outputs are held to the limit as a plan is", () => {
  const observe = (values) =>
    succeeded(
      engine.load(model([1, 2], ["y = Identity x"])).compare({
        inputs: given([
          [1000, 1000],
          [0.1, 0.2],
          [0.1, 0.2],
        ]),
        observed: [file("y.npy", npy(values))],
        maxError: 0.01,
      }),
    ).observed;
  expect(
    observe([
      [1000, 1000],
      [0.1, 0.2],
      [0.1, 0.2],
    ]).withinLimit,
  ).toBe(true);
  expect(
    observe([
      [1000, 1000],
      [0.1, 0.2],
      [0, 0],
    ]),
  ).toMatchObject({
    withinLimit: false,
    damage: { kind: "sample", index: 2 },
  });
});

test("a random input in place of a tensor that was given meets no limit", () => {
  const sum = engine.load(onnx({ inputs: { a: [2], b: [2] }, nodes: [node("y = Add a b")] }));
  const inputs = [file("x.npz", npz({ a: [1, 2], other: [3, 4, 5] }))];
  const comparison = succeeded(sum.compare({ inputs, plans: ["float32"], maxError: 0.01 }));
  expect(comparison.plans[0]).toMatchObject({ verdict: "unmeasured", withinLimit: false });
  expect(comparison.diagnostics[0]).toMatchObject({ code: "unused-data", severity: "error" });
  expect(sum.tune({ inputs, plan: HALF, maxError: 0.01 }).ok).toBe(false);
  expect(sum.tune({ inputs, plan: HALF }).diagnostics).toMatchObject([{ code: "unused-data" }]);
});

function labelled(values, labels, bytes = model(["batch", 4], ["y = Identity x"])) {
  const inputs = [...given(values), { ...file("labels.npy", npy(labels)), name: "labels" }];
  return engine.load(bytes).compare({ inputs, plans: [HALF] });
}

test("labels may be class numbers or one-hot rows, and -100 is left out", () => {
  const accuracy = (...given) => succeeded(labelled(...given)).plans[0].outputs[0].accuracy;
  const values = SCORES.slice(0, 4);
  expect(accuracy(values, [0, 1, 2, 0])).toBe(0.75);
  expect(accuracy(values, [0, -100, -100, 0])).toBe(0.5);
  expect(
    accuracy(values, [
      [1, 0, 0, 0],
      [0, 1, 0, 0],
      [1, 0, 0, 0],
      [1, 0, 0, 0],
    ]),
  ).toBe(0.5);
  expect(accuracy(values, [0, 1, 2, 0], argMax(["batch", 4], 0))).toBe(0.75);
  expect(
    accuracy([[2], [-1], [3], [1]], [1, 0, 0, 1], model(["batch", 1], ["y = Sigmoid x"])),
  ).toBe(0.75);
});

test.each([
  [[0, 1, 2], /fit no output/],
  [[1, 2, 3, 4], /label 3 is 4, but the output has the classes 0 to 3/],
  [rows(4, () => [1, 1, 0, 0]), /fit no output/],
])("the labels %j are an error", (labels, message) => {
  expect(labelled(SCORES.slice(0, 4), labels)).toMatchObject({
    ok: false,
    diagnostics: [{ code: "labels-mismatch", message: expect.stringMatching(message) }],
  });
});

test("overflows that do their harm together are the cause, and no spread of roundings", () => {
  // Each square overflows, and so takes one eighth from the sum of x / sqrt(x * x).
  const parts = [..."abcdefgh"];
  const texts = parts.flatMap((part) => [
    `square_${part} = Mul x x`,
    `root_${part} = Sqrt square_${part}`,
    `${part} = Div x root_${part}`,
  ]);
  expect(judged(model([1], [...texts, `y = Sum ${parts.join(" ")}`]), [300])).toMatchObject({
    relativeError: 1,
    cause: {
      kind: "overflow",
      name: "square_a",
      accomplices: parts.slice(1).map((part) => `square_${part}`),
    },
  });
});

test("a cause inside a norm tells how to study the 16-bit module instead", () => {
  const causeIn = (name) => {
    const square = onnx({ inputs: { x: [1] }, nodes: [node("y = Mul x x", { name })] });
    return judged(square, [300]).cause.message;
  };
  expect(causeIn("/layers.0/input_layernorm/Pow")).toContain("opset 23");
  expect(causeIn("/layers.0/mlp/Mul")).not.toContain("opset 23");
  const unnamed = model([1], ["square = Mul x x", "y = ReduceMean square"]);
  expect(judged(unnamed, [300]).cause.message).toContain("opset 23");
});
