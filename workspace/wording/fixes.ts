// What the command line and the page both say about a fix and an extract.
import type { Fix, NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { grouped } from "./counts.ts";
import { shareText } from "./figures.ts";

export const EXTRACT_HOLDS_DATA =
  "The extract contains your data: values of the model's weights, and of your inputs or what was computed from them.";

/** The node behind a kept name, which may be that of one of its own weights, or leave it out. */
export function keptNode(
  nodes: ReadonlyMap<NodeName, NodeSummary>,
  name: string,
): NodeSummary | undefined {
  const isKept = (node: NodeSummary) =>
    `${node.name}` === name || node.weights.includes(name) || node.unquantised === name;
  return nodes.get(name) ?? [...nodes.values()].find(isKept);
}

/** The nodes behind a kept name, which may also be the path of a module. */
export function keptNodes(nodes: ReadonlyMap<NodeName, NodeSummary>, name: string): NodeSummary[] {
  const node = keptNode(nodes, name);
  const dotted = (path: string) => `${path.split("/").filter(Boolean).join(".")}.`;
  const isInside = ({ scope, module }: NodeSummary) =>
    scope !== null && [scope, module ?? ""].some((path) => dotted(path).startsWith(dotted(name)));
  return node ? [node] : [...nodes.values()].filter(isInside);
}

function portion(share: number): string {
  if (share === 0) {
    return "None";
  }
  return share < 0.001 ? "Under 0.1%" : shareText(share);
}

/** Sentences on what a fix costs. */
export function describeCost(fix: Fix): string[] {
  const bytes = (count: number) => grouped(Math.ceil(count));
  const share = portion(fix.keptMultiplyAdds / fix.multiplyAdds);
  return [
    fix.weightBytes === fix.weightBytesBefore
      ? `Weights still take ${bytes(fix.weightBytes)} bytes.`
      : `Weights take ${bytes(fix.weightBytes)} bytes, and took ${bytes(fix.weightBytesBefore)}.`,
    ...(fix.multiplyAdds > 0 ? [`${share} of the multiply-adds are in kept nodes.`] : []),
  ];
}
