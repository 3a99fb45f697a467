import type { Flag, NodeName } from "../../wasm/api/types.ts";
import { findNode, nodeText } from "../../wasm/wording/model.ts";
import type { Evaluation } from "../core/evaluate.ts";
import type { ColumnResult, Report } from "../core/service.ts";
import type { Place } from "../source/marks.ts";

export interface Finding {
  /** The columns of which it is true. */
  readonly plans: readonly string[];
  readonly text: string;
  readonly node: NodeName | null;
  readonly place: Place | undefined;
}

/** Rounding and underflow are everyday, and the column's header shows them. */
const ALARMS: Partial<Record<Flag, string>> = {
  overflow: "overflow",
  divideByZero: "division by zero",
  invalid: "invalid operation",
};

function findingOf(result: ColumnResult, { nodes }: Report): Omit<Finding, "plans"> | undefined {
  if (!result.ok) {
    const [error] = result.diagnostics;
    const where = error?.node == null ? "" : ` at ${nodeText(nodes, error.node)}`;
    return error && { text: `refused${where}: ${error.message}`, node: error.node, place: error };
  }
  for (const { node, flags } of result.nodeFlags) {
    const alarms = flags.flatMap((flag) => ALARMS[flag] ?? []);
    if (alarms.length > 0) {
      const text = `${alarms.join(" and ")}, first at ${nodeText(nodes, node)}`;
      return { text, node, place: findNode(nodes, node) };
    }
  }
  return undefined;
}

/** Each column's refusal or first alarming flag. Columns that agree share one finding. */
export function listFindings({ report, columns }: Evaluation): Finding[] {
  const byText = new Map<string, Finding>();
  for (const [plan, result] of columns) {
    const finding = findingOf(result, report);
    if (finding) {
      const plans = [...(byText.get(finding.text)?.plans ?? []), plan];
      byText.set(finding.text, { ...finding, plans });
    }
  }
  return [...byText.values()];
}
