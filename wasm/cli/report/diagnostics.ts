import type { Diagnostic } from "../../api/types.ts";
import { details } from "../../wording/model.ts";
import type { SourceFile } from "../files.ts";
import { excerpt } from "./excerpt.ts";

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
  file: SourceFile,
  diagnostics: readonly Diagnostic[],
): string[] {
  const sourceLines = new TextDecoder().decode(file.bytes).split(/\r?\n/);
  return diagnostics.flatMap((diagnostic) => [
    describeHeading(file.path, diagnostic),
    ...describeSource(sourceLines, diagnostic),
    ...details(diagnostic).map(({ heading, text }) => `  ${`${heading}:`.padEnd(9)} ${text}`),
    "",
  ]);
}
