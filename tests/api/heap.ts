import fs from "node:fs";
import createCore from "#core";
import { engineOn } from "../../wasm/api/engine.ts";
import type { EngineOptions } from "../../wasm/api/types.ts";

const module = new WebAssembly.Module(
  fs.readFileSync(new URL("../../dist/core/ulpscope.wasm", import.meta.url)),
);

/** A fresh engine, and the size of its memory. That never shrinks, so it is also the peak. */
export async function watchedEngine(options?: EngineOptions) {
  let memory: WebAssembly.Memory | undefined;
  const core = await createCore({
    async instantiateWasm(imports, receive) {
      const instance = await WebAssembly.instantiate(module, imports);
      memory = Object.values(instance.exports).find((item) => item instanceof WebAssembly.Memory);
      receive(instance);
    },
  });
  return {
    engine: engineOn(core, options),
    mebibytes: () => (memory?.buffer.byteLength ?? NaN) / 2 ** 20,
  };
}
