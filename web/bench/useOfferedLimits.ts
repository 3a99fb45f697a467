import { useEffect } from "react";
import { hasTaskLimit, taskLimitsSuiting } from "../../workspace/wording/measures.ts";
import type { Action, Work } from "../state/workbench.ts";
import type { Running } from "../workers/useEvaluation.ts";

/** Only the reference's run tells what the outputs are, and so which of the last model's limits suit. */
export function useOfferedLimits(
  { offeredLimits }: Work,
  { evaluation, isStale }: Running,
  dispatch: (action: Action) => void,
): void {
  const outputs = isStale ? undefined : evaluation?.reference?.outputs;
  useEffect(() => {
    const limits = taskLimitsSuiting(outputs ?? [], offeredLimits);
    if (hasTaskLimit(limits)) {
      dispatch({ type: "adoptLimits", limits });
    }
  }, [outputs, offeredLimits, dispatch]);
}
