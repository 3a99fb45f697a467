import { addressOf } from "../../wasm/sharing/addresses.ts";
import { writeLink } from "../../wasm/sharing/links.ts";
import type { PartialSnapshot } from "../../wasm/sharing/snapshot.ts";
import { assistant } from "../core/workers.ts";
import { exampleText } from "../opening/examples.ts";
import type { Column } from "../state/columns.ts";
import type { Loaded } from "../state/workbench.ts";
import { OWN_ADDRESS } from "./embedding.ts";
import { snapshotOf } from "./snapshots.ts";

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
