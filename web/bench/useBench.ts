import { useCallback, useMemo, useState } from "react";
import type { NodeName, NodeSummary } from "../../wasm/api/types.ts";
import { type Column, columnOf } from "../state/columns.ts";
import { areResultsHidden } from "../state/study.ts";
import {
  type Action,
  isWritten,
  type Panel,
  type Selection,
  type View,
  type Workbench,
} from "../state/workbench.ts";
import type { Evaluation } from "../workers/evaluation.ts";
import type { Service } from "../workers/service.ts";
import type { Report } from "../workers/session.ts";
import { useAnswer } from "../workers/useAnswer.ts";
import { type Running, useEvaluation } from "../workers/useEvaluation.ts";
import { type ColumnView, viewColumns, worstColumn } from "./columnViews.ts";
import type { Place } from "./marks.ts";
import { type Modules, modulesOf } from "./modules.ts";
import { useColours } from "./useColours.ts";
import { type FaultSeeker, useFault } from "./useFault.ts";
import { useNodes } from "./useNodes.ts";
import { useOfferedLimits } from "./useOfferedLimits.ts";
import { type Outline, useOutline } from "./useOutline.ts";
import { type Shown, useShown } from "./useShown.ts";

export interface Destination extends Place {
  /** Counts the requests. */
  readonly serial: number;
}

/** The state, what follows from it, and the ways to change it. Every panel is given this. */
export interface Bench extends Running {
  readonly state: Workbench;
  readonly report: Report | null;
  /** The graph, which may be known before the report. */
  readonly outline: Outline | null;
  readonly nodes: ReadonlyMap<NodeName, NodeSummary>;
  readonly modules: Modules;
  /** The plans after the reference, with the model's defaults filled in. */
  readonly columns: readonly Column[];
  readonly views: readonly ColumnView[];
  /** The selected column. */
  readonly active: ColumnView | undefined;
  readonly selectedNode: NodeSummary | undefined;
  /** The selected node, or else the active column's cause. */
  readonly focus: NodeSummary | undefined;
  readonly shown: Shown;
  /** It stays true while a formula is too broken to be recognised. */
  readonly isFormula: boolean;
  /** Whether a lesson is waiting for the learner's prediction. */
  readonly isHidden: boolean;
  readonly shows: (panel: Panel) => boolean;
  /** Where the user last asked to be taken. Each request is a new object. */
  readonly destination: Destination | null;
  readonly dispatch: (action: Action) => void;
  /** To select an element opens the inspector. */
  readonly select: (selection: Partial<Selection>) => void;
  readonly setView: (view: Partial<View>) => void;
  /** Selects a node, and shows it in whichever of the graph and the source is open. */
  readonly goTo: (node: NodeName | null, place?: Place) => void;
  readonly seekFault: FaultSeeker;
}

function withoutResults(evaluation: Evaluation | null): Evaluation | null {
  const activity = { stage: "finished" } as const;
  return evaluation && { ...evaluation, reference: null, columns: new Map(), activity };
}

export function useBench(state: Workbench, dispatch: (action: Action) => void): Bench {
  const { work, selection, view } = state;
  const running = useEvaluation(state);
  useOfferedLimits(work, running, dispatch);
  // Every panel draws from this, so none can give a lesson's answer away.
  const isHidden = areResultsHidden(work);
  const evaluation = useMemo(
    () => (isHidden ? withoutResults(running.evaluation) : running.evaluation),
    [isHidden, running.evaluation],
  );
  const report = evaluation?.report ?? null;
  const outline = useOutline(work, running);
  const nodes = useMemo(() => new Map(outline?.nodes.map((node) => [node.name, node])), [outline]);
  const modules = useMemo(() => modulesOf(outline?.nodes ?? [], outline?.inputs ?? []), [outline]);
  const columns = useMemo(
    () => work.columns ?? report?.defaultPlans.map(columnOf) ?? [],
    [work.columns, report],
  );
  const facts = useAnswer(
    useCallback((core: Service) => core.planFacts(columns.map(({ plan }) => plan)), [columns]),
  );
  const colours = useColours(work.id, columns);
  const views = useMemo(
    () => viewColumns(columns, facts ?? new Map(), work.observed, evaluation, colours),
    [columns, facts, work.observed, evaluation, colours],
  );

  const shows = (panel: Panel) => !view.putAway.includes(panel);
  const chosen = selection.column === 0 && !shows("reference") ? null : selection.column;
  const active = views[chosen ?? -1] ?? worstColumn(views) ?? views[0];
  useNodes(running, active ? [active] : []);
  const nodeNamed = (name: NodeName | null = null) => (name === null ? undefined : nodes.get(name));
  const selectedNode = nodeNamed(selection.node);
  const shown = useShown({ evaluation, columns, views, active, selectedNode }, selection);
  const [request, setRequest] = useState<{ workId: number; place: Destination } | null>(null);

  const seekFault = useFault(selection, shown, select);
  const setView = (change: Partial<View>) => dispatch({ type: "view", view: change });
  function select(change: Partial<Selection>) {
    dispatch({ type: "select", selection: change });
    if (change.element !== undefined) {
      setView({ isInspecting: true });
    }
  }
  function goTo(node: NodeName | null, place: Place | undefined = nodeNamed(node)) {
    const isDrawn = nodeNamed(node) !== undefined;
    const putAway = view.putAway.filter((panel) => panel !== "model");
    const tab = view.tab === "source" || !isDrawn ? "source" : "graph";
    select({ node: isDrawn ? node : null });
    setView({ tab, putAway, sourceForm: "original" });
    const { line = null, column = null } = place ?? {};
    setRequest({
      workId: work.id,
      place: { line, column, serial: (request?.place.serial ?? 0) + 1 },
    });
  }

  return {
    ...running,
    state,
    report,
    outline,
    nodes,
    modules,
    columns,
    views,
    active,
    selectedNode,
    shown,
    evaluation,
    isHidden,
    shows,
    dispatch,
    select,
    setView,
    goTo,
    seekFault,
    isFormula: isWritten(work) || report?.isFormula === true,
    focus: selectedNode ?? nodeNamed(active?.comparison?.cause?.name),
    destination: request?.workId === work.id ? request.place : null,
  };
}
