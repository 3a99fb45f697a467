// What the page says about a plan or a format before anything has run.
import type { BinaryFormat, Engine, Tensor } from "../../wasm/api/types.ts";

export interface PlanFacts {
  /** A preset's name, or else the base. */
  readonly title: string;
  readonly description: string;
  /** That of quantised operands if they have a plain one, or of a narrow accumulator, or the stored one. */
  readonly format: BinaryFormat | null;
}

export function planFacts(engine: Engine, spelling: string): PlanFacts {
  const { plan, description, format } = engine.parsePlan(spelling);
  const preset = engine.presets().find((entry) => entry.plan === plan);
  const narrow = /(?:operands|autocast)=(\w+)/.exec(plan)?.[1];
  const summing = /accumulate=(\w+)/.exec(plan)?.[1];
  const accumulator = summing ? engine.parsePlan(summing).format : null;
  const isNarrower = accumulator && format && accumulator.fraction_bits < format.fraction_bits;
  // Most plans begin with the same words, and a header has room only for the first few.
  const [usual, ...particular] = description.split("; ");
  return {
    title: preset?.name ?? plan.replace(/,.*/, ""),
    description: [...particular, usual].join("; "),
    format:
      engine.formats().find(({ name }) => name === narrow)?.format ??
      (isNarrower ? accumulator : format),
  };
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
