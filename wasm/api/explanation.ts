// What `Model.explain` gives.
import type { Flag, NodeName } from "./types.ts";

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
  /** The longest run of terms that a running sum did not notice, if there is one of two or more. */
  readonly stall: { readonly term: number; readonly sum: Value; readonly lostTerms: number } | null;
}
