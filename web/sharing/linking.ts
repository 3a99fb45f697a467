import { addressOf } from "../../workspace/sharing/addresses.ts";
import { writeLink } from "../../workspace/sharing/links.ts";
import type { PartialSnapshot } from "../../workspace/sharing/snapshot.ts";
import type { Column } from "../state/columns.ts";
import { OWN_ADDRESS } from "../state/embedding.ts";
import { exampleText } from "../state/examples.ts";
import { snapshotOf } from "../state/snapshots.ts";
import type { Loaded } from "../state/workbench.ts";
import { assistant } from "../workers/workers.ts";

/** Some work to share. A built-in lesson at its start needs no more than its name. */
export interface Offer {
  readonly snapshot: PartialSnapshot;
  readonly lessonName?: string;
}

/** It rejects with a `SharingError` if the work is too large. */
export async function linkFor({ snapshot, lessonName }: Offer, base: string): Promise<string> {
  return lessonName
    ? addressOf({ to: "lesson", name: lessonName }, base)
    : writeLink(snapshot, base, exampleText);
}

/** The link that opens `state` on this page. */
export async function linkOf(state: Loaded, defaultColumns?: readonly Column[]): Promise<string> {
  const work = snapshotOf(state, defaultColumns);
  const snapshot = await assistant.call((core) => core.withFormulaVersion(work));
  return linkFor({ snapshot }, OWN_ADDRESS);
}
