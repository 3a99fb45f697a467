// ulpscope 0.1.0 stored the whole workbench as one value.
import { newWork, type Work, type Workbench } from "../workbench.ts";

/** It may have one seed and one limit for all its works. */
export type WholeWorkbench = Omit<Workbench, "nextId"> & Partial<Pick<Work, "seed" | "limit">>;

/** Only typing was marked as an edit, so any choice that a new file lacks may be one. */
function hasChoices(work: Work): boolean {
  const fresh: Record<string, unknown> = { ...newWork(work.id, work, work.origin) };
  return Object.entries(work).some(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(fresh[key]),
  );
}

/** The open one comes first. */
export function worksOfVersion1({ work, recent, seed = 0, limit = null }: WholeWorkbench): Work[] {
  const shared = { seed, limit };
  return [work, ...recent]
    .map((stored): Work => ({ ...shared, ...stored }))
    .map((whole) => ({ ...whole, edited: hasChoices(whole) || whole.name === "pasted text" }));
}
