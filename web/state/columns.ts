export const REFERENCE_PLAN = "float64";

/** Gives the nodes that it matches a plan of their own. */
export interface Rule {
  readonly name?: string;
  readonly scope?: string;
  readonly operator?: string;
  readonly plan: string;
}

/** Values for a formula's parameters, by name. */
export type Parameters = Readonly<Record<string, number>>;

/** A plan, in the shape of its JSON form, and what else sets a column apart. */
export interface Column {
  /** The full spelling. */
  readonly plan: string;
  readonly nodes: readonly Rule[];
  readonly keep: readonly string[];
  /** Without it, the column is named after its plan. */
  readonly title?: string;
  /** They win over the work's own. */
  readonly parameters?: Parameters;
  /** The name of an output, which the column shows in place of the first. */
  readonly output?: string;
}

/** Takes what the core gives as a plan: a full spelling, or the JSON form. */
export function columnOf(text: string): Column {
  const parts: Partial<Column> = text.startsWith("{") ? JSON.parse(text) : {};
  return { plan: parts.plan ?? text, nodes: parts.nodes ?? [], keep: parts.keep ?? [] };
}

/** What the core is given. */
export function planText({ plan, nodes, keep }: Column): string {
  const isPlain = nodes.length === 0 && keep.length === 0;
  return isPlain ? plan : JSON.stringify({ format: "ulpscope.plan.v1", plan, nodes, keep });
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

/** A mere spelling leaves alone the nodes that have their own precision. */
export function withPlan(column: Column, { plan, nodes, keep }: Column): Column {
  const isPlain = nodes.length === 0 && keep.length === 0;
  return isPlain ? { ...column, plan } : { ...column, plan, nodes, keep };
}

export function hasTwin(column: Column, others: readonly Column[]): boolean {
  return others.some((other) => columnKey(other) === columnKey(column));
}

/** The first of each kind stays, with its title. */
export function withoutRepeats(columns: readonly Column[]): Column[] {
  return columns.filter((column, place) => !hasTwin(column, columns.slice(0, place)));
}
