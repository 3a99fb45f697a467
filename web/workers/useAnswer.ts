import { useCallback, useMemo } from "react";
import type { Outcome } from "../../wasm/api/types.ts";
import { useLastFinished, useTask } from "../ui/useTask.ts";
import { crashRefusal } from "./failures.ts";
import type { Service } from "./service.ts";
import { assistant, prober } from "./workers.ts";

type Question<Answer> = (core: Service) => Promise<Answer>;

/** The latest answer to a quick question, which is asked again whenever `question` changes. */
export function useAnswer<Answer>(question: Question<Answer>): Answer | null {
  const task = useCallback(
    (signal: AbortSignal) => {
      // The call is not given the signal, since no quick question is worth stopping the worker for.
      const ask = async (core: Service) => (signal.aborted ? null : question(core));
      return assistant.call(ask).catch(reportError);
    },
    [question],
  );
  const result = useLastFinished(task)?.result;
  return result && "value" in result ? (result.value ?? null) : null;
}

/** For a question that runs the model. It gives null until this very question has its answer. */
export function useProbe<Result>(
  question: Question<Outcome<Result>> | null,
): Outcome<Result> | null {
  const task = useMemo(
    () => question && ((signal: AbortSignal) => prober.call(question, signal).catch(crashRefusal)),
    [question],
  );
  const result = useTask(task);
  return result && "value" in result ? result.value : null;
}
