import { expect } from "@playwright/test";
import { FEATURES, languageModel, outlierModel, scattered } from "../fixtures/measures.ts";
import { TOKENIZER } from "../fixtures/media.ts";
import { node, onnx, tensor, weightedSum } from "../fixtures/onnx.ts";
import { npy } from "../fixtures/tensors.ts";
import { test } from "./playground.ts";

test("a column is held to the measure that suits its output, and its layers are ranked", async ({
  playground,
  page,
}) => {
  await playground.drop({ "model.onnx": [...outlierModel()], "x.npy": [...npy(FEATURES)] });
  await playground.addColumn("declared,weights=int8");
  const header = page.locator("[data-title]").last();
  await expect(header).toContainText("KL");

  await playground.button("Measures").click();
  await page.getByLabel("What logits is").selectOption("embeddings");
  await page.getByLabel("Cosine similarity at least").fill("0.999");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(header).toContainText("under cosine 0.999");
  await expect(header).not.toContainText("top-1");

  await playground.show("Layers");
  const table = page.getByRole("table", { name: /^Layers/ });
  await expect(table.getByRole("button")).toHaveCount(4);
  await expect(table.locator("tbody").first()).toContainText(/^blocks\.11up/);
  await expect(table).toContainText("cosine similarity");
});

test("a language model's next tokens stand side by side", async ({ playground, page }) => {
  await playground.drop({ "model.onnx": [...languageModel()], "tokenizer.json": TOKENIZER });
  const tokens = page.getByRole("region", { name: "Next tokens" }).getByRole("table").first();
  await expect(tokens.getByRole("row").nth(1).getByRole("cell")).toHaveText(
    Array(5).fill(/^".+" [\d.]+%$/),
  );
});

test("a new model takes over the limits that suit its outputs, and says which do not", async ({
  playground,
  page,
}) => {
  await playground.button("Measures").click();
  await page.getByLabel("KL divergence at most").fill("0.25");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");

  await playground.drop({ "sum.onnx": [...weightedSum([1, 3])] });
  await expect(playground.results).toContainText("No output here suits the limit of 0.25 on KL");
  await expect(playground.header("declared")).toContainText("✓ within 0.001");

  await playground.drop({ "model.onnx": [...outlierModel()], "x.npy": [...npy(FEATURES)] });
  await expect(playground.results).toContainText("has the limit of 0.25 on KL divergence");
  await expect(playground.header("declared")).toContainText("✓ within KL 0.25");
  await playground.button("Use the defaults").click();
  await expect(playground.header("declared")).toContainText("✓ within 0.001");
});

test("a tick names the limit of the output on show", async ({ playground, page }) => {
  const detector = onnx({
    inputs: { x: [12, 8] },
    initializers: { classes: tensor(scattered(8, 5)), corners: tensor(scattered(8, 4)) },
    nodes: [node("logits = MatMul x classes"), node("boxes = MatMul x corners")],
    outputs: ["logits", "boxes"],
  });
  await playground.drop({ "model.onnx": [...detector], "x.npy": [...npy(FEATURES)] });
  await playground.button("Measures").click();
  await page.getByLabel("KL divergence at most").fill("0.25");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await expect(playground.header("float16")).toContainText("✓ within KL 0.25");
  await playground.choose("Output 0", "Output 1");
  await expect(playground.header("float16")).toContainText("✓ within 0.01");
});
