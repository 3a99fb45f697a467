// A model as its author knows it: modules that hold operations, which hold their weights.
import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";

/** Fewer numbered modules than this, such as `fc1` and `fc2`, are seldom copies of one block. */
export const SHORTEST_SERIES = 3;

/** The modules around a node, outermost first. An index goes with its list: "a/h/0" is "a/h.0". */
export function scopesOf({ scope }: NodeSummary): string[] {
  const parts = scope?.replace(/\/(?=\d+(\/|$))/g, ".").split("/") ?? [];
  return parts.map((_, depth) => parts.slice(0, depth + 1).join("/"));
}

export function leafOf(scope: string): string {
  return scope.slice(scope.lastIndexOf("/") + 1);
}

export function parentOf(scope: string): string {
  return scope.slice(0, Math.max(0, scope.lastIndexOf("/")));
}

/** "a/h.12" is number 12 of "a/h.". */
export function numberingOf(scope: string): { stem: string; index: number } | null {
  const [, stem, digits] = /^(.*?)(\d+)$/.exec(scope) ?? [];
  return stem === undefined ? null : { stem, index: Number(digits) };
}

/** No edge leads into the body of a loop or a call, so its nodes seem to depend on no input. */
export function hasBodies(nodes: readonly NodeSummary[]): boolean {
  return nodes.some(({ kind }) => /while|call|case|loop|scan|\bif$/i.test(kind));
}

/** Weights, constants and shapes, and whatever follows from them alone on its way to the data. */
function servantsIn(nodes: readonly NodeSummary[], inputs: readonly NodeName[]): Set<NodeName> {
  const followsEdges = !hasBodies(nodes);
  const fixed = new Set<NodeName>();
  for (const { name, kind, parents } of inputs.length > 0 ? nodes : []) {
    const isFixed = followsEdges
      ? /^(Shape|Size)$/.test(kind) || parents.every((parent) => fixed.has(parent))
      : parents.length === 0 && /const|initializer/i.test(kind);
    if (isFixed && !inputs.includes(name)) {
      fixed.add(name);
    }
  }
  const servants = new Set<NodeName>();
  for (const { name, parents } of nodes.toReversed()) {
    if (!fixed.has(name) || servants.has(name)) {
      for (const parent of parents.filter((other) => fixed.has(other))) {
        servants.add(parent);
      }
    }
  }
  return servants;
}

/** Most of the model lies in such a module, or much of it in a series of blocks. */
function wrappersAmong(sizes: ReadonlyMap<string, number>, total: number): Set<string> {
  const lengths = new Map<string, number>();
  for (const { stem } of [...sizes.keys()].flatMap((scope) => numberingOf(scope) ?? [])) {
    lengths.set(stem, (lengths.get(stem) ?? 0) + 1);
  }
  const lists = [...lengths].filter(([, length]) => length >= SHORTEST_SERIES);
  const holders = lists.map(([stem]) => parentOf(stem));
  const isWrapper = ([scope, size]: [string, number]) =>
    size > total / 2 || (size > total / 5 && holders.includes(scope) && !numberingOf(scope));
  return new Set([...sizes].filter(isWrapper).map(([scope]) => scope));
}

export interface Modules {
  /** They are shown inside the operation that uses them. */
  readonly servants: ReadonlySet<NodeName>;
  /** The other nodes that read something, in the order of the file. */
  readonly operations: readonly NodeSummary[];
  /** How many operations each module holds. */
  readonly sizes: ReadonlyMap<string, number>;
  /** Their names say too little about where a node is, so the modules in them stand for them. */
  readonly wrappers: ReadonlySet<string>;
}

export function modulesOf(nodes: readonly NodeSummary[], inputs: readonly NodeName[]): Modules {
  const servants = servantsIn(nodes, inputs);
  const operations = nodes.filter(({ name, parents }) => parents.length && !servants.has(name));
  const sizes = new Map<string, number>();
  for (const scope of operations.flatMap(scopesOf)) {
    sizes.set(scope, (sizes.get(scope) ?? 0) + 1);
  }
  return { servants, operations, sizes, wrappers: wrappersAmong(sizes, operations.length) };
}

/** Nodes that follow one another in one of the model's main modules. */
export interface Stretch {
  /** Empty outside every module. */
  readonly scope: string;
  readonly start: number;
  readonly end: number;
}

/** `start` and `end` are places in `nodes`, and the end is not included. */
export function stretchesOf({ wrappers }: Modules, nodes: readonly NodeSummary[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const [place, node] of nodes.entries()) {
    const scopes = scopesOf(node);
    const scope = scopes.find((each) => !wrappers.has(each)) ?? scopes.at(-1) ?? "";
    const last = stretches.at(-1)?.scope === scope ? stretches.pop() : undefined;
    stretches.push({ scope, start: last?.start ?? place, end: place + 1 });
  }
  return stretches;
}

/** The longest name that fits so many characters: a numbered block may go by its number alone. */
export function fittingName(scope: string, length: number): string {
  const leaf = leafOf(scope);
  const number = /(\d*\.)\d+$/.exec(leaf)?.[0].replace(/^\./, "");
  const cut = length >= 4 ? `${leaf.slice(0, Math.floor(length) - 1)}…` : "";
  return [leaf, number ?? cut].find((name) => name.length <= length) ?? "";
}
