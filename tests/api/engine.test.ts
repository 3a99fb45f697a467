import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ArgumentError, createEngine } from "../../dist/api/index.js";
import { inRoot } from "../../tools/support/paths.js";
import { BAD_PRODUCT, NO_WEIGHTS, ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { succeeded } from "./outcomes.ts";

const engine = await createEngine();
const INT8 = { kind: "integer", signed: true, width: 8 } as const;

function outputWords(text: string, plan?: string) {
  return succeeded(engine.load(text).run({ plan })).outputs.flatMap((output) =>
    engine.words(output),
  );
}

describe("models", () => {
  test("are invalid, valid or runnable", () => {
    const statuses = [BAD_PRODUCT, NO_WEIGHTS, ROW_SUMS].map((text) => engine.load(text).status);
    expect(statuses).toEqual(["invalid", "valid", "runnable"]);
  });

  test("list their nodes even when invalid", () => {
    expect(engine.load(BAD_PRODUCT).nodes).toMatchObject([
      { name: 0, kind: "input", shape: [2, 3], typeName: "float32", line: 2 },
      { name: 1, kind: "matmul", parents: [0, 0], line: 3 },
    ]);
  });

  test.each(Object.entries(ROW_SUM_WORDS))("run and save under the plan %s", (plan, words) => {
    expect(outputWords(ROW_SUMS, plan)).toEqual(words);
    const saved = succeeded(engine.load(ROW_SUMS).convert({ to: "artifact", plan }));
    expect(outputWords(saved.text)).toEqual(words);
  });

  test("name the nodes that raised flags", () => {
    expect(engine.load(ROW_SUMS).run({ plan: "bf16" })).toMatchObject({
      flags: ["inexact"],
      nodeFlags: [{ node: 1, flags: ["inexact"] }],
      inputSource: "stored",
    });
  });

  test("outlive other models and the caller's buffer", () => {
    const bytes = Buffer.from(ROW_SUMS);
    const model = engine.load(bytes);
    bytes.fill(0);
    expect(engine.load(BAD_PRODUCT).run().ok).toBe(false);
    expect(succeeded(model.run()).outputs.flatMap((output) => engine.words(output))).toEqual(
      ROW_SUM_WORDS.declared,
    );
  });

  test("give plain data", () => {
    const run = engine.load(ROW_SUMS).run();
    expect(structuredClone(run)).toEqual(run);
  });
});

describe("tensors", () => {
  test("give back words of any width", () => {
    const widths = fc.integer({ min: 1, max: 512 });
    fc.assert(
      fc.property(widths, fc.array(fc.bigInt(0n, 2n ** 512n)), (width, numbers) => {
        const words = numbers.map((number) => BigInt.asUintN(width, number));
        const dtype = { kind: "integer", signed: false, width } as const;
        expect(engine.words(engine.tensor(dtype, [words.length], words)).map(BigInt)).toEqual(
          words,
        );
      }),
      { seed: 1 },
    );
  });

  test("print, read and narrow float64 as JavaScript does", () => {
    fc.assert(
      fc.property(fc.double({ noNaN: true }), (value) => {
        fc.pre(!Object.is(value, -0));
        const tensor = engine.tensorFromDecimals("float64", [], [String(value)]);
        expect(new Float64Array(tensor.data.buffer)[0]).toBe(value);
        expect(engine.decimals(tensor)).toEqual([String(value)]);
        const narrowed = engine.cast(tensor, "float32").tensor;
        expect(new Float32Array(narrowed.data.buffer)[0]).toBe(Math.fround(value));
      }),
      { seed: 2, numRuns: 500 },
    );
  });

  test("cast in the direction asked for, with flags", () => {
    const tensor = engine.tensorFromDecimals("float32", [], ["70000"]);
    const nearest = engine.cast(tensor, "float16");
    expect(engine.words(nearest.tensor)).toEqual(["0x7c00"]);
    expect(nearest.flags).toEqual(["overflow", "inexact"]);
    expect(engine.words(engine.cast(tensor, "float16", "towardZero").tensor)).toEqual(["0x7bff"]);
  });

  test("give a range of their elements", () => {
    const tensor = engine.tensorFromDecimals(INT8, [2, 2], ["-128", "-1", "0", "127"]);
    expect(engine.words(tensor, { start: 1, count: 2 })).toEqual(["0xff", "0x00"]);
    expect(engine.decimals(tensor, { start: 3, count: 9 })).toEqual(["127"]);
  });

  test("lie at a relative distance from a reference", () => {
    const vector = (...decimals: string[]) =>
      engine.tensorFromDecimals("float32", [decimals.length], decimals);
    expect(engine.distance(vector("3", "5"), vector("3", "4")).relativeError).toBeCloseTo(0.2, 12);
    expect(engine.distance(vector("inf"), vector("1"))).toEqual({
      finite: false,
      relativeError: Infinity,
    });
  });
});

test.each([
  ["a word too wide", () => engine.tensor("float16", [], [0x10000])],
  ["a word that lost bits", () => engine.tensor("float64", [], [2 ** 60])],
  ["too few words", () => engine.tensor("float16", [2], [0])],
  ["an integer out of range", () => engine.tensorFromDecimals(INT8, [], ["128"])],
  ["an unknown type", () => engine.typeName("float17" as "float16")],
  ["short data", () => engine.words({ dtype: "float32", shape: [2], data: new Uint8Array(4) })],
  ["an unknown plan", () => engine.load(ROW_SUMS).run({ plan: "flaot16" })],
  ["a format past the limits", () => engine.parsePlan("e20m3")],
])("%s is a wrong call, after which the engine still works", (_, call) => {
  expect(call).toThrow(ArgumentError);
  expect(outputWords(ROW_SUMS)).toEqual(ROW_SUM_WORDS.declared);
});

test("the operators are listed with their parents and attributes", () => {
  const byKind = Object.fromEntries(engine.operators().map((entry) => [entry.kind, entry]));
  expect(byKind.concat).toMatchObject({ parents: { least: 2, most: null }, attributes: ["axis"] });
  expect(byKind.safe_log).toMatchObject({ parents: { least: 2, most: 2 }, attributes: [] });
});

test("the package runs under its own name in a worker", () => {
  const inWorker = `import("ulpscope").then(async ({ createEngine }) =>
    console.log((await createEngine()).parsePlan("HALF").plan))`;
  const script = `new (require("node:worker_threads").Worker)(${JSON.stringify(inWorker)}, { eval: true })`;
  const options = { cwd: inRoot("."), encoding: "utf8" } as const;
  expect(execFileSync(process.execPath, ["--eval", script], options)).toBe("float16\n");
});
