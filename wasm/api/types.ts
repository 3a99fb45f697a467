// Everything here is plain data: it can be posted to a worker, and there is nothing to free.

import type {
  CompareOptions,
  ConvertOptions,
  ElementRange,
  ExtractOptions,
  FileContent,
  FormatFields,
  GivenFile,
  InputOptions,
  InspectOptions,
  OnnxOptions,
  PlanChanges,
  PlanDistance,
  RealPaths,
  RunOptions,
  SensitivityOptions,
  StripOptions,
  StudyCompareOptions,
  StudyOptions,
  TensorFiles,
  TuneOptions,
  WeightTuneOptions,
} from "./options.ts";
import type {
  Answers,
  BinaryFormat,
  Check,
  Comparison,
  Diagnostic,
  Distance,
  Explanation,
  Extract,
  Fix,
  FormatRange,
  FormulaName,
  FormulaParameter,
  ModelSummary,
  NodeName,
  NodeSummary,
  ObservedMatch,
  OnnxExport,
  Operator,
  Plan,
  PlanDraft,
  Preview,
  Recognition,
  ReferenceRun,
  Run,
  Sensitivity,
  Standing,
  StrippedModel,
  StrippedTensors,
  WeightTuning,
} from "./results.ts";

export type * from "./options.ts";
export type * from "./results.ts";

export type Encoding = BinaryFormat["encoding"];
export type ModelStatus = ModelSummary["status"];
/** Only "within" is an approval. */
export type Verdict = Standing["verdict"];

export interface IntegerFormat {
  readonly kind: "integer";
  readonly signed: boolean;
  readonly width: number;
}

/** The type of a tensor's elements, spelled as in an artifact. */
export type ElementType =
  | "float16"
  | "bfloat16"
  | "float32"
  | "float64"
  | "float128"
  | "bool"
  | BinaryFormat
  | IntegerFormat;

export type Rounding =
  | "nearestEven"
  | "towardZero"
  | "towardPositiveInfinity"
  | "towardNegativeInfinity"
  | "nearestAway"
  | "awayFromZero";

export interface Tensor {
  readonly dtype: ElementType;
  readonly shape: readonly number[];
  /** Row-major, little-endian words, each in the least power of two of bytes that holds it. */
  readonly data: Uint8Array;
}

export interface NamedTensor extends Tensor {
  readonly name?: string;
}

export type TensorFileFormat = "npz" | "safetensors" | "json";

/** What comes back in place of a result. It holds at least one error, and errors come first. */
export interface Refusal {
  readonly ok: false;
  readonly diagnostics: readonly Diagnostic[];
}

export type Outcome<Result> = ({ readonly ok: true } & Result) | Refusal;

/**
 * A model on one set of inputs. It keeps what it computes, so the reference runs once and so does
 * each plan. An engine holds the study used last, and another starts afresh when its turn comes.
 */
export interface Study {
  compare(options?: StudyCompareOptions): Outcome<Comparison>;
  /** Runs plans ahead of `compare`, as while another thread runs the reference. */
  runPlans(
    options: Pick<StudyCompareOptions, "plans" | "keep" | "onProgress">,
  ): Answers["runPlans"];
  runReference(options?: Pick<StudyCompareOptions, "onProgress">): Outcome<ReferenceRun>;
  /** Which devices and orders of summing give the observed outputs. It takes some tens of runs. */
  matchSums(
    options: Pick<StudyCompareOptions, "observed" | "plans" | "keep" | "onProgress">,
  ): Answers["matchSums"];
}

export interface Model extends ModelSummary {
  /** As many nodes as could be read, also of an invalid model. Dynamic sizes count as 1. */
  readonly nodes: readonly NodeSummary[];
  /** Of a formula, in the order declared. Other models have none. */
  readonly parameters: readonly FormulaParameter[];
  /** Does all that comes before a run. */
  prepare(options?: InputOptions): Outcome<Preview>;
  /** The file's own types, computed as its runtimes do: "declared", or with float32 inside nodes. */
  readonly defaultPlan: string;
  /** The plans that `compare` takes when it is given none. */
  readonly defaultPlans: readonly string[];
  /** Its state with whatever is given, and the warnings of `checkPlan`. Nothing runs. */
  check(options?: RunOptions): Outcome<Check>;
  /**
   * Warns of the constants and weights that the plan turns into infinity or zero. Nothing runs, and
   * with `findWarnings: false` no weight is read.
   */
  checkPlan(options: RunOptions & { readonly findWarnings?: boolean }): Answers["checkPlan"];
  /** Gives the plan with the scales of its activations fixed to their range on these inputs. */
  calibrate(options: RunOptions): Answers["calibrate"];
  run(options?: RunOptions): Outcome<Run>;
  compare(options?: CompareOptions): Outcome<Comparison>;
  /** For several comparisons on the same inputs. Their buffers must not change while it is in use. */
  study(options?: StudyOptions): Study;
  /** Finds few nodes and weights to keep in float32, so that the limit holds on every sample. */
  tune(options: TuneOptions): Outcome<Fix>;
  /** Chooses a format for each weight, for the least size within a limit or the least harm within a size. */
  tuneWeights(options: WeightTuneOptions): Outcome<WeightTuning>;
  /** Ranks the layers by what lowering each alone under the plan does to the outputs. */
  sensitivity(options: SensitivityOptions): Outcome<Sensitivity>;
  /** Cuts out the nodes at fault, or those given, with the values that flowed into them. */
  extract(options: ExtractOptions): Outcome<Extract>;
  /** The tensor that one node stores, batched as the inputs were. In a loop it is the last one. */
  nodeValue(node: NodeName, options?: InspectOptions): Answers["nodeValue"];
  /** Each rounding on the way to one element. The index is row-major in what `nodeValue` gives. */
  explain(node: NodeName, index: number, options?: InspectOptions): Outcome<Explanation>;
  /** These files with only the tensors that the model takes from them. */
  stripTensors(files: TensorFiles): Outcome<StrippedTensors>;
  convert(options: ConvertOptions): Answers["convert"];
  /**
   * An ONNX model with the plan written into it, confirmed to give the plan's bits. The files are
   * the model and any external data. Their bytes are in memory, unless `create` took them.
   */
  exportOnnx(options?: OnnxOptions): Outcome<OnnxExport & { readonly files: readonly GivenFile[] }>;
}

