import { expect, test } from "vitest";
import { beginWriting, blankLesson } from "../../web/state/drafts.ts";
import { CATALOGUE, lessonNamed } from "../../web/state/lessonCatalogue.ts";
import { NEW_FORMULA } from "../../web/state/starter.ts";
import { hasStrayed } from "../../web/state/study.ts";
import { update } from "../../web/state/update.ts";
import { type Action, initialWorkbench } from "../../web/state/workbench.ts";
import { doesWhatFixDoes } from "../../web/workers/attempts.ts";
import { withEditAt } from "../../workspace/lessons/carrying.ts";
import { lessonFaults } from "../../workspace/lessons/faults.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";
import { engine } from "../api/results.ts";

const after = (...actions: Action[]) =>
  actions.reduce(update, initialWorkbench({ name: "a.json", text: "{}" }));
const lessonOf = (name: string) => lessonNamed(name) ?? expect.unreachable();
const resume = (name: string): Action => ({ type: "resumeLesson", name, lesson: lessonOf(name) });
const softmax = lessonOf("softmax");

test.each(CATALOGUE)("lesson $number is ready for a class", ({ lesson }) => {
  expect(lessonFaults(engine, lesson)).toEqual([]);
});

test.each<[Partial<Lesson>, string]>([
  [{ title: " " }, "has no title"],
  [{ question: "" }, "has no question"],
  [{ choices: ["a", "", "c"] }, "Choice 2 is blank"],
  [{ answer: undefined }, "No choice is marked"],
  [{ result: "{q in float16}" }, "Start: {q in float16} has no value"],
  [{ reason: "{p in flaot16}" }, "Fix 1: {p in flaot16} has no value"],
  [{ fixes: [{ advice: "Do.", formula: "smu(1)", result: "" }] }, "Fix 1: in line 1"],
  [{ fixes: [{ advice: "Do.", result: "" }] }, "Fix 1: it changes nothing"],
])("a lesson with %j is not: %s", (change, words) => {
  expect(lessonFaults(engine, { ...softmax, ...change })).toEqual([expect.stringContaining(words)]);
});

test.each([
  ["e = exp(x - x.max(axis=1, keepdims=True))", true],
  ["peak = np.max(x, -1)\ne = np.exp(x - peak[:, None])", true],
  ["e = exp(x - max(x))", false],
  ["e = np.exp(x)", false],
  ["e = exp(x -", false],
])("in the lesson on softmax, %j is the fix: %s", (line, isFixed) => {
  const [before, fixed] = [setupAt(softmax, 0), setupAt(softmax, 1)];
  const attempt = { ...before, formula: before.formula.replace("e = exp(x)", line) };
  expect(doesWhatFixDoes(engine, attempt, before, fixed).isFixed).toBe(isFixed);
});

test("a fix in the learner's own words stays, and is no stray change", () => {
  const { work } = after(
    resume("softmax"),
    { type: "reveal", prediction: 0 },
    { type: "edit", text: "mine = 1" },
    { type: "acceptFix" },
  );
  expect([work.text, work.study?.step, hasStrayed(work)]).toEqual(["mine = 1", 1, false]);
});

test("a lesson is resumed where it was left, but its link opens it at the question", () => {
  const begun: Action[] = [
    resume("mask"),
    { type: "reveal", prediction: 1 },
    { type: "goToStep", step: 1 },
    resume("softmax"),
  ];
  expect(after(...begun, resume("mask")).work.study).toMatchObject({ prediction: 1, step: 1 });
  const link: Action = { type: "openLesson", name: "mask", lesson: lessonOf("mask") };
  expect(after(...begun, link).work.study).toMatchObject({ isRevealed: false, step: 0 });
});

const declared = (n: number, rest = "") => `n = param(${n}, 1, 9)\nk = param(1, 1, 9)\n${rest}`;

test("an edited default takes the place of its slider's value, and of no other", () => {
  const { work } = after(
    { type: "edit", text: declared(2) },
    { type: "setParameters", parameters: { n: 5, k: 6 } },
    { type: "edit", text: declared(3, "n * k") },
  );
  expect(work.parameters).toEqual({ k: 6 });
});

test("a teacher's new default reaches the fixes that were written before it", () => {
  const start = {
    ...blankLesson(NEW_FORMULA.work),
    formula: declared(2, "n * k"),
    parameters: { n: 5 },
  };
  const fix = { advice: "", result: "", formula: declared(2, "n + k"), parameters: { n: 5, k: 6 } };
  const { work } = after(
    beginWriting({ ...start, fixes: [fix] }),
    { type: "edit", text: declared(3, "n * k") },
    { type: "goToStep", step: 1 },
  );
  expect([work.text, work.parameters]).toEqual([declared(3, "n + k"), { k: 6 }]);
});

// Each letter is a line. The start is "abc", and the fix has made that "aXc".
test.each([
  ["Abc", "AXc"],
  ["aBc", "aXc"],
  ["abNc", "aXNc"],
  ["Nabc", "NaXc"],
  ["ab", "aX"],
  ["AbC", "AXC"],
])("an edit of the start to %s makes the fix %s", (edited, expected) => {
  const lines = (letters: string) => [...letters].join("\n");
  const lesson = {
    ...softmax,
    formula: lines("abc"),
    fixes: [{ advice: "", result: "", formula: lines("aXc") }],
  };
  const changed = withEditAt(lesson, 0, { ...setupAt(lesson, 0), formula: lines(edited) });
  expect(setupAt(changed, 1).formula).toBe(lines(expected));
});
