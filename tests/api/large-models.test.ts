import { expect, onTestFinished, test } from "vitest";
import {
  ArgumentError,
  type ByteSource,
  createEngine,
  type Engine,
  type Progress,
} from "../../wasm/api/index.ts";
import {
  DATA_FILE,
  type LargeModel,
  languageModel,
  MadeUpData,
  withData,
} from "../fixtures/large-models.ts";
import { capMemory } from "../fixtures/memory.ts";
import { message, node, TYPES, writeGraph } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { watchedEngine } from "./heap.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const load = (from: Engine, { file: model, data }: LargeModel, bytes: ByteSource = data) =>
  from.load(model, [{ path: DATA_FILE, bytes }]);

const [VOCABULARY, WIDTH] = [150_000, 4096];
const TABLE = { table: [VOCABULARY, WIDTH] };
const IDS = { ids: { type: TYPES.int64, shape: [2] } };
const EMBEDDING = { inputs: IDS, nodes: [node("y = Gather table ids")] };
const PICKED = [VOCABULARY - 1, 7];
const inputs = [file("ids.json", JSON.stringify(PICKED))];
const rowAt = (first: number) =>
  Array.from({ length: WIDTH }, (_, at) => MadeUpData.at(first + at));
const floatsOf = (tensor: Parameters<typeof numbersOf>[0]) => numbersOf(tensor).map(Math.fround);

test("an embedding reads only its rows, wherever in the file they lie", () => {
  const start = 2 ** 33;
  const large = withData(EMBEDDING, TABLE, start);
  const model = load(engine, large);
  expect([model.status, large.data.bytesRead]).toEqual(["runnable", 0]);
  const { outputs } = accepted(model.run({ inputs }));
  expect(floatsOf(outputs[0])).toEqual(PICKED.flatMap((row) => rowAt(start / 4 + row * WIDTH)));
  accepted(model.run({ inputs, plan: "bfloat16,compute=float32" }));
  expect(large.data.bytesRead).toBeLessThan(2 ** 20);
});

test("a single file of nearly 2 GiB opens with little of it read", () => {
  const rows = 131_000;
  const size = 4 * rows * WIDTH;
  // Each message ends with the one inside it, so that the words come last in the file.
  const headOf = (number: number, before: Buffer) => {
    const length = message([1, before.length + size]).subarray(1);
    return Buffer.concat([Buffer.of((number << 3) | 2), length, before]);
  };
  const description = message([1, rows], [1, WIDTH], [2, TYPES.float], [8, "table"]);
  const table = headOf(5, Buffer.concat([description, headOf(9, Buffer.of())]));
  const graph = Buffer.concat([writeGraph(EMBEDDING), table]);
  const head = Buffer.concat([message([1, 10], [8, message([2, 23])]), headOf(7, graph)]);
  const data = new MadeUpData(size);
  const model = engine.load({
    length: head.length + size,
    read(target, offset) {
      const part = head.subarray(offset, offset + target.length);
      target.set(part);
      data.read(target.subarray(part.length), offset + part.length - head.length);
    },
  });
  const { outputs } = accepted(model.run({ inputs: [file("ids.json", `[${rows - 1}, 0]`)] }));
  expect(floatsOf(outputs[0])).toEqual([...rowAt((rows - 1) * WIDTH), ...rowAt(0)]);
  expect([model.externalFiles, data.bytesRead < 2 ** 20]).toEqual([[], true]);
});

test("a vocabulary matrix past the limits of a tensor may be embedding and head", () => {
  const model = load(
    engine,
    languageModel({ vocabulary: VOCABULARY, width: WIDTH, layers: 1, rows: 2 }),
  );
  expect(model).toMatchObject({ status: "runnable", diagnostics: [] });
});

test("one that is needed whole is refused unread, with its name and that of its reader", () => {
  const nodes = [node("soft = Softmax table"), node("y = Gather soft ids")];
  const large = withData({ inputs: IDS, nodes }, TABLE);
  expect(firstError(load(engine, large).run({ inputs }))).toMatchObject({
    code: "limit-exceeded",
    node: "table",
    message: expect.stringMatching(/float32\[150000, 4096\].*"soft" \(Softmax\)/),
    fix: expect.stringContaining("split the tensor"),
  });
  expect(large.data.bytesRead).toBe(0);
});

test("the memory of a comparison and its causes does not grow with the layers", async () => {
  const peaks: number[] = [];
  for (const layers of [2, 12]) {
    const { engine: fresh, mebibytes } = await watchedEngine({ cacheBytes: 2 ** 21 });
    const model = load(fresh, languageModel({ vocabulary: 500, width: 192, layers, rows: 2 }));
    const { plans } = accepted(model.compare({ plans: ["fp8"], maxError: 1e-4 }));
    expect(plans[0]?.cause).not.toBeNull();
    peaks.push(mebibytes());
  }
  expect(peaks[1]).toBe(peaks[0]);
});

