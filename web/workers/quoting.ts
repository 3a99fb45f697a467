// Works out the values that a lesson's text quotes.
import { planText } from "../../wasm/api/plans.ts";
import type { Engine, Outcome, Tensor } from "../../wasm/api/types.ts";
import type { Quote } from "../../workspace/lessons/markup.ts";
import { columnCalled, quotingFormula } from "../../workspace/lessons/quotes.ts";
import type { Setup } from "../../workspace/lessons/steps.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import { fullDecimals, shortener } from "./decimals.ts";
import { knownParameters, refusingWrongCalls } from "./session.ts";
import { elementsOf } from "./slices.ts";

const MOST_ELEMENTS = 8;

function spell(engine: Engine, tensor: Tensor, digits: number | null): string {
  const decimals = fullDecimals(engine, elementsOf(tensor, 0, MOST_ELEMENTS));
  const listed = (digits ? decimals.map(shortener(digits)) : decimals).join(", ");
  const rest = elementCount(tensor.shape) > MOST_ELEMENTS ? ", …" : "";
  return decimals.length === 1 ? listed : `[${listed}${rest}]`;
}

export function quotedValues(
  engine: Engine,
  setup: Setup,
  quotes: readonly Quote[],
): Outcome<{ readonly text: string }>[] {
  const plain = engine.load(setup.formula);
  return quotes.map(({ expression, column: name, digits }) =>
    refusingWrongCalls(() => {
      const place = plain.outputNames.indexOf(expression.trim());
      const model = place < 0 ? engine.load(quotingFormula(setup, expression)) : plain;
      const column = columnCalled(engine, setup, name);
      const parameters = knownParameters(model, { ...setup.parameters, ...column.parameters });
      const run = model.run({ plan: planText(column), parameters });
      if (!run.ok) {
        return run;
      }
      const tensor = run.outputs.at(place);
      return { ok: true, text: tensor ? spell(engine, tensor, digits) : "" };
    }),
  );
}
