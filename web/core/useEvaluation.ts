import { useEffect, useMemo, useRef, useState } from "react";
import { planText } from "../state/columns.ts";
import type { Workbench } from "../state/workbench.ts";
import { describeCrash, type Evaluation, evaluate } from "./evaluate.ts";
import { isSameSubject } from "./session.ts";
import { runner } from "./workers.ts";

const TYPING_PAUSE_MILLISECONDS = 200;
/** A rerun that ends within this time replaces the old results at once, with no blanks between. */
const QUICK_MILLISECONDS = 500;

interface Published {
  readonly workId: number;
  readonly evaluation: Evaluation | null;
  /** Why the model could not even be checked. */
  readonly crash: string | null;
  /** The job that it came from. */
  readonly request: object;
}

export interface Running {
  readonly evaluation: Evaluation | null;
  readonly crash: string | null;
  /** Whether the results are from before the latest change. */
  readonly isStale: boolean;
  readonly isCancelled: boolean;
  /** From 0 to 1, within the evaluation's activity. */
  readonly done: number;
  readonly cancel: () => void;
  /** Goes on after a cancellation, a question or a crash. */
  readonly proceed: () => void;
}

export function useEvaluation({ work }: Workbench): Running {
  const { id: workId, text: source, binary, drops, dimensions, recipe: generate, scale } = work;
  const { columns, observed, seed, limit } = work;
  const subject = useMemo(
    () => ({ source, binary, drops, dimensions, generate, seed, scale }),
    [source, binary, drops, dimensions, generate, seed, scale],
  );
  const [consent, setConsent] = useState<{ readonly workId: number } | null>(null);
  const request = useMemo(() => {
    const plans = columns?.map(planText) ?? null;
    return { subject, plans, limit, observed, mayTakeLong: consent?.workId === workId };
  }, [subject, columns, limit, observed, consent, workId]);

  const [cancelled, setCancelled] = useState<object | null>(null);
  const isCancelled = cancelled === request;
  const [done, setDone] = useState(0);
  const [published, setPublished] = useState<Published | null>(null);
  const latest = useRef<Published | null>(null);

  useEffect(() => {
    if (isCancelled) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const earlier = latest.current?.workId === workId ? latest.current.evaluation : null;
    let isHeldBack = earlier !== null;

    function publish(evaluation: Evaluation | null, crash: string | null) {
      if (!signal.aborted) {
        latest.current = { workId, evaluation, crash, request };
        setDone(0);
        if (!isHeldBack || !evaluation || evaluation.activity.stage === "finished") {
          setPublished(latest.current);
        }
      }
    }
    async function start() {
      const onProgress = (share: number) => signal.aborted || setDone(share);
      try {
        for await (const step of evaluate(runner, { ...request, earlier, onProgress }, signal)) {
          publish(step, null);
        }
      } catch (error) {
        publish(null, describeCrash(error));
      }
    }

    const isTyping = earlier !== null && earlier.subject.source !== request.subject.source;
    const starter = setTimeout(start, isTyping ? TYPING_PAUSE_MILLISECONDS : 0);
    const releaser = setTimeout(() => {
      isHeldBack = false;
      setPublished(latest.current);
    }, QUICK_MILLISECONDS);
    return () => {
      clearTimeout(starter);
      clearTimeout(releaser);
      controller.abort();
    };
  }, [workId, request, isCancelled]);

  const current = published?.workId === workId ? published : null;
  const evaluation = current?.evaluation ?? null;
  const isSame = evaluation && isSameSubject(evaluation.subject, subject);
  return {
    evaluation,
    crash: current?.crash ?? null,
    isStale: evaluation !== null && !(isSame && current?.request === request),
    isCancelled,
    done,
    cancel: () => setCancelled(request),
    proceed: () => setConsent({ workId }),
  };
}
