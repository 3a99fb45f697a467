// Which works outlast a reload.
import type { Work, Workbench } from "./workbench.ts";

/** Of unedited files, and as many again of unedited examples and links. */
const UNEDITED_KEPT = 8;

type Works = Pick<Workbench, "work" | "recent">;

export function worksOf({ work, recent }: Works): readonly Work[] {
  return [work, ...recent];
}

/** It may exist nowhere else, so only its owner deletes it. */
export function isIrreplaceable({ edited, origin, title }: Omit<Work, "id">): boolean {
  return edited || origin === "paste" || title !== undefined;
}

/** A built-in lesson with no edits is one click away, and need not be listed or stored. */
export function isSpare({ study, edited }: Work): boolean {
  return Boolean(study?.name) && !edited;
}

/** The open work comes first. Looking at many links or examples pushes no file out. */
export function worthKeeping({ work, recent }: Works): Work[] {
  const isFromOthers = ({ origin }: Work) => origin === "example" || origin === "link";
  const unedited = recent.filter((older) => !isIrreplaceable(older) && !isSpare(older));
  const latest = [
    ...unedited.filter(isFromOthers).slice(0, UNEDITED_KEPT),
    ...unedited.filter((older) => !isFromOthers(older)).slice(0, UNEDITED_KEPT),
  ];
  return [work, ...recent.filter((older) => isIrreplaceable(older) || latest.includes(older))];
}
