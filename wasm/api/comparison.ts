// What `Model.compare` takes and gives. An error is relative, in the L2 norm, and is `Infinity`
// where a NaN or an infinity stands in place of a number.
import type {
  BinaryFormat,
  Diagnostic,
  Flag,
  Input,
  InputOptions,
  InputReport,
  NodeName,
  SourceFile,
  Tensor,
} from "./types.ts";

export interface Progress {
  /** All plans are run first, side by side. Then a cause is sought for each that needs one. */
  readonly stage: "run" | "cause";
  /** The place in `plans` of the one whose cause is being sought. */
  readonly plan: number | null;
  /** From 0 to 1, within the stage. */
  readonly done: number;
}

/** What a plan is held to. */
export interface MeasureOptions {
  /** The default is "float64". */
  readonly reference?: string;
  /** Another model with the same inputs and outputs, as `load` takes it, to run as the reference. */
  readonly referenceModel?: {
    readonly file: string | Uint8Array;
    readonly companions?: readonly SourceFile[];
  };
  /** Without it, a plan has the limit that suits its narrowest format, and at most 0.05. */
  readonly maxError?: number;
}

/** A listener may throw, which stops the work and is thrown on. It must not use the engine. */
export interface CompareOptions extends InputOptions, MeasureOptions {
  /** The default is the model's `defaultPlans`. */
  readonly plans?: readonly string[];
  /** Nodes and weights that every one of the plans keeps in float32. */
  readonly keep?: readonly NodeName[];
  /** Outputs from another device, matched by name or else by order. */
  readonly observed?: readonly Input[];
  /** The default is true. Finding a cause takes up to about 30 runs of the model. */
  readonly findCauses?: boolean;
  readonly onProgress?: (progress: Progress) => void;
  /** Gets the comparison so far, before each search for a cause. */
  readonly onPartial?: (comparison: Comparison) => void;
}

/** What is furthest past its limit, or nearest to it. */
export interface Damage {
  /**
   * The relative error of a whole output, of one sample or of one channel; the share of the
   * probability that moves to other classes; or the share of decisions that change, near ties aside.
   */
  readonly kind: "output" | "sample" | "channel" | "scores" | "decisions";
  /** Its place among the model's outputs. */
  readonly output: number;
  /** Of a channel. */
  readonly axis: number | null;
  /** The channel or the sample, if it is of one. */
  readonly index: number | null;
  readonly error: number;
  /** The plan's limit, or the multiple of it that this kind is allowed. */
  readonly limit: number;
  /** Such as "sample 3 is off by 40%". */
  readonly message: string;
}

/** The top class of each row of scores, or each element of an integer or bool output. */
export interface Decisions {
  readonly count: number;
  readonly changed: number;
  /** Those of the changed that were all but tied in the reference. */
  readonly nearTies: number;
}

/**
 * Only "within" is an approval. "usual" is over a limit that nobody gave, but no further than is
 * usual for the format. "unmeasured" is within it, but on random inputs that stood in for given ones.
 */
export type Verdict = "within" | "usual" | "over" | "not-finite" | "refused" | "unmeasured";

/** How outputs stand to their limit. */
export interface Standing {
  readonly finite: boolean;
  /** The largest of the outputs' errors, against the reference. */
  readonly relativeError: number;
  readonly limit: number;
  readonly damage: Damage;
  readonly verdict: Verdict;
  /** Whether the verdict is "within". */
  readonly withinLimit: boolean;
}

export interface OutputComparison {
  /** Of all the samples, batched as the inputs were. */
  readonly tensor: Tensor;
  readonly finite: boolean;
  readonly relativeError: number;
  readonly largestError: number;
  /** In units of the last place that the output's format has at the reference. Null for integers. */
  readonly largestUlps: number | null;
  /** -log10 of the relative error, and at least 0. */
  readonly correctDigits: number;
  readonly damage: Damage;
  /** Null for floats that do not look like scores. */
  readonly decisions: Decisions | null;
  /** The share of the decisions that are the reference's. */
  readonly topAgreement: number | null;
  /** The share of rows whose class is the label. Null without labels that fit it. */
  readonly accuracy: number | null;
}

/** How values sit in the range of their format. */
export interface RangeUse {
  readonly format: BinaryFormat;
  readonly count: number;
  /** Past the largest number, and stored as an infinity or a NaN. */
  readonly overflowed: number;
  /** Past the largest number, and stored as that. */
  readonly saturated: number;
  readonly zeroed: number;
  readonly subnormal: number;
  /** The largest finite magnitude before rounding. */
  readonly largest: number;
  /** How many times that could double before it overflows. Null if all values are zero. */
  readonly headroom: number | null;
}

export interface NodeComparison {
  readonly name: NodeName;
  /** As the plan stores it. */
  readonly typeName: string;
  /** The error that it has, against the reference run. */
  readonly error: number;
  /** The error that it made, against the reference arithmetic on the same operands. */
  readonly errorMade: number;
  readonly flags: readonly Flag[];
  /** How many of its values differ from the reference by a NaN or an infinity. */
  readonly notFinite: number;
  /** Null unless the result is a float. */
  readonly range: RangeUse | null;
  /** Of its own weights, and of quantised operands once they are scaled. */
  readonly operandRange: RangeUse | null;
  /** Before rounding, `counts[i]` values lie from 2^(first + i) up to the next power of two. */
  readonly exponents: { readonly first: number; readonly counts: readonly number[] };
}

export interface Cause {
  readonly kind:
    | "overflow"
    | "underflow"
    | "invalid"
    | "precision"
    | "refused"
    | "spread"
    | "weights";
  /** Null where the error is spread, or lies in the stored weights. */
  readonly name: NodeName | null;
  /** Names stand in backticks. */
  readonly message: string;
  /** The first later node at which the damage can be seen. */
  readonly showsIn: NodeName | null;
  /** The later nodes whose error passes the limit. */
  readonly affected: readonly NodeName[];
  /** The worst first, each with the error that it alone gives. */
  readonly runnersUp: readonly { readonly name: NodeName; readonly effect: number }[];
  /** How many runs of the model the search took. */
  readonly runs: number;
}

export interface PlanComparison extends Standing {
  /** In its full spelling. */
  readonly plan: string;
  readonly description: string;
  /** Null for an error that is within the limit or usual, and if the reference is not finite. */
  readonly cause: Cause | null;
  readonly warnings: readonly Diagnostic[];
  /** Empty if the run was refused. */
  readonly outputs: readonly OutputComparison[];
  /** The nodes that have a value in the run, in the order of the file. */
  readonly nodes: readonly NodeComparison[];
}

export interface ObservedComparison extends Standing {
  readonly outputs: readonly OutputComparison[];
  /** The error against each plan, and the place in `plans` of the least. */
  readonly distances: readonly number[];
  readonly closest: number | null;
}

export interface Comparison extends InputReport {
  readonly reference: Pick<PlanComparison, "plan" | "finite" | "outputs">;
  readonly plans: readonly PlanComparison[];
  /** Those given, or else an artifact's `reference_outputs` if it runs on its own arguments. */
  readonly observed: ObservedComparison | null;
}
