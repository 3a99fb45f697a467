// Work that was stored with formulas of version 1, in which a list was a tensor and no two names
// shared elements, opens with its formulas rewritten to mean what they did.

import type { Engine } from "../../wasm/api/types.ts";
import type { Lesson } from "../lessons/schema.ts";
import { isRefused } from "../wording/model.ts";
import type { Snapshot } from "./snapshot.ts";

const FORMULA_VERSION = 2;
const LARGEST_FORMULA_BYTES = 2 ** 20;

/** The text of any other model stays as it is. */
export function upgradeText(engine: Engine, text: string): string {
  const isFormula = engine.recognise(text).description === "a formula";
  return isFormula ? engine.upgradeFormula(text) : text;
}

function mapFormulas(lesson: Lesson, change: (formula: string) => string): Lesson {
  const fixes = lesson.fixes.map((fix) =>
    fix.formula === undefined ? fix : { ...fix, formula: change(fix.formula) },
  );
  return { ...lesson, formula: change(lesson.formula), fixes };
}

export function upgradeLesson(engine: Engine, lesson: Lesson): Lesson {
  return mapFormulas(lesson, (formula) => upgradeText(engine, formula));
}

/** A file may have been written by hand at any time, so only a refusal shows that it is old. */
export function upgradeLessonFile(engine: Engine, lesson: Lesson): Lesson {
  const fails = (formula: string) => isRefused(engine.load(formula).status);
  return mapFormulas(lesson, (formula) => {
    const upgraded = fails(formula) ? upgradeText(engine, formula) : formula;
    return upgraded === formula || fails(upgraded) ? formula : upgraded;
  });
}

/** It is the very same object if nothing had to change. */
export async function upgradeSnapshot(engine: Engine, snapshot: Snapshot): Promise<Snapshot> {
  if (snapshot.formulaVersion === FORMULA_VERSION) {
    return snapshot;
  }
  const { model, lesson } = snapshot;
  const mayBeFormula = !model.isBinary && model.content.size <= LARGEST_FORMULA_BYTES;
  const text = mayBeFormula ? await model.content.text() : "";
  const newText = upgradeText(engine, text);
  const newLesson = typeof lesson === "object" ? upgradeLesson(engine, lesson) : lesson;
  if (newText === text && JSON.stringify(newLesson) === JSON.stringify(lesson)) {
    return snapshot;
  }
  const content = newText === text ? model.content : new Blob([newText]);
  return { ...snapshot, model: { ...model, content }, lesson: newLesson };
}

/** For new work. Most reads the same in both versions, and so opens in any copy of the page. */
export async function withFormulaVersion(engine: Engine, snapshot: Snapshot): Promise<Snapshot> {
  const readsTheSame = (await upgradeSnapshot(engine, snapshot)) === snapshot;
  return readsTheSame ? snapshot : { ...snapshot, formulaVersion: FORMULA_VERSION };
}
