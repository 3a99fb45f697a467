import { expect } from "@playwright/test";
import { npy } from "../fixtures/tensors.ts";
import { branchingModel, SAMPLES } from "../fixtures/weight-formats.ts";
import { test } from "./playground.ts";

test("a point of the curve of size becomes a column, with its formats on the graph", async ({
  playground,
  page,
}) => {
  await playground.drop({ "model.onnx": [...branchingModel()], "x.npy": [...npy(SAMPLES)] });
  await playground.show("Size");
  await page.getByLabel("Size at most").fill("6.1 kB");
  await playground.button("Find the formats").click();
  await expect(page.getByText(/^Weights take 6.016 kB.*3 int4, 1 int8/)).toBeVisible();
  await expect(playground.header("mixed, 6.016 kB")).toBeVisible();
  await expect(playground.box("loud")).toContainText("int8");
  await expect(playground.box("quiet")).toContainText("int4");

  const point = playground.button(/^all float16; 16.38 kB/);
  await point.click();
  await expect(point).toHaveAttribute("aria-pressed", "true");
  await expect(playground.header("float16, 16.38 kB")).toBeVisible();
  await expect(playground.box("quiet")).toContainText("float16");

  await page.getByLabel("Formats").fill("int4,in8");
  await playground.button("Find the formats").click();
  await expect(page.getByText(/^No search: .*"in8"/)).toBeVisible();
});
