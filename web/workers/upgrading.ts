import type { Engine } from "../../wasm/api/types.ts";
import { upgradeLesson, upgradeText } from "../../workspace/sharing/formulas.ts";
import type { Work } from "../state/workbench.ts";

/** For work that was stored with an earlier version of formulas. */
export function upgradeWork(engine: Engine, work: Work): Work {
  const { study } = work;
  const upgraded = { ...work, text: upgradeText(engine, work.text) };
  return study
    ? { ...upgraded, study: { ...study, lesson: upgradeLesson(engine, study.lesson) } }
    : upgraded;
}