/**
 * A faulty file yields diagnostics. A usage error, such as an unknown plan or bits too wide for
 * its type, throws an `ArgumentError`.
 */
export interface Engine {
  /**
   * Reads and checks a model. Companions hold its external data, or weights that it lacks. An array
   * is copied, and a `ByteSource` is read from for as long as the model is used.
   */
  load(source: string | FileContent, companions?: readonly GivenFile[]): Model;
  recognise(source: string | FileContent): Recognition;
  /** For a host that reads external data from a disk: an error if links lead out of the folder. */
  findUnsafeLink(location: string, real: RealPaths): Diagnostic | null;
  /** Which plan accounts for observed outputs, of plans that were compared apart. */
  matchObserved(plans: readonly PlanDistance[]): ObservedMatch;
  /** Reads any file of inputs. Numbers that it holds as text become float64. */
  readTensors(source: string | FileContent): Outcome<{ readonly tensors: readonly NamedTensor[] }>;
  /** Their names and shapes alone, for which a large .safetensors file need not be read. */
  listTensors(source: string | FileContent): Answers["listTensors"];
  /** A type that the format lacks is widened to one that holds every value. */
  writeTensors(tensors: readonly NamedTensor[], format: TensorFileFormat): Uint8Array;
  /** A model's files without the exporter's notes and paths, or weights that nothing reads. */
  stripModel(source: string | Uint8Array, options?: StripOptions): Outcome<StrippedModel>;
  /** Any names given are added to those that the plan keeps in float32. */
  parsePlan(text: string, keep?: readonly NodeName[]): Plan;
  /** Names for what people deploy. Each name is a plan. */
  presets(): Answers["presets"];
  /** The GPUs that `device=` takes. */
  devices(): Answers["devices"];
  /** For a form: a spelling with some settings changed, and what it then says of each. */
  editPlan(text: string, changes?: PlanChanges): PlanDraft;
  /** The base of a plan. */
  spellFormat(fields: FormatFields): string;
  operators(): readonly Operator[];
  formulaNames(): readonly FormulaName[];
  /** Rewrites a formula of ulpscope 0.1.0, if it must, to mean what it meant there. */
  upgradeFormula(formula: string): string;
  /** The formats that have names, widest first. Each name is a plan. */
  formats(): Answers["formats"];
  /** For people, such as "bfloat16", "int32" or "float8_e4m3fn". */
  typeName(dtype: ElementType): string;
  /** Null for integers and booleans. */
  formatOf(dtype: ElementType): BinaryFormat | null;
  formatRange(dtype: ElementType): FormatRange;

  /** Words are in row-major order. A string is decimal, or hexadecimal after "0x". */
  tensor(
    dtype: ElementType,
    shape: readonly number[],
    words: readonly (bigint | number | string)[],
  ): Tensor;
  /** Rounds the exact value of each decimal once, to nearest. */
  tensorFromDecimals(
    dtype: ElementType,
    shape: readonly number[],
    decimals: readonly string[],
  ): Tensor;
  /** Hexadecimal, such as "0x3f80", padded to the type's width. `BigInt` reads them. */
  words(tensor: Tensor, range?: ElementRange): string[];
  /** The shortest decimals that read back as the same words, or with `exact`, every digit. */
  decimals(tensor: Tensor, options?: ElementRange & { readonly exact?: boolean }): string[];
  cast(tensor: Tensor, dtype: ElementType, rounding?: Rounding): Answers["cast"];
  distance(tensor: Tensor, reference: Tensor): Distance;
  /**
   * Each element's signed error, in units of the last place that its format has at the reference.
   * It is 0 where both hold NaN or the same infinity. Any other NaN gives NaN, and any other
   * infinity, or a NaN in the reference alone, an infinite error.
   */
  ulps(tensor: Tensor, reference: Tensor): Float64Array;
  /** Each float is rounded once, to its own format. The exponent is from -1000 to 1000. */
  timesPowerOfTwo(tensor: Tensor, exponent: number): Tensor;
}
