import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { progressBar } from "../../cli/report/progress.ts";
import { inRoot } from "../../tools/support/paths.js";
import { ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { floatBytes, weightedSum } from "../fixtures/onnx.ts";
import { folderWith } from "./harness.ts";

const LOOP = `
func.func @main() -> tensor<bf16> {
  %start = stablehlo.constant dense<256.0> : tensor<bf16>
  %one = stablehlo.constant dense<1.0> : tensor<bf16>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %end:2 = stablehlo.while(%i = %zero, %sum = %start) : tensor<i32>, tensor<bf16>
  cond {
    %count = stablehlo.constant dense<8> : tensor<i32>
    %more = stablehlo.compare LT, %i, %count : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %step = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %step : tensor<i32>
    %grown = stablehlo.add %sum, %one : tensor<bf16>
    stablehlo.return %next, %grown : tensor<i32>, tensor<bf16>
  }
  return %end#1 : tensor<bf16>
}`;

test("only a limit that was given sets the exit status", () => {
  const { callForJson } = folderWith({ "m.json": ROW_SUMS });
  const compare = (...args: string[]) => callForJson("compare", "m.json", ...args);
  expect(compare("--plan", "e2m1")).toMatchObject({ exit: 0, plans: [{ within_limit: false }] });
  expect(compare("--plan", "bf16", "--max-error", "1%").exit).toBe(0);
  expect(compare("--plan", "f32", "--plan", "bf16", "--max-error", "0.001")).toMatchObject({
    exit: 1,
    plans: [
      { plan: "float32", finite: true, relative_error: 0, cause: null },
      { plan: "bfloat16", cause: { kind: "precision", name: 1 } },
    ],
  });
  expect(compare("--max-error", "small").exit).toBe(2);
});

test("--no-causes gives the same verdict and exit status, and seeks no cause", () => {
  const { callForJson } = folderWith({ "m.json": ROW_SUMS });
  const flags = ["--plan", "bf16", "--max-error", "0.001", "--no-causes"];
  expect(callForJson("compare", "m.json", ...flags)).toMatchObject({
    exit: 1,
    plans: [{ verdict: "over", cause: null }],
  });
});

test("people get an aligned table and the cause", () => {
  const { call } = folderWith({ "m.json": ROW_SUMS, "y.csv": "256\n0.875\n" });
  const plans = ["--plan", "f32", "--plan", "e3m4", "--plan", "bf16"];
  const { stdout, stderr } = call("compare", "m.json", ...plans, "--observed", "y.csv");
  const rows = stdout.split("\n").filter((line) => /^plan \d/.test(line));
  expect(rows.map((line) => line.search(/within|over|not finite/))).toEqual(
    Array(3).fill(rows[0]?.indexOf("within")),
  );
  expect(stdout).toContain(
    "Cause: Node 0 (input) overflows float8_e3m4: 1 of 6 values passes 15.5",
  );
  expect(stdout).toContain("closest to plan 3");
  expect(stderr).not.toContain("running");
});

test("a plan comes from a file, as an editor on Windows saves it, and --keep adds to it", () => {
  const plan = '\uFEFF{\r\n"format": "ulpscope.plan.v1",\r\n"plan": "BF16"\r\n}\r\n';
  const { callForJson } = folderWith({ "m.json": ROW_SUMS, "plan.json": plan });
  const words = (...args: string[]) => callForJson("run", "m.json", "--plan", "plan.json", ...args);
  expect(words().outputs[0].bits).toEqual(ROW_SUM_WORDS.bfloat16);
  expect(words("--keep", "1").outputs[0].bits).toEqual(ROW_SUM_WORDS.declared);
  expect(words("--keep", "nothing").exit).toBe(2);
});

test("each turn of a loop is rounded, and check warns of a constant with no run", () => {
  const { callForJson } = folderWith({ "m.mlir": LOOP });
  const result = (...args: string[]) => callForJson("run", "m.mlir", ...args).outputs[0].bits;
  expect(result("--plan", "declared,compute=f32")).toEqual(["0x4380"]);
  expect(result("--plan", "declared,compute=f32", "--keep", "%grown")).toEqual(["0x43840000"]);
  expect(callForJson("check", "m.mlir", "--plan", "e3m4")).toMatchObject({
    exit: 0,
    diagnostics: [{ code: "constant-overflows", node: "%start", line: 3 }],
  });
});

test("explain shows where a sum stalls", () => {
  const { call } = folderWith({ "m.json": ROW_SUMS });
  const { stdout } = call("explain", "m.json", "--plan", "bf16", "--node", "1");
  expect(stdout).toMatch(/1: add\(256, 1\) +257 +256 +258 +256 +-0\.5/);
  expect(stdout).toContain("At term 1 the sum stalls at 256");
});

test("a terminal gets a progress bar, which is wiped afterwards", () => {
  const terminal = Object.assign(new PassThrough(), { isTTY: true });
  const bar = progressBar(terminal as never);
  bar.draw(0.5, "running");
  bar.clear();
  expect(String(terminal.read())).toBe("\r\u001b[K[############............] running\r\u001b[K");
});

test("what TorchLean would do is told by check, and not beside a comparison", () => {
  const { call } = folderWith({});
  const example = inRoot("examples/attention-overflow.json");
  expect(call("check", example).stderr).toContain("torchlean-differs");
  expect(call("compare", example).stderr).toBe("");
});

test("observed outputs that miss a given limit fail it", () => {
  const files = {
    "m.onnx": weightedSum([1, 3]),
    "x.csv": "1,1,1",
    "good.csv": "111",
    "bad.csv": "nan",
  };
  const { callForJson } = folderWith(files);
  const compare = (observed: string) =>
    callForJson(
      ..."compare m.onnx --inputs x.csv --plan fp32 --max-error 1% --observed".split(" "),
      observed,
    );
  expect(compare("good.csv")).toMatchObject({ exit: 0, ok: true });
  expect(compare("bad.csv")).toMatchObject({
    exit: 1,
    ok: false,
    observed: { within_limit: false },
  });
});

test("--reference takes a model with its external data, a plan's file, or a plan", () => {
  const { call } = folderWith({
    "m.onnx": weightedSum([1, 3]),
    "old/m.onnx": weightedSum([1, 3], "w.bin"),
    "old/w.bin": floatBytes([0, 2, 20, 200]),
    "plan.json": '{"format": "ulpscope.plan.v1", "plan": "float128"}',
  });
  const compare = (reference: string) =>
    call(..."compare m.onnx --plan fp32 --max-error 1% --reference".split(" "), reference);
  expect(compare("old/m.onnx")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("off by 50%"),
  });
  expect(compare("plan.json").stdout).toContain("Reference: float128");
  expect(compare("fp128").status).toBe(0);
  expect(compare("absent.onnx").stderr).toContain("cannot read absent.onnx");
});
