// What the library's methods take.
import type {
  Comparison,
  Fix,
  NodeName,
  OutputComparison,
  PlanSetting,
  Progress,
  ReferenceRun,
  Sensitivity,
  SourceFile,
  WeightTuning,
} from "./results.ts";
import type { Tensor } from "./types.ts";

/** A file that stays where it is. Only the ranges that are needed are read, and as often as that. */
export interface ByteSource {
  readonly length: number;
  /**
   * Fills the target, which is valid only during the call, from this offset on. If the file has
   * changed it must throw, and the method that was at work then throws that message.
   */
  read(target: Uint8Array, offset: number): void;
}

export type FileContent = Uint8Array | ByteSource;

export interface GivenFile extends Omit<SourceFile, "bytes"> {
  readonly bytes: FileContent;
}

export interface EngineOptions {
  /**
   * For pieces of weights that were read or rounded lately. The default is 256 MiB. A model of up to
   * an eighth of this is read once and held. It changes no result.
   */
  readonly cacheBytes?: number;
}

/** A tensor of exactly its input's type, or a file of tensors. `name` says which input it is for. */
export type Input = (Tensor | GivenFile) & { readonly name?: string };

export interface InputOptions {
  /**
   * Matched by name, or else by order, and whatever is left out is random. With none, the model's
   * stored arguments are used if it has any.
   */
  readonly inputs?: readonly Input[];
  /** Sizes for the dynamic dimensions that the inputs do not settle. */
  readonly dimensions?: Readonly<Record<string, number>>;
  /** The size of all the rest. Without it, they get sizes at which the model runs and makes sense. */
  readonly otherDimensions?: number;
  /** How to make inputs up, such as "uniform:255" for all floats, or "mask=ones" for one input. */
  readonly generate?: readonly string[];
  /** For random inputs: a whole number from 0 to 2^32 - 1. The default is 0. */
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

export interface OutputChoice {
  /** Those of the model's `outputNames` that count. Without any, all do. */
  readonly outputs?: readonly string[];
}

/** The inputs settle the model's format and shapes, and an artifact keeps them as samples. */
export interface ConvertOptions
  extends Pick<
      RunOptions,
      "inputs" | "dimensions" | "otherDimensions" | "parameters" | "plan" | "keep"
    >,
    OutputChoice {
  /**
   * "tokens" is the model's structure without its weights. "block-list" is the kept nodes of an ONNX
   * model, as the JSON array that its float16 converters take.
   */
  readonly to: "artifact" | "stablehlo" | "tokens" | "block-list";
}

/** A file that is being written. It is read once it has its whole length. */
export interface ByteSink extends Pick<ByteSource, "read"> {
  /** The bytes are valid only during the call. */
  append(bytes: Uint8Array): void;
}

/** The file is confirmed on the first sample of the inputs, or on a random one. */
export interface OnnxOptions extends RunOptions {
  /** Of the model's file, "model.onnx" by default. That of its external data has ".data" added. */
  readonly name?: string;
  /** A model that would be larger has external data. The default is 256 MiB. */
  readonly mostBytesInOneFile?: number;
  /** Streams each file elsewhere than into memory. After a refusal, they are to be thrown away. */
  readonly create?: (name: string, length: number) => ByteSink;
  /** Only finds whether ONNX can express the plan, and at which opset. Nothing is written or run. */
  readonly dryRun?: boolean;
}

export type OutputKind = OutputComparison["kind"];

/**
 * What matters in the outputs. A limit holds those that its measure suits, or if there are none, all
 * that it can be taken of. One that fits no output is a usage error.
 */
export interface TaskMeasures {
  /** What outputs are, by name. "*" stands for every output of floats that can be of the kind. */
  readonly outputKinds?: Readonly<Record<string, OutputKind>>;
  /** On the mean over the rows of KL(reference ‖ plan), in nats. */
  readonly maxKl?: number;
  /** On the share of top classes, integers or bools that are the reference's, from 0 to 1. */
  readonly minAgreement?: number;
  /** On the cosine similarity of the worst row. */
  readonly minCosine?: number;
}

/** What a plan is held to. */
export interface MeasureOptions extends TaskMeasures {
  /** The default is "float64". */
  readonly reference?: string;
  /** Another model with the same inputs and outputs, as `load` takes it, to run as the reference. */
  readonly referenceModel?: {
    readonly file: string | FileContent;
    readonly companions?: readonly GivenFile[];
  };
  /** Without any limit, a plan has the one that suits its narrowest format, and at most 0.05. */
  readonly maxError?: number;
}

type ReferenceKey = "reference" | "referenceModel";

/** What all the comparisons of a study have in common. */
export interface StudyOptions extends InputOptions, Pick<MeasureOptions, ReferenceKey> {}

export interface CompareOptions extends StudyOptions, StudyCompareOptions {}

/** A listener may throw, which stops the work and is thrown on. It must not use the engine. */
export interface StudyCompareOptions extends Omit<MeasureOptions, ReferenceKey> {
  /** The default is the model's `defaultPlans`. */
  readonly plans?: readonly string[];
  /** Nodes and weights that every one of the plans keeps in float32. */
  readonly keep?: readonly NodeName[];
  /** Outputs from another device, matched by name or else by order. */
  readonly observed?: readonly Input[];
  /** The default is true. Finding a cause takes up to about 30 runs of the model. */
  readonly findCauses?: boolean;
  /** The default is true. It takes several runs' time, and without it each plan's `nodes` is empty. */
  readonly measureNodes?: boolean;
  /** The default is true. To warn of the nodes that overflow, a plan that has any is measured. */
  readonly findOverflows?: boolean;
  /** What `runReference` gave for the same model and study options, which then need not run. */
  readonly referenceRun?: ReferenceRun;
  readonly onProgress?: (progress: Progress) => void;
  /** Gets the comparison so far, once it has its verdicts and before each slow step after them. */
  readonly onPartial?: (comparison: Comparison) => void;
}

export interface TuneProgress {
  /** How many sets have been tried. */
  readonly trials: number;
  /** The smallest set that has met the limit so far. */
  readonly keep: readonly string[] | null;
  /** What the search would answer if it ended now, but for the whole run that confirms it. */
  readonly soFar: Fix;
}

export interface TuneOptions extends RunOptions, MeasureOptions, OutputChoice {
  /** The nodes to start from, the likeliest first. Without any, the cause is sought. */
  readonly suspects?: readonly NodeName[];
  /** What a study's `runReference` gave for the same inputs, where all the outputs count. */
  readonly referenceRun?: ReferenceRun;
  /** The most sets to try. The default is 1,000. */
  readonly budget?: number;
  /** It may give `false`, to end the search with the best answer so far. It must not use the engine. */
  readonly onProgress?: (progress: TuneProgress) => unknown;
}

export interface WeightTuneOptions extends RunOptions, MeasureOptions, OutputChoice {
  /** Each is what may follow `weights=` in a plan, such as "int8" or "int4,scale=group:64". */
  readonly formats: readonly string[];
  /** In place of a limit: the most that all constants and weights may take. */
  readonly maxBytes?: number;
  /** The most runs to search with. */
  readonly budget?: number;
  /** Gets the answer so far, and may give `false` to end with it. It must not use the engine. */
  readonly onProgress?: (soFar: WeightTuning) => unknown;
}

export interface SensitivityOptions extends RunOptions, MeasureOptions {
  /** The default is the measure that has a limit, or else the one that suits the first output. */
  readonly by?: Sensitivity["measure"];
  /** Lowers whole modules together, as far as their paths have this many parts in common. */
  readonly depth?: number;
  /** What a study's `runReference` gave for the same inputs. */
  readonly referenceRun?: ReferenceRun;
  /** Gets the ranking so far, and may give `false` to end with it. It must not use the engine. */
  readonly onProgress?: (soFar: Sensitivity) => unknown;
}

export interface ExtractOptions extends RunOptions, MeasureOptions, OutputChoice {
  /** The nodes to cut out. Without any, they are those at fault. */
  readonly nodes?: readonly NodeName[];
  /** Leaves tensors whole, where they would be cut down to the element or the row at fault. */
  readonly whole?: boolean;
}

export interface StripOptions {
  /** An ONNX model's files of external data. */
  readonly data?: readonly SourceFile[];
  /** Whether an artifact keeps its sample arguments and outputs. The default is true. */
  readonly keepsSamples?: boolean;
}

/** No two of these have the same path. */
export interface TensorFiles {
  readonly inputs: readonly (SourceFile & { readonly name?: string })[];
  /** Files that are not matched to the inputs, but may hold weights that the model lacks. */
  readonly weights: readonly SourceFile[];
  readonly observed: readonly SourceFile[];
}

export interface ElementRange {
  /** A row-major index. The default is 0. */
  readonly start?: number;
  /** The default, and the most, is all that are left. */
  readonly count?: number;
}

/** A custom format as a form has it. The parts need not be valid, and an empty bias is the usual one. */
export interface FormatFields {
  readonly exponentBits: string;
  readonly fractionBits: string;
  readonly bias: string;
  readonly encoding: string;
}

/** New values for a plan's settings. An empty one takes the setting away. */
export type PlanChanges = Readonly<Partial<Record<PlanSetting["key"], string>>>;

/** Where files lie once all symbolic links are followed, each as the parts of its path. */
export interface RealPaths {
  readonly data: readonly string[];
  /** That in which the model was named. */
  readonly folder: readonly string[];
  readonly model: readonly string[];
}

export interface PlanDistance {
  /** Without one, a message goes by the plan's number, from 1. */
  readonly name?: string;
  /** From the observed outputs. */
  readonly distance: number;
  readonly relativeError: number;
}
