/// <reference types="vite/client" />
import { expect, test } from "vitest";
import { createEngine } from "../../wasm/api/index.ts";
import { readDropped } from "../../web/opening/readDropped.ts";
import { columnOf } from "../../web/state/columns.ts";
import { EXAMPLES, exampleText } from "../../web/state/examples.ts";
import { update } from "../../web/state/update.ts";
import { initialWorkbench } from "../../web/state/workbench.ts";
import { createService } from "../../web/workers/service.ts";
import { ROW_SUMS } from "../fixtures/artifacts.ts";
import { handMadeLink } from "../sharing/support.ts";

const core = createService(createEngine());
const start = initialWorkbench({ name: "open.json", text: ROW_SUMS });

async function drop(files: Record<string, string | object>) {
  const held = Object.entries(files).map(
    ([name, content]) =>
      new File([typeof content === "string" ? content : JSON.stringify(content)], name),
  );
  const { actions, complaints } = await readDropped(held, start.work, [columnOf("declared")], core);
  return { ...actions.reduce(update, start), complaints };
}

const plan = { format: "ulpscope.plan.v1", plan: "half", keep: ["1"] };
const kept = { plan: "float16", nodes: [], keep: ["1"] };
const lesson = {
  format: "ulpscope.lesson.v1",
  title: "T",
  question: "?",
  formula: "1",
  columns: ["half"],
};

test("a plan file adds a column, or is the only one of a model that comes with it", async () => {
  expect(await drop({ "plan.json": plan })).toMatchObject({
    work: { name: "open.json", columns: [{ plan: "declared" }, kept] },
    selection: { column: 2 },
  });
  const { work } = await drop({ "plan.json": plan, "new.json": ROW_SUMS });
  expect(work).toMatchObject({ name: "new.json", columns: [kept] });
});

test("a lesson file opens at its question", async () => {
  const { work } = await drop({ "lesson.json": `\ufeff${JSON.stringify(lesson)}` });
  expect(work.study).toMatchObject({ name: null, isRevealed: false, lesson: { title: "T" } });
});

test.each([
  { ...plan, plan: "float17" },
  { ...lesson, columns: ["float17"] },
])("a $format file with an unknown plan changes nothing", async (content) => {
  const { work, complaints } = await drop({ "bad.json": content });
  expect([work, complaints]).toEqual([start.work, [expect.stringMatching(/^bad.json .*float17/)]]);
});

test("a file that holds a link opens alone", async () => {
  const link = handMadeLink({ model: { name: "digits.json", content: "example" }, columns: [] });
  const { work, complaints } = await drop({ "a.json": ROW_SUMS, "link.txt": `${link}\r\n` });
  expect(JSON.parse(work.text).format).toBe("torchlean.ir.v2");
  expect([work.name, complaints]).toEqual([
    "digits.json",
    [expect.stringMatching(/^a.json was not/)],
  ]);
});

test("every example in the menu has its files", async () => {
  for (const name of EXAMPLES.flatMap(({ name, inputs }) => [name, inputs ?? name])) {
    expect([name, typeof (await exampleText(name))]).toEqual([name, "string"]);
  }
});
