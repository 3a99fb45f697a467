// What wasm/bindings exposes. It is private to this folder.
import type { Comparison, Progress } from "./comparison.ts";
import type { Extract } from "./extraction.ts";
import type { StrippedModel, StrippedTensors, TensorFiles } from "./stripping.ts";
import type { Fix } from "./tuning.ts";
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

export interface ParameterSetting {
  readonly name: string;
  readonly decimal: string;
}

export interface PlanRequest {
  readonly plan: string;
  readonly keep: readonly string[];
}

export interface TaskOptions extends InputRequest, PlanRequest {}

export interface Measure {
  readonly reference: PlanRequest;
  readonly referenceModel: ModelFiles | undefined;
  readonly maxError: number | undefined;
}

/** A listener gives false to stop the work. */
export interface CompareRequest extends InputRequest, Measure {
  readonly plans: readonly PlanRequest[];
  readonly observed: readonly api.Input[];
  readonly findCauses: boolean;
  readonly onProgress: ((progress: Progress) => boolean) | undefined;
  readonly onPartial: ((comparison: Comparison) => boolean) | undefined;
}

export interface InspectRequest extends TaskOptions {
  readonly asReference: boolean;
}

export interface TuneRequest extends TaskOptions, Measure, Required<api.OutputChoice> {
  readonly budget: number;
  readonly onProgress: ((soFar: Fix) => boolean) | undefined;
}

export interface ExtractRequest extends TaskOptions, Measure, Required<api.OutputChoice> {
  readonly nodes: readonly string[];
  readonly whole: boolean;
}

export interface ConvertRequest extends TaskOptions, Required<api.OutputChoice> {
  readonly to: string;
}

export interface ModelFiles {
  readonly bytes: Uint8Array;
  readonly companions: readonly api.SourceFile[];
}

/** A model's files in the module's memory. It must be deleted. */
export interface HeldFiles {
  read(): Guarded<Source>;
  copyOut(): Guarded<ModelFiles>;
  delete(): void;
}

/** A C++ object, which must be deleted. */
export interface Source {
  summary(): Guarded<api.ModelSummary>;
  nodes(): Guarded<api.NodeSummary[]>;
  prepare(options: InputRequest): Guarded<ReturnType<api.Model["prepare"]>>;
  run(options: TaskOptions): Guarded<api.Outcome<api.Run>>;
  convert(request: ConvertRequest): Guarded<ReturnType<api.Model["convert"]>>;
  delete(): void;
}

/** Lists of words or decimals are texts in which each element ends with a line feed. */
export interface Core {
  hold(files: ModelFiles): Guarded<HeldFiles>;
  parameters(source: Source): Guarded<api.Model["parameters"]>;
  withParameters(source: Source, settings: readonly ParameterSetting[]): Guarded<Source>;
  upgradeFormula(formula: string): Guarded<string>;
  formulaNames(): Guarded<ReturnType<api.Engine["formulaNames"]>>;
  recognise(bytes: Uint8Array): Guarded<api.Recognition>;
  readTensors(file: api.SourceFile): Guarded<ReturnType<api.Engine["readTensors"]>>;
  writeTensors(tensors: readonly api.NamedTensor[], format: string): Guarded<Uint8Array>;
  stripModel(files: ModelFiles, keepsSamples: boolean): Guarded<api.Outcome<StrippedModel>>;
  stripTensors(source: Source, files: TensorFiles): Guarded<api.Outcome<StrippedTensors>>;
  parsePlan(request: PlanRequest): Guarded<api.Plan>;
  presets(): Guarded<ReturnType<api.Engine["presets"]>>;
  defaultPlan(source: Source): Guarded<string>;
  defaultPlans(source: Source): Guarded<string[]>;
  checkPlan(source: Source, options: TaskOptions): Guarded<ReturnType<api.Model["checkPlan"]>>;
  compare(source: Source, request: CompareRequest): Guarded<api.Outcome<Comparison>>;
  tune(source: Source, request: TuneRequest): Guarded<api.Outcome<Fix>>;
  extract(source: Source, request: ExtractRequest): Guarded<api.Outcome<Extract>>;
  nodeValue(
    source: Source,
    options: InspectRequest,
    node: string,
  ): Guarded<ReturnType<api.Model["nodeValue"]>>;
  explain(
    source: Source,
    options: InspectRequest,
    node: string,
    index: number,
  ): Guarded<ReturnType<api.Model["explain"]>>;
  operators(): Guarded<api.Operator[]>;
  formats(): Guarded<ReturnType<api.Engine["formats"]>>;
  typeName(dtype: api.ElementType): Guarded<string>;
  formatRange(dtype: api.ElementType): Guarded<api.FormatRange>;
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
  ulps(tensor: api.Tensor, reference: api.Tensor): Guarded<api.Tensor>;
  timesPowerOfTwo(tensor: api.Tensor, exponent: number): Guarded<api.Tensor>;
}

export interface CoreOptions {
  /** Takes the place of Emscripten's own fetching and compiling. */
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): void;
}

export default function createCore(options?: CoreOptions): Promise<Core>;
