import { Graph } from "./graph.js";
import { Random } from "./random.js";

/** One activation is 300. It fits float16, but its square passes 65,504. */
function rmsNormOutlier() {
  const graph = new Graph();
  const random = new Random(20240);
  const shape = [4, 8];
  const x = graph.input(shape, random.values(32, 1).with(10, 300));
  const squares = graph.add("mul_elem", [x, x], { debug_target: "squares" });
  const mean = graph.add("reduce_mean", [squares], { shape: [4, 1], axes: [1], keepdim: true });
  const scale = graph.broadcast(graph.add("rsqrt", [mean]), shape);
  const normalised = graph.add("mul_elem", [x, scale]);
  const hidden = graph.add("gelu", [graph.linear(normalised, 8, random)], { approximate: "tanh" });
  return graph.text([graph.linear(hidden, 8, random)]);
}

/** Nothing overflows, so each format keeps about as many digits as its fraction holds. */
function attention() {
  const graph = new Graph();
  const random = new Random(754);
  const x = graph.input([6, 8], random.values(48, 1));
  const queries = graph.linear(x, 4, random);
  const keys = graph.linear(x, 4, random);
  const values = graph.linear(x, 8, random);
  const transposed = graph.add("transpose", [keys], { shape: [4, 6], axis1: 0, axis2: 1 });
  const shape = [6, 6];
  const scores = graph.add("matmul", [queries, transposed], { shape, debug_target: "scores" });
  const scale = graph.broadcast(graph.add("const", [], { values: [0.5] }), shape);
  const scaled = graph.add("mul_elem", [scores, scale]);
  const weights = graph.add("softmax", [scaled], { axis: 1, debug_target: "weights" });
  const context = graph.add("matmul", [weights, values], {
    shape: [6, 8],
    debug_target: "context",
  });
  return graph.text([context, weights]);
}

/** Activations in the hundreds fit float16, but the products of queries and keys do not. */
function attentionOverflow() {
  const graph = new Graph();
  const random = new Random(65504);
  /** @type {(label: string, node: import("./graph.js").Node) => import("./graph.js").Node} */
  const named = (label, node) => Object.assign(node, { debug_target: label });
  const shape = [8, 8];
  const x = named("x", graph.input([8, 16], random.values(128, 100)));
  const queries = named("queries", graph.linear(x, 16, random));
  const keys = named("keys", graph.linear(x, 16, random));
  const values = named("values", graph.linear(x, 16, random));
  const transposed = graph.add("transpose", [keys], { shape: [16, 8], axis1: 0, axis2: 1 });
  const scores = named("scores", graph.add("matmul", [queries, transposed], { shape }));
  const scale = named("scale", graph.add("const", [], { shape, values: Array(64).fill(2 ** -15) }));
  const scaled = named("scaled", graph.add("mul_elem", [scores, scale]));
  const weights = named("weights", graph.add("softmax", [scaled], { axis: 1 }));
  const context = named("context", graph.add("matmul", [weights, values], { shape: [8, 16] }));
  return graph.text([named("output", graph.linear(context, 16, random))]);
}

/** A running sum stops growing once a term is less than half of its last place. */
function stalledSum() {
  const graph = new Graph();
  const term = graph.input([], [1]);
  const sums = [10, 100, 1000, 10000].map((count) =>
    graph.add("reduce_sum", [graph.broadcast(term, [count])], {
      shape: [1],
      axes: [0],
      keepdim: true,
    }),
  );
  return graph.text([graph.add("concat", sums, { shape: [sums.length], axis: 0 })]);
}

function mixedPrecision() {
  const graph = new Graph();
  const random = new Random(1985);
  const x = graph.cast(graph.input([3, 8], random.values(24, 2)), "bfloat16");
  const hidden = graph.add("relu", [graph.linear(x, 8, random)]);
  const logits = graph.cast(graph.linear(hidden, 4, random), "float32");
  return graph.text([graph.add("softmax", [logits], { axis: 1 })]);
}

/** A missing cast, a missing transpose and an axis that does not exist. */
function threeMistakes() {
  const graph = new Graph();
  const x = graph.input([2, 3], [1, 2, 3, 4, 5, 6]);
  const sum = graph.add("add", [graph.cast(x, "bfloat16"), x]);
  const product = graph.add("matmul", [x, x], { shape: [2, 2] });
  const weights = graph.add("softmax", [x], { axis: 2 });
  return graph.text([sum, product, weights]);
}

/** Each example's text, by the name of its file. */
export function buildExamples() {
  return {
    "rmsnorm-outlier.json": rmsNormOutlier(),
    "attention.json": attention(),
    "attention-overflow.json": attentionOverflow(),
    "stalled-sum.json": stalledSum(),
    "mixed-precision.json": mixedPrecision(),
    "three-mistakes.json": threeMistakes(),
  };
}
