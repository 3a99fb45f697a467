import type { NodeSummary } from "../../wasm/api/types.ts";

/** Many exporters only number their nodes, so a label, or the module and operator, serve better. */
export function nodeTitle(node: NodeSummary): string {
  const { name, label, kind, module, parents, scope, line } = node;
  if (typeof name === "number") {
    return label ?? `${kind} ${name}`;
  }
  // A formula numbers the later values of a variable, and the steps on the way to one.
  const [, variable, mark] = /^(\w+)([#.])\d+$/.exec(name) ?? [];
  if (variable === scope && line !== null && kind === kind.toLowerCase()) {
    return (mark === "." && label) || `${mark === "." ? kind : variable} in line ${line}`;
  }
  const isPath = name.includes("/") || (module !== null && name.startsWith(`${module}.`));
  if (module === null || isPath) {
    return name;
  }
  return `${module}/${parents.length > 0 ? kind.replace(/^(stablehlo|chlo)\./, "") : name}`;
}

/** Exporters put what tells nodes apart at the end of their names. */
export function shortened(title: string, length: number): string {
  return title.length > length ? `…${title.slice(1 - length)}` : title;
}

export function extentsText(shape: readonly number[] | null): string {
  return shape === null ? "?" : shape.join("×") || "scalar";
}
