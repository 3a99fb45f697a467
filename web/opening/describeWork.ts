import { counted } from "../../workspace/wording/counts.ts";
import { limitText } from "../../workspace/wording/verdicts.ts";
import { shortened } from "../bench/nodes.ts";
import { isWritten, type Work } from "../state/workbench.ts";

const LONGEST_PART = 48;

/** Enough to tell works of one name apart. */
export function describeWork(work: Work): string {
  const { origin, edited, text, drops, columns, limit } = work;
  const files = drops.flat().map(({ name }) => name);
  const parts = [
    edited ? `${origin}, with your edits` : origin,
    isWritten(work) && text.trim().split("\n").at(-1),
    files.join(", "),
    edited && columns && counted(columns.length, "column"),
    limit !== null && `limit ${limitText(limit)}`,
  ];
  return parts.flatMap((part) => (part ? shortened(part, LONGEST_PART) : [])).join(" · ");
}
