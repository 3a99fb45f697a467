// Small models with a planted fault: is the cause true, and is its story the right one?
import { describe, expect, test } from "vitest";
import { createEngine } from "../../dist/api/index.js";
import { cancelling, given, HALF, model, rows } from "../fixtures/damage.ts";
import { type Nested, node, onnx, tensor } from "../fixtures/onnx.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();
const BRAIN = "bfloat16,compute=float32";

/** From -1 to 1, in no order. */
const noise = (seed: number) => (Math.sin(seed * 12.9898 + 1) * 43758.5453) % 1;
const noisy = (count: number, width: number, seed = 0, shape = (x: number, _: number) => x) =>
  rows(count, (i) =>
    Array.from({ length: width }, (_, k) => shape(noise(seed + i * width + k), k)),
  );

const constants = (values: Record<string, Nested>) => ({
  initializers: Object.fromEntries(Object.entries(values).map(([key, it]) => [key, tensor(it)])),
});

function judged(bytes, values: Nested, plan: string, options = {}) {
  const request = { inputs: given(values), plans: [plan], maxError: 0.01, ...options };
  return succeeded(engine.load(bytes).compare(request)).plans[0];
}

function foreseen(bytes, plan = HALF) {
  const { diagnostics } = succeeded(engine.load(bytes).checkPlan({ plan }));
  return diagnostics.map(({ severity, code, node: name }) => [severity, code, name]);
}

describe("a margin that rounds away", () => {
  // The last is 1 in float16, and so is the bound.
  const values = [0.25, 0.5, 0.75, 0.99999];
  const near = { one: 1, bound: 0.9999, tiny: 0.0001, over: 1.0001 };
  const forms = {
    "a clamp before a logarithm": ["bound", "p = Clip x tiny bound", "q = Sub one p", "y = Log q"],
    "a minimum before a quotient": ["bound", "p = Min x bound", "q = Sub one p", "y = Div p q"],
    "a factor": ["bound", "p = Mul x bound", "q = Sub one p", "y = Log q"],
    "an epsilon folded into 1": ["over", "q = Sub over x", "y = Log q"],
    "a computed bound": [
      "top",
      "top = Sub one tiny",
      "p = Min x top",
      "q = Sub one p",
      "y = Log q",
    ],
    "a root and its reciprocal": [
      "bound",
      "p = Min x bound",
      "square = Mul p p",
      "q = Sub one square",
      "root = Sqrt q",
      "y = Reciprocal root",
    ],
  };

  test.each(Object.entries(forms))("is foreseen and blamed: %s", (_, [name, ...texts]) => {
    const bytes = model([4], texts, constants(near));
    expect(foreseen(bytes)).toEqual([["warning", "margin-vanishes", name]]);
    expect(foreseen(bytes, "float32")).toEqual([]);
    expect(judged(bytes, values, HALF).cause).toMatchObject({
      kind: "invalid",
      name,
      showsIn: "y",
      story: { kind: "margin", magnitude: 1 },
    });
  });

  test("is no matter where nothing after it has a pole", () => {
    const texts = ["p = Min x bound", "q = Sub one p", "y = Tanh q"];
    expect(foreseen(model([4], texts, constants(near)))).toEqual([]);
  });
});

test("a NaN is traced by the elements that fail, though others are further off", () => {
  // `large` rounds by up to 4 and harms nothing. In bfloat16 `small` is 1, and the root's operand
  // goes from 0.001 to -0.001.
  const large = [0, 2003, 2005, 2011];
  const weights = constants({ large, small: [1.002, 0, 0, 0], step: 0.001 });
  const texts = ["a = Sub small x", "b = Add a large", "c = Sub b step", "y = Sqrt c"];
  const { cause } = judged(model([4], texts, weights), [1, 0, 0, 0], BRAIN);
  expect(cause).toMatchObject({ kind: "invalid", name: "y", runnersUp: [{ name: "small" }] });
});

