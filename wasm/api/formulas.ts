// What is particular to formulas, the models that are written in NumPy's spelling.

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

/** A name that the formula language defines, for an editor to complete. */
export interface FormulaName {
  readonly name: string;
  readonly kind: "function" | "format" | "constant" | "keyword";
  /** Such as "sum(x, axis=None, keepdims=False)", or null for what is not called. */
  readonly signature: string | null;
  readonly description: string;
}
