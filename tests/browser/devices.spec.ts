import { expect } from "@playwright/test";
import { node, onnx } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

const TERMS = 4096;
const repeated = (values: number[]) =>
  Array.from({ length: TERMS }, (_, place) => values[place % values.length]);

/** The lesson's dot product, which is 2,022.5. An H100 makes 1,800.625 of it in e4m3. */
const FILES = {
  "m.onnx": [
    ...onnx({
      inputs: { x: [1, TERMS], w: [TERMS, 1] },
      nodes: [node("y = MatMul x w", { name: "layer" })],
    }),
  ],
  "x.json": JSON.stringify({
    x: [repeated([1.125, 0.1171875, 1.875, 0.40625])],
    w: repeated([0.875, 0.9375, 0.171875, 1.375]).map((value) => [value]),
  }),
};

test("a device is chosen from a list, blamed, drawn and promoted", async ({ page, playground }) => {
  await playground.drop(FILES);
  await playground.button("+ Add column").click();
  await page.getByRole("radio", { name: "Devices" }).click();
  await playground.button("fp8 on B200, never measured").waitFor();
  await playground.button("fp8 on H100").click();
  await page.getByRole("textbox", { name: /limit/i }).fill("0.03");
  await page.keyboard.press("Enter");
  await expect(playground.findings).toContainText("The H100's accumulator keeps 13 fraction bits");

  await playground.row("[0, 0]").last().getByRole("button").click();
  const block = page.getByRole("table", { name: "One block of the sum" });
  await expect(block.getByRole("row")).toHaveCount(35);
  await expect(block.getByRole("deletion").first()).toBeVisible();

  await playground.button("Promote its sums").click();
  await expect(playground.header("fp8 on H100, promoted")).toBeVisible();
});

test("observed outputs are matched to a device", async ({ page, playground }) => {
  await playground.drop(FILES);
  await playground.button("+ Add column").click();
  await page.getByLabel("Or outputs observed on your device").setInputFiles({
    name: "y.json",
    mimeType: "application/json",
    buffer: Buffer.from('{"y": [[2021.625]]}'),
  });
  await expect(playground.findings).toContainText("H100 promoted every 128, bit for bit");
  await playground.button(/^Add a column for/).click();
  await expect(playground.row("[0, 0]").filter({ hasText: "2021.625" })).toHaveCount(2);
});
