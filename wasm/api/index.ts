import createCore from "#core";
import { unwrap } from "./boundary.ts";
import { planRequest } from "./compare.ts";
import { fileMethods } from "./inputs.ts";
import { modelLoader } from "./models.ts";
import { tensorMethods } from "./tensors.ts";
import type { Engine } from "./types.ts";

export { ArgumentError } from "./argument-error.ts";
export type * from "./comparison.ts";
export type * from "./explanation.ts";
export type * from "./formulas.ts";
export type * from "./tuning.ts";
export type * from "./types.ts";

/** Starts the WebAssembly core, in Node, a page or a worker. One engine serves any number of models. */
export async function createEngine(): Promise<Engine> {
  const core = await createCore();
  return {
    load: modelLoader(core),
    parsePlan: (text, keep) => unwrap(core.parsePlan(planRequest(text, keep))),
    presets: () => unwrap(core.presets()),
    operators: () => unwrap(core.operators()),
    formulaNames: () => unwrap(core.formulaNames()),
    formats: () => unwrap(core.formats()),
    ...fileMethods(core),
    ...tensorMethods(core),
  };
}
