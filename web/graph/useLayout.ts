import { useCallback, useEffect, useMemo, useRef } from "react";
import { useTask } from "../ui/useTask.ts";
import { Connection } from "../workers/connection.ts";
import { linkTo } from "../workers/workers.ts";
import type { Drawing } from "./boxes.ts";
import { heightOf, type Label } from "./labels.ts";
import type { Nesting, Structure } from "./nesting.ts";

const layouter = new Connection(() =>
  linkTo<{ nest(structure: Structure): Promise<Nesting> }>(
    new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  ),
);

export interface Placed {
  readonly drawing: Drawing;
  readonly labels: readonly Label[];
  readonly layout: Nesting;
}

/** The last drawing stays until the next has been laid out, which happens only if its form changed. */
export function useLayout(
  drawing: Drawing,
  labels: readonly Label[],
): Placed | "pending" | "failed" {
  const structure = useMemo(() => {
    const frames = drawing.boxes.map((box) => box.frames);
    const form: Structure = { parents: drawing.parents, heights: labels.map(heightOf), frames };
    return JSON.stringify(form);
  }, [drawing, labels]);
  const last = useRef<Placed | null>(null);

  const result = useTask(
    useCallback(
      (signal: AbortSignal) =>
        layouter.call((worker) => worker.nest(JSON.parse(structure)), signal),
      [structure],
    ),
  );
  const layout = result && "value" in result ? result.value : null;
  const placed = useMemo(() => layout && { drawing, labels, layout }, [drawing, labels, layout]);
  useEffect(() => {
    last.current = placed?.drawing.boxes.length ? placed : last.current;
  }, [placed]);
  return placed ?? (result ? "failed" : (last.current ?? "pending"));
}
