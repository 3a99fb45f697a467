// What a user has named stands only in code spans, because only there is it safe from markup, links
// and mentions alike.
import type { NodeSummary } from "../../wasm/api/types.ts";
import { harmless } from "../wording/harmless.ts";
import { withLabels } from "../wording/model.ts";

export function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || text === "" ? " " : "";
  return [fence, padding, harmless(text), padding, fence].join("");
}

/** The core puts names in backticks. If a name has one of its own, they no longer pair up. */
export function sentence(
  message: string,
  nodes: readonly NodeSummary[],
  otherNames: readonly string[] = [],
): string {
  const labelled = withLabels(message, nodes);
  const names = [...nodes.map(({ name, label }) => `${name}${label}`), ...otherNames];
  if (names.some((name) => name.includes("`"))) {
    return code(labelled);
  }
  const plain = (text: string) => harmless(text).replace(/[\\*_[\]<>&~$]/g, "\\$&");
  return labelled
    .split("`")
    .map((piece, place) => (place % 2 ? code(piece) : plain(piece)))
    .join("");
}

/** The first row is the heading. A column with nothing under that is left out. */
export function table([heading = [], ...rows]: readonly (readonly string[])[]): string {
  const isUsed = (_: string, place: number) => rows.some((row) => row[place]);
  // A bar ends a cell even within a code span, and renderers differ on how to escape it.
  const line = (cells: readonly string[]) =>
    `| ${cells
      .filter(isUsed)
      .map((cell) => cell.replaceAll("|", "\\u007c"))
      .join(" | ")} |`;
  return [heading, heading.map(() => "---"), ...rows].map(line).join("\n");
}
