// The changes that a teacher makes to a lesson on the page.
import { LESSON_FORMAT, type Lesson } from "../../workspace/lessons/schema.ts";
import { setupAt, withSetupAt } from "../../workspace/lessons/steps.ts";
import { NO_PROGRESS, setupOf } from "./study.ts";
import { type Action, lessonStart, type Work } from "./workbench.ts";

export function blankLesson(work: Omit<Work, "id">): Lesson {
  const texts = { title: "", question: "", choices: [], result: "", fixes: [], reason: "" };
  return {
    format: LESSON_FORMAT,
    ...texts,
    ...setupOf(work),
    limit: work.limit ?? undefined,
    panels: ["reference", "plot"],
  };
}

/** Opens it as a work of its own, so that whatever it was made from stays as it is. */
export function beginWriting(lesson: Lesson): Action {
  const start = lessonStart(null, lesson);
  const study = { ...NO_PROGRESS, name: null, lesson, isWriting: true };
  return { type: "load", ...start, work: { ...start.work, study } };
}

export function withoutChoice(lesson: Lesson, place: number): Lesson {
  const { answer } = lesson;
  const moved = answer !== undefined && answer > place ? answer - 1 : answer;
  const choices = lesson.choices.toSpliced(place, 1);
  return { ...lesson, choices, answer: answer === place ? undefined : moved };
}

/** The next step keeps what it took over from this one. */
export function withoutStep(lesson: Lesson, step: number): Lesson {
  const shorter = { ...lesson, fixes: lesson.fixes.toSpliced(step - 1, 1) };
  const isLast = step === lesson.fixes.length;
  return isLast ? shorter : withSetupAt(shorter, step, setupAt(lesson, step + 1));
}
