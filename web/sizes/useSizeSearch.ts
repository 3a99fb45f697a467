import { proxy } from "comlink";
import { useEffect, useEffectEvent, useState } from "react";
import type { SizePoint, TaskMeasures, WeightTuning } from "../../wasm/api/types.ts";
import { bestPoint } from "../../workspace/wording/weight-formats.ts";
import type { Bench } from "../bench/useBench.ts";
import { describeCrash } from "../workers/failures.ts";
import { measuresOn, type SizeRequest } from "../workers/measuring.ts";
import { isSameSubject, type Subject } from "../workers/session.ts";
import { sizer } from "../workers/workers.ts";
import { showPoint } from "./pointColumns.ts";

export type Wish = Pick<SizeRequest, "formats" | "maxBytes" | "plan">;

interface Job {
  readonly wish: Wish;
  readonly subject: Subject;
  readonly request: SizeRequest;
  readonly measures: TaskMeasures | undefined;
  readonly limit: number | null;
}

export interface SizeProgress {
  readonly job: Job;
  readonly isOver: boolean;
  /** Null until the reference has run. */
  readonly soFar: WeightTuning | null;
  readonly failure?: string;
}

export interface SizeSearch {
  /** The latest, for as long as the model, its inputs and the limits are what it was for. */
  readonly progress: SizeProgress | null;
  readonly start: (wish: Wish) => void;
  /** Ends it with the best answer so far. */
  readonly stop: () => void;
  readonly show: (point: SizePoint) => void;
}

function jobFor({ evaluation, report, state }: Bench, wish: Wish): Job | null {
  if (!evaluation || !report) {
    return null;
  }
  const { measures, limit } = state.work;
  const { outputKinds, ...taskLimits } = measuresOn(report.outputNames, measures);
  const limits = wish.maxBytes === undefined ? { ...taskLimits, maxError: limit ?? undefined } : {};
  const request = { ...wish, ...limits, outputKinds };
  return { wish, subject: evaluation.subject, request, measures, limit };
}

export function useSizeSearch(bench: Bench): SizeSearch {
  const [latest, setLatest] = useState<SizeProgress | null>(null);
  const { evaluation, state } = bench;
  const isCurrent =
    latest !== null &&
    evaluation !== null &&
    isSameSubject(latest.job.subject, evaluation.subject) &&
    latest.job.measures === state.work.measures &&
    latest.job.limit === state.work.limit;
  if (latest && !isCurrent) {
    setLatest(null);
  }
  const running = isCurrent && !latest.isOver ? latest.job : null;

  function end(job: Job, soFar: WeightTuning | null, failure?: string) {
    setLatest({ job, isOver: true, soFar, failure });
    const best = soFar && bestPoint(soFar);
    if (soFar && best) {
      showPoint(bench, soFar, best);
    }
  }
  const onEnd = useEffectEvent(end);

  useEffect(() => {
    if (!running) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const listener = proxy((soFar: WeightTuning) => {
      setLatest((now) => (now?.job === running && !now.isOver ? { ...now, soFar } : now));
    });
    sizer
      .call((core) => core.tuneWeights(running.subject, running.request, listener), signal)
      .then(
        (outcome) =>
          outcome.ok
            ? onEnd(running, outcome)
            : onEnd(running, null, outcome.diagnostics[0]?.message),
        (error) => signal.aborted || onEnd(running, null, describeCrash(error)),
      );
    // Its worker holds a copy of the model.
    sizer.release();
    return () => controller.abort();
  }, [running]);

  return {
    progress: isCurrent ? latest : null,
    start(wish) {
      const job = jobFor(bench, wish);
      setLatest(job && { job, isOver: false, soFar: null });
    },
    stop: () => latest && end(latest.job, latest.soFar),
    show: (point) => latest?.soFar && showPoint(bench, latest.soFar, point),
  };
}
