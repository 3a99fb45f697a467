// Step 0 of a lesson is its start, and step n is what it has become after n fixes.
import type { Lesson } from "./schema.ts";

/** What is on the workbench at one step. */
export type Setup = Pick<Lesson, "formula" | "parameters" | "columns">;

export function setupAt(lesson: Lesson, step: number): Setup {
  let { formula, parameters, columns } = lesson;
  for (const fix of lesson.fixes.slice(0, step)) {
    formula = fix.formula ?? formula;
    parameters = fix.parameters ?? parameters;
    columns = fix.columns ?? columns;
  }
  return { formula, parameters, columns };
}

/** A fix stores only what it changes, so that it follows later edits to the rest. */
export function withSetupAt(lesson: Lesson, step: number, setup: Setup): Lesson {
  const fix = lesson.fixes[step - 1];
  if (!fix) {
    return { ...lesson, ...setup };
  }
  const before = setupAt(lesson, step - 1);
  const changes = Object.entries(setup).filter(
    ([part, value]) => JSON.stringify(value) !== JSON.stringify(before[part as keyof Setup]),
  );
  const changed = { advice: fix.advice, ...Object.fromEntries(changes), result: fix.result };
  return { ...lesson, fixes: lesson.fixes.with(step - 1, changed) };
}
