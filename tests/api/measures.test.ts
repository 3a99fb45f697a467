import { expect, test } from "vitest";
import { ArgumentError, type CompareOptions, type Tensor } from "../../wasm/api/index.ts";
import { cancelling, given, HALF, model, rows, SCORES } from "../fixtures/damage.ts";
import {
  cosine,
  divergence,
  FEATURES,
  languageModel,
  mean,
  outlierModel,
  scattered,
  softmax,
  sum,
} from "../fixtures/measures.ts";
import { type Nested, node, onnx, tensor } from "../fixtures/onnx.ts";
import { file } from "../fixtures/tensors.ts";
import { accepted, engine, nested } from "./results.ts";

const INT8 = "declared,weights=int8";

function compared(bytes: Uint8Array, options: CompareOptions) {
  const { reference, plans } = accepted(engine.load(bytes).compare(options));
  const [plan = expect.unreachable()] = plans;
  const [output = expect.unreachable()] = plan.outputs;
  const [wanted = expect.unreachable()] = reference.outputs;
  return { plan, output, wanted };
}

const onValues = (bytes: Uint8Array, values: Nested, options: CompareOptions = {}) =>
  compared(bytes, { inputs: given(values), plans: ["bfloat16"], ...options });

function rowsOf({ tensor }: { readonly tensor: Tensor }): number[][] {
  const shape = [
    tensor.shape.slice(0, -1).reduce((all, size) => all * size, 1),
    ...tensor.shape.slice(-1),
  ];
  return nested({ ...engine.cast(tensor, "float64").tensor, shape }) as number[][];
}

function byRow(
  { output, wanted }: ReturnType<typeof compared>,
  measure: (reference: number[], found: number[]) => number,
): number[] {
  const found = rowsOf(output);
  return rowsOf(wanted).map((row, place) => measure(row, found[place] ?? []));
}

const json = (tensors: object) => [file("in.json", JSON.stringify(tensors))];
const LOGITS = scattered(6, 5, 8);

test("the KL divergence is the mean over the rows, after a softmax", () => {
  const seen = onValues(model([6, 5], ["y = Identity x"]), LOGITS);
  const expected = mean(byRow(seen, (p, q) => divergence(softmax(p), softmax(q))));
  expect(expected).toBeGreaterThan(1e-7);
  expect(seen.output).toMatchObject({ kind: "scores", kl: expect.closeTo(expected, 12) });
  expect(seen.output).toMatchObject({ cosine: null, snr: null, perplexity: null });
});

test("logits that the model masks with minus infinity are judged by the rest", () => {
  const initializers = { mask: tensor([0, 0, 0, -Infinity, -Infinity]) };
  const bytes = model([6, 5], ["logits = Add x mask"], { initializers });
  const seen = onValues(bytes, LOGITS, { maxKl: 0.01 });
  const open = (row: number[]) => softmax(row.slice(0, 3));
  expect(seen.output.kl).toBeCloseTo(mean(byRow(seen, (p, q) => divergence(open(p), open(q)))), 12);
  expect(seen.plan.verdict).toBe("within");

  const loss = model([6, 5], ["loss = Add x mask"], { initializers });
  expect(onValues(loss, LOGITS).plan.verdict).toBe("not-finite");
});

test("a limit on the cosine also holds an output that is only guessed to be scores", () => {
  const nodes = ["embedding = Sign x", "up = Add x c", "output = Sub up c"];
  const more = { initializers: { c: tensor(2048) }, outputs: ["embedding", "output"] };
  const { plan } = onValues(model([6, 5], nodes, more), LOGITS, {
    plans: [HALF],
    minCosine: 0.9999,
  });
  expect(plan).toMatchObject({ verdict: "over", damage: { kind: "cosine" } });
});

test("probabilities get no second softmax, and one that rounds to zero does no harm", () => {
  const seen = onValues(model([6, 5], ["y = Softmax x"]), LOGITS);
  const scaled = (row: number[]) => row.map((share) => share / sum(row));
  expect(seen.output.kl).toBeCloseTo(mean(byRow(seen, (p, q) => divergence(p, scaled(q)))), 12);

  const { output } = onValues(model([1, 3], ["y = Softmax x"]), [[0, 0, -40]], { plans: [HALF] });
  expect(rowsOf(output)).toEqual([[0.5, 0.5, 0]]);
  expect(output.kl).toBeCloseTo(0, 12);
});

