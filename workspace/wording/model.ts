// What the command line and the page both say about a model, so that they say the same.
import type { Diagnostic, ModelStatus, NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { counted } from "./counts.ts";

export const STATUS_NAMES: Record<ModelStatus, string> = {
  invalid: "invalid",
  valid: "valid but not runnable",
  runnable: "runnable",
  unsupported: "unsupported",
};

/** Whether the model has errors, its own or for what ulpscope lacks. */
export function isRefused(status: ModelStatus): boolean {
  return status === "invalid" || status === "unsupported";
}

export const MEANING_OF_VERIFIED =
  "Verified means that structure, shapes and types hold. It says nothing about accuracy.";

/** "2 errors, 1 note", or nothing. */
export function tally(diagnostics: readonly Diagnostic[]): string {
  return ["error", "warning", "note"]
    .flatMap((severity) => {
      const count = diagnostics.filter((diagnostic) => diagnostic.severity === severity).length;
      return count > 0 ? [counted(count, severity)] : [];
    })
    .join(", ");
}

export function findNode(nodes: readonly NodeSummary[], name: NodeName): NodeSummary | undefined {
  return nodes.find((node) => node.name === name);
}

/** "MatMul in encoder.wo, model.py:12", or the operator and the exporter's label. */
export function whereabouts({ description, label, module }: NodeSummary): string {
  return label && !module && !description.includes(label)
    ? `${description}, ${label}`
    : description;
}

/** "node 7 (matmul)", with whatever the exporter says of where it comes from. */
export function nodeText(nodes: readonly NodeSummary[], name: NodeName): string {
  const node = findNode(nodes, name);
  return node ? `node ${name} (${whereabouts(node)})` : `node ${name}`;
}

/** The core speaks of an artifact's nodes by number. This puts their labels in place of that. */
export function withLabels(message: string, nodes: readonly NodeSummary[]): string {
  let text = message;
  for (const { name, kind, label, mention } of nodes) {
    if (label && typeof name === "number") {
      const labelled = () => `\`${label}\` (${kind})`;
      const opening = mention.charAt(0).toUpperCase() + mention.slice(1);
      text = text.replaceAll(mention, labelled).replaceAll(opening, labelled);
    }
  }
  return text;
}

/** The parts of a diagnostic that follow its message, each with its heading. */
export function details(diagnostic: Diagnostic): { heading: string; text: string }[] {
  return (["expected", "found", "fix"] as const).flatMap((heading) => {
    const text = diagnostic[heading];
    return text === null ? [] : [{ heading, text }];
  });
}

/** For a fault that has no place in a file. */
export function plainError(code: string, message: string): Diagnostic {
  return {
    severity: "error",
    code,
    message,
    node: null,
    line: null,
    column: null,
    endLine: null,
    endColumn: null,
    expected: null,
    found: null,
    fix: null,
    file: null,
  };
}
