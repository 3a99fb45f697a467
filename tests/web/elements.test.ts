import { expect, test } from "vitest";
import { createEngine } from "../../wasm/api/index.ts";
import { heatOf, readWord, ulpTexts } from "../../web/workers/elements.ts";

const engine = await createEngine();
const half = (...words: number[]) => engine.tensor("float16", [words.length], words);
const double = (...decimals: string[]) =>
  engine.tensorFromDecimals("float64", [decimals.length], decimals);

test("ulps are those of the reference's binade, and of subnormals at zero", () => {
  // 2,048 is half a step of 2 below 2,049, and one step of 1 above 2,047.
  const texts = ulpTexts(
    engine,
    half(0x6800, 0x6800, 0x0003, 0x7c00),
    double("2049", "2047", "0", "1"),
  );
  expect(texts).toEqual(["-0.5", "+1", "+3", "inf"]);
});

test.each([
  [0x3c00, "0x3bff", "0x3c01"],
  [0xbc00, "0xbc01", "0xbbff"],
  [0x0000, "0x8001", "0x0001"],
  [0x7c00, "0x7bff", undefined],
  [0x7e00, undefined, undefined],
])("the neighbours of the float16 word %i are %s and %s", (word, below, above) => {
  const report = readWord(engine, half(word), 0n);
  expect([report.below?.word, report.above?.word]).toEqual([below, above]);
});

test("a square of a heat map stands for the worst element under it", () => {
  const ones = Array<string>(256).fill("1");
  const reference = engine.tensorFromDecimals("float64", [2, 128], ones);
  const tensor = engine.tensorFromDecimals("float16", [2, 128], ones.with(131, "1.5"));
  const { width, height, squares } = heatOf(engine, tensor, reference);
  expect([width, height]).toEqual([64, 2]);
  expect(squares[65]).toEqual({ element: 131, error: 0.5 });
});
