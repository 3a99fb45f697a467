import { expect, test } from "vitest";
import {
  bools,
  EXTERNAL_WEIGHTS,
  externalTensor,
  type Graph,
  ints,
  type ModelFunction,
  node,
  onnx,
  tensor,
} from "../fixtures/onnx.ts";
import { BOOL, branch, call, HALVING, loop } from "../fixtures/onnx-flow.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, firstError, nested } from "./results.ts";

const json = (values: unknown) => [file("x.json", JSON.stringify(values))];
const load = (graph: Graph) => engine.load(onnx(graph));
const outputsOf = (graph: Graph, plan = "declared") =>
  accepted(load(graph).run({ plan })).outputs.map(nested);

test("branches may differ in shape, and the one not taken may be unsound", () => {
  const model = load({
    inputs: { cached: BOOL, x: ["n"] },
    initializers: { square: ints([2, 2]) },
    nodes: [
      branch(
        "y = If cached",
        { nodes: [node("a = Reshape x square")] },
        { nodes: [node("b = Neg x")] },
      ),
    ],
  });
  const run = (cached: boolean, x: number[]) => model.run({ inputs: json({ cached, x }) });
  expect(model.status).toBe("valid");
  expect(nested(accepted(run(false, [1, 2, 3])).outputs[0])).toEqual([-1, -2, -3]);
  expect(accepted(run(true, [1, 2, 3, 4])).outputs[0]?.shape).toEqual([2, 2]);
  expect(firstError(run(true, [1, 2, 3]))).toMatchObject({ node: "a" });
});

test("a subgraph may read what a later node of the file makes", () => {
  const reading = { nodes: [node("a = Neg late")] };
  const nodes = [branch("y = If yes", reading, reading), node("late = Abs x")];
  const initializers = { yes: bools(1), x: tensor(-2) };
  expect(outputsOf({ initializers, nodes, outputs: ["y"] })).toEqual([-2]);
});

const doubling = (text: string, condition = "more = Identity going") =>
  loop(text, {
    inputs: { v: [1] },
    nodes: [node("twice = Add v v"), node(condition)],
    outputs: ["more", "twice", "v"],
  });
const STARTS = { x: tensor([1]), four: ints(4), one: ints(1), yes: bools(1) };

test("a loop ends by its count or by its condition, and stacks its scan outputs", () => {
  const run = (...nodes: Graph["nodes"]) => outputsOf({ initializers: STARTS, nodes });
  expect(run(doubling("y all = Loop four yes x"))).toEqual([[16], [[1], [2], [4], [8]]]);
  expect(run(doubling("y all = Loop four yes x", "more = Less i one"))).toEqual([[4], [[1], [2]]]);
  // With a count alone, ONNX ignores the body's condition.
  expect(run(doubling("y all = Loop four  x", "more = Less i one"))[0]).toEqual([16]);
});

test("a loop's own exit may depend on the inputs", () => {
  const run = (x: number) => accepted(engine.load(HALVING).run({ inputs: json(x) })).outputs[0];
  expect([12, 0.25].map(run).map(nested)).toEqual([0.75, 0.25]);
});

test("a node that feeds itself is still stored in each iteration", () => {
  // Past 256, bfloat16 has no odd numbers, and 257 ties to 256.
  const counting = loop("y = Loop count  zero", {
    inputs: { v: [] },
    nodes: [node("next = Add v one")],
    outputs: ["going", "next"],
  });
  const initializers = { count: ints(300), zero: tensor(0), one: tensor(1) };
  expect(outputsOf({ initializers, nodes: [counting] }, "bf16,compute=f32")).toEqual([256]);
});

test("a fault in a body is named with its iteration", () => {
  const picking = loop("y = Loop four  x", {
    inputs: { v: [1] },
    nodes: [node("item = Gather pair i"), node("next = Add v item")],
    outputs: ["going", "next"],
  });
  const model = load({ initializers: { ...STARTS, pair: tensor([1, 2]) }, nodes: [picking] });
  expect(model.diagnostics).toMatchObject([
    { node: "item", message: expect.stringContaining("(in iteration 2 of y)") },
  ]);
});

test("a loop can gather a sequence, and a sequence can be split, mapped and edited", () => {
  const gathering = loop("items = Loop four  none", {
    inputs: { so_far: [] },
    nodes: [node("more = SequenceInsert so_far i")],
    outputs: ["going", "more"],
  });
  const negating = { graph: { inputs: { piece: [] }, nodes: [node("negated = Neg piece")] } };
  const nodes = [
    node("none = SequenceEmpty"),
    gathering,
    node("counted = ConcatFromSequence items", { attributes: { axis: 0, new_axis: 1 } }),
    node("pieces = SplitToSequence five two"),
    node("mapped = SequenceMap pieces", { attributes: { body: negating } }),
    node("fewer = SequenceErase mapped one"),
    node("maybe = Optional fewer"),
    node("back = OptionalGetElement maybe"),
    node("joined = ConcatFromSequence back", { attributes: { axis: 0 } }),
    node("length = SequenceLength pieces"),
    node("last = SequenceAt pieces end"),
  ];
  const initializers = { ...STARTS, five: tensor([1, 2, 3, 4, 5]), two: ints(2), end: ints(-1) };
  const outputs = ["counted", "joined", "length", "last"];
  expect(outputsOf({ initializers, nodes, outputs })).toEqual([[0, 1, 2, 3], [-1, -2, -5], 3, [5]]);
});

const SUMMING = {
  graph: {
    inputs: { total: [], item: [] },
    nodes: [node("next = Add total item")],
    outputs: ["next", "next"],
  },
};

