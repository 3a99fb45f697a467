// Each file has SECRET, or the number 4242, wherever it holds something that no result depends on.
import { expect, test } from "vitest";
import type { SourceFile } from "../../wasm/api/types.ts";
import { strippedOf } from "../../workspace/sharing/contents.ts";
import { filesOf, type Snapshot } from "../../workspace/sharing/snapshot.ts";
import { stripSnapshot } from "../../workspace/sharing/stripping.ts";
import { accepted, engine } from "../api/results.ts";
import {
  bools,
  DIFFERENCE,
  externalTensor,
  floatBytes,
  message,
  node,
  onnx,
  tensor,
  weightedSum,
} from "../fixtures/onnx.ts";
import { branch, call } from "../fixtures/onnx-flow.ts";
import { file, npy, npz, rawNpy, safetensors, zip } from "../fixtures/tensors.ts";
import { examples, wordsOf } from "./support.ts";

type Content = string | Uint8Array;
type Attached = NonNullable<Snapshot["files"]>[number];

const SECRET = "/home/SECRET/train.py";
const blobOf = (content: Content) => new Blob([Buffer.from(content)]);
const bytesOf = async (blob: Blob) => Buffer.from(await blob.arrayBuffer());

function attached(role: Attached["role"], { path, bytes }: SourceFile, group?: number): Attached {
  return { name: path, role, content: blobOf(bytes), group };
}

function work(model: Content, ...files: Attached[]): Snapshot {
  return {
    model: { name: "model", isBinary: typeof model !== "string", content: blobOf(model) },
    files,
    columns: ["declared", "bfloat16"].map((plan) => ({ plan, nodes: [], keep: [] })),
  };
}

async function strip(whole: Snapshot, inputNames?: string[]): Promise<Snapshot> {
  return strippedOf(accepted(await stripSnapshot(engine, whole, inputNames)).copies, examples);
}

async function expectNoSecret(shared: Snapshot) {
  for (const { content } of filesOf(shared)) {
    const bytes = await bytesOf(content);
    const found = ["SECRET", "4242", floatBytes([4242])].filter((mark) => bytes.includes(mark));
    expect(found).toEqual([]);
  }
}

async function nodesOf({ model }: Snapshot) {
  const { nodes } = engine.load(await bytesOf(model.content));
  return nodes.map(({ name, kind, scope, parents }) => ({ name, kind, scope, parents }));
}

/** The work has the same nodes and bits without its secrets. */
async function expectStripped(whole: Snapshot): Promise<Snapshot> {
  const shared = await strip(whole);
  await expectNoSecret(shared);
  const words = await wordsOf(engine, whole);
  expect(words[0]?.[0]).toMatch(/^0x/);
  expect(await wordsOf(engine, shared)).toEqual(words);
  expect(await nodesOf(shared)).toEqual(await nodesOf(whole));
  return shared;
}

test("ONNX loses its doc strings and metadata, but for the modules that plans name", async () => {
  const note = (key: string, value: string) => message([1, key], [2, value]);
  const scopes = note("pkg.torch.onnx.name_scopes", "['', 'block', 'block.act', 'mul']");
  const product = message(
    ...([
      [1, "x"],
      [1, "w"],
      [2, "y"],
      [4, "Mul"],
      [6, SECRET],
    ] as const),
    [5, message([1, "__stack"], [4, SECRET])],
    [9, scopes],
    [9, note("pkg.torch.onnx.stack_trace", SECRET)],
  );
  const weight = Buffer.concat([tensor([3, 5]), message([8, "w"], [12, SECRET])]);
  const shape = message([1, message([1, 2], [3, SECRET])]);
  const type = message([1, message([1, 1], [2, shape])], [6, SECRET]);
  const graph = message(
    [1, product],
    [2, SECRET],
    [5, weight],
    [10, SECRET],
    [11, message([1, "x"], [2, type], [3, SECRET])],
    [12, message([1, "y"], [3, SECRET])],
    [13, message([1, SECRET])],
    [16, note("source", SECRET)],
  );
  const model = message(
    ...([
      [1, 10],
      [2, SECRET],
      [6, SECRET],
    ] as const),
    [7, graph],
    [8, message([2, 20])],
    [14, note("author", SECRET)],
  );
  const shared = await expectStripped(work(model));
  expect((await nodesOf(shared)).at(-1)?.scope).toBe("block/act");
});