test("a sigmoid's probabilities each have a divergence of their own, and no softmax", () => {
  const initializers = { c: tensor(24576) };
  const bytes = model([6, 5], ["up = Add x c", "down = Sub up c", "y = Sigmoid down"], {
    initializers,
  });
  const seen = onValues(bytes, scattered(6, 5, 2), { plans: [HALF], maxKl: 0.05 });
  expect(rowsOf(seen.output).flat()).toEqual(Array(30).fill(0.5));
  const fromHalves = (row: number[]) => sum(row.map((p) => divergence([p, 1 - p], [0.5, 0.5])));
  expect(seen.output.kl).toBeCloseTo(mean(byRow(seen, fromHalves)), 12);
  expect(seen.plan.verdict).toBe("over");

  const sure = onValues(model([1, 2], ["y = Sigmoid x"]), [[12, -40]], { plans: [HALF] });
  expect(rowsOf(sure.output)).toEqual([[1, 0]]);
  expect(sure.output.kl).toBeCloseTo(0, 9);
});

test("embeddings have the mean and the least cosine similarity, and are held to the least", () => {
  const bytes = model([6, 5], ["embedding = Identity x"]);
  const seen = onValues(bytes, LOGITS, { plans: ["e4m3"] });
  const cosines = byRow(seen, cosine);
  const least = Math.min(...cosines);
  expect(seen.output).toMatchObject({
    kind: "embeddings",
    cosine: expect.closeTo(mean(cosines), 12),
    leastCosine: expect.closeTo(least, 12),
    topAgreement: null,
    kl: null,
  });
  const heldTo = (minCosine: number) =>
    onValues(bytes, LOGITS, { plans: ["e4m3"], minCosine }).plan;
  expect(heldTo(least - 1e-9).verdict).toBe("within");
  expect(heldTo(least + 1e-9)).toMatchObject({
    verdict: "over",
    damage: { kind: "cosine", index: cosines.indexOf(least) },
  });
});

test("a waveform has a signal-to-noise ratio, and no top class", () => {
  const wave = [Array.from({ length: 2000 }, (_, time) => Math.fround(Math.sin(time / 9)))];
  const seen = onValues(model([1, 2000], ["y = Identity x"]), wave);
  const [expected = 0] = byRow(seen, (signal, found) => {
    const noise = signal.map((value, time) => (value - (found[time] ?? 0)) ** 2);
    return 10 * Math.log10(sum(signal.map((value) => value ** 2)) / sum(noise));
  });
  expect(seen.output).toMatchObject({
    kind: "sound",
    snr: expect.closeTo(expected, 9),
    topAgreement: null,
  });
});

test("a smooth ramp is no sound", () => {
  const ramp = [Array.from({ length: 2000 }, (_, place) => place / 2000)];
  expect(onValues(model([1, 2000], ["y = Tanh x"]), ramp).output.snr).toBeNull();
});

test("a waveform with four axes is no picture", () => {
  const wave = Array.from({ length: 2000 }, (_, time) => Math.sin(time / 9));
  const { output } = onValues(model([1, 1, 1, 2000], ["y = Tanh x"]), [[[wave]]]);
  expect(output.kind).toBe("sound");
});

test.each([
  ["values", [6, 5], ["p = Softmax x", "l = Log p", "y = Neg l"], LOGITS],
  ["values", [6, 5], ["loss = Identity x"], LOGITS],
  ["picture", [1, 3, 16, 16], ["y = Sigmoid x"], [[1, 2, 3].map((c) => scattered(16, 16, c))]],
])("%s are told from scores: %j %j", (kind, shape, nodes, values) => {
  const { output } = onValues(model(shape, nodes), values, { plans: [HALF] });
  expect(output).toMatchObject({ kind, topAgreement: null, kl: null });
});

test("the user's word on what an output is wins, also within one study", () => {
  const study = engine.load(model([6, 5], ["y = Identity x"])).study({ inputs: given(LOGITS) });
  const outputAs = (outputKinds: CompareOptions["outputKinds"]) =>
    accepted(study.compare({ plans: ["bfloat16"], outputKinds })).plans[0]?.outputs[0];
  expect(outputAs({})).toMatchObject({ kind: "scores", topAgreement: 1 });
  expect(outputAs({ y: "sound" })).toMatchObject({ snr: expect.any(Number), topAgreement: null });
  expect(outputAs({ "*": "embeddings" })).toMatchObject({ cosine: expect.any(Number), kl: null });
  expect(() => outputAs({ z: "sound" })).toThrow(/no output called "z"/);
  expect(() => outputAs({ y: "classes" })).toThrow(ArgumentError);
});

