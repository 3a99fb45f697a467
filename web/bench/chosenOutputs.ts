// A column may choose an output, which it then shows in place of the first.
import type {
  NodeName,
  NodeSummary,
  OutputComparison,
  PlanComparison,
} from "../../wasm/api/types.ts";
import { excessOf } from "../../workspace/wording/verdicts.ts";
import type { Column } from "../state/columns.ts";
import type { Report } from "../workers/session.ts";

/** The places of the outputs that have rows: the first, and those that no column has chosen. */
export function listedOutputs(report: Report | null, columns: readonly Column[]): number[] {
  const names = report?.outputNames ?? [];
  return [...names.keys()].filter(
    (place) => place === 0 || !columns.some(({ output }) => output === names[place]),
  );
}

export function withFirst<Item>(items: readonly Item[], chosen: number): readonly Item[] {
  const item = items[chosen];
  return item === undefined || chosen === 0 ? items : items.with(0, item);
}

function feeders(nodes: readonly NodeSummary[], ends: readonly unknown[]): Set<unknown> {
  const parents = new Map<unknown, readonly NodeName[]>(
    nodes.map((node) => [node.name, node.parents]),
  );
  const found = new Set(ends);
  for (const name of found) {
    for (const parent of parents.get(name) ?? []) {
      found.add(parent);
    }
  }
  return found;
}

/** The core judges every output, but a column answers only for those that it shows. */
export function asShown(
  comparison: PlanComparison,
  report: Report,
  listed: readonly number[],
  chosen: number,
): PlanComparison {
  const outputs = withFirst(comparison.outputs, chosen);
  if (listed.length === outputs.length || outputs.length === 0) {
    return { ...comparison, outputs };
  }
  const shown = outputs.filter((_, place) => listed.includes(place));
  const badness = ({ finite, damage }: OutputComparison) => (finite ? excessOf(damage) : Infinity);
  const worst = shown.reduce((so, output) => (badness(output) > badness(so) ? output : so));
  const relativeError = Math.max(...shown.map((output) => output.relativeError));
  const { verdict, verdictText, againstLimit, damage, hiddenDamage } = worst;
  const withinLimit = verdict === "within";
  const ends = withFirst(report.outputs, chosen).filter((_, place) => listed.includes(place));
  const { cause } = comparison;
  const isToBlame = !withinLimit && (!cause?.name || feeders(report.nodes, ends).has(cause.name));
  return {
    ...comparison,
    outputs,
    relativeError,
    verdict,
    verdictText,
    againstLimit,
    damage,
    hiddenDamage,
    withinLimit,
    ...(!isToBlame && { cause: null, warningsBesideCause: comparison.warnings }),
  };
}
