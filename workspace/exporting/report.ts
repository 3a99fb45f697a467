// A Markdown report for a bug tracker, whose reader has neither the model nor the page.

import type {
  Diagnostic,
  InputSummary,
  NodeSummary,
  ObservedComparison,
  OutputComparison,
  PlanComparison,
  PlanParts,
  PlanRule,
} from "../../wasm/api/types.ts";
import { counted, grouped } from "../wording/counts.ts";
import { MEASURE_NAMES, MEASURE_TITLES, measuredText } from "../wording/measures.ts";
import { describeMatch } from "../wording/observed.ts";
import { planText } from "../wording/plans.ts";
import { shapeText } from "../wording/shapes.ts";
import { excessOf, isAtFault } from "../wording/verdicts.ts";
import { type ComparedPlan, parametersText } from "./kinds.ts";
import { code, sentence, table } from "./markdown.ts";

const WARNINGS_SHOWN = 3;
const OUTPUTS_SHOWN = 4;
const INPUTS_SHOWN = 8;

/** A column that has neither a comparison nor a failure has not run. */
interface Column<Comparison> {
  readonly comparison: Comparison | null;
  readonly failure?: Diagnostic | undefined;
}

export interface ReportedPlan extends Column<PlanComparison>, Omit<ComparedPlan, "comparison"> {
  readonly parts: PlanParts;
  /** Without it, the plan goes by its spelling. */
  readonly title?: string;
}

export interface ReportSubject {
  /** Of the model's file. */
  readonly name: string;
  readonly nodes: readonly NodeSummary[];
  readonly outputNames: readonly string[];
  readonly inputs: readonly InputSummary[];
  /** It reads on from the word "inputs". */
  readonly inputSource: string;
  readonly reference: string;
  readonly referenceOutputs: readonly OutputComparison[];
  /** What is in doubt about the inputs or the reference. */
  readonly remarks: readonly Diagnostic[];
  readonly plans: readonly ReportedPlan[];
  readonly observed: Column<ObservedComparison> | null;
  /** Whether work was still under way, or had been cancelled. */
  readonly isUnfinished?: boolean;
}

type Named<Of> = Of & { readonly name: string };
type Row = Named<Column<PlanComparison | ObservedComparison>>;

function named(plans: readonly ReportedPlan[]): Named<ReportedPlan>[] {
  const titles = plans.map(({ title, parts }) => title ?? planText(parts));
  return plans.map((plan, place) => {
    const title = titles[place] ?? "";
    const twins = titles.slice(0, place).filter((other) => other === title).length;
    return { ...plan, name: twins > 0 ? `${title} (${twins + 1})` : title };
  });
}

const bullets = (items: readonly (string | false | null | undefined)[]) =>
  items.flatMap((item) => (item ? `- ${item}` : [])).join("\n");

function preamble(subject: ReportSubject): string {
  const { nodes, inputs, inputSource, reference, remarks } = subject;
  const listed = inputs
    .slice(0, INPUTS_SHOWN)
    .map(({ name, typeName, shape }) => code(`${name}: ${typeName} ${shapeText(shape)}`));
  const more = inputs.length > INPUTS_SHOWN ? ` and ${inputs.length - INPUTS_SHOWN} more` : "";
  const warnings = remarks.filter(({ severity }) => severity !== "note");
  return bullets([
    `**Model:** ${counted(nodes.length, "node")}, ${counted(subject.outputNames.length, "output")}`,
    inputs.length > 0 && `**Inputs:** ${listed.join(", ")}${more}; ${code(inputSource)}`,
    `**Reference:** ${code(reference)}. An error is the distance from it over its size, in the L2 norm`,
    ...warnings.slice(0, WARNINGS_SHOWN).map(({ message }) => `**Warning:** ${code(message)}`),
  ]);
}

function verdictAt({ comparison, failure }: Row, index: number): string {
  if (!comparison) {
    return failure ? "refused" : "not run yet";
  }
  return (comparison.outputs[index] ?? comparison).verdictText;
}

function outputTable(subject: ReportSubject, rows: readonly Row[], index: number): string[] {
  const own = subject.referenceOutputs[index];
  const ofReference = MEASURE_NAMES.map((measure) =>
    measure === "accuracy" || measure === "perplexity" ? measuredText(own, measure) : "",
  );
  const shape = own ? ` ${shapeText(own.tensor.shape)}` : "";
  return [
    `### Output ${code(subject.outputNames[index] ?? "")}${shape}`,
    table([
      ["plan", "verdict", ...MEASURE_NAMES.map((measure) => MEASURE_TITLES[measure])],
      ...(ofReference.some(Boolean) ? [["reference", "", ...ofReference]] : []),
      ...rows.map((row) => [
        code(row.name),
        verdictAt(row, index),
        ...MEASURE_NAMES.map((measure) => measuredText(row.comparison?.outputs[index], measure)),
      ]),
    ]),
  ];
}