describe("sparing", () => {
  const chain = (gains: number[]) => {
    const weights = gains.map((gain, i) => [
      `w${i}`,
      noisy(32, 32, 5000 * (i + 1)).map((row, r) => row.map((x) => (r === 0 ? x * gain : x))),
    ]);
    const texts = gains.map((_, i) => `h${i} = MatMul ${i === 0 ? "x" : `h${i - 1}`} w${i}`);
    return model([16, 32], texts, constants(Object.fromEntries(weights)));
  };

  test("no product is blamed where keeping it leaves most of the error", () => {
    const bytes = chain([1, 1, 1, 1]);
    const plan = "float32,weights=int4";
    const { cause, relativeError } = judged(bytes, noisy(16, 32), plan);
    expect(cause).toMatchObject({ kind: "spread", name: null });
    for (const name of ["h0", "h1", "h2", "h3"]) {
      const kept = judged(bytes, noisy(16, 32), engine.parsePlan(plan, [name]).plan);
      expect(kept.relativeError).toBeGreaterThan(0.7 * relativeError);
    }
  });

  test("an outlier channel is named, and keeping its product leaves what the cause says", () => {
    const first = noisy(32, 32, 900).map((row, r) => row.map((x) => (r === 5 ? 0 : x)));
    const texts = ["h = MatMul x first", "y = MatMul h second"];
    const bytes = model([16, 32], texts, constants({ first, second: noisy(32, 32, 7000) }));
    const values = noisy(16, 32, 0, (x, k) => (k === 5 ? 60 : x));
    const plan = "float32,operands=int8,scale=tensor";
    const { cause } = judged(bytes, values, plan, { maxError: 0.05 });
    expect(cause).toMatchObject({
      name: "h",
      story: { kind: "outlier", axis: 1, channel: 5, count: 1, total: 32, magnitude: 60 },
    });
    const kept = judged(bytes, values, engine.parsePlan(plan, ["h"]).plan);
    expect(cause.errorIfSpared).toBeCloseTo(kept.relativeError, 9);
  });

  test("a node whose error the next one undoes is not blamed", () => {
    // 257 rounds down to 256, and adding 1.25 then rounds up to 258, near the true 258.25.
    const texts = [
      "down = Add base x",
      "up = Add down step",
      "small = Sub up level",
      "lifted = Add z far",
      "lost = Sub lifted far",
      "y = Add small lost",
    ];
    const weights = constants({ base: 256, step: 1.25, level: 256, z: [0.75], far: 512 });
    const { cause } = judged(model([1], texts, weights), [1], BRAIN);
    expect(cause).toMatchObject({ kind: "precision", name: "lifted" });
  });
});

