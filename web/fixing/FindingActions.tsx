import type { ReactNode } from "react";
import { Button } from "react-aria-components";
import type { NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { addKeeping, canBeKept, columnBehind } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";

interface FindingActionsProps {
  readonly bench: Bench;
  readonly view: ColumnView;
  readonly node: NodeSummary | undefined;
  readonly isCause: boolean;
  readonly extract: (view: ColumnView) => ReactNode;
  readonly onFindFix: (view: ColumnView) => void;
}

/** What can be done about a finding. */
export function FindingActions({
  bench,
  view,
  node,
  isCause,
  extract,
  onFindFix,
}: FindingActionsProps) {
  const column = columnBehind(bench, view);
  if (!column) {
    return null;
  }
  const name = String(node?.name);
  const isUsual = view.standing?.verdict === "usual";
  const mayKeep = node && !column.keep.includes(name) && canBeKept(view, bench, node.name);
  return (
    <>
      {isCause && (
        <Button
          className={isUsual ? "button small" : "button small primary"}
          onPress={() => onFindFix(view)}
        >
          {isUsual ? "Search for a fix" : "Find the cheapest fix"}
        </Button>
      )}
      {mayKeep && (
        <Button className="button small" onPress={() => addKeeping(bench, column, [name])}>
          Keep it in float32
        </Button>
      )}
      {isCause && node && extract(view)}
    </>
  );
}
