// Written from core/tasks/results by `npm run declarations`. Do not edit.
import type { Outcome, Tensor } from "./types.ts";

/** A node as its file names it: the id in an artifact, and a name in other formats. */
export type NodeName = number | string;

/** What a file is, by its content. */
export interface Recognition {
  readonly kind: "model" | "tensors" | "other";
  /** Whether it is text of a kind that is worth showing in an editor. */
  readonly isText: boolean;
  /** It reads on from "the file is", such as "a PyTorch checkpoint". */
  readonly description: string;
  /** What to do with a file that is often taken for one that can be read. */
  readonly advice: string | null;
  readonly isFormula: boolean;
  /** Whether it calls itself the JSON form of a plan, whatever its kind. */
  readonly isPlan: boolean;
}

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
  /** What would fix it, where that is evident. */
  readonly fix: string | null;
  /** The path of the file at fault, or null for the model itself. Lines and columns lie in it. */
  readonly file: string | null;
}

export interface SourceFile {
  /** For messages, and for matching the file to an input or to a model's external data. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

export interface StrippedModel {
  readonly bytes: Uint8Array;
  /** One for each file of external data. It is empty if the model reads none of that file. */
  readonly data: readonly Uint8Array[];
}

/** What is left of each file. One from which the model takes nothing is not among them. */
export interface StrippedTensors {
  readonly inputs: readonly SourceFile[];
  readonly weights: readonly SourceFile[];
  readonly observed: readonly SourceFile[];
  /** Whether any input has a tensor. */
  readonly givesInputs: boolean;
  /** Whether a tensor went unused while an input had none, which no limit lets pass. */
  readonly hadStrayTensor: boolean;
}

/** It has a size, or else the name of a dynamic dimension. */
export interface Axis {
  readonly size: number | null;
  readonly dimension: string | null;
}

/** An input as the file declares it. */
export interface DeclaredInput {
  readonly name: NodeName;
  readonly typeName: string;
  readonly isFloat: boolean;
  /** Null where even their number is open. */
  readonly axes: readonly Axis[] | null;
}

export interface ModelSummary {
  /** "valid" means that structure, shapes and types hold, but something stops a run. */
  readonly status: "invalid" | "valid" | "runnable" | "unsupported";
  /**
   * Errors make a model invalid, or unsupported if they only name what ulpscope lacks. What
   * stops a valid model from running is a warning here.
   */
  readonly diagnostics: readonly Diagnostic[];
  /** Those of the diagnostics that still hold once it has its inputs. */
  readonly runRemarks: readonly Diagnostic[];
  /** Those of them that matter where plans are set side by side. */
  readonly analysisRemarks: readonly Diagnostic[];
  readonly inputs: readonly NodeName[];
  /** An invalid model has none. */
  readonly declaredInputs: readonly DeclaredInput[];
  readonly outputs: readonly NodeName[];
  /** What the file calls each result, or else "output_0" and so on. */
  readonly outputNames: readonly string[];
  /** Those that the model leaves open, such as "batch". */
  readonly dimensions: readonly string[];
  /** The files in which the model keeps weights, by their paths from its own folder. */
  readonly externalFiles: readonly string[];
  /**
   * Whether to load it again with its files of inputs, which may hold weights that it lacks.
   * Otherwise its companions are its `externalFiles`.
   */
  readonly takesWeights: boolean;
  /** The most trials of a search that is given no budget. */
  readonly defaultBudget: number;
}

/**
 * Where a node comes from, as far as its exporter says. A constant that the exporter only
 * numbered has the place of the first node that reads it.
 */
export interface Provenance {
  /** Such as "encoder.block.1.wo". A plan can keep a module by this path. */
  readonly module: string | null;
  /** Such as "model.py:12". */
  readonly source: string | null;
  /** The statement on that line. */
  readonly code: string | null;
}

/** A node of the user's file. */
export interface NodeSummary extends Provenance {
  readonly name: NodeName;
  readonly kind: string;
  /** The exporter's own name for the node, if it left one. */
  readonly label: string | null;
  /** The enclosing modules or functions, outermost first and joined by "/". */
  readonly scope: string | null;
  /** Such as "MatMul in encoder.wo, model.py:12". */
  readonly description: string;
  /**
   * Its operands. A loop, a conditional and the first call of a function also list their
   * bodies' results.
   */
  readonly parents: readonly NodeName[];
  /** Null where the file does not say, or says something unreadable. */
  readonly shape: readonly number[] | null;
  /** For people, such as "bfloat16", "int32" or "float8_e4m3fn". */
  readonly typeName: string | null;
  readonly line: number | null;
  readonly column: number | null;
  /** The words by which findings speak of it. */
  readonly mention: string;
  /** The names by which a plan keeps its own weights, such as "3.bias". */
  readonly weights: readonly string[];
  /** Of a quantiser, such as QuantizeLinear: the name to keep, to leave it out. */
  readonly unquantised?: string;
}

