// What callers are told as fields, so that none of them reads a sentence or a spelling.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { planText } from "../../wasm/api/plans.ts";
import { engine } from "./results.ts";

test("a setting is changed in place, and a bias stays with its format", () => {
  const text = "e5m6,bias=9,compute=e8m9,bias=100,saturate";
  const set = engine.editPlan(text).settings.filter(({ value }) => value);
  expect(set.map(({ key, value }) => [key, value])).toEqual([
    ["base", "e5m6,bias=9"],
    ["compute", "e8m9,bias=100"],
    ["saturate", "saturate"],
  ]);
  expect(engine.editPlan(text, { compute: "float32" }).text).toBe(
    "e5m6,bias=9,compute=float32,saturate",
  );
  expect(engine.editPlan(text, { saturate: "", base: "half" }).text).toBe(
    "half,compute=e8m9,bias=100",
  );
  expect(engine.editPlan("", { flush: "flush" }).text).toBe("declared,flush");
});

test("every value that is offered for a setting is one that plans take", () => {
  // These follow a quantised format or a device, and what suits them depends on it.
  const alone = engine
    .editPlan("")
    .settings.filter(({ key }) => !/scale|element|zero_point|products|promote/.test(key));
  const spellings = alone.flatMap(({ key, offers }) =>
    offers
      .filter((offer) => offer !== "float128")
      .map((offer) => engine.editPlan("", { [key]: offer }).text),
  );
  expect(spellings).toContain("declared,weights=nvfp4");
  for (const spelling of spellings) {
    expect(() => engine.parsePlan(spelling), spelling).not.toThrow();
  }
});

test("a plan's parts give the plan again", () => {
  const parts = { plan: "float16", nodes: [{ scope: "attn", plan: "float32" }], keep: ["3.bias"] };
  expect(engine.parsePlan(planText(parts)).parts).toStrictEqual(parts);
});

test.each([
  ["bf16,compute=f32", "bfloat16", 7],
  ["fp8", "fp8", 3],
  ["mxfp4", "mxfp4", 7],
  ["autocast-float16", "autocast-float16", 10],
  ["float32,accumulate=bfloat16", "float32", 7],
  ["e5m6,bias=9,accumulate=float32", "e5m6", 6],
  ["declared", "declared", undefined],
])("%s is called %s, and shown by a format of %s fraction bits", (spelling, title, bits) => {
  const plan = engine.parsePlan(spelling);
  expect([plan.title, plan.tellingFormat?.fraction_bits]).toEqual([title, bits]);
});

test("a format's range ends a binade later if it has no infinity", () => {
  const rangeOf = (name: string) => engine.formatRange(engine.parsePlan(name).format ?? "bool");
  expect(rangeOf("float16").exponents).toEqual({ subnormal: -24, normal: -14, end: 16 });
  expect(rangeOf("float8_e4m3fn").exponents).toEqual({ subnormal: -9, normal: -6, end: 9 });
  expect(rangeOf("e5m6,bias=9").usualBias).toBe(15);
  expect(engine.formatOf("bool")).toBeNull();
});

test.each([
  ['{ "format" :\n"ulpscope.plan.v2" }', true, false],
  ['{"format": "torchlean.ir.v2", "label": "ulpscope.plan.v1"}', false, false],
  ["y = exp(1)", false, true],
])("%s is known for what it is", (text, isPlan, isFormula) => {
  expect(engine.recognise(text)).toMatchObject({ isPlan, isFormula });
});

test("the effort of a run grows with its multiply-adds and the iterations of its loops", () => {
  const secondsOf = (formula: string) => {
    const prepared = engine.load(formula).prepare();
    return prepared.ok ? prepared.effort.seconds : expect.unreachable();
  };
  const product = (depth: number) => `y = randn((64, ${depth})) @ randn((${depth}, 64))`;
  const loop = (count: number) => `y = randn(64)\nfor i in range(${count}):\n    y = exp(y)`;
  expect(secondsOf(product(256))).toBeGreaterThan(secondsOf(product(64)) * 2);
  expect(secondsOf(loop(100))).toBeGreaterThan(secondsOf(loop(10)) * 5);
});

test("the warning of a constant is left out only where that constant is the cause", () => {
  const model = engine.load("big = array([1e5, 1])\ntiny = array([1e-9])\ny = big + tiny");
  const comparison = model.compare({ plans: ["float16"], measureNodes: false });
  const plan = (comparison.ok && comparison.plans[0]) || expect.unreachable();
  expect(plan.warnings.map(({ node }) => node)).toEqual(["big", "tiny"]);
  expect(plan.warningsBesideCause.map(({ node }) => node)).toEqual(["tiny"]);
});

test.each([
  ["bfloat16,saturate", "the plan stores only finite numbers"],
  ["e4m3,saturate", "the format has no infinity"],
])("an infinity under %s is lost because %s", (plan, reason) => {
  const comparison = engine.load("y = maximum(array([-inf]), 1)").compare({ plans: [plan] });
  expect(comparison.ok && comparison.plans[0]?.warnings[0]?.message).toContain(reason);
});

test("a node lists its weights as a plan keeps them, and an input names its file", () => {
  const read = (name: string) => readFileSync(`examples/${name}.json`);
  const model = engine.load(read("digits"));
  const keep = model.nodes.flatMap(({ weights }) => weights);
  expect(keep).toContainEqual(expect.stringMatching(/^\d+\.bias$/));
  const inputs = [{ path: "in/batch.json", bytes: read("digits.inputs") }];
  expect(model.run({ plan: "float16", keep, inputs })).toMatchObject({
    inputs: [{ file: "in/batch.json" }],
  });
});

test("a faulty model is the answer of a check, and parameters that break a sound one are refused", () => {
  expect(engine.load("y = absent").check()).toMatchObject({
    ok: true,
    passed: false,
    status: "invalid",
  });
  const model = engine.load("n = param(2, 1, 9)\ny = ones(n) * 1e5");
  expect(model.check({ parameters: { n: -1 } }).ok).toBe(false);
  expect(model.check({ plan: "float16" })).toMatchObject({
    passed: true,
    diagnostics: [{ code: "constant-overflows" }],
  });
});

test("a budget that is no count is a usage error", () => {
  const model = engine.load("y = ones(2)");
  expect(() => model.tune({ plan: "float16", budget: 1.5 })).toThrow("the budget must be a whole");
});
