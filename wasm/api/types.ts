// Everything here is plain data: it can be posted to a worker, and there is nothing to free.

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

export interface RunOptions {
  /** In argument order. Without them, the model's stored arguments are used, or else random ones. */
  readonly inputs?: readonly Tensor[];
  /** "declared", which is the default, or a format such as "bf16" or "e5m6,bias=12". */
  readonly plan?: string;
  /** For random inputs: a whole number from 0 to 2^32 - 1. The default is 0. */
  readonly seed?: number;
}

export interface Run {
  readonly outputs: readonly Tensor[];
  /** Every flag that the run raised. */
  readonly flags: readonly Flag[];
  /** The nodes that raised any flag, in the order of the file. */
  readonly nodeFlags: readonly { readonly node: NodeName; readonly flags: readonly Flag[] }[];
  readonly inputSource: "given" | "stored" | "random";
}

export interface ConvertOptions {
  readonly to: "artifact";
  /** They fix the format of an untyped artifact, and are saved as its sample arguments. */
  readonly inputs?: readonly Tensor[];
  readonly plan?: string;
}

export interface Model {
  readonly status: ModelStatus;
  /** Errors make a model invalid. What stops a valid model from running is a warning here. */
  readonly diagnostics: readonly Diagnostic[];
  /** As many nodes as could be read, also of an invalid model. */
  readonly nodes: readonly NodeSummary[];
  readonly inputs: readonly NodeName[];
  readonly outputs: readonly NodeName[];
  run(options?: RunOptions): Outcome<Run>;
  convert(options: ConvertOptions): Outcome<{ readonly text: string }>;
}

export interface Plan {
  /** The full spelling, which is the one to store. */
  readonly plan: string;
  /** The format of every float tensor, or null for "declared". */
  readonly format: BinaryFormat | null;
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
  /** Reads and checks a model. */
  load(source: string | Uint8Array): Model;
  /** Reads a file of arguments: `{"inputs": [{"dtype", "shape", "bits"}, ...]}`. */
  readInputs(source: string | Uint8Array): Outcome<{ readonly inputs: readonly Tensor[] }>;
  parsePlan(text: string): Plan;
  operators(): readonly Operator[];
  /** The formats that have names, widest first. Each name is a plan. */
  formats(): readonly { readonly name: string; readonly format: BinaryFormat }[];
  /** For people, such as "bfloat16", "int32" or "float8_e4m3fn". */
  typeName(dtype: ElementType): string;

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
}
