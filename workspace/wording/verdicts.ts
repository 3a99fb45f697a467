// How a plan stands to its limit, as the command line, the page and reports all say it.
import type {
  Cause,
  Damage,
  Decisions,
  OutputComparison,
  Standing,
  Verdict,
} from "../../wasm/api/types.ts";
import { grouped } from "./counts.ts";

export function limitText(limit: number): string {
  return limit > 0 && limit < 0.001 ? limit.toExponential() : String(limit);
}

export function isWithinLimit({ error, limit }: Damage): boolean {
  return error <= limit && Number.isFinite(error);
}

/** The error in multiples of its limit. */
export function excessOf({ error, limit }: Damage): number {
  return error === 0 || error === Infinity ? error : error / limit;
}

/** Whether there is a cause to look for. */
export function isAtFault({ verdict, damage }: Standing): boolean {
  return verdict !== "usual" && !isWithinLimit(damage);
}

/** The verdict on one output, which is no worse than that on all. */
export function verdictOnOutput({ verdict }: Standing, output?: OutputComparison): Verdict {
  if (!output) {
    return verdict === "diverged" ? verdict : "refused";
  }
  if (!output.finite) {
    return "not-finite";
  }
  if (isWithinLimit(output.damage)) {
    return verdict === "unmeasured" || verdict === "unquantised" ? verdict : "within";
  }
  return verdict === "usual" ? verdict : "over";
}

/** A limit that is held as its distance from 1, as it was typed. */
function complement(limit: number): number {
  return Number((1 - limit).toFixed(14));
}

/** How it stands to the limit that the damage is of: met, and missed. */
function standingTexts(limit: number, damage: Damage): [string, string] {
  if (damage.kind === "kl") {
    return [`within KL ${limitText(damage.limit)}`, `over KL ${limitText(damage.limit)}`];
  }
  if (damage.kind === "agreement" || damage.kind === "cosine") {
    const bound = `${damage.kind} ${complement(damage.limit)}`;
    return [`meets ${bound}`, `under ${bound}`];
  }
  // Beside limits on other measures, an output that they leave out has one of its own.
  const held = Number.isFinite(limit) ? limit : Number(damage.limit.toPrecision(12));
  return Number.isFinite(held)
    ? [`within ${limitText(held)}`, `over ${limitText(held)}`]
    : ["finite, with no limit", "over any limit"];
}

export function verdictText(
  verdict: Verdict,
  { limit, damage }: Pick<Standing, "limit" | "damage">,
): string {
  const [within, over] = standingTexts(limit, damage);
  const texts = {
    within,
    usual: `${over}, as is usual for the format`,
    over,
    "not-finite": "not finite",
    refused: "refused",
    unmeasured: "not run on your data",
    unquantised: "not quantised",
    diverged: "changes a shape or branch",
  };
  return texts[verdict];
}

/** "86 of 200 decisions change, 12 of them near ties" */
export function decisionsText({ count, changed, nearTies }: Decisions): string {
  const change =
    count === 1
      ? "the one decision changes"
      : `${grouped(changed)} of ${grouped(count)} decisions ${changed === 1 ? "changes" : "change"}`;
  if (nearTies === 0) {
    return change;
  }
  if (nearTies === changed) {
    return `${change}, ${changed === 1 ? "a near tie" : "all near ties"}`;
  }
  return `${change}, ${grouped(nearTies)} of them ${nearTies === 1 ? "a near tie" : "near ties"}`;
}

interface Judged extends Standing {
  readonly outputs: readonly OutputComparison[];
  readonly cause?: Cause | null;
}

/**
 * A sentence on what the error of the whole does not show: damage to a part, and changed decisions.
 * It is null if there is nothing to add.
 */
export function hiddenDamage(
  { damage, outputs, cause }: Judged,
  outputNames: readonly string[],
): string | null {
  const output = outputs.find((each) => each.damage.output === damage.output);
  if (!output?.finite || isWithinLimit(damage)) {
    return null;
  }
  const { decisions } = output;
  const isOfAllDecisions =
    ["decisions", "agreement"].includes(damage.kind) && damage.index === null;
  // A cause may say the same, but not of which output.
  const isTold = outputNames.length === 1 && cause?.message.includes(damage.message);
  const clauses = [
    damage.kind !== "output" && !isOfAllDecisions && !isTold && damage.message,
    decisions !== null && decisions.changed > 0 && decisionsText(decisions),
  ].filter(Boolean);
  return clauses.length > 0
    ? `In \`${outputNames[damage.output]}\`, ${clauses.join(", and ")}.`
    : null;
}
