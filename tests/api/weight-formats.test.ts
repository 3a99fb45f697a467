// A format for each weight. Sizes are worked out by hand, and the best choice by trying them all.
import * as ort from "onnxruntime-web";
import { describe, expect, test } from "vitest";
import { ArgumentError, type WeightTuneOptions } from "../../wasm/api/index.ts";
import { bestPoint, describeTuning, parseSize } from "../../workspace/wording/weight-formats.ts";
import { given } from "../fixtures/damage.ts";
import { contentsOf } from "../fixtures/exported.ts";
import { scattered } from "../fixtures/measures.ts";
import { ids } from "../fixtures/media.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import {
  BRANCHES,
  BYTES,
  branchingModel,
  SAMPLES,
  TABLE,
  tiedModel,
} from "../fixtures/weight-formats.ts";
import { accepted, engine, numbersOf } from "./results.ts";

const FORMATS = ["int4", "int8", "float16"] as const;
const FEW = SAMPLES.slice(0, 6);

function tuned(options: Partial<WeightTuneOptions>, bytes = branchingModel()) {
  const request = { inputs: given(FEW), formats: FORMATS, ...options };
  return accepted(engine.load(bytes).tuneWeights(request));
}

function judged(plan: string | null, options: object, bytes = branchingModel()) {
  const request = { inputs: given(FEW), plans: [plan ?? ""], findCauses: false, ...options };
  return accepted(engine.load(bytes).compare(request)).plans[0] ?? expect.unreachable();
}

function everyChoice(maxError: number) {
  const choices = BRANCHES.reduce<(typeof FORMATS)[number][][]>(
    (all) => all.flatMap((some) => FORMATS.map((format) => [...some, format])),
    [[]],
  );
  const plans = choices.map((formats) => {
    const nodes = formats.map((it, at) => ({ name: BRANCHES[at], plan: `declared,weights=${it}` }));
    return JSON.stringify({ format: "ulpscope.plan.v1", plan: "declared", nodes });
  });
  const quick = { findCauses: false, measureNodes: false };
  const model = engine.load(branchingModel());
  return accepted(model.compare({ inputs: given(FEW), plans, maxError, ...quick })).plans.map(
    (verdict, place) => ({
      ...verdict,
      bytes: (choices[place] ?? []).reduce((sum, format) => sum + BYTES[format], 0),
    }),
  );
}

