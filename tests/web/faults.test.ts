// Finding the element at fault, and saying how outputs stand to one another.
import { expect, test } from "vitest";
import { offsetOf } from "../../web/inspector/offsets.ts";
import { readWord, worstElements } from "../../web/workers/elements.ts";
import { lineOf } from "../../web/workers/lines.ts";
import { describeMatch } from "../../workspace/wording/observed.ts";
import { accepted, engine } from "../api/results.ts";

function run(formula: string, plan: string) {
  return accepted(engine.load(formula).run({ plan })).outputs[0] ?? expect.unreachable();
}

const pair = (formula: string) => [run(formula, "float16"), run(formula, "float64")] as const;

test("infinities are worst, and what underflows is worst only by its relative error", () => {
  const tensors = pair("x = [1, 1e-9, 2049, 1e5, 1e6, 1e-8]");
  expect(worstElements(engine, ...tensors, "absolute", 4)).toEqual([4, 3, 2, 5]);
  expect(worstElements(engine, ...pair("x = [1, 1e-9, 2049, 1e-8]"), "relative", 1)).toEqual([3]);
});

test("in the reference itself, what is not finite is worst", () => {
  expect(worstElements(engine, run("log([9, 0, 1])", "float64"), null, "absolute", 1)).toEqual([1]);
});

test("the worst few of many are those that a full sort gives", () => {
  const [tensor, reference] = pair("randn(3000, seed=1) * 100");
  const all = worstElements(engine, tensor, reference, "absolute", 3000);
  expect(worstElements(engine, tensor, reference, "absolute", 7)).toEqual(all.slice(0, 7));
});

// float16's largest number is 65504, and 2050 lies 2 from its neighbours.
test.each([
  ["1e5", 90000, -0.5],
  ["-1e5", -90000, 0.5],
  ["1e5", 100, -2],
  ["1e5", Infinity, 0],
  ["2050", 2049.5, -0.25],
  ["65504", Infinity, 1],
])("beside %s in float16, %d lies at %d", (formula, position, offset) => {
  expect(offsetOf({ position }, readWord(engine, run(`x = ${formula}`, "float16"), 0n))).toBe(
    offset,
  );
});

test("an infinity that the reference has too is no error", () => {
  expect(lineOf(engine, ...pair("log([0, 1])")).map(([, error]) => error)).toEqual([0, 0]);
});

test.each([
  [[1.41, 1.4, 1.35], "No plan matches these outputs: even the nearest"],
  [[1e-3, 1.4e-3, 0.2], "closest to float16"],
  [[5e-7, 1e-3, 0.2], "closest to float32"],
  [[0.02, 0.02, Infinity], "The nearest, float32, is at a distance of 0.02"],
  [[Infinity, Infinity, Infinity], "NaNs and infinities"],
])("observed outputs at the distances %j: %s", (distances, words) => {
  const errors = [3e-8, 1e-3, 0.6];
  const plans = distances.map((distance, at) => ({ distance, relativeError: errors[at] ?? 0 }));
  const names = ["float32", "float16", "mxfp4"];
  expect(describeMatch(engine.matchObserved(plans), names)).toContain(words);
});
