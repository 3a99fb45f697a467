import fs from "node:fs";
import { expect } from "@playwright/test";
import { DATA_FILE, withData } from "../fixtures/large-models.ts";
import { floatBytes, node, TYPES } from "../fixtures/onnx.ts";
import { test } from "./playground.ts";
import { waitUntilStored } from "./sharing.ts";

test("a large file is read where it lies, asked for again, and known when it has changed", async ({
  playground,
  page,
}, testInfo) => {
  // The table lies past 4 GiB, behind a hole that takes no room on the disk.
  const start = 5 * 2 ** 30;
  const inputs = { ids: { type: TYPES.int64, shape: [1] } };
  const graph = { inputs, nodes: [node("y = Gather table ids")] };
  const [model, data] = [testInfo.outputPath("model.onnx"), testInfo.outputPath(DATA_FILE)];
  function writeTable(value: number) {
    fs.writeFileSync(data, "");
    fs.truncateSync(data, start);
    fs.appendFileSync(data, floatBytes(Array(2000).fill(value)));
  }
  fs.writeFileSync(model, withData(graph, { table: [1000, 2] }, start).file);
  writeTable(1.5);
  const open = (...files: string[]) =>
    page.locator("header input[type=file]").first().setInputFiles(files);
  const request = page.getByRole("region", { name: "Files to give again" });
  const limit = page.getByLabel("Error limit");

  await open(model, data);
  await expect(playground.row("[0, 0]").first()).toContainText("1.5");
  await limit.fill("0.25");
  await limit.blur();
  await waitUntilStored(playground);
  const { usage } = await page.evaluate(() => navigator.storage.estimate());
  expect(usage).toBeLessThan(2 ** 24);

  await page.reload();
  await expect(request).toContainText(`${DATA_FILE} 5 GiB`);
  await open(model, data);
  await expect(playground.row("[0, 0]").first()).toContainText("1.5");
  await expect(limit).toHaveValue("0.25");

  writeTable(2.5);
  fs.utimesSync(data, 1e9, 1e9);
  await expect(request).toBeVisible();
  await open(data);
  await expect(page.getByRole("alert")).toContainText(`${DATA_FILE} was modified on`);
  await playground.button("Use with this work's edits").click();
  await expect(playground.row("[0, 0]").first()).toContainText("2.5");
  await expect(limit).toHaveValue("0.25");

  await playground.button("Share").click();
  await expect(page.getByRole("dialog")).toContainText("at most 1 GiB can be shared");
  fs.rmSync(data);
});
