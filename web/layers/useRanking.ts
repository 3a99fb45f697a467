import { proxy } from "comlink";
import { useEffect, useState } from "react";
import type { Sensitivity } from "../../wasm/api/types.ts";
import type { MeasureName } from "../../workspace/wording/measures.ts";
import { timeLeft } from "../../workspace/wording/time-left.ts";
import type { Bench } from "../bench/useBench.ts";
import { describeCrash } from "../workers/failures.ts";
import { measuresOn, type RankingRequest } from "../workers/measuring.ts";
import { isSameSubject, type Subject } from "../workers/session.ts";
import { ranker } from "../workers/workers.ts";

interface Job {
  readonly subject: Subject;
  readonly request: RankingRequest;
  /** It stands for the request. */
  readonly key: string;
}

interface Progress {
  readonly job: Job;
  readonly isOver: boolean;
  /** Null until the reference and the whole plan have run. */
  readonly soFar: Sensitivity | null;
  readonly timeLeft?: string;
  readonly failure?: string;
}

export interface Ranking {
  /** Null while the selected column is no plan, or waits for its verdict. */
  readonly progress: Progress | null;
  readonly by: MeasureName | undefined;
  readonly rankBy: (measure: MeasureName) => void;
  /** Ends it with the layers tried so far. */
  readonly cancel: () => void;
  readonly restart: () => void;
}

function jobFor(bench: Bench, by: MeasureName | undefined): Job | null {
  const { active, report, state, evaluation } = bench;
  if (active?.kind !== "plan" || !active.subject || active.plan === null || !report) {
    return null;
  }
  const asked = { ...measuresOn(report.outputNames, state.work.measures), plan: active.plan, by };
  const referenceRun = (!active.hasOwnReference && evaluation?.referenceRun) || undefined;
  return {
    subject: active.subject,
    request: { ...asked, referenceRun },
    key: JSON.stringify(asked),
  };
}

/** Of the selected column. It begins when it is shown, and goes on while it is not. */
export function useRanking(bench: Bench, isShown: boolean): Ranking {
  const [by, rankBy] = useState<MeasureName>();
  const [latest, setLatest] = useState<Progress | null>(null);
  const begin = (job: Job) => setLatest({ job, isOver: false, soFar: null });

  const wanted = jobFor(bench, by);
  const isCurrent =
    latest !== null &&
    latest.job.key === wanted?.key &&
    isSameSubject(latest.job.subject, wanted.subject);
  if (!isCurrent && wanted && isShown && bench.active?.comparison) {
    begin(wanted);
  }
  const running = isCurrent && !latest.isOver ? latest.job : null;

  useEffect(() => {
    if (!running) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const tell = (news: Partial<Progress>) =>
      setLatest((now) => (now?.job === running && !now.isOver ? { ...now, ...news } : now));
    let startedAt: number | undefined;
    const listener = proxy((soFar: Sensitivity) => {
      startedAt ??= performance.now();
      const seconds = (performance.now() - startedAt) / 1000;
      tell({ soFar, timeLeft: timeLeft(soFar.layers.length / soFar.layerCount, seconds) });
    });
    ranker
      .call((core) => core.rankLayers(running.subject, running.request, listener), signal)
      .then(
        (outcome) =>
          tell(
            outcome.ok
              ? { isOver: true, soFar: outcome }
              : { isOver: true, failure: outcome.diagnostics[0]?.message },
          ),
        (error) => signal.aborted || tell({ isOver: true, failure: describeCrash(error) }),
      );
    // Its worker holds a copy of the model.
    ranker.release();
    return () => controller.abort();
  }, [running]);

  return {
    progress: isCurrent ? latest : null,
    by,
    rankBy,
    cancel: () => setLatest((now) => now && { ...now, isOver: true }),
    restart: () => wanted && begin(wanted),
  };
}
