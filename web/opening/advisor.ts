import { assistant } from "../core/workers.ts";
import type { Advisor } from "./readDropped.ts";

export const advisor: Advisor = {
  recognise: (file) => assistant.call((core) => core.recognise(file)),
  externalFiles: (model) => assistant.call((core) => core.externalFiles(model)),
  parsePlan: (text) => assistant.call((core) => core.parsePlan(text)),
};
