import "./inputs.css";
import { Button, FileTrigger } from "react-aria-components";
import { findNode, nodeText } from "../../wasm/wording/model.ts";
import { shapeText } from "../../wasm/wording/shapes.ts";
import type { Evaluation } from "../core/evaluate.ts";
import type { Action, Workbench } from "../state/workbench.ts";
import { describeInputSource, inputSource } from "./source.ts";

const INPUTS_FILE = `{"inputs": [
  {"dtype": "float32", "shape": [2],
   "bits": ["0x3f800000", "0xc0000000"]}
]}`;

interface InputsProps {
  readonly state: Workbench;
  readonly evaluation: Evaluation | null;
  readonly onAction: (action: Action) => void;
  readonly onFiles: (files: readonly File[]) => void;
}

export function Inputs({ state, evaluation, onAction, onFiles }: InputsProps) {
  if (!evaluation) {
    return <p className="prose">The model has not been checked yet.</p>;
  }
  const { nodes, inputs, status } = evaluation.report;
  if (inputs.length === 0 && !state.work.inputs) {
    const reason = status === "invalid" ? "No inputs could be read." : "The model takes no inputs.";
    return <p className="prose">{reason}</p>;
  }
  return (
    <div className="prose inputs">
      <h2>{describeInputSource(evaluation, state.work) ?? "Inputs"}</h2>
      <ul>
        {[...new Set(inputs)].map((name) => {
          const node = findNode(nodes, name);
          return (
            <li key={name}>
              {nodeText(nodes, name)}
              <code>
                {node?.typeName} {node?.shape && shapeText(node.shape)}
              </code>
            </li>
          );
        })}
      </ul>
      <div className="input-actions">
        <FileTrigger onSelect={(files) => onFiles([...(files ?? [])])}>
          <Button className="button">Choose inputs…</Button>
        </FileTrigger>
        {state.work.inputs && (
          <Button className="button" onPress={() => onAction({ type: "setInputs", inputs: null })}>
            Remove inputs
          </Button>
        )}
        {inputSource(evaluation) === "random" && (
          <Button className="button" onPress={() => onAction({ type: "reseed" })}>
            Draw again
          </Button>
        )}
      </div>
      <p className="muted">A file of inputs holds a tensor of words for each argument, in order:</p>
      <pre>
        <code>{INPUTS_FILE}</code>
      </pre>
    </div>
  );
}
