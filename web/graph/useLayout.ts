import { useCallback, useEffect, useMemo, useRef } from "react";
import { useTask } from "../ui/useTask.ts";
import { Connection } from "../workers/connection.ts";
import { linkTo } from "../workers/workers.ts";
import type { Drawing } from "./boxes.ts";
import type { Layout, Parents } from "./layout.ts";

const layouter = new Connection(() =>
  linkTo<{ layOut(parents: Parents): Promise<Layout> }>(
    new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  ),
);

export interface Placed {
  readonly drawing: Drawing;
  readonly layout: Layout;
}

/** The last drawing stays until the next has been laid out, which happens only if edges changed. */
export function useLayout(drawing: Drawing): Placed | "pending" | "failed" {
  const structure = useMemo(() => JSON.stringify(drawing.parents), [drawing]);
  const last = useRef<Placed | null>(null);

  const result = useTask(
    useCallback(
      (signal: AbortSignal) =>
        layouter.call((worker) => worker.layOut(JSON.parse(structure)), signal),
      [structure],
    ),
  );
  const layout = result && "value" in result ? result.value : null;
  const placed = useMemo(() => layout && { drawing, layout }, [drawing, layout]);
  useEffect(() => {
    last.current = placed?.drawing.boxes.length ? placed : last.current;
  }, [placed]);
  return placed ?? (result ? "failed" : (last.current ?? "pending"));
}
