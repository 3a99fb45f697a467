import { expect, test } from "vitest";
import { node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { engine } from "./results.ts";

/** The rows of tokens 0 to 3. In float16 they are infinite, exact, off by 2^-12 and exact. */
const TABLE = [1e6, 32768, 1 + 2 ** -12, 1].map((value) => [value, -value, value]);

function lookup(length: number | string) {
  return onnx({
    inputs: { ids: { type: TYPES.int64, shape: ["batch", length] } },
    initializers: { table: tensor(TABLE) },
    nodes: [node("y = Gather table ids")],
  });
}

function compare(file: Uint8Array, ids: unknown, padding?: number[][]) {
  const bytes = Buffer.from(JSON.stringify({ ids, "ulpscope.padding": padding }));
  const inputs = [{ path: "in.json", bytes }];
  const outcome = engine.load(file).compare({ inputs, plans: ["float16"], maxError: 1e-3 });
  return outcome.ok ? outcome.plans[0] : outcome;
}

test.each(["length", 4])("padding neither fails a plan nor hides its error, at %s", (length) => {
  const marks = [[0, 0, 1, 1]];
  const error = expect.closeTo(2 ** -12 / (1 + 2 ** -12), 12);
  for (const filler of [0, 1]) {
    const line = [[2, 2, filler, filler]];
    expect(compare(lookup(length), line, marks)).toMatchObject({
      verdict: "within",
      relativeError: error,
    });
    expect(compare(lookup(length), line)).not.toMatchObject({ relativeError: error });
  }
});

test("each sample has its own length, in one run or in several", () => {
  const marks = [
    [0, 1],
    [0, 0],
  ];
  const together = (first: number[], second: number[]) => [
    [first, second],
    [[first], [second]],
  ];
  for (const ids of together([3, 0], [3, 3])) {
    expect(compare(lookup("length"), ids, marks)).toMatchObject({ relativeError: 0 });
  }
  for (const ids of together([3, 3], [3, 0])) {
    expect(compare(lookup("length"), ids, marks)).toMatchObject({ verdict: "not-finite" });
  }
});

test("features that happen to be as many as the positions all count", () => {
  const file = onnx({
    inputs: { ids: { type: TYPES.int64, shape: [1, "length"] } },
    initializers: { table: tensor([[1, 1e6]]) },
    nodes: [
      node("rows = Gather table ids"),
      node("y = ReduceMax rows", { attributes: { axes: [1] } }),
    ],
    opset: 13,
  });
  expect(compare(file, [[0, 0]], [[0, 1]])).toMatchObject({ verdict: "not-finite" });
});

test("marks for another number of samples are refused", () => {
  expect(compare(lookup("length"), [[[3, 3]], [[3, 3]]], [[0, 1]])).toMatchObject({
    diagnostics: [
      { code: "argument-mismatch", message: expect.stringContaining("a row for each") },
    ],
  });
});
