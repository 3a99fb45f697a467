// A large model's nodes are measured only in the columns that somebody looks at.
import { useEffect, useMemo } from "react";
import { lacksNodes } from "../workers/evaluation.ts";
import type { Running } from "../workers/useEvaluation.ts";
import type { ColumnView } from "./columnViews.ts";

/** The keys of the runs behind these columns that have a verdict, but whose nodes are not measured. */
export function unmeasuredKeys({ evaluation }: Running, views: readonly ColumnView[]): string[] {
  return views.flatMap(({ kind, runKey }) =>
    kind === "plan" && evaluation && runKey && lacksNodes(evaluation, runKey) ? [runKey] : [],
  );
}

/** Has these columns' nodes measured, once the work that is under way is done. */
export function useNodes(running: Running, views: readonly ColumnView[]): void {
  const { evaluation, isStale, watch } = running;
  const isIdle = evaluation?.activity.stage === "finished" && !isStale;
  const listed = JSON.stringify(isIdle ? unmeasuredKeys(running, views) : []);
  const keys: string[] = useMemo(() => JSON.parse(listed), [listed]);
  useEffect(() => {
    if (keys.length > 0) {
      watch(keys);
    }
  }, [keys, watch]);
}
