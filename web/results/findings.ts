import type { Diagnostic, Flag, NodeName } from "../../wasm/api/types.ts";
import { findNode, nodeText } from "../../wasm/wording/model.ts";
import type { Evaluation } from "../core/evaluate.ts";
import type { ColumnResult } from "../core/service.ts";
import type { Report } from "../core/session.ts";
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

interface ColumnFinding extends Omit<Finding, "plans"> {
  /** Equal for one fault in several columns, whose messages may quote different values. */
  readonly fault: string;
}

function refusalOf(error: Diagnostic, { nodes }: Report): ColumnFinding {
  const { node, code, message, fix } = error;
  const where = node === null ? "" : ` at ${nodeText(nodes, node)}`;
  const text = `refused${where}: ${message}${fix === null ? "" : `. Fix: ${fix}`}`;
  return { fault: `${code} ${node ?? message}`, text, node, place: error };
}

function findingOf(result: ColumnResult, report: Report): ColumnFinding | undefined {
  if (!result.ok) {
    const [error] = result.diagnostics;
    return error && refusalOf(error, report);
  }
  for (const { node, flags } of result.nodeFlags) {
    const alarms = flags.flatMap((flag) => ALARMS[flag] ?? []);
    if (alarms.length > 0) {
      const text = `${alarms.join(" and ")}, first at ${nodeText(report.nodes, node)}`;
      return { fault: text, text, node, place: findNode(report.nodes, node) };
    }
  }
  return undefined;
}

/** Each column's refusal or first alarming flag. Columns that agree share one finding. */
export function listFindings({ report, columns }: Evaluation): Finding[] {
  const byFault = new Map<string, Finding>();
  for (const [plan, result] of columns) {
    const finding = findingOf(result, report);
    if (finding) {
      const first = byFault.get(finding.fault) ?? { ...finding, plans: [] };
      byFault.set(finding.fault, { ...first, plans: [...first.plans, plan] });
    }
  }
  return [...byFault.values()];
}
