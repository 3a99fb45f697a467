import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CATALOGUE } from "../../web/state/lessonCatalogue.ts";
import { quotedValues } from "../../web/workers/quoting.ts";
import { readLesson, writeLesson } from "../../workspace/lessons/files.ts";
import { paragraphsOf, quotesOf } from "../../workspace/lessons/markup.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";
import { engine } from "../api/results.ts";

const DOCUMENTED =
  /```json\n(.*?)```/s.exec(readFileSync("docs/guides/teaching.md", "utf8"))?.[1] ?? "";

function lessonIn(text: string) {
  const reading = readLesson(text);
  return reading?.ok ? reading.lesson : expect.unreachable(reading?.message);
}

const quoted = (text: string, step = 0) =>
  quotedValues(engine, setupAt(lessonIn(DOCUMENTED), step), quotesOf(paragraphsOf(text))).map(
    (value) => (value.ok ? value.text : `fault: ${value.diagnostics[0]?.message}`),
  );

test("the documented lesson runs, also as a Windows editor saves it", () => {
  const { result, fixes } = lessonIn(DOCUMENTED);
  expect(quoted(result)).toEqual(["1", "0"]);
  expect(quoted(fixes[0]?.result ?? "", 1)).toEqual(["1"]);
  expect(lessonIn(`\ufeff${DOCUMENTED.replaceAll("\n", "\r\n")}`)).toEqual(lessonIn(DOCUMENTED));
});

test("every built-in lesson reads back as it was saved", () => {
  for (const { lesson } of CATALOGUE) {
    expect(lessonIn(writeLesson(lesson))).toEqual(lesson);
  }
});

test.each([
  ['"title"', '"heading"', /"title" is missing/],
  ['"reason"', '"why"', /"why" is not a field/],
  ['"answer": 1', '"answer": 2', /"answer": expected the place of one of the choices/],
  ['"advice": "Subtract first."', '"advice": 3', /"fixes.0.advice": expected a text/],
  ['"bfloat16"]', '{"plan": "bfloat16", "kept": []}]', /"columns.1.kept" is not a field/],
  ['"answer": 1,', '"answer": 1', /not valid JSON/],
  ["lesson.v1", "lesson.v2", /newer ulpscope/],
])("with %s changed to %s, the message names the fault", (from, to, message) => {
  expect(readLesson(DOCUMENTED.replace(from, to))).toEqual({
    ok: false,
    message: expect.stringMatching(message),
  });
});

test("other JSON is not taken for a lesson", () => {
  expect(readLesson('{"format": "ulpscope.plan.v1", "plan": "float16"}')).toBeNull();
});

test("a quote takes any expression, plan and number of digits, and its faults are told", () => {
  expect(quoted("{1 / 3 in BFloat16} {1 / 3 in e4m3, 2 digits} {arange(9) in float64}")).toEqual([
    "0.333984375",
    "0.34",
    "[0, 1, 2, 3, 4, 5, 6, 7, …]",
  ]);
  expect(quoted("{nope in float16} {y in float17x}")).toEqual([
    expect.stringMatching(/^fault: .*nope/),
    expect.stringMatching(/^fault: .*float17x/),
  ]);
});

test("braces that are no quote, and quotes inside code, stay text", () => {
  expect(quotesOf(paragraphsOf("the set {1, 2}, `{y in float16}` and {"))).toEqual([]);
});
