// The NumPy that a class types either works, or is refused with advice that keeps its meaning.
import { expect, test } from "vitest";
import { accepted, engine } from "./results.ts";

const GIVEN = `import math
x = np.array([[0.5, -0.25, 3.0], [0.75, 2.0, -1.5]])
v = np.array([0.125, 0.5, 0.75])
`;

function valuesOf(formula: string, plan: string): number[] {
  const [output = expect.unreachable()] = accepted(engine.load(formula).run({ plan })).outputs;
  return engine.decimals(output).map(Number);
}

// The answers are those of NumPy 2.4.6, to 15 digits.
test.each([
  ["np.log10(v * 70)", [0.942008053022313, 1.54406804435028, 1.72015930340596]],
  [
    "np.log10(np.array([1e-3, 1.0, 1e3, 1e15, 0.0, np.inf]))",
    [-3.0, 0.0, 3.0, 15.0, -Infinity, Infinity],
  ],
  ["np.exp2(x[0])", [Math.SQRT2, 0.840896415253715, 8.0]],
  ["np.sinh(v) + np.cosh(-v)", [1.13314845306683, 1.64872127070013, 2.11700001661267]],
  [
    "np.arcsin(v) - 2 * np.arccos(v) + np.arctan(v)",
    [-2.64125416553884, -1.10714871779409, 0.046094692147934],
  ],
  [
    "np.arcsinh(v) + np.arccosh(1 + v) * np.arctanh(v)",
    [0.186868639223892, 1.00987704952249, 1.82061760115548],
  ],
  ["np.square(v) + np.reciprocal(v)", [8.015625, 2.25, 1.89583333333333]],
  ["np.trunc(x[1]) + np.rint(x[0])", [0.0, 2.0, 2.0]],
  ["np.fmod(x[1], -0.5 - v)", [0.125, 0.0, -0.25]],
  ["np.hypot(v * 1e200, 1e200)", [1.00778221853732e200, 1.11803398874989e200, 1.25e200]],
  [
    "np.logaddexp([1000.0, -np.inf, np.inf, 0.5], [999.0, -np.inf, np.inf, 2.0])",
    [1000.31326168752, -Infinity, Infinity, 2.20141327798275],
  ],
  ["np.isinf([1.0, np.inf, -np.inf, np.nan]) * 1.0", [0.0, 1.0, 1.0, 0.0]],
  ["np.logical_xor(v > 0.2, v > 0.6) * 1.0", [0.0, 1.0, 0.0]],
  ["np.var(x)", [2.125]],
  ["x.var(axis=1, ddof=1)", [2.89583333333333, 3.14583333333333]],
  ["np.std(x, axis=0, keepdims=True)[0]", [0.125, 1.125, 2.25]],
  ["x.argmin(axis=1)", [1.0, 2.0]],
  ["np.prod(x, axis=0)", [0.375, -0.5, -4.5]],
  ["np.cumprod(v)", [0.125, 0.0625, 0.046875]],
  ["np.any(x > 2, axis=1) * 1.0", [1.0, 0.0]],
  ["(x > 0).all(axis=0) * 1.0", [1.0, 0.0, 0.0]],
  ["np.linalg.norm(x, axis=1)", [3.05163890393343, 2.61007662722764]],
  ["np.linalg.norm(v, 2)", [0.910013736160065]],
  ["np.diff(x, 2).flatten()", [4.0, -4.75]],
  ["np.diff(v > 0.2) * 1.0", [1.0, 0.0]],
  ["np.outer(v, [1.0, -2.0]).ravel()", [0.125, -0.25, 0.5, -1.0, 0.75, -1.5]],
  ["np.flip(x, 1)[0]", [3.0, -0.25, 0.5]],
  ["np.ones_like(v) + np.zeros_like(v)", [1.0, 1.0, 1.0]],
  ["np.logspace(-3, 1, 3)", [0.001, 0.1, 10.0]],
  ["np.amax(np.absolute(x), axis=1)", [3.0, 2.0]],
  ["np.e ** v", [1.13314845306683, 1.64872127070013, 2.11700001661267]],
  ["math.atan2(math.e, math.sqrt(2))", [1.09107232185209]],
])("%s", (expression, expected) => {
  const near = (value: number) =>
    Number.isFinite(value) && value !== 0
      ? expect.closeTo(value, 13 - Math.log10(Math.abs(value)))
      : value;
  expect(valuesOf(GIVEN + expression, "float64")).toEqual(expected.map(near));
});

