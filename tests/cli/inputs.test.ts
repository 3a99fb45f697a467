import fs from "node:fs";
import { expect, test } from "vitest";
import { NO_WEIGHTS } from "../fixtures/artifacts.ts";
import { DIFFERENCE, EXTERNAL_WEIGHTS, weightedSum } from "../fixtures/onnx.ts";
import { npy, npz } from "../fixtures/tensors.ts";
import { folderWith } from "./harness.ts";

/** The word of 321, which is [1, 2, 3] · [1, 10, 100]. */
const SUM = "0x43a08000";

test("external data is read from beside the model, and through no link that leaves it", () => {
  const folder = folderWith({
    "m/model.onnx": weightedSum([3], "w.bin"),
    "w.bin": EXTERNAL_WEIGHTS,
    "x.npy": npy([1, 2, 3]),
  });
  const run = () => folder.callForJson("run", "m/model.onnx", "--inputs", "x.npy");
  expect(run()).toMatchObject({ exit: 1, diagnostics: [{ code: "missing-file" }] });

  fs.symlinkSync("../w.bin", folder.path("m/w.bin"));
  expect(run()).toMatchObject({ exit: 1, diagnostics: [{ code: "unsafe-path" }] });

  fs.renameSync(folder.path("w.bin"), folder.path("m/w.bin"));
  expect(run()).toMatchObject({ exit: 0, outputs: [{ bits: [SUM] }] });
});

test("--dim and --generate shape the inputs, and -o writes the outputs by name", () => {
  const folder = folderWith({ "m.onnx": weightedSum(["batch", 3]) });
  const options = ["--dim", "batch=2", "--generate", "ramp", "-o", "y.json"];
  expect(folder.call("run", "m.onnx", ...options).stderr).toContain("can hide an overflow");
  // They are 210 and 543.
  expect(JSON.parse(folder.read("y.json")).outputs).toEqual([
    { name: "y", dtype: "float32", shape: [2], bits: ["0x43520000", "0x4407c000"] },
  ]);
  expect(folder.call("run", "m.onnx", "-o", "y.txt").status).toBe(2);
});

test("a fault in one of several files is shown in that file", () => {
  const folder = folderWith({ "m.onnx": DIFFERENCE, "p.npy": npy([1, 2]), "q.csv": "u,v\n1,2x" });
  const { stderr } = folder.call("run", "m.onnx", "--inputs", "b=p.npy", "--inputs", "q.csv");
  expect(stderr).toMatch(/^q\.csv:2:3: error.*\n {2}2 \| 1,2x\n/);
});

test("check takes the weights that an artifact lacks", () => {
  const weights = npz({
    "1.weight": [
      [1, 1, 1],
      [2, 2, 2],
    ],
    "1.bias": [0, 0],
  });
  const folder = folderWith({ "m.json": NO_WEIGHTS, "w.npz": weights });
  expect(folder.callForJson("check", "m.json", "--inputs", "w.npz").status).toBe("runnable");
});

test("StableHLO whose lines end with CR alone is read, and a fault is shown in its line", () => {
  const lines = [
    "// Doubles a number.",
    "func.func @main(%x: tensor<f32>) -> tensor<f32> {",
    "  %y = stablehlo.add %x, %x : tensor<f32> // x + x",
    "  return %y : tensor<f32>",
    "}",
  ].join("\r");
  const folder = folderWith({ "good.mlir": lines, "bad.mlir": lines.replace("%x, %x", "%x, %z") });
  const { outputs } = folder.callForJson("run", "good.mlir", "--generate", "ones");
  expect(outputs).toMatchObject([{ bits: ["0x40000000"] }]);
  expect(folder.call("run", "bad.mlir").stderr).toContain("3 |   %y = stablehlo.add %x, %z");
});
