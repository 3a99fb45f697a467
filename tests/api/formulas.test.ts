import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { inRoot } from "../../tools/support/paths.js";
import { ArgumentError, type RunOptions } from "../../wasm/api/index.ts";
import { accepted, engine, firstError, nested, numbersOf } from "./results.ts";

function resultOf(formula: string, options: RunOptions = {}) {
  return accepted(engine.load(formula).run(options)).outputs[0] ?? expect.unreachable();
}

const exactly = (formula: string, plan: string) =>
  engine.decimals(resultOf(formula, { plan }), { exact: true });

// The answers are NumPy's.
test.each([
  ["-2 ** 2 + 2 ** -1 + 2 ** 3 ** 2", 508.5],
  ["1_000 - 10 - 1 * 4 / 2 / 2", 989],
  ["x = [-7, 7, 6] % [3, -3, 3]", [2, -2, 0]],
  ["x = 1 / ([4, -4, 4, -4] % [2, 2, -2, -2])", [Infinity, Infinity, -Infinity, -Infinity]],
  ["x = [-7, 7] // 2", [-4, 3]],
  [
    "x = arange(2)[:, None] * [1, 2] + 1\nx.T",
    [
      [1, 2],
      [1, 3],
    ],
  ],
  ["x = [[1, 2], [3, 4]] @ [1, -1]", [-1, -1]],
  ["x = arange(5)\nwhere((x > 0) & ~(x == 2) | (x < -1), x, -1)", [-1, 1, -1, 3, 4]],
  ["x = arange(24).reshape(2, 3, 4)\nsum(x, axis=(2, 0))", [60, 92, 124]],
  ["x = arange(24).reshape(2, 3, 4)\nx.mean(axis=(0, -1))", [7.5, 11.5, 15.5]],
  [
    "x = [[1, 5], [7, 2]]\nstack([argmax(x, 1), min(x, 0)], axis=1)",
    [
      [1, 1],
      [0, 2],
    ],
  ],
  ["cumsum(repeat([1, 2], 2))", [1, 2, 4, 6]],
  ["clip(linspace(0, 1, 5), 0.25, 0.5)", [0.25, 0.25, 0.5, 0.5, 0.5]],
  [
    "x = eye(2)\nx[:, 1] += 2\nx * len(x) + zeros(x.shape)",
    [
      [2, 4],
      [0, 6],
    ],
  ],
  ["log2(2 ** arange(-120, 120, 40))", [-120, -80, -40, 0, 40, 80]],
  ["import numpy as np\nx = np.array([257, 259])\nx.astype(np.bfloat16)", [256, 260]],
  [
    "s = []\nfor i in range(3, 0, -1):\n for j in range(i):\n  s.append(10 * i + j)",
    [30, 31, 32, 20, 21, 10],
  ],
])("%j", (formula, expected) => {
  expect(nested(resultOf(formula))).toEqual(expected);
});

test("every listed function of tensors can be called as its signature says", () => {
  const plain = engine
    .formulaNames()
    .filter(({ signature }) => /\(x(, y)?[,)]/.test(signature ?? ""));
  const needsMore = /^(shape|tile|repeat|astype|clip|logical_\w+)$/;
  const names = plain.filter(({ name }) => !needsMore.test(name));
  expect(names.length).toBeGreaterThan(100);
  for (const { name, signature } of names) {
    const rest = signature?.includes("(x, y") ? ", x" : name === "reshape" ? ", 2" : "";
    expect(engine.load(`x = [1, 2]\n${name}(x${rest})`).run(), name).toMatchObject({ ok: true });
  }
});

test("the manual names every function", () => {
  const manual = fs.readFileSync(inRoot("docs/reference/formulas.md"), "utf8");
  for (const { name } of engine.formulaNames().filter(({ kind }) => kind === "function")) {
    expect(manual).toMatch(new RegExp(`[\`.]${name}\\b| ${name}\\(`));
  }
});

