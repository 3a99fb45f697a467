import { expect, test } from "vitest";
import { inSnakeCase } from "../../cli/report/snake-case.ts";
import { engine } from "../api/results.ts";
import { weights } from "../bench/workloads.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { folderWith } from "./harness.ts";

/** Long enough to be shared among threads, on a machine that has the cores. */
const MODEL = onnx({
  inputs: { x: [384, 1536] },
  initializers: { w: weights([1536, 1536], 0.03, 1), big: tensor(1e5) },
  nodes: [node("h = MatMul x w"), node("s = ReduceSumSquare h"), node("y = Div s big")],
});
const PLANS = ["float64", "float32", "bfloat16,compute=float32"];
const FLAGS = PLANS.flatMap((plan) => ["--plan", plan]);

test("threads give what one engine gives, with the plans in their order", () => {
  const model = engine.load(MODEL);
  const run = model.run({ plan: "float32" });
  const seen = engine.writeTensors(run.ok ? run.outputs : [], "npz");
  const { call, callForJson } = folderWith({ "model.onnx": MODEL, "seen.npz": seen });
  const args = ["compare", "model.onnx", ...FLAGS, "--observed", "seen.npz"];
  const alone = model.compare({ plans: PLANS, observed: [{ path: "seen.npz", bytes: seen }] });
  const { plans, observed } = alone.ok ? alone : expect.unreachable();

  const expected = JSON.parse(JSON.stringify(inSnakeCase({ plans, observed })));
  expect(callForJson(...args)).toMatchObject(expected);
  const { stdout } = call(...args);
  expect(stdout).toMatch(/plan 1 +0 .*\nplan 2 .*within.*\nplan 3 .*within/);
  expect(stdout).toContain("closest to plan 2, float32, at a distance of 0");
});

test("a usage error is one in whichever thread meets it", () => {
  const { call } = folderWith({ "model.onnx": MODEL });
  const { status, stderr } = call("compare", "model.onnx", "--plan", "float16", "--keep", "absent");
  expect([status, stderr]).toEqual([
    2,
    expect.stringContaining('no node, weight or module called "absent"'),
  ]);
});

test("a limit that only the last thread's plan misses sets the exit status", () => {
  const { callForJson } = folderWith({ "model.onnx": MODEL });
  const flags = ["--plan", "float64", "--plan", "float32", "--max-error", "1e-12"];
  expect(callForJson("compare", "model.onnx", ...flags)).toMatchObject({
    exit: 1,
    plans: [{ verdict: "within" }, { verdict: "over" }],
  });
});
