import type { ReactNode } from "react";
import type { NodeSummary } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { addKeeping, canBeKept, columnBehind } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";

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
        <SmallButton isPrimary={!isUsual} onPress={() => onFindFix(view)}>
          {isUsual ? "Search for a fix" : "Find the cheapest fix"}
        </SmallButton>
      )}
      {mayKeep && (
        <SmallButton onPress={() => addKeeping(bench, column, [name])}>
          Keep it in float32
        </SmallButton>
      )}
      {isCause && node && extract(view)}
    </>
  );
}
