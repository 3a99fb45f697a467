import createCore, { type Core } from "#core";
import { checkedText, unwrap } from "./boundary.ts";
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
    editPlan(text, changes = {}) {
      const pairs = Object.entries(changes).map(
        ([key, value]) => [key, checkedText(value, key)] as const,
      );
      return unwrap(core.editPlan(checkedText(text, "a plan"), pairs));
    },
    spellFormat: ({ exponentBits, fractionBits, bias, encoding }) =>
      unwrap(core.spellFormat(`${exponentBits}`, `${fractionBits}`, `${bias}`, `${encoding}`)),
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
