import { useEffect, useState } from "react";

/** `signal` is aborted once nobody waits for the value. */
type Task<Value> = (signal: AbortSignal) => Promise<Value>;

type Settled<Value> = { readonly value: Value } | { readonly error: unknown };

interface Finished<Value> {
  readonly task: Task<Value>;
  readonly result: Settled<Value>;
}

/** Runs `task` whenever it changes, and gives the last to finish before it was replaced. */
export function useLastFinished<Value>(task: Task<Value> | null): Finished<Value> | null {
  const [finished, setFinished] = useState<Finished<Value> | null>(null);

  useEffect(() => {
    if (!task) {
      return undefined;
    }
    const controller = new AbortController();
    const settle = (result: Settled<Value>) => {
      if (!controller.signal.aborted) {
        setFinished({ task, result });
      }
    };
    task(controller.signal).then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => controller.abort();
  }, [task]);

  return finished;
}

/** What this very task gives, and null until then. */
export function useTask<Value>(task: Task<Value> | null): Settled<Value> | null {
  const finished = useLastFinished(task);
  return finished?.task === task ? finished.result : null;
}
