// How following a lesson, or writing one, changes the work.

import { withEditAt } from "../../workspace/lessons/carrying.ts";
import type { Lesson, Progress } from "../../workspace/lessons/schema.ts";
import { type Setup, setupAt } from "../../workspace/lessons/steps.ts";
import { columnKey, parametersKey } from "./columns.ts";
import { PANELS } from "./panels.ts";
import type { Panel, Work } from "./workbench.ts";

/** A lesson, and how far someone has come with it. */
export interface Study extends Progress {
  /** The stable name of a built-in lesson, or null for a teacher's own. */
  readonly name: string | null;
  readonly lesson: Lesson;
  /** Whether its writer is trying it out. No link holds this. */
  readonly isOwn?: boolean;
  /** The learner's own way of making the latest fix. */
  readonly ownFix?: Setup;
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
  return {
    ...work,
    text: formula,
    parameters,
    columns,
    limit,
    name,
    study: { ...study, step, ownFix: undefined },
  };
}

/** Whether a learner has changes on the workbench that are no part of the lesson. */
export function hasStrayed(work: Omit<Work, "id">): boolean {
  const { study } = work;
  if (!study) {
    return false;
  }
  const fitting = [setupAt(study.lesson, study.step), ...(study.ownFix ? [study.ownFix] : [])];
  return !fitting.some((setup) => isSameSetup(setupOf(work), setup));
}

/** Whether a learner has changed the formula, and has the columns that the next fix has. */
export function mayBeNextFix(work: Work): boolean {
  const { study } = work;
  if (!study?.isRevealed || study.step >= study.lesson.fixes.length || !hasStrayed(work)) {
    return false;
  }
  const setup = setupOf(work);
  const { formula } = study.ownFix ?? setupAt(study.lesson, study.step);
  const { columns } = setupAt(study.lesson, study.step + 1);
  return !isSameSetup(setup, { ...setup, formula }) && isSameSetup(setup, { ...setup, columns });
}

/** What is on the workbench stays, and counts as the next fix. */
export function withOwnFix(work: Work): Work {
  const { study } = work;
  return study && mayBeNextFix(work)
    ? { ...work, study: { ...study, step: study.step + 1, ownFix: setupOf(work) } }
    : work;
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
    const changed = { ...withEditAt(lesson, step, setupOf(work)), limit: work.limit ?? undefined };
    return { ...work, study: { ...study, lesson: changed } };
  }
  const isFixed =
    study.isRevealed &&
    step < lesson.fixes.length &&
    isSameSetup(setupOf(work), setupAt(lesson, step + 1));
  return isFixed ? { ...work, study: { ...study, step: step + 1, ownFix: undefined } } : work;
}
