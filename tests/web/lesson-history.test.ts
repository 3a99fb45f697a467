import { expect, test } from "vitest";
import { beginHistory, type History, recorded, redone, undone } from "../../web/lessons/history.ts";
import { withoutStep } from "../../web/state/drafts.ts";
import { lessonNamed } from "../../web/state/lessonCatalogue.ts";
import { setupAt, withSetupAt } from "../../workspace/lessons/steps.ts";

const lesson = lessonNamed("small-updates") ?? expect.unreachable();
const start = beginHistory({ lesson, step: 1 });

function typed(history: History, formula: string, time: number): History {
  const { lesson, step } = history.present;
  const changed = withSetupAt(lesson, step, { ...setupAt(lesson, step), formula });
  return recorded(history, { lesson: changed, step }, time);
}

test("typing is undone from pause to pause", () => {
  const history = typed(typed(typed(start, "a", 0), "ab", 200), "abc", 5000);
  expect(setupAt(undone(history).present.lesson, 1).formula).toBe("ab");
  expect(undone(undone(history)).present).toEqual(start.present);
});

test("an edit is undone at its own step, and going to another is no edit", () => {
  const edited = typed(start, "a", 0);
  const history = undone(recorded(edited, { ...edited.present, step: 0 }, 1));
  expect(history.present).toEqual({ lesson, step: 1 });
  expect(redone(history).present).toEqual(edited.present);
});

test("fixes that are removed in quick succession come back one by one", () => {
  const once = { lesson: withoutStep(lesson, 1), step: 1 };
  const twice = { lesson: withoutStep(once.lesson, 1), step: 0 };
  const history = recorded(recorded(start, once, 0), twice, 1);
  expect([undone(history).present, undone(undone(history)).present]).toEqual([once, start.present]);
});
