import { expect, test } from "vitest";
import { ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import {
  artifact,
  F32,
  main,
  nestedBranches,
  nestedCalls,
  PAST_LIMITS,
  PAST_THE_NODE_LIMIT,
  times,
} from "../fixtures/extremes.ts";
import { externalTensor, node, onnx } from "../fixtures/onnx.ts";
import { file, npy, zip } from "../fixtures/tensors.ts";
import { watchedEngine } from "./heap.ts";
import { accepted, engine, firstError, nested, numbersOf } from "./results.ts";

/** What the refusal of a run says first, and the module's peak memory. */
async function refusalOf(content: string | Uint8Array) {
  const { engine: fresh, mebibytes } = await watchedEngine();
  const said = firstError(fresh.load(content).run())?.message;
  const [sums] = accepted(fresh.load(ROW_SUMS).run()).outputs;
  expect(sums && fresh.words(sums)).toEqual(ROW_SUM_WORDS.declared);
  return { said, mebibytes: mebibytes() };
}

test.each(PAST_LIMITS)("the limit on %s is named, before room is made", async (_, says, make) => {
  const { said, mebibytes } = await refusalOf(make());
  expect(said).toMatch(says);
  expect(mebibytes).toBeLessThan(100);
});

test.each(PAST_THE_NODE_LIMIT)("the limit on %s is named", async (_, says, make) => {
  const { said, mebibytes } = await refusalOf(make());
  expect(said).toMatch(says);
  expect(mebibytes).toBeLessThan(300);
});

test.each([
  ["calls", nestedCalls(98), -2],
  ["branches", nestedBranches(99), 2],
])("%s at the limit of nesting run", (_, module, expected) => {
  const inputs = [file("x.npy", npy(2))];
  expect(nested(accepted(engine.load(module).run({ inputs })).outputs[0])).toBe(expected);
});

test("a running total is not taken for the square of its length", () => {
  expect(engine.load("x = cumsum(ones(2 ** 20))").status).toBe("runnable");
});

test("a plan is checked against a constant of equal elements without going through them", () => {
  const splat = (extent: number) => {
    const type = `tensor<${extent}xf32>`;
    const text = `func.func @main() -> ${type} {
      %0 = stablehlo.constant dense<1.0e6> : ${type}
      return %0 : ${type}
    }`;
    return engine.load(text).checkPlan({ plan: "float16" });
  };
  expect(accepted(splat(1234)).diagnostics[0]?.message).toMatch(/1,234 of 1,234 values pass/);
  expect(firstError(splat(2 ** 50))?.code).toBe("limit-exceeded");
});

test("the limit on work holds for a loop whose length is a made-up input", () => {
  const [count, matrix] = ["tensor<i32>", "tensor<2048x2048xf32>"];
  const model = engine.load(`func.func @main(%n: ${count}) -> ${matrix} {
    %zero = stablehlo.constant dense<0> : ${count}
    %one = stablehlo.constant dense<1> : ${count}
    %x = stablehlo.constant dense<0.5> : ${matrix}
    %r:2 = stablehlo.while(%i = %zero, %y = %x) : ${count}, ${matrix}
    cond {
      %goes_on = stablehlo.compare LT, %i, %n : (${count}, ${count}) -> tensor<i1>
      stablehlo.return %goes_on : tensor<i1>
    } do {
      %next = stablehlo.add %i, %one : ${count}
      %square = stablehlo.dot %y, %y : (${matrix}, ${matrix}) -> ${matrix}
      stablehlo.return %next, %square : ${count}, ${matrix}
    }
    return %r#1 : ${matrix}
  }`);
  expect(firstError(model.compare({ generate: ["n=ones:1000"] }))?.message).toMatch(/2\^42/);
});

test("tuning does not start a run that its plan takes past the limit on work", () => {
  const model = engine.load("y = (ones(1640, 1640) @ ones(1640, 1640))[0, 0]");
  expect(accepted(model.tune({ plan: "float256", maxError: 0.1 })).result).toBe("impossible");
});

test("nor does any other task, by its plan or by its reference", () => {
  const model = engine.load("y = (ones(1640, 1640) @ ones(1640, 1640))[0, 0]");
  const plan = "float256";
  const outcomes = [
    model.nodeValue("y", { plan }),
    model.explain("y", 0, { plan }),
    model.extract({ plan, nodes: ["y"] }),
    model.compare({ reference: plan }),
  ];
  for (const outcome of outcomes) {
    expect(firstError(outcome)?.message).toMatch(/2\^42/);
  }
});

test("a tensor that is too large only in the reference's format is said to be so", () => {
  const model = engine.load("x = arange(12000)\ny = x[:, None] * x");
  for (const outcome of [model.compare(), model.extract({ plan: "float16", nodes: ["y"] })]) {
    expect(firstError(outcome)).toMatchObject({
      message: expect.stringMatching(/^in the reference run, .*float64\[12000, 12000\].*1 GiB/),
      fix: expect.stringContaining("smaller"),
    });
  }
});

test("autocast follows a long chain of rearrangements once, and not from each link", () => {
  const model = engine.load("x = array([1, 2])\nfor i in range(10000):\n  x = x.T.T.T.T.T.T");
  expect(nested(accepted(model.run({ plan: "autocast-float16" })).outputs[0])).toEqual([1, 2]);
});

test("a long literal beside a variable is not read again at each level around them", () => {
  const pair = `[bf16([${"1,".repeat(50_000)}]), v]`;
  const model = engine.load(
    `v = ones(50000)\nsum(${"array(".repeat(150)}${pair}${")".repeat(150)})`,
  );
  expect(nested(accepted(model.run()).outputs[0])).toBe(100_000);
});

test("a file past 1 GiB that must be read whole is refused unread", async () => {
  const { engine: fresh, mebibytes } = await watchedEngine();
  const beginningWith = (head: Buffer) => ({
    length: 2 ** 30 + 1,
    read: (target: Uint8Array, offset: number) => target.fill(32).set(head.subarray(offset)),
  });
  const refusal = { code: "limit-exceeded", message: expect.stringMatching(/limit of 1 GiB/) };
  expect(fresh.load(beginningWith(Buffer.from(ROW_SUMS))).diagnostics).toMatchObject([refusal]);
  const inputs = [{ path: "x.npy", bytes: beginningWith(npy(1)) }];
  expect(firstError(fresh.load(ROW_SUMS).run({ inputs }))).toMatchObject(refusal);
  expect(mebibytes()).toBeLessThan(100);
});

test.each([
  ["an artifact", artifact(times(5000, () => ({ kind: "rellu", shape: [] })))],
  ["a module", main(times(5000, (i) => `%${i} = stablehlo.abs %z : ${F32}`).join("\n"))],
  ["an ONNX model", onnx({ nodes: times(5000, (i) => node(`y${i} = Abs z`)) })],
  ["a formula", times(5000, (i) => `y${i} = z`).join("\n")],
  [
    "a skeleton",
    JSON.stringify({
      format: "ulpscope.tokens.v1",
      inputs: [],
      tokens: times(5000, () => ({ kind: "relu", arity: 0, dtype: "float32", shape: [] })),
    }),
  ],
])("of the errors of %s, 100 are listed and a note says that there are more", (_, content) => {
  const { diagnostics } = engine.load(content);
  expect(diagnostics.map(({ severity }) => severity)).toEqual([
    ...times(100, () => "error"),
    "note",
  ]);
});

test("a label or a blob that thousands of operations name is not held for each", async () => {
  const constants = times(
    2000,
    (i) => `%${i} = stablehlo.constant dense_resource<w> : tensor<65536xf32> loc(#long)`,
  );
  const { engine: fresh, mebibytes } = await watchedEngine();
  const model = fresh.load(`func.func @main() -> tensor<65536xf32> {
      ${constants.join("\n")}
      return %1999 : tensor<65536xf32>
    }
    #long = loc("${"name".repeat(65_536)}")
    {-# dialect_resources: { builtin: { w: "0x04000000${"0000803F".repeat(65_536)}" } } #-}`);
  expect(model.nodes[1]?.label).toBe("name".repeat(256));
  expect(numbersOf(accepted(model.run()).outputs[0]).at(-1)).toBe(1);
  expect(mebibytes()).toBeLessThan(100);
});

test("ONNX weights may share their external data, but not without end", () => {
  const sharing = (count: number) => {
    const names = times(count, (i) => `w${i}`);
    const stored = names.map((name) => [name, externalTensor([4], { location: "w.bin" })]);
    const nodes = [node(`y = Concat ${names.join(" ")}`, { attributes: { axis: 0 } })];
    const model = onnx({ initializers: Object.fromEntries(stored), nodes });
    return engine.load(model, [file("w.bin", new Uint8Array(16))]).diagnostics;
  };
  expect(sharing(4)).toEqual([]);
  expect(sharing(5)).toMatchObject([{ code: "limit-exceeded", node: "w4" }]);
});

test.each([
  ["a false size", zip({ "x.npy": npy(1) }, 2 ** 30), /size is wrong/],
  ["a size past the limit", zip({ "x.npy": npy(1) }, 2 ** 30 + 1), /1 GiB/],
  ["65 axes", `${"[".repeat(65)}1${"]".repeat(65)}`, /64 axes/],
])("a file of tensors with %s is refused before room is made", async (_, content, says) => {
  const { engine: fresh, mebibytes } = await watchedEngine();
  expect(firstError(fresh.readTensors(content))?.message).toMatch(says);
  expect(mebibytes()).toBeLessThan(100);
});
