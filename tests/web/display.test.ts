import { expect, test } from "vitest";
import { viewColumns } from "../../web/bench/columnViews.ts";
import { coloursFor } from "../../web/bench/useColours.ts";
import { lostText, tickTexts } from "../../web/formulas/labels.ts";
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

test("a column keeps its colour when it moves, and when others come and go", () => {
  const [a, b, c, d] = [columnOf("a"), columnOf("b"), columnOf("c"), columnOf("d")];
  const first = coloursFor([a, b, c]);
  expect(coloursFor([c, a, b], first)).toEqual(first);
  expect(Object.fromEntries(coloursFor([a, d, b, c], first))).toEqual({ a: 0, b: 1, c: 2, d: 3 });
  expect(Object.fromEntries(coloursFor([c, d, b], first))).toEqual({ b: 1, c: 2, d: 0 });
});

test.each([
  [[0.9999999, 0.99999995, 1, 1.00000005], "0.9999999 0.99999995 1 1.00000005"],
  [[0.1 + 0.2, 1e7, 1e-4], "0.3 1e+7 1e-4"],
  [[1, 1 + 2 ** -52], "1 1.0000000000000002"],
])("the ticks %j have labels of their own", (levels, expected) => {
  expect(tickTexts(levels).join(" ")).toBe(expected);
});

test("an infinity on a chart has its sign", () => {
  expect([-Infinity, Infinity, Number.NaN].map(lostText)).toEqual(["−∞", "+∞", "NaN"]);
});

test("a column with a title of its own still says that it keeps nodes", () => {
  const [view] = viewsOf({ ...columnOf("float16"), title: "half", keep: ["a", "b"] });
  expect(view?.description).toBe("2 nodes in float32");
});
