// What wasm/bindings exposes. It is private to this folder.
import type * as api from "./types.ts";

/** The bindings catch every C++ exception, and hand it over as data. */
export type Guarded<Value> =
  | { readonly value: Value }
  | { readonly thrown: "argument" | "memory" | "internal"; readonly message: string };

/** `read` never throws, but gives the reason why it could not fill the target. */
export interface CoreFile {
  readonly path: string;
  readonly bytes: {
    readonly length: number;
    read(target: Uint8Array, offset: number): string | undefined;
  };
}

export interface ModelFiles {
  readonly model: CoreFile;
  readonly companions: readonly CoreFile[];
}

export type CoreInput = (api.Tensor | CoreFile) & { readonly name: string };

export interface InputRequest {
  readonly inputs: readonly CoreInput[];
  readonly dimensions: readonly api.Dimension[];
  readonly otherDimensions: number | undefined;
  readonly generate: readonly string[];
  readonly seed: number;
}

/** Each is a name and its value. */
export type TextPairs = readonly (readonly [string, string])[];

export interface PlanRequest {
  readonly plan: string;
  readonly keep: readonly string[];
}

export interface TaskOptions extends InputRequest, PlanRequest {}

export interface Measure {
  readonly reference: PlanRequest | undefined;
  readonly referenceModel: ModelFiles | undefined;
  readonly maxError: number | undefined;
  readonly maxKl: number | undefined;
  readonly minAgreement: number | undefined;
  readonly minCosine: number | undefined;
  readonly outputKinds: TextPairs;
}

export interface StudyRequest extends InputRequest, Measure {}

/** Of the measure, only the limits count. A listener gives false to stop the work. */
export interface CompareRequest extends Measure {
  readonly plans: readonly PlanRequest[];
  readonly observed: readonly CoreInput[];
  readonly findCauses: boolean;
  readonly findOverflows: boolean;
  readonly measureNodes: boolean;
  readonly referenceRun: api.ReferenceRun | undefined;
  readonly onProgress: ((progress: api.Progress) => boolean) | undefined;
  readonly onPartial: ((comparison: api.Comparison) => boolean) | undefined;
}

export interface InspectRequest extends TaskOptions {
  readonly asReference: boolean;
}

export interface TuneRequest extends TaskOptions, Measure, Required<api.OutputChoice> {
  readonly suspects: readonly string[];
  readonly referenceRun: api.ReferenceRun | undefined;
  readonly budget: number | undefined;
  readonly onProgress: ((soFar: api.Fix) => boolean) | undefined;
}

export interface WeightTuneRequest extends TaskOptions, Measure, Required<api.OutputChoice> {
  readonly formats: readonly string[];
  readonly maxBytes: number | undefined;
  readonly budget: number | undefined;
  readonly onProgress: ((soFar: api.WeightTuning) => boolean) | undefined;
}

export interface SensitivityRequest extends TaskOptions, Measure {
  readonly by: string | undefined;
  readonly depth: number | undefined;
  readonly referenceRun: api.ReferenceRun | undefined;
  readonly onProgress: ((soFar: api.Sensitivity) => boolean) | undefined;
}

export interface ExtractRequest extends TaskOptions, Measure, Required<api.OutputChoice> {
  readonly nodes: readonly string[];
  readonly whole: boolean;
}

export interface ConvertRequest extends TaskOptions, Required<api.OutputChoice> {
  readonly to: string;
}

/** Like `read`, `append` gives the reason why it failed. */
export interface NewCoreFile extends CoreFile {
  append(bytes: Uint8Array): string | undefined;
}

export interface OnnxRequest extends TaskOptions {
  readonly name: string;
  readonly mostBytesInOneFile: number | undefined;
  readonly create: ((name: string, length: number) => NewCoreFile) | undefined;
}

/** A C++ object, which must be deleted. */
interface Handle<Kind> {
  readonly kind?: Kind;
  delete(): void;
}

export type Source = Handle<"source">;
/** It must not be used once its source is deleted. */
export type HeldStudy = Handle<"study">;

/** Lists of words or decimals are texts in which each element ends with a line feed. */
interface Arguments {
  recognise: [CoreFile];
  findUnsafeLink: [location: string, api.RealPaths];
  readTensors: [CoreFile];
  listTensors: [CoreFile];
  writeTensors: [readonly api.NamedTensor[], format: string];
  stripModel: [Uint8Array, data: readonly api.SourceFile[], keepsSamples: boolean];
  stripTensors: [Source, api.TensorFiles];
  upgradeFormula: [string];

  summary: [Source];
  nodes: [Source];
  parameters: [Source];
  defaultPlan: [Source];
  defaultPlans: [Source];
  prepare: [Source, InputRequest];
  check: [Source, TaskOptions & { readonly parameters: TextPairs }];
  checkPlan: [Source, TaskOptions & { readonly findWarnings: boolean }];
  calibrate: [Source, TaskOptions];
  run: [Source, TaskOptions];
  convert: [Source, ConvertRequest];
  exportOnnx: [Source, OnnxRequest];
  tune: [Source, TuneRequest];
  tuneWeights: [Source, WeightTuneRequest];
  sensitivity: [Source, SensitivityRequest];
  extract: [Source, ExtractRequest];
  nodeValue: [Source, InspectRequest, node: string];
  explain: [Source, InspectRequest, node: string, index: number];

  compare: [HeldStudy, CompareRequest];
  runPlans: [HeldStudy, CompareRequest];
  runReference: [HeldStudy, CompareRequest];
  matchSums: [HeldStudy, CompareRequest];
  matchObserved: [readonly api.PlanDistance[]];

  operators: [];
  formats: [];
  formulaNames: [];
  presets: [];
  devices: [];
  parsePlan: [PlanRequest];
  editPlan: [string, changes: TextPairs];
  spellFormat: [exponentBits: string, fractionBits: string, bias: string, encoding: string];
  typeName: [api.ElementType];
  formatOf: [api.ElementType];
  formatRange: [api.ElementType];

  fromWords: [api.ElementType, shape: readonly number[], lines: string];
  fromDecimals: [api.ElementType, shape: readonly number[], lines: string];
  words: [api.Tensor];
  decimals: [api.Tensor, exact: boolean];
  cast: [api.Tensor, api.ElementType, api.Rounding];
  distance: [api.Tensor, reference: api.Tensor];
  ulps: [api.Tensor, reference: api.Tensor];
  timesPowerOfTwo: [api.Tensor, exponent: number];
}

export type Core = {
  [Name in keyof Arguments]: (...given: Arguments[Name]) => Guarded<api.Answers[Name]>;
} & {
  startCache(bytes: number): void;
  read(files: ModelFiles): Guarded<Source>;
  withParameters(source: Source, settings: TextPairs): Guarded<Source>;
  study(source: Source, request: StudyRequest): Guarded<HeldStudy>;
  /** See tests/api/declarations.ts. */
  answerTypes(): unknown;
};

export interface CoreOptions {
  /** Takes the place of Emscripten's own fetching and compiling. */
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): void;
}

export default function createCore(options?: CoreOptions): Promise<Core>;
