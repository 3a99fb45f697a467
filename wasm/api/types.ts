// Everything here is plain data: it can be posted to a worker, and there is nothing to free.

import type { CompareOptions, Comparison } from "./comparison.ts";
import type { Explanation } from "./explanation.ts";
import type { Extract, ExtractOptions } from "./extraction.ts";
import type { FormulaName, FormulaParameter } from "./formulas.ts";
import type { StripOptions, StrippedModel, StrippedTensors, TensorFiles } from "./stripping.ts";
import type { Fix, TuneOptions } from "./tuning.ts";

export type Encoding = "ieee" | "finiteMaxNaN" | "finiteUnsignedZero" | "finite";

export interface BinaryFormat {
  readonly kind: "binary";
  readonly exponent_bits: number;
  readonly fraction_bits: number;
  readonly bias: number;
  readonly encoding: Encoding;
}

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

export type Flag = "invalid" | "divideByZero" | "overflow" | "underflow" | "inexact";

export interface Tensor {
  readonly dtype: ElementType;
  readonly shape: readonly number[];
  /** Row-major, little-endian words, each in the least power of two of bytes that holds it. */
  readonly data: Uint8Array;
}

export interface NamedTensor extends Tensor {
  readonly name?: string;
}

export interface SourceFile {
  /** For messages, and for matching the file to an input or to a model's external data. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

export type TensorFileFormat = "npz" | "safetensors" | "json";

/** What a file is, by its content. */
export interface Recognition {
  readonly kind: "model" | "tensors" | "other";
  /** Whether it is text of a kind that is worth showing in an editor. */
  readonly isText: boolean;
  /** It reads on from "the file is", such as "a PyTorch checkpoint". */
  readonly description: string;
  /** What to do with a file that is often taken for one that can be read. */
  readonly advice: string | null;
}

/** A node as its file names it: the id in an artifact, and a name in other formats. */
export type NodeName = number | string;

export interface Diagnostic {
  readonly severity: "error" | "warning" | "note";
  /** Stable across releases, unlike the wording of the message. */
  readonly code: string;
  readonly message: string;
  readonly node: NodeName | null;
  /** Lines and columns count from 1, columns in UTF-16 code units. The end is exclusive. */
  readonly line: number | null;
  readonly column: number | null;
  readonly endLine: number | null;
  readonly endColumn: number | null;
  readonly expected: string | null;
  readonly found: string | null;
  /** What would mend it, where that is evident. */
  readonly fix: string | null;
  /** The path of the file at fault, or null for the model itself. Lines and columns lie in it. */
  readonly file: string | null;
}

/** What comes back in place of a result. It holds at least one error, and errors come first. */
export interface Refusal {
  readonly ok: false;
  readonly diagnostics: readonly Diagnostic[];
}

export type Outcome<Result> = ({ readonly ok: true } & Result) | Refusal;

/** A node of the user's file. */
export interface NodeSummary {
  readonly name: NodeName;
  readonly kind: string;
  /** The exporter's own name for the node, if it left one. */
  readonly label: string | null;
  /** The enclosing modules or functions, outermost first and joined by "/". */
  readonly scope: string | null;
  /** Its operands. A loop, a conditional and the first call of a function also list their bodies' results. */
  readonly parents: readonly NodeName[];
  /** Null where the file does not say, or says something unreadable. */
  readonly shape: readonly number[] | null;
  /** For people, such as "bfloat16", "int32" or "float8_e4m3fn". */
  readonly typeName: string | null;
  readonly line: number | null;
  readonly column: number | null;
}

/** "valid" means that structure, shapes and types hold, but something stops a run. */
export type ModelStatus = "invalid" | "valid" | "runnable";

/** A tensor of exactly its input's type, or a file of tensors. `name` says which input it is for. */
export type Input = (Tensor | SourceFile) & { readonly name?: string };

export interface InputOptions {
  /**
   * Matched by name, or else by order, and whatever is left out is made up. With none, the model's
   * stored arguments are used if it has any.
   */
  readonly inputs?: readonly Input[];
  /** Sizes for the extents that the model leaves open and the inputs do not settle. */
  readonly dimensions?: Readonly<Record<string, number>>;
  /** How to make inputs up, such as "uniform:255" for all floats, or "mask=ones" for one input. */
  readonly generate?: readonly string[];
  /** For made-up inputs: a whole number from 0 to 2^32 - 1. The default is 0. */
  readonly seed?: number;
  /** Values for a formula's parameters. Each is read as the decimal that it prints as. */
  readonly parameters?: Readonly<Record<string, number | string>>;
}

export interface RunOptions extends InputOptions {
  /**
   * "declared", a spelling such as "bf16,compute=f32", or the JSON form. Without one, `run`,
   * `nodeValue` and `explain` take the model's `defaultPlan`, and the rest take "declared".
   */
  readonly plan?: string;
  /** Further nodes and weights to keep in float32. */
  readonly keep?: readonly NodeName[];
}

export interface InspectOptions extends RunOptions {
  /** Passes through the file's own roundings, as the reference of a comparison does. */
  readonly asReference?: boolean;
}

export interface InputSummary {
  readonly name: NodeName;
  readonly typeName: string;
  /** Of one sample. */
  readonly shape: readonly number[];
  readonly source: "given" | "stored" | "random";
  /** For people: where it was found, or how it was made up. */
  readonly detail: string | null;
}

export interface Dimension {
  readonly name: string;
  readonly size: number;
}

/** What a model runs on. */
export interface InputReport {
  /** "mixed" means that some inputs were given and the rest made up. */
  readonly inputSource: InputSummary["source"] | "mixed";
  readonly inputs: readonly InputSummary[];
  /** How many times the model runs. */
  readonly samples: number;
  readonly dimensions: readonly Dimension[];
  /** Warnings and notes about the inputs. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface Run extends InputReport {
  /** Of all the samples, batched as the inputs were. */
  readonly outputs: readonly Tensor[];
  /** Every flag that the run raised. */
  readonly flags: readonly Flag[];
  /** The nodes that raised any flag, in the order of the file. */
  readonly nodeFlags: readonly { readonly node: NodeName; readonly flags: readonly Flag[] }[];
}

export interface OutputChoice {
  /** Those of the model's `outputNames` that count. Without any, all do. */
  readonly outputs?: readonly string[];
}

/** The inputs settle the model's format and extents, and an artifact keeps them as samples. */
export interface ConvertOptions
  extends Pick<RunOptions, "inputs" | "dimensions" | "parameters" | "plan" | "keep">,
    OutputChoice {
  /**
   * "tokens" is the model's structure without its weights. "block-list" is the kept nodes of an ONNX
   * model, as the JSON array that its float16 converters take.
   */
  readonly to: "artifact" | "stablehlo" | "tokens" | "block-list";
}

export interface ModelSummary {
  readonly status: ModelStatus;
  /** Errors make a model invalid. What stops a valid model from running is a warning here. */
  readonly diagnostics: readonly Diagnostic[];
  readonly inputs: readonly NodeName[];
  readonly outputs: readonly NodeName[];
  /** What the file calls each result, or else "output_0" and so on. */
  readonly outputNames: readonly string[];
  /** The extents that the model leaves open, such as "batch". */
  readonly dimensions: readonly string[];
  /** The files in which the model keeps weights, by their paths from its own folder. */
  readonly externalFiles: readonly string[];
}

export interface Model extends ModelSummary {
  /** As many nodes as could be read, also of an invalid model. Open extents count as 1. */
  readonly nodes: readonly NodeSummary[];
  /** Of a formula, in the order declared. Other models have none. */
  readonly parameters: readonly FormulaParameter[];
  /** Does all that comes before a run. The nodes have the shapes that these inputs give them. */
  prepare(
    options?: InputOptions,
  ): Outcome<InputReport & { readonly nodes: readonly NodeSummary[] }>;
  /** The file's own types, computed as its runtimes do: "declared", or with float32 inside nodes. */
  readonly defaultPlan: string;
  /** The plans that `compare` takes when it is given none. */
  readonly defaultPlans: readonly string[];
  /** Warns of the constants and weights that the plan turns into infinity or zero. Nothing runs. */
  checkPlan(options: RunOptions): Outcome<{ readonly diagnostics: readonly Diagnostic[] }>;
  run(options?: RunOptions): Outcome<Run>;
  compare(options?: CompareOptions): Outcome<Comparison>;
  /** Finds few nodes and weights to keep in float32, so that the limit holds on every sample. */
  tune(options: TuneOptions): Outcome<Fix>;
  /** Cuts out the nodes at fault, or those given, with the values that flowed into them. */
  extract(options: ExtractOptions): Outcome<Extract>;
  /** The tensor that one node stores, batched as the inputs were. In a loop it is the last one. */
  nodeValue(node: NodeName, options?: InspectOptions): Outcome<{ readonly tensor: Tensor }>;
  /** Each rounding on the way to one element. The index is row-major in what `nodeValue` gives. */
  explain(node: NodeName, index: number, options?: InspectOptions): Outcome<Explanation>;
  /** These files with only the tensors that the model takes from them. */
  stripTensors(files: TensorFiles): Outcome<StrippedTensors>;
  /** The diagnostics warn of what the text cannot carry. */
  convert(
    options: ConvertOptions,
  ): Outcome<{ readonly text: string; readonly diagnostics: readonly Diagnostic[] }>;
}

export interface Plan {
  /** The one to store: the full spelling, or the JSON form if the plan sets nodes apart. */
  readonly plan: string;
  /** The JSON form, for a file. */
  readonly json: string;
  /** The format in which float tensors are stored, or null for the file's own types. */
  readonly format: BinaryFormat | null;
  readonly keep: readonly string[];
  /** What the plan assumes, in a few words. */
  readonly description: string;
}

export interface Operator {
  readonly kind: string;
  /** A few letters, for where the kind is too long. */
  readonly tag: string;
  readonly description: string;
  /** `most` is null where there is no limit. */
  readonly parents: { readonly least: number; readonly most: number | null };
  readonly attributes: readonly string[];
}

/** How far a tensor lies from a reference of the same shape. */
export interface Distance {
  /** Whether every element of the tensor is finite. */
  readonly finite: boolean;
  /**
   * The L2 norm of the difference over that of the reference. Places where both hold NaN or the
   * same infinity are left out, and any other NaN or infinity makes the error infinite.
   */
  readonly relativeError: number;
}

/** Positive finite numbers of a float format, each a scalar of that format. */
export interface FormatRange {
  readonly largest: Tensor;
  readonly smallestNormal: Tensor;
  readonly smallestSubnormal: Tensor;
}

export interface ElementRange {
  /** A row-major index. The default is 0. */
  readonly start?: number;
  /** The default, and the most, is all that are left. */
  readonly count?: number;
}

/**
 * A faulty file yields diagnostics. A wrong call, such as an unknown plan or a word too wide for
 * its type, throws an `ArgumentError`.
 */
export interface Engine {
  /** Reads and checks a model. Companions hold its external data, or weights that it lacks. */
  load(source: string | Uint8Array, companions?: readonly SourceFile[]): Model;
  recognise(source: string | Uint8Array): Recognition;
  /** Reads any file of inputs. Numbers that it holds as text become float64. */
  readTensors(source: string | Uint8Array): Outcome<{ readonly tensors: readonly NamedTensor[] }>;
  /** A type that the format lacks is widened to one that holds every value. */
  writeTensors(tensors: readonly NamedTensor[], format: TensorFileFormat): Uint8Array;
  /** A model's files without the exporter's notes and paths, or weights that nothing reads. */
  stripModel(source: string | Uint8Array, options?: StripOptions): Outcome<StrippedModel>;
  /** Any names given are added to those that the plan keeps in float32. */
  parsePlan(text: string, keep?: readonly NodeName[]): Plan;
  /** Names for what people deploy. Each name is a plan. */
  presets(): readonly (Plan & { readonly name: string })[];
  operators(): readonly Operator[];
  formulaNames(): readonly FormulaName[];
  /** Rewrites a formula of ulpscope 0.1.0, if it must, to mean what it meant there. */
  upgradeFormula(formula: string): string;
  /** The formats that have names, widest first. Each name is a plan. */
  formats(): readonly { readonly name: string; readonly format: BinaryFormat }[];
  /** For people, such as "bfloat16", "int32" or "float8_e4m3fn". */
  typeName(dtype: ElementType): string;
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
  cast(
    tensor: Tensor,
    dtype: ElementType,
    rounding?: Rounding,
  ): { readonly tensor: Tensor; readonly flags: readonly Flag[] };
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
