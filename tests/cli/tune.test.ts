import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { createEngine } from "../../dist/api/index.js";
import { ROW_SUM_WORDS, ROW_SUMS } from "../fixtures/artifacts.ts";
import { folderWith, PROGRAM } from "./harness.ts";

/** The square of 300 overflows float16, and its root fits again. */
const LENGTH = `
func.func @main() -> tensor<f32> {
  %x = stablehlo.constant dense<300.0> : tensor<f32>
  %square = stablehlo.multiply %x, %x : tensor<f32>
  %root = stablehlo.sqrt %square : tensor<f32>
  %negated = stablehlo.negate %root : tensor<f32>
  return %negated : tensor<f32>
}`;

test("an overflow is fixed by keeping its node and the one that brings it back into range", () => {
  const { callForJson } = folderWith({ "m.mlir": LENGTH });
  expect(callForJson("tune", "m.mlir", "--plan", "f16", "--max-error", "0.01")).toMatchObject({
    exit: 0,
    result: "minimal",
    keep: ["%square", "%root"],
    relative_error: 0,
  });
});

test("the fix is saved as a plan that run takes", () => {
  const { call, callForJson } = folderWith({ "m.json": ROW_SUMS });
  const { stdout } = call("tune", "m.json", "--plan", "bf16", "--max-error", "0", "-o", "fix.json");
  expect(stdout).toContain("Keeping 1 of 2 nodes and weights");
  const { outputs } = callForJson("run", "m.json", "--plan", "fix.json");
  expect(outputs[0].bits).toEqual(ROW_SUM_WORDS.declared);
});

test("a plan file is shown by its settings and a count, and not as JSON", () => {
  const plan = { format: "ulpscope.plan.v1", plan: "float16", keep: ["%square", "%root"] };
  const { call } = folderWith({ "m.mlir": LENGTH, "fix.json": JSON.stringify(plan) });
  for (const command of ["run", "compare", "tune", "sensitivity"]) {
    const { stdout } = call(command, "m.mlir", "--plan", "fix.json");
    expect(stdout).toContain("float16 + 2 nodes\n");
    expect(stdout).not.toContain("ulpscope.plan.v1");
  }
});

test("a limit that float32 cannot meet is said to be so, and no plan is written", () => {
  const { callForJson, list } = folderWith({ "m.json": ROW_SUMS });
  const options = ["--generate", "normal", "--plan", "f16", "--max-error", "1e-12"];
  expect(callForJson("tune", "m.json", ...options, "-o", "fix.json")).toMatchObject({
    exit: 1,
    result: "impossible",
    keep: [],
    message: expect.stringContaining("with everything kept"),
  });
  expect(list()).toEqual(["m.json"]);
});

test("a budget or a listener ends the search, with the best answer so far", async () => {
  const model = (await createEngine()).load(LENGTH);
  expect(model.tune({ plan: "f16", budget: 1 })).toMatchObject({ result: "unfinished", trials: 1 });
  expect(model.tune({ plan: "f16", onProgress: ({ keep }) => keep === null })).toMatchObject({
    result: "sufficient",
    keep: expect.arrayContaining(["%square", "%root"]),
  });
});

test("Ctrl-C gives the best answer so far", () => {
  // The signal is raised from inside the search, as soon as that has a set that works.
  const interrupt = `
    process.stderr.isTTY = true;
    process.stderr.write = (text) => {
      if (text.includes("kept so far")) {
        process.kill(process.pid, "SIGINT");
        for (;;);
      }
    };`;
  const { path, read } = folderWith({ "m.mlir": LENGTH, "interrupt.mjs": interrupt });
  const call = ["tune", path("m.mlir"), "--plan", "f16", "-o", path("fix.json"), "--json"];
  const { status, stdout } = spawnSync(
    process.execPath,
    ["--import", path("interrupt.mjs"), PROGRAM, ...call],
    { encoding: "utf8" },
  );
  const keep = expect.arrayContaining(["%square", "%root"]);
  expect(JSON.parse(stdout)).toMatchObject({ result: "sufficient", keep, relative_error: 0 });
  expect(JSON.parse(read("fix.json"))).toMatchObject({ keep });
  expect(status).toBe(0);
});

test("the ending of the name says what is written, and an unknown one is refused", () => {
  const { call, callForJson, list } = folderWith({ "m.mlir": LENGTH });
  expect(call("tune", "m.mlir", "--plan", "f16", "-o", "fixed.pt")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("end the name in .onnx or .mlir"),
  });
  expect(list()).toEqual(["m.mlir"]);

  call("tune", "m.mlir", "--plan", "f16", "-o", "fixed.mlir");
  // -300 in float16.
  expect(callForJson("run", "fixed.mlir").outputs[0].bits).toEqual(["0xdcb0"]);
});