test("weights that are all rounded before the first product are not held", async () => {
  const { engine: fresh, mebibytes } = await watchedEngine({ cacheBytes: 2 ** 21 });
  const layers = Array.from({ length: 24 }, (_, at) => at);
  const nodes = [
    ...layers.map((at) => node(`h${at} = Cast w${at}`, { attributes: { to: TYPES.half } })),
    ...layers.map((at) => node(`v${at} = Cast h${at}`, { attributes: { to: TYPES.float } })),
    ...layers.map((at) => node(`x${at + 1} = MatMul x${at} v${at}`)),
  ];
  const shapes = Object.fromEntries(layers.map((at) => [`w${at}`, [700, 700]]));
  const large = withData({ inputs: { x0: [1, 700] }, nodes }, shapes);
  const before = mebibytes();
  expect(accepted(load(fresh, large).run()).flags).toContain("underflow");
  expect(mebibytes()).toBe(before);
  expect(large.data.bytesRead).toBe(large.data.length);
});

const MIDDLING = { vocabulary: 100, width: 512, layers: 6, rows: 1 };

test("the cache spares a second reading, and gives way where memory is short", async () => {
  const large = languageModel(MIDDLING);
  const model = load(engine, large);
  const expected = accepted(model.run());
  const { bytesRead } = large.data;
  expect(model.run()).toEqual(expected);
  expect(large.data.bytesRead).toBe(bytesRead);

  const { engine: fresh } = await watchedEngine();
  onTestFinished(capMemory(32));
  expect(load(fresh, large).run()).toEqual(expected);
});

test("where not even a piece fits, the refusal names a node", async () => {
  const { engine: fresh } = await watchedEngine();
  onTestFinished(capMemory(24));
  const model = load(fresh, languageModel({ ...MIDDLING, width: 2048 }));
  for (const outcome of [model.run(), model.compare(), model.checkPlan({ plan: "float16" })]) {
    expect(firstError(outcome)).toMatchObject({
      code: "out-of-memory",
      node: expect.any(String),
      fix: expect.any(String),
    });
  }
});

test("a file that can no longer be read ends the task, and is no finding", () => {
  const large = languageModel(MIDDLING);
  const model = load(engine, large, {
    length: large.data.length,
    read(target, offset) {
      if (offset > large.data.length / 2) {
        throw new Error("the file has changed");
      }
      large.data.read(target, offset);
    },
  });
  expect(() => model.compare()).toThrow(new ArgumentError("the file has changed"));
  expect(numbersOf(accepted(engine.load("1 + 2").run()).outputs[0])).toEqual([3]);
});

test("progress follows the weights that have been read, and not the nodes that wait for them", async () => {
  const large = languageModel({ vocabulary: 4000, width: 128, layers: 4, rows: 1 });
  const model = load(await createEngine({ cacheBytes: 2 ** 18 }), large);
  const leads: number[] = [];
  const onProgress = ({ done }: Progress) => {
    leads.push(done - large.data.bytesRead / large.data.length);
  };
  accepted(model.study().runReference({ onProgress }));
  expect(leads.length).toBeGreaterThan(5);
  expect(Math.max(...leads)).toBeLessThan(0.1);
});

test("a plan is checked unread where no warnings are wanted", () => {
  const large = languageModel({ vocabulary: VOCABULARY, width: WIDTH, layers: 2, rows: 2 });
  const model = load(engine, large);
  for (const plan of [...model.defaultPlans, "w4a16"]) {
    expect(model.checkPlan({ plan, findWarnings: false })).toMatchObject({ ok: true });
  }
  expect(() => model.checkPlan({ plan: "float16", keep: ["absent"], findWarnings: false })).toThrow(
    ArgumentError,
  );
  expect(large.data.bytesRead).toBeLessThan(2 ** 20);
});

test("its structure is written, and text that would hold its weights is refused unread", () => {
  const large = languageModel({ vocabulary: VOCABULARY, width: WIDTH, layers: 2, rows: 2 });
  const model = load(engine, large);
  accepted(model.convert({ to: "tokens" }));
  for (const to of ["artifact", "stablehlo"] as const) {
    expect(firstError(model.convert({ to }))).toMatchObject({
      code: "limit-exceeded",
      node: "table",
    });
  }
  expect(large.data.bytesRead).toBeLessThan(2 ** 20);
});
