import { useEffect, useMemo, useState } from "react";
import type { NodeSummary, Outcome, Tensor } from "../../wasm/api/types.ts";
import { findNode, plainError } from "../../wasm/wording/model.ts";
import { elementCount } from "../../wasm/wording/shapes.ts";
import { describeCrash, type Evaluation } from "../core/evaluate.ts";
import { prober } from "../core/workers.ts";
import type { Selection } from "../state/workbench.ts";
import type { ColumnView } from "./columnViews.ts";

/** The tensor in the table: an output, or the selected node's. */
export interface Shown {
  readonly node: NodeSummary | undefined;
  readonly output: number;
  readonly shape: readonly number[];
  readonly element: number;
  /** One for each column, where it has one. */
  readonly tensors: readonly (Tensor | undefined)[];
  /** Why the reference has no such tensor. */
  readonly fault: string | null;
}

const NO_VALUE = "This node has no tensor of its own: it only passes values on, or is not run.";

type Value = Outcome<{ readonly tensor: Tensor }>;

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
  const next = views.find(({ plan, outputs }) => plan && outputs && !values?.has(plan))?.plan;

  useEffect(() => {
    if (!target || !next) {
      return undefined;
    }
    const controller = new AbortController();
    const settle = (value: Value) =>
      controller.signal.aborted || setFetched({ target, values: new Map(values).set(next, value) });
    prober
      .call((core) => core.nodeValue(target.subject, next, target.name), controller.signal)
      .then(settle, (error) =>
        settle({ ok: false, diagnostics: [plainError("crash", describeCrash(error))] }),
      );
    return () => controller.abort();
  }, [target, next, values]);

  return values;
}

export function useShown(
  evaluation: Evaluation | null,
  views: readonly ColumnView[],
  selected: NodeSummary | undefined,
  selection: Selection,
): Shown {
  const { outputs = [], nodes = [] } = evaluation?.report ?? {};
  // An edit may have taken away the output, or the element, that was chosen.
  const output = selection.output < outputs.length ? selection.output : 0;
  const values = useNodeValues(evaluation, views, selected);
  const tensors = useMemo(
    () =>
      views.map((view) => {
        const value = values?.get(view.plan ?? "");
        const ofNode = value?.ok ? value.tensor : undefined;
        return selected ? ofNode : view.outputs?.[output]?.tensor;
      }),
    [views, values, selected, output],
  );
  const node = selected ?? findNode(nodes, outputs[output] ?? "");
  // A batch changes the shape, so it is taken from a run as soon as there is one.
  const shape = tensors.find(Boolean)?.shape ?? node?.shape ?? [];
  const element = selection.element < elementCount(shape) ? selection.element : 0;
  const reference = values?.get(views[0]?.plan ?? "");
  const [refusal] = reference?.ok === false ? reference.diagnostics : [];
  const hasNoValue = refusal?.code === "wrong-call";
  const fault = hasNoValue ? NO_VALUE : (refusal?.message ?? null);
  return { node, output, shape, element, tensors, fault };
}
