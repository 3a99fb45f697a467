import { expect } from "@playwright/test";
import { cancelling, rows } from "../fixtures/damage.ts";
import { node, onnx, TYPES, tensor } from "../fixtures/onnx.ts";
import { THRESHOLD } from "../fixtures/onnx-flow.ts";
import { npy } from "../fixtures/tensors.ts";
import { test } from "./playground.ts";

test("what is usual for a format gets no tick", async ({ playground }) => {
  await expect(playground.header("fp8")).toContainText("≈ usual, but over 0.05");
  await expect(playground.findings).toContainText(/fp8: The output is off by .*decisions change/);
});

test("a ruined sample is shown, explained and fixed", async ({ playground }) => {
  const values = rows(8, (i) => Array(4).fill(i === 0 ? 4096 : 0.5));
  await playground.drop({ "m.onnx": [...cancelling(["batch", 4])], "x.npy": [...npy(values)] });
  await expect(playground.header("float16")).toContainText(/A sample is off.*✕ over the limit/);
  const finding = playground.findings.getByRole("listitem").filter({ hasText: /^✕ float16/ });
  await expect(finding).toContainText("sample 1 is off by 100%");
  await finding.getByRole("button", { name: "Find the cheapest fix" }).click();
  await expect(playground.header("float16 + 2 nodes")).toContainText("✓ within");
});

test("a plan that changes a count is shown, traced and fixed", async ({ playground }) => {
  await playground.drop({ "m.onnx": [...THRESHOLD], "x.npy": [...npy([0.5, 0.75, 8, -8])] });
  await expect(playground.header("bfloat16")).toContainText("Diverges");
  const finding = playground.findings.getByRole("listitem").filter({ hasText: /^✕ bfloat16/ });
  await expect(finding).toContainText("The rounding of raised (Add) alone changes it");
  await finding.getByRole("button", { name: "Find the cheapest fix" }).click();
  await expect(playground.header("bfloat16 + 2 nodes")).toContainText("✓ within");
});

test("narrow weights ask for their original, which then lasts through a link", async ({
  playground,
  page,
}) => {
  const product = node("y = MatMul x w");
  const original = onnx({
    inputs: { x: [1, 1] },
    initializers: { w: tensor([[1.25]]) },
    nodes: [product],
  });
  const quantised = onnx({
    inputs: { x: [1, 1] },
    initializers: { steps: tensor([[1]], TYPES.int8), step: tensor(1) },
    nodes: [node("w = DequantizeLinear steps step"), product],
  });
  await playground.drop({ "int8.onnx": [...quantised], "x.npy": [...npy([[4]])] });
  await expect(playground.findings).toContainText("stores 1 weight in as little as int8");

  const choosing = page.waitForEvent("filechooser");
  await playground.button("Choose the original…").click();
  await (await choosing).setFiles({
    name: "fp32.onnx",
    mimeType: "application/onnx",
    buffer: original,
  });
  await expect(playground.findings).toContainText(
    "own weights, constants and steps, the output is off by 20%",
  );

  await playground.button("Share").click();
  const link = await page.getByRole("textbox", { name: "Link", exact: true }).inputValue();
  await page.keyboard.press("Escape");
  await playground.choose("float64", "Measure against this file itself");
  await expect(playground.row("[0, 0]").first()).toHaveText("4");

  await page.goto(link);
  await expect(playground.header("float64")).toContainText("the reference: fp32.onnx");
  await expect(playground.row("[0, 0]").first()).toHaveText("5");
});