describe("the search", () => {
  test.each([0.002, 0.01, 0.03, 0.2])("finds the smallest choice within %d", (maxError) => {
    const passing = everyChoice(maxError).filter(({ withinLimit }) => withinLimit);
    const tuning = tuned({ maxError });
    expect(tuning.result).toBe("complete");
    expect(tuning.weightBytes).toBe(Math.min(...passing.map(({ bytes }) => bytes)));
    expect(tuning.weightBytesBefore).toBe(4 * 64 * 32 * 4);
    expect(judged(tuning.plan, { maxError }).withinLimit).toBe(true);
    expect(tuning.trials).toBeLessThan(20);
  });

  test.each([5120, 6100, 9000])("finds the most exact choice within %d bytes", (maxBytes) => {
    const fitting = everyChoice(1).filter(({ bytes }) => bytes <= maxBytes);
    const tuning = tuned({ maxBytes, outputKinds: { y: "values" } });
    expect(tuning.weightBytes).toBeLessThanOrEqual(maxBytes);
    expect(bestPoint(tuning)?.amount).toBe(Math.min(...fitting.map((it) => it.relativeError)));
  });

  test("within a size, does not give one output away for the scores in another", () => {
    const weights = (scale: number) => tensor(scattered(64, 32, scale));
    const detector = onnx({
      inputs: { x: ["batch", 64] },
      initializers: { classes: weights(1), places: weights(3) },
      nodes: [node("scores = MatMul x classes"), node("boxes = MatMul x places")],
      outputs: ["scores", "boxes"],
    });
    const outputKinds = { scores: "scores", boxes: "values" } as const;
    const tuning = tuned({ maxBytes: BYTES.float16 + BYTES.int4, outputKinds }, detector);
    expect(tuning).toMatchObject({ measure: "output", weightBytes: 2 * BYTES.int8 });
  });

  test.each([{ maxKl: 1e-3 }, { minCosine: 0.9995 }, { minAgreement: 1, maxError: 0.03 }])(
    "goes by %j",
    (limits) => {
      const tuning = tuned(limits);
      expect(judged(tuning.plan, limits).withinLimit).toBe(true);
      expect(tuning.weightBytes).toBeLessThan(4 * BYTES.int8);
      expect(tuning.weightBytes).toBeGreaterThan(4 * BYTES.int4);
    },
  );

  test("says what to do where nothing will do", () => {
    const tight = tuned({ maxError: 1e-6 });
    expect(tight).toMatchObject({ result: "impossible", plan: null, weightBytes: null });
    expect(describeTuning(tight).join()).toContain("Add a wider one");
    expect(tuned({ maxError: 1e-6, formats: ["int4", "float32"] }).result).toBe("complete");
    expect(tuned({ maxBytes: 5119 })).toMatchObject({ result: "impossible", trials: 0 });
  });

  test("ends with the best so far", () => {
    const options = { maxError: 0.01, onProgress: ({ trials = 0 }) => trials < 4 };
    expect(tuned(options)).toMatchObject({ result: "sufficient", weightBytes: 4 * BYTES.int8 });
    expect(tuned({ maxError: 0.01, budget: 1 })).toMatchObject({ result: "unfinished", trials: 1 });
  });

  test("leaves a kept node's weight alone, and keeps the plan's other settings", () => {
    const tuning = tuned({ maxError: 0.03, plan: "bfloat16,compute=float32", keep: ["loud"] });
    expect(tuning.weights.flatMap(({ nodes }) => nodes)).toEqual(["quiet", "faint", "middling"]);
    expect(tuning.plan).toContain("bfloat16,compute=float32,weights=int4");
    expect(judged(tuning.plan, { maxError: 0.03 }).withinLimit).toBe(true);
  });

  test("tells the headroom of the tightest narrow node", () => {
    const { headroom, plan } = tuned({ maxError: 0.03, plan: "float16,compute=float32" });
    const run = accepted(
      engine.load(branchingModel()).run({ inputs: given(FEW), plan: plan ?? "" }),
    );
    const largest = Math.max(
      ...run.outputs.flatMap((y) => numbersOf(engine.cast(y, "float64").tensor)).map(Math.abs),
    );
    expect(headroom?.format).toBe("float16");
    expect(headroom?.largest).toBeGreaterThanOrEqual(largest);
    expect(headroom?.bits).toBeCloseTo(Math.log2(65504 / (headroom?.largest ?? 0)));
    expect(tuned({ maxError: 0.03 }).headroom).toBeNull();
  });

  test.each([
    [{ formats: [] }, "from 1 to 16 formats"],
    [{ formats: ["int4", "in8"] }, "int8"],
    [{ formats: ["int4,round=up"] }, "more than a format"],
    [{ maxBytes: 9000, maxKl: 1 }, "either a size or a limit"],
    [{ keep: BRANCHES }, "no format to choose"],
  ])("refuses %j", (options, words) => {
    expect(() => tuned(options)).toThrow(ArgumentError);
    expect(() => tuned(options)).toThrow(words);
  });
});

describe.each(["batch", 1])("with a batch of %s, the samples held back", (batch) => {
  const model = branchingModel(batch);

  test("are every fourth, and are measured apart", () => {
    const tuning = tuned({ inputs: given(SAMPLES), maxKl: 1e-3 }, model);
    expect(tuning).toMatchObject({ searchedSamples: 12, heldBackSamples: 4 });
    const klOn = (isHeld: boolean) => {
      const inputs = given(SAMPLES.filter((_, place) => (place % 4 === 3) === isHeld));
      return judged(tuning.plan, { inputs, maxKl: 1 }, model).outputs[0]?.kl ?? 0;
    };
    expect(bestPoint(tuning)?.amount).toBeCloseTo(klOn(false), 12);
    expect(bestPoint(tuning)?.heldBack?.amount).toBeCloseTo(klOn(true), 12);
  });

  test("overrule an answer that misses the limit on them", () => {
    const harder = SAMPLES.map((row, place) => row.map((x) => (place % 4 === 3 ? 3 * x : x)));
    const options = { inputs: given(harder), maxKl: 1e-4 };
    const tuning = tuned(options, model);
    expect(describeTuning(tuning).join()).toContain("missed it on those");
    expect(bestPoint(tuning)?.heldBack?.amount).toBeLessThan(1e-4);
    expect(judged(tuning.plan, options, model).withinLimit).toBe(true);
  });
});

