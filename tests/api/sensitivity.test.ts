import { expect, test } from "vitest";
import { ArgumentError, type SensitivityOptions } from "../../wasm/api/index.ts";
import { given, HALF, model, quantised } from "../fixtures/damage.ts";
import { FEATURES, LAYERS, languageModel, outlierModel } from "../fixtures/measures.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine } from "./results.ts";

const INT8 = "declared,weights=int8";
const inputs = given(FEATURES);

const ranked = (options: SensitivityOptions, bytes: Uint8Array = outlierModel()) =>
  accepted(engine.load(bytes).sensitivity({ inputs, plan: INT8, ...options }));

test("each layer's figure is that of a whole run in which all the others are kept", () => {
  const { layers, measure, whole, floor } = ranked({});
  const klKeeping = (keep: string[]) =>
    accepted(engine.load(outlierModel()).compare({ inputs, plans: [INT8], keep })).plans[0]
      ?.outputs[0]?.kl;
  const products = LAYERS.map((path) => `${path}/MatMul`);
  expect(measure).toBe("kl");
  expect(layers.map(({ position }) => position).toSorted()).toEqual([0, 1, 2, 3]);
  expect(layers[0]).toMatchObject({ mainNode: products[2], block: "blocks.1", weightCount: 64 });
  for (const { mainNode, value } of layers) {
    expect(value).toBe(klKeeping(products.filter((name) => name !== mainNode)));
  }
  expect(layers.map(({ harm }) => harm)).toEqual(
    layers.map(({ harm }) => harm).sort((a, b) => b - a),
  );
  expect([whole.value, floor.value]).toEqual([klKeeping([]), klKeeping(products)]);
});

test.each(["error", "snr", "cosine", "agreement"] as const)("layers are ranked by %s", (by) => {
  expect(ranked({ by })).toMatchObject({ measure: by, layers: { 0: { position: 2 } } });
});

test("a layer has the nodes of its module that the plan lowers, and a depth joins modules", () => {
  const nodesOf = (options: SensitivityOptions) =>
    ranked(options)
      .layers.toSorted((a, b) => a.position - b.position)
      .map(({ nodes }) => nodes.length);
  expect(nodesOf({})).toEqual([1, 1, 1, 1]);
  expect(nodesOf({ plan: HALF })).toEqual([2, 2, 2, 1]);
  expect(nodesOf({ plan: HALF, depth: 2 })).toEqual([4, 3]);
  expect(nodesOf({ keep: [`${LAYERS[0]}/MatMul`] })).toEqual([1, 1, 1]);
});

test("a layer that breaks the run comes first", () => {
  const bytes = model([1, 2], ["small = Tanh x", "big = Mul x x", "y = Add small big"]);
  const options = { inputs: given([[0.1, 300]]), plan: HALF, by: "error" } as const;
  const harms = ranked(options, bytes).layers.map(({ name, harm }) => [name, harm === Infinity]);
  expect(harms).toEqual([
    ["big", true],
    ["y", true],
    ["small", false],
  ]);
});

test("a file's own quantiser is a layer", () => {
  const options = { inputs: given([0.1, 0.26, 0.4, 0.9]), plan: "declared", by: "error" } as const;
  const { layers, floor, whole } = ranked(options, quantised(0.25, 0));
  expect(layers).toMatchObject([{ mainNode: "q", value: expect.closeTo(whole.value ?? 0, 6) }]);
  expect(floor.value).toBeLessThan(1e-6);
});

test("the perplexity needs labels or text", () => {
  expect(() => ranked({ by: "perplexity" })).toThrow(ArgumentError);
  const text = { input_ids: [[4, 5, 6, 8]], attention_mask: [[1, 1, 1, 1]] };
  const options = { inputs: [file("in.json", JSON.stringify(text))], by: "perplexity" } as const;
  const { layers, referenceValue } = ranked(options, languageModel());
  const [{ value, harm } = expect.unreachable()] = layers;
  expect(harm).toBeCloseTo((value ?? 0) / (referenceValue ?? 0) - 1, 12);
});

test("the listener hears of each layer, and may end the ranking", () => {
  const heard: number[] = [];
  const onProgress: SensitivityOptions["onProgress"] = ({ layers }) =>
    heard.push(layers.length) < 3;
  expect(ranked({ onProgress })).toMatchObject({ layerCount: 4, layers: { length: 2 } });
  expect(heard).toEqual([0, 1, 2]);
});
