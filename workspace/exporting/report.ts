// A Markdown report for a bug tracker. What a user has named stands only in code spans, and never
// in a table, because only there is it safe from markup, links and mentions alike.
import type { NodeSummary } from "../../wasm/api/types.ts";
import { grouped } from "../wording/counts.ts";
import { errorText } from "../wording/figures.ts";
import { harmless } from "../wording/harmless.ts";
import { withLabels } from "../wording/model.ts";
import { hiddenDamage, verdictText } from "../wording/verdicts.ts";
import { warningsBesideCause } from "../wording/warnings.ts";
import { type ComparedPlan, parametersText } from "./kinds.ts";

const WARNINGS_SHOWN = 3;

export interface ReportSubject {
  /** Of the model's file. */
  readonly name: string;
  readonly nodes: readonly NodeSummary[];
  readonly outputNames: readonly string[];
  /** It reads on from the word "inputs". Null for a model that takes none. */
  readonly inputs: string | null;
  readonly reference: string;
}

function code(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longestRun + 1);
  const padding = longestRun > 0 || text === "" ? " " : "";
  return [fence, padding, harmless(text), padding, fence].join("");
}

/** The core puts names in backticks. If a name has one of its own, they no longer pair up. */
function sentence(
  message: string,
  nodes: readonly NodeSummary[],
  otherNames: readonly string[] = [],
): string {
  const labelled = withLabels(message, nodes);
  const names = [...nodes.map(({ name, label }) => `${name}${label}`), ...otherNames];
  if (names.some((name) => name.includes("`"))) {
    return code(labelled);
  }
  const plain = (text: string) => harmless(text).replace(/[\\*_[\]<>&~$]/g, "\\$&");
  return labelled
    .split("`")
    .map((piece, place) => (place % 2 ? code(piece) : plain(piece)))
    .join("");
}

function tableRow({ comparison }: ComparedPlan, place: number): string {
  const { relativeError, verdict } = comparison;
  return `| ${place + 1} | ${errorText(relativeError)} | ${verdictText(verdict, comparison)} |`;
}

function section(
  compared: ComparedPlan,
  place: number,
  { nodes, outputNames }: ReportSubject,
): string[] {
  const hidden = hiddenDamage(compared.comparison, outputNames);
  const { plan, cause } = compared.comparison;
  const story = cause?.story;
  const parameters = parametersText(compared);
  const warnings = warningsBesideCause(compared.comparison);
  const notable = warnings.filter(({ severity }) => severity !== "note");
  const untold = notable.length - WARNINGS_SHOWN;
  const findings = [
    ...(hidden ? [`- ${sentence(hidden, nodes, outputNames)}`] : []),
    ...(cause ? [`- **Cause (${cause.kind}):** ${sentence(cause.message, nodes)}`] : []),
    ...(story ? [`- **Why:** ${sentence(story.message, nodes)}`] : []),
    ...(story ? [`- **Remedy:** ${sentence(story.remedy, nodes)}`] : []),
    ...notable.slice(0, WARNINGS_SHOWN).map(({ message }) => `- ${sentence(message, nodes)}`),
    ...(untold > 0 ? [`- Further warnings: ${grouped(untold)}`] : []),
  ];
  const heading = [
    `**Plan ${place + 1}:** ${code(plan)}`,
    parameters && `with ${code(parameters)}`,
    compared.output && `for the output ${code(compared.output)}`,
  ];
  return [
    heading.filter(Boolean).join(", "),
    ...(findings.length > 0 ? [findings.join("\n")] : []),
  ];
}

export function markdownReport(subject: ReportSubject, plans: readonly ComparedPlan[]): string {
  const { name, inputs, reference } = subject;
  const paragraphs = [
    `## Precision of ${code(name)}`,
    [
      ...(inputs === null ? [] : [`Inputs: ${code(inputs)}.`]),
      `An error is that of the worst output, relative and in the L2 norm, against ${code(reference)}.`,
    ].join(" "),
    ["| plan | error | verdict |", "| --- | --- | --- |", ...plans.map(tableRow)].join("\n"),
    ...plans.flatMap((plan, place) => section(plan, place, subject)),
    "Simulated by ulpscope. A device sums in its own order, so expect errors of this size, and not these bits.",
  ];
  return `${paragraphs.join("\n\n")}\n`;
}
