// Fourteen effects of mixed precision, written as formulas. The figures were computed apart from
// ulpscope, with NumPy and ml_dtypes and again with MPFR.
import { describe, expect, test } from "vitest";
import type { RunOptions } from "../../wasm/api/index.ts";
import { accepted, engine, numbersOf } from "./results.ts";

const USUAL = ["float32", "float16", "bfloat16"];

interface Variation extends RunOptions {
  readonly plans?: readonly string[];
  /** Added to each plan. */
  readonly setting?: string;
}

/** `cells` has a list of decimals for each plan, with "|" between them. */
function row(formula: string, result: string, cells: string, variation: Variation = {}) {
  const { plans = USUAL, setting, ...options } = variation;
  test(`${result} ${JSON.stringify(variation)}`, () => {
    const model = engine.load(`${formula}\noutput(${result})`);
    const columns = cells.split("|").map((cell) => cell.trim().split(/\s+/));
    expect(columns).toHaveLength(plans.length);
    plans.forEach((base, column) => {
      const plan = setting ? `${base},${setting}` : base;
      const found = accepted(model.run({ ...options, plan })).outputs[0] ?? expect.unreachable();
      const decimals = columns[column] ?? [];
      // Nine digits name one float32, which holds every result here.
      const wanted = engine.tensorFromDecimals("float32", [decimals.length], decimals);
      const widened = engine.cast(found, "float32").tensor;
      expect(engine.decimals(widened), plan).toEqual(engine.decimals(wanted));
    });
  });
}

const thrice = (cell: string) => [cell, cell, cell].join("|");
const once = { plans: ["declared"] };

describe("1: a sum of ones", () => {
  const formula = "x = ones(4096)";
  const plans = [...USUAL, "e4m3", "e5m2"];
  row(formula, "sum(x)", "4096 | 2048 | 256 | 16 | 8", { plans });
  row(formula, "sum(sum(x.reshape(64, 64), axis=1))", "4096 | 4096 | 4096 | 256 | 64", { plans });
  const pairwise = "4096 | 4096 | 4096 | NaN | 4096";
  row(formula, "sum(x)", pairwise, { plans, setting: "order=pairwise" });
  row(`${formula}\nfor i in range(12):\n  x = x[::2] + x[1::2]`, "x", pairwise, { plans });
});

describe("2: accumulators", () => {
  const formula = `
i = arange(4096)
a = e4m3(1 + i % 8 / 8)
b = e4m3(1 + i % 7 / 8)
y = sum(sum(reshape(a * b, (32, 128)), axis=1))`;
  const plans = ["float32", "e8m13,round=zero", "float16", "bfloat16"].map(
    (format) => `float32,accumulate=${format}`,
  );
  row(formula, "a @ b", "8095.73438 | 7511.5 | 7784 | 1024", { plans });
  row(formula, "y", "8095.73438 | 8095.73438 | 8103.625 | 8073", { plans, keep: ["y"] });
});

describe("3a: attention scores", () => {
  const formula = "q = full(64, 32)\nK = full((2, 64), 32)\nK[1, 63] = 31";
  const wide = "0.982013762 0.0179862101";
  const half = "0.981933594 0.0179748535";
  row(formula, "K @ q", "65536 65504 | inf 65504 | 65536 65536");
  row(formula, "softmax(K @ q * 0.125)", `${wide} | NaN NaN | 0.5 0.5`);
  row(formula, "K @ (q * 0.125)", "8192 8188 | 8192 8188 | 8192 8192");
  row(formula, "softmax(K @ (q * 0.125))", `${wide} | ${half} | 0.5 0.5`);
  row(formula, "softmax((K - 32) @ q * 0.125)", `${wide} | ${half} | 0.984375 0.0180664062`);
});

