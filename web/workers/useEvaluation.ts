import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { timeLeft } from "../../workspace/wording/time-left.ts";
import type { Work, Workbench } from "../state/workbench.ts";
import { evaluate } from "./evaluate.ts";
import { canRun, type Evaluation } from "./evaluation.ts";
import { describeCrash } from "./failures.ts";
import { isSameSubject, type Subject } from "./session.ts";
import { subjectOf } from "./subject.ts";
import { columnWorkers } from "./workers.ts";

/** Work that takes longer than this waits for such a pause in the typing. Quicker work starts at once. */
const TYPING_PAUSE_MILLISECONDS = 200;
/** A rerun that ends within this time replaces the old results at once, with no blanks between. */
const QUICK_MILLISECONDS = 500;

const NO_PROGRESS = { done: 0, timeLeft: "" };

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
  /** For people, and empty while there is no telling. */
  readonly timeLeft: string;
  /** Has the nodes of these runs measured. It ends any work that is under way. */
  readonly watch: (keys: readonly string[]) => void;
  readonly cancel: () => void;
  /** Goes on after a cancellation, a question or a crash. */
  readonly proceed: () => void;
}

/** Values, verdicts and causes do not wait for the nodes, which take longer than all of them. */
function hasAnswers({ activity: { stage } }: Evaluation): boolean {
  return stage === "nodes" || stage === "finished";
}

function useSubject(work: Work): Subject {
  const { text, binary, drops, dimensions, seed, scale, parameters, recipe, inputRecipes } = work;
  return useMemo(
    () =>
      subjectOf({ text, binary, drops, dimensions, seed, scale, parameters, recipe, inputRecipes }),
    [text, binary, drops, dimensions, seed, scale, parameters, recipe, inputRecipes],
  );
}

export function useEvaluation({ work, view }: Workbench): Running {
  const { id: workId, columns, observed, limit, measures } = work;
  const subject = useSubject(work);
  const seeksCauses = !view.putAway.includes("findings");
  const [consent, setConsent] = useState<{ readonly workId: number } | null>(null);
  const request = useMemo(() => {
    const mayTakeLong = consent?.workId === workId;
    return { subject, columns, limit, measures, observed, seeksCauses, mayTakeLong };
  }, [subject, columns, limit, measures, observed, seeksCauses, consent, workId]);

  const [cancelled, setCancelled] = useState<object | null>(null);
  const isCancelled = cancelled === request;
  const [watched, watch] = useState<readonly string[]>([]);
  const [progress, setProgress] = useState(NO_PROGRESS);
  const [published, setPublished] = useState<Published | null>(null);
  const latest = useRef<Published | null>(null);
  const isSlow = useRef(false);

  // The worker begins while the browser draws the keystroke.
  useLayoutEffect(() => {
    if (isCancelled) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const earlier = latest.current?.workId === workId ? latest.current.evaluation : null;
    const isTyping = earlier !== null && earlier.subject.source !== request.subject.source;
    let isHeldBack = earlier !== null;

    function publish(evaluation: Evaluation | null, crash: string | null = null) {
      if (signal.aborted) {
        return;
      }
      latest.current = { workId, evaluation, crash, request };
      // Half a line is seldom valid, so its errors wait, unless there are errors on show already.
      const isHalfTyped =
        isTyping && canRun(earlier.report) && evaluation && !canRun(evaluation.report);
      if (!isHeldBack || !evaluation || (hasAnswers(evaluation) && !isHalfTyped)) {
        setPublished(latest.current);
      }
    }
    async function start() {
      const startedAt = performance.now();
      let stage = { name: "", startedAt };
      let isAnswered = false;
      function onProgress(done: number) {
        if (!signal.aborted && !isHeldBack) {
          const seconds = (performance.now() - stage.startedAt) / 1000;
          setProgress({ done, timeLeft: timeLeft(done, seconds, stage.name === "cause") });
        }
      }
      function onStep(step: Evaluation) {
        if (step.activity.stage !== stage.name) {
          stage = { name: step.activity.stage, startedAt: performance.now() };
        }
        if (!isAnswered) {
          isSlow.current = performance.now() - startedAt > TYPING_PAUSE_MILLISECONDS;
          isAnswered = hasAnswers(step);
        }
        publish(step);
      }
      try {
        setProgress(NO_PROGRESS);
        const job = { ...request, watched, earlier, onProgress, onStep };
        onStep(await evaluate(columnWorkers, job, signal));
      } catch (error) {
        publish(null, describeCrash(error));
      }
    }

    let starter: ReturnType<typeof setTimeout> | undefined;
    if (isTyping && !isSlow.current) {
      start();
    } else {
      starter = setTimeout(start, isTyping ? TYPING_PAUSE_MILLISECONDS : 0);
    }
    const releaser = setTimeout(() => {
      isHeldBack = false;
      setPublished(latest.current);
    }, QUICK_MILLISECONDS);
    return () => {
      clearTimeout(starter);
      clearTimeout(releaser);
      controller.abort();
    };
  }, [workId, request, watched, isCancelled]);

  const current = published?.workId === workId ? published : null;
  const evaluation = current?.evaluation ?? null;
  const isSame = evaluation && isSameSubject(evaluation.subject, subject);
  return {
    evaluation,
    crash: current?.crash ?? null,
    isStale: evaluation !== null && !(isSame && current?.request === request),
    isCancelled,
    ...progress,
    watch,
    cancel: () => setCancelled(request),
    proceed: () => setConsent({ workId }),
  };
}
