// A binary or very large model has no text to show, so its nodes are listed, one to a line.
import type { Diagnostic, NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { shapeText } from "../../workspace/wording/shapes.ts";

/** In characters. A longer text would be slow to check at every keystroke. */
export const LONGEST_SOURCE = 2_000_000;

export interface Listed {
  readonly listing: string;
  /** These two have their places in the listing. */
  readonly nodes: readonly NodeSummary[];
  readonly diagnostics: readonly Diagnostic[];
}

/** A name may hold a line break, which would put every later node on the wrong line. */
const inOneLine = (text: string) => text.replace(/[\r\n]/g, " ");

function lineOf({ name, kind, parents, typeName, shape }: NodeSummary): string {
  const operands = parents.length > 0 ? `(${parents.join(", ")})` : "";
  const type = typeName && shape ? ` : ${typeName} ${shapeText(shape)}` : "";
  return inOneLine(`${name} = ${kind}${operands}${type}`);
}

/** A place in the file means nothing in the listing, so it moves into the message. */
function placed(diagnostic: Diagnostic, nodes: readonly NodeSummary[]): Diagnostic {
  const line = nodes.find(({ name }) => name === diagnostic.node)?.line ?? null;
  if (diagnostic.file !== null || (line === null && diagnostic.line === null)) {
    return diagnostic;
  }
  if (line === null) {
    const message = `${diagnostic.message} (line ${diagnostic.line} of the file)`;
    return { ...diagnostic, message, line: null, column: null, endLine: null, endColumn: null };
  }
  const endColumn = String(diagnostic.node).length + 1;
  return { ...diagnostic, line, column: 1, endLine: line, endColumn };
}

export function listModel(
  unplaced: readonly NodeSummary[],
  outputs: readonly NodeName[],
  diagnostics: readonly Diagnostic[],
): Listed {
  const nodes = unplaced.map((node, index) => ({ ...node, line: index + 1, column: 1 }));
  const ending = outputs.length > 0 ? [inOneLine(`return ${outputs.join(", ")}`)] : [];
  return {
    listing: [...nodes.map(lineOf), ...ending].join("\n"),
    nodes,
    diagnostics: diagnostics.map((diagnostic) => placed(diagnostic, nodes)),
  };
}