describe("a literal is rounded once", () => {
  test("in float64 and float128", () => {
    expect(engine.decimals(resultOf("0.1 + 0.2", { plan: "float64" }))).toEqual([`${0.1 + 0.2}`]);
    const word = (formula: string) => engine.words(resultOf(formula, { plan: "float128" }));
    expect(word("x = 0.1")).toEqual(["0x3ffb999999999999999999999999999a"]);
    expect(word("x = pi")).toEqual(["0x4000921fb54442d18469898cc51701b8"]);
    expect(engine.decimals(resultOf("x = 1e-4000", { plan: "float128" }))).toEqual(["1e-4000"]);
  });

  test("however near it lies to a tie, unless it is cast first", () => {
    const aboveTie = `1.00390625${"0".repeat(300)}1`;
    expect(exactly(`x = ${aboveTie}`, "bfloat16")).toEqual(["1.0078125"]);
    expect(exactly(`x = float32(${aboveTie})`, "bfloat16")).toEqual(["1"]);
  });

  test("in the plan's direction", () => {
    const word = (plan: string) => engine.words(resultOf("x = 0.1", { plan }));
    expect(word("float32,round=zero")).toEqual(["0x3dcccccc"]);
    expect(word("bfloat16,round=zero")).toEqual(["0x3dcc"]);
  });
});

describe.each(["declared", "float64", "float16", "bf16,compute=f32", "fp8", "autocast-bfloat16"])(
  "under %s",
  (plan) => {
    const formula = "x = [1.1, 500]\ne4m3(x, saturate=True) + e5m2(x)";
    test("casts stay, also in a saved artifact", () => {
      const { text } = accepted(engine.load(formula).convert({ to: "artifact" }));
      expect(exactly(formula, plan)).toEqual(["2.125", "960"]);
      expect(exactly(text, plan)).toEqual(["2.125", "960"]);
    });
  },
);

test("StableHLO written from a formula gives the same bits", () => {
  const formula = "x = [1.1, 500]\nx[0] += 1\nmean(e4m3(x, saturate=True)[::-1] % 3)";
  const { text } = accepted(engine.load(formula).convert({ to: "stablehlo" }));
  expect(resultOf(text)).toEqual(resultOf(formula));
});

test("compute= rounds after each operation and each iteration, but not inside one", () => {
  const plan = "bfloat16,compute=float32";
  expect(exactly("x = 256 + 1 + 1", plan)).toEqual(["256"]);
  expect(exactly("x = 256\nfor i in range(8):\n  x += 1", plan)).toEqual(["256"]);
  expect(exactly("for i in range(2):\n  x = sum([256, 1, 1])", plan)).toEqual(["258"]);
});

test("nodes are named after variables, and outputs as they are marked", () => {
  const model = engine.load("n = 2\nx = ones(n)\nx = exp(x) + x\noutput(x, twice=2 * x)");
  expect(model.nodes.map(({ name, kind, parents }) => [name, kind, ...parents])).toEqual([
    ["x", "ones"],
    ["x.1", "exp", "x"],
    ["x#2", "add", "x.1", "x"],
    ["twice.1", "constant"],
    ["twice", "multiply", "twice.1", "x#2"],
  ]);
  expect(model).toMatchObject({ outputs: ["x#2", "twice"], outputNames: ["x", "twice"] });
});

describe("parameters", () => {
  const model = engine.load(
    "n = param(4, 1, 8192, step=1)\nu = param(1, 0.1, 2, log=True)\nsum(full(n, u))",
  );

  test("are listed", () => {
    expect(model.parameters).toEqual([
      { name: "n", value: 4, min: 1, max: 8192, step: 1, scale: "linear" },
      { name: "u", value: 1, min: 0.1, max: 2, step: null, scale: "log" },
    ]);
  });

  test("hold for one run", () => {
    const total = (parameters: RunOptions["parameters"]) =>
      nested(accepted(model.run({ parameters, plan: "float64" })).outputs[0]);
    expect([total({ n: 3, u: "0.1" }), total({}), total({ n: 9000 })]).toEqual([
      0.1 + 0.1 + 0.1,
      4,
      9000,
    ]);
  });

  test("refuse what does not fit", () => {
    expect(() => model.run({ parameters: { m: 1 } })).toThrow(ArgumentError);
    expect(() => model.run({ parameters: { n: Number.NaN } })).toThrow(/finite decimal/);
    expect(model.run({ parameters: { n: 2.5 } })).toMatchObject({
      diagnostics: [{ line: 3, column: 10 }],
    });
  });
});