test.each<CompareOptions>([{ maxKl: 1 }, { minAgreement: 0 }, { minCosine: -1 }])(
  "%j is a usage error where it fits no output, and lets no NaN pass",
  (limit) => {
    const scalar = engine.load(model([1], ["y = Identity x"]));
    expect(() => scalar.compare(limit)).toThrow(/fits no output/);
    expect(() => scalar.tune({ plan: HALF, ...limit })).toThrow(/fits no output/);

    const bytes = model([1, 2], ["big = Mul x x", "y = Div big big"]);
    expect(onValues(bytes, [[1, 300]], { plans: [HALF], ...limit }).plan).toMatchObject({
      verdict: "not-finite",
      cause: { kind: "overflow", name: "big" },
    });
    const fix = engine.load(bytes).tune({ inputs: given([[1, 300]]), plan: HALF, ...limit });
    expect(fix).toMatchObject({ result: "minimal", keep: ["big", "y"] });
  },
);

test("a limit on scores does not fit what is said to be none, and limits have ranges", () => {
  const loaded = engine.load(model([6, 5], ["y = Identity x"]));
  expect(() => loaded.compare({ maxKl: 1, outputKinds: { y: "sound" } })).toThrow(/fits no output/);
  for (const limit of [{ maxKl: Number.NaN }, { minAgreement: 99 }, { minCosine: -2 }]) {
    expect(() => loaded.compare(limit)).toThrow(ArgumentError);
  }
});

test("the agreement is met at its very limit", () => {
  const verdictAt = (minAgreement: number) =>
    onValues(cancelling([40, 4]), SCORES, { plans: [HALF], minAgreement }).plan.verdict;
  expect([0.25, 0.251].map(verdictAt)).toEqual(["within", "over"]);
});

test.each<[string, CompareOptions]>([
  ["kl", { maxKl: 0.002 }],
  ["agreement", { minAgreement: 1 }],
  ["cosine", { minCosine: 0.995 }],
])("a limit on %s has its cause and its fix", (kind, limit) => {
  const inputs = given(scattered(60, 8));
  const { plan } = compared(outlierModel(), { inputs, plans: [INT8], ...limit });
  const name = "/blocks.1/up/MatMul";
  expect(plan).toMatchObject({
    verdict: "over",
    limit: Infinity,
    damage: { kind },
    cause: { name },
  });
  const fix = accepted(engine.load(outlierModel()).tune({ inputs, plan: INT8, ...limit }));
  expect(fix.keep).toContain(name);
  expect(compared(outlierModel(), { inputs, plans: [fix.plan], ...limit }).plan.verdict).toBe(
    "within",
  );
});

test("the error has a limit beside the others only if it is given one", () => {
  const verdictOf = (limits: CompareOptions) =>
    onValues(outlierModel(), FEATURES, { plans: [INT8], findCauses: false, ...limits }).plan
      .verdict;
  expect([{ maxKl: 10 }, { maxKl: 10, maxError: 0.01 }].map(verdictOf)).toEqual(["within", "over"]);
});

test("a language model's perplexity is that of its own next tokens, and padding is left out", () => {
  const input_ids = [
    [4, 5, 6, 8, 9],
    [9, 7, 4, 0, 0],
  ];
  const attention_mask = input_ids.map((line) => line.map((id) => Number(id !== 0)));
  const padding = attention_mask.map((line) => line.map((mark) => 1 - mark));
  const tensors = { input_ids, attention_mask, "ulpscope.padding": padding };
  const seen = compared(languageModel(), { inputs: json(tensors), plans: ["e4m3"] });
  const ids = input_ids.flat();
  const shares = rowsOf(seen.output).map(softmax);
  const surprises = [0, 1, 2, 3, 5, 6].map(
    (row) => -Math.log(shares[row]?.[ids[row + 1] ?? 0] ?? 0),
  );
  const divergences = byRow(seen, (p, q) => divergence(softmax(p), softmax(q)));
  const last = shares[7] ?? [];
  const expected = {
    perplexity: expect.closeTo(Math.exp(mean(surprises)), 9),
    kl: expect.closeTo(mean(divergences.slice(0, 8)), 12),
    decisions: { count: 8 },
  };
  expect(seen.output).toMatchObject(expected);
  expect(seen.output.nextTokens[1]?.context).toEqual([9, 7, 4]);
  expect(seen.output.nextTokens[1]?.choices[0]).toEqual({
    token: last.indexOf(Math.max(...last)),
    probability: expect.closeTo(Math.max(...last), 12),
  });
  // Labels that are the ids themselves are shifted, as Hugging Face's loss shifts them.
  const labelled = json({ ...tensors, labels: input_ids });
  expect(compared(languageModel(), { inputs: labelled, plans: ["e4m3"] }).output).toMatchObject(
    expected,
  );
});

