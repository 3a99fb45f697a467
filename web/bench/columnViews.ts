import { planText } from "../../wasm/api/plans.ts";
import type {
  BinaryFormat,
  Diagnostic,
  ElementType,
  NodeComparison,
  NodeName,
  OutputComparison,
  PlanComparison,
  Standing,
} from "../../wasm/api/types.ts";
import { counted } from "../../workspace/wording/counts.ts";
import { plainError } from "../../workspace/wording/model.ts";
import { excessOf } from "../../workspace/wording/verdicts.ts";
import { type Column, columnKey, parametersKey, REFERENCE_PLAN } from "../state/columns.ts";
import { type HeldFile, referenceFiles } from "../state/workbench.ts";
import type { Evaluation } from "../workers/evaluation.ts";
import type { PlanFacts } from "../workers/plans.ts";
import { runOf } from "../workers/runs.ts";
import type { Subject } from "../workers/session.ts";
import { asShown, listedOutputs, withFirst } from "./chosenOutputs.ts";
import { type Colours, coloursFor } from "./useColours.ts";

const COLOURS = 6;

/** A column as every panel shows it. */
export interface ColumnView {
  readonly kind: "reference" | "plan" | "observed";
  readonly key: string;
  /** The reference is at 0. */
  readonly place: number;
  /** What the core is given to run it. Observed outputs have none. */
  readonly plan: string | null;
  /** What it runs on, with its own parameters. Null until the model has been checked. */
  readonly subject: Subject | null;
  readonly runKey: string | null;
  /** Whether its parameters differ from those of the reference column. */
  readonly hasOwnReference: boolean;
  /** The place of the output that it shows as its first. */
  readonly firstOutput: number;
  readonly title: string;
  readonly canBeCalibrated?: boolean;
  readonly description: string;
  readonly format: BinaryFormat | null;
  readonly colour: string;
  /** Null until it has run. */
  readonly outputs: readonly OutputComparison[] | null;
  /** What each output is judged against. Null for the reference itself. */
  readonly references: readonly OutputComparison[] | null;
  readonly comparison: PlanComparison | null;
  /** That of its comparison, or of observed outputs. */
  readonly standing: Standing | null;
  readonly statistics: ReadonlyMap<NodeName, NodeComparison>;
  /** Why it has no result. */
  readonly failure: readonly Diagnostic[];
}

type Results = Omit<
  ColumnView,
  "kind" | "key" | "place" | "plan" | "title" | "description" | "format" | "colour"
>;

const BLANK: Results = {
  subject: null,
  runKey: null,
  hasOwnReference: false,
  firstOutput: 0,
  outputs: null,
  references: null,
  comparison: null,
  standing: null,
  statistics: new Map(),
  failure: [],
};

function resultsOf(column: Column, evaluation: Evaluation, listed: readonly number[]): Results {
  const { report } = evaluation;
  const { key: runKey, subject, hasOwnReference } = runOf(evaluation.subject, column);
  const chosen = column.output === undefined ? 0 : report.outputNames.indexOf(column.output);
  const blank = { ...BLANK, subject, runKey, hasOwnReference };
  const result = evaluation.columns.get(runKey);
  if (!result?.ok) {
    return { ...blank, failure: result?.diagnostics ?? [] };
  }
  if (chosen < 0) {
    const message = `The column shows \`${column.output}\`, but no output has that name`;
    return { ...blank, failure: [plainError("wrong-call", message)] };
  }
  const comparison = report.isFormula ? asShown(result, report, listed, chosen) : result;
  return {
    ...blank,
    firstOutput: chosen,
    outputs: comparison.outputs,
    references: withFirst(result.reference.outputs, chosen),
    comparison,
    standing: comparison,
    statistics: new Map(comparison.nodes.map((node) => [node.name, node])),
  };
}

/** What sets a column apart, other than its plan. */
function choicesOf({ output, parameters }: Column): string {
  return [output, parametersKey(parameters)].filter(Boolean).join(", ");
}

