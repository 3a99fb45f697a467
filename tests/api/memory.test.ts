import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import type { Model } from "../../wasm/api/index.ts";
import { BAD_PRODUCT, ROW_SUMS } from "../fixtures/artifacts.ts";
import { capMemory } from "../fixtures/memory.ts";
import { EXTERNAL_WEIGHTS, weightedSum } from "../fixtures/onnx.ts";
import { file, npy } from "../fixtures/tensors.ts";
import { watchedEngine } from "./heap.ts";
import { accepted, engine, firstError, numbersOf } from "./results.ts";

const seed = (name: string) => fs.readFileSync(new URL(`../fuzz/seeds/${name}`, import.meta.url));

test("a thousand loads and runs do not grow the module's memory", async () => {
  const { engine: fresh, mebibytes } = await watchedEngine();
  // With this much after each text, any one kind of file that leaked would fill what is free.
  const padded = (text: string | Buffer) => `${text}${" ".repeat(200_000)}`;
  const models = [
    padded(ROW_SUMS),
    padded(BAD_PRODUCT),
    padded(seed("stablehlo/control.mlir")),
    padded("n = param(50000, 1, 50000)\nx = sum(arange(n))"),
    padded(seed("tokens/planned.json")),
    seed("onnx/image.onnx"),
  ];
  const use = (turn: number) => {
    const model = fresh.load(models[turn % models.length] ?? "");
    expect(model.run({ plan: "bfloat16" }).ok).toBe(model.status === "runnable");
    expect(() => model.run({ plan: "no such plan" })).toThrow();
  };
  for (let turn = 0; turn < 2 * models.length; turn++) {
    use(turn);
  }
  const before = mebibytes();
  for (let turn = 0; turn < 1000; turn++) {
    use(turn);
  }
  expect(mebibytes()).toBe(before);
});

test.each([30, 50, 70, 100])(
  "a comparison that runs out of %i MiB names the node, and the engine goes on",
  async (mebibytes) => {
    const { engine: fresh } = await watchedEngine();
    onTestFinished(capMemory(mebibytes));
    const model = fresh.load("x = arange(2000)\ny = x[:, None] * x");
    expect(firstError(model.compare({ plans: ["float32"] }))).toMatchObject({
      code: "out-of-memory",
      node: "y",
    });
    expect(numbersOf(accepted(fresh.load("1 + 2").run()).outputs[0])).toEqual([3]);
  },
);

test.each([60, 80, 100, 120, 140])(
  "a verdict that lacks room for its outputs in %i MiB names the largest",
  async (mebibytes) => {
    const { engine: fresh } = await watchedEngine();
    onTestFinished(capMemory(mebibytes));
    const study = fresh.load("x = arange(2000)\ny = x[:, None] * x").study();
    for (const plan of ["float32", "bfloat16", "float16"]) {
      const outcome = study.compare({ plans: [plan], measureNodes: false, findCauses: false });
      expect(outcome.ok || firstError(outcome)).toBeOneOf([
        true,
        expect.objectContaining({ code: "out-of-memory", node: "y" }),
      ]);
    }
  },
);

test.each(["compare", "tune", "extract"] as const)(
  "a lack of memory never passes for a finding of %s",
  async (task) => {
    const formula = "x = arange(500) / 7\ny = x[:, None] * x\nz = y * y\nsum(z - y, axis=0)";
    const [plan, maxError] = ["bfloat16", 0.01];
    const attempt = (model: Model, mebibytes = Infinity) => {
      const uncap = capMemory(mebibytes);
      try {
        return model[task]({ maxError, ...(task === "compare" ? { plans: [plan] } : { plan }) });
      } catch (error) {
        expect(error).toBeInstanceOf(RangeError);
        return null;
      } finally {
        uncap();
      }
    };
    const withAllMemory = accepted(attempt(engine.load(formula)));
    const didFit = new Set<boolean>();
    for (let mebibytes = 18; mebibytes <= 46; mebibytes += 2) {
      const outcome = attempt((await watchedEngine()).engine.load(formula), mebibytes);
      if (outcome?.ok) {
        expect(outcome).toEqual(withAllMemory);
      } else if (outcome) {
        expect(firstError(outcome)?.code).toBe("out-of-memory");
      }
      didFit.add(outcome?.ok === true);
    }
    expect(didFit).toEqual(new Set([false, true]));
  },
);

test("a model outlives both the buffers that it came in and its place in the core", () => {
  const [bytes, weights] = [weightedSum([3], "w.bin"), file("w.bin", EXTERNAL_WEIGHTS)];
  const model = engine.load(bytes, [weights]);
  bytes.fill(0);
  weights.bytes.fill(0);
  for (const other of [ROW_SUMS, BAD_PRODUCT]) {
    engine.load(other);
    const { outputs } = accepted(model.run({ inputs: [file("x.npy", npy([3, 2, 1]))] }));
    expect(numbersOf(outputs[0])).toEqual([123]);
  }
});
