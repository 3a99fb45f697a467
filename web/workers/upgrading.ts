// What a worker offers for work that was stored with an earlier version of formulas.
import type { Engine } from "../../wasm/api/types.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import {
  upgradeLesson,
  upgradeLessonFile,
  upgradeSnapshot,
  upgradeText,
  withFormulaVersion,
} from "../../workspace/sharing/formulas.ts";
import type { Snapshot } from "../../workspace/sharing/snapshot.ts";
import type { Work } from "../state/workbench.ts";

function upgradeWork(engine: Engine, work: Work): Work {
  const { study } = work;
  const upgraded = { ...work, text: upgradeText(engine, work.text) };
  return study
    ? { ...upgraded, study: { ...study, lesson: upgradeLesson(engine, study.lesson) } }
    : upgraded;
}

export function upgradingMethods(loading: Promise<Engine>) {
  return {
    upgradeWork: async (work: Work) => upgradeWork(await loading, work),
    upgradeSnapshot: async (snapshot: Snapshot) => upgradeSnapshot(await loading, snapshot),
    upgradeLessonFile: async (lesson: Lesson) => upgradeLessonFile(await loading, lesson),
    withFormulaVersion: async (snapshot: Snapshot) => withFormulaVersion(await loading, snapshot),
  };
}
