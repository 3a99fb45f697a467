import { useEffect, useState } from "react";

export type Settled<Value> = { readonly value: Value } | { readonly error: unknown };

/** What `task` gives. It is run again whenever it changes, and this is null meanwhile. */
export function useTask<Value>(task: () => Promise<Value>): Settled<Value> | null {
  const [latest, setLatest] = useState<{ task: unknown; result: Settled<Value> } | null>(null);

  useEffect(() => {
    let isWanted = true;
    const settle = (result: Settled<Value>) => isWanted && setLatest({ task, result });
    task().then(
      (value) => settle({ value }),
      (error) => settle({ error }),
    );
    return () => {
      isWanted = false;
    };
  }, [task]);

  return latest?.task === task ? latest.result : null;
}
