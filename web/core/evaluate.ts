import { findNode, plainError } from "../../wasm/wording/model.ts";
import { REFERENCE_PLAN } from "../state/workbench.ts";
import type { Connection } from "./connection.ts";
import type { ColumnResult, Service } from "./service.ts";
import { isSameSubject, type Report, type Subject } from "./session.ts";

/** What is known so far about a subject. */
export interface Evaluation {
  readonly subject: Subject;
  readonly report: Report;
  /** By plan. A column that has not finished is absent. */
  readonly columns: ReadonlyMap<string, ColumnResult>;
}

export interface Job {
  readonly subject: Subject;
  readonly plans: readonly string[];
  /** Spares the work that an earlier job did on the same subject. */
  readonly earlier: Evaluation | null;
}

export function canRun(report: Report): boolean {
  return report.prepared !== null;
}

/** A batch changes it, so it is taken from a run as soon as there is one. */
export function outputShape({ report, columns }: Evaluation, output: number): readonly number[] {
  const run = [...columns.values()].find((column) => column.ok);
  return (
    (run?.outputs[output] ?? findNode(report.nodes, report.outputs[output] ?? ""))?.shape ?? []
  );
}

export function describeCrash(error: unknown): string {
  return `The core stopped: ${error instanceof Error ? error.message : error}`;
}

/** Yields after the check and after each column, and rejects once `signal` is aborted. */
export async function* evaluate(
  runner: Connection<Service>,
  { subject, plans, earlier }: Job,
  signal: AbortSignal,
): AsyncGenerator<Evaluation> {
  const known = earlier && isSameSubject(earlier.subject, subject) ? earlier : null;
  const report = known?.report ?? (await runner.call((core) => core.check(subject), signal));
  const wanted = canRun(report) ? [REFERENCE_PLAN, ...plans] : [];
  const columns = new Map([...(known?.columns ?? [])].filter(([plan]) => wanted.includes(plan)));
  yield { subject, report, columns: new Map(columns) };

  for (const plan of wanted.filter((plan) => !columns.has(plan))) {
    const reference = columns.get(REFERENCE_PLAN);
    const outputs = reference?.ok ? reference.outputs : [];
    try {
      columns.set(plan, await runner.call((core) => core.run(subject, plan, outputs), signal));
    } catch (error) {
      signal.throwIfAborted();
      columns.set(plan, { ok: false, diagnostics: [plainError("crash", describeCrash(error))] });
    }
    yield { subject, report, columns: new Map(columns) };
  }
}
