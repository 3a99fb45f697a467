import type { Engine } from "../../wasm/api/types.ts";
import { isRefused } from "../../workspace/wording/model.ts";

/**
 * Whether text is a model beyond doubt. An address or a line of code resembles a formula, and a
 * date is even a valid one.
 */
export function isModel(engine: Engine, text: string): boolean {
  const { kind, isFormula } = engine.recognise(text);
  if (kind !== "model") {
    return false;
  }
  const { status, nodes } = engine.load(text);
  return isFormula ? !isRefused(status) && /[a-z]/i.test(text) : nodes.length > 0;
}