test("a model that gives its tokens back has no perplexity of its own", () => {
  const table = tensor(rows(4, (id) => [0, 1, 2, 3].map((other) => (other === id ? 5 : 0))));
  const inputs = { ids: { type: 7, shape: [1, 3] } };
  const bytes = onnx({
    inputs,
    initializers: { table },
    nodes: [node("logits = Gather table ids")],
  });
  const { output } = compared(bytes, { inputs: json({ ids: [[1, 2, 3]] }), plans: [HALF] });
  expect(output).toMatchObject({ kind: "scores", perplexity: null, nextTokens: [] });
});

test("a classifier's perplexity is by its labels", () => {
  const labels = [0, 4, 2, -100, 1, 3];
  const inputs = json({ x: LOGITS, labels });
  const { output } = compared(model([6, 5], ["y = Identity x"]), { inputs, plans: ["bfloat16"] });
  const surprises = rowsOf(output).flatMap((row, place) => {
    const share = softmax(row)[labels[place] ?? 0];
    return share === undefined ? [] : -Math.log(share);
  });
  expect(output.perplexity).toBeCloseTo(Math.exp(mean(surprises)), 8);
});

test("a dead feature among many raises no alarm, but a small quantity among few does", () => {
  const withSmallOne = (width: number) =>
    scattered(16, width, 0.03).map((row) => row.with(1, 3e-6 * (row[1] ?? 0)));
  const planOf = (width: number) =>
    onValues(model([1, 16, width], ["hidden = Identity x"]), [withSmallOne(width)], {
      plans: [HALF],
    }).plan;
  expect(planOf(64).verdict).toBe("within");
  expect(planOf(5)).toMatchObject({ verdict: "over", damage: { kind: "channel", index: 1 } });
});

/** `lost` is x with nothing left of it in float16, and `logits` are sound. */
function withLostOutput(texts: string[], outputs: string[]) {
  const initializers = { c: tensor(24576), zero: tensor(0) };
  return model([40, 4], ["up = Add x c", "lost = Sub up c", ...texts], { initializers, outputs });
}

test("an output that no given limit holds keeps the default one", () => {
  const bytes = withLostOutput(["boxes = Relu lost", "logits = Relu x"], ["logits", "boxes"]);
  expect(onValues(bytes, SCORES, { plans: [HALF], maxKl: 0.01 }).plan).toMatchObject({
    verdict: "over",
    damage: { kind: "output", output: 1, error: 1, limit: 0.01 },
    cause: { name: "up" },
  });
  const fix = engine.load(bytes).tune({ inputs: given(SCORES), plan: HALF, maxKl: 0.01 });
  expect(fix).toMatchObject({ result: "minimal", keep: ["up", "lost"] });
});

test.each([
  ["a cache", "present.0.key", ["present.0.key = Relu lost", "logits = Relu x"]],
  [
    "what the logits are computed from",
    "hidden",
    ["hidden = Identity lost", "faint = Mul lost zero", "logits = Add x faint"],
  ],
])("a limit on the logits covers %s", (_, name, texts) => {
  const bytes = withLostOutput(texts, ["logits", name]);
  const { plan } = onValues(bytes, SCORES, { plans: [HALF], maxKl: 0.01 });
  expect(plan).toMatchObject({ verdict: "within", relativeError: 1 });
});

test("a search for formats spares the head whose output no given limit holds", () => {
  // Two bits hold the first weight exactly.
  const initializers = {
    exact: tensor(rows(32, (i) => [0, 1, 2, 3].map((k) => Number(i % 4 === k)))),
    rough: tensor(scattered(32, 4)),
  };
  const bytes = model([6, 32], ["logits = MatMul x exact", "boxes = MatMul x rough"], {
    initializers,
    outputs: ["logits", "boxes"],
  });
  const request = { inputs: given(scattered(6, 32)), minAgreement: 0.9 };
  const { plan } = accepted(
    engine.load(bytes).tuneWeights({ ...request, formats: ["int2", "float16"] }),
  );
  const [found] = accepted(engine.load(bytes).compare({ ...request, plans: [plan ?? ""] })).plans;
  expect(found?.outputs[1]?.relativeError).toBeLessThan(0.01);
  expect(plan).toContain("int2");
});
