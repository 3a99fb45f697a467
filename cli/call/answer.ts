// The one place that prints, and that picks the exit status.
import { CommanderError } from "commander";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { Diagnostic, GivenFile } from "../../wasm/api/types.ts";
import { harmless } from "../../workspace/wording/harmless.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { systemReason } from "./disk-file.ts";

/** What a command has to say. Only the form that was asked for is built. */
export interface Answer {
  readonly ok: boolean;
  /** Diagnostics, with the files into which they may point. The model's comes first. */
  readonly about?: {
    readonly files: readonly GivenFile[];
    readonly diagnostics: readonly Diagnostic[];
  };
  /** Further keys of the JSON object. */
  readonly json?: () => object;
  /** Lines for people, which follow the diagnostics. */
  readonly text?: () => readonly string[];
}

/** Ends a command early, with exit status 1. */
export class Refused extends Error {
  readonly about: NonNullable<Answer["about"]>;

  constructor(files: readonly GivenFile[], diagnostics: readonly Diagnostic[]) {
    super("the model or its inputs were refused");
    this.about = { files, diagnostics };
  }
}

const EXIT = { success: 0, refused: 1, wrongCall: 2 } as const;

function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

function printLines(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  stream.write(lines.map((line) => `${harmless(line)}\n`).join(""));
}

export function failOnOutputError(error: NodeJS.ErrnoException): void {
  // A reader such as `head` may close the pipe early, which is no fault.
  if (error.code !== "EPIPE") {
    printLines(process.stderr, [`ulpscope: cannot write standard output: ${systemReason(error)}`]);
    process.exit(EXIT.wrongCall);
  }
}

export async function deliver(answer: Answer, json: boolean): Promise<number> {
  const { ok, about } = answer;
  if (json) {
    const diagnostics = about?.diagnostics.map((entry) => ({
      ...entry,
      file: entry.file ?? about.files[0]?.path,
    }));
    printJson({ ok, ...answer.json?.(), diagnostics: diagnostics ?? [] });
  } else {
    if (about && about.diagnostics.length > 0) {
      const { describeDiagnostics } = await import("./diagnostics.ts");
      printLines(process.stderr, describeDiagnostics(about.files, about.diagnostics));
    }
    printLines(process.stdout, answer.text?.() ?? []);
  }
  return ok ? EXIT.success : EXIT.refused;
}

export async function deliverFailure(error: unknown, json: boolean): Promise<number> {
  if (error instanceof Refused) {
    return deliver({ ok: false, about: error.about }, json);
  }
  // The core says this, and so does JavaScript of an array or a module's memory that it cannot have.
  if (error instanceof RangeError && /memory|allocation/i.test(error.message)) {
    const fix = "use a smaller batch or shorter inputs, or give the process more memory";
    const diagnostics = [{ ...plainError("out-of-memory", error.message), file: "ulpscope", fix }];
    return deliver({ ok: false, about: { files: [], diagnostics } }, json);
  }
  const isWrongCall = error instanceof ArgumentError || error instanceof CommanderError;
  const message = isWrongCall ? error.message.replace(/^error: /, "") : `internal error: ${error}`;
  if (json) {
    const code = isWrongCall ? "wrong-call" : "internal-error";
    printJson({ ok: false, diagnostics: [plainError(code, message)] });
  } else {
    const hint = error instanceof CommanderError ? ["Run `ulpscope --help` for the usage."] : [];
    printLines(process.stderr, [...`ulpscope: ${message}`.split("\n"), ...hint]);
  }
  return isWrongCall ? EXIT.wrongCall : EXIT.refused;
}
