import createCore, { type Core } from "#core";
import { unwrap } from "./boundary.ts";
import { fileMethods } from "./inputs.ts";
import { modelLoader } from "./models.ts";
import { planRequest } from "./requests.ts";
import { tensorMethods } from "./tensors.ts";
import type { Engine } from "./types.ts";

export function engineOn(core: Core): Engine {
  return {
    load: modelLoader(core),
    parsePlan: (text, keep) => unwrap(core.parsePlan(planRequest(text, keep))),
    presets: () => unwrap(core.presets()),
    operators: () => unwrap(core.operators()),
    formulaNames: () => unwrap(core.formulaNames()),
    upgradeFormula: (formula) => unwrap(core.upgradeFormula(formula)),
    formats: () => unwrap(core.formats()),
    ...fileMethods(core),
    ...tensorMethods(core),
  };
}

/** For the page, whose workers share one download and one compilation of the module. */
export function engineFrom(module: WebAssembly.Module): Promise<Engine> {
  return new Promise((resolve, reject) => {
    createCore({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(module, imports).then(receive).catch(reject);
      },
    }).then((core) => resolve(engineOn(core)), reject);
  });
}
