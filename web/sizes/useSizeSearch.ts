import type { SizePoint, WeightTuning } from "../../wasm/api/types.ts";
import { bestPoint } from "../../workspace/wording/weight-formats.ts";
import type { Bench } from "../bench/useBench.ts";
import { type Progress, useSearch } from "../bench/useSearch.ts";
import { measuresOn, type SizeRequest } from "../workers/measuring.ts";
import type { Subject } from "../workers/session.ts";
import { sizer } from "../workers/workers.ts";
import { showPoint } from "./pointColumns.ts";

type Wish = Pick<SizeRequest, "formats" | "maxBytes" | "plan">;

interface Request extends SizeRequest {
  readonly subject: Subject;
}

export type SizeProgress = Progress<Request, WeightTuning>;

export interface SizeSearch {
  readonly progress: SizeProgress | null;
  readonly start: (wish: Wish) => void;
  /** Ends it with the best answer so far. */
  readonly stop: () => void;
  readonly show: (point: SizePoint) => void;
}

export function useSizeSearch(bench: Bench): SizeSearch {
  const { progress, begin, stop } = useSearch<Request, WeightTuning>(bench, {
    run({ subject, ...request }, listener, signal) {
      const outcome = sizer.call((core) => core.tuneWeights(subject, request, listener), signal);
      // Its worker holds a copy of the model.
      sizer.release();
      return outcome;
    },
    onAnswer(tuning) {
      const best = bestPoint(tuning);
      if (best) {
        showPoint(bench, tuning, best);
      }
    },
  });

  function start(wish: Wish) {
    const { evaluation, state } = bench;
    if (!evaluation) {
      return;
    }
    const { measures, limit } = state.work;
    const { outputKinds, ...taskLimits } = measuresOn(evaluation.report.outputNames, measures);
    const limits =
      wish.maxBytes === undefined ? { ...taskLimits, maxError: limit ?? undefined } : {};
    begin({ ...wish, ...limits, outputKinds, subject: evaluation.subject });
  }

  return {
    progress,
    start,
    stop,
    show: (point) => progress?.soFar && showPoint(bench, progress.soFar, point),
  };
}
