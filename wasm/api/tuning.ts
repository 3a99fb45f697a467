// What `Model.tune` takes and gives.
import type { Damage, MeasureOptions } from "./comparison.ts";
import type { InputReport, OutputChoice, RunOptions } from "./types.ts";

export interface TuneProgress {
  /** How many sets have been tried. */
  readonly trials: number;
  /** The smallest set that has met the limit so far. */
  readonly keep: readonly string[] | null;
  /** What the search would answer if it ended now, but for the whole run that confirms it. */
  readonly soFar: Fix;
}

export interface TuneOptions extends RunOptions, MeasureOptions, OutputChoice {
  /** The most sets to try. The default is 1,000. */
  readonly budget?: number;
  /** It may give `false`, to end the search with the best answer so far. It must not use the engine. */
  readonly onProgress?: (progress: TuneProgress) => unknown;
}

export interface Fix extends InputReport {
  /**
   * The limit holds for "minimal", where no one name can be dropped, and for "sufficient", where the
   * search ended early. It does not for "unfinished", nor for "impossible", where keeping
   * everything does not do it.
   */
  readonly result: "minimal" | "sufficient" | "unfinished" | "impossible";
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
  /** Of the constants and weights in the file, each in the format that it is stored in. */
  readonly weightBytes: number;
  readonly weightBytesBefore: number;
  /** Of products and convolutions, in one sample. */
  readonly multiplyAdds: number;
  readonly keptMultiplyAdds: number;
  readonly trials: number;
}
