// The views that stand behind the verdicts, a tab to each.
import type { ReactNode } from "react";
import { elementCount } from "../../workspace/wording/shapes.ts";
import type { Bench } from "../bench/useBench.ts";
import { plottedSection } from "../formulas/vectors.ts";
import type { Ranking } from "../layers/useRanking.ts";
import { NodeTable } from "../nodes/NodeTable.tsx";
import { formOf, formOfOutput } from "../outputs/forms.ts";
import { ErrorPicture } from "../pictures/ErrorPicture.tsx";
import { RangePanel } from "../pictures/RangePanel.tsx";
import { Values } from "../results/Values.tsx";
import type { SizeSearch } from "../sizes/useSizeSearch.ts";
import type { Detail } from "../state/workbench.ts";
import { onDemand } from "../ui/onDemand.tsx";

const OutputPanel = onDemand(async () => (await import("../outputs/OutputPanel.tsx")).OutputPanel);
const NextTokens = onDemand(async () => (await import("../tokens/NextTokens.tsx")).NextTokens);
const LayerRanking = onDemand(
  async () => (await import("../layers/LayerRanking.tsx")).LayerRanking,
);
const SizePanel = onDemand(async () => (await import("../sizes/SizePanel.tsx")).SizePanel);
const PlotPanel = onDemand(async () => (await import("../formulas/PlotPanel.tsx")).PlotPanel);

/** A model with more nodes than this is read by its modules sooner than by its numbers. */
const FEW_NODES = 60;
/** A tensor with more elements than this is seen better than it is read. */
const FEW_ELEMENTS = 32;

export interface DetailView {
  readonly id: Detail;
  readonly title: string;
  readonly content: ReactNode;
}

export function detailViews(bench: Bench, ranking: Ranking, sizeSearch: SizeSearch): DetailView[] {
  const { isFormula, shown, shows, state } = bench;
  const outputs = bench.views[0]?.outputs ?? [];
  const hasForms = outputs.some(({ kind, tensor }) => formOf(kind, tensor.shape));
  const ofText = outputs.findIndex(({ nextTokens }) => nextTokens.length > 0);
  const hasTokens = ofText >= 0 && state.work.media?.made?.takesText;
  const plotted = isFormula && shows("plot") && plottedSection(shown);
  const view = (id: Detail, title: string, content: ReactNode) =>
    content ? [{ id, title, content }] : [];
  return [
    ...view("tokens", "Next tokens", hasTokens && <NextTokens bench={bench} output={ofText} />),
    ...view(
      "output",
      "Output",
      hasForms && <OutputPanel bench={bench} form={formOfOutput(bench)} />,
    ),
    // A lesson's values are its answer, and stand with the verdicts.
    ...view("values", "Values", !state.work.study && <Values bench={bench} />),
    ...view("plot", "Plot", plotted && <PlotPanel bench={bench} section={plotted} />),
    ...view("errors", "Error plot", shows("errors") && <ErrorPicture bench={bench} />),
    ...view("nodes", "Nodes", shows("errors") && <NodeTable bench={bench} />),
    ...view(
      "layers",
      "Layers",
      shows("errors") && <LayerRanking bench={bench} ranking={ranking} />,
    ),
    ...view(
      "size",
      "Size",
      !isFormula && !state.work.study && <SizePanel bench={bench} search={sizeSearch} />,
    ),
    ...view("range", "Range", shows("range") && <RangePanel bench={bench} />),
  ];
}

/** The view that the user chose, or else the one that tells most about this model. */
export function chosenView(bench: Bench, views: readonly DetailView[]): DetailView | undefined {
  const { detail, isInspecting } = bench.state.view;
  const { isFormula, nodes, shown, selectedNode } = bench;
  const isLong = elementCount(plottedSection(shown)?.shape ?? []) > FEW_ELEMENTS;
  const isLarge = !isFormula && nodes.size > FEW_NODES;
  const form = formOfOutput(bench);
  // Any small matrix may pass for scores.
  const isTelling = form?.as === "classes" ? isLarge : (form?.size ?? 0) > FEW_ELEMENTS;
  const wishes = [
    detail,
    isInspecting && "values",
    !selectedNode && "tokens",
    !selectedNode && isTelling && "output",
    isLong && "plot",
    isLarge && "errors",
    "values",
  ];
  return wishes.map((wish) => views.find(({ id }) => id === wish)).find(Boolean) ?? views[0];
}
