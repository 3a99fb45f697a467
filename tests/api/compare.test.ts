import { expect, test } from "vitest";
import { ArgumentError, createEngine } from "../../dist/api/index.js";
import { LOG_OF_TINY, ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();

/** The rows sum to 258 and 0.875, and bfloat16 loses 2 of the first. */
const STALLED_ERROR = 2 / Math.hypot(258, 0.875);

function row(...decimals: string[]) {
  return engine.tensorFromDecimals("float32", [decimals.length], decimals);
}

function rows(...decimals: string[]) {
  return engine.tensorFromDecimals("float32", [2, 3], decimals);
}

test("the default plans are the declared one and three that people deploy", () => {
  const { plans, reference } = succeeded(engine.load(ROW_SUMS).compare());
  expect(reference.plan).toBe("float64");
  expect(plans.map(({ plan }) => plan.split(",operands")[0])).toEqual([
    "declared",
    "bfloat16,compute=float32",
    "float16,compute=float32",
    "bfloat16,compute=float32",
  ]);
  expect(plans.map(({ cause }) => cause)).toEqual([null, null, null, null]);
});

test("a node's own error is told apart from the one it inherits", () => {
  const model = engine.load(ROW_SUMS);
  const inputs = [rows("257", "0", "0", "0", "0", "0")];
  const [plan] = succeeded(model.compare({ plans: ["bf16"], inputs })).plans;
  expect(plan?.nodes).toMatchObject([
    { name: 0, error: expect.closeTo(1 / 257, 9), errorMade: expect.closeTo(1 / 257, 9) },
    { name: 1, error: expect.closeTo(1 / 257, 9), errorMade: 0, typeName: "bfloat16" },
  ]);
});

test("the comparison comes before the cause, with progress", () => {
  const events: unknown[] = [];
  const { plans } = succeeded(
    engine.load(ROW_SUMS).compare({
      plans: ["bf16"],
      maxError: 0.001,
      onProgress: ({ stage }) => events.at(-1) === stage || events.push(stage),
      onPartial: (partial) => events.push(partial.plans[0]),
    }),
  );
  const relativeError = expect.closeTo(STALLED_ERROR, 9);
  expect(events).toMatchObject(["run", { relativeError, cause: null }, "cause"]);
  expect(plans[0]?.cause).toMatchObject({ kind: "precision", name: 1 });
});

test("a listener that throws stops the work, and the engine goes on", () => {
  const model = engine.load(ROW_SUMS);
  const onProgress = () => {
    throw new Error("enough");
  };
  expect(() => model.compare({ onProgress })).toThrow("enough");
  expect(model.compare().ok).toBe(true);
});

test("a refusal stops one column alone", () => {
  const { plans } = succeeded(engine.load(LOG_OF_TINY).compare({ plans: ["f16", "bf16"] }));
  expect(plans).toMatchObject([
    { finite: false, outputs: [], cause: { kind: "refused", name: 1 } },
    { finite: true, cause: null },
  ]);
});

test("no format is blamed where the reference is not finite", () => {
  const inputs = [rows("nan", "1", "1", "70000", "0", "0")];
  const comparison = succeeded(engine.load(ROW_SUMS).compare({ plans: ["f16"], inputs }));
  expect(comparison.reference.finite).toBe(false);
  expect(comparison.diagnostics).toMatchObject([{ code: "reference-not-finite", node: 1 }]);
  expect(comparison.plans[0]).toMatchObject({ withinLimit: false, cause: null });
});

test("a reference of 256 bits shows what float64 loses", () => {
  const inputs = [rows("1", String(2 ** -70), "0", "0", "0", "0")];
  const options = { plans: ["float64"], reference: "float256", inputs };
  const [plan] = succeeded(engine.load(ROW_SUMS).compare(options)).plans;
  expect((plan?.relativeError ?? 0) * 2 ** 70).toBeCloseTo(1, 6);
});

test("a format of 512 bits with few exponent bits can be measured, widened and kept", () => {
  const model = engine.load("y = sum([0.5, 0.25, 2 ** -60])");
  const [plan] = succeeded(model.compare({ plans: ["e7m504"] })).plans;
  // The float64 reference loses the last term.
  expect((plan?.relativeError ?? 0) * 2 ** 60).toBeCloseTo(1 / 0.75, 6);

  for (const options of [{ plan: "declared,compute=e7m504" }, { plan: "e7m504", keep: ["y"] }]) {
    const { outputs } = succeeded(model.run(options));
    expect(outputs.flatMap((output) => engine.decimals(output)).map(Number)).toEqual([0.75]);
  }
});

test("the cause is sought on the worst of several samples", () => {
  const values = ["1", "1", "1", "1", "1", "1", "60000", "60000", "0", "1", "1", "1"];
  const inputs = [engine.tensorFromDecimals("float32", [2, 2, 3], values)];
  const [plan] = succeeded(engine.load(ROW_SUMS).compare({ plans: ["f16"], inputs })).plans;
  expect(plan?.outputs[0]?.tensor.shape).toEqual([2, 2]);
  expect(plan?.cause?.message).toMatch(/overflows float16.*120,000.*sample 1/);
});

test("observed outputs, given or stored, name the closest plan", () => {
  const plans = ["declared", "bf16"];
  const given = engine.load(ROW_SUMS).compare({ plans, observed: [row("256", "0.875")] });
  expect(given).toMatchObject({
    observed: { closest: 1, relativeError: expect.closeTo(STALLED_ERROR, 9) },
  });
  const reference_outputs = [{ dtype: "float32", shape: [2], bits: ROW_SUM_WORDS.declared }];
  const stored = engine.load(JSON.stringify({ ...JSON.parse(ROW_SUMS), reference_outputs }));
  expect(stored.compare({ plans })).toMatchObject({ observed: { closest: 0 } });
  expect(stored.compare({ plans, generate: ["ones"] })).toMatchObject({ observed: null });
  expect(stored.compare({ observed: [row("1", "2", "3")] })).toMatchObject({
    diagnostics: [{ code: "observed-mismatch", expected: "[2]", found: "[3]" }],
  });
});

test("any node's value can be had, and any element explained", () => {
  const model = engine.load(ROW_SUMS);
  const { tensor } = succeeded(model.nodeValue(1, { plan: "bf16" }));
  expect(engine.words(tensor)).toEqual(ROW_SUM_WORDS.bfloat16);
  const explanation = succeeded(model.explain(1, 0, { plan: "bf16" }));
  expect(explanation.stall).toMatchObject({ term: 1, sum: { decimal: "256" }, lostTerms: 2 });
  expect(explanation.steps[1]?.rounding).toMatchObject({
    exact: "257",
    below: { decimal: "256" },
    above: { decimal: "258" },
    loss: -1,
  });
  expect(() => model.explain(1, 2)).toThrow(ArgumentError);
  expect(() => model.nodeValue("7")).toThrow(ArgumentError);
});

test("a plan with kept nodes is stored as JSON, and runs from it", () => {
  const { plan } = engine.parsePlan("bf16", [1]);
  expect(JSON.parse(plan)).toEqual({ format: "ulpscope.plan.v1", plan: "bfloat16", keep: ["1"] });
  const { outputs } = succeeded(engine.load(ROW_SUMS).run({ plan }));
  expect(outputs.flatMap((output) => engine.words(output))).toEqual(ROW_SUM_WORDS.declared);
});

test("a skeleton keeps a plan's settings", () => {
  const model = engine.load(ROW_SUMS);
  const { text } = succeeded(model.convert({ to: "tokens", plan: "bf16,order=reverse" }));
  const inputs = [rows("256", "1", "1", "0", "0", "0")];
  const { outputs } = succeeded(engine.load(text).run({ inputs }));
  expect(outputs.flatMap((output) => engine.decimals(output))).toEqual(["258", "0"]);
});

test("StableHLO refuses the settings that it cannot express", () => {
  const model = engine.load(ROW_SUMS);
  expect(model.convert({ to: "stablehlo", plan: "bf16,compute=f32" }).ok).toBe(true);
  expect(model.convert({ to: "stablehlo", plan: "bf16,order=pairwise" })).toMatchObject({
    diagnostics: [{ code: "unsupported", node: 1 }],
  });
});

test("errors that partly cancel are spared together", () => {
  const causeOf = (second: number) => {
    const formula = `a = sum([256, 1])\nb = sum([256, ${second}])\ny = (a - 256) + (b - 256)`;
    return succeeded(engine.load(formula).compare({ plans: ["bf16"] })).plans[0]?.cause;
  };
  // 257 rounds down by 1, 257.5 up by a half, and 258 not at all.
  expect(causeOf(1.5)).toMatchObject({
    name: "a",
    effect: 0.4,
    accomplices: ["b"],
    errorIfSpared: 0,
  });
  expect(causeOf(2)).toMatchObject({ name: "a", accomplices: [], errorIfSpared: 0 });
});
