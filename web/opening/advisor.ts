import type { Service } from "../workers/service.ts";
import { assistant } from "../workers/workers.ts";

/** The questions that only the core can answer. */
export const advisor = {
  recognise: (file) => assistant.call((core) => core.recognise(file)),
  externalFiles: (model) => assistant.call((core) => core.externalFiles(model)),
  parsePlan: (text) => assistant.call((core) => core.parsePlan(text)),
  isModel: (text) => assistant.call((core) => core.isModel(text)),
  upgradeSnapshot: (snapshot) => assistant.call((core) => core.upgradeSnapshot(snapshot)),
  upgradeLessonFile: (lesson) => assistant.call((core) => core.upgradeLessonFile(lesson)),
  sortTensors: (...parts) => assistant.call((core) => core.sortTensors(...parts)),
  makeInputs: (...parts) => assistant.call((core) => core.makeInputs(...parts)),
  stackSamples: (...parts) => assistant.call((core) => core.stackSamples(...parts)),
  joinOutputs: (...parts) => assistant.call((core) => core.joinOutputs(...parts)),
} satisfies Partial<Service>;

export type Advisor = typeof advisor;
