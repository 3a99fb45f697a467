import { useEffect, useEffectEvent, useMemo } from "react";
import { setupAt } from "../../workspace/lessons/steps.ts";
import type { Bench } from "../bench/useBench.ts";
import { mayBeNextFix } from "../state/study.ts";
import type { Service } from "../workers/service.ts";
import { useProbe } from "../workers/useAnswer.ts";

/** Counts the learner's formula as the next fix, if it gives the same bits. */
export function useOwnFix({ state: { work }, dispatch }: Bench): void {
  const { text: formula, parameters, columns, study } = work;
  const isCandidate = mayBeNextFix(work);
  const answer = useProbe(
    useMemo(() => {
      if (!study || !isCandidate) {
        return null;
      }
      const { lesson, step } = study;
      const attempt = { formula, parameters: parameters ?? {}, columns: columns ?? [] };
      return (core: Service) =>
        core.doesWhatFixDoes(attempt, setupAt(lesson, step), setupAt(lesson, step + 1));
    }, [formula, parameters, columns, study, isCandidate]),
  );
  const accept = useEffectEvent(() => dispatch({ type: "acceptFix" }));
  useEffect(() => {
    if (answer?.ok && answer.isFixed) {
      accept();
    }
  }, [answer]);
}
