// The measures that go by what an output is, as the command line and the page both say them.
import type {
  Effect,
  LayerSensitivity,
  OutputComparison,
  OutputKind,
  Sensitivity,
  TaskMeasures,
} from "../../wasm/api/types.ts";
import { errorText, shareText } from "./figures.ts";
import { limitText } from "./verdicts.ts";

export type MeasureName = Sensitivity["measure"];

/** In place of an output's name, it stands for all. */
export const ANY_OUTPUT = "*";

export const KIND_TITLES: Readonly<Record<OutputKind, string>> = {
  scores: "Scores: logits or probabilities",
  embeddings: "Embeddings",
  sound: "Sound",
  picture: "A picture",
  values: "Other numbers, such as a loss",
  classes: "Classes: integers or bools",
};

export const OUTPUT_KINDS = Object.keys(KIND_TITLES) as OutputKind[];

export const MEASURE_TITLES: Readonly<Record<MeasureName, string>> = {
  error: "error",
  kl: "KL divergence",
  agreement: "top-1 agreement",
  cosine: "cosine similarity",
  snr: "signal-to-noise ratio",
  perplexity: "perplexity",
  accuracy: "accuracy",
};

export const MEASURE_NAMES = Object.keys(MEASURE_TITLES) as MeasureName[];

export type TaskLimits = Omit<TaskMeasures, "outputKinds">;

const LIMITED_MEASURES = [
  ["maxKl", "kl"],
  ["minAgreement", "agreement"],
  ["minCosine", "cosine"],
] as const;

function givenAmong(limits: TaskLimits = {}) {
  return LIMITED_MEASURES.flatMap(([key, measure]) => {
    const limit = limits[key];
    return limit === undefined ? [] : [{ key, measure, limit }];
  });
}

export function hasTaskLimit(measures?: TaskMeasures): boolean {
  return givenAmong(measures).length > 0;
}

/** It has keys only for those that are given. */
export function taskLimitsIn(measures?: TaskMeasures): TaskLimits {
  return Object.fromEntries(givenAmong(measures).map(({ key, limit }) => [key, limit]));
}

/** Those on a measure that one of the outputs has unasked. */
export function taskLimitsSuiting(
  outputs: readonly OutputComparison[],
  limits?: TaskLimits,
): TaskLimits {
  const suiting = givenAmong(limits).filter(({ measure }) =>
    outputs.some((output) => measured(output, measure) !== null),
  );
  return Object.fromEntries(suiting.map(({ key, limit }) => [key, limit]));
}

/** Each as "limit of 0.05 on KL divergence". */
export function taskLimitTexts(limits?: TaskLimits): string[] {
  return givenAmong(limits).map(
    ({ measure, limit }) => `limit of ${limitText(limit)} on ${MEASURE_TITLES[measure]}`,
  );
}

/** Undefined where they say nothing, so that a link holds no more than it needs. */
export function unlessEmpty(measures: TaskMeasures): TaskMeasures | undefined {
  return hasTaskLimit(measures) || measures.outputKinds ? measures : undefined;
}

/** Two digits past the nines. Only the whole is "1". */
function cosineText(cosine: number): string {
  if (!Number.isFinite(cosine) || cosine === 1) {
    return cosine === 1 ? "1" : "NaN";
  }
  const places = Math.ceil(-Math.log10(1 - cosine)) + 1;
  return places > 10 ? `1 − ${errorText(1 - cosine)}` : cosine.toFixed(Math.max(places, 3));
}

function decibelText(decibels: number): string {
  return Number.isFinite(decibels) ? `${decibels.toFixed(1)} dB` : `${decibels < 0 ? "−" : ""}∞ dB`;
}

function perplexityText(perplexity: number): string {
  return perplexity < 1e5 ? perplexity.toPrecision(5) : errorText(perplexity);
}

export const MEASURE_TEXTS: Readonly<Record<MeasureName, (value: number) => string>> = {
  error: errorText,
  kl: errorText,
  agreement: shareText,
  cosine: cosineText,
  snr: decibelText,
  perplexity: perplexityText,
  accuracy: shareText,
};

/** Null where the output has no such measure. */
export function measured(output: OutputComparison, measure: MeasureName): number | null {
  const { relativeError: error, topAgreement: agreement } = output;
  return { ...output, error, agreement }[measure];
}

/** The same for people, and empty where it has none. */
export function measuredText(output: OutputComparison | undefined, measure: MeasureName): string {
  const value = output ? measured(output, measure) : null;
  return value === null ? "" : MEASURE_TEXTS[measure](value);
}

export function effectText({ measure }: Sensitivity, { value, relativeError }: Effect): string {
  if (value === null) {
    return "stops the run";
  }
  return Number.isFinite(relativeError) ? MEASURE_TEXTS[measure](value) : "NaN or ∞";
}

/** What the layers' figures stand between. */
export function describeBounds(ranking: Sensitivity): string {
  const { measure, whole, floor, referenceValue } = ranking;
  const parts = [
    `${effectText(ranking, whole)} under the whole plan`,
    `${effectText(ranking, floor)} with nothing lowered`,
    ...(referenceValue === null
      ? []
      : [`${MEASURE_TEXTS[measure](referenceValue)} in the reference`]),
  ];
  return `The ${MEASURE_TITLES[measure]}: ${parts.join(", ")}.`;
}

export const NOTHING_LOWERED = "The plan lowers no layer of this model.";

/** From 0 to 1, for a bar: the harm beside the greatest that is finite. */
export function shareOfWorst({ layers }: Sensitivity, { harm }: Effect): number {
  const worst = layers.find((layer) => Number.isFinite(layer.harm))?.harm ?? 0;
  return harm > 0 ? Math.min(1, harm / Math.max(worst, 0)) : 0;
}

/** The blocks in the order of their worst layers, and so the layers in each. */
export function inBlocks({ layers }: Sensitivity): [string, LayerSensitivity[]][] {
  const blocks = new Map<string, LayerSensitivity[]>();
  for (const layer of layers) {
    blocks.set(layer.block, [...(blocks.get(layer.block) ?? []), layer]);
  }
  return [...blocks];
}

/** Its name, less that of its block. */
export function nameInBlock({ name, block }: LayerSensitivity): string {
  const isBelow = block !== "" && name.startsWith(block) && /^[./]./.test(name.slice(block.length));
  return isBelow ? name.slice(block.length + 1) : name;
}
