import { expect, test } from "vitest";
import { formatFacts } from "../../web/workers/plans.ts";
import { engine } from "../api/results.ts";

// From Python's decimal module: the largest, 2^(1 - bias), and that over 2^F.
test.each([
  ["e5m10,bias=15,encoding=ieee", "65504", "6.104e-5", "5.960e-8"],
  ["e4m3,bias=7,encoding=finiteMaxNaN", "448", "0.015625", "1.953e-3"],
  ["e4m3,bias=8,encoding=finiteUnsignedZero", "240", "0.0078125", "9.766e-4"],
  ["e2m1,bias=1,encoding=finite", "6", "1", "0.5"],
  ["e15m112,bias=16383,encoding=ieee", "1.190e+4932", "3.362e-4932", "6.475e-4966"],
  ["e16m7,bias=32767,encoding=ieee", "1.410e+9864", "2.826e-9864", "2.208e-9866"],
  ["e15m3,bias=1,encoding=finite", "6.635e+9863", "1", "0.125"],
  ["e12m4,bias=4000,encoding=ieee", "3.838e+28", "1.517e-1204", "9.483e-1206"],
])("the figures of %s", (plan, ...figures) => {
  const format = engine.parsePlan(plan).format ?? expect.unreachable();
  expect(Object.values(formatFacts(engine, format))).toEqual(figures);
});
