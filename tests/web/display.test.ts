import { expect, test } from "vitest";
import { viewColumns } from "../../web/bench/columnViews.ts";
import { markDigits } from "../../web/results/digits.ts";
import { weightRanges } from "../../web/source/weights.ts";
import { type Column, columnOf } from "../../web/state/columns.ts";
import { positionText } from "../../workspace/wording/shapes.ts";

test.each([
  ["0.4183", "0.41827365", ["0.418", "3", ""]],
  ["0.418", "0.41827365", ["0.418", "", ""]],
  ["1.001", "1", ["1.00", "1", ""]],
  ["256", "258", ["25", "6", ""]],
  ["25", "258", ["", "25", ""]],
  ["0", "0.00008", ["", "0", ""]],
  ["-0.5", "0.5", ["", "-0.5", ""]],
  ["1.25e-9", "1.2e-9", ["1.2", "5", "e-9"]],
  ["1.2e-8", "1.2e-9", ["", "1.2e-8", ""]],
])("the digits of %s that differ from %s are marked", (decimal, reference, parts) => {
  expect(markDigits(decimal, reference)).toEqual(parts);
});

test("only long arrays of numbers are folded", () => {
  const numbers = "0.25, ".repeat(30);
  const text = `{"shape": [2, 3], "weight": [[${numbers}1]], "a": 1} dense<[${numbers}1]> : tensor<31xf32>`;
  const folded = weightRanges(text).map(({ from, to }) => text.slice(from, to));
  expect(folded).toEqual([`[${numbers}1]`, `[${numbers}1]`]);
});

test("positions are row-major", () => {
  expect(positionText([2, 3, 4], 17)).toBe("[1, 1, 1]");
  expect(positionText([], 0)).toBe("[]");
});

const viewsOf = (...columns: Column[]) => viewColumns(columns, new Map(), [], null).slice(1);

test("a fix leaves the other columns their colours", () => {
  const [broken, last] = [columnOf("float16"), columnOf("bfloat16")];
  const before = viewsOf(broken, last).map(({ colour }) => colour);
  const after = viewsOf(broken, { ...broken, keep: ["a"] }, last).map(({ colour }) => colour);
  expect([after[0], after[2]]).toEqual(before);
  expect(before).not.toContain(after[1]);
});

test("a column with a title of its own still says that it keeps nodes", () => {
  const [view] = viewsOf({ ...columnOf("float16"), title: "half", keep: ["a", "b"] });
  expect(view?.description).toBe("2 nodes in float32");
});
