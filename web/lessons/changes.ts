import type { Setup } from "../../workspace/lessons/steps.ts";
import { type Column, columnKey, parametersKey } from "../state/columns.ts";

export interface Changes {
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** What changes outside the formula, a sentence to an item. */
  readonly settings: readonly string[];
}

function describe({ title, plan, keep, parameters, output }: Column): string {
  const name = title === undefined ? plan : `${title}: ${plan}`;
  const kept = keep.length > 0 && `with ${keep.join(", ")} in float32`;
  return [name, parametersKey(parameters), output, kept].filter(Boolean).join(", ");
}

/** What a fix will do, so that the learner can also do it by hand. */
export function changesBetween(before: Setup, after: Setup): Changes {
  const linesOf = ({ formula }: Setup) => formula.split(/[\r\n]/).filter((line) => line.trim());
  const onlyIn = (one: Setup, other: Setup) => {
    const others = new Set(linesOf(other));
    return linesOf(one).filter((line) => !others.has(line));
  };
  const set = Object.entries(after.parameters)
    .filter(([name, value]) => before.parameters[name] !== value)
    .map(([name, value]) => `Set ${name} to ${value}`);
  const reset = Object.keys(before.parameters)
    .filter((name) => !Object.hasOwn(after.parameters, name))
    .map((name) => `Reset ${name}`);
  const known = before.columns.map(columnKey);
  const columns = after.columns
    .filter((column) => !known.includes(columnKey(column)))
    .map((column) => `Column ${describe(column)}`);
  return {
    removed: onlyIn(before, after),
    added: onlyIn(after, before),
    settings: [...set, ...reset, ...columns],
  };
}
