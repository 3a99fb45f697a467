import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import { findNode, nodeText } from "../../wasm/wording/model.ts";
import { shapeText } from "../../wasm/wording/shapes.ts";
import { AddColumn } from "../columns/AddColumn.tsx";
import { ChoiceMenu } from "../common/ChoiceMenu.tsx";
import type { Report } from "../core/service.ts";
import type { Action, Notation } from "../state/workbench.ts";

interface ToolbarProps {
  readonly report: Report;
  readonly plans: readonly string[];
  readonly output: number;
  readonly notation: Notation;
  readonly onAction: (action: Action) => void;
}

export function Toolbar({ report, plans, output, notation, onAction }: ToolbarProps) {
  const outputs = report.outputs.map((name, index) => ({
    key: index,
    title: `Output ${index}`,
    detail: `${nodeText(report.nodes, name)} · ${shapeText(findNode(report.nodes, name)?.shape ?? [])}`,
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