test("ONNX loses the weights that reach no output, in the model and beside it", async () => {
  const stored = (location: string, offset: number) =>
    externalTensor([2], { location, offset: `${offset}`, basepath: SECRET });
  const model = onnx({
    inputs: { x: [2] },
    initializers: {
      w: stored("w.bin", 8),
      SECRET: tensor([4242, 1]),
      elsewhere: stored("other.bin", 0),
      head: tensor([4242, 1]),
      far: stored("w.bin", 16),
    },
    nodes: [node("h = Mul x head"), node("loss = Add h far"), node("y = Mul x w")],
  });
  const shared = await expectStripped(
    work(
      model,
      attached("data", file("w.bin", floatBytes([4242, 4242, 3, 5, 4242, 4242, 4242]))),
      attached("data", file("other.bin", floatBytes([4242, 4242]))),
    ),
  );
  expect(shared.files?.map(({ name }) => name)).toEqual(["w.bin"]);
});

test("and so inside its subgraphs and functions", async () => {
  const secret = tensor([4242, 1]);
  // The name that matters in one branch is that of a secret in the other.
  const yes = { initializers: { w: tensor([3, 5]) }, nodes: [node("a = Mul x w")] };
  const no = {
    initializers: { w: secret, SECRET: secret },
    nodes: [node("dead = Mul x w"), call("b = Scale x w", { attributes: { unread: secret } })],
  };
  const constant = (name: string, value: Uint8Array) =>
    node(`${name} = Constant`, { attributes: { value } });
  const nodes = [constant("idle", secret), constant("k", tensor([2, 7])), node("b = Mul a k")];
  const functions = [
    { name: "Scale", inputs: ["a", "unread"], outputs: ["b"], nodes },
    { name: "SECRET", inputs: [], outputs: ["b"], nodes: [constant("b", secret)] },
  ];
  for (const taken of [0, 1]) {
    const graph = { inputs: { x: [2] }, initializers: { c: bools(taken) }, functions };
    await expectStripped(work(onnx({ ...graph, nodes: [branch("y = If c", yes, no)] })));
  }
});

test("a path to external data outside the model's folder is not told", async () => {
  await expectNoSecret(await strip(work(weightedSum([3], "/home/SECRET/w.bin"))));
});

const MODULE = `// From ${SECRET}
#loc1 = loc("${SECRET}":4242:1)
module @jit_f attributes {mhlo.frontend_attributes = {source = "${SECRET}"}} {
  func.func @main(%x: tensor<2xf32> {jax.note = "SECRET"} loc("x")) -> tensor<2xf32> {
    %w = stablehlo.constant dense_resource<kept> : tensor<2xf32> loc(#loc1) // "SECRET
    %0 = stablehlo.multiply %x, %w : tensor<2xf32> loc(#loc2)
    %1 = stablehlo.tanh %0 : tensor<2xf32> loc("C:\\\\SECRET\\\\a.py:3")
    return %1 : tensor<2xf32> loc(callsite("f"(#loc1) at "SECRET"(#loc1)))
  } loc(#loc1)
  func.func private @unused() -> tensor<2xf32> {
    %0 = stablehlo.constant dense<[4242.0, 1.0]> : tensor<2xf32>
    %1 = stablehlo.constant dense_resource<other> : tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
#loc2 = loc("jit(f)/dense//mul"(#loc1))
{-# dialect_resources: { builtin: {
  kept: "0x04000000000040400000A040", other: "0x040000004242424242424242"
} } #-}
`;

test.each(["\n", "\r\n", "\r"])(
  "StableHLO keeps only the names of its locations (%j)",
  async (end) => {
    const shared = await expectStripped(work(MODULE.replaceAll("\n", end)));
    expect(await shared.model.content.text()).toContain('tensor<2xf32> loc("jit(f)/dense//mul")');
  },
);

test("StableHLO that does not parse is stripped too", async () => {
  await expectNoSecret(await strip(work(MODULE.slice(0, MODULE.indexOf("return")))));
});

