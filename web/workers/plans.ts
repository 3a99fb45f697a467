// What the page says about a plan or a format before anything has run.
import type {
  BinaryFormat,
  Engine,
  FormatFields,
  PlanChanges,
  PlanDraft,
  Tensor,
} from "../../wasm/api/types.ts";

export interface PlanFacts {
  /** A preset's name, or else the base. */
  readonly title: string;
  readonly description: string;
  readonly format: BinaryFormat | null;
  readonly canBeCalibrated: boolean;
}

export function planFacts(engine: Engine, spelling: string): PlanFacts {
  const { title, assumptions, tellingFormat, canBeCalibrated } = engine.parsePlan(spelling);
  // Most plans begin with the same words, and a header has room only for the first few.
  const [usual, ...particular] = assumptions;
  return {
    title,
    description: [...particular, usual].join("; "),
    format: tellingFormat,
    canBeCalibrated,
  };
}

/** What has been typed into the plan editor: a text, and what its forms have changed since. */
export interface Typed {
  readonly text: string;
  readonly changes?: PlanChanges;
  /** It takes the place of the base. */
  readonly design?: FormatFields;
}

export function draftOf(engine: Engine, { text, changes, design }: Typed): PlanDraft {
  return engine.editPlan(text, { ...changes, ...(design && { base: engine.spellFormat(design) }) });
}

export interface FormatFacts {
  readonly largest: string;
  readonly smallestNormal: string;
  readonly smallest: string;
}

const LONGEST_EXACT = 10;

/** Four digits. The exponent is kept apart, since it may lie beyond those of float64. */
function rounded(exact: string): string {
  const [digits, exponent = "0"] = exact.split("e");
  const [leading, shift] = Number(digits).toExponential(3).split("e");
  const power = Number(exponent) + Number(shift);
  return `${leading}e${power < 0 ? "" : "+"}${power}`;
}

export function formatFacts(engine: Engine, format: BinaryFormat): FormatFacts {
  // The shortest decimal would call float16's largest number 65500.
  const text = (element: Tensor) => {
    const [exact = ""] = engine.decimals(element, { exact: true });
    return exact.length <= LONGEST_EXACT ? exact : rounded(exact);
  };
  const { largest, smallestNormal, smallestSubnormal } = engine.formatRange(format);
  return {
    largest: text(largest),
    smallestNormal: text(smallestNormal),
    smallest: text(smallestSubnormal),
  };
}