describe("3b: RMS normalisation", () => {
  const formula = "x = [300, -2, 1, 0.5]\nz = x / 16";
  const wide = "1.99994159 -0.0133329444 0.00666647218 0.00333323609";
  const half = "2 -0.0133361816 0.00666809082 0.00333404541";
  const brain = "2 -0.0133056641 0.00665283203 0.00332641602";
  row(formula, "mean(x * x)", "22501.3125 | inf | 22528");
  row(formula, "x / sqrt(mean(x * x))", `${wide} | 0 -0 0 0 | ${brain}`);
  row(formula, "z / sqrt(mean(z * z))", `${wide} | ${half} | ${brain}`);
});

describe("4: masks", () => {
  const formula = `
C = param(-1e9, -1e9, 0)
s = [[1, 2, 3], [-20, -18, -17]]
hide = [[0, 0, 1], [1, 1, 1]]
p = softmax(s + hide * C)
chosen = softmax(where(hide, -16384, s))`;
  const [wide, half] = ["0.268941432 0.731058598 0", "0.268798828 0.730957031 0"];
  const brain = "0.26953125 0.73046875 0";
  const all = (value: string) => `${value} ${value} ${value}`;
  const [third, lost, brainThird] = [all("0.333333343"), all("NaN"), all("0.333984375")];
  const milder = { parameters: { C: -65504 } };
  row(formula, "C", "-1e9 | -inf | -998244352");
  row(formula, "p[0]", `${wide} | ${lost} | ${brain}`);
  row(formula, "p[1]", `${third} | ${lost} | ${brainThird}`);
  row(formula, "C", "-65504 | -65504 | -65536", milder);
  row(formula, "p[0]", `${wide} | ${half} | ${brain}`, milder);
  row(formula, "p[1]", `0.0351190232 0.25949645 0.705384493 | ${lost} | ${brainThird}`, milder);
  row(formula, "chosen[0]", `${wide} | ${half} | ${brain}`);
  row(formula, "chosen[1]", `${third} | ${all("0.333251953")} | ${brainThird}`);
});

describe("5: softmax", () => {
  const formula = `
x = [[10, 11, 12], [10, 10.5, 11]]
e = exp(x)
p = e / sum(e, axis=1, keepdims=True)
f = exp(x - max(x, axis=1, keepdims=True))
shifted = f / sum(f, axis=1, keepdims=True)`;
  const rows = {
    "e[0]": "22026.4648 59874.1406 162754.797 | 22032 59872 inf | 22016 59904 162816",
    "p[0]": "0.0900305659 0.244728461 0.665240943 | 0 0 NaN | 0.08984375 0.245117188 0.6640625",
    "e[1]": "22026.4648 36315.5039 59874.1406 | 22032 36320 59872 | 22016 36352 59904",
    "p[1]": "0.186323717 0.307195902 0.506480396 | 0 0 0 | 0.186523438 0.306640625 0.5078125",
    "shifted[0]": `0.0900305733 0.244728476 0.665240943 | 0.0900268555 0.244628906 0.665039062
      | 0.0903320312 0.245117188 0.66796875`,
    "shifted[1]": `0.186323732 0.307195902 0.506480396 | 0.186279297 0.307128906 0.506347656
      | 0.186523438 0.306640625 0.5078125`,
  };
  for (const [result, cells] of Object.entries(rows)) {
    row(formula, result, cells);
  }
});

describe("6: variance", () => {
  const formula = "x = [93, 93.5, 94, 94.5]\nm = mean(x)\nv = mean(x * x) - m * m";
  row(formula, "mean(x * x)", "8789.375 | 8784 | 8832");
  row(formula, "m * m", "8789.0625 | 8792 | 8768");
  row(formula, "v", "0.3125 | -8 | 64");
  row(formula, "sqrt(v)", "0.559017003 | NaN | 8");
  row(formula, "m", "93.75 | 93.75 | 93.5");
  row(formula, "mean((x - m) ** 2)", "0.3125 | 0.3125 | 0.375");
});

