import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { type Modules, parentOf, scopesOf } from "../bench/modules.ts";
import type { Outline } from "../bench/useOutline.ts";
import type { Parents } from "./layout.ts";
import { withoutBroadcasts, withSeries } from "./series.ts";

/** With more inputs than this, most are weights, and belong in the modules that read them. */
const FEW_INPUTS = 8;

/** One node, a folded module, or a series of folded modules that are alike. */
export interface Box {
  readonly key: string;
  /** What is folded in it. It is empty for a node. */
  readonly scopes: readonly string[];
  /** The open modules around it, outermost first. */
  readonly frames: readonly string[];
  readonly nodes: readonly [NodeSummary, ...NodeSummary[]];
  /** The weights, constants and shapes that its nodes use. */
  readonly servants: readonly NodeSummary[];
}

export interface Drawing {
  readonly boxes: readonly Box[];
  readonly parents: Parents;
  /** The place of each node's box. */
  readonly places: ReadonlyMap<NodeName, number>;
}

export interface Folding {
  /** Of a module, or of a series by its key. */
  readonly isFolded: (scope: string) => boolean;
  /** Servants that get a box of their own. */
  readonly revealed: readonly NodeName[];
}

/** A frame around one node, around the whole graph or around the same nodes again tells nothing. */
export function isFoldable({ sizes, operations }: Modules, scope: string): boolean {
  const size = sizes.get(scope) ?? 0;
  return size > 1 && size < (sizes.get(parentOf(scope)) ?? operations.length);
}

/** The first drawn node that uses each node, itself or by way of hidden ones. */
function usersOf(nodes: readonly NodeSummary[], isHidden: (name: NodeName) => boolean) {
  const users = new Map<NodeName, NodeSummary>();
  for (const node of nodes.toReversed()) {
    const user = isHidden(node.name) ? users.get(node.name) : node;
    for (const parent of user ? node.parents : []) {
      users.set(parent, user ?? node);
    }
  }
  return users;
}

/** The hidden nodes behind these nodes' operands. One that several read is found for each. */
export function servantsOf(
  readers: readonly NodeSummary[],
  nodes: ReadonlyMap<NodeName, NodeSummary>,
  isHidden: (name: NodeName) => boolean,
): NodeSummary[] {
  const found = new Set(readers);
  for (const { parents } of found) {
    for (const parent of parents.filter(isHidden).flatMap((name) => nodes.get(name) ?? [])) {
      found.add(parent);
    }
  }
  return [...found].slice(readers.length);
}

/** A hidden node passes on only a revealed weight, so a tensor's shape makes no edge. */
function connected(boxes: readonly Box[], { servants }: Modules): Drawing {
  const places = new Map<NodeName, number>();
  for (const [place, box] of boxes.entries()) {
    for (const { name } of box.nodes) {
      places.set(name, place);
    }
  }
  const parents = boxes.map((box, place) => {
    const read = [
      ...box.nodes.flatMap((node) => node.parents),
      ...box.servants.flatMap((node) => node.parents.filter((name) => servants.has(name))),
    ];
    const sources = new Set(read.flatMap((name) => places.get(name) ?? []));
    return [...sources].filter((source) => source !== place);
  });
  for (const [place, box] of [...boxes.entries()].toReversed()) {
    for (const { name } of box.servants) {
      places.set(name, place);
    }
  }
  return { boxes, parents, places };
}

export function drawingOf(
  { nodes, inputs }: Outline,
  modules: Modules,
  { isFolded, revealed }: Folding,
): Drawing {
  const isHidden = (name: NodeName) => modules.servants.has(name) && !revealed.includes(name);
  const users = usersOf(nodes, isHidden);
  const groups = new Map<string, Omit<Box, "servants"> & { nodes: NodeSummary[] }>();
  for (const [index, node] of nodes.entries()) {
    if (isHidden(node.name)) {
      continue;
    }
    const isServant = modules.servants.has(node.name);
    const isWeight = isServant || (inputs.length > FEW_INPUTS && inputs.includes(node.name));
    const housed = (isWeight && users.get(node.name)) || node;
    const around = scopesOf(housed).filter((scope) => isFoldable(modules, scope));
    const folded = around.find(isFolded);
    const frames = folded ? around.slice(0, around.indexOf(folded)) : around;
    const scopes = folded && !isServant ? [folded] : [];
    const key = scopes.length > 0 ? `module ${folded}` : `node ${index}`;
    groups.get(key)?.nodes.push(node);
    groups.set(key, groups.get(key) ?? { key, scopes, frames, nodes: [node] });
  }
  const byName = new Map(nodes.map((node) => [node.name, node]));
  const boxes = [...groups.values()].map((group) => ({
    ...group,
    servants: servantsOf(group.nodes, byName, isHidden),
  }));
  return withoutBroadcasts(connected(withSeries(connected(boxes, modules), isFolded), modules));
}
