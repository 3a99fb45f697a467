import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { scopesOf } from "../bench/nodes.ts";
import type { Parents } from "./layout.ts";

/** One node, or all the nodes of a folded scope. */
export interface Box {
  readonly key: string;
  readonly scope: string | null;
  readonly nodes: readonly [NodeSummary, ...NodeSummary[]];
}

export interface Drawing {
  readonly boxes: readonly Box[];
  readonly parents: Parents;
  /** The place of each node's box. */
  readonly places: ReadonlyMap<NodeName, number>;
}

/** Folding a single node would gain nothing, and folding them all would leave nothing to see. */
export function foldableScopes(nodes: readonly NodeSummary[]): Set<string> {
  const sizes = new Map<string, number>();
  const operations = nodes.filter(({ parents }) => parents.length > 0);
  for (const scope of operations.flatMap(scopesOf)) {
    sizes.set(scope, (sizes.get(scope) ?? 0) + 1);
  }
  const foldable = [...sizes].filter(([, size]) => size > 1 && size < operations.length);
  return new Set(foldable.map(([scope]) => scope));
}

/** Each node's folded scope. A weight that only one folded scope reads is put away with it. */
function homesOf(
  nodes: readonly NodeSummary[],
  inputs: readonly NodeName[],
  isFolded: (scope: string) => boolean,
) {
  const homes = new Map(nodes.map((node) => [node.name, scopesOf(node).find(isFolded)]));
  const readers = new Map<NodeName, Set<string | undefined>>();
  for (const { name, parents } of nodes) {
    for (const parent of parents) {
      readers.set(
        parent,
        (readers.get(parent) ?? new Set<string | undefined>()).add(homes.get(name)),
      );
    }
  }
  for (const { name, parents } of nodes) {
    const [only, ...others] = readers.get(name) ?? [];
    if (parents.length === 0 && others.length === 0 && !inputs.includes(name)) {
      homes.set(name, only);
    }
  }
  return homes;
}

export function drawingOf(
  nodes: readonly NodeSummary[],
  inputs: readonly NodeName[],
  isFolded: (scope: string) => boolean,
  revealed: readonly NodeName[],
): Drawing {
  const homes = homesOf(nodes, inputs, isFolded);
  const boxes: (Box & { nodes: [NodeSummary, ...NodeSummary[]] })[] = [];
  const places = new Map<NodeName, number>();
  const scopePlaces = new Map<string | null, number>();
  for (const [index, node] of nodes.entries()) {
    const scope = revealed.includes(node.name) ? null : (homes.get(node.name) ?? null);
    const place = (scope === null ? undefined : scopePlaces.get(scope)) ?? boxes.length;
    boxes[place]?.nodes.push(node);
    boxes[place] ??= {
      key: scope === null ? `node ${index}` : `scope ${scope}`,
      scope,
      nodes: [node],
    };
    scopePlaces.set(scope, place);
    places.set(node.name, place);
  }
  const parents = boxes.map((box, place) => {
    const read = box.nodes.flatMap((node) => node.parents.map((name) => places.get(name) ?? place));
    return [...new Set(read)].filter((parent) => parent !== place);
  });
  return { boxes, parents, places };
}