/** Of many outputs: the first, and each column's worst. */
function outputTables(subject: ReportSubject, rows: readonly Row[]): string[] {
  const all = [...subject.outputNames.keys()];
  const worst = rows.flatMap(({ comparison }) => {
    const excesses = comparison?.outputs.map(({ damage }) => excessOf(damage)) ?? [];
    return excesses.length > 0 ? excesses.indexOf(Math.max(...excesses)) : [];
  });
  const shown = all.filter(
    (index) => all.length <= OUTPUTS_SHOWN || index === 0 || worst.includes(index),
  );
  const rest = all.length - shown.length;
  return [
    ...shown.flatMap((index) => outputTable(subject, rows, index)),
    rest > 0 ? `No plan does worse in the other ${counted(rest, "output")}.` : "",
  ];
}

function ruleText({ plan, ...selectors }: PlanRule): string {
  const targets = Object.entries(selectors).flatMap(([kind, name]) =>
    name === undefined ? [] : `${kind === "name" ? "node" : kind} ${code(name)}`,
  );
  return `**Own precision:** ${code(plan)} for the ${targets.join(", ")}`;
}

function settingsOf(plan: ReportedPlan, { nodes }: ReportSubject) {
  const { parts, comparison, output } = plan;
  const parameters = parametersText(plan);
  const meaning = comparison ? `: ${sentence(comparison.description, nodes)}` : "";
  return [
    `**Plan:** ${code(parts.plan)}${meaning}`,
    parts.keep.length > 0 && `**Kept in float32:** ${parts.keep.map(code).join(", ")}`,
    ...parts.nodes.map(ruleText),
    parts.ranges && `**Calibrated:** fixed scales for ${counted(parts.ranges.length, "tensor")}`,
    parameters && `**Parameters:** ${code(parameters)}`,
    output && `**In place of the first output:** ${code(output)}`,
  ];
}

function findingsOf(comparison: PlanComparison, subject: ReportSubject) {
  const { nodes, outputNames, isUnfinished } = subject;
  const { cause, hiddenDamage: hidden } = comparison;
  const { story, place } = cause ?? {};
  const warnings = comparison.warningsBesideCause.filter(({ severity }) => severity !== "note");
  const untold = warnings.length - WARNINGS_SHOWN;
  const lack = isUnfinished ? "the search had not finished when this was written" : "none is known";
  return [
    hidden && sentence(hidden, nodes, outputNames),
    cause && `**Cause (${cause.kind}):** ${sentence(cause.message, nodes)}`,
    !cause && isAtFault(comparison) && `**Cause:** ${lack}`,
    place?.code && `**Source:** ${code(`${place.source}: ${place.code}`)}`,
    story && `**Why:** ${sentence(story.message, nodes)}`,
    story && `**Remedy:** ${sentence(story.remedy, nodes)}`,
    ...warnings.slice(0, WARNINGS_SHOWN).map(({ message }) => sentence(message, nodes)),
    untold > 0 && `Further warnings: ${grouped(untold)}`,
  ];
}

/** Its names are in quotes or bare, so all of it stands in one span. */
function failureText({ failure }: Column<unknown>) {
  return failure && `**Refused (${failure.code}):** ${code(failure.message)}`;
}

function planSection(plan: Named<ReportedPlan>, subject: ReportSubject): string[] {
  const findings = plan.comparison ? findingsOf(plan.comparison, subject) : [];
  return [
    `### Plan ${code(plan.name)}`,
    bullets([...settingsOf(plan, subject), failureText(plan), ...findings]),
  ];
}

function observedSection(
  observed: Column<ObservedComparison>,
  plans: readonly Named<ReportedPlan>[],
  { nodes, outputNames }: ReportSubject,
): string[] {
  const { comparison } = observed;
  const names = plans.map(({ name }) => code(name));
  const hidden = comparison?.hiddenDamage;
  return [
    "### Observed on a device",
    bullets([
      comparison ? describeMatch(comparison, names) : (failureText(observed) ?? "Not compared yet"),
      hidden && sentence(hidden, nodes, outputNames),
    ]),
  ];
}

export function markdownReport(subject: ReportSubject): string {
  const { observed } = subject;
  const plans = named(subject.plans);
  const paragraphs = [
    `## Precision of ${code(subject.name)}`,
    preamble(subject),
    ...outputTables(subject, [...plans, ...(observed ? [{ ...observed, name: "observed" }] : [])]),
    ...plans.flatMap((plan) => planSection(plan, subject)),
    ...(observed ? observedSection(observed, plans, subject) : []),
    "Plans were simulated by ulpscope. A runtime may split or reorder a sum, so expect errors of this size, and not these bits.",
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