test("an artifact loses its notes, and its samples unless they are what runs", async () => {
  const { text } = accepted(engine.load(DIFFERENCE).convert({ to: "artifact" }));
  const artifact = JSON.parse(text);
  const sample = { dtype: "float32", shape: [2], bits: [4242, 0], from: SECRET };
  const noted = JSON.stringify({
    ...artifact,
    frontend: { file: SECRET },
    nodes: artifact.nodes.map((each: object) => ({ ...each, stack_trace: SECRET })),
    arguments: [sample, sample],
  });
  await expectStripped(work(noted, attached("tensors", file("x.npz", npz({ 0: [1, 2] })))));

  const shared = await strip(work(noted));
  expect(await shared.model.content.text()).not.toContain("SECRET");
  expect(await wordsOf(engine, shared)).toEqual(await wordsOf(engine, work(noted)));
});

const entry = (start: number) => ({ dtype: "F32", shape: [2], data_offsets: [start, start + 8] });
const words = { dtype: "float32", shape: [2], bits: [1, 2], note: SECRET };

test.each<[string, Content]>([
  ["x.npz", zip({ "a.npy": npy([1, 2]), "SECRET.npy": npy([4242]), "SECRET.txt": npy(1) })],
  [
    "x.safetensors",
    safetensors(
      { __metadata__: { path: SECRET }, SECRET: entry(0), a: entry(8) },
      floatBytes([4242, 4242, 1, 2]),
    ),
  ],
  ["x.pb", Buffer.concat([tensor([1, 2]), message([8, "a"], [12, SECRET])])],
  ["x.json", JSON.stringify({ SECRET: [4242], a: [[0.1, "-inf"]], labels: [1] })],
  ["x.json", JSON.stringify({ inputs: [words], outputs: [[4242]], note: SECRET })],
  ["x.csv", "Patients of SECRET\n,SECRET,age,label\n4242,0.5,2,1\n4242,1e-3,4,0\n"],
  ["x.csv", "0,1\n"],
  ["x.csv", "SECRET,a_0,a_1,salary\nSECRET,1.234,2,4242\n"],
  ["x.json", JSON.stringify({ inputs: [words], labels: [1], SECRET: "text" })],
  ["x.npz", zip({ "a.npy": npy([1, 2]), "names.npy": rawNpy("|S6", [1], Buffer.from("SECRET")) })],
  [
    "x.safetensors",
    safetensors({ a: { dtype: "F8_E4M3FNUZ", shape: [2], data_offsets: [0, 2] } }, Buffer.of(1, 2)),
  ],
])("%s keeps only what the model takes (%#)", async (name, content) => {
  const model = onnx({ inputs: { a: [2] }, nodes: [node("y = Neg a")] });
  await expectStripped(work(model, attached("tensors", file(name, content))));
});

test("a replaced file of inputs is left out, and so is what is no output", async () => {
  const shared = await strip(
    work(
      DIFFERENCE,
      attached("tensors", file("x.npz", npz({ a: [4242, 1], b: [4242, 1] }))),
      attached("tensors", file("x.npz", npz({ a: [3, 5], b: [1, 1] })), 1),
      attached("observed", file("y.npz", npz({ SECRET: [4242], y: [2, 4] }))),
    ),
    ["x.npz"],
  );
  await expectNoSecret(shared);
  expect(shared.files?.map(({ role }) => role)).toEqual(["tensors", "observed"]);
  // 3 - 1 and 5 - 1.
  expect((await wordsOf(engine, shared))[0]).toEqual(["0x40000000", "0x40800000"]);
});

test("a tensor that went unused beside a random input is still warned of", async () => {
  const inputs = attached("tensors", file("x.npz", npz({ a: [1, 2], SECRET: [4242, 1] })));
  const { files = [] } = await expectStripped(work(DIFFERENCE, inputs));
  const given = await Promise.all(
    files.map(async ({ name, content }) => file(name, await bytesOf(content))),
  );
  const { diagnostics } = accepted(engine.load(DIFFERENCE).prepare({ inputs: given }));
  expect(diagnostics.map(({ code }) => code)).toContain("ignored-input");
});