describe("7: epsilon", () => {
  const formula = `
eps = param(1e-8, 1e-10, 1e-2, log=True)
g = float32([0, 1e-4, 1e-2])
u = g / (sqrt(g * g) + eps)
stored = u`;
  const wide = "0 0.999900043 0.999998987";
  row(formula, "eps", "9.99999994e-9 | 0 | 1.00117177e-8");
  row(
    formula,
    "g * g",
    "0 9.99999905e-9 9.99999975e-5 | 0 0 0.000100016594 | 0 1.00117177e-8 0.000100135803",
  );
  row(formula, "u", `${wide} | NaN inf 1 | 0 1 1`);
  row(formula, "u", "0 0.5 0.990099013 | 0 1 0.990234375 | 0 0.5 0.98828125", {
    parameters: { eps: 1e-4 },
  });
  row(formula, "stored", `${wide} | 0 1 1 | 0 1 1`, { keep: ["eps", "u.1", "u.2", "u.3", "u"] });
});

describe("8: loss scaling", () => {
  const formula =
    "S = param(1, 1, 32768)\nd = float32([4, 1e-3, 1e-4])\ng = d * S * 0.01 * 0.01 / S";
  const wide = "0.00039999999 1.00000001e-7 9.99999994e-9";
  const brain = "0.000400543213 1.00117177e-7 1.00699253e-8";
  for (const [S, half] of [
    [1, "0.000400066376 1.1920929e-7 0"],
    [1024, "0.000400066376 1.00058969e-7 1.00117177e-8"],
    [32768, "inf 1.00058969e-7 1.00044417e-8"],
  ] as const) {
    row(formula, "g", `${wide} | ${half} | ${brain}`, { keep: ["g"], parameters: { S } });
  }
});

describe("9: small updates", () => {
  const formula = "u = 2 ** -10\nx = concatenate([[1], full(512, u)])\nw = sum(x)";
  row(formula, "w", "1.5 | 1.5 | 1");
  row(formula, "w", thrice("1.5"), { setting: "accumulate=float32" });
  const compensated = `
u = 2 ** -10
kahan = 1
c = 0
for step in range(512):
    y = u - c
    t = kahan + y
    c = (t - kahan) - y
    kahan = t`;
  row(compensated, "kahan", thrice("1.5"));
  const fixedDraws = `
drawn = 1
for step in range(512):
    ulps = (drawn + 2 ** -10) * 128
    drawn = (floor(ulps) + (step % 8 / 8 < ulps % 1)) / 128`;
  row(fixedDraws, "drawn", "1.5", once);

  test("stochastic rounding has a mean of 1.5 and a deviation of 0.0585", () => {
    const model = engine.load(formula);
    const ends = Array.from({ length: 100 }, (_, seed) => {
      const { outputs } = accepted(model.run({ plan: `bfloat16,round=stochastic,seed=${seed}` }));
      return numbersOf(engine.cast(outputs[0] ?? expect.unreachable(), "float64").tensor)[0] ?? 0;
    });
    const average = (values: number[]) => values.reduce((sum, x) => sum + x) / values.length;
    expect(Math.abs(average(ends) - 1.5)).toBeLessThan(0.02);
    expect(Math.sqrt(average(ends.map((end) => (end - 1.5) ** 2)))).toBeCloseTo(0.0585, 1.5);
  });
});

describe("10: positions", () => {
  const formula = "p = [256, 257, 4096, 4097, 4100]\nc = cos(p * 0.5)\nstored = c";
  const wide = "-0.69289583 -0.953757167 0.94973433 0.98355782 -0.110567003";
  row(formula, "p", "256 257 4096 4097 4100 | 256 257 4096 4096 4100 | 256 256 4096 4096 4096");
  row(
    formula,
    "c",
    `${wide} | -0.692871094 -0.953613281 0.949707031 0.949707031 -0.110595703
      | -0.69140625 -0.69140625 0.94921875 0.94921875 0.94921875`,
  );
  row("p = arange(-1, 8192)", "count_nonzero(p[1:] != p[:-1])", "8192 | 4097 | 897");
  row(
    formula,
    "stored",
    `${wide} | -0.692871094 -0.953613281 0.949707031 0.983398438 -0.110595703
      | -0.69140625 -0.953125 0.94921875 0.984375 -0.110351562`,
    { keep: ["p", "c.2", "c"] },
  );
});

