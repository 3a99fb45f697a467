import { expect } from "@playwright/test";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { DIFFERENCE, EXTERNAL_WEIGHTS, node, onnx, weightedSum } from "../fixtures/onnx.ts";
import { npy } from "../fixtures/tensors.ts";
import { test } from "./playground.ts";

test("an ONNX model gets its external data and a batch, one after another", async ({
  playground,
}) => {
  await playground.drop({ "m.onnx": [...weightedSum([1, 3], "m.onnx.data")] });
  await expect(playground.results).toContainText(/needs its external data.*m\.onnx\.data/);

  await playground.drop({ "m.onnx.data": [...EXTERNAL_WEIGHTS] });
  await playground.openTab("Source");
  await expect(playground.source).toContainText("/head/MatMul = MatMul(x, w) : float32 [1]");
  await expect(playground.results).toContainText("These inputs are random");

  await playground.drop({ "rows.csv": "a;b;c\r\n1;2;3\r\n2;1;0\r\n" });
  // The last column quantises the weights.
  await expect(playground.row("[1]")).toHaveText([...Array(4).fill("12"), /^1[12]/]);
  await expect(playground.results).toContainText("Inputs from rows.csv, 2 samples");
});

test("inputs add up, and a later file replaces one for the same input", async ({ playground }) => {
  await playground.drop({ "b.npy": [...npy([1, 2])], "m.onnx": [...DIFFERENCE] });
  await expect(playground.results).toContainText("Some inputs are random: a.");

  await playground.drop({ "a.json": "[5, 7]" });
  await expect(playground.row("[1]")).toHaveText(Array(5).fill("5"));

  await playground.drop({ "both.json": '{"a": [0, 9], "b": [0, 1]}' });
  await expect(playground.row("[1]")).toHaveText(Array(5).fill("8"));
});

test("fields set an open extent, and how inputs are made up", async ({ playground, page }) => {
  const model = onnx({ inputs: { x: ["batch"] }, nodes: [node("y = Neg x")] });
  await playground.drop({ "m.onnx": [...model] });
  await expect(playground.box("y")).toBeVisible();
  await page.getByRole("tab", { name: "Inputs" }).click();
  await page.getByRole("textbox", { name: "batch" }).fill("4");
  await page.keyboard.press("Enter");
  await playground.button("Suited to the model").click();
  await page.getByRole("menuitem", { name: /Ramp/ }).click();
  await expect(playground.row("[3]")).toHaveText(Array(5).fill("-3"));
});

test("a problem in a binary model leads to its line in the listing", async ({
  playground,
  page,
}) => {
  const nodes = [node("h = StringSplit x"), node("y = Neg h")];
  await playground.drop({ "m.onnx": [...onnx({ inputs: { x: [1] }, nodes })] });
  await playground.button(/Error node h.*StringSplit \(1 node\)/).click();
  await playground.button("Show in source").click();
  await expect(page.locator(".cm-activeLine")).toHaveText("h = StringSplit(x)");
});

test("the slider walks a model to its overflow", async ({ playground, page }) => {
  await playground.drop({ "sums.json": ROW_SUMS });
  await expect(playground.row("[0]").first()).toHaveText("258");
  await playground.openTab("Inputs");
  await expect(page.getByRole("list", { name: "Inputs" })).toContainText(
    /float32 \[2, 3\].*stored/,
  );
  const slider = page.getByRole("slider", { name: "Scale" });
  // 258 × 2^7 fits float16, and 256 × 2^8 is past its 65,504.
  await slider.fill("7");
  await expect(playground.row("[0]").first()).toHaveText("33024");
  await expect(playground.header("float16")).toContainText("within");
  await slider.press("ArrowRight");
  await expect(playground.results).toContainText("is scaled: × 256");
  await expect(playground.findings).toContainText("overflows float16");
});
