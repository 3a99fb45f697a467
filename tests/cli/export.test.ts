import { spawnSync } from "node:child_process";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { folderWith, PROGRAM } from "./harness.ts";

const HALF = ["--plan", "float16,compute=float32"];

/** The square of 300 overflows float16, and its root fits again. */
function length(square: string, root = "") {
  const nodes = [node("s = Mul w w", { name: square }), node("y = Sqrt s", { name: root })];
  return onnx({ initializers: { w: tensor([3, 300]) }, nodes });
}

test("an exported plan is brought back in, and one that names no node is not written", () => {
  const { call, callForJson, list } = folderWith({ "m.onnx": length("square", "root") });
  const keep = ["--keep", "square", "--keep", "root"];
  call("export", "m.onnx", ...HALF, ...keep, "--to", "plan", "-o", "plan.json");
  expect(callForJson("compare", "m.onnx", "--plan", "plan.json").plans).toMatchObject([
    { relative_error: 0 },
  ]);
  const wrong = call("export", "m.onnx", "--keep", "sqare", "--to", "plan", "-o", "wrong.json");
  expect(wrong).toMatchObject({ status: 2, stderr: expect.stringContaining('"square"') });
  expect(list()).toEqual(["m.onnx", "plan.json"]);
});

test("a block list warns of an unnamed node and of a weight, and is for ONNX alone", () => {
  const { callForJson, read } = folderWith({ "m.onnx": length("square"), "m.json": ROW_SUMS });
  const options = [...HALF, "--to", "block-list", "-o", "names.json"];
  const keep = ["w", "square", "y"].flatMap((name) => ["--keep", name]);
  expect(callForJson("export", "m.onnx", ...keep, ...options).diagnostics).toMatchObject([
    { code: "not-in-block-list", node: "w" },
    { code: "not-in-block-list", node: "y", fix: expect.stringContaining("node.output[0]") },
  ]);
  expect(callForJson("export", "m.json", ...options)).toMatchObject({ exit: 1 });
  expect(JSON.parse(read("names.json"))).toEqual(["square", "y"]);
});

test("no name in the table reads as a formula, and negative numbers stay numbers", () => {
  const { call, read } = folderWith({ "m.onnx": length('=HYPERLINK("a")\n,b', "x;@SUM(1)") });
  call("export", "m.onnx", ...HALF, "--to", "csv", "-o", "nodes.csv");
  const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
  expect(Papa.parse(read("nodes.csv"), options).data).toMatchObject([
    { node: "w", kind: "initializer", shape: "[2]", error: 0 },
    {
      node: `'=HYPERLINK("a")\n,b`,
      cause: "overflow",
      overflowed: 1,
      largest: 90000,
      headroom_bits: expect.closeTo(Math.log2(65504 / 90000)),
    },
    { node: "x;'@SUM(1)", not_finite: 1 },
  ]);
});

test.each([
  ["<img src=x> @all |", "`<img src=x> @all |` (Mul) overflows float16"],
  ["a`\n# [b](c)", "`` `a`\\u000a# [b](c)` (Mul) overflows float16"],
])("in the report, the name %j stays in a code span", (name, expected) => {
  const { call, read } = folderWith({ "m.onnx": length(name) });
  call("export", "m.onnx", ...HALF, "--plan", "fp32", "--to", "report", "-o", "report.md");
  expect(read("report.md")).toContain(`- **Cause (overflow):** ${expected}`);
  expect(read("report.md")).toMatch(
    /compute=float32` \| not finite \| ∞ \|.*\n\| `float32` \| within 0.001 \| 0 \|/,
  );
});

test("a report names its output, its plans and their kept nodes, with accuracy and what was observed", () => {
  const { call, read } = folderWith({
    "m.onnx": onnx({
      inputs: { x: ["batch", 2] },
      nodes: [node("logits = Neg x", { name: "a|b" })],
    }),
    "x.json": "[[1, 2], [4, 3]]",
    "labels.json": "[0, 0]",
    "noise.json": "[[9, -7], [5, 8]]",
  });
  const given = ["--inputs", "x.json", "--labels", "labels.json", "--observed", "noise.json"];
  call("export", "m.onnx", ...given, ...HALF, "--keep", "a|b", "--to", "report", "-o", "r.md");
  const report = read("r.md");
  expect(report).toContain("### Output `logits` [2, 2]");
  // The first row's greatest logit is its first, and the second row's is not.
  expect(report).toMatch(/\| accuracy \|.*\n.*\n\| reference \|.* 50% \|/);
  expect(report).toContain("| `float16,compute=float32 + 1 node` | within");
  expect(report).toContain("| `observed` | over");
  expect(report).toContain("**Kept in float32:** `a|b`");
  expect(report).toContain("No plan matches these outputs");
  expect(report).not.toContain("{");
});

test.each([
  ["is killed", ""],
  ["finds no room", "process.on('SIGXFSZ', () => {})"],
])("an export that %s halfway leaves the good file, and nothing else", (_, preamble) => {
  const { path, read, list } = folderWith({
    "m.onnx": length("a".repeat(5000)),
    "old.csv": "good",
  });
  const program = [process.execPath, "--import", `data:text/javascript,${preamble}`, PROGRAM];
  const call = ["export", path("m.onnx"), ...HALF, "--to", "csv", "-o", path("old.csv")];
  const limited = spawnSync("sh", ["-c", 'ulimit -f 2 && exec "$@"', "sh", ...program, ...call]);
  expect(limited.signal ?? String(limited.stderr)).toMatch(/SIGXFSZ|file too large/);
  expect(read("old.csv")).toBe("good");
  expect(list()).toEqual(["m.onnx", "old.csv"]);
});

test("an extract says that it holds the user's data, and how to see its fault again", () => {
  const { call } = folderWith({ "m.onnx": length("square") });
  const { stdout } = call("extract", "m.onnx", ...HALF, "-o", "cut.json");
  expect(stdout).toContain("contains your data");
  const command = /ulpscope (compare .*)/.exec(stdout)?.[1] ?? "";
  expect(call(...command.split(" "))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("`square` (Mul) overflows float16: its magnitude, 90,000"),
  });
});

test("no export tells where the model or its source lay", () => {
  const module = `func.func @main(%x: tensor<f32>) -> tensor<f32> {
    %0 = stablehlo.tanh %x : tensor<f32> loc("C:\\\\secret\\\\model.py":3:1)
    return %0 : tensor<f32>
  }`;
  const { call, read } = folderWith({ "secret/m.mlir": module, "secret/x.json": "0.5" });
  for (const to of ["report", "csv", "artifact", "stablehlo"]) {
    call("export", "secret/m.mlir", "--inputs", "secret/x.json", ...HALF, "--to", to, "-o", to);
    expect(read(to)).not.toContain("secret");
  }
  expect(read("artifact")).toContain('"model.py:3"');
});
