// What would leave a class stuck. A file may have such faults and still open, as a draft does.
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import { planText } from "../../wasm/api/plans.ts";
import type { Diagnostic, Engine } from "../../wasm/api/types.ts";
import { isRefused } from "../wording/model.ts";
import { paragraphsOf, quotesOf } from "./markup.ts";
import { columnCalled, quotingFormula } from "./quotes.ts";
import type { Lesson } from "./schema.ts";
import { type Setup, setupAt } from "./steps.ts";

const isBlank = (text: string) => text.trim() === "";

function missingParts({ title, question, choices, answer }: Lesson): string[] {
  return [
    isBlank(title) && "The lesson has no title.",
    isBlank(question) && "The lesson has no question.",
    ...choices.map((choice, place) => isBlank(choice) && `Choice ${place + 1} is blank.`),
    choices.length === 1 && "There is only one choice.",
    choices.length > 1 && answer === undefined && "No choice is marked as right.",
  ].filter((fault) => fault !== false);
}

function errorIn(engine: Engine, formula: string): Diagnostic | undefined {
  const { status, diagnostics } = engine.load(formula);
  return isRefused(status) ? diagnostics.find(({ severity }) => severity === "error") : undefined;
}

/** Why the core refuses the plan, if it does. */
function planFault(engine: Engine, plan: () => string): string | undefined {
  try {
    engine.parsePlan(plan());
    return undefined;
  } catch (error) {
    if (error instanceof ArgumentError) {
      return error.message;
    }
    throw error;
  }
}

/** `texts` are those that quote values from this step. */
function faultsOfStep(engine: Engine, setup: Setup, texts: readonly string[]): string[] {
  const error = errorIn(engine, setup.formula);
  if (error) {
    const fix = error.fix ? `; ${error.fix}` : "";
    return [`in line ${error.line ?? 1} of the formula, ${error.message}${fix}`];
  }
  const ofColumns = setup.columns.flatMap(
    (column) => planFault(engine, () => planText(column)) ?? [],
  );
  const ofQuotes = quotesOf(texts.flatMap(paragraphsOf)).flatMap(({ expression, column }) => {
    const isOutput = engine.load(setup.formula).outputNames.includes(expression.trim());
    const fault =
      (isOutput ? undefined : errorIn(engine, quotingFormula(setup, expression))?.message) ??
      planFault(engine, () => planText(columnCalled(engine, setup, column)));
    return fault ? `{${expression} in ${column}} has no value: ${fault}` : [];
  });
  return [...(setup.columns.length === 0 ? ["there is no column"] : []), ...ofColumns, ...ofQuotes];
}

/** A sentence for each. */
export function lessonFaults(engine: Engine, lesson: Lesson): string[] {
  const { fixes } = lesson;
  const ofSteps = [lesson, ...fixes].flatMap(({ result }, step) => {
    const setup = setupAt(lesson, step);
    const texts = [
      ...(step === 0 ? [lesson.question, ...lesson.choices] : []),
      result,
      fixes[step]?.advice ?? lesson.reason,
    ];
    const fix = fixes[step - 1];
    const isIdle = JSON.stringify(setup) === JSON.stringify(setupAt(lesson, step - 1));
    const faults = [
      ...(fix && isBlank(fix.advice) ? ["it does not say what to do"] : []),
      ...(fix && isIdle ? ["it changes nothing"] : []),
      ...faultsOfStep(engine, setup, texts),
    ];
    return faults.map((fault) => `${fix ? `Fix ${step}` : "Start"}: ${fault}.`);
  });
  return [...new Set([...missingParts(lesson), ...ofSteps])];
}
