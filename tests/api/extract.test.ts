import fs from "node:fs";
import { expect, test } from "vitest";
import { createEngine, type ExtractOptions, type Model } from "../../dist/api/index.js";
import { inRoot } from "../../tools/support/paths.js";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();
const HALF = "float16,compute=float32";

/** The extract, and what someone who is sent only its text and its plan finds. */
function cut(model: Model, options: ExtractOptions) {
  const extract = succeeded(model.extract(options));
  const received = engine.load(extract.text);
  const { plans, inputs } = succeeded(received.compare({ plans: [extract.plan] }));
  const shapes = Object.fromEntries(inputs.map(({ name, shape }) => [name, shape]));
  return { extract, received, shapes, cause: plans[0]?.cause };
}

const floats = (shape: number[], values: number[]) =>
  engine.tensorFromDecimals("float32", shape, values.map(String));

/** Only the last row has a value whose square passes 65,504. */
const ROWS = floats([3, 4], [1, 2, 3, 4, 5, 6, 7, 8, 9, 300, 11, 12]);
const NORM = onnx({
  inputs: { x: [3, 4] },
  initializers: { gain: tensor([1, 1, 1, 1]) },
  nodes: [
    node("a = Abs x", { name: "/stem/Abs" }),
    node("b = Mul a a", { name: "/norm/Square" }),
    node("c = LayerNormalization b gain", { name: "/norm/LayerNorm" }),
    node("y = Neg c", { name: "/head/Neg" }),
  ],
});

test("an ONNX overflow is cut down to its row, and keeps the names, kinds and scopes", () => {
  const { extract, received, shapes, cause } = cut(engine.load(NORM), {
    inputs: [ROWS],
    plan: HALF,
  });
  expect(cause).toMatchObject({
    kind: "overflow",
    name: "/norm/Square",
    showsIn: "/norm/LayerNorm",
  });
  expect(extract).toMatchObject({ sameFault: true, cause });
  expect(shapes).toEqual({ "/stem/Abs": [1, 4] });
  const flowedIn = succeeded(received.nodeValue("/stem/Abs")).tensor;
  expect(engine.decimals(flowedIn)).toEqual(["9", "300", "11", "12"]);
  expect(received.nodes.at(-1)).toMatchObject({
    name: "/norm/LayerNorm",
    kind: "LayerNormalization",
    scope: "norm",
    parents: ["/norm/Square", "gain"],
  });
  expect(received.diagnostics).toEqual([]);
});

test("a selection computes the model's own words, with nothing rounded inside a node", () => {
  const model = engine.load(NORM);
  const options = { inputs: [ROWS], plan: "bfloat16,compute=float32" };
  const { extract, received } = cut(model, { ...options, nodes: ["/norm/LayerNorm"] });
  expect(extract).toMatchObject({ sameFault: false, cause: null });
  expect(succeeded(received.run({ plan: options.plan })).outputs).toEqual([
    succeeded(model.nodeValue("/norm/LayerNorm", options)).tensor,
  ]);
});

test("a selection that holds the fault is cut down too, unless it is to stay whole", () => {
  const options = { inputs: [ROWS], plan: HALF, nodes: ["/norm/Square"] };
  expect(cut(engine.load(NORM), options).shapes).toEqual({ "/stem/Abs": [1, 1] });
  const whole = cut(engine.load(NORM), { ...options, whole: true });
  expect(whole.shapes).toEqual({ "/stem/Abs": [3, 4] });
  expect(whole.extract.sameFault).toBe(true);
});

test("a weight at fault comes unrounded, and the plan loses the names that are gone", () => {
  const model = engine.load(
    onnx({
      inputs: { x: [3, 4] },
      initializers: { w: tensor([1, 2, 1e5, 4]) },
      nodes: [node("a = Sub x x"), node("b = Mul a w"), node("y = Neg b")],
    }),
  );
  const { extract, received, cause } = cut(model, { inputs: [ROWS], plan: HALF, keep: ["y"] });
  expect(cause).toMatchObject({ kind: "overflow", name: "w", showsIn: "b" });
  expect(engine.decimals(succeeded(received.nodeValue("w")).tensor)).toEqual(["100000"]);
  expect(extract.plan).toBe(HALF);
});

test("of a batch, the sample that breaks is the one cut out", () => {
  const model = engine.load(onnx({ inputs: { x: [4] }, nodes: [node("y = Mul x x")] }));
  const { extract, received } = cut(model, { inputs: [ROWS], plan: HALF });
  expect(extract.message).toContain("from sample 2");
  expect(engine.decimals(succeeded(received.nodeValue("x")).tensor)).toEqual(["300"]);
});

test("an artifact's nodes keep their numbers, also in an extract of the extract", () => {
  const model = engine.load(fs.readFileSync(inRoot("examples/attention-overflow.json")));
  const { received, cause } = cut(model, { plan: HALF });
  expect(cause).toMatchObject({ kind: "overflow", name: 5 });
  expect(received.nodes.find(({ name }) => name === 5)?.label).toBe(model.nodes[5]?.label);
  expect(cut(received, { plan: HALF }).cause).toMatchObject({ kind: "overflow", name: 5 });
});

