import { expect, test } from "vitest";
import { accepted, engine, nested } from "./results.ts";

test("independent mistakes are all reported, and nothing that follows from them", () => {
  const { diagnostics } = engine.load(`weights = ones(3)
a = sqt(weights)
b = weigths + 1
c = (weights + 2
d = weights + ones(4)
for i in range(5):
    e = weights[i]
f = weights ^ 2
output(a + b + c + d + e + f)`);
  expect(diagnostics).toMatchObject([
    { code: "unknown-operator", line: 2, column: 5, fix: 'write "sqrt"' },
    { code: "invalid-parent", line: 3, column: 5, endColumn: 12, fix: 'write "weights"' },
    { code: "syntax", line: 4, column: 17, expected: '")"' },
    { code: "shape-mismatch", line: 5, node: "d", expected: "[3]", found: "[4]" },
    { code: "invalid-attribute", line: 7, column: 17 },
    { code: "syntax", line: 8, column: 13, fix: "write ** for a power" },
  ]);
});

const nestedLoops = Array.from({ length: 5000 }, (_, i) => `${" ".repeat(i)}for i in range(1):\n`);

test.each([
  ["# only a comment", "invalid-interface"],
  ["x = 2x", "syntax"],
  ["x = 1 < 2 < 3", "syntax"],
  ["x = 1\n  y = 2", "syntax"],
  ["x = 1\nif x > 0:\n  y = 1", "syntax"],
  ["x = [[1], [1, 2]]", "shape-mismatch"],
  ["x = ones(2, 3) @ ones(2)", "shape-mismatch"],
  ["x = ones(6).reshape(4, -1)", "shape-mismatch"],
  ["x = ones(-1)", "invalid-attribute"],
  ["x = ones(sum([1, 2]))", "invalid-attribute"],
  ["x = sum(ones(2), axes=0)", "invalid-attribute"],
  ["x = param(9, 0, 1)", "invalid-attribute"],
  ["x = sum(ones(2), axis=1)", "invalid-axis"],
  ["x = max(ones(0))", "invalid-axis"],
  ["x = e99m1(1)", "invalid-type"],
  ["x = 1 & 2", "type-mismatch"],
  ["x = where(1, 2)", "parent-count"],
  ["x = ones(1e15, 1e15)", "limit-exceeded"],
  ["x = randn(1e9)", "limit-exceeded"],
  ["x = arange(0, 1, 1e-300)", "limit-exceeded"],
  ["x = 0\nfor i in range(10001):\n  x += 1", "limit-exceeded"],
  ["x = 0\nfor i in range(200):\n for j in range(200):\n  x += 1", "limit-exceeded"],
  ["s = [1]\nfor i in range(9000):\n  s.append(sum(s))", "limit-exceeded"],
])("%j is refused once, as %s", (formula, code) => {
  expect(engine.load(formula)).toMatchObject({
    status: "invalid",
    diagnostics: [{ code, line: expect.any(Number) }],
  });
});

test.each([
  ["brackets", `x = ${"(".repeat(1e5)}1${")".repeat(1e5)}`],
  ["lists", `x = ${"[".repeat(1e5)}`],
  ["signs", `x = ${"-".repeat(1e5)}1`],
  ["sums", `x = 1${" + 1".repeat(1e5)}`],
  ["powers", `x = 1${" ** 1".repeat(1e5)}`],
  ["attributes", `x = ones(1)${".T".repeat(1e5)}`],
  ["loops", `x = 1\n${nestedLoops.join("")}`],
])("%s that nest too deep are refused", (_, formula) => {
  expect(engine.load(formula).diagnostics).toMatchObject([{ code: "limit-exceeded" }]);
});

test.each([
  [`x = ${"abs(".repeat(200)}1${")".repeat(200)}`, 1],
  [`x = 1${" + 1".repeat(200)}`, 201],
  ["x = 0\nfor i in range(10000):\n  x += 1", 10000],
])("formula %# is at a limit, and runs", (formula, expected) => {
  expect(nested(accepted(engine.load(formula).run()).outputs[0])).toBe(expected);
});

test("a byte-order mark, CRLF, tabs and blank lines change nothing, not even columns", () => {
  const lines = [
    "\ufeffx = [1,",
    "\t2]\t# stablehlo.add",
    "",
    "for i in range(3):",
    " \t",
    "\tx *= 2.0",
    "",
  ];
  const text = lines.join("\r\n");
  expect(nested(accepted(engine.load(text).run()).outputs[0])).toEqual([8, 16]);
  expect(engine.load(text.replace("[1", "[y").replace("*=", "?")).diagnostics).toMatchObject([
    { line: 1, column: 6 },
    { line: 6, column: 4 },
  ]);
});

test.each([
  ["# a note\nx = 1", "a formula"],
  ["0.1 + 0.2", "a formula"],
  ["sum(ones(3))", "a formula"],
  ["1 -2 3", "a table of numbers"],
  ["length (cm),width\n1,2", "a table of numbers"],
  ["# x = inputs\n1,2\n3,4", "a table of numbers"],
])("%j is %s", (text, description) => {
  expect(engine.recognise(text)).toMatchObject({ description, isText: true });
});
