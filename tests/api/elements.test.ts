import { expect, test } from "vitest";
import { createEngine, type ElementType } from "../../dist/api/index.js";

const engine = await createEngine();
const vector = (dtype: ElementType, ...values: (number | string)[]) =>
  engine.tensorFromDecimals(dtype, [values.length], values.map(String));

test("an error in ulps is signed, and measured where the reference lies", () => {
  // float16 steps by 2^-10 from 1, by half of that below 1, and by 2^-24 near 0.
  const values = vector("float16", 1, 1, 0, "inf", "nan", "nan", "-inf", 1);
  const reference = vector(
    "float64",
    1 + 2 ** -9,
    1 - 2 ** -12,
    2 ** -24,
    "inf",
    "nan",
    1,
    1,
    "nan",
  );
  expect([...engine.ulps(values, reference)]).toEqual([
    -2,
    0.5,
    -1,
    0,
    0,
    NaN,
    -Infinity,
    Infinity,
  ]);
  expect(() => engine.ulps(values, vector("float64", 1))).toThrow(/shape/);
});

test("a power of two need not fit the format whose values it scales", () => {
  const scaled = engine.timesPowerOfTwo(vector("float16", 2 ** -20, -3, 0), 30);
  expect(engine.decimals(scaled)).toEqual(["1024", "-Infinity", "0"]);
  expect(() => engine.timesPowerOfTwo(vector("float16", 1), 0.5)).toThrow(/whole number/);
});
