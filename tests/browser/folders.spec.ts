import fs from "node:fs";
import path from "node:path";
import { expect, type Page, type TestInfo } from "@playwright/test";
import jpeg from "jpeg-js";
import { echo, png, TOKENIZER, textModel } from "../fixtures/media.ts";
import { test } from "./playground.ts";

/** A script cannot put a folder into a drop, so the browser itself drags one from the disk. */
async function dropFolder(page: Page, info: TestInfo, files: Record<string, string | Uint8Array>) {
  const folder = info.outputPath("tiny");
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, x: 30, y: 30, data });
  }
}

test("a dropped folder gives a verdict, on a sample sentence and then on typed text", async ({
  playground,
  page,
}, info) => {
  await dropFolder(page, info, {
    "onnx/model_quantized.onnx": textModel(2),
    "onnx/model.onnx": textModel(),
    "tokenizer.json": TOKENIZER,
    "README.md": "# Tiny",
    "model.safetensors": "never read",
    ".DS_Store": "\0",
  });
  await expect(playground.results).toContainText("runs on a sample sentence");
  await expect(playground.header("float16")).toContainText("within");
  await expect(page.getByRole("alert")).toHaveCount(0);

  await playground.button("Type your own").click();
  await page.getByRole("textbox", { name: "Text" }).fill("the mat\ncat");
  await playground.button("Run on this text").click();
  await expect(playground.results).toContainText("Inputs from the text, 2 samples");
  await expect(playground.findings).toContainText("float16");
  await expect(playground.row("[0, 0, 1, 0]").first()).toHaveText("4");
  await expect(page.getByRole("textbox", { name: "length" })).toHaveAccessibleDescription(
    /axis 1 of input_ids/,
  );

  await playground.choose("Switch", /model_quantized/);
  await expect(playground.row("[0, 0, 1, 0]").first()).toHaveText("8");
  await expect(page.locator(".app")).toHaveAttribute("data-storage", "stored");
  await page.reload();
  await expect(page.getByRole("textbox", { name: "Text" })).toHaveValue("the mat\ncat");
});

test("pictures are prepared by a guess that can be changed", async ({ playground, page }) => {
  const white = jpeg.encode({ width: 1, height: 1, data: [255, 255, 255, 255] }, 100).data;
  await playground.drop({
    "m.onnx": [...echo([1, 1, 1, 3])],
    "a.png": [...png(1, [[255, 0, 51]])],
    "b.jpg": [...white],
  });
  await expect(playground.row("[0, 0, 0, 0]").first()).toHaveText("1");
  await playground.button("Change the inputs").click();
  await page.getByRole("combobox", { name: "channels" }).selectOption("bgr");
  await page.getByRole("textbox", { name: "scale" }).fill("1");
  await playground.button("Apply").click();
  await expect(playground.row("[0, 0, 0, 0]").first()).toHaveText("51");
  await expect(playground.row("[1, 0, 0, 0]").first()).toHaveText("255");
});
