import type { Fix } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { addKeeping, columnBehind, leadOf, targetOf } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import { type Progress, useSearch } from "../bench/useSearch.ts";
import type { Column } from "../state/columns.ts";
import type { Lead, Target } from "../workers/exporting.ts";
import { searcher } from "../workers/workers.ts";

interface Request {
  readonly title: string;
  readonly column: Column;
  readonly target: Target & Lead;
  readonly budget: number;
}

export interface FixSearch extends Progress<Request, Fix> {
  /** Ends it with the best answer so far. */
  readonly stop: () => void;
  readonly repeat: (budget: number) => void;
  readonly dismiss: () => void;
}

export function useFixSearch(bench: Bench) {
  const { progress, begin, stop, dismiss } = useSearch<Request, Fix>(bench, {
    run: ({ target, budget }, listener, signal) =>
      searcher.call((core) => core.tune(target, budget, listener), signal),
    onAnswer({ passed, keep }, { column }) {
      if (passed && keep.length > 0) {
        addKeeping(bench, column, keep);
      }
    },
  });

  function start(view: ColumnView) {
    const column = columnBehind(bench, view);
    const target = targetOf(bench, view);
    if (column && target && bench.report) {
      begin({
        title: view.title,
        column,
        target: { ...target, ...leadOf(bench, view, target) },
        budget: progress?.request.budget ?? bench.report.defaultBudget,
      });
    }
  }

  const search: FixSearch | null = progress && {
    ...progress,
    stop,
    dismiss,
    repeat: (budget) => begin({ ...progress.request, budget }),
  };
  return { search, start };
}
