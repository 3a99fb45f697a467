import createCore, { type Core } from "#core";
import { ArgumentError } from "./argument-error.ts";
import { checkedText, unwrap } from "./boundary.ts";
import { checkedList, fileMethods } from "./inputs.ts";
import { modelLoader } from "./models.ts";
import { planRequest } from "./requests.ts";
import { tensorMethods } from "./tensors.ts";
import type { Engine, EngineOptions } from "./types.ts";

const CACHE_BYTES = { least: 2 ** 10, usual: 2 ** 28, most: 2 ** 31 };

export function engineOn(
  core: Core,
  { cacheBytes = CACHE_BYTES.usual }: EngineOptions = {},
): Engine {
  const { least, most } = CACHE_BYTES;
  if (!Number.isInteger(cacheBytes) || cacheBytes < least || cacheBytes > most) {
    throw new ArgumentError(
      `cacheBytes must be a whole number from ${least} to ${most}, not ${cacheBytes}`,
    );
  }
  core.startCache(cacheBytes);
  return {
    load: modelLoader(core),
    parsePlan: (text, keep) => unwrap(core.parsePlan(planRequest(text, keep))),
    matchObserved: (plans) => unwrap(core.matchObserved(checkedList(plans, "plans"))),
    devices: () => unwrap(core.devices()),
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