test("random tensors repeat, differ by call and by seed, and have their moments", () => {
  const formula = `
x = randn(20000, seed=1)
u = rand(20000)
[mean(x), mean(x * x), mean(u), mean(u * u), mean(x * randn(20000, seed=2)), mean(u * rand(20000))]`;
  const found = resultOf(formula, { plan: "float64" });
  [0, 1, 1 / 2, 1 / 3, 0, 1 / 4].forEach((moment, index) => {
    expect(Math.abs((numbersOf(found)[index] ?? 9) - moment)).toBeLessThan(0.03);
  });
  expect(resultOf(formula, { plan: "float64" })).toEqual(found);
});

test("the example's descent stalls in bfloat16, and the comparison names its update", () => {
  const example = fs.readFileSync(inRoot("examples/gradient-descent.ulp"), "utf8");
  expect(nested(resultOf(example))).toBeCloseTo(3 - 2 * 0.99 ** 600, 4);
  // From 2 on, bfloat16 steps by 1/64, and 0.01 * (3 - w) is below half of that from 2.22 on.
  expect(Number(exactly(example, "bfloat16")[0])).toBeCloseTo(2.22, 1);
  const { plans } = accepted(engine.load(example).compare({ plans: ["bfloat16"] }));
  expect(plans[0]?.cause).toMatchObject({ name: "w#2" });
});

describe("seeded properties", () => {
  let state = 1;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };

  function arithmetic(depth: number): string {
    if (depth === 0) {
      return `${1 + below(999)}.${below(1000)}e${below(9) - 4}`;
    }
    const sum = `${arithmetic(below(depth))} ${"+-*/"[below(4)]} ${arithmetic(depth - 1)}`;
    return [sum, `(${sum})`, `(-${sum})`][below(3)] ?? sum;
  }

  test("in float64, arithmetic is JavaScript's", () => {
    for (let round = 0; round < 200; round++) {
      const expression = arithmetic(5);
      const found = nested(resultOf(`x = ${expression}`, { plan: "float64" }));
      expect(found, expression).toBe(new Function(`return ${expression}`)());
    }
  });

  test("slices are JavaScript's, stepped", () => {
    const all = [0, 1, 2, 3, 4, 5, 6];
    for (let round = 0; round < 200; round++) {
      const [start, stop, step] = [below(19) - 9, below(19) - 9, 1 + below(3)];
      const stepped = (items: number[]) => items.filter((_, index) => index % step === 0);
      expect(nested(resultOf(`x = arange(7)[${start}:${stop}:${step}]`))).toEqual(
        stepped(all.slice(start, stop)),
      );
      // Index i from the front is index -1 - i of the reversed list.
      const backward = stepped([...all].reverse().slice(-1 - start, -1 - stop));
      expect(nested(resultOf(`x = arange(7)[${start}:${stop}:-${step}]`))).toEqual(backward);
    }
  });

  test("a slip in a formula gives a result or a located error", () => {
    const sound = `n = param(3, 1, 9)
x = randn(n, 2)
s = []
for i in range(n):
    x[i, :1] = bf16(x[i].max() % 2)
    s.append(where(x > 0, x, -x) @ [1, 2])
output(s, m=mean(tile(s, 2), axis=0))`;
    const pieces = [..."()[]:,.=-*#\n\t0ixs é", "None", "for ", "len", "[]"];
    expect(engine.load(sound).run().ok).toBe(true);
    for (let round = 0; round < 1500; round++) {
      const at = below(sound.length);
      const slipped =
        sound.slice(0, at) + pieces[below(pieces.length)] + sound.slice(at + below(4));
      const outcome = engine.load(slipped).run({ plan: "bfloat16" });
      expect(
        outcome.diagnostics.filter(({ line }) => line === null),
        slipped,
      ).toEqual([]);
    }
  });
});

test("a run that is stopped in a loop names the iteration", () => {
  // With 16 columns, x goes through 2^4, 2^12, 2^28, 2^60 and 2^124. The sixth product overflows.
  const model = engine.load(
    "x = ones(16, 16)\nfor i in range(2):\n  for j in range(4):\n    x = x @ x",
  );
  expect(firstError(model.run({ plan: "float32,operands=nvfp4" }))).toMatchObject({
    code: "domain-error",
    node: "x#2",
    message: expect.stringContaining("(in iteration 2, in iteration 1)"),
  });
});
