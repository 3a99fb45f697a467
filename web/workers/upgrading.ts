import type { Engine } from "../../wasm/api/types.ts";
import { withStoredPresets } from "../../workspace/lessons/presets.ts";
import type { Lesson } from "../../workspace/lessons/schema.ts";
import { upgradeLesson, upgradeText } from "../../workspace/sharing/formulas.ts";
import type { Work } from "../state/workbench.ts";

function withPresets(lesson: Lesson): Lesson {
  const fixes = lesson.fixes.map((fix) =>
    fix.columns ? { ...fix, columns: fix.columns.map(withStoredPresets) } : fix,
  );
  return { ...lesson, columns: lesson.columns.map(withStoredPresets), fixes };
}

/** For work that was stored with an earlier version of formulas and presets. */
export function upgradeWork(engine: Engine, work: Work): Work {
  const { study } = work;
  const columns = work.columns?.map(withStoredPresets) ?? null;
  const upgraded = { ...work, columns, text: upgradeText(engine, work.text) };
  return study
    ? { ...upgraded, study: { ...study, lesson: upgradeLesson(engine, withPresets(study.lesson)) } }
    : upgraded;
}
