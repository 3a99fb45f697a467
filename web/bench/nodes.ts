import type { NodeSummary } from "../../wasm/api/types.ts";

/** An artifact's nodes have only numbers for names, so a label serves better there. */
export function nodeTitle({ name, label, kind }: NodeSummary): string {
  return typeof name === "number" ? (label ?? `${kind} ${name}`) : name;
}

/** Exporters put what tells nodes apart at the end of their names. */
export function shortened(title: string, length: number): string {
  return title.length > length ? `…${title.slice(1 - length)}` : title;
}

export function extentsText(shape: readonly number[] | null): string {
  return shape === null ? "?" : shape.join("×") || "scalar";
}

/** "a/b" lies in "a" and in "a/b". */
export function scopesOf({ scope }: NodeSummary): string[] {
  const parts = scope?.split("/") ?? [];
  return parts.map((_, depth) => parts.slice(0, depth + 1).join("/"));
}
