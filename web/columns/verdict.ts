import type { OutputComparison } from "../../wasm/api/comparison.ts";
import { digitsText, errorText, shareText } from "../../wasm/wording/figures.ts";
import type { ColumnView } from "../app/columnViews.ts";

export interface Verdict {
  readonly headline: string;
  /** How it stands to the limit. */
  readonly standing: string;
  readonly detail: string;
  readonly isBad: boolean;
}

const FAILURES: Partial<Record<string, string>> = { crash: "Failed", "out-of-memory": "Too large" };

export function limitText(limit: number): string {
  return limit > 0 && limit < 0.001 ? limit.toExponential() : String(limit);
}

function headlineOf({ finite, relativeError, correctDigits }: OutputComparison): string {
  if (!finite) {
    return "NaN or ∞";
  }
  return relativeError === 0 ? "Same values" : `${digitsText(correctDigits)} digits`;
}

function shareOf({ accuracy, topAgreement }: OutputComparison): string | null {
  if (accuracy !== null) {
    return `accuracy ${shareText(accuracy)}`;
  }
  return topAgreement === null ? null : `top-1 ${shareText(topAgreement)}`;
}

/** The figures are the chosen output's, but the limit holds for every output. */
export function verdictOf(view: ColumnView, index: number, isWorking: boolean): Verdict {
  const { kind, outputs, comparison, failure } = view;
  const output = outputs?.[index];
  if (failure.length > 0 || outputs?.length === 0) {
    const headline = FAILURES[failure[0]?.code ?? ""] ?? "Refused";
    return { headline, standing: "✕ the reason is below", detail: "", isBad: true };
  }
  if (!output) {
    return { headline: isWorking ? "Running…" : "Not run", standing: "", detail: "", isBad: false };
  }
  if (kind === "reference") {
    const detail = output.accuracy === null ? "" : `accuracy ${shareText(output.accuracy)}`;
    const headline = output.finite ? "Reference" : "NaN or ∞";
    return { headline, standing: "errors are against this", detail, isBad: !output.finite };
  }
  const isApart = view.hasOwnReference || (index === 0 && view.firstOutput > 0);
  const figures = [
    `error ${errorText(output.relativeError)}`,
    shareOf(output),
    isApart && "own reference",
  ];
  const verdict = { headline: headlineOf(output), detail: figures.filter(Boolean).join(" · ") };
  if (!comparison) {
    return { ...verdict, standing: "", isBad: !output.finite };
  }
  const limit = limitText(comparison.limit);
  if (comparison.withinLimit) {
    return { ...verdict, standing: `✓ within ${limit}`, isBad: false };
  }
  const elsewhere = output.relativeError <= comparison.limit ? " elsewhere" : "";
  return { ...verdict, standing: `✕ over ${limit}${elsewhere}`, isBad: true };
}
