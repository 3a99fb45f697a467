import { expect, test } from "vitest";
import { ArgumentError, type Input, type InputOptions } from "../../wasm/api/index.ts";
import { NO_WEIGHTS, ROW_SUMS } from "../fixtures/artifacts.ts";
import type { Graph } from "../fixtures/onnx.ts";
import { DIFFERENCE, node, onnx, TYPES, tensor, weightedSum } from "../fixtures/onnx.ts";
import { file, npy, npz, rawNpy } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, nested, numbersOf } from "./results.ts";

const run = (model: Uint8Array | string, ...inputs: Input[]) => engine.load(model).run({ inputs });
const output = (model: Uint8Array | string, ...inputs: Input[]) =>
  nested(accepted(run(model, ...inputs)).outputs[0]);
const echo = (type: number, shape: number[]) =>
  onnx({ inputs: { x: { type, shape } }, nodes: [node("y = Identity x")] });

const [A, B] = [
  [5, 7],
  [1, 2],
];

test.each<[string, Input[]]>([
  ["the names in a file", [file("i.npz", npz({ b: B, a: A }))]],
  ["the numbers in arr_N", [file("i.npz", npz({ arr_1: B, arr_0: A }))]],
  ["order, where no name fits", [file("i.npz", npz({ z: A, c: B }))]],
  ["the names of files", [file("in/b.npy", npy(B)), file("in/a.csv", "5,7")]],
  ["a name that is given", [{ ...file("a.npy", npy(B)), name: "b" }, file("1.npy", npy(A))]],
  ["the keys of JSON", [file("i.json", JSON.stringify({ b: B, a: A }))]],
  ["a list in JSON", [file("i.json", JSON.stringify({ inputs: [A, B] }))]],
])("tensors are matched by %s", (_, inputs) => {
  expect(output(DIFFERENCE, ...inputs)).toEqual([4, 5]);
});

test("a stray name beside a right one fills no input, and what is missing is made up", () => {
  expect(
    accepted(run(DIFFERENCE, file("i.npz", npz({ b: B, other: A, labels: [1] })))),
  ).toMatchObject({
    inputSource: "mixed",
    inputs: [{ source: "random" }, { source: "given" }],
    diagnostics: [
      { code: "ignored-input", message: expect.stringContaining('"other"') },
      { code: "made-up-inputs", message: expect.stringContaining("input a is random") },
    ],
  });
});

test.each([
  ["takes 2 arguments, but got 3", { arr_0: A, arr_1: A, arr_2: A }],
  ['has the shape [2], but "a" in i.npz has [3]', { a: [1, 2, 3] }],
  ["holds 3 samples, but an earlier input has 2", { a: [A, A], b: [B, B, B] }],
])("inputs are refused with the words %j", (words, arrays) => {
  expect(firstError(run(DIFFERENCE, file("i.npz", npz(arrays))))?.message).toContain(words);
});

test("an extra axis is a batch, and other inputs serve every sample", () => {
  const inputs = file("i.npz", npz({ a: [A, B, A], b: B }));
  expect(accepted(run(DIFFERENCE, inputs)).samples).toBe(3);
  expect(output(DIFFERENCE, inputs)).toEqual([
    [4, 5],
    [0, 0],
    [4, 5],
  ]);
});

test.each([
  [[1, 3], "[[1, 2, 3], [4, 5, 6]]", [321, 654]],
  [[1, 3], "[[[1, 2, 3]], [[4, 5, 6]]]", [[321], [654]]],
  [[1, 3], "[1, 2, 3]", [321]],
  [[3], "1\n2\n3", 321],
  [[2, 3], "1,2,3,4,5,6", [321, 654]],
  [[1, 1, 3], "a,Label,b,c\n1,0,2,3\n4,1,5,6", [[321], [654]]],
])("an input of shape %j takes %j", (shape, text, want) => {
  expect(output(weightedSum(shape), file("x.txt", text))).toEqual(want);
});

