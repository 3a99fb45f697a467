import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";

/** Rough rates for one column, which also runs the reference and measures every node. */
const PRODUCTS_A_SECOND = 5e8;
const ELEMENTS_A_SECOND = 5e6;

/** How many terms each element of a node's result sums. */
function depthOf({ kind }: NodeSummary, [left = [], right]: (readonly number[])[]): number {
  if (/conv(?!ert)/i.test(kind)) {
    // An artifact holds its kernel inside the node, so a 3×3 one is assumed.
    const outputChannels = right && Math.max(right[0] ?? 1, right.at(-1) ?? 1);
    return outputChannels ? elementCount(right) / outputChannels : 9 * (left.at(-3) ?? 1);
  }
  return /matmul|gemm|dot|linear|einsum|attention/i.test(kind) ? (left.at(-1) ?? 1) : 0;
}

/** From shapes alone, so the body of a loop counts once. It tells seconds from minutes. */
export function secondsPerColumn(nodes: readonly NodeSummary[], samples: number): number {
  const shapes = new Map<NodeName, readonly number[]>(
    nodes.map(({ name, shape }) => [name, shape ?? []]),
  );
  let seconds = 0;
  for (const node of nodes) {
    const operands = node.parents.map((parent) => shapes.get(parent) ?? []);
    const perElement = 1 / ELEMENTS_A_SECOND + depthOf(node, operands) / PRODUCTS_A_SECOND;
    seconds += elementCount(node.shape ?? []) * perElement;
  }
  return seconds * samples;
}
