import { expect } from "@playwright/test";
import { node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

test("scales are fixed from some inputs, and clip the next", async ({ playground }) => {
  const layer = onnx({
    inputs: { x: [1] },
    initializers: { w: tensor([[1]]) },
    nodes: [node("y = MatMul x w", { name: "layer" })],
  });
  await playground.drop({ "m.onnx": [...layer], "x.json": '{"x": [255]}' });
  await expect(playground.row("[0]").first()).toHaveText("255");
  await playground.button("+ Add column").click();
  await playground.button(/^w8a8/).click();
  await playground.choose("w8a8", "Fix its scales from these inputs…");
  await playground.button("Add the column").click();
  await playground.drop({ "later.json": '{"x": [1020]}' });
  await expect(playground.row("[0]").first()).toHaveText("1020");
  await expect(playground.row("[0]").last()).toHaveText("255");
  await expect(playground.findings).toContainText("clipped by uint8");
});

test("a file's quantiser is left out from its finding", async ({ playground }) => {
  const pair = onnx({
    inputs: { x: [1] },
    initializers: { step: tensor(4), zero: tensor(0, TYPES.int8) },
    nodes: [
      node("q = QuantizeLinear x step zero", { name: "Q" }),
      node("y = DequantizeLinear q step zero"),
    ],
  });
  await playground.drop({ "m.onnx": [...pair], "x.json": '{"x": [1.5]}' });
  await playground.button("Leave this pair out").first().click();
  await expect(playground.row("[0]").nth(2)).toHaveText("1.5");
});
