import type { Explanation, NodeSummary, Step } from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { whereabouts } from "../../workspace/wording/model.ts";
import { describeFailure, operandsByConcern } from "../../workspace/wording/steps.ts";
import type { Answer } from "../call/answer.ts";
import { accepted, openSubjectToRun, type SubjectOptions } from "../call/subject.ts";
import { drawBlock } from "../report/devices.ts";
import { inSnakeCase } from "../report/snake-case.ts";
import { table, withoutEmptyColumns } from "../report/table.ts";

const STEPS_AT_EACH_END = 12;
const STEPS_AROUND_FAILURE = 2;

interface ExplainCommandOptions extends SubjectOptions {
  readonly node: string;
  readonly index: number;
}

function cells({ operation, term, operands, result, rounding, flags }: Step): string[] {
  const call = `${operation}(${operands.map(({ decimal }) => decimal).join(", ")})`;
  const lost = rounding && rounding.below.word !== rounding.above.word ? rounding : null;
  return [
    term === null ? call : `${term}: ${call}`,
    lost ? `${lost.exact}${lost.isWhole ? "" : "…"}` : "",
    lost?.below.decimal ?? "",
    lost?.above.decimal ?? "",
    result.decimal,
    lost ? String(Number(lost.lossInUlps.toPrecision(2))) : "",
    [result.typeName, ...flags.filter((flag) => flag !== "inexact")].join(", "),
  ];
}

/** Of many steps: the first, the one that fails, those at which a sum stalls, and the last. */
function describeSteps({ steps, stall, failedStep }: Explanation): string[] {
  const isShown = (index: number) =>
    index < STEPS_AT_EACH_END ||
    index >= steps.length - STEPS_AT_EACH_END ||
    (failedStep !== null && Math.abs(index - failedStep) <= STEPS_AROUND_FAILURE) ||
    (stall !== null && steps[index]?.term === stall.term);
  const rows = steps.flatMap((step, index) => {
    if (isShown(index)) {
      return [cells(step)];
    }
    return isShown(index - 1) ? [["...", "", "", "", "", "", ""]] : [];
  });
  const headings = ["step", "exact", "below", "above", "result", "loss in ulps", "format"];
  return rows.length > 0
    ? table(withoutEmptyColumns([headings, ...rows]))
    : ["Nothing is rounded."];
}

function describeExplanation(
  explanation: Explanation,
  { node, index }: ExplainCommandOptions,
  nodes: readonly NodeSummary[],
): string[] {
  const { value, stall } = explanation;
  const summary = nodes.find(({ name }) => String(name) === node);
  const failure = describeFailure(explanation);
  return [
    `Element ${index} of ${node} is ${value.decimal} (${value.typeName} ${value.word}).`,
    ...(summary && typeof summary.name === "string" ? [`  It is ${whereabouts(summary)}`] : []),
    ...operandsByConcern(explanation)
      .slice(0, STEPS_AT_EACH_END)
      .map(
        (operand) =>
          `  It reads element ${operand.index} of ${operand.node}: ${operand.value.decimal}`,
      ),
    "",
    ...describeSteps(explanation),
    ...(explanation.block ? drawBlock(explanation.block) : []),
    ...(failure ? ["", failure] : []),
    ...(stall
      ? [
          "",
          `At term ${stall.term} the sum stalls at ${stall.sum.decimal}, and ${counted(stall.lostTerms, "term")} are lost.`,
        ]
      : []),
  ];
}

export async function explain(path: string, options: ExplainCommandOptions): Promise<Answer> {
  const subject = await openSubjectToRun(path, options);
  const { files, model, given, plan } = subject;
  const inputs = accepted(model.prepare(given), subject);
  const explanation = accepted(
    model.explain(options.node, options.index, { ...given, plan }),
    subject,
  );
  return {
    ok: true,
    about: { files, diagnostics: [...model.analysisRemarks, ...inputs.diagnostics] },
    json: () => inSnakeCase({ plan, ...explanation }),
    text: () => describeExplanation(explanation, options, model.nodes),
  };
}