describe("stories", () => {
  test("nearly equal numbers are subtracted", () => {
    expect(judged(cancelling([4]), [1, 2, 3, 5], HALF).cause).toMatchObject({
      name: "up",
      errorIfSpared: 0,
      story: { kind: "cancellation", name: "down", magnitude: expect.closeTo(16386, -1) },
    });
  });

  test("a softmax takes out an offset that has swallowed the scores", () => {
    const bytes = model([8, 16], ["s = Add x c", "y = Softmax s"], constants({ c: 512 }));
    expect(judged(bytes, noisy(8, 16), BRAIN).cause).toMatchObject({
      name: "s",
      story: { kind: "cancellation", name: "y" },
    });
  });

  test("a large phase goes into a sine, but a small one is no story", () => {
    const positions = Array.from({ length: 64 }, (_, i) => 32 * i);
    const wave = model([64], ["phase = Mul x rate", "y = Cos phase"], constants({ rate: 0.7 }));
    expect(judged(wave, positions, HALF).cause.story).toMatchObject({
      kind: "phase",
      name: "y",
      magnitude: expect.closeTo(0.7 * 32 * 63, 2),
    });
    const texts = ["up = Add x c", "down = Sub up c", "y = Sin down"];
    const { story } = judged(
      model([4], texts, constants({ c: 16384 })),
      [1, 2, 0.5, 1],
      HALF,
    ).cause;
    expect(story.kind).toBe("cancellation");
  });

  function chooser(texts: string[]) {
    const table = tensor(Array.from({ length: 8 }, (_, i) => i + 1));
    const pick = node("best = ArgMax s", { name: "best", attributes: { axis: 1, keepdims: 0 } });
    const nodes = texts.map((text) => (text ? node(text, { name: text.split(" ")[0] }) : pick));
    const initializers = { c: tensor(64), far: tensor(65536 / 4), table };
    return onnx({ inputs: { x: [32, 8] }, nodes, initializers });
  }

  test("choices flip in an ArgMax", () => {
    const values = noisy(32, 8);
    const firstGreatest = (row: number[]) => row.indexOf(Math.max(...row));
    // In bfloat16, numbers step by 1/2 from 64 up, and by 1/4 below.
    const rounded = (x: number) => (x < 0 ? Math.round(4 * x) / 4 : Math.round(2 * x) / 2);
    const flips = values.filter((row) => firstGreatest(row) !== firstGreatest(row.map(rounded)));
    const { cause } = judged(chooser(["s = Add x c", "", "y = Gather table best"]), values, BRAIN);
    expect(cause).toMatchObject({
      name: "s",
      story: { kind: "choices", name: "best", count: flips.length, total: 32 },
    });
  });

  test("choices that flip and do no harm are no story", () => {
    const texts = [
      "s = Add x c",
      "",
      "picked = Gather table best",
      "mean = ReduceMean picked",
      "slight = Div mean far",
      "back = Sub s c",
      "y = Add back slight",
    ];
    expect(judged(chooser(texts), noisy(32, 8), BRAIN).cause.story.kind).toBe("cancellation");
  });

  test("error builds up in a loop that the exporter unrolled", () => {
    const metadata = { "pkg.torch.onnx.stack_trace": 'File "decay.py", line 7, in forward' };
    const nodes = Array.from({ length: 100 }, (_, i) =>
      node(`h${i} = Mul ${i === 0 ? "x" : `h${i - 1}`} rate`, { metadata }),
    );
    const bytes = onnx({ inputs: { x: [1, 64] }, nodes, ...constants({ rate: 0.99 }) });
    expect(judged(bytes, noisy(1, 64), BRAIN).cause).toMatchObject({
      name: "rate",
      story: { kind: "build-up", count: 100 },
    });
  });

  test("error builds up in a long sum", () => {
    const { cause } = judged(model([2000], ["y = ReduceSum x"]), Array(2000).fill(1), "bfloat16");
    expect(cause.story).toMatchObject({ kind: "long-sum", name: "y", count: 2000 });
  });
});

describe("stories of range", () => {
  const story = (texts: string[], weights: Record<string, Nested>, values: number[][]) =>
    judged(model([values.length, 2], texts, constants(weights)), values, HALF).cause.story;

  test.each(["Pow x two", "Mul x x"])("a norm squares large values: %s", (square) => {
    const texts = [`s = ${square}`, "m = ReduceMean s", "r = Sqrt m", "y = Div x r"];
    expect(story(texts, { two: 2 }, [[300, 1]])).toMatchObject({ kind: "squares", magnitude: 300 });
  });

  test("a cube is no square", () => {
    expect(story(["s = Pow x three", "y = Log s"], { three: 3 }, [[300, 1]])).toBeNull();
  });

  test("a mask is multiplied by zero", () => {
    const texts = ["m = Mul hidden level", "s = Add x m", "y = Softmax s"];
    expect(story(texts, { hidden: [0, 1], level: -1e9 }, [[1, 2]]).kind).toBe("mask");
  });

  test("the lowest number is added to a whole row", () => {
    const texts = ["s = Add x lowest", "y = Softmax s"];
    expect(story(texts, { lowest: -65504 }, [[-20, -21]]).kind).toBe("mask");
  });

  test("a product overflows, before a softmax or anything else", () => {
    const weights = {
      w: [
        [400, 0],
        [0, 1],
      ],
    };
    const after = (last: string) => story(["s = MatMul x w", last], weights, [[300, 1]]);
    expect(after("y = Softmax s")).toMatchObject({ kind: "scores", magnitude: 120000 });
    expect(after("y = Sqrt s")).toMatchObject({ kind: "activations", ratio: 120000 / 65504 });
  });

  test.each([[[12, 0]], [[11, 11]]])("exponentials overflow, or their sum: %j", (row) => {
    const texts = ["e = Exp x", "s = ReduceSum e", "y = Log s"];
    expect(story(texts, {}, [row]).kind).toBe("exponential");
  });

  test("an epsilon becomes zero", () => {
    const found = story(["s = Add x epsilon", "y = Log s"], { epsilon: 1e-10 }, [[0, 1]]);
    expect(found).toMatchObject({ kind: "margin", name: "y", magnitude: 0 });
    expect(found.remedy).toContain("6.1e-5");
  });
});