test("log10 is exact at powers of ten, and raises no overflow below the largest number", () => {
  expect(valuesOf("log10([0.001, 1000, 1e15])", "float64")).toEqual([-3, 3, 15]);
  const { plans } = accepted(engine.load("log10([60000, 100])").compare({ plans: ["float16"] }));
  expect(plans[0]?.nodes.flatMap(({ flags }) => flags)).not.toContain("overflow");
});

test("log2 is exact at powers of two, and raises no overflow below the largest number", () => {
  const powers = "log2([2 ** -24, 0.5, 1, 2, 4, 32768])";
  expect(valuesOf(powers, "float16")).toEqual([-24, -1, 0, 1, 2, 15]);
  const { plans } = accepted(engine.load("log2([60000, 100])").compare({ plans: ["float16"] }));
  expect(plans[0]?.nodes.flatMap(({ flags }) => flags)).not.toContain("overflow");
});

test("logsumexp does not overflow where its terms would", () => {
  expect(valuesOf("logsumexp([20, 20])", "float16")).toEqual([expect.closeTo(20 + Math.LN2, 1)]);
});

test("a variable may be called e or math", () => {
  expect(valuesOf("e = 5\nmath = ones(2)\n[e, np.e, math.sum()]", "float64")).toEqual([
    5,
    Math.E,
    2,
  ]);
});

const fixFor = (formula: string) => engine.load(GIVEN + formula).diagnostics[0]?.fix;

test.each([
  ...["sort", "median", "erfcx", "cross", "modf", "selu", "elu", "tril", "nanmax", "cummax"],
  ...["log3", "exp10", "logaddexp2", "arccot", "arcsech", "softmin", "float17", "expm", "lg"],
])("%s is not taken for a function with a like name", (name) => {
  expect(fixFor(`${name}(x)`)).toBeNull();
});

test.each([
  ["smu(x)", 'write "sum"'],
  ["summ(x)", 'write "sum"'],
  ["Sqrt(x)", 'write "sqrt"'],
  ["sqt(x)", 'write "sqrt"'],
  ["zero(3)", 'write "zeros"'],
  ["sofmax(x)", 'write "softmax"'],
  ["flaot16(x)", 'write "float16"'],
  ["isin(x, v)", "(x == a) | (x == b)"],
  ["ln(x)", 'write "log"'],
  ["np.hstack([v, v])", "concatenate"],
  ["e ** 2", "np.e"],
  ["max(1, 2)", "maximum(x, y)"],
  ["min(v, 0.5)", "minimum(x, y)"],
  ["max(v, v, v)", "max([x, y, z])"],
  ["x[x > 0]", "where(x > 0, x, 0)"],
  ["x[x < 0] = 0", "where(x < 0, value, x)"],
  ["bad = isnan(v)\nv[bad]", "where(bad, v, 0)"],
  ["np.ones(3, dtype=np.float16)", ".astype(np.float16)"],
])("%j is answered with %j", (formula, advice) => {
  expect(fixFor(formula)).toContain(advice);
});

test("a cause says what a numbered name stands for", () => {
  const model = engine.load("w = 300\nw = w * w\ny = w / 300");
  const { plans } = accepted(model.compare({ plans: ["float16"] }));
  expect(plans[0]?.cause?.message).toContain("`w#2` (`w * w` in line 2) overflows");
});

test("a cause tells an output with infinities from one that is finite and wrong", () => {
  const model = engine.load("x = [300, 1]\ns = mean(x * x)\ny = x / sqrt(s)\noutput(y, s)");
  const { plans } = accepted(model.compare({ plans: ["float16"] }));
  expect(plans[0]?.cause?.message).toContain(
    "Infinities reach only the output `s`. None shows in `y`, which is off by 100%.",
  );
});
