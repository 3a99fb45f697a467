import fs from "node:fs";
import { expect, test } from "vitest";
import { EXTERNAL_WEIGHTS, weightedSum } from "../fixtures/onnx.ts";
import { folderWith } from "./harness.ts";

const FILES = {
  "m.onnx": weightedSum([1, 3], "w.json"),
  "w.json": EXTERNAL_WEIGHTS,
  "original.onnx": weightedSum([1, 3]),
  "x.json": "[[1, 2, 3]]",
  "plan.json": '{"format": "ulpscope.plan.v1", "plan": "float16"}',
};

test.each([
  ["m.onnx", "convert m.onnx --to artifact -o ./m.onnx"],
  ["w.json", "run m.onnx -o w.json"],
  ["x.json", "run m.onnx --inputs x=x.json -o alias.json"],
  ["plan.json", "export m.onnx --plan plan.json --to report -o plan.json"],
  ["original.onnx", "tune m.onnx --plan fp16 --reference original.onnx -o original.onnx"],
  ["m.onnx", "link m.onnx --workspace m.onnx"],
])("%s outlives `%s`", (name, command) => {
  const folder = folderWith(FILES);
  fs.symlinkSync(folder.path("x.json"), folder.path("alias.json"));
  const { status, stderr } = folder.call(...command.split(" "));
  expect([status, stderr]).toEqual([2, expect.stringContaining("would overwrite")]);
  expect(fs.readFileSync(folder.path(name))).toEqual(Buffer.from(FILES[name]));
});

test("a fix may take the place of the plan that it extends", () => {
  const folder = folderWith(FILES);
  expect(folder.call("tune", "m.onnx", "--plan", "plan.json", "-o", "plan.json").status).toBe(0);
  expect(JSON.parse(folder.read("plan.json")).plan).toBe("float16");
});

test.each(["missing/plan.json", "."])("%s is refused before the model is even read", (output) => {
  const { status, stderr } = folderWith({}).call(
    "tune",
    "absent.onnx",
    "--plan",
    "fp16",
    "-o",
    output,
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining(`cannot write ${output}`)]);
});
