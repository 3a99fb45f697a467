import createCore from "#core";
import { engineOn } from "./engine.ts";
import type { Engine, EngineOptions } from "./types.ts";

export { ArgumentError } from "./argument-error.ts";
export type * from "./types.ts";

/** Starts the WebAssembly core, in Node, a page or a worker. One engine serves any number of models. */
export async function createEngine(options?: EngineOptions): Promise<Engine> {
  return engineOn(await createCore(), options);
}
