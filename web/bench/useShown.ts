import { useEffect, useEffectEvent, useMemo, useState } from "react";
import type { NodeName, NodeSummary, Outcome, Tensor } from "../../wasm/api/types.ts";
import { findNode } from "../../workspace/wording/model.ts";
import { elementCount } from "../../workspace/wording/shapes.ts";
import { columnOf, REFERENCE_PLAN } from "../state/columns.ts";
import type { Selection } from "../state/workbench.ts";
import type { Evaluation } from "../workers/evaluation.ts";
import { crashRefusal } from "../workers/failures.ts";
import { type Run, runOf } from "../workers/runs.ts";
import type { Report } from "../workers/session.ts";
import { prober } from "../workers/workers.ts";
import { listedOutputs } from "./chosenOutputs.ts";
import type { ColumnView } from "./columnViews.ts";
import type { Bench } from "./useBench.ts";

/** One tensor of the table, in every column. */
export interface Section {
  readonly output: number;
  /** Empty if it needs none, or has another in each column. */
  readonly name: string;
  /** That of the column in which it is largest. */
  readonly shape: readonly number[];
  /** One for each column, where it has one. */
  readonly tensors: readonly (Tensor | undefined)[];
  /** What each of them is judged against. */
  readonly references: readonly (Tensor | undefined)[];
}

/** The tensor that is looked at: an output, or the selected node's. */
export interface Shown extends Section {
  /** In the selected column. */
  readonly node: NodeSummary | undefined;
  readonly element: number;
  /** What the table lists: this tensor alone, or every output of a formula. */
  readonly sections: readonly Section[];
  /** Why the reference has no such tensor. */
  readonly fault: string | null;
}

const NO_VALUE = "This node has no tensor of its own: it only passes values on, or is not run.";

type Value = Outcome<{ readonly tensor: Tensor }>;

/** A column's own run, and then that of its reference. */
function runsOf({ subject, plan, outputs }: ColumnView): Run[] {
  return subject && plan && outputs
    ? [plan, REFERENCE_PLAN].map((text) => runOf(subject, columnOf(text)))
    : [];
}

/** Fetches a node's tensor in each column that has run, one after another. */
function useNodeValues(
  evaluation: Evaluation | null,
  views: readonly ColumnView[],
  node: NodeSummary | undefined,
): ReadonlyMap<string, Value> | null {
  const subject = evaluation?.subject;
  const name = node?.name;
  const target = useMemo(
    () => (subject && name !== undefined ? { subject, name } : null),
    [subject, name],
  );
  const [fetched, setFetched] = useState({ target, values: new Map<string, Value>() });
  const values = fetched.target === target ? fetched.values : null;
  const next = views.flatMap(runsOf).find(({ key }) => !values?.has(key));
  const nextKey = next?.key;
  const fetchNext = useEffectEvent((node: NodeName, signal: AbortSignal) =>
    next ? prober.call((core) => core.nodeValue(next.subject, next.plan, node), signal) : null,
  );

  useEffect(() => {
    if (!target || !nextKey) {
      return undefined;
    }
    const controller = new AbortController();
    const settle = (value: Value) =>
      controller.signal.aborted ||
      setFetched({ target, values: new Map(values).set(nextKey, value) });
    fetchNext(target.name, controller.signal)?.then(settle, (error) => settle(crashRefusal(error)));
    return () => controller.abort();
  }, [target, nextKey, values]);

  return values;
}

/** A batch or a parameter changes the shape, so it is taken from the runs once there are any. */
function largestShape(tensors: Section["tensors"], node: NodeSummary | undefined) {
  const shapes = tensors.flatMap((tensor) => (tensor ? [tensor.shape] : []));
  const [largest] = shapes.toSorted((left, right) => elementCount(right) - elementCount(left));
  return largest ?? node?.shape ?? [];
}

function nodeSection(
  views: readonly ColumnView[],
  node: NodeSummary,
  values: ReadonlyMap<string, Value> | null,
  output: number,
): Section {
  const pairs = views.map((view) =>
    runsOf(view)
      .map(({ key }) => values?.get(key))
      .map((value) => (value?.ok ? value.tensor : undefined)),
  );
  // A plan that has diverged has shapes of its own, whose elements are not the reference's.
  const tensors = pairs.map(([tensor, reference]) =>
    reference && `${tensor?.shape}` !== `${reference.shape}` ? undefined : tensor,
  );
  const references = pairs.map(([, reference], place) => (place > 0 ? reference : undefined));
  return { output, name: "", shape: largestShape(tensors, node), tensors, references };
}

function outputSection(
  views: readonly ColumnView[],
  report: Report | null,
  output: number,
): Section {
  const tensors = views.map((view) => view.outputs?.[output]?.tensor);
  const references = views.map((view) => view.references?.[output]?.tensor);
  const node = findNode(report?.nodes ?? [], report?.outputs[output] ?? "");
  const isChosen = output === 0 && views.some(({ firstOutput }) => firstOutput > 0);
  const name = report?.isFormula && !isChosen ? (report.outputNames[output] ?? "") : "";
  return { output, name, shape: largestShape(tensors, node), tensors, references };
}

type Showing = Pick<Bench, "evaluation" | "columns" | "views" | "active" | "selectedNode">;

export function useShown(showing: Showing, selection: Selection): Shown {
  const { evaluation, columns, views, active, selectedNode } = showing;
  const report = evaluation?.report ?? null;
  const listed = useMemo(() => listedOutputs(report, columns), [report, columns]);
  // An edit may have taken away the output, or the element, that was chosen.
  const output = listed.includes(selection.output) ? selection.output : 0;
  const values = useNodeValues(evaluation, views, selectedNode);
  const sections = useMemo(() => {
    if (selectedNode) {
      return [nodeSection(views, selectedNode, values, output)];
    }
    const places = report?.isFormula ? listed : [output];
    return places.map((place) => outputSection(views, report, place));
  }, [views, values, selectedNode, report, listed, output]);
  const section =
    sections.find((entry) => entry.output === output) ?? outputSection(views, report, output);

  const outputNode = report?.outputs[output || (active?.firstOutput ?? 0)];
  const node = selectedNode ?? findNode(report?.nodes ?? [], outputNode ?? "");
  const element = selection.element < elementCount(section.shape) ? selection.element : 0;
  const [referenceRun] = views.slice(0, 1).flatMap(runsOf);
  const reference = values?.get(referenceRun?.key ?? "");
  const [refusal] = reference?.ok === false ? reference.diagnostics : [];
  const fault = refusal?.code === "wrong-call" ? NO_VALUE : (refusal?.message ?? null);
  return { ...section, node, element, sections, fault };
}
