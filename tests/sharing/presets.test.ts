// Stored work that names fp8, mxfp8 or nvfp4 keeps the meaning that those had in version 1.

import * as v from "valibot";
import { expect, test } from "vitest";
import { upgradeWork } from "../../web/workers/upgrading.ts";
import { LessonSchema } from "../../workspace/lessons/schema.ts";
import { DocumentSchema, documentLine } from "../../workspace/sharing/document.ts";
import { accepted, engine } from "../api/results.ts";

const FORMULA = "x = randn((1, 2, 40), seed=1) @ randn((40, 20), seed=2)\nx[0] @ x[0].T";

/** The outputs from before those presets changed. */
const RELEASED = new Map<string, string[]>([
  ["fp8", ["0x446b", "0x43cd", "0x43cd", "0x44b7"]],
  [" FP8, scale=channel", ["0x4463", "0x43c0", "0x43c0", "0x44b4"]],
  ["mxfp8", ["0x4464", "0x43c8", "0x43c8", "0x44ac"]],
  ["nvfp4", ["0x4480", "0x4403", "0x4403", "0x44bf"]],
]);

const wordsOf = (plan: string | undefined) =>
  accepted(engine.load(FORMULA).run({ plan })).outputs.flatMap((output) => engine.words(output));

const lessonWith = (plan: string) => ({
  format: "ulpscope.lesson.v1",
  title: "",
  question: "",
  formula: FORMULA,
  columns: [plan],
  fixes: [{ advice: "", columns: [{ plan: "float32", nodes: [{ operator: "matmul", plan }] }] }],
});

test.each([...RELEASED])("%s keeps its bits wherever it is stored", (plan, words) => {
  const file = { format: "ulpscope.plan.v1", plan, nodes: [{ name: "x", plan }] };
  const { parts } = engine.parsePlan(JSON.stringify(file));
  const link = v.parse(DocumentSchema, { model: { name: "", content: 0 }, columns: [plan] });
  const lesson = v.parse(LessonSchema, lessonWith(plan));
  const column = { plan, nodes: [], keep: [] };
  const study = { lesson: { ...lesson, columns: [column] } };
  const work = upgradeWork(engine, { text: "1", columns: [column], study } as never);
  const stored = [
    parts,
    parts.nodes[0],
    link.columns[0],
    lesson.columns[0],
    lesson.fixes[0]?.columns?.[0]?.nodes[0],
    work.columns?.[0],
    work.study?.lesson.columns[0],
  ];
  expect(stored.map((holder) => wordsOf(holder?.plan))).toEqual(stored.map(() => words));
  expect(wordsOf(plan)).not.toEqual(words);
});

test("such a column keeps its title, which a lesson may quote", () => {
  expect(engine.parsePlan('{"format": "ulpscope.plan.v1", "plan": "nvfp4"}').title).toBe("nvfp4");
});

test("today's presets and calibrated scales come through a link unchanged", () => {
  const calibrated = accepted(engine.load(FORMULA).calibrate({ plan: "w8a8" }));
  const columns = [...engine.presets(), calibrated].map(({ parts }) => parts);
  const line = documentLine(v.parse(DocumentSchema, { model: { name: "", content: 0 }, columns }));
  expect(v.parse(DocumentSchema, JSON.parse(line)).columns).toEqual(columns);
});
