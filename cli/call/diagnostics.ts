import { wholeOf } from "../../wasm/api/files.ts";
import type { Diagnostic, GivenFile } from "../../wasm/api/types.ts";
import { details } from "../../workspace/wording/model.ts";
import { excerpt } from "./excerpt.ts";

/** The core's advice is for the page too, so it names no option. These carry it out, by code. */
const OPTIONS: Partial<Record<string, string>> = {
  "awaits-inputs": "--inputs FILE, --dim NAME=SIZE",
  "argument-count": "--inputs NAME=FILE, --labels FILE",
  "argument-mismatch": "--inputs NAME=FILE",
  "observed-mismatch": "--observed NAME=FILE",
};

function describeDetails(diagnostic: Diagnostic): string[] {
  const options = diagnostic.fix && OPTIONS[diagnostic.code];
  return [...details(diagnostic), ...(options ? [{ heading: "options", text: options }] : [])].map(
    ({ heading, text }) => `  ${`${heading}:`.padEnd(9)} ${text}`,
  );
}

function describeHeading(path: string, diagnostic: Diagnostic): string {
  const { line, column, severity, node, message, code } = diagnostic;
  const place = [path, line, column].filter((part) => part !== null).join(":");
  return `${place}: ${severity}${node === null ? "" : ` at node ${node}`}: ${message} [${code}]`;
}

function describeSource(sourceLines: readonly string[], diagnostic: Diagnostic): string[] {
  const { line, column, endLine, endColumn } = diagnostic;
  const sourceLine = line === null ? undefined : sourceLines[line - 1];
  if (sourceLine === undefined || column === null) {
    return [];
  }
  const endsOnLaterLine = endLine !== null && endLine !== line;
  const end = endsOnLaterLine ? sourceLine.length : (endColumn ?? column) - 1;
  const [text, carets] = excerpt(sourceLine, column - 1, end);
  const gutter = `  ${line}`;
  return [`${gutter} | ${text}`, `${" ".repeat(gutter.length)} | ${carets}`];
}

export function describeDiagnostics(
  files: readonly GivenFile[],
  diagnostics: readonly Diagnostic[],
): string[] {
  // Only files with a place in them are decoded, since the others may be large and binary.
  const decoded = new Map<string, readonly string[]>();
  function linesOf(path: string): readonly string[] {
    const bytes = files.find((file) => file.path === path)?.bytes ?? new Uint8Array();
    const lines = decoded.get(path) ?? new TextDecoder().decode(wholeOf(bytes)).split(/\r\n?|\n/);
    decoded.set(path, lines);
    return lines;
  }
  return diagnostics.flatMap((diagnostic) => {
    const path = diagnostic.file ?? files[0]?.path ?? "";
    return [
      describeHeading(path, diagnostic),
      ...(diagnostic.line === null ? [] : describeSource(linesOf(path), diagnostic)),
      ...describeDetails(diagnostic),
      "",
    ];
  });
}
