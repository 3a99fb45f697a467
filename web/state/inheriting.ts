// What a new model takes over from the work that was open.
import { hasTaskLimit, type TaskLimits, taskLimitsIn } from "../../workspace/wording/measures.ts";
import { columnOf, withoutRepeats } from "./columns.ts";
import { isWritten, type Work, workTitle } from "./workbench.ts";

/**
 * Whether the columns and the limits of `work` are the user's choice for a file like this one. Those
 * of a lesson, a link or an extract were chosen for that alone, and a formula's round in other places
 * than a model's.
 */
function handsOn(work: Work, next: Work): boolean {
  const isChosenForIt = work.study || work.origin === "link" || work.origin === "extract";
  const isOwnFile = next.origin === "file" || next.origin === "paste";
  return isOwnFile && !isChosenForIt && isWritten(work) === isWritten(next);
}

/** Columns lose what they say about the nodes of another model, and so do the kinds of outputs. */
export function inheriting(next: Work, last: Work): Work {
  const { limit } = last;
  const columns = last.columns && withoutRepeats(last.columns.map(({ plan }) => columnOf(plan)));
  const offeredLimits = { ...last.offeredLimits, ...taskLimitsIn(last.measures) };
  const hasChoices = columns !== null || limit !== null || hasTaskLimit(offeredLimits);
  return handsOn(last, next) && hasChoices
    ? { ...next, columns, limit, offeredLimits, inheritsFrom: workTitle(last) }
    : next;
}

/** Those that the user has set meanwhile stay. */
export function adopting(work: Work, limits: TaskLimits): Work {
  const others = Object.entries(work.offeredLimits ?? {}).filter(([key]) => !(key in limits));
  const measures = { ...work.measures, ...limits, ...taskLimitsIn(work.measures) };
  return { ...work, measures, offeredLimits: Object.fromEntries(others) };
}

export function withDefaults(work: Work): Work {
  const outputKinds = work.measures?.outputKinds;
  return { ...work, columns: null, limit: null, measures: outputKinds && { outputKinds } };
}