test("constants that fail alike have one warning, which counts the others", () => {
  const texts = ["a = Add x first", "b = Add a second", "c = Add b other", "y = Add c third"];
  const weights = constants({ first: 1e-12, second: 1e-12, other: 1e-9, third: 1e-12 });
  const { diagnostics } = succeeded(
    engine.load(model([2], texts, weights)).checkPlan({ plan: HALF }),
  );
  expect(diagnostics).toMatchObject([
    { node: "first", message: expect.stringMatching(/1e-12.* The same goes for 2 others\.$/) },
    { node: "other", message: expect.stringMatching(/becomes zero\.$/) },
  ]);
});

describe("weights that become zero", () => {
  const bytes = (w: number[], bias: number[]) =>
    model([4], ["h = Mul x w", "y = Add h bias"], constants({ w, bias }));

  test("are one note beside larger ones, or in a bias", () => {
    const quiet = bytes([1, 1e-8, 2e-8, 0.5], [1e-9, 2e-9, 3e-9, 1e-8]);
    expect(foreseen(quiet)).toEqual([["note", "constant-vanishes", null]]);
  });

  test("are a warning if a whole factor goes, until a run shows that it does no harm", () => {
    const risky = bytes([1e-8, 2e-8, 1e-9, 1e-8], [1, 2, 3, 4]);
    expect(foreseen(risky)).toEqual([["warning", "constant-vanishes", "w"]]);
    expect(judged(risky, [1, 1, 1, 1], HALF).warnings).toMatchObject([{ severity: "note" }]);
  });
});

describe("an explanation has the step that fails", () => {
  function failedStep(bytes, values: Nested) {
    const options = { inputs: given(values), plan: "float16" };
    const { steps, failedStep: place } = succeeded(engine.load(bytes).explain("y", 0, options));
    return steps[place];
  }
  const withPeaks = (peaks: Record<number, number>) =>
    Array.from({ length: 9000 }, (_, i) => peaks[i] ?? 0);

  test("deep in a long sum", () => {
    const values = withPeaks({ 6000: 40000, 7000: 40000 });
    expect(failedStep(model([9000], ["y = ReduceSum x"]), values)).toMatchObject({
      operation: "add",
      term: 7000,
      flags: expect.arrayContaining(["overflow"]),
    });
  });

  test("where it makes a term of the sum", () => {
    const square = failedStep(model([9000], ["y = ReduceSumSquare x"]), withPeaks({ 7000: 300 }));
    expect(square).toMatchObject({ operation: "multiply", result: { decimal: "Infinity" } });
  });
});

test("the rounding of the output itself is found without halving the model", () => {
  const steps = Array.from({ length: 60 }, (_, at) => node(`x${at + 1} = Sin x${at}`));
  const nodes = [...steps, node("y = Add x60 offset")];
  const bytes = onnx({ inputs: { x0: [4, 16] }, ...constants({ offset: 128 }), nodes });
  const { plans } = succeeded(engine.load(bytes).compare({ plans: [BRAIN], maxError: 1e-4 }));
  expect(plans[0].cause).toMatchObject({ kind: "precision", name: "y" });
  expect(plans[0].cause.runs).toBeLessThanOrEqual(4);
});
