import fs from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { peerOutput } from "../fixtures/exported.ts";
import { node, onnx } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";

test("the fix leaves as an ONNX model, from the first entry of the menu", async ({
  playground,
  page,
}) => {
  const nodes = [node("s = Mul x x", { name: "square" }), node("y = Sqrt s", { name: "root" })];
  await playground.drop({
    "m.onnx": [...onnx({ inputs: { x: [2] }, nodes })],
    "x.json": "[3, 300]",
  });
  await playground.button("Find the cheapest fix").first().click();
  await expect(playground.header("float16 + 2 nodes")).toContainText("Same values");

  await page.getByRole("button", { name: "Export", exact: true }).click();
  await page.getByRole("menuitem").first().click();
  const dialog = page.getByRole("dialog", { name: "ONNX model" });
  await expect(dialog).toContainText("under float16 + 2 nodes");
  await expect(dialog).toContainText("it gives the plan's bits");
  expect((await new AxeBuilder({ page }).include(".sheet").analyze()).violations).toEqual([]);
  const download = page.waitForEvent("download");
  await dialog.getByRole("button", { name: /^Download m.planned.onnx/ }).click();

  const file = fs.readFileSync(await (await download).path());
  expect(await peerOutput(file, { x: { shape: [2], values: [-4, 300] } })).toEqual([4, 300]);
});
