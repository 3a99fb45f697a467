// What the search for a fix and the search for the formats of weights have in common.
import { proxy } from "comlink";
import { useEffect, useEffectEvent, useState } from "react";
import type { Outcome, TaskMeasures } from "../../wasm/api/types.ts";
import { describeCrash } from "../workers/failures.ts";
import { isSameSubject, type Subject } from "../workers/session.ts";
import type { Bench } from "./useBench.ts";

export interface Progress<Request, Answer> {
  readonly request: Request;
  readonly isOver: boolean;
  /** The best answer so far. Null until the search has found its starting point. */
  readonly soFar: Answer | null;
  readonly failure?: string;
}

/** A request, with what all columns ran on and were held to when it was made. */
interface Job<Request> {
  readonly request: Request;
  readonly subject: Subject;
  readonly measures: TaskMeasures | undefined;
  readonly limit: number | null;
}

interface Latest<Request, Answer> extends Omit<Progress<Request, Answer>, "request"> {
  readonly job: Job<Request>;
}

interface Method<Request, Answer> {
  readonly run: (
    request: Request,
    listener: (soFar: Answer) => void,
    signal: AbortSignal,
  ) => Promise<Outcome<Answer>>;
  /** Takes the last answer, whether the search ended by itself or was stopped. */
  readonly onAnswer: (answer: Answer, request: Request) => void;
}

export interface Search<Request, Answer> {
  /** The latest, for as long as the model, its inputs and the limits are what it was for. */
  readonly progress: Progress<Request, Answer> | null;
  readonly begin: (request: Request) => void;
  /** Ends it with the best answer so far. */
  readonly stop: () => void;
  readonly dismiss: () => void;
}

export function useSearch<Request, Answer>(
  { evaluation, state }: Bench,
  { run, onAnswer }: Method<Request, Answer>,
): Search<Request, Answer> {
  const [latest, setLatest] = useState<Latest<Request, Answer> | null>(null);
  const { measures, limit } = state.work;
  const subject = evaluation?.subject;
  const isCurrent =
    latest !== null &&
    subject !== undefined &&
    isSameSubject(latest.job.subject, subject) &&
    latest.job.measures === measures &&
    latest.job.limit === limit;
  if (latest && !isCurrent) {
    setLatest(null);
  }
  const running = isCurrent && !latest.isOver ? latest.job : null;

  function end(job: Job<Request>, soFar: Answer | null, failure?: string) {
    setLatest({ job, isOver: true, soFar, failure });
    if (soFar) {
      onAnswer(soFar, job.request);
    }
  }
  const onEnd = useEffectEvent(end);
  const onRun = useEffectEvent(run);

  useEffect(() => {
    if (!running) {
      return undefined;
    }
    const controller = new AbortController();
    const { signal } = controller;
    const listener = proxy((soFar: Answer) => {
      setLatest((now) => (now?.job === running && !now.isOver ? { ...now, soFar } : now));
    });
    onRun(running.request, listener, signal).then(
      (outcome) =>
        outcome.ok
          ? onEnd(running, outcome)
          : onEnd(running, null, outcome.diagnostics[0]?.message),
      (error) => signal.aborted || onEnd(running, null, describeCrash(error)),
    );
    return () => controller.abort();
  }, [running]);

  return {
    progress: isCurrent ? { ...latest, request: latest.job.request } : null,
    begin(request) {
      if (subject) {
        setLatest({ job: { request, subject, measures, limit }, isOver: false, soFar: null });
      }
    },
    stop: () => latest && end(latest.job, latest.soFar),
    dismiss: () => setLatest(null),
  };
}
