// What wasm/bindings exposes. It is private to this folder.
import type * as api from "./types.ts";

/** The bindings catch every C++ exception, and hand it over as data. */
export type Guarded<Value> =
  | { readonly value: Value }
  | { readonly thrown: "argument" | "memory" | "internal"; readonly message: string };

export interface InputRequest {
  readonly inputs: readonly api.Input[];
  readonly dimensions: readonly api.Dimension[];
  readonly generate: readonly string[];
  readonly seed: number;
}

export interface TaskOptions extends InputRequest {
  readonly plan: string;
}

/** A C++ object, which must be deleted. */
export interface Source {
  summary(): Guarded<api.ModelSummary>;
  nodes(): Guarded<api.NodeSummary[]>;
  prepare(options: InputRequest): Guarded<ReturnType<api.Model["prepare"]>>;
  run(options: TaskOptions): Guarded<api.Outcome<api.Run>>;
  convert(
    options: TaskOptions & { readonly to: string },
  ): Guarded<ReturnType<api.Model["convert"]>>;
  delete(): void;
}

/** Lists of words or decimals are texts in which each element ends with a line feed. */
export interface Core {
  load(bytes: Uint8Array, companions: readonly api.SourceFile[]): Guarded<Source>;
  recognise(bytes: Uint8Array): Guarded<api.Recognition>;
  readTensors(file: api.SourceFile): Guarded<ReturnType<api.Engine["readTensors"]>>;
  writeTensors(tensors: readonly api.NamedTensor[], format: string): Guarded<Uint8Array>;
  parsePlan(text: string): Guarded<api.Plan>;
  operators(): Guarded<api.Operator[]>;
  formats(): Guarded<ReturnType<api.Engine["formats"]>>;
  typeName(dtype: api.ElementType): Guarded<string>;
  fromWords(dtype: api.ElementType, shape: readonly number[], lines: string): Guarded<api.Tensor>;
  fromDecimals(
    dtype: api.ElementType,
    shape: readonly number[],
    lines: string,
  ): Guarded<api.Tensor>;
  words(tensor: api.Tensor): Guarded<string>;
  decimals(tensor: api.Tensor, exact: boolean): Guarded<string>;
  cast(
    tensor: api.Tensor,
    dtype: api.ElementType,
    rounding: api.Rounding,
  ): Guarded<ReturnType<api.Engine["cast"]>>;
  distance(tensor: api.Tensor, reference: api.Tensor): Guarded<api.Distance>;
}

export default function createCore(): Promise<Core>;