test("a transposed table is not poured into another shape", () => {
  expect(firstError(run(weightedSum([2, 3]), file("x.csv", "1,4\n2,5\n3,6")))).toMatchObject({
    expected: "[2, 3]",
    found: "[3, 2]",
    fix: expect.stringContaining("transpose"),
  });
});

test("a decimal is rounded once, and not by way of float64", () => {
  // It lies just above the tie between 2048 and 2050, on which float64 would put it.
  expect(output(echo(TYPES.half, []), file("x.json", "[2049.00000000000000001]"))).toEqual([2050]);
});

test("integers take whole numbers exactly, and no others", () => {
  const { outputs } = accepted(
    run(echo(TYPES.int64, [2]), file("x.csv", "9007199254740993,2.0e1")),
  );
  expect(outputs.flatMap((y) => engine.decimals(y))).toEqual(["9007199254740993", "20"]);
  for (const value of [0.5, -1, 256, Number.NaN]) {
    const refusal = firstError(run(echo(TYPES.uint8, [2]), file("x.npy", npy([1, value]))));
    expect(refusal?.message).toContain(`element 1 is ${value}, which uint8 does not hold`);
  }
});

test("words must have the input's type, and NumPy's nameless ones take it", () => {
  const bfloat16 = echo(16, [1]);
  expect(firstError(run(bfloat16, engine.tensor("float16", [1], [0])))?.found).toBe("float16");
  expect(output(bfloat16, file("x.npy", rawNpy("<V2", [1], Buffer.of(0, 0xc0))))).toEqual([-2]);
});

test("values that the input's own type cannot hold get a warning", () => {
  const { diagnostics } = accepted(run(echo(TYPES.half, [1]), file("x.npy", npy([1e6]))));
  expect(diagnostics).toMatchObject([{ severity: "warning", node: "x" }]);
});

test("an artifact's missing weights come from a file, which may hold its inputs too", () => {
  const both = file(
    "w.npz",
    npz({
      "1.weight": [
        [1, 1, 1],
        [0, 0, 2],
      ],
      "1.bias": [10, 20],
      x: [[1, 2, 3]],
    }),
  );
  const model = engine.load(NO_WEIGHTS, [both]);
  expect(model).toMatchObject({ status: "runnable", diagnostics: [] });
  expect(nested(accepted(model.run({ inputs: [both] })).outputs[0])).toEqual([[16, 26]]);

  const wrong = engine.load(NO_WEIGHTS, [file("w.npz", npz({ "1.bias": [1] }))]);
  expect(wrong.diagnostics[0]).toMatchObject({ node: 1, expected: "[2]", found: "[1]" });
});

test("the projections of an attention take weights by name, though a file claims five", () => {
  const origin = { name: "a", kind: "tuple_getitem" };
  const layers = [1, 2, 3, 4, 5].map((id) => ({ id, kind: "linear", parents: [id - 1], origin }));
  const nodes = [{ id: 0, kind: "input", parents: [] }, ...layers];
  const text = JSON.stringify({
    format: "torchlean.ir.v2",
    origins: "ulpscope.origins.v1",
    input_ids: [0],
    output_ids: [5],
    nodes: nodes.map((fields) => ({ ...fields, shape: [1] })),
  });
  const weights = ["q_", "k_", "v_", "out_", ""].flatMap((prefix, place) => [
    [`a.${prefix}weight`, [[10]]],
    [`a.${prefix}bias`, [place + 1]],
  ]);
  const model = engine.load(text, [file("w.npz", npz(Object.fromEntries(weights)))]);
  expect(nested(accepted(model.run({ generate: ["ones"] })).outputs[0])).toEqual([112345]);
});

test("stored arguments in a format that an untyped artifact cannot take are ignored", () => {
  const zero = (dtype: string) => ({ dtype, shape: [], bits: [0] });
  const { diagnostics } = engine.load(
    JSON.stringify({
      format: "torchlean.ir.v2",
      input_ids: [0],
      output_ids: [0],
      nodes: [{ id: 0, kind: "input", parents: [], shape: [], assumed: zero("float64") }],
      arguments: [zero("float32")],
    }),
  );
  expect(diagnostics).toMatchObject([
    { code: "ignored-samples", expected: "float32[]", found: "float64[]" },
  ]);
});

