import { expect, test } from "vitest";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { folderWith } from "./harness.ts";

const FILES = {
  "m.onnx": onnx({
    inputs: { x: [1] },
    initializers: { w: tensor([[1]]) },
    nodes: [node("y = MatMul x w", { name: "layer" })],
  }),
  "seen.json": '{"x": [[1], [255]]}',
  "new.json": '{"x": [1000]}',
};
const CALIBRATE = ["calibrate", "m.onnx", "--plan", "w8a8", "-o", "fixed.json"];

test("calibrate writes a plan whose scales clip other inputs", () => {
  const { call, callForJson } = folderWith(FILES);
  expect(call(...CALIBRATE, "--inputs", "seen.json").stdout).toContain("1 scale from 2 samples");
  const { outputs } = callForJson("run", "m.onnx", "--plan", "fixed.json", "--inputs", "new.json");
  expect(outputs[0].bits).toEqual(["0x437f0000"]);
});

test("with no inputs it writes nothing", () => {
  const { callForJson, list } = folderWith(FILES);
  expect(callForJson(...CALIBRATE)).toMatchObject({ exit: 1, ok: false });
  expect(list()).not.toContain("fixed.json");
});
