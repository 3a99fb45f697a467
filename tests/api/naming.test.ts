// Nodes in the terms of the model's owner: module, operator and line of source.
import { expect, test } from "vitest";
import { createEngine } from "../../dist/api/index.js";
import { given, HALF } from "../fixtures/damage.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();

const TRACE = `File "/home/someone/net.py", line 30, in forward
    y = self.block(x)
  File "C:\\Users\\someone\\layers.py", line 12, in forward\r
    return self.wo(h) * 0.001\r
           ^^^^^^^^^^
  File "/env/lib/python3.11/site-packages/torch/nn/modules/linear.py", line 134, in forward
    return F.linear(input, self.weight, self.bias)`;

function exported(text: string, name: string, modules: string[]) {
  const scopes = `[${["", ...modules, name].map((part) => `'${part}'`).join(", ")}]`;
  const metadata = { "pkg.torch.onnx.name_scopes": scopes, "pkg.torch.onnx.stack_trace": TRACE };
  return node(text, { name, metadata });
}

const NET = onnx({
  inputs: { x: [2] },
  initializers: { val_1: tensor(1000), val_2: tensor(0.001), val_3: tensor(0.5) },
  nodes: [
    exported("h = Mul x val_1", "node_mul", ["block.1", "block.1.wo"]),
    exported("g = Mul h val_2", "node_mul_1", ["block.1"]),
    exported("y = Mul g val_3", "node_mul_2", ["block.10"]),
  ],
});
const REQUEST = { inputs: given([100, 1]), plans: [HALF], maxError: 0.01 };

const summary = (bytes, name: string) => engine.load(bytes).nodes.find((it) => it.name === name);

test("a cause gives the module, the operator and the innermost line outside PyTorch", () => {
  const { cause } = succeeded(engine.load(NET).compare(REQUEST)).plans[0];
  expect(cause).toMatchObject({
    name: "node_mul",
    operator: "Mul",
    place: { module: "block.1.wo", source: "layers.py:12", code: "return self.wo(h) * 0.001" },
  });
  expect(cause.message).toMatch(/^`node_mul` \(Mul in `block.1.wo`, `layers.py:12`\) overflows/);
});

test("a numbered constant is placed by the node that reads it", () => {
  expect(summary(NET, "val_2").description).toBe("a constant of Mul in block.1, layers.py:12");
});

test("the older exporter's names and doc strings are read", () => {
  const docString =
    "/env/site-packages/torch/nn/functional.py(1457): relu\n/home/someone/net.py(21): forward\n";
  const name = "/layer1/layer1.0/act/Relu";
  const bytes = onnx({ inputs: { x: [2] }, nodes: [node("y = Relu x", { name, docString })] });
  expect(summary(bytes, name)).toMatchObject({
    module: "layer1.0.act",
    mention: "`/layer1/layer1.0/act/Relu` (`net.py:21`)",
  });
  succeeded(engine.load(bytes).run({ plan: HALF, keep: ["layer1.0"] }));
});

test("StableHLO's locations give the scope and the innermost line", () => {
  const text = `func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.exponential %x : tensor<2xf32> loc(#named)
  return %0 : tensor<2xf32>
}
#inner = loc("/home/someone/model.py":38:25 to :35)
#outer = loc("train.py":7:1)
#named = loc("jit(f)/gate/exp"(callsite("gate"(#inner) at #outer)))`;
  expect(summary(text, "%0").description).toBe("stablehlo.exponential in jit(f)/gate, model.py:38");
});

test.each(["block.1", "block/1"])("keeping %s keeps its nodes and their constants", (path) => {
  const { plan } = engine.parsePlan(HALF, [path]);
  const [kept] = succeeded(engine.load(NET).compare({ ...REQUEST, plans: [plan] })).plans;
  expect(kept.verdict).toBe("within");
  const wide = kept.nodes.filter(({ typeName }) => typeName === "float32").map(({ name }) => name);
  expect(wide.toSorted()).toEqual(["node_mul", "node_mul_1", "val_1", "val_2"]);
});

test("a module that is misspelt is refused with the nearest", () => {
  expect(() => engine.load(NET).run({ plan: HALF, keep: ["block.1.w0"] })).toThrow(/block\.1\.wo/);
});

test("no file that is written for others holds a line of source", () => {
  const model = engine.load(NET);
  const written = [
    Buffer.from(succeeded(engine.stripModel(NET)).bytes).toString("latin1"),
    succeeded(model.extract({ ...REQUEST, plan: HALF })).text,
    ...["artifact", "stablehlo", "tokens"].map((to) => succeeded(model.convert({ to })).text),
  ];
  for (const text of written) {
    expect(text).not.toMatch(/layers\.py|someone|self\.wo/);
  }
  expect(written.at(-1)).not.toMatch(/block|node_mul/);
});

test("a node that TensorFlow Lite fused lies in the module of its first part", () => {
  const name = "net/block/Relu;net/block/BiasAdd;net/other/Conv2D";
  const bytes = onnx({ inputs: { x: [2] }, nodes: [node("y = Relu x", { name })] });
  expect(summary(bytes, name).description).toBe("Relu in net/block");
});
