import type { Flag, NodeComparison, NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";

export const MEASURES = ["error made", "flags", "headroom"] as const;

export interface Order {
  /** A column's key. */
  readonly column: string;
  readonly measure: (typeof MEASURES)[number];
  readonly isRising: boolean;
}

const GRAVITY: Record<Flag, number> = {
  inexact: 1,
  underflow: 2,
  divideByZero: 4,
  invalid: 8,
  overflow: 16,
};

/** Rounding and underflow are everyday. */
export function alarmsOf({ flags }: NodeComparison): Flag[] {
  return flags.filter((flag) => GRAVITY[flag] > GRAVITY.underflow);
}

export function headroomOf({ range }: NodeComparison): number | null {
  return range?.headroom ?? null;
}

function measureOf(node: NodeComparison, measure: Order["measure"]): number | null {
  return {
    "error made": node.errorMade,
    flags: node.flags.reduce((sum, flag) => sum + GRAVITY[flag], 0),
    headroom: headroomOf(node),
  }[measure];
}

/** Nodes that lack the measure come last, whichever the direction. */
export function sortNodes(
  nodes: readonly NodeSummary[],
  views: readonly ColumnView[],
  order: Order | null,
): readonly NodeSummary[] {
  const statistics = views.find(({ key }) => key === order?.column)?.statistics;
  if (!order || !statistics) {
    return nodes;
  }
  const rank = ({ name }: NodeSummary) => {
    const node = statistics.get(name);
    const value = node ? measureOf(node, order.measure) : null;
    return value === null
      ? Infinity
      : Math.min(value, Number.MAX_VALUE) * (order.isRising ? 1 : -1);
  };
  return nodes.toSorted((left, right) => rank(left) - rank(right) || 0);
}
