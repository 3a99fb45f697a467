import type { OutputComparison, Standing } from "../../wasm/api/types.ts";
import { digitsText, errorText, shareText } from "../../workspace/wording/figures.ts";
import { MEASURE_TEXTS, type MeasureName, measuredText } from "../../workspace/wording/measures.ts";
import { isWithinLimit } from "../../workspace/wording/verdicts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Bench } from "../bench/useBench.ts";

export interface Verdict {
  readonly headline: string;
  /** How it stands to the limit. */
  readonly standing: string;
  readonly detail: string;
  readonly isBad: boolean;
}

const FAILURES: Partial<Record<string, string>> = { crash: "Failed", "out-of-memory": "Too large" };

/** In the order shown. */
const SHORT_TITLES: readonly (readonly [MeasureName, string])[] = [
  ["snr", "SNR"],
  ["cosine", "mean cosine"],
  ["kl", "KL"],
  ["agreement", "top-1"],
  ["accuracy", "accuracy"],
  ["perplexity", "perplexity"],
];

const SIGNS: Partial<Record<Standing["verdict"], string>> = {
  within: "✓",
  usual: "≈",
  unmeasured: "?",
  unquantised: "?",
};

function headlineOf(output: OutputComparison): string {
  const { finite, relativeError, correctDigits, damage, largestUlps, topAgreement } = output;
  if (!finite) {
    return "NaN or ∞";
  }
  if (relativeError === 0) {
    return "Same values";
  }
  if (damage.kind === "kl") {
    return `KL ${errorText(damage.error)}`;
  }
  if (damage.kind === "cosine") {
    return `cos ${MEASURE_TEXTS.cosine(1 - damage.error)}`;
  }
  // Digits say nothing of class numbers, nor of damage that the whole hides.
  const isOfDecisions = damage.kind === "decisions" || damage.kind === "scores";
  if (
    topAgreement !== null &&
    (largestUlps === null ||
      damage.kind === "agreement" ||
      (isOfDecisions && !isWithinLimit(damage)))
  ) {
    return `${shareText(topAgreement)} agree`;
  }
  if (damage.kind !== "output" && !isWithinLimit(damage)) {
    return damage.kind === "sample" ? "A sample is off" : "A channel is off";
  }
  return `${digitsText(correctDigits)} digits`;
}

function figuresOf(output: OutputComparison, titles = SHORT_TITLES): string[] {
  return titles.flatMap(([measure, title]) => {
    const figure = measuredText(output, measure);
    return figure ? `${title} ${figure}` : [];
  });
}

/** The figures are the chosen output's, but the limit holds for every output. */
export function verdictOf(view: ColumnView, index: number, isWorking: boolean): Verdict {
  const { kind, outputs, failure } = view;
  const output = outputs?.[index];
  if (view.comparison?.verdict === "diverged") {
    return {
      headline: "Diverges",
      standing: `✕ ${view.comparison.verdictText}`,
      detail: "",
      isBad: true,
    };
  }
  if (failure.length > 0 || outputs?.length === 0) {
    const headline = FAILURES[failure[0]?.code ?? ""] ?? "Refused";
    return { headline, standing: "✕ the reason is below", detail: "", isBad: true };
  }
  if (!output) {
    return { headline: isWorking ? "Running…" : "Not run", standing: "", detail: "", isBad: false };
  }
  if (kind === "reference") {
    const detail = figuresOf(output, SHORT_TITLES.slice(-2)).join(" · ");
    const headline = output.finite ? "Reference" : "NaN or ∞";
    return { headline, standing: "errors are against this", detail, isBad: !output.finite };
  }
  const isApart = view.hasOwnReference || (index === 0 && view.firstOutput > 0);
  const figures = [
    `error ${errorText(output.relativeError)}`,
    ...figuresOf(output),
    isApart && "own reference",
  ];
  const verdict = { headline: headlineOf(output), detail: figures.filter(Boolean).join(" · ") };
  if (!view.standing) {
    return { ...verdict, standing: "", isBad: !output.finite };
  }
  const { verdict: word, verdictText, againstLimit, damage } = view.standing;
  const sign = SIGNS[word];
  const elsewhere = !sign && output.finite && isWithinLimit(output.damage) ? " elsewhere" : "";
  // The error of the whole, which stands under this, may well be below the limit.
  const isOfPart = ["sample", "channel", "scores", "decisions"].includes(damage.kind);
  const over = isOfPart ? "over the limit" : againstLimit;
  // Outputs may have different limits, and a tick stands beside the figure of the one on show.
  const within = output.againstLimit;
  const texts: Partial<Record<typeof word, string>> = { within, over, usual: `usual, but ${over}` };
  const text = texts[word] ?? verdictText;
  return { ...verdict, standing: `${sign ?? "✕"} ${text}${elsewhere}`, isBad: !sign };
}

export function verdictIn(bench: Bench, view: ColumnView): Verdict {
  const stage = bench.evaluation?.activity.stage;
  const isWorking =
    !bench.isCancelled && stage !== "asking" && (stage !== "finished" || bench.isStale);
  return verdictOf(view, bench.shown.output, isWorking);
}

/** Undefined unless a node is selected, and was measured in this column. */
export function errorHere({ selectedNode }: Bench, view: ColumnView): string | undefined {
  const here = selectedNode && view.statistics.get(selectedNode.name);
  return here && errorText(here.error);
}