test("of a StableHLO function that is called twice, the call that breaks is cut out", () => {
  const model = engine.load(`
    func.func @main(%x: tensor<3xf32>) -> tensor<3xf32> {
      %once = call @square(%x) : (tensor<3xf32>) -> tensor<3xf32>
      %negated = stablehlo.negate %once : tensor<3xf32>
      %twice = call @square(%negated) : (tensor<3xf32>) -> tensor<3xf32>
      return %twice : tensor<3xf32>
    }
    func.func @square(%x: tensor<3xf32>) -> tensor<3xf32> {
      %0 = stablehlo.multiply %x, %x : tensor<3xf32>
      return %0 : tensor<3xf32>
    }`);
  const inputs = [floats([3], [1, 20, 3])];
  const { received, cause } = cut(model, { inputs, plan: HALF });
  expect(cause).toMatchObject({ kind: "overflow", name: "@square/%0" });
  expect(engine.decimals(succeeded(received.nodeValue("%negated")).tensor)).toEqual(["-400"]);

  expect(() => model.run({ inputs, plan: HALF, keep: ["%twice"] })).toThrow(
    /nothing to keep in "%twice"/,
  );
});

test("a formula is cut out with its parameters, and a literal with the digits that it loses", () => {
  const sum = engine.load("n = param(10, 1, 5000)\ntotal = sum(ones(n))");
  const stalled = cut(sum, { plan: "bfloat16", parameters: { n: 1000 } });
  expect(stalled.cause).toMatchObject({ kind: "precision", name: "total" });
  const [total] = succeeded(stalled.received.run({ plan: "bfloat16" })).outputs;
  expect(total && engine.decimals(total)).toEqual(["256"]);

  const literal = engine.load("x = 1.00000001\ngap = x - 1");
  expect(cut(literal, { plan: "float32" }).cause).toMatchObject({ kind: "precision", name: "x" });
});

test("a cut that hides the fault is widened until it shows", () => {
  // From its rounded operand alone, the quotient is infinite in the reference too.
  const model = engine.load(
    onnx({
      inputs: { x: [2] },
      initializers: { one: tensor(1) },
      nodes: [
        node("a = Add x one"),
        node("b = Neg a"),
        node("c = Add b one"),
        node("y = Div one c"),
      ],
    }),
  );
  const options = { inputs: [floats([2], [0.5, 2 ** -12])], plan: HALF };
  expect(model.extract({ ...options, nodes: ["y"] })).toMatchObject({ sameFault: false });
  const [inModel] = succeeded(model.compare({ ...options, plans: [HALF] })).plans;
  const { cause, shapes } = cut(model, options);
  expect(cause).toMatchObject({ kind: inModel?.cause?.kind, name: inModel?.cause?.name });
  expect(shapes).toEqual({ x: [1] });
});

test("with no fault there is nothing to cut out, and an unknown node is a wrong call", () => {
  const model = engine.load(NORM);
  expect(model.extract({ inputs: [ROWS], plan: "float32" })).toMatchObject({
    ok: false,
    diagnostics: [{ code: "nothing-to-extract" }],
  });
  expect(() => model.extract({ plan: HALF, nodes: ["/norm/Sqare"] })).toThrow(/"\/norm\/Square"/);
});

test("origins that cannot hold are refused where they stand", () => {
  const { text } = succeeded(engine.load(NORM).extract({ inputs: [ROWS], plan: HALF }));
  const errorsAfter = (from: string, to: string) => engine.load(text.replace(from, to)).diagnostics;
  expect(errorsAfter("origins.v1", "origins.v2")).toMatchObject([
    { code: "unknown-format", line: 4 },
  ]);
  expect(errorsAfter("/norm/Square", "/stem/Abs")).toMatchObject([{ code: "invalid-id", line: 9 }]);
  expect(errorsAfter('"/stem/Abs"', "[]")).toMatchObject([{ code: "invalid-field", line: 8 }]);
});

test("a fix, an extract and a saved program can answer for some outputs alone", () => {
  const model = engine.load(
    onnx({
      inputs: { x: [3, 4] },
      nodes: [node("a = Mul x x"), node("b = Exp x"), node("root = Sqrt a"), node("log = Log b")],
      outputs: ["log", "root"],
    }),
  );
  const options = { inputs: [ROWS], plan: HALF, outputs: ["root"] };
  expect(model.tune(options)).toMatchObject({ result: "minimal", keep: ["a", "root"] });
  expect(cut(model, options).cause).toMatchObject({ name: "a" });
  const { text } = succeeded(model.convert({ ...options, to: "artifact" }));
  expect(engine.load(text).outputs).toHaveLength(1);
  expect(() => model.tune({ ...options, outputs: ["a"] })).toThrow(/only log and root/);
});

test("an extract of a loop is still rounded after each iteration", () => {
  const model = engine.load("x = 256\nfor i in range(8):\n  x += 1");
  const plan = "bfloat16,compute=float32";
  const { received } = cut(model, { plan, nodes: ["x#2"] });
  // 257 is a tie in bfloat16. Rounded only once, the sum would be 264.
  const { tensor: last } = succeeded(received.nodeValue("x#2", { plan }));
  expect(engine.decimals(last, { exact: true })).toEqual(["256"]);
  expect(engine.decimals(succeeded(received.nodeValue("x#2")).tensor)).toEqual(["264"]);
});
