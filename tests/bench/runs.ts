import type { Model, NamedTensor, Outcome } from "../../wasm/api/types.ts";

/** A refusal is quick, and would pass for a fast run. */
export function accepted<Result>(outcome: Outcome<Result>): Result {
  if (!outcome.ok) {
    throw new Error(outcome.diagnostics[0]?.message);
  }
  return outcome;
}

/** The inputs that ulpscope would make up, so that making them is not timed. */
export function madeUpInputs(model: Model): NamedTensor[] {
  return model.inputs.map((name) => ({
    ...accepted(model.nodeValue(name)).tensor,
    name: String(name),
  }));
}
