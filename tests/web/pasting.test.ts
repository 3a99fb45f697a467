import { expect, test } from "vitest";
import { readPasted } from "../../web/opening/readPasted.ts";
import { initialWorkbench } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import { engine } from "../api/results.ts";
import { BAD_PRODUCT, ROW_SUMS } from "../fixtures/artifacts.ts";

const core = createService(Promise.resolve(engine));
const { work } = initialWorkbench({ name: "open.json", text: ROW_SUMS });

test.each([
  "see you at noon",
  "https://example.org/page?x=1",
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
