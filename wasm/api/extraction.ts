// What `Model.extract` takes and gives.
import type { Cause, MeasureOptions } from "./comparison.ts";
import type { InputReport, NodeName, OutputChoice, RunOptions } from "./types.ts";

export interface ExtractOptions extends RunOptions, MeasureOptions, OutputChoice {
  /** The nodes to cut out. Without any, they are those at fault. */
  readonly nodes?: readonly NodeName[];
  /** Leaves tensors whole, where they would be cut down to the element or the row at fault. */
  readonly whole?: boolean;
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
