// What a worker offers the page. Each call carries all that it needs, so a worker can be thrown
// away and replaced at any moment.
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type {
  Diagnostic,
  Distance,
  Engine,
  Model,
  Outcome,
  Plan,
  Run,
  Tensor,
} from "../../wasm/api/types.ts";
import { plainError } from "../../wasm/wording/model.ts";
import type { Notation } from "../state/workbench.ts";

/** What all columns have in common. */
export interface Subject {
  readonly source: string;
  /** The text of an inputs file. */
  readonly inputs: string | null;
  readonly seed: number;
}

export interface Report
  extends Pick<Model, "status" | "diagnostics" | "nodes" | "inputs" | "outputs"> {
  /** These point into the inputs file. */
  readonly inputProblems: readonly Diagnostic[];
}

export interface ColumnRun extends Run {
  /** One for each output, or null where there is no reference to measure against. */
  readonly distances: readonly (Distance | null)[];
  readonly typeNames: readonly string[];
}

export type ColumnResult = Outcome<ColumnRun>;
export type Service = ReturnType<typeof createService>;

function refusingWrongCalls<Result>(call: () => Outcome<Result>): Outcome<Result> {
  try {
    return call();
  } catch (error) {
    if (error instanceof ArgumentError) {
      return { ok: false, diagnostics: [plainError("wrong-call", error.message)] };
    }
    throw error;
  }
}

export function createService(loading: Promise<Engine>) {
  let latest: { readonly source: string; readonly model: Model } | undefined;

  async function open({ source, inputs }: Subject) {
    const engine = await loading;
    if (latest?.source !== source) {
      latest = { source, model: engine.load(source) };
    }
    return {
      engine,
      model: latest.model,
      given: inputs === null ? null : engine.readTensors(inputs),
    };
  }

  return {
    async check(subject: Subject): Promise<Report> {
      const { model, given } = await open(subject);
      const { status, diagnostics, nodes, inputs, outputs } = model;
      const inputProblems = given?.ok === false ? given.diagnostics : [];
      return { status, diagnostics, nodes, inputs, outputs, inputProblems };
    },

    async run(subject: Subject, plan: string, reference: readonly Tensor[]): Promise<ColumnResult> {
      const { engine, model, given } = await open(subject);
      if (given?.ok === false) {
        return given;
      }
      const options = { plan, inputs: given?.tensors, seed: subject.seed };
      const run = refusingWrongCalls(() => model.run(options));
      if (!run.ok) {
        return run;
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
