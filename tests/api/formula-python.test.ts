// What looks like Python means what it does there, or is refused.
import { expect, test } from "vitest";
import { accepted, engine, nested } from "./results.ts";

// The answers are those of Python with NumPy.
test.each([
  ["np.array([0.1] * 3)", [0.1, 0.1, 0.1]],
  ["[1.0] + [0.001] * 2", [1, 0.001, 0.001]],
  ["n = param(2, 1, 9)\nx = (n + 1) // 2 * [5] * 2", [5, 5]],
  ["x = np.array([1, -1] * 2)", [1, -1, 1, -1]],
  ["x = [1] * 2 + [2] * 2", [1, 1, 2, 2]],
  ["x = [1, 2, 3]\ny = x[1:] + x", [2, 3, 1, 2, 3]],
  ["x = [7] * -1 + [8]", [8]],
  ["x = []\nfor i in range(3):\n  x += [i] * i", [1, 2, 2]],
  ["x = [0] * 2\nx.append(1)\nx += [2]\nx", [0, 0, 1, 2]],
  ["x = np.arange(2)\nnp.concatenate([x] * 2 + [x[1:]])", [0, 1, 0, 1, 1]],
  ["x = np.array([1, 2]) * 2 + [1, 2]", [3, 6]],
  ["m = np.arange(2) > 5\nm[0] = 7\nm * 1.0", [1, 0]],
  ["pi = 3\nx = np.pi", Math.PI],
  ["x = np.ones(2)\ny = x.copy()\nx += 1\ny", [1, 1]],
  ["x = np.ones(2)\ny = x\nx = x + 1\ny", [1, 1]],
  ["x = [1, 2]\ny = x[:]\nx[0] = 5\ny", [1, 2]],
  ["x = np.ones(2)\ny = [x[0], x[1]]\nx *= 3\ny", [1, 1]],
  ["a = np.ones((2, 2))\ntop = a[0]\na[1] -= top\ntop + a[1]", [1, 1]],
  ["w = np.ones(2)\nboth = [w, -w]\nboth[0] += 1\nboth[0]", [2, 2]],
  ["w = 1\npath = []\nfor i in range(2):\n  path.append(w)\n  w += 1\npath", [1, 2]],
])("%j", (formula, expected) => {
  const { outputs } = accepted(engine.load(formula).run({ plan: "float64" }));
  expect(nested(outputs[0])).toEqual(expected);
});

test.each([
  ["x = [1, 2]\ny = x * 2", "repeats a list"],
  ["x = [1, 2]\ny = x * max(x)", "repeats a list"],
  ["n = 1e3\ny = [0.1] * n", "repeats a list"],
  ["x = [1, 2, 3]\ny = x[1:] + x[:-1]", "joins two lists"],
  ["x = [[1, 2], [3, 4], [5, 6]]\ny = x + [1, 2]", "joins two lists"],
  ["x = [1, 0]\ny = x == 0", "as a whole"],
  ["x = [1, 0]\ny = x < [0, 5]", "as a whole"],
  ["x = [1, 2, 3]\nx[:2] = [0]", "does not fit"],
  ["x = ones(2)\ny = x\ny += 1\nx", "line 3 changes y in place"],
  ["x = ones(3)\ny = x[1:]\ny[0] = 5\nx", "line 3 changes y[0] in place"],
  ["a = eye(2)\nrow = a[0]\na[0] = a[1]\na[1] = row", "changes row too"],
  ["x = [1]\ny = x\nx.append(2)\ny", "changes y too"],
  ["w = ones(2)\npath = [w]\nw -= 1\npath", "changes path too"],
  ["w = ones(2)\nboth = [w, -w]\nboth[0] += 1\nw", "changes w too"],
  ["rows = [zeros(2)] * 3\nrows[0] += 1\nrows", "changes rows too"],
  ["x = np.arange(3)\nx[0] = 0.5", "would drop the fraction"],
  ["x = arange(3)\ny = (x > 0) + (x > 1)", 'with "or"'],
  ["x = np.eye(2)\nsum(x)", "works on whole rows"],
  ["x = eye(2)\nconcatenate([x, x], axis=None)", "needs one axis"],
  ["g = 5\nnp.g", 'no constant "np.g"'],
  ["x = ones(2)\ny = x.ravel()\nx += 1\ny", "changes y too"],
  ["x = [1]\nnp.append(x, 2)", "path.append(x)"],
])("%j is refused at its last line, with the words %j", (formula, words) => {
  expect(engine.load(formula).diagnostics).toMatchObject([
    { line: formula.split("\n").length, message: expect.stringContaining(words) },
  ]);
});

test("where Python has no operator for a list, it is a tensor", () => {
  const { outputs } = accepted(engine.load("x = [1, 2]\nx * x + x * 0.5 - x / 2 + 1").run());
  expect(nested(outputs[0])).toEqual([2, 5]);
});

test("a negative number scales a named mask, unless the formula names NumPy", () => {
  const formula = "hide = [0, 1]\n[1, 2] + hide * -100";
  expect(nested(accepted(engine.load(formula).run()).outputs[0])).toEqual([1, -98]);
  expect(engine.load(`import numpy\n${formula}`).status).toBe("invalid");
});

test("a repeated list is one tensor, however long", () => {
  expect(nested(accepted(engine.load("x = sum([1] * 1_000_000)").run()).outputs[0])).toBe(1e6);
  const { diagnostics } = engine.load("x = stack([1] * 1_000_000_000_000)");
  expect(diagnostics).toMatchObject([{ code: "limit-exceeded" }]);
});
