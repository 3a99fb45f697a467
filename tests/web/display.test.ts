import { expect, test } from "vitest";
import { positionText } from "../../wasm/wording/shapes.ts";
import { describeDistance } from "../../web/columns/verdict.ts";
import { markDigits } from "../../web/results/digits.ts";

test.each([
  ["0.4183", "0.41827365", ["0.418", "3", ""]],
  ["0.418", "0.41827365", ["0.418", "", ""]],
  ["1.001", "1", ["1.00", "1", ""]],
  ["256", "258", ["25", "6", ""]],
  ["25", "258", ["", "25", ""]],
  ["-0.5", "0.5", ["", "-0.5", ""]],
  ["1.25e-9", "1.2e-9", ["1.2", "5", "e-9"]],
  ["1.2e-8", "1.2e-9", ["", "1.2e-8", ""]],
])("the digits of %s that differ from %s are marked", (decimal, reference, parts) => {
  expect(markDigits(decimal, reference)).toEqual(parts);
});

test.each([
  [true, 0.001, "3.0 digits"],
  [true, 0, "Same values"],
  [true, 40, "0.0 digits"],
  [false, Number.POSITIVE_INFINITY, "NaN or ∞"],
  [false, 0, "NaN or ∞"],
])("finite %s with error %s reads as %s", (finite, relativeError, headline) => {
  expect(describeDistance({ finite, relativeError }).headline).toBe(headline);
});

test("positions are row-major", () => {
  expect(positionText([2, 3, 4], 17)).toBe("[1, 1, 1]");
  expect(positionText([], 0)).toBe("[]");
});
