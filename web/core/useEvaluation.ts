import { useEffect, useMemo, useRef, useState } from "react";
import type { Workbench } from "../state/workbench.ts";
import { describeCrash, type Evaluation, evaluate } from "./evaluate.ts";
import { isSameSubject } from "./session.ts";
import { runner } from "./workers.ts";

const TYPING_PAUSE_MILLISECONDS = 200;

interface Progress {
  readonly workId: number;
  readonly evaluation: Evaluation | null;
  /** Why the model could not even be checked. */
  readonly crash: string | null;
}

/** While an edit waits for its check, the results from before it remain, marked as `stale`. */
export function useEvaluation({ work, plans, seed }: Workbench) {
  const { id: workId, text: source, binary, drops, dimensions, recipe: generate } = work;
  const subject = useMemo(
    () => ({ source, binary, drops, dimensions, generate, seed }),
    [source, binary, drops, dimensions, generate, seed],
  );
  const [progress, setProgress] = useState<Progress | null>(null);
  const latest = useRef<Progress | null>(null);

  useEffect(() => {
    const controller = new AbortController();
    const earlier = latest.current?.workId === workId ? latest.current.evaluation : null;

    function publish(evaluation: Evaluation | null, crash: string | null) {
      if (!controller.signal.aborted) {
        latest.current = { workId, evaluation, crash };
        setProgress(latest.current);
      }
    }
    async function start() {
      try {
        for await (const step of evaluate(runner, { subject, plans, earlier }, controller.signal)) {
          publish(step, null);
        }
      } catch (error) {
        publish(null, describeCrash(error));
      }
    }

    const isTyping = earlier !== null && earlier.subject.source !== subject.source;
    const timer = setTimeout(start, isTyping ? TYPING_PAUSE_MILLISECONDS : 0);
    return () => {
      clearTimeout(timer);
      controller.abort();
    };
  }, [workId, subject, plans]);

  const { evaluation = null, crash = null } = progress?.workId === workId ? progress : {};
  const stale = evaluation !== null && !isSameSubject(evaluation.subject, subject);
  return { evaluation, crash, stale };
}
