// One history for all of a lesson that is being written. The formula's editor and the form's
// fields serve every step in turn, so their own histories would mix the steps up.
import type { Lesson } from "../../workspace/lessons/schema.ts";

const LONGEST_HISTORY = 500;
/** Changes to one part count as one, until the teacher pauses for this long. */
const PAUSE_MILLISECONDS = 1000;

export interface Draft {
  readonly lesson: Lesson;
  readonly step: number;
}

export interface Edit {
  readonly before: Draft;
  readonly after: Draft;
}

export interface History {
  readonly present: Draft;
  /** The latest comes last in both. */
  readonly done: readonly Edit[];
  readonly undone: readonly Edit[];
  /** What the last edit changed and when, while the next may still join it. */
  readonly open?: { readonly part: string; readonly time: number };
}

/** Each value under its path, such as "/fixes/0/advice". Parameters and columns count as one. */
function partsOf(value: unknown, path = ""): [string, string][] {
  const isWhole = typeof value !== "object" || value === null || /(columns|parameters)$/.test(path);
  return isWhole
    ? [[path, JSON.stringify(value)]]
    : Object.entries(value).flatMap(([key, part]) => partsOf(part, `${path}/${key}`));
}

/** Panels are left out, since they follow the view. */
function changedParts(before: Lesson, after: Lesson): string[] {
  const [old, now] = [before, after].map((lesson) => new Map(partsOf({ ...lesson, panels: [] })));
  const paths = new Set([...(old?.keys() ?? []), ...(now?.keys() ?? [])]);
  return [...paths].filter((path) => old?.get(path) !== now?.get(path));
}

export function beginHistory(present: Draft): History {
  return { present, done: [], undone: [] };
}

export function recorded(history: History, draft: Draft, time: number): History {
  const { present, done, open } = history;
  const parts = changedParts(present.lesson, draft.lesson);
  if (parts.length === 0) {
    return { ...history, present: draft, open: draft.step === present.step ? open : undefined };
  }
  // Typing and sliding change one part. Nothing joins the adding or removing of a fix or a choice.
  const isSameSize =
    present.lesson.fixes.length === draft.lesson.fixes.length &&
    present.lesson.choices.length === draft.lesson.choices.length;
  const part = isSameSize && !parts.some((path) => path.endsWith("columns")) ? parts.join() : null;
  const joined = open?.part === part && time - open.time < PAUSE_MILLISECONDS ? done.at(-1) : null;
  const edit = { before: joined?.before ?? present, after: draft };
  return {
    present: draft,
    done: [...(joined ? done.slice(0, -1) : done), edit].slice(-LONGEST_HISTORY),
    undone: [],
    open: part === null ? undefined : { part, time },
  };
}

export function undone({ present, done, undone }: History): History {
  const edit = done.at(-1);
  return edit
    ? { present: edit.before, done: done.slice(0, -1), undone: [...undone, edit] }
    : { present, done, undone };
}

export function redone({ present, done, undone }: History): History {
  const edit = undone.at(-1);
  return edit
    ? { present: edit.after, done: [...done, edit], undone: undone.slice(0, -1) }
    : { present, done, undone };
}