describe("11: rounding twice", () => {
  const formula = "x = [1 + 2**-8 + 2**-12, 1 + 3 * 2**-8 - 2**-12]";
  row(formula, "x", "1.00415039 1.01147461", once);
  row(formula, "f16(x)", "1.00390625 1.01171875", once);
  row(formula, "bf16(x)", "1.0078125 1.0078125", once);
  row(formula, "bf16(f16(x))", "1 1.015625", once);
  const everyNumber = "x = 1 + arange(2048)[:, None] / 2048 + arange(4096) / 2**23";
  row(everyNumber, "count_nonzero(bf16(x) != bf16(f16(x)))", "524288", once);
});

describe("12: the order of a sum", () => {
  const formula = "x = [2048, 1, 1, -2048]";
  row(formula, "sum(x)", "2 | 0 | 0");
  row(formula, "sum(x[::-1])", "2 | 2 | 0");
  row(formula, "sum(x[0:2]) + sum(x[2:4])", "2 | 1 | 0");
  row(formula, "argmax([sum(x[::-1]), 1.5])", "0 | 0 | 1");
  for (const order of ["forward", "reverse", "blocks:2"]) {
    row(formula, "sum(x)", thrice("2"), { setting: `accumulate=float32,order=${order}` });
  }
});

describe("13: eight bits", () => {
  const formula = "x = [0.0005, 0.1, 1.1, 300, 464, 500]";
  const shared = "0 0.1015625 1.125 288 448";
  row(formula, "e4m3(x)", `${shared} NaN`, once);
  row(formula, "e4m3(x, saturate=True)", `${shared} 448`, once);
  row(formula, "e5m2(x)", "0.00048828125 0.09375 1 320 448 512", once);
  row(formula, "2 * e4m3(x / 2)", `${shared} 512`, once);
  row(formula, "2 * e4m3(x / 2, saturate=True)", `${shared} 512`, once);
  row(formula, "2 * e5m2(x / 2)", "0.00048828125 0.09375 1 320 448 512", once);
});

describe.each([
  {
    block: 64,
    element: "e4m3",
    scale: "top / 448",
    cells: ["33.4821434", "15000", "0 0 0 0.0653948113", "0 0 0 0.0653948113", "47"],
  },
  {
    block: 32,
    element: "e4m3",
    scale: "2 ** (floor(log2(top)) - 8)",
    cells: [
      "32 0.000122070312",
      "14336",
      "0 0 0 0.0625",
      "0.009765625 0.01953125 0.029296875 0.0390625",
      "23",
    ],
  },
  {
    block: 32,
    element: "e4m3",
    scale: "2 ** ceil(log2(top / 448))",
    cells: [
      "64 0.000122070312",
      "15360",
      "0 0 0 0",
      "0.009765625 0.01953125 0.029296875 0.0390625",
      "31",
    ],
  },
  {
    block: 32,
    element: "e2m1",
    scale: "2 ** (floor(log2(top)) - 2)",
    cells: ["2048 0.0078125", "12288", "0 0 0 0", "0.01171875 0.0234375 0.03125 0.046875", "31"],
  },
])("14: $element with the scale $scale", ({ block, element, scale, cells }) => {
  const formula = `
x = tile([0.01, 0.02, 0.03, 0.04], 16)
x[0] = 15000
blocks = x.reshape(-1, ${block})
top = max(abs(blocks), axis=1, keepdims=True)
scale = ${scale}
y = reshape(${element}(blocks / scale, saturate=True) * scale, 64)`;
  ["scale", "y[0]", "y[4:8]", "y[32:36]", "sum(y == 0)"].forEach((result, index) => {
    row(formula, result, cells[index] ?? "", once);
  });
});