describe("a table of embeddings", () => {
  const IDS = BigInt64Array.of(3n, 0n, 5n);
  const inputs = [
    {
      dtype: { kind: "integer", signed: true, width: 64 } as const,
      shape: [1, 3],
      data: new Uint8Array(IDS.buffer),
    },
  ];
  const outputOf = (bytes: Uint8Array, plan?: string) =>
    numbersOf(accepted(engine.load(bytes).run({ inputs, plan })).outputs[0]).map(Math.fround);

  test("is quantised by rows, and only on request", () => {
    const lookup = onnx({
      inputs: { input_ids: ids("batch", "length") },
      initializers: { table: tensor(TABLE) },
      nodes: [node("embedded = Gather table input_ids")],
    });
    const picked = Array.from(IDS, (id) => TABLE[Number(id)] ?? []);
    const rounded = picked.flatMap((row) => {
      const scale = Math.fround(Math.max(...row.map(Math.abs)) / 127);
      return row.map((value) => Math.fround(Math.round(value / scale) * scale) + 0);
    });
    expect(outputOf(lookup, "declared,weights=int8")).toEqual(picked.flat());
    expect(outputOf(lookup, "declared,weights=int8,tables").map((it) => it + 0)).toEqual(rounded);
    expect(() => engine.parsePlan("declared,tables")).toThrow("tables needs weights=");
  });

  test.each([
    ["int8", 64 + 4],
    ["int4", 32 + 2 * 4],
    ["int4,scale=group:48,zero_point", 32 + 2 * 4.5],
    ["float16", 128],
  ])("and the layer tied to it are one weight in %s", async (format, bytesInRow) => {
    const model = engine.load(tiedModel());
    const tuning = accepted(model.tuneWeights({ inputs, formats: [format], maxError: 1 }));
    expect(tuning.weights).toMatchObject([{ name: "table", nodes: ["embed", "head"] }]);
    expect(tuning.weightBytes).toBe(TABLE.length * bytesInRow);

    const plan = tuning.plan ?? "";
    const file = accepted(model.exportOnnx({ plan })).files[0]?.bytes as Uint8Array;
    const stored = Object.keys(contentsOf(file).initializers);
    expect(stored.filter((name) => !/scale|zero_point/.test(name))).toHaveLength(1);
    const session = await ort.InferenceSession.create(file);
    const { logits } = await session.run({ input_ids: new ort.Tensor("int64", IDS, [1, 3]) });
    await session.release();
    const expected = outputOf(tiedModel(), plan).map((value) => expect.closeTo(value, 4));
    expect(Array.from(logits?.data as Float32Array)).toEqual(expected);
  });
});

test.each([
  ["declared,weights=int4", BYTES.int4],
  ["declared,weights=nf4", 1024 + 32 * 4],
  ["declared,weights=mxfp4", 1024 + 64],
  ["declared,weights=nvfp4", 1024 + 128 + 4],
  ["declared,weights=e4m3,scale=tile:16", 2048 + 8 * 4],
  ["declared,weights=int8,scale=tensor,zero_point", 2048 + 4 + 1],
])("a fix counts the weights of %s with their scales", (plan, bytes) => {
  const fix = engine.load(branchingModel()).tune({ inputs: given(FEW), plan, maxError: 1 });
  expect(accepted(fix).weightBytes).toBe(4 * bytes);
});

test("a size is read as people write it", () => {
  const sizes = ["60MB", "1.5 GiB", "250000", "64k", " .5mb "];
  expect(sizes.map(parseSize)).toEqual([6e7, 1.5 * 2 ** 30, 250000, 64000, 5e5]);
  expect(["", "MB", "1,5MB", "-1", "60%"].map(parseSize)).toEqual(Array(5).fill(null));
});
