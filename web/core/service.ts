// What a worker offers the page. Each call carries all that it needs, so a worker can be thrown
// away and replaced at any moment.
import type { Distance, Engine, Outcome, Plan, Run, Tensor } from "../../wasm/api/types.ts";
import { placed } from "../source/listing.ts";
import type { HeldFile, Notation } from "../state/workbench.ts";
import {
  bytesOf,
  isSameSubject,
  openSession,
  type Report,
  refusingWrongCalls,
  type Session,
  type Subject,
} from "./session.ts";

export interface ColumnRun extends Run {
  /** One for each output, or null where there is no reference to measure against. */
  readonly distances: readonly (Distance | null)[];
  readonly typeNames: readonly string[];
}

export type ColumnResult = Outcome<ColumnRun>;
export type Service = ReturnType<typeof createService>;

export function createService(loading: Promise<Engine>) {
  let latest: { readonly subject: Subject; readonly session: Session } | undefined;

  async function open(subject: Subject): Promise<Session> {
    if (!latest || !isSameSubject(latest.subject, subject)) {
      latest = { subject, session: await openSession(await loading, subject) };
    }
    return latest.session;
  }

  return {
    async recognise(file: HeldFile) {
      return (await loading).recognise(await bytesOf(file));
    },

    /** Without their folders, which a browser does not tell. */
    async externalFiles(model: HeldFile): Promise<string[]> {
      const { externalFiles } = (await loading).load(await bytesOf(model));
      return externalFiles.map((path) => path.replace(/^.*[/\\]/, ""));
    },

    async check(subject: Subject): Promise<Report> {
      return (await open(subject)).report;
    },

    async run(subject: Subject, plan: string, reference: readonly Tensor[]): Promise<ColumnResult> {
      const engine = await loading;
      const { model, options, report } = await open(subject);
      const run = refusingWrongCalls(() => model.run({ ...options, plan }));
      if (!run.ok) {
        return { ...run, diagnostics: run.diagnostics.map((entry) => placed(entry, report.nodes)) };
      }
      const distances = run.outputs.map((output, index) =>
        reference[index] ? engine.distance(output, reference[index]) : null,
      );
      const typeNames = run.outputs.map(({ dtype }) => engine.typeName(dtype));
      return { ...run, distances, typeNames };
    },

    async spell(tensors: readonly Tensor[], notation: Notation): Promise<string[][]> {
      const engine = await loading;
      return tensors.map((tensor) => engine[notation](tensor));
    },

    async parsePlan(text: string): Promise<Outcome<Plan>> {
      const engine = await loading;
      return refusingWrongCalls(() => ({ ok: true, ...engine.parsePlan(text) }));
    },

    async formats() {
      return (await loading).formats();
    },
  };
}
