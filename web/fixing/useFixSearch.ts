import { proxy } from "comlink";
import { useEffect, useEffectEvent, useState } from "react";
import type { Fix, TaskMeasures } from "../../wasm/api/types.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import { addKeeping, columnBehind, leadOf, targetOf } from "../bench/targets.ts";
import type { Bench } from "../bench/useBench.ts";
import type { Column } from "../state/columns.ts";
import type { Lead, Target } from "../workers/exporting.ts";
import { describeCrash } from "../workers/failures.ts";
import { isSameSubject, type Subject } from "../workers/session.ts";
import { searcher } from "../workers/workers.ts";

interface Request {
  readonly title: string;
  readonly column: Column;
  readonly target: Target & Lead;
  readonly budget: number;
  /** What all columns ran on when it was made. */
  readonly shared: Subject;
  readonly measures: TaskMeasures | undefined;
}

interface Progress {
  readonly request: Request;
  readonly isOver: boolean;
  /** The best answer so far. Null until the search has found its starting point. */
  readonly fix: Fix | null;
  readonly failure: string | null;
}

export interface FixSearch extends Progress {
  /** Ends it with the best answer so far. */
  readonly cancel: () => void;
  readonly repeat: (budget: number) => void;
  readonly dismiss: () => void;
}

/** The latest search, for as long as the model, its inputs and the limits are what it was for. */
export function useFixSearch(bench: Bench) {
  const [latest, setLatest] = useState<Progress | null>(null);
  const shared = bench.evaluation?.subject;
  const isCurrent =
    latest !== null &&
    shared !== undefined &&
    isSameSubject(latest.request.shared, shared) &&
    latest.request.measures === bench.state.work.measures &&
    latest.request.target.maxError === (bench.state.work.limit ?? undefined);
  if (latest && !isCurrent) {
    setLatest(null);
  }
  const running = isCurrent && !latest.isOver ? latest.request : null;

  const begin = (request: Request) =>
    setLatest({ request, isOver: false, fix: null, failure: null });
  function end(request: Request, fix: Fix | null, failure: string | null) {
    setLatest({ request, isOver: true, fix, failure });
    if (fix?.passed && fix.keep.length > 0) {
      addKeeping(bench, request.column, fix.keep);
    }
  }
  const onEnd = useEffectEvent(end);

  useEffect(() => {
    if (!running) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const listener = proxy((fix: Fix) => {
      setLatest((now) => (now?.request === running && !now.isOver ? { ...now, fix } : now));
    });
    searcher
      .call((core) => core.tune(running.target, running.budget, listener), signal)
      .then(
        (outcome) =>
          outcome.ok
            ? onEnd(running, outcome, null)
            : onEnd(running, null, outcome.diagnostics[0]?.message ?? null),
        (error) => signal.aborted || onEnd(running, null, describeCrash(error)),
      );
    return () => controller.abort();
  }, [running]);

  function start(view: ColumnView) {
    const column = columnBehind(bench, view);
    const target = targetOf(bench, view);
    if (column && target && shared && bench.report) {
      const budget = latest?.request.budget ?? bench.report.defaultBudget;
      begin({
        title: view.title,
        column,
        target: { ...target, ...leadOf(bench, view, target) },
        budget,
        shared,
        measures: bench.state.work.measures,
      });
    }
  }

  const search: FixSearch | null = isCurrent
    ? {
        ...latest,
        cancel: () => end(latest.request, latest.fix, null),
        repeat: (budget) => begin({ ...latest.request, budget }),
        dismiss: () => setLatest(null),
      }
    : null;
  return { search, start };
}
