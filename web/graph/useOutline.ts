import { useEffect, useMemo, useState } from "react";
import type { Bench } from "../app/useBench.ts";
import type { Service } from "../core/service.ts";
import type { Report } from "../core/session.ts";
import { useProbe } from "../core/useAnswer.ts";

const PATIENCE_MILLISECONDS = 400;

export type Outline = Pick<Report, "nodes" | "inputs">;

/** Making up a large model's inputs takes far longer than reading it, and the graph need not wait. */
export function useOutline({ report, crash, state }: Bench): Outline | null {
  const { text, binary } = state.work;
  const [isOverdue, setOverdue] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOverdue(true), PATIENCE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, []);

  const isWanted = isOverdue && !report && !crash;
  const outline = useProbe(
    useMemo(
      () => (isWanted ? (core: Service) => core.outline(binary ?? text) : null),
      [isWanted, binary, text],
    ),
  );
  return report ?? (outline?.ok ? outline : null);
}