/** The values that are made up for each input, which the graph is made to return too. */
function madeUp(graph: Graph, options?: InputOptions): Record<string, number[]> {
  const names = Object.keys(graph.inputs ?? {});
  const outputs = [...names, ...graph.nodes.flatMap((each) => each.outputs)];
  const result = accepted(engine.load(onnx({ ...graph, outputs })).run(options));
  return Object.fromEntries(names.map((name, index) => [name, numbersOf(result.outputs[index])]));
}

const meanSquare = (values: number[] = []) =>
  values.reduce((sum, x) => sum + x * x, 0) / values.length;

test("made-up weights have a variance of one over their fan-in, and data of one", () => {
  const nodes = [node("t = Transpose w"), node("y = MatMul x t")];
  const { x, w } = madeUp({ inputs: { x: [10, 400], w: [10, 400] }, nodes });
  expect(meanSquare(x)).toBeCloseTo(1, 1);
  expect(400 * meanSquare(w)).toBeCloseTo(1, 1);
});

test("data stays data beside a weight that is computed from constants", () => {
  const initializers = { codes: tensor(Array.from({ length: 4000 }, () => 1)) };
  const nodes = [node("w = Add codes codes"), node("y = MatMul x w")];
  const { x } = madeUp({ inputs: { x: [1, 4000] }, initializers, nodes });
  expect(meanSquare(x)).toBeCloseTo(1, 0);
});

test("what goes under a root is made positive, unless it is squared first", () => {
  const nodes = [node("s = Mul g g"), node("t = Add v s"), node("y = Sqrt t")];
  const { v = [], g = [] } = madeUp({ inputs: { v: [100], g: [100] }, nodes });
  expect(Math.min(...v)).toBeGreaterThan(0);
  expect(Math.min(...g)).toBeLessThan(0);
});

const LOOKUP: Graph = {
  inputs: { ids: { type: TYPES.int64, shape: [50] }, mask: { type: TYPES.int64, shape: [2] } },
  initializers: { table: tensor([10, 20, 30]) },
  nodes: [node("y = Gather table ids")],
};

test("made-up token ids stay within their table, and masks are ones", () => {
  const { ids, mask } = madeUp(LOOKUP);
  expect(new Set(ids)).toEqual(new Set([0, 1, 2]));
  expect(mask).toEqual([1, 1]);
});

test("given token ids beyond their table get a warning where they are clamped", () => {
  const { text } = accepted(engine.load(onnx(LOOKUP)).convert({ to: "stablehlo" }));
  const first = (id: number) =>
    accepted(run(text, file("ids.npy", npy(Array(50).fill(id))))).diagnostics[0];
  expect(first(3)?.message).toContain("a table of 3 rows");
  expect(first(-3)?.code).toBe("made-up-inputs");
});

test("recipes say how to make inputs up, and set stored arguments aside", () => {
  const graph = { inputs: { a: [3], b: [2], c: [200] }, nodes: [] };
  const { a, b, c = [] } = madeUp(graph, { generate: ["ramp:0.5", "b=ones:-3", "c=Uniform:255"] });
  expect([a, b]).toEqual([
    [0, 0.5, 1],
    [-3, -3],
  ]);
  expect([Math.floor(Math.min(...c) / 10), Math.floor(Math.max(...c) / 245)]).toEqual([0, 1]);

  const stored = engine.load(ROW_SUMS);
  expect(nested(accepted(stored.run({ generate: ["ones"] })).outputs[0])).toEqual([3, 3]);
  for (const recipe of ["gauss", "ones:big", "z=ones"]) {
    expect(() => stored.run({ generate: [recipe] })).toThrow(ArgumentError);
  }
});