test("a scan goes along any axis, in either direction", () => {
  const attributes = {
    body: SUMMING,
    num_scan_inputs: 1,
    scan_input_axes: [-1],
    scan_input_directions: [1],
    scan_output_axes: [1],
    scan_output_directions: [1],
  };
  const initializers = { zero: tensor([0]), x: tensor([[1, 10, 100]]) };
  const nodes = [node("y sums = Scan zero x", { attributes })];
  expect(outputsOf({ initializers, nodes })).toEqual([[111], [[111, 110, 100]]]);
});

test("in opset 8 each entry of a scan's batch has its own length", () => {
  const x = [
    [1, 2, 3],
    [10, 20, 30],
  ];
  const initializers = { lengths: ints([3, 2]), zero: tensor([0, 0]), x: tensor(x) };
  const attributes = { body: SUMMING, num_scan_inputs: 1 };
  const nodes = [node("y sums = Scan lengths zero x", { attributes })];
  expect(outputsOf({ initializers, nodes, opset: 8 }).flat(2)).toEqual([6, 30, 1, 3, 6, 10, 30, 0]);
});

const leaky = (more: Partial<ModelFunction> = {}): ModelFunction => ({
  name: "Leaky",
  inputs: ["a"],
  outputs: ["b"],
  nodes: [node("b = LeakyRelu a", { attributes: { alpha: { reference: "slope", type: 1 } } })],
  ...more,
});

test("a function takes attributes from its call, its defaults, or neither", () => {
  const outer = leaky({
    name: "Outer",
    nodes: [call("b = Leaky a", { attributes: { slope: { reference: "own", type: 1 } } })],
  });
  const functions = [leaky({ defaults: { slope: { float: 0.5 } } }), leaky({ overload: "bare" })];
  const nodes = [
    call("given = Outer x", { attributes: { own: { float: 2 } } }),
    call("usual = Outer x"),
    call("bare = Leaky x", { overload: "bare" }),
  ];
  const outputs = ["given", "usual", "bare"];
  expect(
    outputsOf({
      initializers: { x: tensor(-100) },
      functions: [...functions, outer],
      nodes,
      outputs,
    }),
  ).toEqual([-200, -50, -1]);
});

test("a function has its own opset, and may be given fewer inputs", () => {
  const nodes = [
    node("low = Clip a  top"),
    node("b = Unsqueeze low", { attributes: { axes: [0] } }),
  ];
  const functions = [leaky({ inputs: ["a", "top"], nodes, opset: 11 })];
  const graph = { initializers: { x: tensor(7) }, functions, nodes: [call("y = Leaky x")] };
  expect(outputsOf(graph)).toEqual([[7]]);
});

test("each call has nodes of its own, which a plan can keep", () => {
  const functions = [leaky({ nodes: [node("big = Mul a a"), node("b = Sqrt big")] })];
  const nodes = [call("first = Leaky x"), call("second = Leaky x")];
  const model = load({ inputs: { x: [] }, functions, nodes, outputs: ["first", "second"] });
  const keep = ["second/big", "second/b"];
  const { outputs } = accepted(model.run({ inputs: json(300), plan: "float16", keep }));
  expect(outputs.map(nested)).toEqual([Infinity, 300]);
});

test("recursion, deep nesting, endless loops and calls that double are refused", () => {
  const refusal = (graph: Graph) =>
    load({ initializers: STARTS, ...graph }).diagnostics[0]?.message;
  const recursive = [leaky({ nodes: [call("b = Leaky a")] })];
  expect(refusal({ functions: recursive, nodes: [call("y = Leaky x")] })).toMatch(/calls itself/);

  const functions = Array.from({ length: 40 }, (_, level) =>
    leaky({ name: `F${level}`, nodes: [call(`t = F${level + 1} a`), call(`b = F${level + 1} t`)] }),
  );
  expect(refusal({ functions, nodes: [call("y = F0 x")] })).toMatch(/500,000 nodes/);

  const leaf: Graph = { nodes: [node("y = Neg x")] };
  let deep = leaf;
  for (let level = 0; level < 100; level += 1) {
    deep = { nodes: [branch("y = If yes", deep, leaf)] };
  }
  expect(refusal(deep)).toMatch(/more than 100 deep/);

  const endless = loop("y = Loop  yes x", {
    inputs: { v: [] },
    nodes: [],
    outputs: ["going", "v"],
  });
  expect(refusal({ nodes: [endless] })).toMatch(/not ended after 10000 iterations/);
});

test("a subgraph's external data is asked for before any branch is known, and is read", () => {
  const initializers = { w: externalTensor([3], { location: "w.bin", offset: "4" }) };
  const reading = { initializers, nodes: [node("a = Neg w")] };
  const bytes = onnx({ inputs: { c: BOOL }, nodes: [branch("y = If c", reading, reading)] });
  expect(engine.load(bytes).diagnostics[0]?.code).toBe("missing-file");
  const model = engine.load(bytes, [file("w.bin", EXTERNAL_WEIGHTS)]);
  expect(nested(accepted(model.run({ inputs: json(true) })).outputs[0])).toEqual([-1, -10, -100]);
});

test("each call of a function draws noise of its own", () => {
  const functions = [leaky({ nodes: [node("b = RandomUniformLike a")] })];
  const nodes = [call("first = Leaky x"), call("second = Leaky x")];
  const graph = { initializers: STARTS, functions, nodes, outputs: ["first", "second"] };
  const [first, second] = outputsOf(graph);
  expect(first).not.toEqual(second);
});
