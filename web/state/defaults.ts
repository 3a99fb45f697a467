import type { Parameters } from "./columns.ts";

/** The name, and the first argument. It must be read at once, and while the formula is invalid. */
const DECLARATION = /^(\w+)\s*=\s*(?:np\.)?param\(([^,]*)/gm;

function defaultsIn(formula: string): Map<string | undefined, string | undefined> {
  const declarations = [...formula.matchAll(DECLARATION)];
  return new Map(declarations.map(([, name, value]) => [name, value?.trim()]));
}

/** Whoever edits a parameter's default means to see that, and not where its slider was left. */
export function withoutOutdated(parameters: Parameters, before: string, after: string): Parameters {
  const [old, edited] = [defaultsIn(before), defaultsIn(after)];
  const entries = Object.entries(parameters);
  const current = entries.filter(([name]) => old.get(name) === edited.get(name));
  return current.length === entries.length ? parameters : Object.fromEntries(current);
}
