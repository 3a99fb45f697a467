import { EXTRACT_HOLDS_DATA } from "../../workspace/wording/fixes.ts";
import type { Answer } from "../call/answer.ts";
import { writeWhole } from "../call/files.ts";
import { type MeasureFlags, measuresOf } from "../call/measures.ts";
import { readReference } from "../call/reference.ts";
import { accepted, openSubject, type SubjectOptions } from "../call/subject.ts";
import { inSnakeCase } from "../report/snake-case.ts";

interface ExtractCommandOptions extends SubjectOptions, MeasureFlags {
  readonly reference: string;
  readonly node?: readonly string[];
  readonly whole?: boolean;
  readonly output: string;
}

/** As one word of a POSIX shell. */
function shellWord(text: string): string {
  return /^[\w./,:=+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export async function extract(path: string, options: ExtractCommandOptions): Promise<Answer> {
  const { node: nodes, whole, output } = options;
  const subject = await openSubject(path, options);
  const { engine, files, model, given, plan } = subject;
  const reference = readReference(engine, options.reference).options;
  const measures = measuresOf(options);
  const outcome = model.extract({ ...given, ...reference, ...measures, plan, nodes, whole });
  const found = accepted(outcome, subject);
  await writeWhole(output, found.text);

  const { diagnostics: _diagnostics, text: _text, ...results } = found;
  const command = [
    ...["ulpscope", "compare", output, "--plan", found.plan, "--max-error", String(found.limit)],
    ...(options.reference === "float64" ? [] : ["--reference", options.reference]),
  ];
  return {
    ok: true,
    about: { files, diagnostics: [...model.analysisRemarks, ...found.diagnostics] },
    json: () => inSnakeCase({ ...results, output, notice: EXTRACT_HOLDS_DATA }),
    text: () => [
      found.message,
      ...(found.cause ? [`Cause: ${found.cause.message}`] : []),
      "",
      EXTRACT_HOLDS_DATA,
      `Wrote ${output}. To run it:`,
      `  ${command.map(shellWord).join(" ")}`,
    ],
  };
}
