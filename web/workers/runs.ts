import { planText } from "../../wasm/api/plans.ts";
import { type Column, parametersKey } from "../state/columns.ts";
import type { Subject } from "./session.ts";

/** What the core does for one column. Columns that differ only in title or output share one. */
export interface Run {
  /** With no parameters, it is the plan's text. */
  readonly key: string;
  readonly plan: string;
  /** With the column's own parameters. */
  readonly subject: Subject;
  /** Other parameters make another computation, which the first column cannot judge. */
  readonly hasOwnReference: boolean;
}

export function runOf(shared: Subject, column: Column): Run {
  const plan = planText(column);
  const parameters = { ...shared.parameters, ...column.parameters };
  const settings = parametersKey(parameters);
  const hasOwnReference = settings !== parametersKey(shared.parameters);
  return {
    key: settings ? `${plan}\n${settings}` : plan,
    plan,
    subject: hasOwnReference ? { ...shared, parameters } : shared,
    hasOwnReference,
  };
}
