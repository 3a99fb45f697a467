import { sizeText } from "../../workspace/sharing/refusal.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { limitText } from "../../workspace/wording/verdicts.ts";
import { shortened } from "../bench/nodes.ts";
import { isWritten, type Work } from "../state/workbench.ts";

const LONGEST_PART = 48;
const TIME = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "medium" });

/** Enough to tell works of one name apart. */
export function describeWork(work: Work): string {
  const { origin, edited, text, binary, drops, columns, limit, title, opened } = work;
  const files = drops.flat().map(({ name }) => name);
  const parts = [
    title && (opened?.path ?? work.name),
    edited ? `${origin}, with your edits` : origin,
    binary && sizeText(binary.onDisk?.size ?? binary.content.size),
    isWritten(work) && text.trim().split("\n").at(-1),
    files.join(", "),
    edited && columns && counted(columns.length, "column"),
    limit !== null && `limit ${limitText(limit)}`,
    opened && `opened ${TIME.format(opened.at)}`,
  ];
  return parts.flatMap((part) => (part ? shortened(part, LONGEST_PART) : [])).join(" · ");
}
