// Whether a learner's own formula does what a lesson's fix does, however it is written.
import { planText } from "../../wasm/api/plans.ts";
import type { Engine } from "../../wasm/api/types.ts";
import type { Setup } from "../../workspace/lessons/steps.ts";
import { columnOf, REFERENCE_PLAN } from "../state/columns.ts";
import { knownParameters, refusingWrongCalls } from "./session.ts";

/** The shape and the bits of these outputs, in the reference and in each column. */
function resultsOf(engine: Engine, setup: Setup, names: readonly string[]): string | null {
  const model = engine.load(setup.formula);
  const results = [columnOf(REFERENCE_PLAN), ...setup.columns].flatMap((column) => {
    const parameters = knownParameters(model, { ...setup.parameters, ...column.parameters });
    const run = refusingWrongCalls(() => model.run({ plan: planText(column), parameters }));
    return names.map((name) => {
      const tensor = run.ok ? run.outputs[model.outputNames.indexOf(name)] : undefined;
      return tensor && `${tensor.shape}: ${engine.words(tensor)}`;
    });
  });
  return results.includes(undefined) ? null : results.join("\n");
}

/** A fix that changes no result cannot be told from any other edit in this way. */
export function doesWhatFixDoes(engine: Engine, attempt: Setup, before: Setup, fixed: Setup) {
  const names = engine.load(fixed.formula).outputNames;
  const found = resultsOf(engine, attempt, names);
  const isFixed =
    found !== null &&
    found === resultsOf(engine, fixed, names) &&
    found !== resultsOf(engine, before, names);
  return { ok: true as const, isFixed };
}
