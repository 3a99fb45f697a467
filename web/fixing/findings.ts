import type { Cause, Diagnostic, NodeName, PlanComparison, Story } from "../../wasm/api/types.ts";
import { shareText } from "../../workspace/wording/figures.ts";
import { describeMatch } from "../../workspace/wording/observed.ts";
import { isAtFault } from "../../workspace/wording/verdicts.ts";
import type { ColumnView } from "../bench/columnViews.ts";
import type { Evaluation } from "../workers/evaluation.ts";

export interface Finding {
  readonly severity: Diagnostic["severity"];
  /** The columns of which it is true. */
  readonly views: readonly ColumnView[];
  /** Where it is a diagnostic. */
  readonly code?: string;
  /** Names stand in backticks. */
  readonly text: string;
  readonly node: NodeName | null;
  /** Whether it is of the columns missing their limit. */
  readonly isCause: boolean;
  /** Whether the elements at fault are those that underflow. */
  readonly isOfSmallValues?: boolean;
  /** What happened in the model's own terms, and what to change in its code. */
  readonly story?: Story | null;
  /** Of a cause. */
  readonly kind?: Cause["kind"];
}

/** A finding before it is known which columns share it. */
type Remark = Omit<Finding, "views">;

const ORDER = { error: 0, warning: 1, note: 2 };

function ofDiagnostic({ severity, code, message, node, fix }: Diagnostic): Remark {
  const text = fix ? `${message}. Fix: ${fix}` : message;
  return {
    severity,
    code,
    text,
    node,
    isCause: false,
    isOfSmallValues: code === "constant-vanishes",
  };
}

function ofVerdict(comparison: PlanComparison): Remark[] {
  const { cause, verdict, damage, hiddenDamage: hidden } = comparison;
  if (cause) {
    const text = [hidden, cause.message].filter(Boolean).join(" ");
    const { name, kind, story } = cause;
    return [
      {
        severity: "error",
        text,
        node: name,
        isCause: kind !== "weights",
        story,
        kind,
        isOfSmallValues: kind === "underflow",
      },
    ];
  }
  const text = [
    damage.kind === "output" && `The output is off by ${shareText(damage.error)}.`,
    hidden,
    "That is usual for the format, which does not make it good enough: set the limit that you can accept.",
  ]
    .filter(Boolean)
    .join(" ");
  return verdict === "usual" ? [{ severity: "warning", text, node: null, isCause: true }] : [];
}

function ofColumn({ comparison, failure }: ColumnView): Remark[] {
  const warnings = comparison?.warningsBesideCause ?? [];
  return [
    ...(comparison ? ofVerdict(comparison) : []),
    ...[...failure.slice(0, 1), ...warnings].map(ofDiagnostic),
  ];
}

/** The core names one cause, which may lie behind an output that this column does not show. */
function ofUnexplained({ comparison, references }: ColumnView): Remark[] {
  const isOver = comparison && isAtFault(comparison) && !comparison.cause;
  const text = "What it shows is over the error limit.";
  return isOver && references?.every(({ finite }) => finite)
    ? [{ severity: "error", text, node: null, isCause: true }]
    : [];
}

function ofObserved(views: readonly ColumnView[], observed: Evaluation["observed"]): Finding[] {
  if (!observed?.ok) {
    return [];
  }
  const titles = views.filter(({ kind }) => kind === "plan").map(({ title }) => title);
  const text = describeMatch(observed, titles);
  const whole = [text, observed.hiddenDamage].filter(Boolean).join(" ");
  return [{ severity: "note", views: views.slice(-1), text: whole, node: null, isCause: false }];
}

/** Causes come first, and warnings after them. Columns that agree share one finding. */
export function listFindings(views: readonly ColumnView[], evaluation: Evaluation | null) {
  const isFinished = evaluation?.activity.stage === "finished";
  const remarks = (evaluation?.reference?.remarks ?? []).map((remark) => ({
    ...ofDiagnostic(remark),
    views: views.slice(0, 1),
  }));
  const byText = new Map<string, Finding>();
  for (const view of views) {
    const unexplained = isFinished ? ofUnexplained(view) : [];
    for (const finding of [...unexplained, ...ofColumn(view)]) {
      const others = byText.get(finding.text)?.views.filter((other) => other !== view) ?? [];
      byText.set(finding.text, { ...finding, views: [...others, view] });
    }
  }
  const findings = [
    ...remarks,
    ...ofObserved(views, evaluation?.observed ?? null),
    ...byText.values(),
  ];
  return findings.toSorted((left, right) => ORDER[left.severity] - ORDER[right.severity]);
}
