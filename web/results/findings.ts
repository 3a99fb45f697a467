import type { Diagnostic, NodeName } from "../../wasm/api/types.ts";
import { errorText } from "../../wasm/wording/figures.ts";
import { warningsBesideCause } from "../../wasm/wording/warnings.ts";
import type { ColumnView } from "../app/columnViews.ts";
import type { Evaluation } from "../core/evaluate.ts";

export interface Finding {
  readonly severity: Diagnostic["severity"];
  /** The columns of which it is true. */
  readonly views: readonly ColumnView[];
  /** Names stand in backticks. */
  readonly text: string;
  readonly node: NodeName | null;
  /** Whether it is of the columns missing their limit. */
  readonly isCause: boolean;
}

const ORDER = { error: 0, warning: 1, note: 2 };

function ofColumn({ comparison, failure }: ColumnView): Omit<Finding, "views">[] {
  const cause = comparison?.cause;
  const warnings = comparison ? warningsBesideCause(comparison) : [];
  const told = [...failure.slice(0, 1), ...warnings].map(({ severity, message, node, fix }) => ({
    severity,
    text: fix ? `${message}. Fix: ${fix}` : message,
    node,
    isCause: false,
  }));
  return cause
    ? [{ severity: "error", text: cause.message, node: cause.name, isCause: true }, ...told]
    : told;
}

/** The core names one cause, which may lie behind an output that this column does not show. */
function ofUnexplained({ comparison, references }: ColumnView): Omit<Finding, "views">[] {
  const isOver = comparison?.withinLimit === false && !comparison.cause;
  const text = "What it shows is over the error limit.";
  return isOver && references?.every(({ finite }) => finite)
    ? [{ severity: "error", text, node: null, isCause: true }]
    : [];
}

function ofObserved(views: readonly ColumnView[], observed: Evaluation["observed"]): Finding[] {
  if (!observed?.ok) {
    return [];
  }
  const { closest, distances } = observed;
  const text =
    closest === null
      ? "No column has its NaNs and infinities where these outputs have them."
      : `closest to ${views[closest + 1]?.title}, at a distance of ${errorText(distances[closest] ?? Infinity)}.`;
  return [{ severity: "note", views: views.slice(-1), text, node: null, isCause: false }];
}

/** Causes come first, and warnings after them. Columns that agree share one finding. */
export function listFindings(views: readonly ColumnView[], evaluation: Evaluation | null) {
  const isFinished = evaluation?.activity.stage === "finished";
  const byText = new Map<string, Finding>();
  for (const view of views) {
    for (const finding of [...(isFinished ? ofUnexplained(view) : []), ...ofColumn(view)]) {
      const others = byText.get(finding.text)?.views.filter((other) => other !== view) ?? [];
      byText.set(finding.text, { ...finding, views: [...others, view] });
    }
  }
  const findings = [...ofObserved(views, evaluation?.observed ?? null), ...byText.values()];
  return findings.toSorted((left, right) => ORDER[left.severity] - ORDER[right.severity]);
}
