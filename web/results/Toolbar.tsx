import type { ReactNode } from "react";
import { hasTaskLimit } from "../../workspace/wording/measures.ts";
import { verdictOnOutput } from "../../workspace/wording/verdicts.ts";
import { extentsText, nodeTitle } from "../bench/nodes.ts";
import type { Bench } from "../bench/useBench.ts";
import { SmallButton } from "../ui/buttons.tsx";
import { ChoiceMenu } from "../ui/ChoiceMenu.tsx";
import { Segments } from "../ui/Segments.tsx";
import { AddColumn, type AddColumnProps } from "./AddColumn.tsx";
import { LimitField } from "./LimitField.tsx";
import { MeasuresMenu } from "./MeasuresMenu.tsx";

const NOTATIONS = { decimals: "Decimals", words: "Bits", ulps: "Ulps", heat: "Heat map" };

export interface ToolbarProps extends AddColumnProps {
  readonly exportMenu: ReactNode;
}

function TensorChoice({ bench }: { readonly bench: Bench }) {
  const { report, nodes, views, shown, selectedNode, select } = bench;
  if (selectedNode) {
    return <SmallButton onPress={() => select({ node: null })}>← Output</SmallButton>;
  }
  if (report?.isFormula) {
    return <h2>Results</h2>;
  }
  const outputs = report?.outputs.map((name, index) => {
    const missed = views.filter(
      ({ comparison, outputs }) =>
        comparison &&
        ["over", "not-finite"].includes(verdictOnOutput(comparison, outputs?.[index])),
    );
    const warning = missed.length > 0 ? ` · ✕ ${missed.map(({ title }) => title).join(", ")}` : "";
    return {
      key: index,
      title: `Output ${index}`,
      detail: `${report.outputNames[index]} · ${extentsText(nodes.get(name)?.shape ?? null)}${warning}`,
      onChoose: () => select({ output: index }),
    };
  });
  return outputs && outputs.length > 1 ? (
    <ChoiceMenu label={`Output ${shown.output}`} choices={outputs} isSmall />
  ) : (
    <h2>Output</h2>
  );
}

export function Toolbar({ exportMenu, ...props }: ToolbarProps) {
  const { bench } = props;
  const { state, shown, setView } = bench;
  const { node, shape } = shown;
  return (
    <div className="toolbar">
      <TensorChoice bench={bench} />
      <span className="clipped muted output-detail">
        {node && `${nodeTitle(node)} · ${node.kind} · ${extentsText(shape)}`}
      </span>
      {bench.shows("reference") && (
        <LimitField
          label="Error limit"
          placeholder={hasTaskLimit(state.work.measures) ? "none" : "by format"}
          limit={state.work.limit}
          onChange={(limit) => bench.dispatch({ type: "setLimit", limit })}
        />
      )}
      {bench.shows("reference") && !state.work.study && <MeasuresMenu bench={bench} />}
      <Segments
        label="Notation"
        titles={NOTATIONS}
        chosen={state.view.notation}
        onChoose={(notation) => setView({ notation })}
      />
      <AddColumn {...props} />
      {!state.work.study && exportMenu}
    </div>
  );
}