/** A number that a formula declares with `param`, and that each run can set. */
export interface FormulaParameter {
  readonly name: string;
  /** The default. */
  readonly value: number;
  /** The range for a slider. A run may go beyond it. */
  readonly min: number;
  readonly max: number;
  readonly step: number | null;
  readonly scale: "linear" | "log";
}

export interface BinaryFormat {
  readonly kind: "binary";
  readonly exponent_bits: number;
  readonly fraction_bits: number;
  readonly bias: number;
  readonly encoding: "ieee" | "finiteMaxNaN" | "finiteUnsignedZero" | "finite";
}

/** Gives the nodes that it matches a plan of their own. */
export interface PlanRule {
  readonly name?: string;
  readonly scope?: string;
  readonly operator?: string;
  readonly plan: string;
}

/** What calibration saw of one activation that a node multiplies. */
export interface PlanRange {
  readonly name: string;
  readonly least: number;
  readonly greatest: number;
}

/** A plan in the shape of its JSON form. */
export interface PlanParts {
  /** The full spelling. */
  readonly plan: string;
  readonly nodes: readonly PlanRule[];
  readonly keep: readonly string[];
  readonly ranges?: readonly PlanRange[];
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
  /** The phrases of the description. The first is about the types. */
  readonly assumptions: readonly string[];
  /** The name of its preset, or else of its base. */
  readonly title: string;
  /**
   * The one format to show for it: that of products, or of a narrow accumulator, or the stored
   * one.
   */
  readonly tellingFormat: BinaryFormat | null;
  /** Whether its activations have scales that calibration can fix. */
  readonly canBeCalibrated: boolean;
  readonly parts: PlanParts;
}

export interface InputSummary {
  readonly name: NodeName;
  readonly typeName: string;
  /** Of one sample. */
  readonly shape: readonly number[];
  readonly source: "given" | "stored" | "random";
  /** For people: where it was found, or how it was generated. */
  readonly detail: string | null;
  /** The path of the file in which it was found. */
  readonly file: string | null;
}

export interface Dimension {
  readonly name: string;
  readonly size: number;
}

/** What a model runs on. */
export interface InputReport {
  /** "mixed" means that some inputs were given and the rest are random. */
  readonly inputSource: "given" | "stored" | "random" | "mixed";
  readonly inputs: readonly InputSummary[];
  /** How many times the model runs. */
  readonly samples: number;
  readonly dimensions: readonly Dimension[];
  /** Those whose size no input and no entry of `dimensions` settled. */
  readonly assumedDimensions: readonly string[];
  /** Warnings and notes about the inputs. */
  readonly diagnostics: readonly Diagnostic[];
}

/** What it takes to compare one plan, from shapes alone. */
export interface Effort {
  /** Of its run. The reference takes about twice that, and measuring nodes five times. */
  readonly seconds: number;
  /** A generous guess at the memory for tensors. */
  readonly bytes: number;
}

/** All that is known before a run. */
export interface Preview extends InputReport {
  /** With the shapes that these inputs give them. */
  readonly nodes: readonly NodeSummary[];
  readonly floatInputs: readonly NodeName[];
  readonly effort: Effort;
}

export interface DimensionUse {
  readonly input: NodeName;
  readonly axis: number;
}

export interface CheckedDimension {
  readonly name: string;
  /** Null if no sizes were found at which the model runs. */
  readonly size: number | null;
  /** Whether nothing given settled it. */
  readonly assumed: boolean;
  readonly uses: readonly DimensionUse[];
}

export interface Check {
  /** Whether the model has no error. */
  readonly passed: boolean;
  /** With whatever was given. */
  readonly status: "invalid" | "valid" | "runnable" | "unsupported";
  /** Of the plan, the model and the inputs. */
  readonly diagnostics: readonly Diagnostic[];
  readonly dimensions: readonly CheckedDimension[];
}

/** A plan whose activations have fixed scales. */
export interface Calibration extends Plan, InputReport {}

