import { useEffect, useMemo, useState } from "react";
import type { Work } from "../state/workbench.ts";
import type { Service } from "../workers/service.ts";
import type { Report } from "../workers/session.ts";
import { useProbe } from "../workers/useAnswer.ts";
import type { Running } from "../workers/useEvaluation.ts";

const PATIENCE_MILLISECONDS = 400;

export type Outline = Pick<Report, "nodes" | "inputs">;

/** Making up a large model's inputs takes far longer than reading it, and the graph need not wait. */
export function useOutline(
  { id, text, binary }: Work,
  { evaluation, crash }: Running,
): Outline | null {
  const report = evaluation?.report;
  const [overdueId, setOverdueId] = useState<number | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setOverdueId(id), PATIENCE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [id]);

  const isWanted = overdueId === id && !report && !crash;
  const outline = useProbe(
    useMemo(
      () => (isWanted ? (core: Service) => core.outline(binary ?? text) : null),
      [isWanted, binary, text],
    ),
  );
  return report ?? (outline?.ok ? outline : null);
}