function titleOf(
  column: Column,
  columns: readonly Column[],
  facts: ReadonlyMap<string, PlanFacts>,
) {
  const short = ({ plan }: Column) => facts.get(plan)?.title ?? plan;
  const isShared = columns.some(
    (other) => other.plan !== column.plan && short(other) === short(column),
  );
  const title = isShared ? column.plan.replaceAll(",", ", ") : short(column);
  const apart = column.nodes.length + column.keep.length;
  const planned = apart > 0 ? `${title} + ${counted(apart, "node")}` : title;
  return [planned, column.ranges && "calibrated", choicesOf(column)].filter(Boolean).join(", ");
}

/** A title of the user's own tells less than the usual one, so this makes up for it. */
function descriptionOf(column: Column, ofPlan: string): string {
  if (!column.title) {
    return ofPlan;
  }
  const choices = choicesOf(column);
  const parts = [
    column.keep.length > 0 && `${counted(column.keep.length, "node")} in float32`,
    choices ? `${choices}; in ${column.plan}` : ofPlan,
    column.nodes.length > 0 && `${counted(column.nodes.length, "node")} set apart`,
  ];
  return parts.filter(Boolean).join("; ");
}

/** A type's name is also a plan. */
function formatOf(dtype: ElementType | undefined, facts: ReadonlyMap<string, PlanFacts>) {
  if (typeof dtype === "string") {
    return facts.get(dtype)?.format ?? null;
  }
  return dtype?.kind === "binary" ? dtype : null;
}

export function viewColumns(
  columns: readonly Column[],
  facts: ReadonlyMap<string, PlanFacts>,
  observedFiles: readonly HeldFile[],
  evaluation: Evaluation | null,
  colours: Colours = coloursFor(columns),
): ColumnView[] {
  const [original] = evaluation ? referenceFiles(evaluation.subject) : [];
  const reference: ColumnView = {
    ...BLANK,
    kind: "reference",
    key: "reference",
    place: 0,
    plan: REFERENCE_PLAN,
    subject: evaluation?.subject ?? null,
    runKey: REFERENCE_PLAN,
    colour: "var(--muted)",
    title: REFERENCE_PLAN,
    description: original ? `the reference: ${original.name}` : "the reference",
    format: formatOf(REFERENCE_PLAN, facts),
    outputs: evaluation?.reference?.outputs ?? null,
  };
  const listed = listedOutputs(evaluation?.report ?? null, columns);
  const planned = columns.map((column, index): ColumnView => {
    const results = evaluation ? resultsOf(column, evaluation, listed) : BLANK;
    const { description = "", format, canBeCalibrated } = facts.get(column.plan) ?? {};
    const dtype = results.outputs?.[0]?.tensor.dtype;
    // Such a title tends to name a cast in the formula, which the plan's bits would contradict.
    const isNamedApart = column.title && choicesOf(column);
    return {
      ...results,
      kind: "plan",
      key: columnKey(column),
      place: index + 1,
      plan: planText(column),
      title: column.title || titleOf(column, columns, facts),
      description: descriptionOf(column, description),
      format: isNamedApart ? null : (format ?? formatOf(dtype, facts)),
      canBeCalibrated,
      colour: `var(--column-${(colours.get(columnKey(column)) ?? 0) % COLOURS})`,
    };
  });
  const outcome = evaluation?.observed;
  const observed: ColumnView = {
    ...BLANK,
    kind: "observed",
    key: "observed",
    place: columns.length + 1,
    plan: null,
    title: "observed",
    description: observedFiles.map(({ name }) => name).join(", ") || "stored in the model",
    format: null,
    colour: "var(--muted)",
    references: reference.outputs,
    outputs: outcome?.ok ? outcome.outputs : null,
    standing: outcome?.ok ? outcome : null,
    failure: outcome?.ok === false ? outcome.diagnostics : [],
  };
  return [reference, ...planned, ...(outcome || observedFiles.length > 0 ? [observed] : [])];
}

/** The column that is furthest past its limit, or nearest to it. */
export function worstColumn(views: readonly ColumnView[]): ColumnView | undefined {
  const badness = ({ comparison }: ColumnView) => {
    if (!comparison) {
      return -1;
    }
    // What is usual for its format is less of a surprise than any fault.
    return comparison.verdict === "usual" ? 1 : excessOf(comparison.damage);
  };
  return views
    .filter(({ kind }) => kind === "plan")
    .reduce<ColumnView | undefined>(
      (worst, view) => (!worst || badness(view) > badness(worst) ? view : worst),
      undefined,
    );
}
