// Files without what does not affect the results, for sharing.
import type { SourceFile } from "./types.ts";

export interface StripOptions {
  /** An ONNX model's files of external data. */
  readonly data?: readonly SourceFile[];
  /** Whether an artifact keeps its sample arguments and outputs. The default is true. */
  readonly keepsSamples?: boolean;
}

export interface StrippedModel {
  readonly bytes: Uint8Array;
  /** One for each file of external data. It is empty if the model reads none of that file. */
  readonly data: readonly Uint8Array[];
}

/** No two of these have the same path. */
export interface TensorFiles {
  readonly inputs: readonly (SourceFile & { readonly name?: string })[];
  /** Files that are not matched to the inputs, but may hold weights that the model lacks. */
  readonly weights: readonly SourceFile[];
  readonly observed: readonly SourceFile[];
}

/** What is left of each file. One from which the model takes nothing is not among them. */
export interface StrippedTensors extends TensorFiles {
  /** Whether any input has a tensor. */
  readonly givesInputs: boolean;
  /** Whether a tensor went unused while an input had none, which no limit lets pass. */
  readonly hadStrayTensor: boolean;
}