export type Flag = "invalid" | "divideByZero" | "overflow" | "underflow" | "inexact";

export interface Run extends InputReport {
  /** Of all the samples, batched as the inputs were. */
  readonly outputs: readonly Tensor[];
  /** Every flag that the run raised. */
  readonly flags: readonly Flag[];
  /** The nodes that raised any flag, in the order of the file. */
  readonly nodeFlags: readonly {
    readonly node: NodeName;
    readonly flags: readonly Flag[];
  }[];
}

export interface OnnxExport {
  readonly opset: number;
  readonly originalOpset: number;
  /** Whether the sample on which the file gave the plan's bits was random. */
  readonly isSampleRandom: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

/** What is furthest past its limit, or nearest to it. */
export interface Damage {
  /**
   * The relative error of a whole output, of one sample or of one channel; the share of the
   * probability that moves to other classes; or the share of decisions that change, near ties
   * aside. With limits of their own: the KL divergence, 1 less the agreement, and 1 less the
   * worst cosine similarity.
   */
  readonly kind:
    | "output"
    | "sample"
    | "channel"
    | "scores"
    | "decisions"
    | "kl"
    | "agreement"
    | "cosine";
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

export interface Fix extends InputReport {
  /**
   * The limit holds for `minimal`, where no one name can be dropped, and for `sufficient`,
   * where the search ended early. It does not for `unfinished`, nor for `impossible`, where
   * keeping everything does not do it.
   */
  readonly result: "minimal" | "sufficient" | "unfinished" | "impossible";
  /** Whether the limit holds. */
  readonly passed: boolean;
  readonly message: string;
  /** Beyond what the plan kept already. */
  readonly keep: readonly string[];
  /** With those kept. */
  readonly plan: string;
  /** Of the worst output of the worst sample, from whole runs. */
  readonly relativeError: number;
  readonly relativeErrorBefore: number;
  readonly limit: number;
  readonly damage: Damage;
  readonly damageBefore: Damage;
  /** Of the constants and weights in the file, each as it is stored, with any scales. */
  readonly weightBytes: number;
  readonly weightBytesBefore: number;
  /** Of products and convolutions, in one sample. */
  readonly multiplyAdds: number;
  readonly keptMultiplyAdds: number;
  readonly trials: number;
}

/** Weights that one node reads take a format together. */
export interface TunedWeight {
  /** Its own, or else that of the module that reads it. */
  readonly name: string;
  readonly count: number;
  /** The products and lookups that read it. */
  readonly nodes: readonly NodeName[];
  /** In each of the formats. */
  readonly bytes: readonly number[];
}

export interface Reading {
  /**
   * The relative error, the KL divergence, the share of decisions that change, or 1 less the
   * worst row's cosine similarity. It is infinite if the run breaks.
   */
  readonly amount: number;
  readonly relativeError: number;
  readonly damage: Damage;
}

/** One choice of formats, run whole on the samples of the search. */
export interface SizePoint extends Reading {
  readonly plan: string;
  /** Of all constants and weights, with their scales. */
  readonly weightBytes: number;
  /** For each weight, its place among the formats. */
  readonly choices: readonly number[];
  /** Null unless it was run on the samples held back. */
  readonly heldBack: Reading | null;
  /** On all the samples that it was run on. */
  readonly withinLimit: boolean;
}

export interface Headroom {
  readonly node: NodeName;
  readonly format: string;
  readonly largest: number;
  /** How many times that could double. */
  readonly bits: number;
}

export interface WeightTuning extends InputReport {
  /** There is an answer for `complete`, and for `sufficient`, where the search ended early. */
  readonly result: "complete" | "sufficient" | "unfinished" | "impossible";
  /** Whether there is an answer. */
  readonly passed: boolean;
  /** With what to try. */
  readonly whyNoAnswer: string | null;
  readonly plan: string | null;
  /** Of all constants and weights, with their scales. */
  readonly weightBytes: number | null;
  readonly weightBytesBefore: number;
  /** With each weight in its smallest format. */
  readonly leastWeightBytes: number;
  /** The size asked for in place of a limit. */
  readonly maxBytes: number | null;
  /** What the amounts are of: `output`, `kl`, `agreement` or `cosine`. */
  readonly measure:
    | "output"
    | "sample"
    | "channel"
    | "scores"
    | "decisions"
    | "kl"
    | "agreement"
    | "cosine";
  /** On the amount. */
  readonly limit: number | null;
  /** All the limits, as they stand in a sentence. */
  readonly limitText: string | null;
  readonly formats: readonly string[];
  /** In the order computed. */
  readonly weights: readonly TunedWeight[];
  /** In the order tried. */
  readonly points: readonly SizePoint[];
  /** The answer's place among the points. */
  readonly best: number | null;
  readonly searchedSamples: number;
  readonly heldBackSamples: number;
  /** Of the tightest node with less range than float32, if the answer has one. It is found last. */
  readonly headroom: Headroom | null;
  readonly trials: number;
  readonly expectedTrials: number;
}

/** What one run does to the outputs, by the measure of the ranking. */
export interface Effect {
  /** Of the worst output. Null if the run was stopped. */
  readonly value: number | null;
  /**
   * The same on a scale that is 0 for the reference and grows as the outputs worsen. A stop or
   * a NaN makes it infinite.
   */
  readonly harm: number;
  /** The largest of the outputs' errors. */
  readonly relativeError: number;
}

/** With this layer alone under the plan. */
export interface LayerSensitivity extends Effect {
  /**
   * Its module's path. Where it has none, or shares it with another layer, its main node's
   * name.
   */
  readonly name: string;
  /** The module that it is grouped under, such as "transformer.h.3". It may be empty. */
  readonly block: string;
  /** Among the layers, in the order computed. */
  readonly position: number;
  /** Its product or its quantiser, or else its first node. */
  readonly mainNode: NodeName;
  /** Those that the plan lowers. */
  readonly nodes: readonly NodeName[];
  /** How many numbers the weights of its products hold. */
  readonly weightCount: number;
}

export interface Sensitivity extends InputReport {
  readonly plan: string;
  readonly measure: "error" | "kl" | "agreement" | "cosine" | "snr" | "perplexity" | "accuracy";
  /** The reference's own perplexity or accuracy. Null for other measures. */
  readonly referenceValue: number | null;
  /** With all that the plan lowers. */
  readonly whole: Effect;
  /** With nothing lowered. */
  readonly floor: Effect;
  /** Those tried, the most harmful first. */
  readonly layers: readonly LayerSensitivity[];
  /** How many the plan lowers. It is more than were tried if the ranking ended early. */
  readonly layerCount: number;
}

/** One of the usual ways in which a format ruins a result. */
export interface Story {
  readonly kind:
    | "choices"
    | "build-up"
    | "long-sum"
    | "phase"
    | "cancellation"
    | "outlier"
    | "margin"
    | "squares"
    | "mask"
    | "scores"
    | "exponential"
    | "activations";
  /** Where it happens, which may be after the cause. */
  readonly name: NodeName;
  readonly message: string;
  /** What to change in the model's own code. */
  readonly remedy: string;
  /** Of flipped choices, iterations, terms or outlier channels. */
  readonly count: number | null;
  /** Of choices or channels. */
  readonly total: number | null;
  /** Of the phase, the numbers subtracted, the rounded constant, or else the largest value. */
  readonly magnitude: number | null;
  /**
   * How many times the error grows, the numbers are their difference, the outlier is a usual
   * channel, or the values are the format's largest.
   */
  readonly ratio: number | null;
  readonly axis: number | null;
  /** The largest outlier. */
  readonly channel: number | null;
}

export interface Iteration {
  readonly loop: NodeName;
  /** From 0. */
  readonly number: number;
}

/** What a plan decides otherwise than the reference. */
export interface Change {
  /** The node that decides. */
  readonly name: NodeName;
  /**
   * Dimensions or bounds that it is given, how many elements it selects, its branch, the most
   * iterations that it makes, or when it ends.
   */
  readonly decides: "shape" | "count" | "branch" | "iterations" | "exit";
  /** The reference's, such as "5", "[2, 3]" or "true". An exit counts iterations. */
  readonly expected: string;
  /** The plan's. Of a loop that goes on it is "more than 5". */
  readonly found: string;
  /** The outermost loop first. */
  readonly iterations: readonly Iteration[];
}

/** Why a plan misses its limit. */
export interface Cause {
  readonly kind:
    | "overflow"
    | "underflow"
    | "invalid"
    | "precision"
    | "refused"
    | "spread"
    | "weights"
    | "diverged"
    | "accumulator";
  /** Null where the error is spread, or lies in the stored weights. */
  readonly name: NodeName | null;
  readonly operator: string | null;
  readonly place: Provenance | null;
  /** Names stand in backticks. */
  readonly message: string;
  /** The first later node at which the damage can be seen. */
  readonly showsIn: NodeName | null;
  /** The later nodes whose error passes the limit. */
  readonly affected: readonly NodeName[];
  /**
   * Other nodes that the search found, the worst first, each with the error that it alone
   * gives.
   */
  readonly runnersUp: readonly {
    readonly name: NodeName;
    readonly effect: number;
  }[];
  /** The error that the node alone gives, if that was measured. */
  readonly effect: number | null;
  /** Those that must be spared with it. */
  readonly accomplices: readonly NodeName[];
  /** What is left when they are. */
  readonly errorIfSpared: number | null;
  readonly story: Story | null;
  /** Null unless the kind is `diverged`. */
  readonly change: Change | null;
  /**
   * Where the node lies in loops: when it first leaves its range, or else makes its greatest
   * error. The outermost loop is first.
   */
  readonly iterations: readonly Iteration[];
  /** The fix where the kind is `accumulator`: the plan with its device's sums promoted. */
  readonly promoted: Plan | null;
  /** How many runs of the model the search took. */
  readonly runs: number;
}

/** The error and the cause are what was seen when `text` was read back and run under `plan`. */
export interface Extract extends InputReport {
  /** An artifact with stored arguments. It contains values of the model's inputs and weights. */
  readonly text: string;
  readonly message: string;
  /** As the model names them. What flows in is named after the node that it came from. */
  readonly nodes: readonly NodeName[];
  /** How many numbers its arguments and weights hold. */
  readonly values: number;
  /** The plan given, less what it says of nodes that the extract lacks. */
  readonly plan: string;
  readonly relativeError: number;
  /** That of the whole model. */
  readonly limit: number;
  readonly cause: Cause | null;
  /** Whether the cause has the kind and the node of the model's. Only a selection can lack it. */
  readonly sameFault: boolean;
}

export interface Value {
  readonly typeName: string;
  readonly word: string;
  /** Exact where that is short, and otherwise the shortest that reads back as the word. */
  readonly decimal: string;
}

export interface RoundingDetail {
  /** The real-number result. Unless `isWhole`, it is cut some digits past those of the format. */
  readonly exact: string;
  readonly isWhole: boolean;
  /** The format's numbers on either side of it. They are the same if nothing was lost. */
  readonly below: Value;
  readonly above: Value;
  /** The result less the exact value. */
  readonly loss: number;
  readonly lossInUlps: number;
}

export interface Step {
  /** Such as "add", "multiply", "exp" or "cast". */
  readonly operation: string;
  /** In a sum: the term that this step makes or adds, counted from 0. */
  readonly term: number | null;
  readonly operands: readonly Value[];
  readonly result: Value;
  readonly flags: readonly Flag[];
  /** Null for an operation that never rounds, and where the exact result is not finite. */
  readonly rounding: RoundingDetail | null;
}

export interface AlignedTerm {
  /** `sum` is that of what is kept of the others, before it is rounded. */
  readonly role: "running-sum" | "product" | "sum" | "result";
  /** Of a product. */
  readonly term: number | null;
  readonly factors: readonly Value[];
  /** It is exact. */
  readonly value: number;
  /** Of its magnitude, from the first 1 to the last. */
  readonly bits: string;
  /** That of the first of those bits. */
  readonly leadingExponent: number | null;
  /** The exponent of the last bit that the unit keeps. Null where it cuts nothing. */
  readonly lastKept: number | null;
}

/** One step of a device's sum, term by term. */
export interface AlignedBlock {
  readonly device: string;
  readonly rows: readonly AlignedTerm[];
  /** The result less the exact sum. */
  readonly loss: number;
}

export interface Explanation {
  readonly value: Value;
  /** The elements of other nodes that go into it. The terms of a sum are in the steps instead. */
  readonly operands: readonly {
    readonly node: NodeName;
    readonly index: number;
    readonly value: Value;
  }[];
  /** In the order computed. Exact widenings are left out. */
  readonly steps: readonly Step[];
  /** How many more there are, in the middle of long sums. */
  readonly omittedSteps: number;
  /**
   * The place in `steps` of the first that overflows, divides by zero or is invalid. It is
   * never left out.
   */
  readonly failedStep: number | null;
  /** The longest run of terms that a running sum did not notice, if there is one of two or more. */
  readonly stall: {
    readonly term: number;
    readonly sum: Value;
    readonly lostTerms: number;
  } | null;
  /** Of a sum on a device: the block that loses most. */
  readonly block: AlignedBlock | null;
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

/** Of one output, or of all, where it goes by the worst. */
export interface WordedVerdict {
  /**
   * Only `within` is an approval. `usual` is over a limit that nobody gave, but no further than
   * is usual for the format. `unmeasured` is within it, but on random inputs that stood in for
   * given ones. `diverged` changes a shape, a branch or a count, and has no outputs.
   * `unquantised` is within the limit, but its `weights=` or `operands=` found nothing to
   * quantise.
   */
  readonly verdict:
    | "within"
    | "usual"
    | "over"
    | "not-finite"
    | "refused"
    | "unmeasured"
    | "diverged"
    | "unquantised";
  /** Such as "over 0.01, as is usual for the format". */
  readonly verdictText: string;
  /** Such as "over 0.01" or "meets cosine 0.99", whatever else the verdict says. */
  readonly againstLimit: string;
  readonly damage: Damage;
  /**
   * A sentence on what neither the error nor the cause shows: damage to a part, and changed
   * decisions.
   */
  readonly hiddenDamage: string | null;
}

/** The top class of each row of scores, or each element of an integer or bool output. */
export interface Decisions {
  readonly count: number;
  readonly changed: number;
  /** Those of the changed that were all but tied in the reference. */
  readonly nearTies: number;
}

/** How a language model would go on with one line. */
export interface NextTokens {
  readonly sample: number;
  /** The ids of the line's last few tokens. */
  readonly context: readonly number[];
  /** The likeliest first. Empty if a score is NaN. */
  readonly choices: readonly {
    readonly token: number;
    readonly probability: number;
  }[];
}

export interface OutputComparison extends Distance, WordedVerdict {
  /** Of all the samples, batched as the inputs were. */
  readonly tensor: Tensor;
  /** What it was said to be, or else what it looks like. */
  readonly kind: "scores" | "embeddings" | "sound" | "picture" | "values" | "classes";
  readonly largestError: number;
  /**
   * In units of the last place that the output's format has at the reference. Null for
   * integers.
   */
  readonly largestUlps: number | null;
  /** -log10 of the relative error, and at least 0. */
  readonly correctDigits: number;
  /** Null for floats that do not look like scores. */
  readonly decisions: Decisions | null;
  /** The share of the decisions that are the reference's. */
  readonly topAgreement: number | null;
  /**
   * The share of rows whose class is the label, or a causal language model's next token. Null
   * without either.
   */
  readonly accuracy: number | null;
  /** Of scores, by the same labels or tokens. */
  readonly perplexity: number | null;
  /**
   * The mean over the rows of KL(reference ‖ this), in nats. Null unless they are scores, or it
   * has a limit.
   */
  readonly kl: number | null;
  /** The mean cosine similarity of the rows. Null unless they are embeddings, or it has a limit. */
  readonly cosine: number | null;
  /** That of the worst row. */
  readonly leastCosine: number | null;
  /** The signal-to-noise ratio in decibels. Null unless it is sound or a picture. */
  readonly snr: number | null;
  /** For the first three lines that a causal language model was given. */
  readonly nextTokens: readonly NextTokens[];
}

/** How outputs stand to their limit. */
export interface Standing extends WordedVerdict {
  readonly finite: boolean;
  /** The largest of the outputs' errors, against the reference. */
  readonly relativeError: number;
  /** On the error. It is infinite where only other measures were given limits. */
  readonly limit: number;
  /** Whether the verdict is `within`. */
  readonly withinLimit: boolean;
}

/** How values sit in the range of their format. */
export interface RangeUse {
  /** For integers and NF4, the format in which the values are scaled. */
  readonly format: BinaryFormat;
  /** What they round to. */
  readonly typeName: string;
  readonly count: number;
  /** Past the largest number, and stored as an infinity or a NaN. */
  readonly overflowed: number;
  /** Past the largest number, and stored as that. */
  readonly saturated: number;
  readonly zeroed: number;
  readonly subnormal: number;
  /** The largest finite magnitude before rounding. */
  readonly largest: number;
  /**
   * How many times that could double before it overflows. Null if all values are zero, and for
   * integers and NF4.
   */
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
  readonly exponents: {
    readonly first: number;
    readonly counts: readonly number[];
  };
}

/** The nodes as they were measured for a cause or a warning. */
export interface MeasuredNodes {
  readonly nodes: readonly NodeComparison[];
  /** Null if they are of all the samples. */
  readonly sample: number | null;
}

export interface PlanComparison extends Standing {
  /** In its full spelling. */
  readonly plan: string;
  readonly description: string;
  /** Null for an error that is within the limit or usual, and if the reference is not finite. */
  readonly cause: Cause | null;
  readonly warnings: readonly Diagnostic[];
  /** The same, less any of which the cause tells as much. */
  readonly warningsBesideCause: readonly Diagnostic[];
  /** Present if `findOverflows` was false, and might have added a warning. */
  readonly mayOverflow?: boolean;
  /** Empty if the run was refused. */
  readonly outputs: readonly OutputComparison[];
  /**
   * The nodes that have a value in the run, in the order of the file. Empty without
   * `measureNodes`.
   */
  readonly nodes: readonly NodeComparison[];
  /** Only in Python, where a notebook plots them. */
  readonly measured?: MeasuredNodes;
}

/** Which plan, if any, accounts for the observed outputs. */
export interface ObservedMatch {
  /** The error against each plan. */
  readonly distances: readonly number[];
  /** The place in `plans` of the least of those. */
  readonly closest: number | null;
  /** Unless it was given names, it speaks of "plan 1", "plan 2" and so on. */
  readonly message: string;
  /** The place in `plans` of the one that it speaks of. */
  readonly named: number | null;
}

export interface ObservedComparison extends Standing, ObservedMatch {
  readonly outputs: readonly OutputComparison[];
}

/**
 * An error is relative, in the L2 norm, and is infinite where a NaN or an infinity stands in
 * place of a number.
 */
export interface Comparison extends InputReport {
  /** False if a plan, or the observed outputs that were given, miss a given limit. */
  readonly passed: boolean;
  readonly reference: {
    readonly plan: string;
    readonly finite: boolean;
    readonly outputs: readonly OutputComparison[];
  };
  readonly plans: readonly PlanComparison[];
  /** Those given, or else an artifact's `reference_outputs` if it runs on its own arguments. */
  readonly observed: ObservedComparison | null;
}

export interface SumCandidate extends Plan {
  /** Such as "H100" or "pairwise sums". */
  readonly sums: string;
}

/** Ways to sum that the observed outputs cannot tell apart. */
export interface SumMatch {
  readonly candidates: readonly SumCandidate[];
  /** Such as "H100 or B200". */
  readonly names: string;
  /** How many of their values are the observed ones. */
  readonly equal: number;
  readonly distance: number;
}

export interface SumMatches {
  readonly message: string;
  /** The best first. Empty if nothing comes near the observed outputs. */
  readonly matches: readonly SumMatch[];
  /** Of the observed values. */
  readonly count: number;
  /** How many devices and orders were tried. */
  readonly tried: number;
}

/** What a verdict needs of the reference, for a study in another thread. */
export interface ReferenceRun {
  /** By sample. */
  readonly outputs: readonly (readonly Tensor[])[];
  /** By sample, the scores behind the integer outputs. */
  readonly witnesses: readonly (readonly Tensor[])[];
}

export interface Operator {
  readonly kind: string;
  /** A few letters, for where the kind is too long. */
  readonly tag: string;
  readonly description: string;
  readonly parents: {
    readonly least: number;
    /** Null where there is no limit. */
    readonly most: number | null;
  };
  readonly attributes: readonly string[];
}

/** A name that the formula language defines, for an editor to complete. */
export interface FormulaName {
  readonly name: string;
  readonly kind: "function" | "format" | "constant" | "keyword";
  /** Such as `sum(x, axis=None, keepdims=False)`, or null for what is not called. */
  readonly signature: string | null;
  readonly description: string;
}

/** How a device sums products of one format. */
export interface MatrixUnit {
  readonly operands: string;
  readonly accumulator: string;
  readonly blockLength: number;
  /** Whether results from the hardware confirm it. */
  readonly measured: boolean;
}

/** One of the usual ways to run a model on a device. */
export interface DeviceOffer {
  readonly label: string;
  readonly plan: string;
  readonly measured: boolean;
}

export interface Device {
  /** As `device=` takes it. */
  readonly name: string;
  readonly title: string;
  readonly description: string;
  readonly units: readonly MatrixUnit[];
  readonly offers: readonly DeviceOffer[];
}

export interface PlanSetting {
  readonly key:
    | "base"
    | "compute"
    | "accumulate"
    | "order"
    | "device"
    | "promote"
    | "round"
    | "seed"
    | "operands"
    | "scale"
    | "zero_point"
    | "weights"
    | "weight_scale"
    | "weight_zero_point"
    | "products"
    | "element"
    | "autocast"
    | "saturate"
    | "flush";
  /** Empty if it is not set. A switch that is on has its own name. */
  readonly value: string;
  /** The usual values. A switch has only its own name. */
  readonly offers: readonly string[];
}

/** A plan's spelling as it is being typed. It need not be valid. */
export interface PlanDraft {
  readonly text: string;
  readonly settings: readonly PlanSetting[];
}

/** Positive finite numbers of a float format, each a scalar of that format. */
export interface FormatRange {
  readonly largest: Tensor;
  readonly smallestNormal: Tensor;
  readonly smallestSubnormal: Tensor;
  /** The powers of two at which its subnormals start, its normals start, and it ends. */
  readonly exponents: {
    readonly subnormal: number;
    readonly normal: number;
    readonly end: number;
  };
  /** The bias that would put 1 in the middle of the range. */
  readonly usualBias: number;
}

export interface Progress {
  /**
   * All plans are run first. Then the nodes are measured of those whose findings need that,
   * unless all were. Then a cause is sought for each plan that needs one.
   */
  readonly stage: "run" | "nodes" | "cause";
  /** The place in `plans` of the one whose cause is being sought. */
  readonly plan: number | null;
  /** From 0 to 1, within the stage. */
  readonly done: number;
}

/** What each function of the core gives. */
export interface Answers {
  readonly recognise: Recognition;
  readonly findUnsafeLink: Diagnostic | null;
  readonly readTensors: Outcome<{
    readonly tensors: readonly {
      readonly name: string | null;
      readonly tensor: Tensor;
    }[];
  }>;
  readonly listTensors: Outcome<{
    readonly tensors: readonly {
      readonly name: string | null;
      readonly shape: readonly number[];
    }[];
  }>;
  readonly writeTensors: SourceFile;
  readonly stripModel: Outcome<StrippedModel>;
  readonly stripTensors: Outcome<StrippedTensors>;
  readonly upgradeFormula: string;
  readonly summary: ModelSummary;
  readonly nodes: readonly NodeSummary[];
  readonly parameters: readonly FormulaParameter[];
  readonly defaultPlan: Plan;
  readonly defaultPlans: readonly Plan[];
  readonly prepare: Outcome<Preview>;
  readonly check: Outcome<Check>;
  readonly checkPlan: Outcome<{
    readonly diagnostics: readonly Diagnostic[];
  }>;
  readonly calibrate: Outcome<Calibration>;
  readonly run: Outcome<Run>;
  readonly convert: Outcome<{
    readonly text: string;
    /** They warn of what the text cannot carry. */
    readonly diagnostics: readonly Diagnostic[];
  }>;
  readonly exportOnnx: Outcome<OnnxExport>;
  readonly tune: Outcome<Fix>;
  readonly tuneWeights: Outcome<WeightTuning>;
  readonly sensitivity: Outcome<Sensitivity>;
  readonly extract: Outcome<Extract>;
  readonly nodeValue: Outcome<{
    readonly tensor: Tensor;
  }>;
  readonly explain: Outcome<Explanation>;
  readonly compare: Outcome<Comparison>;
  readonly runPlans: Outcome<{
    /** Of the plans that had not run before. */
    readonly count: number;
  }>;
  readonly matchSums: Outcome<SumMatches>;
  readonly matchObserved: ObservedMatch;
  readonly runReference: Outcome<ReferenceRun>;
  readonly operators: readonly Operator[];
  readonly formats: readonly {
    readonly name: string;
    readonly format: BinaryFormat;
  }[];
  readonly formulaNames: readonly FormulaName[];
  readonly devices: readonly Device[];
  readonly presets: readonly (Plan & {
    readonly name: string;
  })[];
  readonly parsePlan: Plan;
  readonly editPlan: PlanDraft;
  readonly spellFormat: string;
  readonly typeName: string;
  readonly formatOf: BinaryFormat | null;
  readonly formatRange: FormatRange;
  readonly fromWords: Tensor;
  readonly fromDecimals: Tensor;
  readonly words: string;
  readonly decimals: string;
  readonly cast: {
    readonly tensor: Tensor;
    readonly flags: readonly Flag[];
  };
  readonly distance: Distance;
  readonly ulps: Tensor;
  readonly timesPowerOfTwo: Tensor;
  readonly onProgress: Progress;
}
