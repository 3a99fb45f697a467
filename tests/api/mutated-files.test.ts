// libFuzzer runs natively, where sizes have 64 bits. This feeds damaged files to the module itself.
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ArgumentError, type Model } from "../../wasm/api/index.ts";
import { ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { accepted, engine } from "./results.ts";

const RUNS = Number(process.env.ULPSCOPE_MUTATIONS ?? 300);
const SEEDS = new URL("../fuzz/seeds/", import.meta.url);
const PLANS = ["declared", "float16", "fp8", "float128,order=pairwise"];

/** Where 32 and 64 bits wrap, signed or not, and as a count of bytes or of 4-byte words. */
const extreme = fc
  .tuple(fc.constantFrom(0n, 1n, 2n, 30n, 31n, 32n, 33n, 53n, 63n, 64n), fc.bigInt(-2n, 2n))
  .map(([power, offset]) => (1n << power) + offset);

type Mutation = (bytes: Buffer) => Buffer;

/** Once, or wherever that number stands, which keeps the shapes consistent. */
function replaceNumber(place: number, value: bigint, isEverywhere: boolean): Mutation {
  return (bytes) => {
    const text = bytes.toString("latin1");
    const numbers = [...text.matchAll(/\d+/g)];
    const chosen = numbers[place % numbers.length];
    const changed = text.replace(/\d+/g, (digits, index) =>
      index === chosen?.index || (isEverywhere && digits === chosen?.[0]) ? `${value}` : digits,
    );
    return Buffer.from(changed, "latin1");
  };
}

function overwrite(place: number, value: bigint, size: number): Mutation {
  return (bytes) => {
    const changed = Buffer.from(bytes);
    Buffer.from(BigInt64Array.of(value).buffer, 0, size).copy(changed, place % (bytes.length || 1));
    return changed;
  };
}

function cutOut(place: number, length: number): Mutation {
  return (bytes) => {
    const start = place % (bytes.length || 1);
    return Buffer.concat([bytes.subarray(0, start), bytes.subarray(start + length)]);
  };
}

const place = fc.noBias(fc.nat());
const mutation = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.tuple(place, extreme, fc.boolean()).map((all) => replaceNumber(...all)),
  },
  {
    weight: 3,
    arbitrary: fc
      .tuple(place, extreme, fc.constantFrom(1, 1, 4, 8))
      .map((all) => overwrite(...all)),
  },
  {
    weight: 1,
    arbitrary: fc.tuple(place, fc.constantFrom(1, 8, 10_000)).map((all) => cutOut(...all)),
  },
);

function mutatedFiles(kind: string) {
  const seeds = fs.readdirSync(new URL(kind, SEEDS));
  return fc
    .tuple(fc.constantFrom(...seeds), fc.array(mutation, { minLength: 1, maxLength: 3 }))
    .map(([name, changes]) =>
      changes.reduce<Buffer>(
        (bytes, change) => change(bytes),
        fs.readFileSync(new URL(`${kind}/${name}`, SEEDS)),
      ),
    );
}

/** Every answer is a result or an error with a message, and the module works afterwards. */
function survives(kind: string, use: (bytes: Buffer, plan: string) => void): void {
  fc.assert(fc.property(mutatedFiles(kind), fc.constantFrom(...PLANS), use), {
    seed: 1,
    numRuns: RUNS,
  });
  const [sums] = accepted(engine.load(ROW_SUMS).run()).outputs;
  expect(sums && engine.words(sums)).toEqual(ROW_SUM_WORDS.declared);
}

function expectAnswer(outcome: ReturnType<Model["run" | "convert" | "exportOnnx"]>): void {
  if (!outcome.ok) {
    expect(outcome.diagnostics).toContainEqual(expect.objectContaining({ severity: "error" }));
  }
}

test.each(["artifact", "stablehlo", "onnx", "formula", "tokens"])(
  "a damaged %s is run or refused",
  (kind) => {
    survives(kind, (bytes, plan) => {
      const model = engine.load(bytes);
      expectAnswer(model.run({ plan }));
      expectAnswer(model.convert({ plan, to: "artifact" }));
      expectAnswer(model.exportOnnx({ plan: "w4a16" }));
    });
  },
);

test("a damaged file of tensors is used or refused", () => {
  const model = engine.load(ROW_SUMS);
  survives("tensors", (bytes, plan) =>
    expectAnswer(model.run({ plan, inputs: [{ path: "x", bytes }] })),
  );
});

test("a damaged plan is followed or refused", () => {
  const model = engine.load("w = randn(2, 2)\ny = exp(w @ w)");
  survives("plan", (bytes) => {
    try {
      expectAnswer(model.run({ plan: bytes.toString() }));
    } catch (error) {
      expect(error).toBeInstanceOf(ArgumentError);
    }
  });
});
