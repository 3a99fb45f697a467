import { planText } from "../../wasm/api/plans.ts";
import type { PlanParts } from "../../wasm/api/types.ts";

export const REFERENCE_PLAN = "float64";

/** Values for a formula's parameters, by name. */
export type Parameters = Readonly<Record<string, number>>;

/** A plan, and what else sets a column apart. */
export interface Column extends PlanParts {
  /** Without it, the column is named after its plan. */
  readonly title?: string;
  /** They win over the work's own. */
  readonly parameters?: Parameters;
  /** The name of an output, which the column shows in place of the first. */
  readonly output?: string;
}

export function columnOf(spelling: string): Column {
  return { plan: spelling, nodes: [], keep: [] };
}

export function parametersKey(parameters: Parameters = {}): string {
  const settings = Object.entries(parameters).map(([name, value]) => `${name}=${value}`);
  return settings.toSorted().join(", ");
}

/** Tells columns apart. For a column that is only a plan, it is the plan's text. */
export function columnKey(column: Column): string {
  const choices = [parametersKey(column.parameters), column.output];
  return [planText(column), ...choices.filter(Boolean)].join("\n");
}

/** "keep" keeps the node in float32, and null leaves it to the column. */
export function withNodePlan(column: Column, name: string, choice: string | null): Column {
  const nodes = column.nodes.filter((rule) => rule.name !== name);
  const keep = column.keep.filter((kept) => kept !== name);
  if (choice === "keep") {
    return { ...column, nodes, keep: [...keep, name] };
  }
  return { ...column, keep, nodes: choice === null ? nodes : [...nodes, { name, plan: choice }] };
}

export function nodePlan({ nodes, keep }: Column, name: string): string | null {
  return keep.includes(name)
    ? "keep"
    : (nodes.findLast((rule) => rule.name === name)?.plan ?? null);
}

/** A mere spelling leaves alone the nodes that have their own precision or scales. */
export function withPlan(column: Column, { plan, nodes, keep, ranges }: Column): Column {
  const isPlain = nodes.length === 0 && keep.length === 0 && !ranges;
  return isPlain ? { ...column, plan } : { ...column, plan, nodes, keep, ranges };
}

export function hasTwin(column: Column, others: readonly Column[]): boolean {
  return others.some((other) => columnKey(other) === columnKey(column));
}

/** The first of each kind stays, with its title. */
export function withoutRepeats(columns: readonly Column[]): Column[] {
  return columns.filter((column, place) => !hasTwin(column, columns.slice(0, place)));
}
