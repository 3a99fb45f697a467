import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import { nodeText } from "../../wasm/wording/model.ts";
import { shapeText } from "../../wasm/wording/shapes.ts";
import { AddColumn } from "../columns/AddColumn.tsx";
import { ChoiceMenu } from "../common/ChoiceMenu.tsx";
import { type Evaluation, outputShape } from "../core/evaluate.ts";
import type { Action, Notation } from "../state/workbench.ts";

interface ToolbarProps {
  readonly evaluation: Evaluation;
  readonly plans: readonly string[];
  readonly output: number;
  readonly notation: Notation;
  readonly onAction: (action: Action) => void;
}

export function Toolbar({ evaluation, plans, output, notation, onAction }: ToolbarProps) {
  const { report } = evaluation;
  const outputs = report.outputs.map((name, index) => ({
    key: index,
    title: `Output ${index}`,
    detail: `${nodeText(report.nodes, name)} · ${shapeText(outputShape(evaluation, index))}`,
    onChoose: () => onAction({ type: "view", view: { output: index } }),
  }));
  const show = (chosen: Notation) => () => onAction({ type: "view", view: { notation: chosen } });
  return (
    <div className="toolbar">
      {outputs.length > 1 ? (
        <ChoiceMenu label={`Output ${output}`} choices={outputs} />
      ) : (
        <h2>Output</h2>
      )}
      <span className="muted output-detail">{outputs[output]?.detail}</span>
      <ToggleButtonGroup
        className="segments"
        aria-label="Notation"
        selectedKeys={[notation]}
        disallowEmptySelection
      >
        <ToggleButton id="decimals" onPress={show("decimals")}>
          Decimals
        </ToggleButton>
        <ToggleButton id="words" onPress={show("words")}>
          Words
        </ToggleButton>
      </ToggleButtonGroup>
      <AddColumn shown={plans} onAdd={(plan) => onAction({ type: "addColumn", plan })} />
    </div>
  );
}
