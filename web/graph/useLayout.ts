import { useEffect, useMemo, useRef, useState } from "react";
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
  const [done, setDone] = useState<{ structure: string; layout: Layout | null } | null>(null);
  const last = useRef<Placed | null>(null);

  useEffect(() => {
    const controller = new AbortController();
    const settle = (layout: Layout | null) =>
      controller.signal.aborted || setDone({ structure, layout });
    layouter
      .call((worker) => worker.layOut(JSON.parse(structure)), controller.signal)
      .then(settle, () => settle(null));
    return () => controller.abort();
  }, [structure]);

  const current = done?.structure === structure ? done : null;
  const placed = useMemo(
    () => current?.layout && { drawing, layout: current.layout },
    [current, drawing],
  );
  useEffect(() => {
    last.current = placed?.drawing.boxes.length ? placed : last.current;
  }, [placed]);
  return placed ?? (current ? "failed" : (last.current ?? "pending"));
}
