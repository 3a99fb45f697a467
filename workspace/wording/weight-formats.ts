// What the command line and the page both say about a search for the formats of weights.
import type { Reading, SizePoint, WeightTuning } from "../../wasm/api/types.ts";
import { counted, grouped } from "./counts.ts";
import { shareText } from "./figures.ts";
import { MEASURE_TEXTS } from "./measures.ts";

export const USUAL_FORMATS = "int4,int8,float16";

/** In "int4,scale=group:64,zero_point,int8", a setting belongs to the format before it. */
export function splitFormats(list: string): string[] {
  const compact = list.toLowerCase().replaceAll(/\s/g, "");
  return compact.split(/,(?![^,]*=|zero_point)/).filter(Boolean);
}

const UNITS = ["B", "kB", "MB", "GB", "TB"];

/** Four digits tell the points of a search apart. */
export function bytesText(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${Number((bytes / 1000 ** power).toPrecision(4))} ${UNITS[power]}`;
}

export const SIZE_EXAMPLE = "a size such as 60MB, 1.5GiB or 250000";

/** Null for what is no size. */
export function parseSize(text: string): number | null {
  const [, number, prefix = "", binary] =
    /^(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?$/.exec(text.trim().toLowerCase()) ?? [];
  const power = prefix === "" ? 0 : "kmgt".indexOf(prefix) + 1;
  return number === undefined ? null : Math.round(Number(number) * (binary ? 1024 : 1000) ** power);
}

export function measureTitle({ measure }: WeightTuning): string {
  if (measure === "cosine" || measure === "agreement") {
    return measure === "cosine" ? "least cosine similarity" : "top-1 agreement";
  }
  return measure === "kl" ? "KL divergence" : "error";
}

/** As its limit is given, so that a similarity or an agreement falls as the amount grows. */
export function amountText({ measure }: WeightTuning, amount: number): string {
  if (!Number.isFinite(amount)) {
    return "NaN or ∞";
  }
  return measure === "cosine" || measure === "agreement"
    ? MEASURE_TEXTS[measure](1 - amount)
    : `${Number(amount.toPrecision(3))}`;
}

export function bestPoint({ points, best }: WeightTuning): SizePoint | undefined {
  return points[best ?? -1];
}

/** The format of every weight, if they all have the same. */
export function soleFormat({ formats }: WeightTuning, { choices }: SizePoint): string | undefined {
  return new Set(choices).size === 1 ? formats[choices[0] ?? -1] : undefined;
}

/** "all int8", "19 int4, 7 int8". */
export function mixtureText(tuning: WeightTuning, point: SizePoint): string {
  const sole = soleFormat(tuning, point);
  const counts = tuning.formats.flatMap((format, place) => {
    const count = point.choices.filter((choice) => choice === place).length;
    return count > 0 ? [`${grouped(count)} ${format}`] : [];
  });
  return sole ? `all ${sole}` : counts.join(", ");
}

export function bySize({ points }: WeightTuning): SizePoint[] {
  return points.toSorted((one, other) => one.weightBytes - other.weightBytes);
}

function describeSaving(tuning: WeightTuning, best: SizePoint): string[] {
  const rival = bySize(tuning).find((point) => point.withinLimit && soleFormat(tuning, point));
  if (tuning.maxBytes !== null || !rival || rival === best) {
    return [];
  }
  const saving = shareText(1 - best.weightBytes / rival.weightBytes);
  return [
    `That is ${saving} less than ${soleFormat(tuning, rival)}, the smallest one format that meets the limit.`,
  ];
}

function describeMeasure(tuning: WeightTuning, best: SizePoint): string[] {
  const { limitText, searchedSamples, heldBackSamples, points } = tuning;
  const amount = (reading: Reading) => amountText(tuning, reading.amount);
  const found = `The ${measureTitle(tuning)} is ${amount(best)}`;
  const within = limitText === null ? "" : `, within ${limitText}`;
  if (!best.heldBack) {
    return [
      `${found}${within}.`,
      heldBackSamples > 0
        ? `The ${heldBackSamples} samples held back had no part in that.`
        : "No samples were held back, which takes 8 or more, so other inputs may fare worse.",
    ];
  }
  const misses = points.filter((point) => point.heldBack && !point.withinLimit).length;
  return [
    `${found} on the ${searchedSamples} samples searched and ${amount(best.heldBack)} on the ${heldBackSamples} held back${within}.`,
    ...(misses > 0
      ? [`${counted(misses, "smaller choice")} missed it on those, so they had a say too.`]
      : []),
  ];
}

function describeHeadroom({ headroom, result }: WeightTuning): string[] {
  if (headroom) {
    const { node, format, largest, bits } = headroom;
    return [
      `The tightest narrow node, ${node}, has ${bits.toFixed(1)} bits of headroom in ${format}: its largest value is ${Number(largest.toPrecision(3))}.`,
    ];
  }
  return result === "complete" ? ["No node has less range than float32."] : [];
}

/** Sentences on the answer, or on why there is none. */
export function describeTuning(tuning: WeightTuning): string[] {
  const best = bestPoint(tuning);
  if (!best) {
    return [tuning.whyNoAnswer ?? ""];
  }
  return [
    `Weights take ${bytesText(best.weightBytes)}, and took ${bytesText(tuning.weightBytesBefore)}: ${mixtureText(tuning, best)}.`,
    ...describeSaving(tuning, best),
    ...describeMeasure(tuning, best),
    ...describeHeadroom(tuning),
    ...(tuning.result === "sufficient" ? ["The search ended early, so it may do better."] : []),
  ];
}

export function describeProgress(tuning: WeightTuning): string {
  const best = bestPoint(tuning);
  const run = `Run ${grouped(tuning.trials + 1)} of about ${grouped(tuning.expectedTrials)}.`;
  return best ? `${run} The best so far takes ${bytesText(best.weightBytes)}.` : run;
}
