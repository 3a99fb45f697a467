import type {
  Cause,
  Comparison,
  NodeSummary,
  ObservedComparison,
  OutputComparison,
  PlanComparison,
} from "../../wasm/api/types.ts";
import { grouped } from "../../workspace/wording/counts.ts";
import { digitsText, errorText, ulpsText } from "../../workspace/wording/figures.ts";
import { MEASURE_TEXTS, measuredText } from "../../workspace/wording/measures.ts";
import { findNode, nodeText, whereabouts } from "../../workspace/wording/model.ts";
import { describeMatch } from "../../workspace/wording/observed.ts";
import { excessOf } from "../../workspace/wording/verdicts.ts";
import type { Subject } from "../call/subject.ts";
import { describePlan } from "./plans.ts";
import { describeInputLines } from "./run.ts";
import { table, withoutEmptyColumns } from "./table.ts";

const OUTPUTS_SHOWN = 4;

export interface ComparisonFlags {
  readonly seed: number;
  /** How many nodes to list for each plan. */
  readonly nodes?: number;
}

function optional<Value>(value: Value | null, show: (value: Value) => string): string {
  return value === null ? "" : show(value);
}

function cells(output: OutputComparison | undefined): string[] {
  return [
    measuredText(output, "error"),
    optional(output?.largestError ?? null, errorText),
    optional(output?.largestUlps ?? null, ulpsText),
    optional(output?.correctDigits ?? null, digitsText),
    measuredText(output, "snr"),
    measuredText(output, "cosine"),
    optional(output?.leastCosine ?? null, MEASURE_TEXTS.cosine),
    measuredText(output, "kl"),
    measuredText(output, "agreement"),
    measuredText(output, "accuracy"),
    measuredText(output, "perplexity"),
  ];
}

function standing(column: PlanComparison | ObservedComparison, index: number): string[] {
  const output = column.outputs[index];
  return [...cells(output), (output ?? column).verdictText];
}

/** Plans go by number in the table, since a full spelling can be wider than a terminal. */
function describeOutput(name: string, comparison: Comparison, index: number): string[] {
  const { reference, plans, observed } = comparison;
  const own = reference.outputs[index];
  const { kind = "values" } = own ?? {};
  const againstReference = [
    ...["error", "largest", "ulps", "digits", "SNR", "cosine", "least", "KL"],
    kind === "classes" ? "agree" : "top class",
  ];
  const againstLabels = [measuredText(own, "accuracy"), measuredText(own, "perplexity")];
  const title = kind === "values" || kind === "classes" ? name : `${name} (${kind})`;
  const rows = [
    [title, ...againstReference, "accuracy", "perplexity", "verdict"],
    ...(againstLabels.some(Boolean)
      ? [["reference", ...againstReference.map(() => ""), ...againstLabels, ""]]
      : []),
    ...plans.map((plan, place) => [`plan ${place + 1}`, ...standing(plan, index)]),
    ...(observed ? [["observed", ...standing(observed, index)]] : []),
  ];
  return ["", ...table(withoutEmptyColumns(rows))];
}

/** Of many outputs, those in which some plan does worst. */
function describeOutputs({ model }: Subject, comparison: Comparison): string[] {
  const worst = (index: number) =>
    Math.max(
      ...comparison.plans.map(({ outputs }) =>
        outputs[index] ? excessOf(outputs[index].damage) : 0,
      ),
    );
  const all = [...model.outputNames.keys()];
  const shown = all.toSorted((a, b) => Number(worst(b) > worst(a)) - Number(worst(b) < worst(a)));
  const rest = all.length - OUTPUTS_SHOWN;
  return [
    ...shown
      .slice(0, OUTPUTS_SHOWN)
      .toSorted((a, b) => a - b)
      .flatMap((index) => describeOutput(model.outputNames[index] ?? "", comparison, index)),
    ...(rest > 0
      ? ["", `... and ${grouped(rest)} outputs that are no worse, which --json has`]
      : []),
  ];
}

function describeNodes(
  plan: PlanComparison,
  count: number,
  nodes: readonly NodeSummary[],
): string[] {
  const rows = plan.nodes
    .toSorted((a, b) => Number(b.errorMade > a.errorMade) - Number(b.errorMade < a.errorMade))
    .slice(0, count)
    .map(({ name, errorMade, error, range, flags }) => [
      String(name),
      errorText(errorMade),
      errorText(error),
      optional(range?.headroom ?? null, (bits) => `${bits.toFixed(1)} bits`),
      flags.join(", "),
      optional(findNode(nodes, name) ?? null, whereabouts),
    ]);
  return count > 0 ? table([["node", "made", "has", "headroom", "flags", "what"], ...rows]) : [];
}

function describeCause(cause: Cause, nodes: readonly NodeSummary[]): string[] {
  const { message, place, story, runnersUp } = cause;
  const others = runnersUp.map(
    ({ name, effect }) => `  ${errorText(effect)}  ${nodeText(nodes, name)}`,
  );
  return [
    `Cause: ${message}`,
    ...(place?.code ? [`  ${place.source}: ${place.code}`] : []),
    ...(story ? [`Why: ${story.message}`, `Remedy: ${story.remedy}`] : []),
    ...(cause.promoted ? [`Fix: ${cause.promoted.plan}`] : []),
    ...(others.length > 0 ? ["Next, with the error of each alone:", ...others] : []),
  ];
}

function describeFindings(
  plan: PlanComparison,
  place: number,
  { engine, model }: Subject,
  nodeCount: number,
): string[] {
  const { nodes } = model;
  const lines = [
    ...(plan.hiddenDamage ? [plan.hiddenDamage] : []),
    ...(plan.cause ? describeCause(plan.cause, nodes) : []),
    ...plan.warningsBesideCause.map(
      ({ severity, message }) => `${severity === "note" ? "Note" : "Warning"}: ${message}`,
    ),
    ...describeNodes(plan, nodeCount, nodes),
  ];
  return lines.length > 0
    ? [
        "",
        `Plan ${place + 1}: ${describePlan(engine, plan.plan)}`,
        ...lines.map((line) => `  ${line}`),
      ]
    : [];
}

function describeObserved({ engine }: Subject, { observed, plans }: Comparison): string[] {
  if (!observed) {
    return [];
  }
  const hidden = observed.hiddenDamage;
  const names = plans.map(({ plan }, place) => `plan ${place + 1}, ${describePlan(engine, plan)}`);
  return ["", `Observed: ${describeMatch(observed, names)}`, ...(hidden ? [hidden] : [])];
}

export function describeComparison(
  subject: Subject,
  comparison: Comparison,
  referenceName: string,
  flags: ComparisonFlags,
  nextTokens: readonly string[],
): string[] {
  const { plans } = comparison;
  return [
    ...describeInputLines(subject, comparison, flags.seed),
    `Reference: ${referenceName}`,
    ...plans.flatMap(({ plan, description }, place) => [
      `Plan ${place + 1}: ${describePlan(subject.engine, plan)}`,
      `        ${description}`,
    ]),
    ...describeOutputs(subject, comparison),
    ...nextTokens,
    ...describeObserved(subject, comparison),
    ...plans.flatMap((plan, place) => describeFindings(plan, place, subject, flags.nodes ?? 0)),
  ];
}
