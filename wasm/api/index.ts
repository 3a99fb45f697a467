import createCore from "#core";
import { checkedText, unwrap } from "./boundary.ts";
import { fileMethods } from "./inputs.ts";
import { modelLoader } from "./models.ts";
import { tensorMethods } from "./tensors.ts";
import type { Engine } from "./types.ts";

export { ArgumentError } from "./argument-error.ts";
export type * from "./types.ts";

/** Starts the WebAssembly core, in Node, a page or a worker. One engine serves any number of models. */
export async function createEngine(): Promise<Engine> {
  const core = await createCore();
  return {
    load: modelLoader(core),
    parsePlan: (text) => unwrap(core.parsePlan(checkedText(text, "the plan"))),
    operators: () => unwrap(core.operators()),
    formats: () => unwrap(core.formats()),
    ...fileMethods(core),
    ...tensorMethods(core),
  };
}
