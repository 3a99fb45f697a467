// A call from the command line or from Python, as the work that shows its results on the page.
import { parse } from "valibot";
import { ArgumentError } from "../../wasm/api/argument-error.ts";
import type { InputReport, PlanParts, TaskMeasures } from "../../wasm/api/types.ts";
import { ColumnSchema } from "../lessons/schema.ts";
import { chosenSizes } from "../wording/dimensions.ts";
import { unlessEmpty } from "../wording/measures.ts";
import type { Snapshot } from "./snapshot.ts";

/** A snapshot has no field for it. */
const REFERENCE_OF_PAGE = "float64";

export interface CallFile<Content> {
  readonly path: string;
  readonly bytes: Content;
  /** The input that it is for, where that was said. */
  readonly name?: string | undefined;
}

/** A model's own file, and then its external data. */
export type CallModel<Content> = readonly [CallFile<Content>, ...CallFile<Content>[]];

export interface Call<Content> {
  readonly model: CallModel<Content>;
  readonly inputs: readonly CallFile<Content>[];
  readonly observed?: readonly CallFile<Content>[];
  readonly referenceModel?: CallModel<Content> | undefined;
  /** A plan, in its full spelling. */
  readonly reference?: string | undefined;
  readonly plans: readonly (PlanParts & { readonly title?: string })[];
  /** The sizes that the core settled on. */
  readonly prepared: Pick<InputReport, "dimensions" | "assumedDimensions">;
  readonly dimensions?: Readonly<Record<string, number>> | undefined;
  /** As decimals. */
  readonly parameters?: Readonly<Record<string, string>> | undefined;
  readonly generate?: readonly string[] | undefined;
  readonly seed?: number | undefined;
  readonly measures: TaskMeasures & { readonly maxError?: number | undefined };
}

function significantDigits(decimal: string): string {
  return decimal.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
}

/** The page holds a parameter as a float64, and hands the core its shortest decimal. */
function parameterValue(name: string, decimal: string): number {
  const value = Number(decimal);
  if (!Number.isFinite(value) || significantDigits(`${value}`) !== significantDigits(decimal)) {
    throw new ArgumentError(`the playground holds ${name} as a float64, which ${decimal} is not`);
  }
  return value;
}

/** A file goes by its name alone, so that a link does not tell where it lay. */
function byName<Content>({ path, bytes }: CallFile<Content>) {
  return { name: path.replace(/^.*[/\\]/s, ""), content: bytes };
}

/** External data goes by the path that its model gives. */
function byLocation<Content>({ path, bytes }: CallFile<Content>) {
  return { name: path, content: bytes };
}

function filesOfCall<Content>(call: Call<Content>): Snapshot<Content>["files"] {
  const { model, inputs, observed = [], referenceModel = [] } = call;
  const [original, ...dataOfOriginal] = referenceModel;
  return [
    ...model.slice(1).map((file) => ({ ...byLocation(file), role: "data" as const })),
    ...inputs.map((file) => ({ ...byName(file), role: "tensors" as const, input: file.name })),
    ...observed.map((file) => ({ ...byName(file), role: "observed" as const })),
    ...(original ? [{ ...byName(original), role: "reference" as const }] : []),
    ...dataOfOriginal.map((file) => ({ ...byLocation(file), role: "reference-data" as const })),
  ];
}

/** The page must show what the call gives, so what it cannot hold is an `ArgumentError`. */
export function snapshotOfCall<Content>(call: Call<Content>): Snapshot<Content> {
  const { reference = REFERENCE_OF_PAGE, parameters = {} } = call;
  if (reference !== REFERENCE_OF_PAGE) {
    throw new ArgumentError(
      `the playground measures against ${REFERENCE_OF_PAGE} or a model, and not against ${reference}: give that as one of the plans`,
    );
  }
  const { maxError, ...measures } = call.measures;
  return {
    model: byName(call.model[0]),
    files: filesOfCall(call),
    dimensions: { ...chosenSizes(call.prepared), ...call.dimensions },
    parameters: Object.fromEntries(
      Object.entries(parameters).map(([name, decimal]) => [name, parameterValue(name, decimal)]),
    ),
    generate: call.generate,
    seed: call.seed,
    columns: call.plans.map((parts) => parse(ColumnSchema, parts)),
    limit: maxError,
    measures: unlessEmpty(measures),
  };
}
