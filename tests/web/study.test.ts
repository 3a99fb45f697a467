import { expect, test } from "vitest";
import { beginWriting, blankLesson, withoutChoice, withoutStep } from "../../web/state/drafts.ts";
import { lessonNamed } from "../../web/state/lessonCatalogue.ts";
import { NEW_FORMULA } from "../../web/state/starter.ts";
import { update } from "../../web/state/update.ts";
import { type Action, initialWorkbench } from "../../web/state/workbench.ts";
import { setupAt } from "../../workspace/lessons/steps.ts";

const after = (...actions: Action[]) =>
  actions.reduce(update, initialWorkbench({ name: "a.json", text: "{}" }));
const lessonOf = (name: string) => lessonNamed(name) ?? expect.unreachable();
const open = (name: string): Action => ({ type: "openLesson", name, lesson: lessonOf(name) });

test("a fix that is typed counts, whatever its spaces and comments, but only after the question", () => {
  const text = "x=ones(4096) # mine\n\nrows=sum(x.reshape(64,64),axis=1)\ns=sum(rows)\n";
  const reveal: Action = { type: "reveal", prediction: null };
  const stepAfter = (...actions: Action[]) =>
    after(open("sum-of-ones"), ...actions).work.study?.step;
  expect(stepAfter(reveal, { type: "edit", text })).toBe(1);
  expect(stepAfter(reveal, { type: "edit", text: text.replace("64,64", "32,128") })).toBe(0);
  expect(stepAfter({ type: "edit", text })).toBe(0);
});

test("a lesson's panels and columns do not follow the user to a model", () => {
  expect(after(open("eight-bits")).view.putAway).toContain("reference");
  const file = { name: "b.json", text: "[]" };
  const { view, work } = after(open("eight-bits"), { type: "open", file, origin: "file" });
  expect([view.putAway, view.tab, work.columns, work.study]).toEqual([
    [],
    "graph",
    null,
    undefined,
  ]);
});

test("a teacher's changes go into the chosen step, and a fix holds only what it changes", () => {
  const draft = { ...blankLesson(NEW_FORMULA.work), fixes: [{ advice: "", result: "" }] };
  const { work } = after(
    beginWriting(draft),
    { type: "goToStep", step: 1 },
    { type: "setParameters", parameters: { n: 7 } },
    { type: "goToStep", step: 0 },
    { type: "edit", text: "n = param(1, 0, 9)" },
    { type: "setLimit", limit: 0.5 },
    { type: "view", view: { putAway: ["reference", "findings", "plot", "errors", "range"] } },
  );
  expect(work.study?.lesson).toEqual({
    ...draft,
    formula: "n = param(1, 0, 9)",
    limit: 0.5,
    panels: ["inspector"],
    fixes: [{ advice: "", parameters: { n: 7 }, result: "" }],
  });
});

test("removing a fix leaves the later ones as they were", () => {
  const lesson = lessonOf("small-updates");
  expect(setupAt(withoutStep(lesson, 2), 2)).toEqual(setupAt(lesson, 3));
});

test("the answer follows its choice when another is removed", () => {
  const lesson = { ...lessonOf("mask"), choices: ["a", "b", "c"], answer: 1 };
  expect([0, 1, 2].map((place) => withoutChoice(lesson, place).answer)).toEqual([0, undefined, 1]);
});

test("a learner's own changes are set aside when a fix takes their place", () => {
  const strayed: Action[] = [
    open("sum-of-ones"),
    { type: "reveal", prediction: null },
    { type: "setLimit", limit: 0.5 },
    { type: "edit", text: "mine = 1" },
  ];
  const { work, recent } = after(...strayed, { type: "goToStep", step: 1 });
  expect(work).toMatchObject({ limit: 0.5, study: { step: 1 }, edited: true });
  expect(recent.map(({ text }) => text)).toEqual(["mine = 1", "{}"]);
  expect(after(...strayed, { type: "goToStep", step: 0 }).recent).toHaveLength(1);
});

test("a prediction, a fix and a teacher's words count as edits, and looking does not", () => {
  const isEdited = (...actions: Action[]) => after(...actions).work.edited;
  const look: Action = { type: "reveal", prediction: null };
  expect(isEdited(open("mask"), look)).toBe(false);
  expect(isEdited(open("mask"), { type: "reveal", prediction: 0 })).toBe(true);
  expect(isEdited(open("mask"), look, { type: "goToStep", step: 1 })).toBe(true);
  const writing = beginWriting(lessonOf("mask"));
  const study = after(writing).work.study ?? expect.unreachable();
  const titled = { ...study, lesson: { ...study.lesson, title: "Mine" } };
  expect(isEdited(writing, { type: "goToStep", step: 0, study: titled })).toBe(true);
});
