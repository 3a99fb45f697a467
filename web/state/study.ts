// How following a lesson, or writing one, changes the work.

import type { Lesson, Progress } from "../../workspace/lessons/schema.ts";
import { type Setup, setupAt, withSetupAt } from "../../workspace/lessons/steps.ts";
import { columnKey, parametersKey } from "./columns.ts";
import { PANELS } from "./panels.ts";
import type { Panel, Work } from "./workbench.ts";

/** A lesson, and how far someone has come with it. */
export interface Study extends Progress {
  /** The stable name of a built-in lesson, or null for a teacher's own. */
  readonly name: string | null;
  readonly lesson: Lesson;
}

export const NO_PROGRESS: Progress = {
  prediction: null,
  isRevealed: false,
  step: 0,
  isWriting: false,
};

/** Those that a lesson shows only if it asks for them. */
export const OPTIONAL_PANELS = PANELS.filter((panel) => panel !== "model");

export function putAwayBy({ panels }: Lesson): Panel[] {
  return OPTIONAL_PANELS.filter((panel) => !panels.includes(panel));
}

export function areResultsHidden({ study }: Work): boolean {
  return study !== undefined && !study.isRevealed && !study.isWriting;
}

export function setupOf({ text, parameters = {}, columns }: Omit<Work, "id">): Setup {
  return { formula: text, parameters, columns: columns ?? [] };
}

/** Spaces and comments aside, since nobody types a fix to the letter. */
function isSameSetup(left: Setup, right: Setup): boolean {
  const gist = ({ formula, parameters, columns }: Setup) =>
    JSON.stringify([
      formula.replace(/#.*|\s/g, ""),
      parametersKey(parameters),
      columns.map(columnKey),
    ]);
  return gist(left) === gist(right);
}

/** Puts one step of a lesson on the workbench. */
export function atStep(work: Work, study: Study, step: number): Work {
  const { formula, parameters, columns } = setupAt(study.lesson, step);
  const name = study.lesson.title || "Untitled lesson";
  // A learner's limit is their own, and a teacher's is part of the lesson.
  const limit = study.isWriting ? (study.lesson.limit ?? null) : work.limit;
  return { ...work, text: formula, parameters, columns, limit, name, study: { ...study, step } };
}

/** Whether a learner has changes on the workbench that are no part of the lesson. */
export function hasStrayed(work: Omit<Work, "id">): boolean {
  const { study } = work;
  return study !== undefined && !isSameSetup(setupOf(work), setupAt(study.lesson, study.step));
}

/** Learners get the panels that the teacher has out. */
export function followPanels(work: Work, putAway: readonly Panel[] | undefined): Work {
  const { study } = work;
  if (!study?.isWriting || !putAway) {
    return work;
  }
  const panels = OPTIONAL_PANELS.filter((panel) => !putAway.includes(panel));
  return { ...work, edited: true, study: { ...study, lesson: { ...study.lesson, panels } } };
}

/** A teacher's change goes into the lesson. A learner's counts as the next fix if it is that. */
export function followChange(work: Work): Work {
  const { study } = work;
  if (!study) {
    return work;
  }
  const { lesson, step } = study;
  if (study.isWriting) {
    const changed = { ...withSetupAt(lesson, step, setupOf(work)), limit: work.limit ?? undefined };
    return { ...work, study: { ...study, lesson: changed } };
  }
  const isFixed =
    study.isRevealed &&
    step < lesson.fixes.length &&
    isSameSetup(setupOf(work), setupAt(lesson, step + 1));
  return isFixed ? { ...work, study: { ...study, step: step + 1 } } : work;
}
