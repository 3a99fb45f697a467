import { expect, test } from "vitest";
import { node, onnx, TYPES } from "../fixtures/onnx.ts";
import { folderWith } from "./harness.ts";

test("run and explain sum a 16-bit model in float32, unless the plan is declared", () => {
  const inputs = { x: { type: TYPES.half, shape: [4096] } };
  const { callForJson } = folderWith({
    "mean.onnx": onnx({ inputs, nodes: [node("y = ReduceMean x")] }),
  });
  const subject = ["mean.onnx", "--generate", "ones"];
  const plan = "declared,compute=float32";
  expect(callForJson("run", ...subject)).toMatchObject({ plan, outputs: [{ bits: ["0x3c00"] }] });
  expect(callForJson("explain", ...subject, "--node", "x")).toMatchObject({ plan });
  // In float16 the sum stalls at 2048, which makes the mean one half.
  expect(callForJson("run", ...subject, "--plan", "declared").outputs).toMatchObject([
    { bits: ["0x3800"] },
  ]);
});
