import { expect, test } from "vitest";
import { fileAt } from "../../web/opening/fetchModel.ts";
import { readPasted } from "../../web/opening/readPasted.ts";
import { initialWorkbench } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import { engine } from "../api/results.ts";
import { BAD_PRODUCT, ROW_SUMS } from "../fixtures/artifacts.ts";

const core = createService(Promise.resolve(engine));
const { work } = initialWorkbench({ name: "open.json", text: ROW_SUMS });

test.each([
  "see you at noon",
  "see https://example.org/page?x=1",
  "model.half()",
  "2026-12-30",
  "module not found",
  "42",
  "1, 2",
  '{"format": "pdf"}',
])("pasting %s changes nothing, and offers a way on", async (text) => {
  const { actions, question } = await readPasted(text, work, [], core);
  expect(actions).toEqual([]);
  expect(question?.answers[0]?.actions).not.toHaveLength(0);
});

test.each([
  ["an artifact", ROW_SUMS],
  ["an artifact with a mistake", BAD_PRODUCT],
  ["a formula", "s = sum(ones(300))"],
])("%s that is pasted opens", async (_, text) => {
  const { actions } = await readPasted(text, work, [], core);
  expect(actions).toMatchObject([{ type: "open", origin: "paste", file: { text } }]);
});

test("a pasted address waits for the user's word, unless it cannot be fetched safely", async () => {
  const address = "https://example.org/model.onnx";
  expect(await readPasted(` ${address}\n`, work, [], core)).toMatchObject({ actions: [], address });
  for (const unsafe of ["http://example.org/model.onnx", "https://me:secret@example.org/m.onnx"]) {
    const opening = await readPasted(unsafe, work, [], core);
    expect([opening.address, opening.complaints.length]).toEqual([undefined, 1]);
  }
});

test.each([
  [
    "https://huggingface.co/a/b/blob/main/onnx/m.onnx",
    "https://huggingface.co/a/b/resolve/main/onnx/m.onnx",
  ],
  [
    "https://github.com/a/b/blob/main/m.onnx#top",
    "https://raw.githubusercontent.com/a/b/main/m.onnx",
  ],
  ["https://example.org/a/b/blob/main/m.onnx?v=2", "https://example.org/a/b/blob/main/m.onnx?v=2"],
])("the file that %s shows is at %s", (page, file) => {
  expect(fileAt(page).href).toBe(file);
});
