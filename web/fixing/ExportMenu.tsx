import { useState } from "react";
import type { ComparisonExport, PlanExport } from "../../workspace/exporting/kinds.ts";
import type { Bench } from "../bench/useBench.ts";
import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";
import { quietOnDemand } from "../ui/onDemand.tsx";

const ExportDialog = quietOnDemand(async () => (await import("./ExportDialog.tsx")).ExportDialog);
const OnnxDialog = quietOnDemand(async () => (await import("./OnnxDialog.tsx")).OnnxDialog);

export interface ExportKind {
  readonly to: PlanExport | ComparisonExport;
  readonly title: string;
  readonly detail: string;
  readonly ending: string;
}

function kindsFor({ active, state, views }: Bench): ExportKind[] {
  const under = `under ${active?.title}`;
  const ofPlan: ExportKind[] = [
    {
      to: "plan",
      title: "Plan as JSON",
      detail: `That of ${active?.title}. Drop it on the page to bring it back`,
      ending: "plan.json",
    },
    {
      to: "artifact",
      title: "Program as an artifact",
      detail: `With explicit casts, ${under}. It holds the weights and one sample of your inputs`,
      ending: "planned.json",
    },
    {
      to: "stablehlo",
      title: "Program as StableHLO",
      detail: `With explicit casts, ${under}. It holds the weights`,
      ending: "planned.mlir",
    },
    {
      to: "block-list",
      title: "ONNX block list",
      detail: `The nodes kept ${under}, as node_block_list of ONNX's float16 converter`,
      ending: "block-list.json",
    },
  ];
  const ofComparison: ExportKind[] = [
    {
      to: "csv",
      title: "Table of nodes as CSV",
      detail: "Errors and ranges, for each column that has run",
      ending: "nodes.csv",
    },
    {
      to: "report",
      title: "Report in Markdown",
      detail: "Verdicts and causes, for a bug tracker",
      ending: "report.md",
    },
  ];
  // ONNX is the one binary format.
  const suits = ({ to }: ExportKind) => to !== "block-list" || state.work.binary !== undefined;
  return [
    ...(active?.kind === "plan" ? ofPlan.filter(suits) : []),
    ...(views.some(({ comparison, failure }) => comparison || failure.length > 0)
      ? ofComparison
      : []),
  ];
}

export function ExportMenu({ bench }: { readonly bench: Bench }) {
  const [chosen, setChosen] = useState<ExportKind | "onnx" | null>(null);
  const close = () => setChosen(null);
  const { active, state } = bench;
  const model = {
    key: "onnx",
    title: "ONNX model",
    detail: `Your file under ${active?.title}, ready to deploy`,
    onChoose: () => setChosen("onnx"),
  };
  const choices = [
    ...(active?.kind === "plan" && state.work.binary ? [model] : []),
    ...kindsFor(bench).map((kind) => ({ ...kind, key: kind.to, onChoose: () => setChosen(kind) })),
  ];
  return (
    <>
      {choices.length > 0 && <ChoiceMenu label="Export" choices={choices} isSmall />}
      {chosen === "onnx" && <OnnxDialog bench={bench} onClose={close} />}
      {chosen && chosen !== "onnx" && <ExportDialog bench={bench} kind={chosen} onClose={close} />}
    </>
  );
}
