import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { node, onnx, tensor } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

/** Most of its results are past float16's range. */
function amplifier(output: string, shape: number[]): number[] {
  const nodes = [node("h = Mul x gain"), node(`${output} = Mul h gain`)];
  return [...onnx({ inputs: { x: shape }, initializers: { gain: tensor(1000) }, nodes })];
}

test("outputs are shown as pictures, sound and classes", async ({ playground, page }) => {
  const output = page.getByRole("region", { name: "Output" });
  await playground.drop({ "m.onnx": amplifier("y", [1, 3, 16, 16]) });
  await expect(output.getByRole("figure")).toHaveText([/float64/, /float16/, /NaN or ∞ in \d+/]);
  await playground.header("declared").click();
  await expect(output).toContainText(/yellow is \d\.\de-[789] of the range/);

  await playground.drop({ "m.onnx": amplifier("audio", [1, 40_000]) });
  await expect(output.getByRole("figure").nth(1)).toContainText(/float16.*NaN or ∞/);
  await playground.button("Play float64").click();
  await expect(playground.button("Stop float64")).toBeVisible();
  expect((await new AxeBuilder({ page }).include(".details").analyze()).violations).toEqual([]);

  // The first image of the example is labelled 2.
  await playground.choose("Examples", "Handwritten digits");
  await expect(playground.header("float64")).toContainText("accuracy");
  await playground.show("Output");
  await expect(output.getByRole("row").nth(1).getByRole("cell")).toHaveText(
    Array(5).fill(/^class 2/),
  );
});
