import fc from "fast-check";
import { expect, test } from "vitest";
import type { FormulaParameter } from "../../wasm/api/types.ts";
import { viewColumns } from "../../web/bench/columnViews.ts";
import { trackOf } from "../../web/bench/positions.ts";
import { listFindings } from "../../web/fixing/findings.ts";
import { describeUse } from "../../web/pictures/rangeUse.ts";
import { type Column, columnOf } from "../../web/state/columns.ts";
import { thinned } from "../../web/workers/lines.ts";
import { connect } from "./core.ts";

function stops(min: number, max: number, more: Partial<FormulaParameter> = {}) {
  const track = trackOf({ name: "p", value: min, min, max, step: null, scale: "linear", ...more });
  return Array.from({ length: track.last + 1 }, (_, position) => track.valueAt(position));
}

async function viewsOf(source: string, columns: Column[]) {
  return viewColumns(columns, new Map(), [], await connect().finish(source, columns)).slice(1);
}

test("a slider rests on short decimals, and on both ends", () => {
  expect(stops(-0.3, 0.35, { step: 0.1 })).toEqual([-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3, 0.35]);
  expect(stops(0.5, 8, { scale: "log" })).toEqual([0.5, 1, 2, 4, 8]);
  expect(stops(1e-10, 1e-2, { scale: "log" })).toEqual(expect.arrayContaining([1e-8, 1e-4]));
  expect(stops(3, 3)).toEqual([3]);
});

test("any slider rises from its least value to its greatest", () => {
  const end = fc.double({ min: 1e-9, max: 1e9, noNaN: true });
  const scales = fc.constantFrom("linear" as const, "log" as const);
  const rises = fc.property(end, end, scales, (one, other, scale) => {
    const [min, max] = [Math.min(one, other), Math.max(one, other)];
    const values = stops(min, max, { scale });
    expect(values).toEqual(values.toSorted((left, right) => left - right));
    expect([values[0], values.at(-1)]).toEqual([min, max]);
  });
  fc.assert(rises, { seed: 7, endOnFailure: true });
});

test("a long line keeps its spikes, its NaNs and its ends", () => {
  const values = new Float64Array(1_000_001).fill(1);
  values.set([9, Number.NaN, -9], 500_123);
  const points = thinned(values);
  expect(points.length).toBeLessThan(5000);
  const kept = [
    [0, 1],
    [500_123, 9],
    [500_124, Number.NaN],
    [500_125, -9],
    [1_000_000, 1],
  ];
  expect(points).toEqual(expect.arrayContaining(kept));
});

test("a column answers only for the output that it chooses", async () => {
  const source = "fine = sum(ones(8))\nstalled = sum(ones(999))\noutput(fine, stalled)";
  const column = columnOf("bfloat16");
  const [plain, choosing, lost] = await viewsOf(source, [
    column,
    { ...column, output: "stalled" },
    { ...column, output: "gone" },
  ]);
  expect(plain?.comparison).toMatchObject({ withinLimit: true, cause: null, relativeError: 0 });
  expect(choosing?.comparison).toMatchObject({ withinLimit: false, cause: { name: "stalled" } });
  expect(choosing?.comparison?.relativeError).toBeCloseTo(1 - 256 / 999);
  expect(lost?.failure[0]?.message).toContain("`gone`");
});

test("a formula's rows are not taken for class scores", async () => {
  const [view] = await viewsOf("p = softmax(randn((8, 10)))", [columnOf("float16")]);
  expect(view?.outputs).toMatchObject([{ topAgreement: null }]);
});

test("a constant that is the cause is not told again as a warning", async () => {
  const source = "tiny = 1e-8\nspare = 1e-9\ny = zeros(2) / tiny + spare";
  const columns = [columnOf("float16")];
  const evaluation = await connect().finish(source, columns);
  const views = viewColumns(columns, new Map(), [], evaluation).slice(1);
  const findings = listFindings(views, evaluation);
  expect(findings).toMatchObject([
    { node: "tiny", isCause: true },
    { node: "spare", isCause: false },
  ]);
});

test("the values that leave a format's range are counted, in the singular too", async () => {
  const [view] = await viewsOf("x = [1e5, 1e-9, 2e-9, 1]", [columnOf("float16")]);
  expect(describeUse(view?.statistics.get("x") ?? expect.unreachable(), "float16")).toBe(
    "Of 4 values in float16, 1 overflows, 2 become 0",
  );
});
